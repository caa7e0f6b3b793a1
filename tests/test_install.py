"""The package works away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT


def run(*words, cwd, **options):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_installed_demo_ends_in_a_report(tmp_path, route):
    source, target = tmp_path / "source", tmp_path / "installed"
    for name in ("audit", "migrations", "templates"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip = (sys.executable, "-m", "pip")
    if route == "wheel":
        run(*pip, "wheel", "--no-deps", "-w", tmp_path, ".", cwd=source)
        (package,) = tmp_path.glob("*.whl")
    else:
        who = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        for words in (["init"], ["add", "."], [*who, "commit", "-m", "Test"]):
            run("git", *words, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", "--no-deps", "--target", target, package, cwd=tmp_path)
    shutil.rmtree(source)

    # With -S the checkout's editable install is out of sight, and only its libraries are seen.
    libraries = [entry for entry in sys.path if entry.endswith("site-packages")]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(target), *libraries])}
    run(sys.executable, "-S", target / "bin" / "audit", "demo", cwd=tmp_path, env=env)
    assert "Confirmed: Alex Baker" in (tmp_path / "audit-demo" / "report.html").read_text()
    for folder, home in (("templates", "audit/templates"), ("audit", "audit")):
        ours = (path for path in (ROOT / folder).rglob("*.*") if "__pycache__" not in path.parts)
        assert [
            p for p in ours if not (target / home / p.relative_to(ROOT / folder)).exists()
        ] == []

"""Imports run one way, and the statistics are pure."""

import ast
import subprocess
import sys
from collections import Counter

import click
import pytest

from audit.cli import main
from tests.conftest import ROOT

LAYERS = [  # Each may import only from those after it.
    ["__init__", "__main__"],
    ["cli"],  # It starts the web server.
    ["web", "api"],
    ["workflow"],
    ["evidence"],
    ["storage", "readers", "reports"],
    ["wording"],
    ["findings"],
    ["designs"],
    ["ledger"],
    ["stats"],
    ["contests"],
]
LEVELS = {name: level for level, names in enumerate(reversed(LAYERS)) for name in names}
SHARED = -1  # Errors, limits, names and the like, which anything may use.
WORLD = {"os", "io", "pathlib", "sqlite3", "sqlalchemy", "click", "logging", "flask", "csv"}
MODULES = sorted((ROOT / "audit").rglob("*.py"))


def layer_of(path):
    return path.relative_to(ROOT / "audit").parts[0].removesuffix(".py")


def imports_in(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name.split(".") for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), each.name] for each in node.names)


def test_imports_run_one_way():
    wrong = [
        (path.name, parts)
        for path in MODULES
        for parts in imports_in(path)
        if parts[0] == "audit"
        and parts[1] != layer_of(path)
        and LEVELS.get(parts[1], SHARED) >= max(LEVELS.get(layer_of(path), SHARED), 0)
    ]
    assert wrong == []


def test_only_storage_and_the_workflow_touch_the_database():
    for path in (
        path for path in MODULES if layer_of(path) in ("cli", "web", "reports", "readers")
    ):
        assert not [
            p for p in imports_in(path) if "sqlalchemy" in p or p[:2] == ["audit", "storage"]
        ]


def test_the_statistics_and_the_ledger_are_pure():
    for path in (
        path for path in MODULES if LEVELS.get(layer_of(path), SHARED) <= LEVELS["wording"]
    ):
        names = {n.id for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Name)}
        assert not names & {"print", "open", "input"}, path
        assert not WORLD & {parts[0] for parts in imports_in(path)}, path


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in MODULES
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, times in names.items() if times > 1] == []


def test_help_imports_nothing_heavy():
    script = "import sys, audit.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "sqlalchemy", "jinja2", "flask"} & set(loaded.stdout.split())


@pytest.mark.parametrize("name", ["", *main.commands])
def test_every_help_has_an_example_and_explains_every_option(office, name):
    assert f"Example:\n    audit {name}" in office(f"{name} --help").replace(
        "Examples:", "Example:"
    )
    options = main.commands.get(name, main).params
    assert all(each.help for each in options if isinstance(each, click.Option))


def test_the_shell_completes_commands_and_contests(shared_sample, monkeypatch):
    from tests.office import COMMAND

    for words, offered in (("audit ha", "hand-count"), ("audit status --contest ma", "Mayor")):
        monkeypatch.setenv("_AUDIT_COMPLETE", "bash_complete")
        monkeypatch.setenv("COMP_WORDS", words)
        monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
        assert subprocess.check_output([COMMAND], text=True).strip() == f"plain,{offered}"

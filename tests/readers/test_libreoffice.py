"""Workbooks as LibreOffice really saves them."""

import shutil
import subprocess

import pytest

from audit.readers.results import Answers, read_reported
from audit.readers.sources import load_sources
from audit.readers.tables.columns import Columns
from tests.readers.files import read_manifests, xlsx
from tests.readers.results.reading import votes

RESULTS = [
    ["Declaration of the result"],
    [],
    ["Ward", "Candidate", "Votes"],
    ["Östra", "Ash", "=400+850"],
    ["Östra", "Birch", 900],
    ["Östra", "Total", "=SUM(C4:C5)"],
]
MANIFEST = [["Batch", "Ballots"], ["007", 1200], ["1-2", "=1000-50"]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed (on Debian: apt install libreoffice-calc-nogui)")
    folder = tmp_path_factory.mktemp("libreoffice")
    (folder / "results.xlsx").write_bytes(xlsx(RESULTS).content)
    (folder / "manifest.xlsx").write_bytes(xlsx(MANIFEST).content)
    return folder


@pytest.mark.parametrize("kind", ["ods", "xlsx", "xls"])
def test_results_and_a_manifest_with_formulas(folder, kind):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    save = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "saved"]
    subprocess.run([*save, "results.xlsx", "manifest.xlsx"], cwd=folder, check=True, timeout=120)
    results, manifest = (
        load_sources([folder / "saved" / f"{name}.{kind}"]) for name in ("results", "manifest")
    )
    (contest,) = read_reported(results, Answers()).contests
    assert (contest.name, contest.refusal) == ("Östra", None)
    assert votes(contest) == {"Ash": 1250, "Birch": 900}
    batches = read_manifests(manifest, Columns())
    assert [(each.name, each.ballots) for each in batches] == [("007", 1200), ("1-2", 950)]

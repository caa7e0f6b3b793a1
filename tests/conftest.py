import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.office")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("AUDIT_TEST_DATA", ROOT.parent / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The folder of real public election files, which is not part of the repository."""
    if not DATA.is_dir():
        pytest.skip("the public election files are absent: set AUDIT_TEST_DATA to their folder")
    return DATA


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def office(tmp_path, monkeypatch):
    from tests.office import Office

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AUDIT_DB", raising=False)
    return Office(tmp_path)


@pytest.fixture
def unseeded(office):
    """Ash 600, Birch 400, with no manifest."""
    office("init --reported Ash=600 --reported Birch=400 --ballots 1000")
    return office


@pytest.fixture
def official(office):
    """Ash 600, Birch 400, in 20 boxes of 50."""
    office.manifest(*[50] * 20)
    office("init --reported Ash=600 --reported Birch=400 --manifest manifest.csv --contest Mayor")
    return office


@pytest.fixture
def shared_sample(office):
    """Two targets, Mayor and Levy, on the same 1,000 ballots."""
    from tests.office import TWO_CONTESTS

    office.manifest(*[50] * 20)
    office.write("results.csv", TWO_CONTESTS)
    office("init --results results.csv --manifest manifest.csv")
    return office

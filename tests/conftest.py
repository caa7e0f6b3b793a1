import inspect
import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.office")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("AUDIT_TEST_DATA", ROOT.parent / "shared" / "data"))
ON_BOTH_STORES = (
    "areas/test_rounds.py",
    "comparing/test_rounds.py",
    "test_correcting.py",
    "test_drawing.py",
    "test_recording.py",
    "test_session.py",
    "test_whole_audits.py",
    "test_wrong_verdicts.py",
)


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


def pytest_generate_tests(metafunc):
    """Run the workflow's tests on both stores, but for those that name the audit's file."""
    module = metafunc.definition.path.relative_to(ROOT / "tests").as_posix()
    in_workflow = module.startswith(ON_BOTH_STORES) and "office" in metafunc.fixturenames
    if in_workflow and ".db" not in inspect.getsource(metafunc.function):
        metafunc.parametrize("office", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(scope="session")
def cluster():
    """A PostgreSQL server of this run's own, with a database called audit."""
    from benchmarks.cluster import programs, running_cluster

    if not programs():
        pytest.skip("PostgreSQL's server is not installed (on Debian: apt install postgresql)")
    with running_cluster(durable=False) as running:
        running.create("audit")
        yield running


@pytest.fixture
def database(cluster):
    """The address of an empty database."""
    cluster.sql("audit", "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return cluster.url("audit")


@pytest.fixture
def office(request, tmp_path, monkeypatch):
    from audit.storage.locations import location_of
    from tests.database_office import DatabaseOffice
    from tests.office import Office

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AUDIT_DB", raising=False)
    if getattr(request, "param", "sqlite") == "sqlite":
        return Office(tmp_path)
    database = request.getfixturevalue("database")
    monkeypatch.setenv("AUDIT_DB", database)
    return DatabaseOffice(tmp_path, location_of(database))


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

"""The audit file: its format, and what happens when the world goes wrong round it."""

import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from audit.storage import sqlite
from audit.storage.formats import formats, migrate
from audit.storage.models import metadata
from tests.conftest import ROOT
from tests.office import COMMAND

WRITERS = ["record Ash=5 Birch=4", "draw --size 9", "hand-count", "add --winner A --ballots 9"]
OUTPUTS = ["report", "export evidence", "backup copy.db", "--db new.db init --winner A --ballots 9"]


def sql(*statements, path="audit.db"):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(each).fetchall() for each in statements][-1]


def test_the_models_and_the_migrations_agree(unseeded):
    with create_engine("sqlite:///audit.db").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    scripts = ScriptDirectory.from_config(Config(ROOT / "alembic.ini"))
    assert [each.revision for each in scripts.walk_revisions()][::-1] == formats()


@pytest.mark.parametrize(
    "change",
    [
        *(f"DELETE FROM {table}" for table in ("events", "batches", "inputs")),
        "UPDATE events SET at = ''",
        "UPDATE batches SET ballots = 1",
        "UPDATE inputs SET content = x''",
        "REPLACE INTO events SELECT * FROM events",
    ],
)
def test_triggers_refuse_changes(official, change):
    with pytest.raises(sqlite3.IntegrityError, match="only ever added to"):
        sql(change)


@pytest.mark.parametrize("command", ["status", "record Ash=1 Birch=1", "verify", "backup b.db"])
@pytest.mark.parametrize(
    ("damage", "saying"),
    [
        (lambda whole: b"", "not an audit"),
        (lambda whole: b"Batch,Ballots\n" * 100, "not an audit"),
        (lambda whole: whole[:68] + bytes(4) + whole[72:], "not an audit"),
        (lambda whole: whole[: len(whole) // 2], "cut off"),
        (lambda whole: whole[:-10], "cut off"),
    ],
)
def test_a_foreign_or_cut_off_file_is_refused_untouched(unseeded, command, damage, saying):
    Path("audit.db").write_bytes(damage(Path("audit.db").read_bytes()))
    unseeded.refused(command, saying=saying)


def test_a_newer_file_is_refused_untouched(unseeded):
    sql("UPDATE alembic_version SET version_num = '9999'")
    unseeded.refused("record Ash=1 Birch=1", saying="newer release")


def test_an_older_file_is_copied_before_it_is_migrated(unseeded):
    unseeded("record Ash=60 Birch=40")
    status = unseeded.json("status")
    Path("audit.db").rename("new.db")
    with create_engine("sqlite:///audit.db").begin() as connection:
        migrate(connection, "0001")
    sql(
        "ATTACH 'new.db' AS new",
        "INSERT INTO events SELECT * FROM new.events",
        "INSERT INTO batches SELECT ballot_set, last_ballot, place, manifest, container, location,"
        " tabulator, name, ballots FROM new.batches",
    )
    assert unseeded.json("status") == status
    unseeded("draw --size 9")
    (copy,) = Path().glob("audit.db.0001-*.bak")
    assert sql("SELECT * FROM alembic_version", path=copy) == [("0001",)]
    assert sql("SELECT * FROM alembic_version") == [(formats()[-1],)]
    unseeded("verify")


@pytest.mark.parametrize("command", [*WRITERS, "backup copy.db"])
def test_a_locked_file_is_a_clear_error(unseeded, monkeypatch, command):
    monkeypatch.setattr(sqlite, "WAIT_SECONDS", 0.05)
    hold = (
        "import sqlite3; c = sqlite3.connect('audit.db'); c.execute('BEGIN EXCLUSIVE');"
        "print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as other:
        other.stdout.readline()
        unseeded.refused(command, saying="locked by another program")
        other.communicate(b"\n")


def refused_outside(office, words, saying, **options):
    before = office.files()
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 1 and saying in done.stderr and "Traceback" not in done.stderr
    assert office.files() == before


@pytest.mark.parametrize("command", [WRITERS[0], *OUTPUTS])
def test_a_full_disk_loses_nothing(unseeded, command):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    words = [COMMAND, *command.split()]
    refused_outside(unseeded, words, "could not be written", preexec_fn=fill, env=env)


@contextmanager
def read_only(folder):
    """Yield the words to put before a command, so that it heeds the folder's permissions."""
    as_owner = []
    if os.geteuid() == 0:  # Root ignores permissions unless it gives that up.
        as_owner = [shutil.which("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-all"]
    folder.chmod(0o555)
    try:
        yield as_owner
    finally:
        folder.chmod(0o755)


@pytest.mark.parametrize("command", [WRITERS[0], *OUTPUTS])
def test_a_read_only_folder_can_be_read_but_is_a_clear_error_to_write(unseeded, command):
    with read_only(unseeded.folder) as as_owner:
        refused_outside(unseeded, [*as_owner, COMMAND, *command.split()], "folder")
        if command == WRITERS[0]:
            subprocess.run([*as_owner, COMMAND, "verify"], check=True, capture_output=True)


def test_an_older_file_verifies_in_a_read_only_folder(office):
    shutil.copy(ROOT / "tests/formats/0002/everything/audit.db", office.folder)
    with read_only(office.folder) as as_owner:
        subprocess.run([*as_owner, COMMAND, "verify"], check=True, capture_output=True)


@pytest.mark.parametrize("mode", [0o444, 0o644])
def test_an_interrupted_write_in_a_read_only_folder_is_not_called_damage(unseeded, mode):
    crash = (
        "import os, sqlite3; c = sqlite3.connect('audit.db');"
        "c.execute('INSERT INTO inputs VALUES (1, zeroblob(5000000))'); os._exit(0)"
    )
    read = (
        "from pathlib import Path; from audit.storage.sqlite import SqliteStore\n"
        "with SqliteStore(Path('audit.db')).reading(): pass"
    )
    subprocess.run([sys.executable, "-c", crash], check=True)
    Path("audit.db").chmod(mode)
    with read_only(unseeded.folder) as as_owner:
        words = [*as_owner, sys.executable, "-c", read]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert "Copy both audit.db and audit.db-journal" in done.stderr


def test_a_backup_is_whole_and_never_overwrites(unseeded):
    unseeded("record Ash=60 Birch=40")
    unseeded("backup copy.db")
    assert unseeded.json("--db copy.db status") == unseeded.json("status")
    unseeded.refused("backup copy.db", saying="already exists")
    unseeded.refused("backup audit.db", saying="already exists")


def test_twenty_writers_at_once_are_all_served(unseeded):
    unseeded("draw --size 150")
    lines = [["record", "Ash=6", "Birch=4", "--again", "--set", "1"]] * 15 + [["backup", "copy.db"]]
    lines += [["add", "--winner", "A", "--ballots", "9", "--set", f"Ward {i}"] for i in range(4)]
    running = [
        subprocess.Popen([COMMAND, *line], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        for line in lines
    ]
    assert [(each.communicate()[1], each.returncode) for each in running] == [(b"", 0)] * 20
    status = unseeded.json("status")
    assert (status["contests"][0]["sampled"], len(status["sets"])) == (150, 5)
    unseeded("verify")
    unseeded("verify copy.db")


def test_writers_racing_for_the_last_places_do_not_overfill_a_round(official):
    official.seeded(30)
    words = [COMMAND, "record", "Ash=6", "Birch=4", "--again"]
    running = [subprocess.Popen(words, stdout=subprocess.DEVNULL) for _ in range(6)]
    assert sorted(each.wait() for each in running) == [0, 0, 0, 1, 1, 1]
    assert official.contest()["sampled"] == 30


def test_kills_lose_no_acknowledged_entry_and_leave_no_half_entry():
    done = subprocess.run(
        [sys.executable, "-m", "tests.kills", "50"],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout.startswith("50 kills"), done.stderr

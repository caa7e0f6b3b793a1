"""An audit in PostgreSQL: the same record as in a file, and what happens when the server fails."""

import shutil
import traceback
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import psycopg
import pytest

from audit import open_audit, verify
from audit.errors import AuditError, Mismatch, Unavailable
from audit.ledger.manifest import Batch, digest_of
from audit.storage import locations, transaction
from audit.storage.locations import location_of, store_at
from audit.storage.models import RECORD
from audit.storage.store import Grant
from audit.workflow.audit_file import AuditFile
from audit.workflow.recording import record_tally
from benchmarks.locating import locate_in
from tests.database_office import SECRET
from tests.test_store import link

KEPT = sorted((Path(__file__).parent / "formats").glob("*/*/audit.db"))
on_postgresql = pytest.mark.parametrize("office", ["postgresql"], indirect=True)


def record_of(location):
    with store_at(location).reading() as stored:
        batches = [list(stored.batches(number)) for number in stored.sets_with_batches()]
        return list(stored.links_after(0)), batches, list(map(stored.input, stored.inputs()))


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (f"postgresql://ash:{SECRET}@db.example:6432/vote", "ash@db.example:6432/vote"),
        (f"postgres://ash:a:b#{SECRET}@[::1]/vote", "ash@[::1]/vote"),
        (f"postgresql:///vote?password={SECRET}&sslmode=require", "/vote?sslmode=require"),
        (f"postgresql://a,b:1/vote?sslpassword={SECRET}&password=x", "a,b:1/vote"),
    ],
)
def test_an_address_is_shown_without_its_password(given, shown):
    address = location_of(given)
    assert str(address) == f"postgresql://{shown}"
    assert SECRET not in repr(address)
    assert address.with_name(f"{address.stem}.html") == Path("vote.html")


@pytest.mark.parametrize(
    "given",
    [
        f"postgresql://ash:p@{SECRET}@localhost/vote",
        f"postgresql://ash:1/{SECRET}@localhost/vote",
        f"postgresql://ash:{SECRET}/vote",
        f"postgresql://localhost:1?password=p@{SECRET}",
        f"postgresql://ash:%zz{SECRET}@/vote",
        f"postgresql:///vote?password=a&{SECRET}=b",
        f"postgresql:/ash:{SECRET}@localhost/vote",
        f"postgresql+psycopg://ash:{SECRET}@localhost/vote",
        f"mysql://ash:{SECRET}@localhost/vote",
        f"host=localhost password={SECRET}",
    ],
)
def test_a_malformed_address_is_refused_without_being_repeated(office, given):
    said = office.refused("--db", given, "init", "--winner=Ash", "--ballots=9", saying="PGPASSWORD")
    with pytest.raises(AuditError) as caught:
        open_audit(given)
    assert SECRET not in said + "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("words", ["", "backup", "restore", "verify", "status"])
def test_an_address_in_the_wrong_place_is_not_repeated(office, words):
    said = office.refused(words, f"postgresql://ash:{SECRET}@/vote", saying="after --db")
    assert SECRET not in said


def test_without_the_driver_the_refusal_names_the_extra(office, monkeypatch):
    monkeypatch.setattr(locations, "find_spec", lambda name: None)
    office.refused("--db postgresql:///vote status", saying="[postgresql]")


def test_failures_to_connect_name_the_cause_and_not_the_password(office, cluster, database):
    for url, cause in (
        (database.replace(SECRET, f"{SECRET}!"), "password authentication failed"),
        (cluster.url("absent"), 'database "absent" does not exist'),
        (database.replace("port=5432", "port=1"), "No such file"),
        (database, "There is no audit in postgresql://clerk@/audit"),
    ):
        assert SECRET not in office.refused("--db", url, "status", saying=cause)
        with pytest.raises(AuditError) as caught:
            open_audit(url)
        assert SECRET not in "".join(traceback.format_exception(caught.value))


def test_printed_commands_name_the_database_without_its_password(office, database, monkeypatch):
    said = office("--db", database, "init", "--winner=Ash", "--ballots=900")
    assert "`audit --db 'postgresql://clerk@/audit?" in said and SECRET not in said
    monkeypatch.setenv("AUDIT_DB", database)
    assert "--db" not in office("status")
    assert open_audit(database).record({"Ash": 5, "Other": 4}) > 1
    assert verify(database) in office("verify")
    assert list(office.folder.iterdir()) == []


@on_postgresql
def test_no_audit_is_overwritten(unseeded, database):
    unseeded.refused("init --winner Ash --ballots 9", saying="never overwritten")
    unseeded.refused("restore", KEPT[0], saying="never overwritten")
    with pytest.raises(AuditError, match="not empty"), store_at(database).creating():
        pass


def test_of_those_who_set_up_at_once_one_succeeds(database):
    def set_up(text):
        try:
            with store_at(database).creating() as new:
                new.add_links([link(1, text)])
        except AuditError as error:
            return error.cause
        return text

    with ThreadPoolExecutor(3) as pool:
        outcomes = list(pool.map(set_up, "abc"))
    (winner,) = (each for each in outcomes if "is not empty" not in each)
    assert record_of(database)[0] == [link(1, winner)]


def test_a_set_up_that_fails_leaves_the_database_empty(database):
    with pytest.raises(KeyError), store_at(database).creating() as new:
        new.add_links([link(1)])
        raise KeyError
    assert not store_at(database).exists()


def test_a_database_that_cannot_hold_every_name_is_refused(office, cluster):
    cluster.sql("postgres", "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    line = ("--db", cluster.url("latin"), "init", "--winner=Ash", "--ballots=9")
    office.refused(*line, saying="--encoding UTF8")


@on_postgresql
def test_the_record_cannot_be_changed(official, cluster):
    changes = ["INSERT INTO events VALUES (0, '', '', '', '', '')"]
    changes.append("SET session_replication_role = replica; DELETE FROM events")
    for table in RECORD:
        column = table.c[0].name
        changes += [f"DELETE FROM {table}", f"TRUNCATE {table}"]
        changes.append(f"UPDATE {table} SET {column} = {column}")
    for change in changes:
        with pytest.raises(psycopg.IntegrityError, match="only ever added to"):
            cluster.sql("audit", change)
    official("verify")


@on_postgresql
@pytest.mark.parametrize(
    ("change", "saying"),
    [
        ("ALTER TABLE blobs DISABLE TRIGGER blobs_no_truncate", "blobs_no_truncate"),
        ("DROP TRIGGER events_no_delete ON events; DELETE FROM events WHERE number = 2", "its end"),
        ("DROP TRIGGER events_no_update ON events; UPDATE events SET by = 'x'", "fingerprint"),
        ("DROP TABLE inputs", "damaged"),
        ("UPDATE alembic_version SET version_num = '9999'", "newer release"),
    ],
)
def test_a_change_made_round_the_guards_is_caught(unseeded, cluster, database, change, saying):
    unseeded("draw --size 9")
    cluster.sql("audit", change)
    with pytest.raises(AuditError, match=saying):
        verify(database)


def test_any_text_and_content_reads_back_and_is_backed_up(database, tmp_path, monkeypatch):
    monkeypatch.setattr(transaction, "BLOB_PART_BYTES", 100)
    texts = ["", "\x00", "\x010", "\x01\x00\x011", "\\N", "\\.\r\n\t", "Môn 🗳 %s"]
    listed = [Batch(text, text, text, text, text, 3) for text in texts]
    links = [(n, text, text, text, text, text) for n, text in enumerate(texts, 1)]
    content, grant = bytes(range(256)), Grant("board", name="A\x00sh")
    with store_at(database).creating() as new:
        new.add_links(links)
        new.add_batches(1, listed, digest_of(listed))
        new.add_inputs({sha256(content).hexdigest(): content})
        digest = new.add_blob(content)
        new.add_credentials("browser", "key", [grant], expires=2**40)
    store_at(database).copy_to(tmp_path / "copy.db")
    for location, grants in ((database, [grant]), (tmp_path / "copy.db", [])):
        assert record_of(location) == (links, [listed], [content])
        with store_at(location).reading() as stored:
            assert stored.locate(1, [21, 4], digest_of(listed)) == locate_in(listed, [21, 4])
            assert stored.blob(digest) == content
            assert stored.find_credentials("browser", "key", now=2**39) == grants


@on_postgresql
def test_writers_take_turns_and_a_reader_sees_one_moment(unseeded, database):
    def enter(count):
        return record_tally(AuditFile(unseeded.location), [("Ash", count), ("Birch", 1)]).number

    with store_at(database).reading() as earlier, ThreadPoolExecutor(8) as pool:
        numbers = set(pool.map(enter, range(1, 9)))
        assert len(list(earlier.links_after(0))) == 1
    assert len(numbers) == 8
    assert unseeded.contest()["sampled"] == 44


@on_postgresql
def test_an_open_audit_outlives_a_crash_of_the_server(unseeded, cluster, database):
    audit = open_audit(database)
    audit.record({"Ash": 5, "Birch": 4})
    cluster.kill()
    with pytest.raises(Unavailable, match="PostgreSQL is running"):
        audit.record({"Ash": 1, "Birch": 1})
    cluster.start()
    audit.record({"Ash": 2, "Birch": 1})
    assert audit.status()["contests"][0]["sampled"] == 12


@on_postgresql
@pytest.mark.parametrize("held", [False, True])
def test_a_commit_with_no_answer_is_never_called_unsaved(unseeded, database, monkeypatch, held):
    audit, commit = open_audit(database), psycopg.Connection.commit

    def unanswered(connection):
        writing = connection.read_only is False
        if held or not writing:
            commit(connection)
        if writing:
            connection.close()
            raise psycopg.OperationalError("server closed the connection unexpectedly")

    with monkeypatch.context() as patch, pytest.raises(Unavailable) as caught:
        patch.setattr(psycopg.Connection, "commit", unanswered)
        audit.record({"Ash": 5, "Birch": 4})
    assert "may or may not be saved" in str(caught.value) and "Nothing" not in str(caught.value)
    assert audit.status()["contests"][0]["sampled"] == (9 if held else 0)


@on_postgresql
@pytest.mark.parametrize("kept", KEPT, ids=lambda path: f"{path.parts[-3]}-{path.parts[-2]}")
def test_a_file_of_any_release_goes_in_and_comes_out_the_same(office, kept):
    before = kept.read_bytes()
    office("restore", kept)
    office("backup copy.db")
    assert record_of(kept) == record_of(office.location) == record_of("copy.db")
    assert kept.read_bytes() == before


def test_restoring_into_a_file_leaves_sign_ins_behind_and_refuses_damage(unseeded):
    with store_at("audit.db").writing() as stored:
        stored.add_credentials("browser", "key", [Grant("board")], expires=100)
    assert verify("audit.db") in unseeded("--db new.db restore audit.db")
    with store_at("new.db").reading() as stored:
        assert stored.find_credentials("browser", "key", now=0) == []
    unseeded.refused("--db new.db restore audit.db", saying="never overwritten")
    unseeded.refused("--db other.db restore absent.db", saying="no audit file at absent.db")
    cut = Path(shutil.copy("audit.db", "cut.db"))
    cut.write_bytes(cut.read_bytes().replace(b'"Birch"', b'"Cedar"'))
    unseeded.refused("--db other.db restore cut.db", saying="damaged")
    with pytest.raises(Mismatch):
        verify(cut)

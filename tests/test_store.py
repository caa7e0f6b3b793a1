"""The store: what goes in comes out, reading changes nothing, and damage is never read as data."""

import json
import random
import shutil
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing
from hashlib import sha256
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest

from audit.errors import AuditError, Mismatch
from audit.ledger.manifest import Batch, digest_of
from audit.storage import batch_rows, sqlite, transaction
from audit.storage.formats import formats
from audit.storage.sqlite import SqliteStore
from audit.storage.store import Grant
from benchmarks.locating import locate_in

KEPT = Path(__file__).parent / "formats" / "0002" / "several-manifests" / "audit.db"
BATCHES = [
    Batch("", "Café", "", "T1", f"Box {i}", count) for i, count in enumerate([0, 5, 0, 3, 4])
]
DIGEST = digest_of(BATCHES)


def link(number, text="{}"):
    return number, "2026-05-07T22:00:00Z", "Clerk", "note", text, "0" * 64


def sql(store, *statements):
    with closing(sqlite3.connect(store.path, isolation_level=None)) as connection:
        return [connection.execute(each).fetchall() for each in statements][-1]


def files(store):
    return {each.name: each.read_bytes() for each in store.path.parent.iterdir()}


@pytest.fixture
def store(tmp_path):
    made = SqliteStore(tmp_path / "Môn 100% #1.db")
    assert not made.exists()
    with made.creating() as new:
        new.add_links([link(1), link(2)])
        new.add_batches(1, iter(BATCHES), DIGEST)
    assert made.exists()
    return made


@pytest.fixture(params=["0001", "0002"])
def old(request, tmp_path):
    kept = SqliteStore(Path(shutil.copy(KEPT, tmp_path)))
    if request.param == "0001":
        sql(kept, "DROP TABLE credentials", "UPDATE alembic_version SET version_num = '0001'")
    return kept


def logged_digest(reader):
    return json.loads(next(reader.links_after(0))[4])["batches_sha256"]


def test_the_log_reads_back_whole_or_in_pages(store):
    with store.writing() as writer:
        writer.add_links(map(link, range(3, 8)))
    with store.reading() as reader:
        assert list(reader.links_after(0)) == [link(n) for n in range(1, 8)]
        assert list(reader.links_after(2, most=3)) == [link(3), link(4), link(5)]
        assert reader.highest_number() == 7
        reader.check_soundness()


def test_a_half_read_log_keeps_no_writer_out(store, monkeypatch):
    monkeypatch.setattr(sqlite, "WAIT_SECONDS", 0.01)
    monkeypatch.setattr(batch_rows, "ROWS_AT_ONCE", 1)
    with store.reading() as reader:
        links = reader.links_after(0)
        assert next(links) == link(1)
    with store.writing() as writer:
        writer.add_links([link(3)])


@pytest.mark.parametrize("seed", range(5))
def test_ballots_are_located_as_in_the_whole_list(store, monkeypatch, seed):
    monkeypatch.setattr(batch_rows, "ROWS_AT_ONCE", 7)
    dice = random.Random(seed)
    listed = [Batch("", "", "", "", f'"{i}\\', dice.choice([0, 1, 2, 50])) for i in range(40)]
    numbers = dice.sample(range(1, sum(each.ballots for each in listed) + 1), 60)
    with store.writing() as writer:
        writer.add_batches(2, listed, digest_of(listed))
        writer.check_batches(2, digest_of(listed))
    with store.reading() as reader:
        assert (reader.sets_with_batches(), list(reader.batches(2))) == ([1, 2], listed)
        monkeypatch.setattr(reader, "batches", None)  # A sample does not read the whole manifest.
        assert reader.locate(2, numbers, digest_of(listed)) == locate_in(listed, numbers)


def test_batches_are_tied_to_the_digest_in_the_log(store):
    with store.reading() as reader, pytest.raises(Mismatch, match="frozen at set-up"):
        reader.locate(1, [1], digest_of(BATCHES[1:]))


def test_a_changed_check_value_is_caught(store):
    sql(store, "DROP TRIGGER batches_no_update", "UPDATE batches SET check_value = x'00'")
    with store.reading() as reader, pytest.raises(Mismatch, match="frozen at set-up"):
        reader.check_batches(1, DIGEST)


def check_flipped_bits(store, digest):
    """Flip a bit in each byte that the batches' page uses."""
    with store.reading() as reader:
        listed = list(reader.batches(1))
    numbers = range(1, sum(each.ballots for each in listed) + 1)
    ((page, size),) = sql(
        store,
        "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name='batches'",
    )
    whole, dice, refused = store.path.read_bytes(), random.Random(1), 0
    for i in (i for i in range((page - 1) * size, page * size) if whole[i]):
        store.path.write_bytes(
            whole[:i] + bytes([whole[i] ^ 1 << dice.randrange(8)]) + whole[i + 1 :]
        )
        try:
            with store.reading() as reader:
                assert reader.locate(1, numbers, digest) == locate_in(listed, numbers)
        except Mismatch:
            refused += 1
    assert refused > 50


def test_a_flipped_bit_never_gives_a_wrong_batch(store):
    check_flipped_bits(store, DIGEST)


@pytest.mark.parametrize("old", ["0002"], indirect=True)
def test_a_flipped_bit_never_gives_a_wrong_batch_in_an_older_file(old):
    with old.reading() as reader:
        digest = logged_digest(reader)
    check_flipped_bits(old, digest)


def test_memory_does_not_grow_with_the_manifest(store, monkeypatch):
    monkeypatch.setattr(batch_rows, "ROWS_AT_ONCE", 100)

    def listed():
        return (Batch("", "", "", "", f"Box {i}", 10) for i in range(10_000))

    digest = digest_of(list(listed()))
    tracemalloc.start()
    with store.writing() as writer:
        writer.add_batches(2, listed(), digest)
        writer.check_batches(2, digest)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000 * sys.getsizeof(BATCHES[0])


@pytest.mark.parametrize("content", [b"", b"abcd", b"abcdefghi"])
def test_contents_are_stored_once_and_read_back(store, monkeypatch, content):
    monkeypatch.setattr(transaction, "BLOB_PART_BYTES", 4)
    digest = sha256(content).hexdigest()
    for _ in range(2):
        with store.writing() as writer:
            assert writer.add_blob(content) == digest
            writer.add_inputs({digest: content})
    with store.reading() as reader:
        assert reader.inputs() == [digest]
        assert reader.blob(digest) == reader.input(digest) == content


@pytest.mark.parametrize(("table", "read"), [("blobs", "blob"), ("inputs", "input")])
def test_a_changed_content_is_damage(store, table, read):
    with store.writing() as writer:
        digest = writer.add_blob(b"Ash")
        writer.add_inputs({digest: b"Ash"})
    change = f"UPDATE {table} SET content = x'00'"
    with pytest.raises(sqlite3.IntegrityError, match="only ever added to"):
        sql(store, change)
    sql(store, f"DROP TRIGGER {table}_no_update", change)
    with store.reading() as reader:
        with pytest.raises(Mismatch, match="entries that no backup has"):
            getattr(reader, read)(digest)
        with pytest.raises(Mismatch, match=f"{table}_no_update"):
            reader.check_soundness()


def test_credentials_expire_and_can_be_removed(store):
    grants = [Grant("board", 1, 2, 3, member) for member in (1, 2)]
    with store.writing() as writer:
        writer.add_credentials("browser", "key", grants, expires=100)
        assert writer.find_credentials("browser", "key", now=99) == grants
        assert writer.find_credentials("browser", "key", now=100) == []
        assert writer.find_credentials("passphrase", "key", now=99) == []
        writer.remove_credentials(member=1)
        assert writer.find_credentials("browser", "key", now=99) == grants[1:]


def test_an_older_file_is_read_as_it_is(old):
    before = files(old)
    for opened in (old.reading, old.writing):
        with opened() as reader:
            reader.check_soundness()
            assert reader.locate(1, [151], logged_digest(reader))[0][1] == 1
            assert reader.find_credentials("browser", "key", 0) == []
            assert all(map(reader.input, reader.inputs()))
            reader.add_links([])
    assert files(old) == before


def test_a_refused_write_leaves_an_older_file_and_its_folder_as_they_were(old):
    before = files(old)
    with pytest.raises(AuditError, match="Refused"), old.writing() as writer:
        writer.add_blob(bytes(5_000_000))  # More than SQLite keeps in memory.
        raise AuditError("Refused.")
    assert files(old) == before


def test_a_write_migrates_an_older_file_and_keeps_a_copy(old):
    ((version,),) = sql(old, "SELECT * FROM alembic_version")
    log = sql(old, "SELECT * FROM events")
    with old.writing() as writer:
        writer.add_links([link(len(log) + 1)])
    (copy,) = map(SqliteStore, old.path.parent.glob(f"audit.db.{version}-*.bak"))
    assert sql(copy, "SELECT * FROM alembic_version") == [(version,)]
    assert sql(copy, "SELECT * FROM events") == log
    assert sql(old, "SELECT * FROM alembic_version") == [(formats()[-1],)]
    with old.reading() as reader:
        reader.check_soundness()
        assert reader.locate(1, [151], logged_digest(reader))[0][1] == 1


def test_a_write_that_was_cut_short_is_undone_by_the_next_reader(store):
    before = files(store)
    crash = (
        "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]);"
        "c.execute('INSERT INTO inputs VALUES (1, zeroblob(5000000))'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash, store.path], check=True)
    assert Path(f"{store.path}-journal").exists()
    with store.reading() as reader:
        assert reader.inputs() == []
    assert files(store) == before


def test_a_fault_of_ours_is_not_called_damage(store):
    with pytest.raises(AuditError, match="fault in this program") as caught, store.writing() as w:
        w.add_links([link(2)])
    assert not isinstance(caught.value, Mismatch)
    with pytest.raises(KeyError), store.reading():
        raise KeyError


def test_a_commit_is_flushed_through_the_drive(store):
    with closing(store._connect()) as connection:
        assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)
        assert connection.execute("PRAGMA synchronous").fetchone() == (3,)


@pytest.mark.parametrize(
    "path",
    [
        PureWindowsPath(r"\\server\elections\Môn #1\audit.db"),
        PureWindowsPath(r"Z:\100% sure\audit.db"),
        PurePosixPath("//srv/what?/audit.db"),
    ],
)
def test_sqlite_is_given_the_path_itself_and_no_host(path):
    uri = urlsplit(sqlite._uri_of(path))
    assert (uri.netloc, unquote(uri.path), uri.query) == ("", str(path), "mode=rw")

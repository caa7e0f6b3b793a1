"""Any change to the record is caught."""

import contextlib
import copy
import csv
import io
import json
import re
import shutil
import sqlite3
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.errors import AuditError, Mismatch
from audit.evidence import format_2
from audit.evidence.encoding import csv_content, csv_rows, json_content
from audit.ledger.chain import canonical
from audit.reports.sheets import as_csv
from audit.workflow.verifying import verify_file
from tests.forgeries import read_folder, rechained, resummed, with_data
from tests.in_memory import verify_files
from tests.office import SEED, SEEDS, Office, read_csv, write_csv
from tests.scenario import play


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    with contextlib.chdir(folder):
        play(Office(folder))
    return folder


@pytest.fixture
def files(played):
    return read_folder(played / "evidence")


@pytest.fixture
def done(played, office):
    shutil.copytree(played, office.folder, dirs_exist_ok=True)
    return office


def changed_values(value):
    """Yield a JSON value with each of its leaves changed in turn."""
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            for inner in changed_values(value[key]):
                whole = copy.copy(value)
                whole[key] = inner
                yield whole
    elif isinstance(value, bool):
        yield not value
    else:
        yield value + 1 if isinstance(value, int | float) else f"{value}1"


def changed_rows(content):
    lines = content.splitlines(keepends=True)
    for i in range(len(lines)):
        yield b"".join(lines[:i] + lines[i + 1 :])
        yield b"".join(lines[: i + 1] + lines[i:])
        if i and lines[i] != lines[i - 1]:
            yield b"".join([*lines[: i - 1], lines[i], lines[i - 1], *lines[i + 1 :]])


def changed_fields(name, content):
    if name == "log.jsonl":
        lines = content.decode().splitlines()
        for i, line in enumerate(lines):
            for event in changed_values(json.loads(line)):
                yield "\n".join(
                    [*lines[:i], canonical(event).decode(), *lines[i + 1 :], ""]
                ).encode()
    elif name.endswith(".json"):
        yield from (json_content(each) for each in changed_values(json.loads(content)))
    else:
        for rows in changed_values(list(csv.reader(io.StringIO(content.decode())))):
            csv.writer(text := io.StringIO()).writerows(rows)
            yield text.getvalue().encode()


def test_the_evidence_verifies_with_no_audit_file(done):
    Path("audit.db").unlink()
    verified = done.json("verify evidence")
    assert [each["verdict"] for each in verified["contests"]] == ["confirmed"] * 3
    assert "rewritten the whole log" in done("verify evidence")


def test_every_changed_field_or_row_is_caught_even_with_the_checksums_made_to_fit(files):
    tried = 0
    for name in (name for name in files if not name.endswith((".html", ".txt"))):
        for content in (*changed_fields(name, files[name]), *changed_rows(files[name])):
            with pytest.raises(AuditError):
                verify_files(resummed(files | {name: content}))
            tried += 1
    assert tried > 1500


def test_a_changed_page_or_checksum_and_a_missing_or_extra_file_are_caught(files):
    for name, content in files.items():
        with pytest.raises(Mismatch):
            verify_files({key: value for key, value in files.items() if key != name})
        for at in range(0, len(content), len(content) // 8 + 1):
            with pytest.raises(AuditError):
                verify_files(
                    files | {name: content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]}
                )
    for content in changed_rows(files["checksums.txt"]):
        with pytest.raises(Mismatch, match="checksums"):
            verify_files(files | {"checksums.txt": content})
    with pytest.raises(Mismatch, match="no part"):
        verify_files(files | {"extra.csv": b""})


def test_verify_names_the_first_difference_and_exits_1(done):
    path = Path("evidence/readings.csv")
    path.write_bytes(path.read_bytes().replace(b"Birch", b"Ash", 1))
    result = done.run("verify evidence --json")
    assert result.exit_code == 1 and json.loads(result.stdout)["verified"] is False
    assert "readings.csv, row 3" in result.stderr


@pytest.mark.parametrize(
    ("edit", "saying"),
    [
        (lambda events: [*events[:3], events[4], events[3], *events[5:]], "Entry 4 .* not open"),
        (lambda events: [*events[:5], events[2], *events[5:]], "must be finished"),
        (lambda events: [*events[:8], events[7], *events[8:]], "already entered"),
        (with_data(4, committed=False), "picked by dice"),
        (with_data(6, seed=SEEDS[0]), "used before"),
        (with_data(6, seed=SEEDS[8]), "other ballots"),
        (with_data(8, board=2), "rule"),
        (with_data(1, risk_limit="1/2"), "at most 25%"),
    ],
)
def test_a_forged_chain_must_still_obey_the_rules(files, edit, saying):
    with pytest.raises(Mismatch, match=saying):
        verify_files(rechained(files, edit))


def test_only_a_noted_fingerprint_catches_a_chain_rewritten_whole(office):
    noted = {}
    for size in (10, 11):
        office(f"--db {size}.db init --winner A --ballots 100")
        noted[size] = office.json(f"--db {size}.db draw --size {size}")["fingerprint"]
        office(f"--db {size}.db draw --seed {SEED}")
        office(f"--db {size}.db export {size}")
    said = office("verify 10 --fingerprint", noted[10].upper())
    assert "vouches for the log up to entry 2," in said
    assert "add --fingerprint" not in said and "add --fingerprint" in office("verify 10")
    office.refused("verify 11 --fingerprint", noted[10], saying="rewritten")
    office.refused("verify 10 --fingerprint", noted[10][:9], saying="not a fingerprint")


def edits_of(connection):
    for table in ("events", "batches", "inputs"):
        about = connection.execute(f"PRAGMA table_info({table})").fetchall()
        keys = [column[1] for column in about if column[5]]
        for row in connection.execute(f"SELECT {', '.join(keys)} FROM {table}").fetchall():
            where = " AND ".join(f"{key} = {value!r}" for key, value in zip(keys, row, strict=True))
            yield f"DELETE FROM {table} WHERE {where}"
            for _, column, kind, *_ in about:
                new = f"[{column}] + 1000" if kind == "INTEGER" else f"[{column}] || '1'"
                yield f"UPDATE {table} SET [{column}] = {new} WHERE {where}"
    yield "INSERT INTO events SELECT max(number) + 1, at, by, kind, data, hash FROM events"
    yield "INSERT INTO events SELECT 0, at, by, kind, data, hash FROM events LIMIT 1"
    yield "INSERT INTO batches VALUES (1, 980, 5, '', '', '', '', 'Box 5', 0, NULL)"
    yield "INSERT INTO inputs VALUES ('0', x'00')"


def test_every_edit_made_directly_in_the_file_is_caught(played, tmp_path):
    with contextlib.closing(sqlite3.connect(played / "audit.db")) as connection:
        edits = list(edits_of(connection))
        triggers = connection.execute(
            "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'"
        ).fetchall()
    off = "".join(f"DROP TRIGGER {name};" for name, _ in triggers)
    on = "".join(f"{text};" for _, text in triggers)

    def edited(script):
        path = Path(shutil.copy(played / "audit.db", tmp_path))
        with contextlib.closing(sqlite3.connect(path)) as connection:
            connection.executescript(f"PRAGMA synchronous = OFF; BEGIN; {script} COMMIT;")
        return path

    verify_file(edited(off + on))
    assert len(edits) > 300
    for script in (off, *(f"{off}{edit};{on}" for edit in edits)):
        with pytest.raises(Mismatch):
            verify_file(edited(script))


def test_export_never_writes_into_a_folder_in_use(done):
    done.refused("export evidence", saying="in use")
    done.refused("export audit.db", saying="in use")


@pytest.mark.parametrize("name", [".", "../empty"])
def test_export_fills_an_empty_folder(done, name):
    Path("empty").mkdir()
    with contextlib.chdir("empty"):
        done(f"--db ../audit.db export {name}")
        assert done.json("verify .")["report"] == "same"
    assert read_folder(Path("empty")) == read_folder(Path("evidence"))


@pytest.mark.parametrize("inside", [("evidence", "."), (".", "evidence")])
def test_a_zip_verifies_with_or_without_its_folder(done, inside):
    shutil.make_archive("published", "zip", *inside)
    assert done.json("verify published.zip") == done.json("verify evidence")


def test_a_zip_that_is_damaged_or_holds_two_reports_is_refused(done):
    whole = Path(shutil.make_archive("published", "zip", "evidence")).read_bytes()
    Path("cut.zip").write_bytes(whole[: len(whole) // 2])
    done.refused("verify cut.zip", saying="cannot be unpacked")
    with zipfile.ZipFile("published.zip", "a") as archive:
        archive.writestr("Report.html", "Birch wins")
    done.refused("verify published.zip", saying="2 files called report.html")
    at = whole.index(b"log.jsonl") + 200
    Path("flipped.zip").write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
    done.refused("verify flipped.zip", saying="log.jsonl cannot be unpacked")


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_changed_line_ends_are_named_as_what_they_are(files, end):
    changed = {name: re.sub(rb"\r?\n", end, content) for name, content in files.items()}
    for name in (name for name in files if changed[name] != files[name]):
        with pytest.raises(Mismatch, match=f"line ends of {name} were changed"):
            verify_files(files | {name: changed[name]})
    with pytest.raises(Mismatch, match="line ends"):
        verify_files(changed)


def test_a_fault_of_ours_is_not_blamed_on_the_evidence(files, monkeypatch):
    monkeypatch.setattr(format_2, "tables", lambda *_: {}["slip"])
    with pytest.raises(KeyError, match="slip"):
        verify_files(files)


@given(st.lists(st.lists(st.text("a'=+-@\t\r\n,\"é", max_size=4), min_size=2, max_size=3)))
def test_every_cell_reads_back_and_none_can_run_in_a_spreadsheet(rows):
    content = b"".join(csv_content([["Heading"], *rows]))
    assert list(csv_rows("table.csv", io.BytesIO(content))) == rows
    assert content == as_csv(["Heading"], rows)


def test_the_pull_lists_read_back_whatever_a_candidate_is_called(office):
    for name in ("first", "second"):
        office(f"--db {name}.db init --reported 'Mark Blank=60' --reported Ash=30 --ballots 100")
        office(f"--db {name}.db draw --size 4")
        office(f"--db {name}.db draw --seed {SEED} --output pull.csv")
    marks = zip(read_csv("pull.csv"), ["no-mark", "Mark Blank", "Ash", "no-mark"], strict=True)
    write_csv("filled.csv", [row | {"Contest": mark} for row, mark in marks])
    office("--db first.db record --file filled.csv")
    office("--db first.db export first")
    office("--db second.db record --file first/draws-1.csv")
    office("--db second.db export second")
    readings = read_csv("first/readings.csv")
    assert readings == read_csv("second/readings.csv")
    assert {row["Marks"] for row in readings} == {"blank", "Mark Blank", "Ash"}


def test_an_observers_own_report_is_the_published_one(done):
    done.refused("verify evidence --output evidence/report.html", saying="left as it is")
    done.refused("report --output report.xlsx", saying=".html")
    done("verify evidence --output mine.html")
    assert Path("mine.html").read_bytes() == Path("evidence/report.html").read_bytes()


@pytest.mark.parametrize("edit", ["inputs SET content = 'x'", "batches SET name = 'Z'"])
def test_a_tampered_file_is_not_exported(done, edit):
    with contextlib.closing(sqlite3.connect("audit.db")) as connection:
        connection.executescript(f"DROP TRIGGER {edit.split()[0]}_no_update; UPDATE {edit}")
    assert done.run("export again").exit_code == 1 and not Path("again").exists()

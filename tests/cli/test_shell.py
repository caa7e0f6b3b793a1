"""The command in other people's shells, pipes and terminals."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pexpect
import pytest

from audit.cli import run, shell
from tests.office import COMMAND, SEED


def audit(line, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([COMMAND, *shlex.split(line)], check=False, **streams)


def test_advice_names_the_file_and_the_set_and_works_when_pasted(office):
    db = "--db 'my audit.db'"
    office.manifest(500, 500)
    office(f"{db} init --reported Ash=600 --reported Birch=400 --manifest manifest.csv")
    office(f"{db} add --reported Elm=60 --reported Oak=40 --ballots 100 --contest", "St John's")
    office(f"{db} draw --size 9 --contest", "St John's")
    told = office.refused(f"{db} draw --size 8 --contest", "St John's", saying="withdraw")
    (advised,) = re.findall("`audit (.*?)`", told)
    assert "is cancelled" in office(advised, input="y\n")


@pytest.mark.parametrize(
    ("value", "quoted"),
    [
        (r"C:\audits\may.db", r"C:\audits\may.db"),
        ("Ash=55%", "Ash=55%"),
        ("St John's", '"St John\'s"'),
        ("A&B", '"A&B"'),
        ("1,1", '"1,1"'),
        ("@home", '"@home"'),
    ],
)
def test_windows_gets_quotes_that_both_its_shells_take(monkeypatch, value, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell.quote(value) == quoted


def test_names_are_not_expanded_and_threads_are_left_to_the_user(monkeypatch):
    given = {}
    monkeypatch.setattr("audit.cli.main", lambda **settings: given.update(settings))
    for name in ("prepare_streams", "gc.disable", "gc.freeze"):
        monkeypatch.setattr(f"audit.cli.{name}", lambda: None)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "4")
    run()
    assert os.environ["OPENBLAS_NUM_THREADS"] == "4" and not given["windows_expand_args"]
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    run()
    assert os.environ["OPENBLAS_NUM_THREADS"] == "1"


def test_redirected_output_keeps_a_name_outside_the_code_page(office):
    office("init --reported Łukasz=600 --reported 李=400 --ballots 1000")
    done = audit("status", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and "Łukasz" in done.stdout.decode()


def test_lost_output_is_no_failure_once_an_entry_is_saved(unseeded):
    unseeded("draw --size 20")
    reader, writer = os.pipe()
    os.close(reader)
    closed_pipe = audit("record Ash=1", stdout=writer)
    os.close(writer)
    closed = audit("record Ash=2", preexec_fn=lambda: os.close(1))
    with Path("/dev/full").open("wb") as full:
        no_room, listing = audit("record Ash=3", stdout=full), audit("log", stdout=full)
    assert [each.returncode for each in (closed_pipe, closed, no_room, listing)] == [0, 0, 0, 1]
    assert closed_pipe.stderr == closed.stderr == b""
    assert b"That is done" in no_room.stderr and b"Traceback" not in listing.stderr
    assert unseeded.json("status")["open_round"]["recorded"] == 6


def test_entering_a_ballot_does_without_numpy(official):
    official.seeded(3)
    done = audit("record --draw 1 Ash", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0 and b"sqlalchemy" in done.stderr and b"numpy" not in done.stderr


def test_no_line_on_a_wide_terminal_is_over_100_characters(office, monkeypatch):
    monkeypatch.setenv("COLUMNS", "250")
    office("init --ballots 1000 --reported B=400", f"--reported={'Ashworth ' * 9}=600")
    office("record Ashworth=11 B=9")
    for line in ("status", "record Nobody=1"):
        shown = pexpect.run(f"{COMMAND} {line}", encoding="utf-8")
        assert 80 < max(map(len, shown.splitlines())) <= 100


def test_a_pull_list_can_be_a_workbook(official):
    official("draw --size 3")
    assert "record --file pull.xlsx" in official(f"draw --seed {SEED} --output pull.xlsx")
    book = openpyxl.load_workbook("pull.xlsx")
    for row in book.active.iter_rows(min_row=2, max_row=4):
        row[-1].value = "Ash"
    book.save("pull.xlsx")
    assert official.json("record --file pull.xlsx")["contests"][0]["sampled"] == 3


def test_a_count_that_overturns_names_the_winner_and_estimates_nothing(unseeded):
    unseeded("record Ash=70 Birch=30")
    unseeded("hand-count Ash=400 Birch=600 --ballots 1000")
    shown = unseeded("status")
    assert "Birch wins" in shown and "Counted" in shown and "Estimate" not in shown


def test_flags_stand_beside_every_verdict(unseeded):
    entry = unseeded.json("record Ash=50 Birch=50")["entry"]
    corrected = unseeded(f"correct {entry} --reason Misread Ash=80 Birch=20")
    for shown in (corrected, *map(unseeded, ("status", "plan", "verify", "session"))):
        assert "Confirmed" in shown and "follows 1 correction" in shown


def test_many_contests_are_planned_in_one_table_with_the_sizes_of_the_full_plan(office):
    rows = (f"Seat {i},Ash {i},{600 + i}\nSeat {i},Birch {i},300\n" for i in range(9))
    office.write("results.csv", "Office,Candidate,Votes\n" + "".join(rows))
    office("init --results results.csv --ballots 1000")
    _, header, first, *_ = office("plan").splitlines()
    (full,) = office.json("plan --chance 90% --contest 'Seat 0'")["contests"][0]["rounds"]
    assert header.endswith("Round for a 90% chance") and first.split()[-1] == str(full["size"])
    assert f"{full['chance']:.1%}" in office(f"plan --size {full['size']}")

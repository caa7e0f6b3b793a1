"""Keeps audits of today's format, with every kind of event: `python -m tests.formats`."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from audit.storage.formats import formats
from audit.workflow import boards
from audit.workflow.audit_file import AuditFile
from audit.workflow.board_lists import list_of
from audit.workflow.piles import BoardInRound
from tests.majority import parliaments
from tests.office import SEEDS, Office, read_csv
from tests.scenario import play
from tests.setting_up.test_areas import STATE
from tests.setting_up.test_uploads import write_county


def _in_the_room(office):
    office("add --reported Yes=70 --reported No=20 --threshold 2/3 --ballots 90 --contest Bond")
    office("draw --set Bond --size 4")
    office(f"draw --set Bond --seed {SEEDS[1]}")
    file, place = AuditFile(Path("audit.db")), BoardInRound(3, 1, 1)
    boards.change_settings(file, observers=True, by="Clerk")
    for member in (1, 2):
        boards.name_member(file, place, member, f"Member {member}")
        with file.writing() as writer:
            work = list_of(writer, place)
            for pull in work.piles[0].pulls:
                boards.log_reading(writer, work, member, pull.draw, {"Bond": ("Yes",)}, after=0)
    boards.sign(file, place, (1, 2), seen=len(file.current().events))


def _polling(office):
    play(office)
    _in_the_room(office)


def _read(office, marks, which=""):
    """Enter every ballot of the open round, by its row of the pull list."""
    office(f"draw {which} --seed {SEEDS[2]} --output pull.csv")
    office.record_rows([row | marks(row) for row in read_csv("pull.csv")])


def _counties(office):
    office.write("results.csv", STATE)
    office.write("areas.csv", "North\nSouth\n")
    office("init --results results.csv --contest Governor --areas areas.csv")
    office(write_county(office, "North"))
    office(write_county(office, "South", "GOV"))
    for step in ("match GOV=Governor", "freeze", "draw --all --every-area"):
        office(step)

    def marks(row):
        cards = read_csv(f"{row['Area']}-cvr.csv")
        *_, mark = cards[int(row["Ballot Number"]) - 1].values()
        return {"Governor": "undecided" if row["Draw"] == "1" else mark}

    _read(office, marks, "--all")
    office("differences --draw 1 --cause 'A faint mark'")
    office("differences --draw 1 --read-again")
    office("second-reading --draw 1 --reader Elm Ash")


def _bundles(office):
    office("init --reported Ash=600 --reported Birch=400 --sorted --bundles 100 --ballots 1000")
    office("draw")
    _read(office, lambda row: {"Contest": row["Batch Name"].split(",")[0]})


def _runoff_in_batches(office):
    office.manifest(*[100] * 30)
    rows = "".join(f"Box {n},45,40,10\n" for n in range(1, 31))
    office.write("totals.csv", "Batch Name,Ash,Birch,Cedar\n" + rows)
    office("init --batch-totals totals.csv --manifest manifest.csv --runoff")
    office("draw --size 6")
    _read(office, lambda row: {"Ash": 44, "Birch": 41, "Cedar": 10, "blank": 5})


def _list_in_pools(office):
    office.manifest(*[100] * 30)
    rows = "".join(f"Box {n},60,30,10\n" for n in range(1, 31))
    office.write("totals.csv", "Batch Name,Red,Green,Blue\n" + rows)
    files = "--batch-totals totals.csv --manifest manifest.csv --pull ballots"
    office(f"init {files} --contest Council --divisors dhondt --seats 4")
    office("draw --size 40")
    parties = ["Red"] * 6 + ["Green"] * 3 + ["Blue"]
    _read(office, lambda row: {"Council": parties[int(row["Ballot Number"]) % 10]})


def _ranked(office):
    rankings = ["Ash>Birch"] * 4 + ["Birch>Ash"] * 4 + ["Cedar>Birch"] * 2
    rows = "".join(f"Box 1,{n},{rankings[n % 10]}\n" for n in range(1, 501))
    office.write("cards.csv", "Batch Name,Ballot Number,Mayor\n" + rows)
    office.manifest(500)
    office("init --records cards.csv --manifest manifest.csv --ranked maine")
    office("draw")
    _read(office, lambda row: {"Mayor": rankings[int(row["Ballot Number"]) % 10]})


def _majority(office):
    parliaments.set_up(office, parties="--majority Ash --majority Cedar --needed 5")
    office("draw --size 9")
    office("draw --cancel")
    parliaments.seeded(office, "--size 12")
    seeding = len(office.json("log")["entries"])
    office(f"correct {seeding} --reason Mistyped --none-pulled --seed {SEEDS[9]}")
    office("draw --output pull.csv")
    office.record_rows([row | {"Vote": parliaments.as_sorted(row)} for row in read_csv("pull.csv")])
    parliaments.count(office, "Harbour", Ash=440, Birch=460, Cedar=100)
    parliaments.read_round(office)


os.environ["AUDIT_BY"] = "Clerk"
for make in (_polling, _counties, _bundles, _runoff_in_batches, _list_in_pools, _ranked, _majority):
    kept = Path(__file__).resolve().parent / formats()[-1] / make.__name__[1:].replace("_", "-")
    kept.mkdir(parents=True)  # One that is already kept is never rewritten.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        office = Office(Path(folder))
        make(office)
        office("export final")
        shutil.make_archive(str(kept / "evidence"), "zip", "final")
        shutil.copy("audit.db", kept)
        (kept / "status.json").write_text(office("status --json"), encoding="utf-8")

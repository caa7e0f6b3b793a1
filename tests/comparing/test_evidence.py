"""A comparison's evidence: what it withholds, and what a verifier can still hold it to."""

import json
from pathlib import Path

import numpy as np
import pytest

from audit.errors import Mismatch
from audit.evidence.secrecy import RevealsVotes, check_publishable
from audit.ledger.manifest import Batch
from audit.stats.comparison.kinds import Card, WholeBatch
from audit.stats.comparison.units import ContestUnits, Units
from audit.workflow import second_readings
from audit.workflow.batches import record_batch
from audit.workflow.publishing import export
from audit.workflow.verifying import verify_file
from tests import stranger
from tests.comparing import elections
from tests.comparing.elections import batch_paper, recorded_paper, sorted_paper
from tests.comparing.test_rounds import drawn, read
from tests.forgeries import events_in, read_folder, rechained, resummed
from tests.in_memory import verify_files
from tests.office import read_csv


def cards(election, paper):
    """Two rounds. One ballot of the first differs, and another is read again."""

    def played(path):
        file = election(path)
        pulls = drawn(file, size=12)
        wrong, slip, *_ = (p.draw for p in pulls if paper(p.number)["Mayor"] == ("Ash",))
        read(file, pulls, paper, {wrong: {"Mayor": ("Birch",)}, slip: {"Mayor": ("blank",)}})
        second_readings.note_cause(file, wrong, "A fold ran through the mark")
        second_readings.order_second_reading(file, slip, by="Clerk")
        again = file.current().sets[0].rounds[0].marks_on(slip) | {"Mayor": ("Ash",)}
        second_readings.enter_second_reading(file, slip, again, ["Elm", "Fir"])
        read(file, drawn(file, size=70), paper)
        return file

    return played


def batches(path):
    file = elections.batch_totals(path)
    short, mixed, *pulls = drawn(file, size=14)
    other = min(set(range(1, 21)) - {pull.number for pull in (short, mixed, *pulls)})
    for pull in pulls:
        record_batch(file, pull.draw, list(batch_paper(pull.number).items()))
    ash, birch = batch_paper(short.number).values()
    record_batch(file, short.draw, [("Ash", ash - 2), ("Birch", birch), ("undecided", 1)])
    ash = batch_paper(mixed.number)["Ash"] + batch_paper(other)["Ash"] - 1
    record_batch(
        file, mixed.draw, [("Ash", ash), ("Birch", 100 - ash)], mixed_with=[f"Box {other}"]
    )
    return file


AUDITS = {
    "sorted": cards(elections.sorted_bundles, sorted_paper),
    "records": cards(elections.records, recorded_paper),
    "pools": cards(elections.pools, recorded_paper),
    "batches": batches,
}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Return a folder for each kind, with its audit file, its evidence and its full evidence."""
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in AUDITS}
    for kind, folder in folders.items():
        file = AUDITS[kind](folder / "audit.db")
        export(file, folder / "usual")
        export(file, folder / "full", records=True)
    return folders


@pytest.mark.parametrize("kind", AUDITS)
def test_only_evidence_with_the_records_is_verified_completely(office, exported, kind):
    folder = exported[kind]
    usual, full = (office.json("verify", folder / name) for name in ("usual", "full"))
    assert (usual["complete"], full["complete"]) == (kind == "sorted", True)
    assert office.json("verify", folder / "audit.db")["complete"]
    assert usual["contests"] == full["contests"] and usual["report"] == "same"
    assert ("could not be redone" in office("verify", folder / "usual")) == (kind != "sorted")
    assert stranger.verify(folder / "usual") == stranger.verify(folder / "full")


def test_the_usual_evidence_holds_the_drawn_records_and_no_others(exported):
    usual = read_folder(exported["records"] / "usual")
    assert not [name for name in usual if name.startswith(("records", "inputs"))]
    drawn_units = {
        int(row["Unit"]) for row in read_csv(exported["records"] / "usual/compared-1.csv")
    }
    logged = [e["data"]["units"] for e in events_in(usual) if e["kind"] == "records"]
    assert {unit for units in logged for unit in units} == drawn_units and len(drawn_units) == 82


def test_the_records_give_each_ballots_marks_in_the_audited_contests(exported):
    rows = read_csv(exported["records"] / "full/records-1.csv")
    assert [{name: (row[name][3:],) for name in ("Mayor", "Levy")} for row in rows] == [
        recorded_paper(int(row["First Unit"])) for row in rows
    ]
    assert len(rows) == 1000


@pytest.mark.parametrize("kind", AUDITS)
def test_changed_or_missing_records_are_caught(exported, kind):
    files = read_folder(exported[kind] / "full")
    table = files["records-1.csv"]
    first_row = table.splitlines(keepends=True)[1]
    for changed in (
        table.replace(b"Ash", b"Birch", 1),
        table.replace(b"0: ", b"1: ", 1),
        table.replace(b"\n1,", b"\n2,", 1),
        table.replace(first_row, b""),
        table + first_row,
        table[:-9],
    ):
        with pytest.raises(Mismatch, match="records-1"):
            verify_files(resummed(files | {"records-1.csv": changed}))
    del files["records-1.json"]
    with pytest.raises(Mismatch, match="missing"):
        verify_files(resummed(files))


def test_sorted_bundles_cannot_be_withheld(exported):
    files = read_folder(exported["sorted"] / "usual")
    with pytest.raises(Mismatch, match="missing"):
        verify_files(resummed({k: v for k, v in files.items() if not k.startswith("records")}))


def raise_lead(events):
    events[0]["data"]["comparison"]["contests"][0]["leads"][0]["lead"] = "300/1"


def fewer_tickets(events):
    events[1]["data"]["lottery"]["unread_tickets"] -= 1


def other_order(events):
    events[2]["data"]["units"].reverse()


def other_record(events):
    logged = next(e for e in events if e["kind"] == "records")["data"]["contests"]["Mayor"]
    logged["kinds"][0]["votes"] = []


@pytest.mark.parametrize(
    ("edit", "saying"),
    [
        (raise_lead, "other leads"),
        (fewer_tickets, "number of tickets"),
        (other_order, "picks others"),
        (other_record, "another record"),
    ],
)
def test_with_the_records_a_forged_log_is_caught(exported, edit, saying):
    files = read_folder(exported["records"] / "full")
    with pytest.raises(Mismatch, match=saying):
        verify_files(rechained(files, lambda events: edit(events) or events))


def test_without_the_records_the_drawn_tickets_must_still_cover_the_stakes(exported):
    def edit(events):
        events[1]["data"]["lottery"]["bets"]["Mayor"][0]["stake"] = "999999/1"
        return events

    with pytest.raises(Mismatch, match=r"compared-1\.csv, row 2.*,1999998,"):
        verify_files(rechained(read_folder(exported["records"] / "usual"), edit))


def test_an_open_round_gives_away_no_record(office):
    file = elections.records(Path("audit.db"))
    read(file, drawn(file, size=9)[:8], recorded_paper)
    office("export usual")
    assert read_csv("usual/compared-1.csv") == []
    assert json.loads(Path("usual/summary.json").read_text())["contests"][0]["risk"] == 1
    assert verify_file(Path("audit.db")).draws == 9
    assert "--already-public" in office.refused("export full --records", saying="is open")
    office("export full --records --already-public")
    assert office.json("verify full")["complete"]


def test_a_batch_list_in_the_evidence_reads_back(office):
    for name in ("first", "second"):
        file = elections.batch_totals(Path(f"{name}.db"))
        pulls = drawn(file, size=3)
    for pull in pulls:
        record_batch(file, pull.draw, list(batch_paper(pull.number).items()))
    office("--db second.db export second")
    office("--db first.db record --file second/draws-1.csv")
    office("--db first.db export first")
    assert read_csv("first/compared-1.csv") == read_csv("second/compared-1.csv") != []


ASH, BIRCH, YES, NO = (Card(frozenset({name})) for name in ("Ash", "Birch", "Yes", "No"))
NOT_ON_IT = Card(frozenset(), lacks_contest=True)
USUAL = [(ASH, YES), (BIRCH, NO)]


@pytest.mark.parametrize(
    ("large", "small", "saying"),
    [
        (USUAL * 50, USUAL * 2, None),
        ([*USUAL * 50, (ASH, NO)], USUAL * 2, None),
        (USUAL * 50, [*USUAL, (ASH, NO)], "rare pattern"),
        (USUAL * 50, USUAL[:1], "all for one choice"),
        ([*USUAL * 50, (ASH, NOT_ON_IT)], USUAL * 2, "list of contests"),
    ],
)
def test_records_that_could_identify_a_voter_are_refused(exported, large, small, saying):
    ballot_set = verify_file(exported["records"] / "audit.db").audit.sets[0]
    columns = zip(*large, *small, strict=True)
    kinds = [ASH, BIRCH, YES, NO, NOT_ON_IT]
    units = Units([ContestUnits(kinds, np.array(list(map(kinds.index, c)))) for c in columns])
    listed = [
        Batch("", "", "", "", "Box 1", len(large)),
        Batch("", "", "", "", "Box 2", len(small)),
    ]
    if saying is None:
        assert check_publishable(ballot_set, units, listed) is None
    else:
        with pytest.raises(RevealsVotes, match=saying):
            check_publishable(ballot_set, units, listed)


def test_a_small_batch_whose_totals_are_all_one_way_is_refused(exported):
    ballot_set = verify_file(exported["batches"] / "audit.db").audit.sets[0]
    units = Units([ContestUnits([WholeBatch((("Ash", 3),), 3)], np.array([0]))])
    with pytest.raises(RevealsVotes, match="A batch of 3 ballots is all for one choice"):
        check_publishable(ballot_set, units, [])

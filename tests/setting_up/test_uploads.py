"""A set-up that is open for each area's own files."""

import pytest

from audit.errors import AuditError
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up import freezing, uploads
from tests.setting_up.test_areas import STATE, areas_of, sets_of

GOVERNOR = {"North": (70, 25, 5), "South": (130, 60, 10)}


def write_county(office, county, contest="Governor"):
    marks = zip(("Ash", "Birch", "blank"), GOVERNOR[county], strict=True)
    cards = [mark for mark, count in marks for _ in range(count)]
    office.write(f"{county}.csv", f"Batch,Ballots\n1,{len(cards)}\n")
    rows = "".join(f"1,{n},{mark}\n" for n, mark in enumerate(cards, 1))
    office.write(f"{county}-cvr.csv", f"Batch Name,Ballot Number,{contest}\n{rows}")
    return f"upload --area {county} --manifest {county}.csv --records {county}-cvr.csv"


@pytest.fixture
def state(office):
    office.write("results.csv", STATE)
    office.write("areas.csv", "North\nSouth\n")
    office("init --results results.csv --contest Governor --areas areas.csv --risk-limit 9%")
    return office


def test_from_uploads_to_evidence_that_holds_no_records(state):
    state.refused("draw", saying="still open")
    assert "agree in every batch" in state(write_county(state, "North"))
    state.refused("freeze", saying="no manifest yet from South")
    assert "GOV" in state(write_county(state, "South", "GOV"))
    state.refused("freeze", saying='"GOV" (South)')
    state("match gov=governor")
    state("freeze --preview")
    assert not sets_of(state)
    frozen = state.json("freeze")
    assert (frozen["risk_limit"], frozen["reconciliations"][0]["recorded"]) == (0.09, 300)
    (governor,) = sets_of(state).values()
    assert areas_of(governor) == [("North", 100, 100), ("South", 200, 200)]
    assert [each.role for each in governor.set_up.inputs].count("records") == 2
    state.refused(write_county(state, "North"), saying="frozen")
    state("verify")
    state("export evidence")
    state("verify evidence")
    exported = (path for path in (state.folder / "evidence").rglob("*") if path.is_file())
    assert not any(b"1,100,blank" in path.read_bytes() for path in exported)


def test_an_upload_is_reconciled_at_once_and_replaces_only_its_own_kind(state):
    state(write_county(state, "North"))
    state.write("short.csv", "Batch,Ballots\n1,90\n2,4\n")
    assert "6 too few" in state("upload --area north --manifest short.csv")
    check = uploads.area_check(AuditFile(state.location), "North")
    assert [each.name for each in check.files] == ["North-cvr.csv", "short.csv"]
    assert [each.what for each in check.differences] == [
        "10 records with no place in the manifest",
        "4 ballots with no record or totals",
    ]


def test_files_that_cannot_be_read_or_are_anothers_are_not_kept(state):
    state.write("bad.csv", "Batch,Ballots\n1,many\n")
    state.refused("upload --area North --manifest bad.csv", saying="row 2")
    state.write("bad.csv", "County,Batch,Ballots\nSouth,1,200\n")
    state.refused("upload --area North --manifest bad.csv", saying="batches of South")
    state.refused("upload --area West --manifest bad.csv", saying="not a known area")


def test_one_areas_word_on_a_column_never_changes_anothers_manifest(state):
    state.write("north.csv", "Batch,Ballots,Seal\n1,1,100\n")
    state.write("south.csv", "Batch,Ballots,Seal\n1,200,207\n")
    state("upload --area North --manifest north.csv --column ballots=Seal")
    state("upload --area South --manifest south.csv")
    state.refused("freeze", saying="South's manifest has 200 ballots by itself")


def test_an_upload_after_the_preview_stops_the_freeze(state):
    for county in GOVERNOR:
        state(write_county(state, county))
    file = AuditFile(state.location)
    frozen = freezing.preview(file)
    state(write_county(state, "North"))
    with pytest.raises(AuditError, match="nothing was frozen"):
        freezing.freeze(file, frozen)


def test_batch_totals_under_two_names_are_one_contest(office):
    office.write("areas.csv", "County,Ballots cast\nNorth,100\nSouth,205\nTotal,305\n")
    office("init --areas areas.csv")
    for county, name in (("North", "Governor"), ("South", "GOV")):
        ash, birch, _ = GOVERNOR[county]
        write_county(office, county)
        office.write("totals.csv", f"Batch Name,{name} - Ash,{name} - Birch\n1,{ash},{birch}\n")
        office(f"upload --area {county} --manifest {county}.csv --batch-totals totals.csv")
    office.refused("freeze", saying="not matched")
    office("match GOV=Governor")
    office("freeze")
    governor = sets_of(office)["Governor"]
    assert (governor.ballots, governor.contests["Governor"].reported["Ash"]) == (305, 200)
    office("verify")

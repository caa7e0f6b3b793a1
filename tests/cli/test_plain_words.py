"""What is said must be something that its reader can follow."""

import pytest

import audit
from audit.errors import AuditError
from tests.office import SEED, read_csv, write_csv
from tests.setting_up.test_kinds import made_up

RECORDS = "init --manifest manifest.csv --records records.csv"


def test_each_answer_has_a_line_of_its_own(office):
    made_up(office)
    _, *answers = office.refused(RECORDS, saying="Whose rules").splitlines()
    assert [line.count("--ranked") for line in answers] == [1, 1, 1, 1]
    assert not any(".:" in line for line in answers)


def test_a_ranked_hand_count_shows_only_its_stacks(office):
    made_up(office)
    office(f"{RECORDS} --ranked maine")
    said = office("hand-count Ash=400 'Birch>Cedar=250' 'Cedar>Birch=350' --ballots 1000")
    assert "Ash 400, Birch>Cedar 250, Cedar>Birch 350, on 1,000 ballots" in said


@pytest.mark.parametrize("option", ["", "--ranked maine"])
def test_a_column_for_each_rank_is_told_how_to_write_rankings(office, option):
    office.manifest(2)
    rows = "Box 1,1,Ash,Birch\nBox 1,2,Ash,no-mark\n"
    office.write("records.csv", f"Batch Name,Ballot Number,Mayor Rank 1,Mayor Rank 2\n{rows}")
    office.refused(f"{RECORDS} {option}", saying="as in Ash>Birch")


@pytest.mark.parametrize("seats", [1, 2])
def test_python_is_given_its_own_keyword(seats):
    sample = audit.contest({"Ash": 500, "Birch": 300, "Cedar": 100}, 1000, seats=seats)
    with pytest.raises(AuditError, match="with size=N"):
        sample.with_round({"Ash": 70}, committed=False)


def ten_batches(office):
    office.manifest(*[100] * 10)
    write_csv("t.csv", [{"Batch Name": f"Box {n}", "Ash": 55, "Birch": 45} for n in range(1, 11)])
    office("init --contest Mayor --batch-totals t.csv --manifest manifest.csv")


def test_a_plan_that_advises_a_hand_count_says_nothing_against_it(office):
    ten_batches(office)
    said = office("plan")
    assert "a full hand count is less work" in said and "the least work" not in said
    assert "Next: start the count with `audit hand-count`" in said


def test_the_evidence_names_a_mixed_batch_so_that_it_can_be_recorded_again(office):
    ten_batches(office)
    (row,) = office.seeded(1)
    other = "Box 7" if row["Batch Name"] != "Box 7" else "Box 8"
    row |= {"Ash": 110, "Birch": 90, "blank": 0, "Papers Counted": 200, "Mixed With": other}
    office.record_rows([row])
    office("export evidence")
    office("verify evidence")
    (written,) = read_csv("evidence/draws-1.csv")
    assert written["Mixed With"].endswith(other)
    office("--db again.db init --contest Mayor --batch-totals t.csv --manifest manifest.csv")
    office("--db again.db draw --size 1")
    office(f"--db again.db draw --seed {SEED}")
    (again,) = office.json("--db again.db record --file evidence/draws-1.csv")["contests"]
    assert again["risk"] == office.contest()["risk"]

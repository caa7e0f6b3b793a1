"""A candidate or a county that is left out of a set-up, and contests left out of a plan."""

import pytest

TYPED = "init --reported Ash=2480 --reported Cedar=100"
COUNTIES = "County,Ash,Birch\nNorth,60,40\nSouth,50,45\nWest,10,20\n"


def test_a_winner_left_out_of_typed_totals_is_met_as_write_ins_and_stops_the_confirmation(office):
    assert "enough to hide a rival" in " ".join(office(f"{TYPED} --ballots 5200").split())
    for sample in ("Ash=477 Cedar=19 write-in=500", "Ash=954 Cedar=38 write-in=1000"):
        assert office.json(f"record {sample}")["contests"][0]["verdict"] == "continue"


@pytest.mark.parametrize(
    "rows", ["Ballots cast,900\nAsh,500\nBirch,300", "Ash,500\nBirch,300\nBallots cast,900"]
)
def test_a_bare_row_of_ballots_cast_is_asked_about_if_the_paper_could_hold_it(office, rows):
    office.write("r.csv", f"Name,Votes\n{rows}\n")
    line = "init --results r.csv --ballots 1700"
    office.refused(line, saying="Ballots cast=candidate")
    for meaning, winner in (("candidate", "Ballots cast"), ("ballots", "Ash")):
        told = office.json(f"--db {meaning}.db {line}", "--treat", f"Ballots cast={meaning}")
        assert told["contests"][0]["winners"] == [winner]
    assert office.json("init --results r.csv")["contests"][0]["ballots"] == 900


@pytest.mark.parametrize("rows", ["001,A,150\n003,B,150", "001,A,150\n001,B,150"])
def test_counties_by_name_and_by_code_need_the_ballots_cast(office, rows):
    office.write("r.csv", COUNTIES)
    office.write("m.csv", f"County,Batch,Ballots\n{rows}\n")
    line = "init --results r.csv --manifest m.csv"
    office.refused(line, saying="nothing shows that none is missing")
    office.refused(f"{line} --ballots 350", saying="50 too few")
    assert office.json(f"{line} --ballots 300")["contests"][0]["ballots"] == 300


def test_counties_that_are_named_alike_need_no_count(office):
    office.write("r.csv", COUNTIES)
    office.write("m.csv", "County,Batch,Ballots\nNorth,A,100\nSouth,B,95\nWest,C,30\n")
    assert office.json("init --results r.csv --manifest m.csv")["contests"][0]["ballots"] == 225


def wards(good, bad):
    counts = ["600"] * good + ["6OO"] * bad
    rows = (f"Ward {n},Ash {n},{count}\nWard {n},Birch {n},300\n" for n, count in enumerate(counts))
    return "Ward,Candidate,Votes\n" + "".join(rows)


@pytest.mark.parametrize("output", ["", "--output plan.csv"])
def test_a_plan_ends_on_the_contests_that_it_left_out(office, output):
    office.write("r.csv", wards(good=1, bad=294))
    *_, left_out, reason, step = office(f"plan --results r.csv {output}").splitlines()
    assert "not complete. It leaves out 294 of the 295 contests" in left_out
    assert reason.startswith("Ward 1, and 293 more like it: r.csv, row 4")
    assert step.startswith("Next: deal with those")


@pytest.mark.parametrize(("bad", "saying"), [(1, "cannot be planned"), (30, "None of the 30")])
def test_a_plan_of_nothing_is_a_refusal(office, bad, saying):
    office.write("r.csv", wards(good=0, bad=bad))
    assert "6OO" in office.refused("plan --results r.csv --output plan.csv", saying=saying)

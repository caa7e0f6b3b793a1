"""A candidate or a county that is left out of a set-up, and contests left out of a plan."""

import pytest

TYPED = "init --reported Ash=2480 --reported Cedar=100"
COUNTIES = "County,Ash,Birch\nNorth,60,40\nSouth,50,45\nWest,10,20\n"


def test_typed_totals_that_could_hide_a_winner_are_refused(office):
    office.refused(f"{TYPED} --ballots 5060", saying="2,480 of the 5,060 ballots with no vote")
    told = office.json(f"{TYPED} --reported Birch=2600 --ballots 5200")
    assert told["contests"][0]["winners"] == ["Birch"]


def test_typed_totals_for_several_seats_that_could_hide_a_winner_are_refused(office):
    line = "init --reported Ash=900 --reported Birch=400 --reported Cedar=300 --seats 2"
    office.refused(f"{line} --ballots 1000", saying="400 votes unused on the 1,000 ballots")
    enough = ("--ballots 999", "--ballots 1000 --reported Undervotes=400")
    for number, rest in enumerate(enough):
        told = office.json(f"--db {number}.db {line} {rest}")
        assert told["contests"][0]["winners"] == ["Ash", "Birch"]


def test_one_vote_for_several_seats_is_measured_against_the_last_winner(office):
    line = "init --reported Ash=900 --reported Birch=200 --reported Cedar=100 --seats 2"
    office.refused(f"{line} --votes-allowed 1 --ballots 1400", saying="200 of the 1,400 ballots")


@pytest.mark.parametrize(
    "rest",
    [
        "--ballots 5059",
        "--ballots 5200 --treat 'the rest=ignore'",
        "--ballots 5200 --reported Undervotes=2000",
        "--ballots 5200 --reported Total=2580",
    ],
)
def test_ballots_with_no_vote_that_are_few_or_explained(office, rest):
    assert office.json(f"{TYPED} {rest}")["contests"][0]["winners"] == ["Ash"]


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

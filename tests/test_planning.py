import pytest

from tests.office import read_csv


def test_plan_gives_both_chances(office):
    office("init --reported A=27500 --ballots 50000")
    (plan,) = office.json("plan --size 901")["contests"]
    assert (plan["advice"], plan["rounds"][0]["size"]) == ("sample", 901)
    assert plan["rounds"][0]["chance"] == pytest.approx(0.90090181)
    assert plan["rounds"][0]["posterior_chance"] == pytest.approx(0.47117517)
    rounds = office.json("plan")["contests"][0]["rounds"]
    assert all(r["chance"] >= c for r, c in zip(rounds, (0.5, 0.8, 0.9, 0.95), strict=True))


def test_assume_sizes_the_round_for_another_result(office):
    office("init --winner Labour --ballots 50000")
    (blind,) = office.json("plan --chance 90% --size 100")["contests"]
    assert [each["chance"] for each in blind["rounds"]] == [None] and blind["notes"]
    sizes = [
        office.json(f"plan --chance 90% --assume labour={share}")["contests"][0]["rounds"][0][
            "size"
        ]
        for share in ("55%", "0.6")
    ]
    assert sizes[0] > 3 * sizes[1]


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--chance 100%", "below 100%"),
        ("--chance 90", "write 90%"),
        ("--size 1001", "ballots left"),
        ("--size 0", "1 or more"),
        ("--assume Cedar=55%", "Cedar"),
        ("--risk-limit 10%", "cannot be changed"),
    ],
)
def test_a_bad_plan_is_refused(unseeded, options, saying):
    unseeded.refused(f"plan {options}", saying=saying)


def test_a_whole_election_needs_no_audit_file(office, data):
    results = data / "results/uk/HoC-GE2024-results-by-candidate.csv"
    plans = office.json("plan --chance 90% --output plan.csv --results", results)
    sizes = {each["name"]: each["rounds"][0]["size"] for each in plans["contests"]}
    assert len(sizes) == len(read_csv("plan.csv")) == 650
    assert plans["totals"]["sampled"] == sum(sizes.values()) == pytest.approx(1_796_151, rel=0.02)
    assert sizes["Aldershot"] == pytest.approx(468, rel=0.02)
    assert {each["rounds"][0]["posterior_chance"] for each in plans["contests"]} == {None}
    assert not (office.folder / "audit.db").exists()


def test_contests_that_cannot_be_sampled_do_not_stop_the_plan(office):
    rows = "W,A,600\nW,B,300\nX,C,50\nX,D,50\nY,E,9\nZ,F,10\nZ,G,5\nZ,All other candidates,20\n"
    office.write("r.csv", "Ward,Candidate,Votes\n" + rows)
    advice = [each["advice"] for each in office.json("plan --results r.csv")["contests"]]
    assert advice == ["sample", "hand-count", "done", "unusable"]
    assert "One board would take about" in office("plan --results r.csv --output plan.html")
    office.refused("plan --results r.csv --output r.csv", saying="left as it is")


def test_a_confirmed_contest_needs_no_further_ballots(unseeded):
    unseeded("record Ash=70 Birch=30")
    (plan,) = unseeded.json("plan --chance 90%")["contests"]
    assert plan["advice"] == "done"
    assert [(each["size"], each["chance"]) for each in plan["rounds"]] == [(0, 1)]

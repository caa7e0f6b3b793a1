import pytest

from tests.office import TWO_CONTESTS

AB = "init --reported A=600 --reported B=400"


def test_the_shortest_audit(office):
    told = office("init --ballots 50000 --winner Labour")
    assert "more than half of all the ballots" in told
    assert "Handfuls from sorted bundles" in told
    first = office.json("record Labour=112 Other=88")
    (contest,) = first["contests"]
    assert (first["ballots"], first["batches"], first["risk_limit"]) == (50000, 1, 0.05)
    assert (first["open_round"], contest["verdict"], contest["risk"]) == (None, "continue", 1.0)
    assert contest["upset_probability"] == pytest.approx(0.044822748)
    assert contest["candidates"][0] == {
        "name": "Labour",
        "reported": None,
        "sampled": 112,
        "mean": pytest.approx(27970.416),
        "low": 24538,
        "high": 31347,
        "win_probability": pytest.approx(1 - 0.044822748),
    }
    assert "Confirmed, if the sample was random: Labour" in office("record Labour=470 Other=330")
    assert office.contest()["risk"] == pytest.approx(0.00052670059)


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("init --reported A=6 --reported B=4 --ballots 9", "10 votes cannot come from 9"),
        ("init --reported A=500 --ballots 1000", "List the other candidates"),
        (AB, "votes alone"),
        ("init --ballots 10", "Say what was reported"),
        ("init --reported A=-6 --reported B=4 --ballots 90", "not a count"),
        ("init --reported A=6.5 --reported B=4 --ballots 90", "not a count"),
        ("init --reported A=6 --reported ' a '=4 --ballots 90", "given twice"),
        ("init --reported A=6 --reported Blank=4 --ballots 90", "Blank=candidate"),
        ("init --winner Other --ballots 90", "given twice"),
        ("init --reported A=6 --reported write-in=7 --reported B=1 --ballots 90", "by candidate"),
        ("init --winner A --ballots 0", "no ballots"),
        ("init --winner A --ballots 1000000001", "1 billion"),
        ("init --winner A --ballots 90 --seats 2", "one seat"),
        ("init --winner A --ballots 90 --method bravo", "needs the reported totals"),
        ("init --winner A --ballots 90 --prior 0,1", "above 0"),
        ("init --winner A --ballots 90 --prior nan,1", "above 0"),
        ("init --winner A --ballots 90 --poll 1/2", "--forecast"),
        ("init --winner A --ballots 90 --column batch=Box", "Give a manifest"),
        (f"{AB} --ballots 1000 --winner B", "winning side is A"),
        (f"{AB} --ballots 1000 --prior 2,2", "two-way"),
        (f"{AB} --ballots 1000 --forecast 0.5,0.1", "two-way"),
        (f"{AB} --ballots 1000 --risk-limit 26%", "at most 25%"),
        (f"{AB} --ballots 1000 --risk-limit 0", "above 0"),
        (f"{AB} --ballots 1000 --risk-limit 5", "write 5%"),
        (f"{AB} --ballots 1000 --threshold '1 for A'", "between 0 and 1"),
        (f"{AB} --manifest absent.csv", "absent.csv"),
        ("init --winner \udce9 --ballots 90", "UTF-8"),
        ("status", "no audit file"),
        ("record A=1", "no audit file"),
    ],
)
def test_a_bad_set_up_leaves_no_file(office, line, saying):
    office.refused(line, saying=saying)


def test_init_never_overwrites(unseeded):
    unseeded.refused("init --winner A --ballots 9", saying="never overwritten")


def test_a_total_row_is_refused_but_a_batch_that_equals_the_sum_is_not(office):
    office.write("m.csv", "Batch Name,Number of Ballots\nA,10\nB,20\nTotal,30\n")
    office.refused("init --winner A --manifest m.csv", saying="row 4")
    office.manifest(10, 20, 30)
    assert office.json("init --winner A --manifest manifest.csv")["ballots"] == 60


@pytest.mark.parametrize(("cast", "ballots"), [(998, 1000), (1002, 1002)])
def test_the_larger_count_is_sampled_and_both_are_shown(office, cast, ballots):
    office.manifest(500, 500)
    told = office(f"init --winner A --manifest manifest.csv --ballots {cast}")
    office("report")
    assert office.json("status")["ballots"] == ballots
    for text in (told, (office.folder / "report.html").read_text()):
        assert "1,000" in text and f"{cast:,}" in text


def test_a_tie_needs_a_hand_count(office):
    office("init --reported A=50 --reported B=50 --ballots 100")
    assert office.contest()["verdict"] == "hand-count"
    assert office.json("plan")["contests"][0]["advice"] == "hand-count"
    office.refused("draw", saying="hand-count")
    office("record A=40 B=0")
    assert office.contest()["verdict"] == "hand-count"


def test_a_share_of_exactly_the_threshold_needs_a_hand_count(office):
    office("init --reported Yes=200 --reported No=100 --ballots 300 --threshold 2/3")
    assert office.contest()["verdict"] == "hand-count"


def test_one_name_in_a_results_file_is_uncontested(office):
    office.write("r.csv", "Candidate,Votes\nA,70\n")
    assert "hand" not in office("init --results r.csv --ballots 100")
    assert office.contest()["verdict"] == "uncontested"
    assert office.json("plan")["contests"][0]["advice"] == "done"


def test_a_failed_proposal_is_confirmed_as_failed_though_it_leads(office):
    office("init --reported Yes=11400 --reported No=7600 --ballots 20000 --threshold 2/3")
    office("draw --size 410")
    assert "Yes fails, with less than 2/3" in office("record No=160 Yes=230 blank=20")
    assert office.contest()["winners"] == ["No"]
    assert office.contest()["risk"] == pytest.approx(0.0025859342)


def test_seats_and_votes_allowed_are_separate(office):
    three = "init --reported A=60 --reported B=50 --reported C=20 --ballots 100 --seats 2"
    office.refused(f"{three} --votes-allowed 1", saying="130 votes")
    assert "A and B take the 2 seats" in office(three)


def test_rules_can_be_given_by_contest(office):
    office.write("r.csv", TWO_CONTESTS)
    office("init --results r.csv --ballots 1000 --threshold levy=55% --observe mayor")
    assert office.contest("Levy")["winners"] == ["No"]
    assert office.contest("Mayor")["target"] is False


def test_areas_are_not_pooled_but_added(office, data):
    results = data / "results/uk/HoC-GE2024-results-by-constituency.csv"
    # An observed contest's ballots must be as likely to be drawn as the target's.
    office.refused("init --contest Hendon --observe Poole --results", results, saying="no target")
    office("init --contest Aldershot --risk-limit 9% --results", results)
    status = office.json("add --contest Banbury --results", results)
    assert [each["name"] for each in status["contests"]] == ["Aldershot", "Banbury"]
    assert [each["risk_limit"] for each in status["sets"]] == [0.09, 0.09]
    assert status["contests"][0]["ballots"] == 48723
    office.refused("add --contest Banbury --results", results, saying="already")
    office.refused("draw", saying="--set")
    office("draw --set banbury --size 10")
    office("draw --set banbury --seed 11111111111111124680")
    office("draw --set aldershot --size 10")
    office.refused("draw --set aldershot --seed 11111111111111124680", saying="used before")


def test_a_lump_that_leads_is_refused(office, data):
    results = data / "results/uk/HoC-GE2024-results-by-constituency.csv"
    office.refused("init --contest 'Bradford West' --results", results, saying="by candidate")


def test_two_candidates_of_one_name_must_be_told_apart(office, data):
    results = data / "results/uk/HoC-GE2024-results-by-candidate.csv"
    office("init --contest 'Mid Buckinghamshire' --ballots 55000 --results", results)
    office.refused("record --size 9 'Greg Smith=1'", saying="more than one")
    office("record --size 9 Con=1")


@pytest.mark.parametrize(
    "prior", ["--prior 1000000,1", "--prior 1,1000000", "--forecast 0.9,0.001"]
)
def test_no_prior_moves_the_risk_or_the_verdict(office, prior):
    seen = []
    for db, option in (("flat.db", ""), ("firm.db", prior)):
        office(f"--db {db} init --winner A --ballots 50000 {option}")
        office(f"--db {db} draw --size 200")
        first = office.json(f"--db {db} record A=112 Other=88")["contests"][0]
        second = office.json(f"--db {db} record A=470 Other=330")["contests"][0]
        seen.append(([(each["risk"], each["verdict"]) for each in (first, second)], first))
    (flat, flat_first), (firm, firm_first) = seen
    assert flat == firm
    assert flat_first["candidates"][0]["mean"] != firm_first["candidates"][0]["mean"]


@pytest.mark.parametrize(
    ("first", "second", "threshold"),
    [("For the Bonds", "Against the Bonds", "55%"), ("Change", "Keep", "55% for change")],
)
def test_the_threshold_is_for_the_proposal_even_when_it_trails(office, first, second, threshold):
    totals = ["--reported", f"{first}=480", "--reported", f"{second}=520", "--ballots", "1000"]
    assert f"{first} fails" in office("init --threshold", threshold, "--winner", second, *totals)


def test_the_side_that_needs_a_threshold_is_never_guessed(office):
    totals = "--reported Keep=520 --reported Change=480 --ballots 1000"
    office.refused(f"init {totals} --threshold 55%", saying="which choice needs")
    assert "Keep passes" in office(f"init {totals} --threshold 51%")


def test_a_total_split_over_columns_is_added_up(office):
    office.write(
        "r.csv", "Candidate,Election Day Votes,Absentee Votes\nAsh,300,100\nBirch,350,20\n"
    )
    office.refused("init --results r.csv --ballots 800", saying="added up")
    parts = "--column 'votes=Election Day Votes' --column 'votes=Absentee Votes'"
    (contest,) = office.json(f"init --results r.csv --ballots 800 {parts}")["contests"]
    assert [each["reported"] for each in contest["candidates"]] == [400, 370]


def test_with_no_totals_a_first_size_is_asked_for_and_no_hand_count_advised(office):
    assert "draw --size N" in office("init --winner A --ballots 50000")
    office.refused("draw", saying="--assume")
    assert office.json("plan")["contests"][0]["advice"] == "sample"

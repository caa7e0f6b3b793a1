import pytest

from tests.majority.parliaments import BUNDLES, SEATS, read_round, results, set_up

TWO_NAMES = "Constituency,Candidate,Party name,Party abbreviation,Votes,Ballots cast\n" + "".join(
    f"Seat {n},Elm {n},{name},AP,{700 - 400 * (n > 4)},1000\n"
    f"Seat {n},Fir {n},Birch Party,BP,{300 + 400 * (n > 4)},1000\n"
    for n, name in enumerate(["Ash Party"] * 3 + ["Ash and Rowan"] + ["Ash Party"], 1)
)


def refused(office, options, saying, text=None):
    office.write("results.csv", text or results())
    return office.refused(f"init --results results.csv {options}", saying=saying)


def test_a_majority_is_one_contest_whose_winners_are_its_parties(office):
    said = set_up(office)
    assert "whether Ash won at least 4 of the 7 seats" in " ".join(said.split())
    (contest,) = office.json("status")["contests"]
    assert (contest["name"], contest["winners"]) == ("Ash majority", ["Ash"])
    assert (contest["seats"], contest["held"], contest["needed"]) == (7, 5, 4)
    assert [each["name"] for each in contest["by_seat"]] == list(SEATS)[:5]
    assert (contest["verdict"], contest["risk"]) == ("continue", 1)


def test_a_party_that_is_short_of_the_seats_is_refused(office):
    refused(office, "--majority Birch", "won 1 of the 7 seats, and 4 are needed")
    refused(office, "--majority Ash --needed 6", "won 5 of the 7 seats, and 6 are needed")


def test_a_coalition_needs_no_claim_against_a_partner(office):
    set_up(office, parties="--majority Ash --majority Birch --needed 6")
    contest = office.contest()
    assert contest["winners"] == ["Ash", "Birch"]
    margins = {each["name"]: each["margin"] for each in contest["by_seat"]}
    assert margins["Harbour"] == 451 - 100
    assert "Ash and Birch together won at least 6" in read_round(office)["statement"]


def test_a_name_that_gives_fewer_seats_than_its_abbreviation_is_asked_about(office):
    said = refused(office, "--majority 'Ash Party'", "AP", TWO_NAMES)
    assert "Ash Party only" in said
    plan = office.json("plan --results results.csv --sorted --majority 'Ash Party'")
    assert "This plan is for them all" in plan["contests"][0]["notes"][0]
    assert "won 4 of the 5" in plan["contests"][0]["notes"][1]


@pytest.mark.parametrize(
    ("parties", "held"),
    [
        (["AP"], 4),
        (["ap"], 4),
        (["Ash Party", "AP"], 4),
        (["Ash Party", "Ash and Rowan"], 4),
        (["Ash Party", "Ash Party only"], 3),
        (["Ash Party only"], 3),
    ],
)
def test_each_way_to_name_the_party(office, parties, held):
    office.write("results.csv", TWO_NAMES)
    office("init --results results.csv", *(w for each in parties for w in ("--majority", each)))
    assert office.contest()["held"] == held
    assert office.json("verify")["verified"]


def test_a_surname_is_never_taken_for_a_party(office):
    text = results().replace("Birch of Hill", "Rowan Ash")
    office.write("results.csv", text)
    office("init --results results.csv --majority Ash")
    assert office.contest()["held"] == 5


def test_an_unknown_party_is_refused_with_those_that_won_seats(office):
    refused(office, "--majority Oak", '"Ash", "Birch" or "Cedar"')


def test_a_seat_with_several_members_is_refused(office):
    refused(office, "--majority Ash --seats Hill=2", "Hill elects several members")


@pytest.mark.parametrize("option", ["--method bravo", "--ballots 7070", "--threshold 2/3"])
def test_options_that_do_not_fit_a_majority_are_refused(office, option):
    refused(office, f"--majority Ash {option}", option.split()[0])


def test_votes_alone_will_do_for_a_plan_but_not_for_an_audit(office):
    text = "".join(line.rpartition(",")[0] + "\n" for line in results().splitlines())
    refused(office, "--majority Ash", "nothing gives the ballots cast", text)
    (plan,) = office.json("plan --results results.csv --majority Ash --sorted")["contests"]
    assert plan["advice"] == "sample"
    assert 60 < plan["advised_size"] < 90


def test_a_tied_seat_counts_for_nobody(office):
    said = set_up(office, seats=SEATS | {"Harbour": {"Ash": 450, "Birch": 450}})
    assert "Harbour has no clear winner" in said
    assert office.contest()["held"] == 4


def test_an_unopposed_seat_is_taken_as_reported_and_the_verdict_says_so(office):
    seats = SEATS | {"Isle": {"Ash": 300}, "Moor": {"Birch": 200}}
    set_up(office, f"{BUNDLES} --total-seats 9", seats)
    contest = read_round(office)
    assert (contest["held"], contest["needed"], contest["unopposed"]) == (6, 5, ["Isle"])
    assert "It takes 1 unopposed seat as reported" in contest["statement"]


def test_results_that_list_only_the_winners_confirm_nothing(office):
    winners = {seat: {"Ash": 500} for seat in SEATS}
    refused(office, f"--majority Ash {BUNDLES}", "list only the winners", results(winners))


def test_nothing_can_be_added_to_a_majority(office):
    set_up(office)
    office.refused("add --reported Yes=70 --reported No=20 --ballots 90", saying="nothing else")


def test_a_majority_cannot_be_added_to_another_audit(office):
    office("init --reported Yes=70 --reported No=20 --ballots 90")
    office.write("results.csv", results())
    office.refused("add --results results.csv --majority Ash", saying="file of its own")


def manifest(short=None):
    """North's and South's papers are sorted. A seat that is `short` lacks some of them."""
    rows = ["Constituency,Batch Name,Candidate,Number of Ballots"]
    for seat, totals in SEATS.items():
        lacking = (short or {}).get(seat, 0)
        if seat in ("North", "South"):
            rows += [f"{seat},{party},{party} of {seat},{n}" for party, n in totals.items()]
            rows.append(f"{seat},Rejected,blank,10")
        else:
            rows.append(f"{seat},Box,,{1010 - lacking}")
    return "\n".join(rows)


def test_a_seat_that_lacks_as_many_ballots_as_its_lead_holds_nothing_up(office):
    office.write("manifest.csv", manifest({"Harbour": 5}))
    said = set_up(office, "--sorted --manifest manifest.csv")
    assert "No ballots will be drawn in Harbour" in said
    assert "sorted into in 2 seats" in said
    assert "accounts for 0 of" not in said.partition("East:")[2]
    staked = {each["contest"] for each in office.json("draw")["stakes"]}
    assert "North" in staked
    assert "Harbour" not in staked
    assert office.json("verify")["verified"]


def test_enough_such_seats_to_lose_the_majority_are_refused(office):
    office.write("manifest.csv", manifest({"Harbour": 5, "West": 200}))
    options = "--majority Ash --sorted --manifest manifest.csv"
    refused(office, options, "The figures disagree in 2 seats")


def test_a_manifest_must_name_the_seats(office):
    office.manifest(7070)
    refused(office, "--majority Ash --manifest manifest.csv", "Add a Constituency column")


def test_a_seat_with_a_bad_cell_is_named_and_counts_for_no_party(office):
    office.write("results.csv", results().replace("Ash,700", "Ash,n/a"))
    said = " ".join(office("init --results results.csv --majority Ash").split())
    assert "North counts for no party" in said
    assert "n/a" in said
    assert office.contest()["held"] == 4
    assert office.json("verify")["verified"]


def test_a_stop_after_a_partys_name_does_not_make_another_party(office):
    office.write("results.csv", results().replace("Ash,700", "Ash.,700"))
    office("init --results results.csv --majority Ash")
    assert (office.contest()["winners"], office.contest()["held"]) == (["Ash"], 5)

"""The habits of American precinct files, with invented figures."""

import pytest

from audit.readers.results import Answers, read_reported
from tests.readers.files import text_file
from tests.readers.results.reading import ASH_BIRCH, offered, one, read, refusal, votes

HEADER = "precinct,office,candidate,votes"
PRECINCTS = "A,Mayor,Ash,50 / B,Mayor,Ash,10 / {} / A,Mayor,Birch,10 / B,Mayor,Birch,30 / {}"


@pytest.mark.parametrize(
    "rows",
    [
        (",Mayor,Ash,60", ",Mayor,Birch,40"),
        ("Countywide,Mayor,Ash,0", "Countywide,Mayor,Birch,0"),
        ("A,Mayor,Ash,0", "A,Mayor,Birch,0"),
    ],
    ids=["a total with no place", "a total of zeros", "a place again with zeros"],
)
def test_rows_that_add_nothing(rows):
    assert votes(one(f"{HEADER} / {PRECINCTS.format(*rows)}")) == ASH_BIRCH


def test_a_total_with_no_place_is_checked():
    text = f"{HEADER} / {PRECINCTS.format(',Mayor,Ash,61', ',Mayor,Birch,40')}"
    assert "its parts add up to 60" in str(refusal(text))


def test_empty_counts_are_zero_only_on_the_officials_word():
    text = f"{HEADER} / {PRECINCTS.format('C,Mayor,Ash,', 'C,Mayor,Birch,NA')}"
    assert "the count is missing" in str(refusal(text))
    assert votes(one(text, treat=["empty counts=ignore"])) == ASH_BIRCH


def test_one_name_under_two_parties():
    text = (
        "office,party,candidate,votes / Mayor,Red,Ash,35 / Mayor,Pink,Ash,25 / Mayor,Blue,Birch,40"
    )
    assert offered(refusal(text)) == ["treat party lines=total", "treat party lines=ignore"]
    assert votes(one(text, treat=["party lines=total"])) == ASH_BIRCH


def test_questions_of_one_name_in_two_districts_are_not_added_unasked():
    text = (
        "office,district,candidate,votes / House,1,Ash,6 / House,1,Birch,4 / House,2,Elm,5"
        " / Judge,1,Yes,7 / Judge,1,No,3 / Judge,2,Yes,1 / Judge,2,No,4"
    )
    assert "rows in 2 districts" in str(read(text)[-1].refusal)
    judge = read(text, treat=["districts in Judge=ignore"])[-1]
    assert (votes(judge), judge.refusal) == ({"Yes": 8, "No": 7}, None)


@pytest.mark.parametrize(
    ("name", "asked"),
    [("20241105__sd__general__oak.csv", "seats"), ("attorney-general.csv", "primary")],
)
def test_a_general_election_is_no_primary(name, asked):
    text = "office,party,candidate,votes\nHouse,REP,Ash,6\nHouse,REP,Birch,5\nHouse,DEM,Elm,4"
    (contest,) = read_reported([text_file(text, name)], Answers()).contests
    assert contest.refusal.answers[0].given.what.value == asked


def test_a_partys_primary_is_not_measured_against_another_partys():
    offices = {"Clerk (Democratic)": 10, "Mayor (Democratic)": 10, "Clerk (Republican)": 50}
    rows = (
        f"{precinct},{office},{name} {office[0]},{count + lead}"
        for office, count in offices.items()
        for precinct in "AB"
        for name, lead in (("Ash", 2), ("Birch", 0))
    )
    assert [each.refusal for each in read(" / ".join([HEADER, *rows]))] == [None] * 3


def test_a_place_whose_first_listing_is_zeros():
    zeros = "A,Mayor,Ash,0 / A,Mayor,Birch,0"
    assert votes(one(f"{HEADER} / {zeros} / A,Mayor,Ash,60 / A,Mayor,Birch,40")) == ASH_BIRCH


def test_two_places_of_one_name_are_added_only_on_the_officials_word():
    text = (
        f"{HEADER} / Hall,Ballots Cast,,62 / Hall,Mayor,Ash,50 / Hall,Mayor,Birch,10"
        " / Hall,Ballots Cast,,41 / Hall,Mayor,Ash,10 / Hall,Mayor,Birch,30"
    )
    assert "repeated places=total" in str(refusal(text))
    contest = one(text, treat=["repeated places=total"])
    assert (votes(contest), contest.cast.number) == (ASH_BIRCH, 103)


def test_candidates_with_no_party_are_not_one_partys():
    text = "Name,Party,Votes / Ash,Red,9 / Birch,Non-affiliated,4 / Cedar,Non-affiliated,2"
    assert one(text).seats is None


PRIMARY = "office,party,candidate,votes / Senate,DEM,Ash,6 / Senate,DEM,Birch,5 / Senate,REP,Elm,9"


def read_named(name, text, **answers):
    return read_reported([text_file(text.replace(" / ", "\n"), name)], Answers(**answers)).contests


def test_a_states_regular_primary_is_a_contest_for_each_party():
    name = "20240604__sd__primary__county.csv"
    found = [(each.name, each.refusal) for each in read_named(name, PRIMARY)]
    assert found == [("Senate (DEM)", None), ("Senate (REP)", None)]
    assert len(read_named(name, PRIMARY, primary=False)) == 1


@pytest.mark.parametrize(
    ("name", "office"),
    [
        ("20240305__ca__primary__county.csv", "Senate"),
        ("20240305__ga__special__primary.csv", "Senate"),
        ("20240305__sd__primary__county.csv", "Judge (unexpired term)"),
        ("20240801__tn__primary__county.csv", "Sheriff"),
        ("primary.csv", "Senate"),
    ],
)
def test_a_primary_in_which_the_parties_may_stand_together_is_asked_about(name, office):
    (contest,) = read_named(name, PRIMARY.replace("Senate", office))
    assert offered(contest.refusal) == ["primary yes", "primary no"]


def test_independents_with_undervotes_of_their_own_have_a_primary():
    text = f"{PRIMARY} / Senate,IND,Cedar,4"
    assert "which party's primary" in str(refusal(text, primary=True))
    *_, own = read(f"{text} / Senate,IND,Undervotes,2", primary=True)
    assert (own.name, votes(own), own.refusal) == ("Senate (IND)", {"Cedar": 4}, None)


def test_a_choice_of_no_party_in_an_office_that_names_its_party():
    text = "office,party,candidate,votes / Senate (Dem),DEM,Ash,60 / Senate (Dem),,Birch,40"
    assert votes(one(text, primary=True)) == ASH_BIRCH


def test_a_party_that_one_county_leaves_out():
    text = (
        "county,office,party,candidate,votes / A,Senate,DEM,Ash,6 / A,Senate,REP,Elm,9 / "
        "B,Senate,,Ash,1 / B,Senate,,Elm,2"
    )
    assert [votes(each) for each in read(text, primary=True)] == [{"Ash": 7}, {"Elm": 11}]


def test_a_middle_name_that_one_precinct_leaves_out():
    text = f"{HEADER} / A,Mayor,Jo Ash,50 / A,Mayor,Birch,10 / B,Mayor,Birch,30 / B,Mayor,{{}},10"
    assert votes(one(text.format("Jo B. Ash"))) == {"Jo B. Ash": 60, "Birch": 40}
    assert votes(one(text.format("Ash"))) == {"Jo Ash": 60, "Birch": 40}
    assert refusal(text.replace("Jo Ash", "Jo A. Ash").format("Jo B. Ash"))
    side_by_side = one(text.format("Jo B. Ash") + " / B,Mayor,Jo Ash,1")
    assert votes(side_by_side) == {"Jo Ash": 51, "Jo B. Ash": 10, "Birch": 40}


def test_a_total_with_no_county():
    rows = PRECINCTS.format(",Mayor,Ash,60", ",Mayor,Birch,40")
    assert votes(one(f"county,office,candidate,votes / {rows}")) == ASH_BIRCH


def test_a_small_precinct_with_the_name_of_a_total():
    rows = PRECINCTS.format("Countywide,Mayor,Ash,{}", "Countywide,Mayor,Birch,{}")
    assert votes(one(f"{HEADER} / {rows.format(3, 1)}")) == {"Ash": 63, "Birch": 41}
    assert votes(one(f"{HEADER} / {rows.format(60, 40)}")) == ASH_BIRCH
    assert "its parts add up to 60" in str(refusal(f"{HEADER} / {rows.format(50, 40)}"))


def test_ballots_cast_in_other_precincts_are_no_count_of_the_area():
    contest = one(f"{HEADER} / {PRECINCTS.format('C,Ballots Cast,,9', 'D,Ballots Cast,,8')}")
    assert (votes(contest), contest.area_ballots) == (ASH_BIRCH, None)


def test_a_few_votes_for_a_partys_second_name_are_no_sign_of_two_seats():
    text = "State,Candidate,Party,Votes / Oak,Ash,Red,600 / Oak,Birch,Blue,400 / Oak,Elm,Red,{}"
    assert votes(one(text.format(2)))["Elm"] == 2
    assert "2 candidates of one party" in str(refusal(text.format(200)))


def test_a_precincts_empty_rows_for_a_district_that_it_is_not_in():
    text = (
        "precinct,office,district,candidate,votes / A,House,1,Ash,60 / A,House,1,Birch,40 / "
        "B,House,1,Ash, / B,House,1,Birch,{} / B,House,2,Cedar,{} / B,House,2,Elm,{}"
    )
    assert votes(read(text.format("", 5, 3))[0]) == ASH_BIRCH
    assert refusal(text.format("", 5, 3)) is None
    for counts in ((2, 5, 3), ("", "", "")):  # One count is lost, or the precinct's are withheld.
        assert "the count is missing" in str(refusal(text.format(*counts)))


def test_a_precinct_with_half_of_a_few_votes_is_no_total():
    few = f"{HEADER} / A,Clerk,Elm,2 / B,Clerk,Elm,1 / C,Clerk,Elm,1"
    assert "equals all the other parts" in str(refusal(few))
    assert refusal(f"{few} / A,Mayor,Ash,10 / B,Mayor,Ash,30 / C,Mayor,Ash,20") is None


def test_votes_under_the_heading_of_a_date_do_not_divide_a_contest():
    text = "office,candidate,absentee,election_date,votes / Mayor,Ash,9,51,60 / Mayor,Birch,8,32,40"
    assert votes(one(text)) == ASH_BIRCH


def test_each_partys_ballots_are_no_count_of_the_area():
    text = f"{PRIMARY} / Ballots,DEM,Ballots,12 / Ballots,REP,Ballots,10"
    found = [(each.refusal, each.area_ballots) for each in read(text, primary=True)]
    assert found == [(None, None), (None, None)]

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

"""Small files, each standing for a kind of real one that is easily misread."""

from pathlib import Path

import pytest

from audit.errors import Question
from audit.readers.results import Answers, read_reported
from audit.readers.sources import load_sources
from tests.readers.results.reading import answered, offered, votes


def case(name, answers=None):
    sources = load_sources([Path(__file__).parent / "cases" / f"{name}.csv"])
    return {c.name: c for c in read_reported(sources, answers or Answers()).contests}


@pytest.mark.parametrize(
    ("file", "name", "expected", "write_ins", "cast"),
    [
        ("rejected", "Levy", {"Approved": 400, "Rejected": 600}, 0, None),
        ("write-in", "Mayor", {"Ash": 510}, 490, None),
        ("blank-surname", "Mayor", {"Jo Ash": 5500, "Mark Blank": 4500}, 0, None),
        ("two-seats", "Levy", {"Yes": 560, "No": 440}, 0, 1000),
        ("council-open-data", "North", {"Ann ASH": 600, "Bo BIRCH": 400}, 0, 1025),
        ("council-results", "North", {"Ash": 520, "Birch": 480}, 0, 1000),
        ("districts", "Council 2", {"Elm": 2800, "Fir": 2200}, 0, 5000),
        ("given-name", "North", {"Ann Ash": 600, "Bo Birch": 400}, 0, None),
        ("given-name", "South", {"Cy Ash": 300, "Di Dale": 500, "Ed Ash": 20}, 0, None),
        ("zero-cast", "Mayor (Vote For 1)", {"Ash": 600, "Birch": 400}, 0, None),
        (
            "namesakes",
            "North",
            {"Ash": 600, "Birch": 400, "Cedar (row 4)": 7, "Cedar (row 5)": 5},
            0,
            None,
        ),
        ("unopposed", "North", {"Ash": 600, "Birch": 400}, 0, None),
        ("other-contest", "Governor", {"Ash": 600, "Birch": 400}, 0, None),
        ("unnamed-write-ins", "X", {"ASH": 600, "BIRCH": 400}, 9, None),
        ("bilingual", "North", {"Ash": 110, "Birch": 70}, 0, None),
    ],
)
def test_read_at_the_first_try(file, name, expected, write_ins, cast):
    contest = case(file)[name]
    assert (votes(contest), contest.write_ins, contest.refusal) == (expected, write_ins, None)
    assert (contest.cast and contest.cast.number) == cast


@pytest.mark.parametrize(
    ("file", "name", "cause"),
    [
        ("unopposed", "South", "South: unopposed.csv, row 4"),
        ("other-contest", "Clerk", "Clerk: other-contest.csv, row 4"),
        ("ranked", "Mayor", "shows a ranked count"),
        ("two-seats", "Council", "190 votes on 100 ballots"),
    ],
)
def test_the_contest_that_cannot_be_used_is_named(file, name, cause):
    assert cause in str(case(file)[name].refusal)


def test_two_seats():
    question = case("two-seats")["Council"].refusal
    council = case("two-seats", answered(Answers(), question.answers[0].given))["Council"]
    assert (council.seats, council.cast.number, council.refusal) == (2, 100, None)


def test_a_primary_is_a_contest_for_each_party():
    assert offered(case("primary")["Senate"].refusal) == ["primary yes", "primary no"]
    contests = case("primary", Answers(primary=True))
    assert {name: (votes(c), c.refusal) for name, c in contests.items()} == {
        "Senate (D)": ({"Ash": 500, "Birch": 490}, None),
        "Senate (R)": ({"Cedar": 900, "Dale": 100}, None),
    }


def test_two_from_each_party_in_one_contest_may_mean_two_seats():
    assert "seats Senate=2" in offered(case("primary", Answers(primary=False))["Senate"].refusal)


def test_columns_of_votes_are_added_up():
    with pytest.raises(Question) as caught:
        case("split-votes")
    assert caught.value.several
    machine, hand = (answer.given for answer in caught.value.answers)
    (contest,) = case("split-votes", answered(answered(Answers(), machine), hand)).values()
    assert votes(contest) == {"Ash": 450, "Birch": 530}


def test_districts_are_not_pooled():
    contests = case("districts").values()
    assert [(c.district, c.area_ballots) for c in contests] == [
        ("", 10_000),
        ("1", 10_000),
        ("2", 10_000),
    ]

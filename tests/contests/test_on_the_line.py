"""Exactly half, or exactly the minimum: no sample can confirm it, and a full count settles it."""

import pytest

from tests.test_stranger import agrees

RUNOFF = "--runoff --ballots 1000"
LIST = "--divisors dhondt --seats 25 --minimum 5% --ballots 1000"
HALF = "Ash has exactly half of the valid votes, which is not more than half, so Ash and Birch go"
MINIMUM = "with Cedar at exactly the minimum"


def totals(votes, before=""):
    names = ("Ash", "Birch", "Cedar")
    return " ".join(f"{before}{name}={n}" for name, n in zip(names, votes, strict=True))


@pytest.mark.parametrize(
    ("rule", "reported", "counted", "verdict", "saying"),
    [
        (RUNOFF, (501, 300, 199), (500, 300, 200), "not-confirmed", f"By the count, {HALF}"),
        (RUNOFF, (500, 300, 200), (500, 300, 200), "confirmed", HALF),
        (RUNOFF, (450, 350, 200), (500, 300, 200), "confirmed", "Ash and Birch go on"),
        (RUNOFF, (500, 300, 200), (501, 300, 199), "not-confirmed", "Ash wins outright"),
        (RUNOFF, (500, 300, 200), (500, 300, 199), "not-confirmed", "could change the result"),
        (RUNOFF, (500, 250, 250), (500, 250, 250), "not-confirmed", "That is a tie"),
        (LIST, (610, 340, 50), (610, 340, 50), "confirmed", MINIMUM),
        (LIST, (611, 340, 49), (610, 340, 50), "not-confirmed", MINIMUM),
        (LIST, (610, 340, 50), (611, 340, 49), "not-confirmed", "overturns"),
        (LIST, (610, 340, 50), (610, 340, 49), "not-confirmed", "could change the result"),
        (LIST, (610, 340, 50), (609, 340, 50), "confirmed", "Another 1 ballot could not"),
    ],
)
def test_a_hand_count_follows_the_rule(office, rule, reported, counted, verdict, saying):
    office(f"init {rule} {totals(reported, '--reported ')}")
    office(f"hand-count {totals(counted)} --ballots {sum(counted)}")
    contest = office.contest()
    assert contest["verdict"] == verdict
    assert saying in contest["statement"]
    assert agrees(office)
    office("verify evidence")


@pytest.mark.parametrize(("rule", "votes"), [(RUNOFF, (500, 300, 200)), (LIST, (610, 340, 50))])
def test_no_sample_can_confirm_it(office, rule, votes):
    office(f"init {rule} {totals(votes, '--reported ')}")
    assert office.contest()["verdict"] == "hand-count"


def test_a_sample_of_every_ballot_is_sent_on_to_a_hand_count(office):
    office(f"init {RUNOFF} {totals((450, 350, 200), '--reported ')}")
    office(f"record {totals((500, 300, 200))}")
    assert "enter the totals as a hand count" in office.contest()["statement"]

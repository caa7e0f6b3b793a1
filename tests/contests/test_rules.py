"""Runoffs, party lists, and the cleaning of rankings."""

import csv
from collections import defaultdict
from fractions import Fraction
from random import Random

import pytest

from audit.contests.counts import Count, CountOutcome
from audit.contests.marks import show_marks, tidy_marks
from audit.contests.party_list import closest_seat, parse_divisors, seats_of
from audit.contests.rankings import CLEANING
from audit.contests.words import parse_marks, spelling
from audit.errors import AuditError
from audit.stats.comparison.kinds import Card
from tests.contests.build import marks, party_list, ranked, runoff
from tests.stats.comparison.build import begin, in_runs, planner

FIVE_PERCENT = Fraction(1, 20)


def runoff_outcome(totals):
    """Return those who win or go on, or None for a tie."""
    first, second, third, *_ = sorted(totals, key=totals.get, reverse=True)
    if 2 * totals[first] > sum(totals.values()):
        return {first}
    tied = 2 * totals[first] == sum(totals.values()) or totals[second] == totals[third]
    return None if tied else {first, second}


def list_outcome(totals, seats, divisors, minimum):
    """Return the seats, from a table of every average, or None for a tie."""
    able = [name for name, votes in totals.items() if votes >= minimum * sum(totals.values())]
    table = sorted(((totals[n] / d, n) for n in able for d in divisors[: seats + 1]), reverse=True)
    if table[seats - 1][0] == table[seats][0]:
        return None
    won = [name for _, name in table[:seats]]
    return {name: won.count(name) for name in won}


def near(random, totals):
    return {name: max(votes + random.randint(-6, 6), 1) for name, votes in totals.items()}


def all_hold(contest, totals):
    return all(claim.holds(*claim.in_totals(totals)) for claim in contest.claims)


def test_a_runoffs_claims_hold_just_when_its_outcome_is_right():
    random, held = Random(1), []
    for _ in range(300):
        reported = {name: random.randint(1, 30) for name in "ABCD"[: random.randint(3, 4)]}
        contest, truth = runoff(reported), near(random, reported)
        assert contest.reported_tie == (runoff_outcome(reported) is None)
        if not contest.reported_tie:
            held.append(all_hold(contest, truth))
            assert held[-1] == (runoff_outcome(truth) == set(contest.winners))
    assert 50 < sum(held) < len(held) - 50


@pytest.mark.parametrize(
    ("typed", "divisors"),
    [("dhondt", range(1, 9)), ("sainte-lague:1.4", ["1.4", *range(3, 17, 2)])],
)
def test_a_lists_claims_hold_only_when_its_seats_are_right(typed, divisors):
    random, held, divisors = Random(2), [], list(map(Fraction, divisors))
    for _ in range(400):
        reported = {name: random.randint(1, 90) for name in "ABCD"}
        seats, minimum = (
            random.randint(1, 6),
            random.choice([None, Fraction(1, 10), Fraction(1, 5)]),
        )
        contest, truth = party_list(reported, seats, typed, minimum), near(random, reported)
        assert list_outcome(reported, seats, divisors, minimum or 0) in (None, seats_of(contest))
        right = list_outcome(truth, seats, divisors, minimum or 0)
        held.append(all_hold(contest, truth))
        assert not held[-1] or right == seats_of(contest)
        count = CountOutcome(contest, Count(votes=truth, ballots=sum(truth.values())))
        assert count.result is None or seats_of(count.result) == right
        assert not count.confirmed or right == seats_of(contest)
        assert not count.overturned or contest.reported_tie or right != seats_of(contest)
    assert 50 < sum(held) < len(held) - 50


def districts(path, district, official):
    found = defaultdict(list)
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            found[row[district]].append(row)
    for rows in found.values():
        seats = {row["party"]: int(row[official]) for row in rows if int(row[official])}
        yield {row["party"]: int(row["votes"]) for row in rows}, seats, rows[0]


@pytest.fixture
def belgium(data):
    path = data / "ranked/lists/belgium_2024_chamber.csv"
    return [
        (
            party_list(
                votes, int(row["seats"]), "dhondt", FIVE_PERCENT, blank=int(row["blank_or_invalid"])
            ),
            seats,
        )
        for votes, seats, row in districts(path, "constituency", "official_seats")
    ]


def test_belgiums_official_seats(belgium):
    assert len(belgium) == 11
    for contest, seats in belgium:
        contest.rule.check(contest)
        assert seats_of(contest) == seats and not contest.reported_tie


def test_belgium_takes_at_most_27_500_ballots(belgium):
    total = 0
    for contest, _ in belgium:
        cards = [(Card(frozenset({c.name})), c.reported) for c in contest.candidates]
        units = in_runs(*cards, (Card(frozenset()), contest.ballots - sum(n for _, n in cards)))
        total += planner(begin(contest, units), units).size_for(0.99)
    assert total <= 27_500


def test_norways_official_seats(data):
    path = data / "ranked/lists/norway_2021_storting.csv"
    found = list(districts(path, "district", "official_district_seats"))
    assert len(found) == 19
    for votes, seats, row in found:
        assert seats_of(party_list(votes, int(row["district_seats"]), "sainte-lague:1.4")) == seats


def test_the_closest_contest_for_a_seat():
    contest = party_list({"Ash": 620, "Birch": 300, "Cedar": 80}, 3, minimum=FIVE_PERCENT)
    claim = closest_seat(contest)
    assert contest.rule.lead(claim, *claim.reported) == 220
    assert contest.rule.sentence(contest, claim) == (
        "Birch earns its seat number 1 before Cedar would earn seat number 1."
    )


def test_a_runoffs_claims_in_words():
    contest = runoff({"Ash": 44, "Birch": 40, "Cedar": 16})
    sentences = [contest.rule.sentence(contest, claim) for claim in contest.claims]
    assert "Birch has more votes than Cedar." in sentences
    assert "Less than half of the valid votes are for Ash." in sentences


@pytest.mark.parametrize(
    ("contest", "cause"),
    [
        (runoff({"Ash": 40, "Birch": 25}, write_ins=30), "may be in the top two"),
        (party_list({"Ash": 40, "Birch": 25}, 3, write_ins=30), "enough for a seat"),
        (party_list({"Ash": 40, "Birch": 25}, 3, "sainte-lague:3"), "first divisor"),
        (party_list({"Ash": 40, "Birch": 25}, 3, minimum=Fraction(9, 10)), "No party"),
    ],
)
def test_results_that_cannot_be_counted_are_refused(contest, cause):
    with pytest.raises(AuditError, match=cause):
        contest.rule.check(contest)


def test_divisors_as_people_write_them():
    assert parse_divisors("D'Hondt") == parse_divisors("dhondt")
    assert parse_divisors("Sainte-Laguë:1.4").first == Fraction(7, 5)
    with pytest.raises(AuditError, match="sainte-lague:1"):
        parse_divisors("hare")


@pytest.mark.parametrize(
    ("marked", "san_francisco", "maine", "minneapolis", "colorado"),
    [
        ("A>>B", "AB", "AB", "AB", "A"),
        ("A>>>B", "AB", "A", "AB", "A"),
        (">A>>B", "AB", "AB", "AB", ""),
        ("A>A>B", "AB", "AB", "AB", "A"),
        ("A>A+B", "A", "A", "A", "AB"),
        ("A>B+C>B", "A", "A", "AB", "A"),
        ("overvote>B", "", "", "B", ""),
        ("A>invalid-write-in>B", "AB", "AB", "AB", "AB"),
    ],
)
def test_each_places_cleaning(marked, san_francisco, maine, minneapolis, colorado):
    cleaned = ["".join(rules.clean(marks(marked))) for rules in CLEANING.values()]
    assert cleaned == [san_francisco, maine, minneapolis, colorado]


RANKED = ranked({"Ash": 3, "Birch": 2, "Cedar Blank": 1})


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("birch > ash", "Birch>Ash"),
        ("Ash>>Birch>>", "Ash>>Birch"),
        (">Ash", ">Ash"),
        ("Ash>no-mark>Birch+Ash>write in", "Ash>>Ash+Birch>write-in"),
        ("no-mark>no-mark", "blank"),
    ],
)
def test_marks_are_kept_as_they_are(typed, shown):
    read = parse_marks(RANKED, typed)
    assert show_marks(read) == shown
    assert parse_marks(RANKED, spelling(RANKED, read)) == tidy_marks(RANKED, read) == read


@pytest.mark.parametrize("typed", [">", "Ash>not-found", "Ash>Elm", "Ash>Birch+Birch", "Ash>blank"])
def test_marks_that_no_ballot_has_are_refused(typed):
    with pytest.raises(AuditError):
        parse_marks(RANKED, typed)


def test_only_a_ranked_contest_takes_a_ranking():
    with pytest.raises(AuditError, match="not a known choice"):
        parse_marks(runoff({"Ash": 3, "Birch": 2}), "Ash>Birch")

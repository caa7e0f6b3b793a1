from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from audit.contests.contest import votes_seen
from audit.errors import AuditError
from audit.stats.population import reported_population, unread_population
from tests.stats.build import contest, tally, two_way


def ballots(*singles, **others):
    return {votes: count for votes, count in tally(*singles, **others).counts.items() if count}


def test_ballots_without_a_vote_make_up_the_number():
    found = reported_population(contest(100, 50, 30, 0, write_ins=5))
    assert found == ballots(50, 30, write_in=5, blank=15)


@settings(max_examples=300)
@given(st.lists(st.integers(0, 30), min_size=3, max_size=7), st.integers(1, 3), st.integers(1, 4))
def test_any_possible_totals_get_ballots_that_add_up_to_them(totals, seats, allowed):
    assume(sum(totals) <= 30 * allowed)
    audited = contest(30, *totals, seats=seats, votes_allowed=allowed)
    population = reported_population(audited)
    assert sum(population.values()) == 30
    assert max(map(len, population)) <= allowed
    assert [votes_seen(population)[name] for name in audited.names] == totals


@pytest.mark.parametrize(
    ("totals", "shared"),
    [((60, 55, 40, 30), 0), ((70, 40, 35, 10), 5), ((60, 60, 50), 20), ((50, 50, 34, 33, 33), 0)],
)
def test_winners_and_losers_share_as_few_ballots_as_they_can(totals, shared):
    population = reported_population(contest(100, *totals, seats=2))
    both = [count for votes, count in population.items() if votes & {*"AB"} and votes - {*"AB"}]
    assert sum(both) == shared


def test_an_assumed_share_leaves_the_rest_in_proportion():
    audited, half = contest(1_000, 500, 300, 100), Fraction(1, 2)
    assert reported_population(audited, {"B": Fraction(2, 5)}) == ballots(450, 360, 90, blank=100)
    assert reported_population(two_way(1_000), {"A": Fraction(11, 20)}) == ballots(550, 450)
    assert reported_population(two_way(101), {"A": half}) == ballots(50, 51)
    assert reported_population(contest(10, 10, 0), {"A": half}) == ballots(5, 5)


@pytest.mark.parametrize(
    ("audited", "shares"),
    [
        (two_way(100), None),
        (two_way(100), {"C": Fraction(1, 2)}),
        (two_way(100), {"A": Fraction(3, 2)}),
        (two_way(100), {"A": Fraction(1, 2), "B": Fraction(1, 4)}),
        (contest(100, 50, 30, 20), {"A": Fraction(3, 5), "B": Fraction(3, 5)}),
        (contest(100, 80, 70, 50, seats=2), {"A": Fraction(3, 5)}),
    ],
)
def test_impossible_assumptions_are_refused(audited, shares):
    with pytest.raises(AuditError):
        reported_population(audited, shares)


def test_unread_ballots_are_the_totals_less_those_seen():
    audited = contest(100, 50, 30, 10)
    assert unread_population(audited, [tally(5, 3, 1, blank=1)]) == ballots(45, 27, 9, blank=9)
    # Seen for both losers, so 80 are left in the totals for 85 unread.
    assert unread_population(audited, [tally(5, 5, not_found=5)]) == ballots(48, 21, 5, blank=11)
    assert unread_population(audited, [tally(0, 0, 55)]) == ballots(25, 15, blank=5)

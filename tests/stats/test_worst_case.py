"""The promise itself: however rounds are sized, a wrong outcome is rarely confirmed.

Backward induction finds the best that someone who wants a wrong outcome confirmed can do by
choosing each round's size, and whether to commit it, from the ballots already read.
"""

from fractions import Fraction
from functools import cache
from math import comb

import pytest

from audit.contests.claims import HALF, Pair
from audit.stats.polling.looks import Look, Seen
from audit.stats.polling.risk import polling_test
from audit.stats.stopping_rule import StoppingRule
from tests.stats.exact import splits

THIRD = Fraction(1, 3)


def worst_chance(true, reported, share, rule, kinds=(True,)):
    claim = Pair(winner=frozenset("A"), loser=frozenset("B"), share=share, reported=reported)
    assert not claim.holds(*true[:2])
    test = polling_test(claim, sum(true), rule)

    @cache
    def best(w, l, neither):
        before, unread = Seen(w, l, w + l + neither), (true[0] - w, true[1] - l, true[2] - neither)

        def value(size, committed):
            total = 0.0
            for i, j, k in splits(size, 3) if true[2] else ((*s, 0) for s in splits(size, 2)):
                if ways := comb(unread[0], i) * comb(unread[1], j) * comb(unread[2], k):
                    risk = test.look_risk(before, Look(w=i, l=j, neither=k, committed=committed))
                    total += ways * (1 if risk <= rule.limit else best(w + i, l + j, neither + k))
            return total / comb(sum(unread), size)

        # A round of all the unread ballots is a full count, which confirms nothing that is wrong.
        return max((value(size, c) for size in range(1, sum(unread)) for c in kinds), default=0.0)

    return best(0, 0, 0)


@pytest.mark.parametrize(
    ("true", "reported", "share", "limit", "confirms"),
    [
        ((30, 30, 0), None, HALF, 0.05, 0.021425),
        ((30, 30, 0), (40, 20), HALF, 0.05, 0.044848),
        ((12, 12, 8), (18, 6), HALF, 0.1, 0.055106),
        ((24, 12, 0), (32, 4), 2 * THIRD, 0.1, 0.095501),
        ((12, 24, 0), (20, 16), THIRD, 0.1, 0.087813),
    ],
)
def test_no_choice_of_round_sizes_confirms_a_tie_too_often(true, reported, share, limit, confirms):
    chance = worst_chance(true, reported, share, StoppingRule(limit))
    assert chance <= limit
    assert chance == pytest.approx(confirms, abs=1e-6)


@pytest.mark.parametrize(
    ("true", "reported", "share", "method"),
    [
        ((13, 13, 0), (18, 8), HALF, "providence"),
        ((13, 13, 0), (18, 8), HALF, "bravo"),
        ((13, 13, 0), (26, 0), HALF, "providence"),
        ((12, 13, 0), (14, 11), HALF, "beta-binomial"),
        ((11, 9, 0), (16, 4), Fraction(11, 20), "beta-binomial"),
        ((5, 5, 8), (12, 3), HALF, "beta-binomial"),
    ],
)
def test_nor_does_mixing_committed_and_uncommitted_rounds(true, reported, share, method):
    assert (
        0 < worst_chance(true, reported, share, StoppingRule(0.25, method), (True, False)) <= 0.25
    )

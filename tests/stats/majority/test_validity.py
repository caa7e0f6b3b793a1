"""A majority that is not there is confirmed no more often than the limit allows."""

from collections import Counter
from copy import copy
from dataclasses import replace
from fractions import Fraction as F

import pytest

from audit.contests.claims import pair
from audit.stats.comparison.risk import Lead
from audit.stats.majority.risk import Majority, MajorityRound, Seat, SeatDraw
from benchmarks.parliaments import Result
from tests.stats.comparison.build import card, paper, pool
from tests.stats.majority.build import leeway, parliament

SMALL = [Result((560 + 30 * place, 440 - 30 * place, 50)) for place in range(8)]
CLAIM = pair("A", "B", None)
POOL = pool(4, A=3, B=1)
# Three seats, of which two are needed. The first two are really tied, and the third is right.
SEATS = Seat([CLAIM], [Lead(4, 8)]), Seat([CLAIM], [Lead(2, 6)]), Seat([CLAIM], [Lead(3, 6)])
BALLOTS = Counter(
    {
        SeatDraw(0, 2, card("A"), paper("A")): 2,
        SeatDraw(0, 2, card("A"), paper("B")): 2,
        SeatDraw(1, 3, POOL, paper("A")): 2,
        SeatDraw(1, 3, POOL, paper("B")): 2,
        SeatDraw(2, 2, card("A"), paper("A")): 3,
    }
)
STAKES = {0: [F(97, 100)], 1: [F(19, 10)], 2: [F(1)]}


def rounds_of(size, unread, drawn=(), chance=F(1)):
    """Yield every order in which so many ballots can be drawn, with its chance."""
    if not size or not unread:
        yield drawn, chance
        return
    tickets = sum(draw.tickets * times for draw, times in unread.items())
    for draw, times in unread.items():
        its_chance = chance * F(draw.tickets * times, tickets)
        yield from rounds_of(size - 1, unread - Counter([draw]), (*drawn, draw), its_chance)


def least_risks(majority, unread, sizes, counting, least=1.0):
    """Return the chance of each lowest risk that the audit ever shows."""
    if not sizes:
        return Counter({least: F(1)})
    stakes = {seat: STAKES[seat] for seat in {0, 1, 2} - majority.closed - majority.right}
    staked = Counter({draw: times for draw, times in unread.items() if draw.seat in stakes})
    tickets = sum(draw.tickets * times for draw, times in staked.items())
    found = Counter()
    for drawn, chance in rounds_of(sizes[0], staked):
        closed = MajorityRound(tickets, stakes, drawn, majority.right)
        after = replace(majority, rounds=(*majority.rounds, closed))
        lowest = min(least, after.risk)
        if counting and not majority.rounds:
            worst = frozenset({min(range(3), key=after.scores.__getitem__)})
            shown = {"right": worst} if worst == {2} else {"wrong": worst, "closed": worst}
            after = replace(after, **shown)
            lowest = min(lowest, after.risk)
        later = least_risks(after, unread - Counter(drawn), sizes[1:], counting, lowest)
        found.update({risk: chance * then for risk, then in later.items()})
    return found


@pytest.mark.parametrize("counting", [False, True])
@pytest.mark.parametrize("sizes", [(1, 1, 1, 1, 1), (3, 2)])
def test_every_limit_holds_exactly_in_a_tiny_parliament(sizes, counting):
    chances = least_risks(Majority(SEATS, 2, 0.05), BALLOTS, sizes, counting)
    assert sum(chances.values()) == 1
    so_far, nearest = 0, 0
    for risk in sorted(chances):
        so_far += chances[risk]
        assert so_far <= risk
        nearest = max(nearest, so_far / risk if risk < 1 else 0)
    assert nearest > 0.4  # Otherwise this would show little.


@pytest.mark.parametrize("pooled", [0, 1])
@pytest.mark.parametrize("which", ["closest", "safest", "fewest tickets"])
def test_a_majority_one_seat_short_is_seldom_confirmed(which, pooled):
    """The seat that looks worst is counted after the first round, and another round follows."""
    limit, trials = 0.25, 50
    honest = parliament(pooled, held=SMALL)
    honest.majority = replace(honest.majority, limit=limit)
    planner = honest.planner()
    size = planner.size_for(0.5)
    lotteries = planner.lotteries(size)
    by_tickets = sorted(lotteries, key=lambda seat: lotteries[seat].unread_tickets)
    tied = {"closest": [0, 1, 2], "safest": [5, 6, 7], "fewest tickets": by_tickets[:3]}[which]
    start = parliament(pooled, held=SMALL, tied=tied)
    start.majority = honest.majority
    assert start.majority.spare == len(tied)

    wrongly = 0
    for seed in range(trials):
        audit = copy(start)
        first = audit.play(lotteries, size, seed)
        counted = audit.count(first.scores.index(min(first.scores)))
        second = audit.play(audit.planner().lotteries(size), size, f"{seed} again")
        wrongly += first.confirmed or counted.confirmed or second.confirmed
    assert wrongly / trials <= limit + leeway(limit, trials) / 2

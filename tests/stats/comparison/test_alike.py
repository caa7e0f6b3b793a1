"""Scores and tickets for all kinds at once are exactly those for one kind at a time."""

import random
from fractions import Fraction
from math import sqrt

import pytest

from audit.contests.claims import pair
from audit.stats.comparison.alike import AlikeKinds
from audit.stats.comparison.kinds import Outside, Unrecorded
from audit.stats.comparison.lottery import Bet
from audit.stats.comparison.scores import reported_score, room, variance
from tests.stats.comparison.build import batch, card, pool


@pytest.mark.parametrize("seed", range(40))
def test_all_kinds_at_once(seed):
    dice = random.Random(seed)
    kinds = [card("A"), card("B"), card("AB"), card(), Outside(), Unrecorded(), Unrecorded(7)]
    for group in (pool, batch) * 5:
        ballots = dice.choice([1, 9, 1000, 10**9])
        kinds.append(group(ballots, **{name: dice.randint(0, ballots) for name in "ABC"}))
    kinds = dice.sample(kinds, dice.randint(1, len(kinds)))
    counts = [dice.randrange(10**8) for _ in kinds]
    claim = pair("A", dice.choice(["B", "BC"]), None, Fraction(dice.randint(1, 19), 20))
    bet = Bet(*(Fraction(dice.randrange(10**6), 10 ** dice.randint(0, 9)) for _ in range(4)))

    scores = AlikeKinds(kinds).under(claim)
    assert scores.tickets_by_kind(bet).tolist() == [bet.tickets(claim, each) for each in kinds]
    assert scores.room_by_kind().tolist() == [float(room(claim, each)) for each in kinds]
    assert scores.spread_by_kind().tolist() == [sqrt(variance(claim, each)) for each in kinds]
    assert scores.added_up(counts) == tuple(
        sum(count * figure(claim, kind) for kind, count in zip(kinds, counts, strict=True))
        for figure in (reported_score, room)
    )

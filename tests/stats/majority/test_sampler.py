"""The draw against a list of every ticket."""

from fractions import Fraction as F
from hashlib import sha256
from itertools import count

import pytest

from audit.stats.comparison.lottery import Bet, Lottery
from audit.stats.majority.planning import SeatStock
from audit.stats.majority.sampler import draw_seats
from tests.stats.build import contest
from tests.stats.comparison.build import card, in_runs, one_by_one, pool

RACE = contest(10, 6, 4)
STOCKS = [
    SeatStock(RACE, in_runs((card("A"), 6), (card("B"), 4)), {2, 7}, [0]),
    SeatStock(RACE, in_runs((card("A"), 6), (card("B"), 4)), {1}, [0]),
    SeatStock(RACE, one_by_one([card(name) for name in "ABABABABAA"]), (), [0]),
    SeatStock(RACE, in_runs((pool(10, A=6, B=4), 10)), {10}, [0]),
]
LOTTERIES = {
    place: Lottery(least, ((Bet(F(stake)), Bet()),), 0)
    for place, least, stake in ((3, 2, 4), (0, 1, 3), (2, 3, 2))
}


@pytest.mark.parametrize("seed", ["1", "007", "31415926535897932384"])
def test_tickets_run_through_the_staked_seats_in_order(seed):
    tickets = []
    for seat in (0, 2, 3):
        for number in range(1, 11):
            held = LOTTERIES[seat].tickets([RACE], STOCKS[seat].units.kinds_of(number))
            tickets += [(seat, number, held)] * held
    expected = []
    for i in count(1):
        unit = tickets[int(sha256(f"{seed},{i}".encode()).hexdigest(), 16) % len(tickets)]
        if unit not in expected and unit[1] not in STOCKS[unit[0]].read:
            expected.append(unit)
        if len(expected) == 27:
            break
    assert draw_seats(seed, STOCKS, LOTTERIES, 27) == expected
    assert draw_seats(seed, STOCKS, LOTTERIES, 5) == expected[:5]


def test_no_more_can_be_drawn_than_the_staked_seats_hold():
    with pytest.raises(ValueError, match="27 units left"):
        draw_seats("1", STOCKS, LOTTERIES, 28)
    with pytest.raises(ValueError, match="no seat has a stake"):
        draw_seats("1", STOCKS, {}, 1)

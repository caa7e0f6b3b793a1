"""Which ballots a seed picks, when one lottery covers many seats."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.sampler import draw_by_tickets, tickets_by_kind
from audit.stats.comparison.units import Units
from audit.stats.majority.stock import SeatStock
from audit.stats.probability.numerics import Counts


def draw_seats(
    seed: str, stocks: Sequence[SeatStock], lotteries: Mapping[int, Lottery], size: int
) -> list[tuple[int, int, int]]:
    """Return `size` unread units in the order drawn: each one's seat, number there, and tickets.

    The staked seats' units are laid end to end, in the order of the seats, and drawn as one set.
    """
    staked = sorted(lotteries)
    if not staked:
        raise ValueError("no seat has a stake")
    before = [0, *accumulate(stocks[seat].units.size for seat in staked)]
    read = [
        before[place] + number for place, seat in enumerate(staked) for number in stocks[seat].read
    ]
    lengths = np.concatenate([_lengths(stocks[seat].units) for seat in staked])
    tickets = np.concatenate([_tickets_by_run(stocks[seat], lotteries[seat]) for seat in staked])
    drawn = []
    for number, its_tickets in draw_by_tickets(seed, Units([], lengths), tickets, size, read):
        place = bisect_left(before, number) - 1
        drawn.append((staked[place], number - before[place], its_tickets))
    return drawn


def _lengths(units: Units) -> Counts:
    return np.ones(units.runs, dtype=np.int64) if units.lengths is None else units.lengths


def _tickets_by_run(stock: SeatStock, lottery: Lottery) -> Counts:
    (by_kind,) = tickets_by_kind(stock.units, [stock.contest], lottery)
    return by_kind[stock.units.contests[0].codes]

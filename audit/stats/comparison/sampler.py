"""Which units a seed picks, when each holds tickets."""

from collections.abc import Collection, Sequence
from hashlib import sha256
from itertools import count, islice
from weakref import WeakKeyDictionary

import numpy as np

from audit.contests.contest import Contest
from audit.stats.comparison.lottery import Bet, Lottery
from audit.stats.comparison.units import Codes, Units
from audit.stats.probability.numerics import Counts

_FEWEST_TRIES = 256  # At a time, so that the last few units of a long search come quickly.
_LAST_RANKED: WeakKeyDictionary[Units, tuple[object, tuple[Counts, Codes]]] = WeakKeyDictionary()


def tickets_by_kind(units: Units, contests: Sequence[Contest], lottery: Lottery) -> list[Counts]:
    """Return the tickets that each contest alone gives to each of its kinds."""
    by_contest = []
    for contest, reported, bets in zip(contests, units.contests, lottery.bets, strict=True):
        most = np.full(len(reported.kinds), lottery.least)
        for claim, bet in zip(contest.claims, bets, strict=True):
            if bet != Bet():
                most = np.maximum(most, reported.alike.under(claim).tickets_by_kind(bet))
        by_contest.append(most)
    return by_contest


def ranked_tickets(
    units: Units, contests: Sequence[Contest], lottery: Lottery
) -> tuple[Counts, Codes]:
    """Return the different numbers of tickets, and each run's place among them.

    That reads every contest's records, and every contest's plan needs it, so the last is kept.
    """
    key = lottery, tuple(contests)
    kept = _LAST_RANKED.get(units)
    if kept is None or kept[0] != key:
        kept = _LAST_RANKED[units] = key, units.largest(tickets_by_kind(units, contests, lottery))
    return kept[1]


def unread_tickets(
    units: Units, contests: Sequence[Contest], lottery: Lottery, read: Collection[int] = ()
) -> int:
    levels, ranks = ranked_tickets(units, contests, lottery)
    return int(levels @ units.count_by(ranks, len(levels), read))


def draw_units(
    seed: str,
    units: Units,
    contests: Sequence[Contest],
    lottery: Lottery,
    size: int,
    read: Collection[int] = (),
) -> list[tuple[int, int]]:
    """Return `size` unread units in the order drawn, each as its number and its tickets."""
    levels, ranks = ranked_tickets(units, contests, lottery)
    return draw_by_tickets(seed, units, levels[ranks], size, read)


def draw_by_tickets(
    seed: str, units: Units, tickets: Counts, size: int, read: Collection[int] = ()
) -> list[tuple[int, int]]:
    """Draw from units that hold these tickets each, given for each run.

    Tickets are numbered from 1 in manifest order, those of read units too. Try i = 1, 2, … picks
    ticket 1 + (SHA-256 of "<seed>,<i>" as a big-endian number) mod their total. A unit already
    picked, or in `read`, is passed over.
    """
    taken = set(read)
    if not 0 <= size <= units.size - len(taken):
        raise ValueError(f"size must be from 0 to the {units.size - len(taken)} units left")
    held = tickets if units.lengths is None else tickets * units.lengths
    ends = np.cumsum(held)
    total = int(ends[-1])
    tries = (int.from_bytes(sha256(f"{seed},{i}".encode("ascii")).digest()) for i in count(1))
    drawn: list[tuple[int, int]] = []
    while len(drawn) < size:
        wanted = max(size - len(drawn), _FEWEST_TRIES)
        picked = np.array([each % total for each in islice(tries, wanted)])
        runs = np.searchsorted(ends, picked, side="right")
        within_run = (picked - (ends[runs] - held[runs])) // tickets[runs]
        numbers = units.first_units(runs) + within_run
        for number, its_tickets in zip(numbers.tolist(), tickets[runs].tolist(), strict=True):
            if number not in taken:
                taken.add(number)
                drawn.append((number, its_tickets))
    return drawn[:size]

"""One seat's unread ballots and its sample so far, in the arrays that plans work with.

Plans reckon in rooms: a ballot's score less the floor. An overstatement is then the room reported
less the room read, and a ballot that is not found has none.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from audit.contests.claims import Claim
from audit.contests.contest import NO_VOTE, NOT_FOUND, Votes
from audit.stats.comparison.kinds import Card, CardRead, Pool, UnitKind, UnitRead
from audit.stats.comparison.misreading import ballot_scores
from audit.stats.comparison.scores import floor_score, overstatement
from audit.stats.majority.risk import Majority
from audit.stats.majority.scores import PARTS
from audit.stats.majority.stock import SeatStock
from audit.stats.probability.numerics import Floats

_TINY = 1e-9

Found = Counter[tuple[UnitKind, UnitRead]]


class SeatArrays(NamedTuple):
    """One seat, or all of them along a first axis, with the shorter ones padded with 0.

    A seat's pools are taken as one. Its other units are called cards, in rows of like ones.
    """

    claims: Floats  # 1 for each claim.
    scores: Floats  # By claim and account.
    leads: Floats  # V′, by claim.
    ballots: Floats  # All of the seat's, read or not.
    choices: Floats  # 1 for each thing that a ballot may hold: a choice, or no vote.
    choice_rooms: Floats  # By choice and claim.
    cards: Floats  # Unread, by row.
    recorded: Floats  # By row: 1 if its cards have records, and so can be misread.
    card_rooms: Floats  # By row and claim.
    cards_read: Floats
    cards_over: Floats  # By claim: the cards read that overstate it.
    pooled: Floats  # By choice: the pools' unread ballots, if their totals are right.
    pool_rooms: Floats  # By claim: the mean room, as reported.
    pool_spreads: Floats  # By claim: the mean standard deviation within a pool.
    pool_within: Floats  # By claim: that, over the standard deviation of all the pools mixed.
    pool_read: Floats
    pool_over: Floats  # By claim: the overstatements of the pools' ballots that were read.


def seat_arrays(majority: Majority, seat: int, stock: SeatStock, found: Found) -> SeatArrays:
    claims, standings = majority.seats[seat].claims, majority.claim_scores[seat]
    counts: Counter[UnitKind] = Counter()
    for kind, count in zip(stock.units.contests[0].kinds, stock.units.counts(0), strict=True):
        counts[kind] += count
    pools = {kind: count for kind, count in counts.items() if isinstance(kind, Pool) and count}
    for (kind, _), times in found.items():
        counts[kind] -= times

    names = stock.contest.choices
    choices = [*(frozenset({name}) for name in names), NO_VOTE]
    cards = {kind: count for kind, count in counts.items() if not isinstance(kind, Pool) and count}
    # A card without a record has no room, like one that is not found.
    votes = [kind.votes if isinstance(kind, Card) else NOT_FOUND for kind in cards]
    rooms = ballot_scores(claims, [*choices, *votes]) - [floor_score(claim) for claim in claims]
    choice_rooms = rooms[: len(choices)]
    rows: Counter[tuple[float, ...]] = Counter()
    for (kind, count), row in zip(cards.items(), rooms[len(choices) :].tolist(), strict=True):
        rows[isinstance(kind, Card), *row] += count
    card_rows = np.array(list(rows), dtype=np.float64).reshape(len(rows), 1 + len(claims))

    pooled, pool_rooms, pool_spreads = _pools(names, pools, choice_rooms)
    cards_read, cards_over = _cards_read(claims, found)
    seen, pool_read = _pools_read(choices, found)
    pool_over = pool_read * pool_rooms - seen @ choice_rooms
    return SeatArrays(
        claims=np.ones(len(claims)),
        scores=np.array([each.scores for each in standings]).reshape(len(claims), len(PARTS)),
        leads=np.array([float(each.lead) for each in standings]),
        ballots=np.array(float(stock.units.size)),
        choices=np.ones(len(choices)),
        choice_rooms=choice_rooms,
        cards=np.array(list(rows.values()), dtype=np.float64),
        recorded=card_rows[:, 0],
        card_rooms=card_rows[:, 1:],
        cards_read=np.array(float(cards_read)),
        cards_over=cards_over,
        pooled=_less_those_read(pooled, seen, sum(pools.values()) - pool_read),
        pool_rooms=pool_rooms,
        pool_spreads=pool_spreads,
        pool_within=pool_spreads / np.maximum(_spreads(pooled, choice_rooms), _TINY),
        pool_read=np.array(float(pool_read)),
        pool_over=pool_over,
    )


def _pools(
    names: Sequence[str], pools: dict[Pool, int], choice_rooms: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return the pools' ballots by choice, and for each claim their mean room and spread."""
    if not pools:
        by_claim = np.zeros(choice_rooms.shape[1])
        return np.zeros(len(choice_rooms)), by_claim, by_claim
    shares = np.zeros((len(pools), len(choice_rooms)))
    for row, pool in zip(shares, pools, strict=True):
        totals = dict(pool.totals)
        votes = [totals.get(name, 0) for name in names]
        row[:] = *votes, max(pool.ballots - sum(votes), 0)
    shares /= shares.sum(axis=1, keepdims=True)
    rooms, spreads = shares @ choice_rooms, _spreads(shares, choice_rooms)
    sizes = np.array(list(pools.values()), dtype=np.float64)
    return sizes @ shares, sizes @ rooms / sizes.sum(), sizes @ spreads / sizes.sum()


def _spreads(ballots: Floats, choice_rooms: Floats) -> Floats:
    """Return each claim's standard deviation over ballots given by choice."""
    shares = ballots / np.maximum(ballots.sum(axis=-1, keepdims=True), _TINY)
    variances = shares @ choice_rooms**2 - (shares @ choice_rooms) ** 2
    spreads: Floats = np.sqrt(np.maximum(variances, 0))
    return spreads


def _cards_read(claims: Sequence[Claim], found: Found) -> tuple[int, Floats]:
    total, over = 0, np.zeros(len(claims))
    for (kind, read), times in found.items():
        if isinstance(kind, Card):
            total += times
            if read != CardRead(kind.votes):
                over += [times * (overstatement(claim, kind, read) > 0) for claim in claims]
    return total, over


def _pools_read(choices: Sequence[Votes], found: Found) -> tuple[Floats, int]:
    """Return the pools' ballots read for each choice, and in all, with those not found."""
    seen: Counter[Votes] = Counter()
    for (kind, read), times in found.items():
        if isinstance(kind, Pool) and isinstance(read, CardRead):
            seen[read.votes] += times
    return np.array([seen[votes] for votes in choices], dtype=np.float64), seen.total()


def _less_those_read(pooled: Floats, seen: Floats, unread: int) -> Floats:
    left = np.maximum(pooled - seen, 0)
    return left * unread / left.sum() if unread else np.zeros(len(pooled))


def stacked(seats: Sequence[SeatArrays]) -> SeatArrays:
    return SeatArrays(*map(_padded, zip(*seats, strict=True)))


def _padded(arrays: Sequence[Floats]) -> Floats:
    """Stack arrays of different sizes. No axis is left empty."""
    shape = [max(1, *sizes) for sizes in zip(*(each.shape for each in arrays), strict=True)]
    padded = np.zeros((len(arrays), *shape))
    for place, each in enumerate(arrays):
        corner: tuple[int | slice, ...] = (place, *(slice(size) for size in each.shape))
        padded[corner] = each
    return padded

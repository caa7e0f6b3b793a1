"""Where every seat stands as a round opens, in the arrays that plans work with.

Plans reckon in rooms: a ballot's score less the floor. An overstatement is then the room reported
less the room read, and a ballot that is not found has none.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from audit.contests.claims import Claim
from audit.contests.contest import NO_VOTE, NOT_FOUND, Votes
from audit.stats.comparison.kinds import Card, CardRead, Pool, UnitKind, UnitRead
from audit.stats.comparison.misreading import ballot_scores
from audit.stats.comparison.position import Flags
from audit.stats.comparison.scores import floor_score, overstatement
from audit.stats.majority.risk import Majority
from audit.stats.majority.scores import PARTS
from audit.stats.majority.stock import SeatStock
from audit.stats.probability.numerics import Floats

_PRIOR_BALLOTS = 100  # The error rate expected beforehand counts for this many ballots read.

_Found = Counter[tuple[UnitKind, UnitRead]]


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
    pool_read: Floats
    pool_over: Floats  # By claim: the overstatements of the pools' ballots that were read.


@dataclass(frozen=True, kw_only=True)
class Standing:
    seats: SeatArrays
    spare: int
    limit: float
    rounds: int = 0
    log_peak: float = 0
    settled: Flags
    wrong: Flags
    closed: Flags
    misread_rate: float
    lost_rate: float = 0

    @cached_property
    def claims(self) -> Flags:
        return self.seats.claims > 0

    @cached_property
    def in_pools(self) -> Floats:
        in_pools: Floats = self.seats.pooled.sum(axis=1)
        return in_pools

    @cached_property
    def unread(self) -> Floats:
        unread: Floats = np.rint(self.seats.cards.sum(axis=1) + self.in_pools)
        return unread

    @cached_property
    def open(self) -> Flags:
        """The seats that can take a stake."""
        leading = ((self.seats.leads > 0) | ~self.claims).all(axis=1)
        can: Flags = leading & (self.unread > 0) & ~(self.settled | self.wrong | self.closed)
        return can

    @cached_property
    def claim_scores(self) -> Floats:
        """In the first account, which plans are made for. The padding is infinite."""
        scores = np.where(self.claims, self.seats.scores[..., 0], np.inf)
        # No score lets a claim with no lead left be relied on.
        return np.where(self.claims & (self.seats.leads <= 0), np.minimum(scores, 0), scores)

    @cached_property
    def sums(self) -> list[float]:
        """For each account, the sum of the d lowest scores."""
        scores = np.where(self.claims[..., None], self.seats.scores, np.inf).min(axis=1)
        scores[~self.claims[:, 0]] = 0
        sums: list[float] = (
            np.sort(scores[~self.settled], axis=0)[: self.spare].sum(axis=0).tolist()
        )
        return sums

    @cached_property
    def seat_scores(self) -> Floats:
        return np.where(self.claims.any(axis=1), self.claim_scores.min(axis=1), 0)


def take_standing(majority: Majority, stocks: Sequence[SeatStock], error_rate: float) -> Standing:
    found: dict[int, _Found] = defaultdict(Counter)
    draws = Counter(draw for each in majority.rounds for draw in each.draws)
    for (seat, _, kind, read), times in draws.items():
        found[seat][kind, read] += times
    seats = [_seat(majority, seat, stock, found[seat]) for seat, stock in enumerate(stocks)]

    lost = compared = misread = 0
    for (_, _, kind, read), times in draws.items():
        if read == CardRead(NOT_FOUND):
            lost += times
        elif isinstance(kind, Card) and isinstance(read, CardRead):
            compared += times
            misread += times * (read.votes != kind.votes)
    places = np.arange(len(stocks))
    return Standing(
        seats=SeatArrays(*map(_padded, zip(*seats, strict=True))),
        spare=majority.spare,
        limit=majority.limit,
        rounds=len(majority.rounds),
        log_peak=majority.log_peak,
        settled=np.isin(places, list(majority.settled)),
        wrong=np.isin(places, list(majority.wrong)),
        closed=np.isin(places, list(majority.closed)),
        misread_rate=(error_rate * _PRIOR_BALLOTS + misread) / (_PRIOR_BALLOTS + compared),
        lost_rate=lost / (_PRIOR_BALLOTS + draws.total()),
    )


def _seat(majority: Majority, seat: int, stock: SeatStock, found: _Found) -> SeatArrays:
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
    rooms = shares @ choice_rooms
    spreads = np.sqrt(np.maximum(shares @ choice_rooms**2 - rooms**2, 0))
    sizes = np.array(list(pools.values()), dtype=np.float64)
    return sizes @ shares, sizes @ rooms / sizes.sum(), sizes @ spreads / sizes.sum()


def _cards_read(claims: Sequence[Claim], found: _Found) -> tuple[int, Floats]:
    total, over = 0, np.zeros(len(claims))
    for (kind, read), times in found.items():
        if isinstance(kind, Card):
            total += times
            if read != CardRead(kind.votes):
                over += [times * (overstatement(claim, kind, read) > 0) for claim in claims]
    return total, over


def _pools_read(choices: Sequence[Votes], found: _Found) -> tuple[Floats, int]:
    """Return the pools' ballots read for each choice, and in all, with those not found."""
    seen: Counter[Votes] = Counter()
    for (kind, read), times in found.items():
        if isinstance(kind, Pool) and isinstance(read, CardRead):
            seen[read.votes] += times
    return np.array([seen[votes] for votes in choices], dtype=np.float64), seen.total()


def _less_those_read(pooled: Floats, seen: Floats, unread: int) -> Floats:
    left = np.maximum(pooled - seen, 0)
    return left * unread / left.sum() if unread else np.zeros(len(pooled))


def _padded(arrays: Sequence[Floats]) -> Floats:
    """Stack arrays of different sizes. No axis is left empty."""
    shape = [max(1, *sizes) for sizes in zip(*(each.shape for each in arrays), strict=True)]
    stacked = np.zeros((len(arrays), *shape))
    for place, each in enumerate(arrays):
        corner: tuple[int | slice, ...] = (place, *(slice(size) for size in each.shape))
        stacked[corner] = each
    return stacked

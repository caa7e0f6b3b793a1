"""Where every seat stands as a round opens."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from audit.contests.contest import NOT_FOUND
from audit.stats.comparison.kinds import Card, CardRead
from audit.stats.comparison.position import Flags
from audit.stats.majority.risk import Majority
from audit.stats.majority.seat_arrays import Found, SeatArrays, seat_arrays, stacked
from audit.stats.majority.stock import SeatStock
from audit.stats.probability.numerics import Floats

_PRIOR_BALLOTS = 100  # The error rate expected beforehand counts for this many ballots read.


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
    found: dict[int, Found] = defaultdict(Counter)
    draws = Counter(draw for each in majority.rounds for draw in each.draws)
    for (seat, _, kind, read), times in draws.items():
        found[seat][kind, read] += times
    seats = [seat_arrays(majority, seat, stock, found[seat]) for seat, stock in enumerate(stocks)]

    lost = compared = misread = 0
    for (_, _, kind, read), times in draws.items():
        if read == CardRead(NOT_FOUND):
            lost += times
        elif isinstance(kind, Card) and isinstance(read, CardRead):
            compared += times
            misread += times * (read.votes != kind.votes)
    places = np.arange(len(stocks))
    return Standing(
        seats=stacked(seats),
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

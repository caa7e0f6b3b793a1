"""One round's tickets and stakes, as real numbers, and the exact lotteries that they become."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil

import numpy as np

from audit.stats.comparison.lottery import Bet, Lottery
from audit.stats.comparison.position import Flags
from audit.stats.comparison.sampler import unread_tickets
from audit.stats.majority.standing import Standing
from audit.stats.majority.stock import SeatStock
from audit.stats.probability.numerics import Floats

MOST_LOST_IN_A_POOL = 0.6  # Of an account, to one ballot. The loser's ballots are common there.
_MEAN_OVER_LEAST = 20  # Every unit can be drawn: none has less than its seat's mean over this.
_HIGHEST_RATE = 12  # This reads all but 1 in 160,000. More would only make the draw skip more.
_LEAST_STAKE = 10_000  # For a seat's closest claim: enough that whole numbers cost nothing.
_MOST_TICKETS = 1e15  # In all. Any program can hold such a number exactly.
_MOST_SCALINGS = 60
_LEAST_SCALE = 0.01
_NEVER_ALL = 0.1  # Of a ballot. No finite rate reads every ballot on average.
_SIZE_TOLERANCE = 1e-7


@dataclass(frozen=True, kw_only=True)
class StakedRound:
    """Tickets and stakes are scaled so that the sum of 1/R over the round is 1.

    A unit with a rate of r is then drawn with a chance of 1 − e^−r, and a claim with a stake of b
    gains b·V′ if nothing is overstated. Arrays are by seat.
    """

    standing: Standing
    stakes: Floats  # By claim.
    card_rates: Floats  # By row.
    pool_rates: Floats
    least_rates: Floats
    most_lost: Floats

    @cached_property
    def staked(self) -> Flags:
        staked: Flags = self.stakes.max(axis=1) > 0
        return staked

    @property
    def capacity(self) -> int:
        return int(self.standing.unread[self.staked].sum())

    @cached_property
    def rates_and_counts(self) -> tuple[Floats, Floats]:
        """Of all the unread units that hold tickets."""
        rates = np.append(self.card_rates, self.pool_rates)
        counts = np.append(self.standing.seats.cards, self.standing.in_pools)
        held = rates * counts > 0
        return rates[held], counts[held]

    @property
    def size(self) -> float:
        rates, counts = self.rates_and_counts
        return float(counts @ -np.expm1(-rates))

    def of_size(self, size: int) -> "StakedRound":
        """Return the same lottery, scaled for a round of this many ballots."""
        step, wanted = self, min(size, self.capacity - _NEVER_ALL)
        for _ in range(_MOST_SCALINGS):
            rates, counts = step.rates_and_counts
            unread = counts * np.exp(-rates)
            short = wanted - (counts - unread).sum()
            if abs(short) < wanted * _SIZE_TOLERANCE:
                break
            # Newton's step, except that it must not go through 0.
            step = step.scaled(max(1 + short / (unread @ rates), _LEAST_SCALE))
        return step

    def scaled(self, scale: float) -> "StakedRound":
        """Scale every rate, but hold back a seat that would be read many times over."""
        highest = np.maximum(self.card_rates.max(axis=1), self.pool_rates)
        held = _HIGHEST_RATE / np.maximum(highest, _HIGHEST_RATE / scale)
        least = np.minimum(self.least_rates * scale, _HIGHEST_RATE)
        return replace(
            self,
            stakes=self.stakes * held[:, None],
            card_rates=np.maximum(self.card_rates * held[:, None], least[:, None]),
            pool_rates=np.maximum(self.pool_rates * held, least),
            least_rates=least,
        )

    def lotteries(self, stocks: Sequence[SeatStock]) -> dict[int, Lottery]:
        if not self.staked.any():
            return {}
        highest = np.maximum(self.card_rates.max(axis=1), self.pool_rates)
        scale = min(
            _LEAST_STAKE / self.stakes.max(axis=1)[self.staked].min(),
            _MOST_TICKETS / (highest @ self.standing.seats.ballots),
        )
        staked = np.flatnonzero(self.staked).tolist()
        return {seat: self._lottery(seat, stocks[seat], scale) for seat in staked}

    def _lottery(self, seat: int, stock: SeatStock, scale: float) -> Lottery:
        seats, most_lost = self.standing.seats, float(self.most_lost[seat])
        bets = [Bet()] * len(stock.contest.claims)
        for place, stake in zip(stock.places, (self.stakes[seat] * scale).tolist(), strict=False):
            whole = ceil(stake)
            bets[place] = Bet(stake=Fraction(whole), per_room=Fraction(ceil(whole / most_lost)))
        least, in_pools = self.least_rates[seat] * scale, self.pool_rates[seat] * scale
        if not seats.cards[seat].any():
            least = in_pools
        elif seats.pool_spreads[seat].any():
            widest = seats.pool_spreads[seat].argmax()
            per_spread = Fraction(ceil(in_pools / seats.pool_spreads[seat, widest]))
            bets[stock.places[widest]] = replace(bets[stock.places[widest]], per_spread=per_spread)
        lottery = Lottery(max(ceil(least), 1), (tuple(bets),), 0)
        total = unread_tickets(stock.units, [stock.contest], lottery, stock.read)
        return replace(lottery, unread_tickets=total)


def step_for(
    standing: Standing, stakes: Floats, from_pools: Floats, most_lost: Floats
) -> StakedRound:
    """Return the step with these stakes, that draws at least so many from each seat's pools."""
    seats = standing.seats
    stakes = stakes * (standing.claims & standing.open[:, None])
    cards = (seats.card_rooms * stakes[:, None]).max(axis=2) / most_lost[:, None]
    pools = np.maximum(
        from_pools / np.maximum(standing.in_pools, 1),
        (seats.pool_rooms * stakes).max(axis=1) / MOST_LOST_IN_A_POOL,
    ) * (stakes.any(axis=1) & (standing.in_pools > 0))
    drawn = (cards * seats.cards).sum(axis=1) + pools * standing.in_pools
    least = np.maximum(drawn / np.maximum(standing.unread, 1), stakes.max(axis=1))
    least /= _MEAN_OVER_LEAST
    return StakedRound(
        standing=standing,
        stakes=stakes,
        card_rates=cards,
        pool_rates=pools,
        least_rates=least,
        most_lost=most_lost,
    ).scaled(1)

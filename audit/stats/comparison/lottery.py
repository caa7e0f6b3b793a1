"""A round's tickets and stakes, as they are logged before the dice."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor, isqrt

from audit.contests.claims import Claim
from audit.contests.contest import Contest
from audit.stats.comparison.kinds import Outside, UnitKind
from audit.stats.comparison.risk import Exact
from audit.stats.comparison.scores import room, variance


@dataclass(frozen=True)
class Bet:
    """One claim's stake in a round, and the tickets that the claim asks for."""

    stake: Fraction = Fraction(0)
    base: Fraction = Fraction(0)
    per_room: Fraction = Fraction(0)
    per_spread: Fraction = Fraction(0)

    def __post_init__(self) -> None:
        if min(self.stake, self.base, self.per_room, self.per_spread) < 0:
            raise ValueError(f"no part of a bet may be negative, got {self}")

    def tickets(self, claim: Claim, kind: UnitKind) -> int:
        """Return the largest of ⌈stake·u⌉, ⌈base + per_room·u⌉ and ⌊per_spread·σ⌋.

        u is the unit's room, and σ the standard deviation of the scores in its pool. The first
        of the three makes every stake safe, whatever the records hold.
        """
        if isinstance(kind, Outside):
            return 0
        u, spread = room(claim, kind), variance(claim, kind)
        return max(
            _rounded_up(0, self.stake, u),
            _rounded_up(self.base, self.per_room, u),
            isqrt(floor(self.per_spread**2 * spread)) if spread else 0,
        )


@dataclass(frozen=True)
class Lottery:
    """Tickets follow what was reported of a unit, never its position, so they reveal no vote."""

    least: int  # Every unit holds at least this many tickets.
    bets: tuple[tuple[Bet, ...], ...]  # For each contest, for each of its claims.
    unread_tickets: int

    def __post_init__(self) -> None:
        if self.least < 1:
            raise ValueError(f"every unit needs a ticket, got {self.least}")

    def stakes(self, place: int) -> tuple[Fraction, ...]:
        return tuple(bet.stake for bet in self.bets[place])

    def tickets(self, contests: Sequence[Contest], kinds: Sequence[UnitKind]) -> int:
        """Return the tickets of a unit that is of these kinds, one for each contest."""
        return max(
            self.tickets_in(place, contest, kind)
            for place, (contest, kind) in enumerate(zip(contests, kinds, strict=True))
        )

    def tickets_in(self, place: int, contest: Contest, kind: UnitKind) -> int:
        """Return the tickets that one contest alone gives a unit of this kind."""
        bets = zip(self.bets[place], contest.claims, strict=True)
        return max([self.least, *(bet.tickets(claim, kind) for bet, claim in bets)])


def _rounded_up(base: Exact, rate: Fraction, u: Exact) -> int:
    """Return ⌈base + rate·u⌉. Whole numbers do it ten times as fast as fractions."""
    below = rate.denominator * u.denominator
    above = base.numerator * below + rate.numerator * u.numerator * base.denominator
    return -(-above // (below * base.denominator))

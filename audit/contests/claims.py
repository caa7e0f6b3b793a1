"""Claims: what a counting rule asserts, and what a design tests."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

from audit.contests.contest import NOT_FOUND, WRITE_IN, Totals, Votes

HALF = Fraction(1, 2)


class Side(IntEnum):
    WINNER = 1
    NEITHER = 0
    LOSER = -1


@dataclass(frozen=True, kw_only=True)
class Claim(ABC):
    """The winning side has more than `share` of the ballots that are its own or the other's."""

    winner: frozenset[str]
    loser: frozenset[str]
    share: Fraction = HALF
    reported: tuple[int, int] | None = None  # Votes for the winning side, then the losing side.

    def side(self, votes: Votes) -> Side:
        """Return the side that a ballot is on. One that was not found is the losing side's."""
        return Side.LOSER if votes == NOT_FOUND else self._side(votes)

    @abstractmethod
    def _side(self, votes: Votes) -> Side: ...

    @abstractmethod
    def in_totals(self, totals: Totals) -> tuple[int, int]:
        """Return (w, l) from the totals of a count, such that w − l·f/(1 − f) is the lead."""

    @property
    def against_write_ins(self) -> bool:
        return self.loser == {WRITE_IN}

    @property
    def testable(self) -> bool:
        """False for a reported tie or a share exactly on the line, which no sample can confirm."""
        return self.reported is None or self.holds(*self.reported)

    def holds(self, w: int, l: int) -> bool:
        return w * self.share.denominator > self.share.numerator * (w + l)

    def spare(self, totals: Totals) -> Fraction:
        """Return how many more votes the losing side needs to reach the line."""
        w, l = self.in_totals(totals)
        return w * (1 - self.share) / self.share - l

    def sides(self, counts: Mapping[Votes, int]) -> tuple[int, int]:
        """Return (w, l): the ballots on each side."""
        w = l = 0
        for votes, count in counts.items():
            side = self.side(votes)
            if side is Side.WINNER:
                w += count
            elif side is Side.LOSER:
                l += count
        return w, l


@dataclass(frozen=True, kw_only=True)
class Pair(Claim):
    """One choice, or several together, against another. A ballot for both is on neither side."""

    def _side(self, votes: Votes) -> Side:
        for_winner = not votes.isdisjoint(self.winner)
        for_loser = not votes.isdisjoint(self.loser)
        if for_winner == for_loser:
            return Side.NEITHER
        return Side.WINNER if for_winner else Side.LOSER

    def in_totals(self, totals: Totals) -> tuple[int, int]:
        # A ballot with votes for both sides adds to both totals, which leaves the lead as it is.
        return _sum(totals, self.winner), _sum(totals, self.loser)


@dataclass(frozen=True, kw_only=True)
class Share(Pair):
    """One choice is over, or under, a share of all the valid votes."""

    over: bool

    def past_the_line(self, w: int, l: int) -> Fraction:
        return w - self.share * (w + l)


def over_share(name: str, share: Fraction, totals: Totals) -> Share:
    rest = frozenset(totals) - {name}
    votes = totals[name], _sum(totals, rest)
    return Share(winner=frozenset({name}), loser=rest, share=share, reported=votes, over=True)


def under_share(name: str, share: Fraction, totals: Totals) -> Share:
    rest = frozenset(totals) - {name}
    votes = _sum(totals, rest), totals[name]
    return Share(winner=rest, loser=frozenset({name}), share=1 - share, reported=votes, over=False)


def _sum(totals: Totals, names: Iterable[str]) -> int:
    return sum(totals.get(name, 0) for name in names)


def pair(
    winner: Iterable[str], loser: Iterable[str], reported: Totals | None, share: Fraction = HALF
) -> Pair:
    winner, loser = frozenset(winner), frozenset(loser)
    votes = None if reported is None else (_sum(reported, winner), _sum(reported, loser))
    return Pair(winner=winner, loser=loser, share=share, reported=votes)

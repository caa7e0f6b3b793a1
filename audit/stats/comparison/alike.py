"""Every kind's score for one claim, all at once. scores.py defines them, one kind at a time.

Ranked cards come in thousands of kinds, and one claim tells only three of them apart. Pools and
batches come in thousands too, and all differ. Their arrays hold Python's whole numbers, which
never overflow, so all of this is exact.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from audit.contests.claims import Claim, Side
from audit.stats.comparison.kinds import Card, Outside, Pool, UnitKind, WholeBatch
from audit.stats.comparison.lottery import Bet
from audit.stats.comparison.risk import Exact, Lead
from audit.stats.comparison.scores import ballots_in, floor_score, side_score
from audit.stats.probability.numerics import Counts, Floats
from audit.stats.sides import Kinds

Wholes = NDArray[Any]

_SIDES = (Side.WINNER, Side.LOSER, Side.NEITHER)
_FEW_KINDS = 100  # Their scores are kept, as they take more time than room.
_isqrt = np.frompyfunc(isqrt, 1, 1)


@dataclass(frozen=True, kw_only=True)
class ClaimScores:
    """The arrays have a row for each side that a card can be on, and for each other kind."""

    rows: Counts  # Each kind's row.
    inside: NDArray[np.bool_]
    divisors: Wholes  # A pool's ballots, and otherwise 1.
    scores: Wholes  # Times the divisor.
    rooms: Wholes  # Times the divisor.
    variances: Wholes  # Times the divisor squared.

    def room_by_kind(self) -> Floats:
        rooms: Floats = (self.rooms / self.divisors).astype(np.float64)[self.rows]
        return rooms

    def spread_by_kind(self) -> Floats:
        spreads: Floats = np.sqrt((self.variances / self.divisors**2).astype(np.float64))[self.rows]
        return spreads

    def added_up(self, counts: Sequence[int]) -> Lead:
        """Return the score and the room of so many units of each kind."""
        units = _wholes(np.bincount(self.rows, counts, len(self.scores)).astype(np.int64))
        return Lead(self._sum(units * self.scores), self._sum(units * self.rooms))

    def _sum(self, numerators: Wholes) -> Exact:
        whole: int = (numerators // self.divisors).sum()
        left = numerators % self.divisors
        return whole + sum(Fraction(left[row], self.divisors[row]) for row in np.flatnonzero(left))

    def tickets_by_kind(self, bet: Bet) -> Counts:
        """Return what `Bet.tickets` gives for each kind."""
        tickets = np.maximum(
            self._rounded_up(Fraction(0), bet.stake), self._rounded_up(bet.base, bet.per_room)
        )
        if bet.per_spread:
            above, below = (bet.per_spread**2).as_integer_ratio()
            squared = above * self.variances // (below * self.divisors**2)
            tickets = np.maximum(tickets, _isqrt(squared))
        by_kind: Counts = (tickets.astype(np.int64) * self.inside)[self.rows]
        return by_kind

    def _rounded_up(self, base: Fraction, rate: Fraction) -> Wholes:
        """Return ⌈base + rate·u⌉."""
        below = rate.denominator * self.divisors
        above = base.numerator * below + rate.numerator * base.denominator * self.rooms
        rounded: Wholes = -(-above // (below * base.denominator))
        return rounded


class AlikeKinds:
    def __init__(self, kinds: Sequence[UnitKind]) -> None:
        self._is_card = np.array([isinstance(kind, Card) for kind in kinds], dtype=np.bool_)
        self._cards = Kinds(kind.votes for kind in kinds if isinstance(kind, Card))
        others = [kind for kind in kinds if not isinstance(kind, Card)]
        self._has_totals = np.array([isinstance(k, Pool | WholeBatch) for k in others], np.bool_)
        self._pooled = np.array([isinstance(kind, Pool) for kind in others], np.bool_)
        self._inside = np.array([not isinstance(kind, Outside) for kind in others], np.bool_)
        self._ballots = _wholes(
            [k.ballots if isinstance(k, Pool) else ballots_in(k) for k in others]
        )
        self._votes: dict[str, Wholes] = defaultdict(lambda: _wholes([0] * len(others)))
        for row, kind in enumerate(others):
            for name, votes in kind.totals if isinstance(kind, Pool | WholeBatch) else ():
                self._votes[name][row] = votes
        self._kept: dict[Claim, ClaimScores] = {}

    def under(self, claim: Claim) -> ClaimScores:
        scores = self._kept.get(claim) or self._worked_out(claim)
        if len(scores.rows) <= _FEW_KINDS:
            self._kept[claim] = scores
        return scores

    def _worked_out(self, claim: Claim) -> ClaimScores:
        rows = len(_SIDES) - 1 + np.cumsum(~self._is_card)
        ours, theirs = self._cards.sides(claim)
        rows[self._is_card] = np.where(ours, 0, np.where(theirs, 1, 2))
        cards = _wholes([side_score(claim, side) for side in _SIDES])

        best, worst = side_score(claim, Side.WINNER), floor_score(claim)
        w, l = self._in_totals(claim)
        floors = worst * self._ballots
        possible = np.minimum(np.maximum(best * w + worst * l, floors), best * self._ballots)
        scores = np.where(self._has_totals, possible, floors)
        variances = np.maximum((best**2 * w + worst**2 * l) * self._ballots - scores**2, 0)
        return ClaimScores(
            rows=rows,
            inside=np.append([True] * len(_SIDES), self._inside),
            divisors=np.append([1] * len(_SIDES), np.where(self._pooled, self._ballots, 1)),
            scores=np.append(cards, scores),
            rooms=np.append(cards - worst, scores - floors),
            variances=np.append([0] * len(_SIDES), np.where(self._pooled, variances, 0)),
        )

    def _in_totals(self, claim: Claim) -> tuple[Wholes, Wholes]:
        w = l = 0 * self._ballots
        for name, votes in self._votes.items():
            ours, theirs = claim.in_totals({name: 1})
            w = w + ours * votes if ours else w
            l = l + theirs * votes if theirs else l
        return w, l


def _wholes(numbers: Sequence[int] | Counts) -> Wholes:
    return np.array(numbers, dtype=object)

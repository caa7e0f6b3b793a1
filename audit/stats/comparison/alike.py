"""Ranked cards come in thousands of kinds, and one claim tells only three of them apart."""

from collections.abc import Sequence

import numpy as np

from audit.contests.claims import Claim
from audit.stats.comparison.kinds import Card, UnitKind
from audit.stats.probability.numerics import Counts
from audit.stats.sides import Kinds


class AlikeKinds:
    def __init__(self, kinds: Sequence[UnitKind]) -> None:
        self._kinds = kinds
        self._is_card = np.array([isinstance(kind, Card) for kind in kinds], dtype=np.bool_)
        self._cards = Kinds(kind.votes for kind in kinds if isinstance(kind, Card))

    def under(self, claim: Claim) -> tuple[list[UnitKind], Counts]:
        """Return kinds that between them have every score, and each kind's place among them."""
        ours, theirs = self._cards.sides(claim)
        groups = np.arange(len(self._kinds))
        groups[self._is_card] = np.select([ours, theirs], [-1, -2], -3)
        _, first, places = np.unique(groups, return_index=True, return_inverse=True)
        return [self._kinds[place] for place in first.tolist()], places

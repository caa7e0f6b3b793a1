"""Which side of a claim each kind of ballot is on, for many kinds and many claims at once."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from audit.contests.claims import Claim, Pair, Side
from audit.contests.contest import NOT_FOUND, Votes
from audit.contests.ranked_claims import NotNextOut, RankedClaim
from audit.contests.rankings import ranking_in

Mask = NDArray[np.bool_]  # One entry for each kind.
_UNRANKED = np.iinfo(np.int16).max


class Kinds:
    """Some ways of marking a ballot, in a fixed order."""

    def __init__(self, kinds: Iterable[Votes]) -> None:
        self._kinds = list(kinds)
        self._not_found = np.array([votes == NOT_FOUND for votes in self._kinds], dtype=np.bool_)
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, votes in enumerate(self._kinds):
            for name in votes:
                self._places[name].append(place)
        self._having: dict[frozenset[str], Mask] = {}

    def sides(self, claim: Claim) -> tuple[Mask, Mask]:
        """Return the kinds that `claim.side` puts on the winning side, then the losing side."""
        if isinstance(claim, Pair):
            # Many seats make thousands of pairs out of few names, so look each name up once.
            winner, loser = self.having(claim.winner), self.having(claim.loser)
            return winner & ~loser, (loser & ~winner) | self._not_found
        if isinstance(claim, RankedClaim):
            return self._ranked_sides(claim)
        sides = np.array([claim.side(votes) for votes in self._kinds])
        return sides == Side.WINNER, sides == Side.LOSER

    def _ranked_sides(self, claim: RankedClaim) -> tuple[Mask, Mask]:
        ahead, behind = self._ranks[claim.ahead], self._ranks[claim.behind]
        if not isinstance(claim, NotNextOut):
            return ahead == 0, (behind < ahead) | self._not_found
        best = np.min([self._ranks[name] for name in claim.among], axis=0)
        counts = best < _UNRANKED
        return counts & (ahead == best), (counts & (behind == best)) | self._not_found

    @cached_property
    def _ranks(self) -> defaultdict[str, NDArray[np.int16]]:
        """For each candidate, their place in each kind's ranking, from 0."""
        ranks: defaultdict[str, NDArray[np.int16]] = defaultdict(
            lambda: np.full(len(self._kinds), _UNRANKED, dtype=np.int16)
        )
        for place, votes in enumerate(self._kinds):
            for rank, name in enumerate(ranking_in(votes)):
                ranks[name][place] = rank
        return ranks

    def having(self, names: frozenset[str]) -> Mask:
        """Return the kinds with a vote for any of these names."""
        if names not in self._having:
            mask = np.zeros(len(self._kinds), dtype=np.bool_)
            for name in names:
                mask[self._places[name]] = True
            self._having[names] = mask & ~self._not_found
        return self._having[names]

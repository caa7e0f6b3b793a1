"""The leads of every claim that could be made about some rankings.

Candidates are numbered from 0, and a set of them is a whole number with one bit for each.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from audit.contests.eliminations import Profile
from audit.stats.probability.numerics import Counts


def members(standing: int) -> list[int]:
    return [number for number in range(standing.bit_length()) if standing >> number & 1]


class RankTable:
    """Each candidate's place on each different ranking."""

    def __init__(self, profile: Profile, names: Sequence[str]) -> None:
        self.size = len(names)
        numbers = {name: number for number, name in enumerate(names)}
        lengths = np.fromiter(map(len, profile), dtype=np.int64)
        ranked = np.fromiter(map(numbers.get, chain.from_iterable(profile)), dtype=np.int64)
        columns = np.repeat(np.arange(len(profile)), lengths)
        starts = np.cumsum(lengths) - lengths
        # One who is not ranked has a place after all who could be.
        self._places = np.full((self.size, len(profile)), self.size, dtype=np.int16)
        self._places[ranked, columns] = np.arange(len(ranked)) - starts[columns]
        # Floats hold these whole numbers exactly, and multiply faster.
        self._ballots = np.array(list(profile.values()), dtype=np.float64)
        self.first_choices: Counts = ((self._places == 0) @ self._ballots).astype(np.int64)
        # In row a and column b: the ballots that rank b, and do not rank a above b.
        self.reaching: Counts = np.array(
            [(self._places < own) @ self._ballots for own in self._places], dtype=np.int64
        )

    def with_one_more(self, inside: Sequence[int], joining: Sequence[int]) -> tuple[Counts, Counts]:
        """Count those inside together with each joining candidate in turn.

        Return the joiner's votes, and a row with the votes of each who is inside.
        """
        places = self._places[inside]
        best = places.min(axis=0)
        # Casting first is several times quicker than leaving it to the multiplication.
        held = (places == best).astype(np.float64)
        held *= np.where(best < self.size, self._ballots, 0)
        taken = (self._places[joining] < best).astype(np.float64)
        kept = held.sum(axis=1) - taken @ held.T
        return (taken @ self._ballots).astype(np.int64), kept.astype(np.int64)

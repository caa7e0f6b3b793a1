"""The unread ballots, by the votes on each: known in number, or following the posterior."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from audit.contests.contest import Votes
from audit.stats.probability.trials import Groups
from audit.stats.probability.urn import Urn
from audit.stats.sides import Kinds, Mask


class Mixture:
    """An urn with a weight for each way of marking a ballot."""

    def __init__(self, weights: Mapping[Votes, float], step: int) -> None:
        present = {votes: weight for votes, weight in weights.items() if weight}
        self.kinds = Kinds(present)
        self.weights = np.array(list(present.values()), dtype=np.float64)
        self.step = step
        self.total = float(self.weights.sum())

    def urn(self, weight: float) -> Urn:
        """Return the urn in which that much of the weight is ours."""
        return Urn(weight, max(0.0, self.total - weight), self.step)

    def weight(self, kinds: Mask) -> float:
        return float(self.weights @ kinds)

    def grouped(self, tallies: Sequence[Mask]) -> Groups:
        """Merge the kinds that none of these tallies tells apart. Each adds up some kinds."""
        merged: defaultdict[bytes, float] = defaultdict(float)
        for column, weight in zip(np.array(tallies).T, self.weights.tolist(), strict=True):
            merged[column.tobytes()] += weight
        members = np.array([np.frombuffer(column, dtype=np.bool_) for column in merged]).T
        return Groups(list(merged.values()), self.step, members)

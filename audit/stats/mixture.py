"""The unread ballots, by the votes on each: known in number, or following the posterior."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np

from audit.stats.contest import Votes
from audit.stats.numerics import Counts, Floats
from audit.stats.urn import REMOVE, Urn

_SEED = 2020  # Any fixed number: a figure must be the same on every run.
_BATCH_CELLS = 100_000
_MOST_CELLS = 40_000_000  # Draws times kinds: contests past all reason lose accuracy, not minutes.


class Mixture:
    """An urn with a weight for each way of marking a ballot."""

    def __init__(self, weights: Mapping[Votes, float], step: int) -> None:
        self.weights = {votes: weight for votes, weight in weights.items() if weight}
        self.step = step
        self.total = sum(self.weights.values())

    def urn(self, weight: float) -> Urn:
        """Return the urn in which that much of the weight is ours."""
        return Urn(weight, max(0.0, self.total - weight), self.step)

    def weight(self, having: Votes, lacking: Votes = frozenset()) -> float:
        """Return the weight of ballots with any of the first names and none of the second."""
        kinds = dict.fromkeys(votes for name in sorted(having) for votes in self._with[name])
        return sum(self.weights[votes] for votes in kinds if votes.isdisjoint(lacking))

    def restricted(self, names: Iterable[str]) -> "Mixture":
        """Return the same ballots with all other names' votes ignored."""
        kept = frozenset(names)
        merged: defaultdict[Votes, float] = defaultdict(int)
        for votes, weight in self.weights.items():
            merged[votes & kept] += weight
        return Mixture(merged, self.step)

    @cached_property
    def _with(self) -> Mapping[str, list[Votes]]:
        kinds = defaultdict(list)
        for votes in self.weights:
            for name in votes:
                kinds[name].append(votes)
        return kinds

    @cached_property
    def single_votes(self) -> bool:
        return all(len(votes) <= 1 for votes in self.weights)

    def marks(self, having: Votes, lacking: Votes = frozenset()) -> list[bool]:
        """Say which kinds of ballot `weight` counts, in the order of a simulation's rows."""
        return [not v.isdisjoint(having) and v.isdisjoint(lacking) for v in self.weights]

    def simulate(
        self, draws: int, outcomes: Callable[[Floats], Floats], error: float, width: int = 1
    ) -> Floats:
        """Return how often each outcome happens, with a standard error of at most `error`.

        `outcomes` turns counts (a row for each kind, a column for each trial) into a row of 0s and
        1s for each outcome, using about `width` rows on the way.
        """
        random = np.random.default_rng(_SEED)
        cells = max(len(self.weights), width)
        batch = min(4_000, max(200, _BATCH_CELLS // cells))
        trials = 0
        hits: Floats = np.zeros(1)
        while True:
            counts = self.draw(random, draws, batch).astype(np.float64)
            hits, trials = hits + outcomes(counts).sum(axis=1), trials + batch
            chances = (hits + 3) / (trials + 6)  # Never seen is not the same as impossible.
            if (chances * (1 - chances)).max() <= error**2 * trials or trials * cells > _MOST_CELLS:
                return hits / trials

    def draw(self, random: np.random.Generator, draws: int, trials: int) -> Counts:
        weights = list(self.weights.values())
        if self.step != REMOVE:
            return random.multinomial(draws, random.dirichlet(weights, trials)).T
        counts = np.empty((len(weights), trials), dtype=np.int64)
        left, rest = np.full(trials, draws), int(self.total)
        for row, weight in enumerate(map(int, weights[:-1])):
            rest -= weight
            counts[row] = random.hypergeometric(weight, rest, left)
            left = left - counts[row]
        counts[-1] = left
        return counts

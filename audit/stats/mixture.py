"""The unread ballots, by the votes on each: known in number, or following the posterior."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from audit.contests.contest import Votes
from audit.stats.probability.fourier import independent_law
from audit.stats.probability.numerics import Counts, Floats
from audit.stats.probability.urn import REMOVE, Urn

_SEED = 2020  # Any fixed number: a figure must be the same on every run.
_QUANTILES = 8_192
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

    def batches(self, draws: int, *, width: int = 1, roughly: bool = False) -> Iterator[Floats]:
        """Simulate the draws, the same on every run: a row for each kind, a column for each trial.

        The caller takes batches until it knows enough. `width` is how many rows it makes of each.
        `roughly` lets the number of draws vary, which is several times quicker, and moves the
        chance that one kind outnumbers another by about 0.15 / draws.
        """
        random = np.random.default_rng(_SEED)
        cells = max(len(self.weights), width)
        trials = min(4_000, max(200, _BATCH_CELLS // cells))
        quantiles = self._quantiles(draws) if roughly else None
        for _ in range(max(1, _MOST_CELLS // (cells * trials))):
            if quantiles is None:
                yield self._draw(random, draws, trials).astype(np.float64)
            else:
                picks = random.integers(_QUANTILES, size=(len(quantiles), trials), dtype=np.uint16)
                yield np.array([row.take(i) for row, i in zip(quantiles, picks, strict=True)])

    def _quantiles(self, draws: int) -> list[Floats]:
        levels, tables = (np.arange(_QUANTILES) + 0.5) / _QUANTILES, {}
        for weight in set(self.weights.values()):
            counts, spacing, chances = independent_law(weight, draws / self.total, self.step, 2_000)
            ends = np.append(counts, counts[-1] + spacing) - spacing / 2
            tables[weight] = np.interp(levels, np.append(0, chances.cumsum()), ends).round()
        return [tables[weight] for weight in self.weights.values()]

    def _draw(self, random: np.random.Generator, draws: int, trials: int) -> Counts:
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


def averages(
    batches: Iterable[Floats], error: float, *, until: Callable[[Floats], float] = np.max
) -> Floats:
    """Return the mean of each row of outcomes, which lie from 0 to 1, over enough batches.

    That is when the largest standard error (or whichever `until` picks) is down to `error`.
    """
    trials, sums, squares = 0, np.zeros(1), np.zeros(1)
    for outcomes in batches:
        trials += outcomes.shape[1]
        sums, squares = sums + outcomes.sum(axis=1), squares + (outcomes**2).sum(axis=1)
        # The 3 allows for outcomes that are possible but have not turned up.
        if until(squares + 3 - sums**2 / trials) <= (error * trials) ** 2:
            break
    means: Floats = sums / trials
    return means

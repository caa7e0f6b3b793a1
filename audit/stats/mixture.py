"""The unread ballots, by the votes on each: known in number, or following the posterior."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from audit.contests.contest import Votes
from audit.stats.probability.fourier import independent_law
from audit.stats.probability.numerics import Counts, Floats
from audit.stats.probability.urn import REMOVE, Urn
from audit.stats.sides import Kinds, Mask

SEED = 2020  # Any fixed number: a figure must be the same on every run.
_QUANTILES = 8_192
_BATCH_CELLS = 100_000
_MOST_CELLS = 40_000_000  # Draws times kinds: contests past all reason lose accuracy, not minutes.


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

    def grouped(self, tallies: Sequence[Mask]) -> "Groups":
        """Merge the kinds that none of these tallies tells apart. Each adds up some kinds."""
        merged: defaultdict[bytes, float] = defaultdict(float)
        for column, weight in zip(np.array(tallies).T, self.weights.tolist(), strict=True):
            merged[column.tobytes()] += weight
        members = np.array([np.frombuffer(column, dtype=np.bool_) for column in merged]).T
        return Groups(list(merged.values()), self.step, members.astype(np.float64))


class Groups(NamedTuple):
    """An urn of several groups of ballots, and the tallies that are wanted from its draws."""

    weights: list[float]
    step: int
    members: Floats  # A row for each tally and a column for each group: 1 if it counts there.

    @property
    def apart(self) -> bool:
        """Whether no ballot counts in two tallies."""
        return bool(self.members.sum(axis=0).max() <= 1)

    def batch_sizes(self) -> list[int]:
        """Return the trials in each batch. The caller takes batches until it knows enough."""
        cells = max(self.members.shape)
        trials = min(4_000, max(200, _BATCH_CELLS // cells))
        return [trials] * max(1, _MOST_CELLS // (cells * trials))

    def draw(self, random: np.random.Generator, draws: Counts) -> Floats:
        """Simulate so many draws in each trial: a row for each tally, a column for each trial."""
        if self.step != REMOVE:
            shares = random.dirichlet(self.weights, len(draws))
            return self.members @ random.multinomial(draws, shares).T
        counts = np.empty((len(self.weights), len(draws)))
        rest = int(sum(self.weights))
        for row, weight in enumerate(map(int, self.weights[:-1])):
            rest -= weight
            counts[row] = taken = random.hypergeometric(weight, rest, draws)
            draws = draws - taken
        counts[-1] = draws
        return self.members @ counts

    def batches(self, draws: int, *, roughly: bool) -> Iterator[Floats]:
        """Yield batches of simulated tallies, the same on every run.

        `roughly` lets the number of draws vary, which is several times quicker, and moves the
        chance that one group outnumbers another by about 0.15 / draws.
        """
        random = np.random.default_rng(SEED)
        quantiles = self._quantiles(draws) if roughly else None
        for trials in self.batch_sizes():
            if quantiles is None:
                yield self.draw(random, np.full(trials, draws))
            else:
                picks = random.integers(_QUANTILES, size=(len(quantiles), trials), dtype=np.uint16)
                counts = [row.take(i) for row, i in zip(quantiles, picks, strict=True)]
                yield self.members @ np.array(counts)

    def _quantiles(self, draws: int) -> list[Floats]:
        levels, tables = (np.arange(_QUANTILES) + 0.5) / _QUANTILES, {}
        rate = draws / sum(self.weights)
        for weight in set(self.weights):
            counts, spacing, chances = independent_law(weight, rate, self.step, 2_000)
            ends = np.append(counts, counts[-1] + spacing) - spacing / 2
            tables[weight] = np.interp(levels, np.append(0, chances.cumsum()), ends).round()
        return [tables[weight] for weight in self.weights]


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

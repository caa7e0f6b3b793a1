"""Simulated draws from an urn of several groups, and averages over enough of them."""

from collections.abc import Callable, Iterable
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.stats.probability.fourier import independent_law
from audit.stats.probability.numerics import Counts, Floats
from audit.stats.probability.urn import REMOVE

SEED = 2020  # Any fixed number: a figure must be the same on every run.
_QUANTILES = 8_192
_FIRST_BATCH = 2_000  # Enough for an outcome that never turns up.
_LARGEST_BATCH = 12_000
_BATCH_CELLS = 2_000_000
_MOST_CELLS = (
    40_000_000  # Trials times groups: contests past all reason lose accuracy, not minutes.
)
_MANY_GROUPS = 100  # With fewer, drawing a count for each group is quicker than drawing ballots.
_SPARSE = 10  # Groups to a tally, on average.
_EXACT_IN_SINGLE = 2**23  # Half of what single precision counts exactly. It is twice as quick.


class Groups(NamedTuple):
    """An urn of several groups, and the tallies that are wanted from its draws."""

    weights: list[float]
    step: int
    members: NDArray[np.bool_]  # A row for each tally: the groups that it adds up.

    @property
    def apart(self) -> bool:
        """Whether no group counts in two tallies."""
        return bool(self.members.sum(axis=0).max() <= 1)

    def batch_sizes(self) -> list[int]:
        """Return the trials in each batch. The caller takes batches until it knows enough."""
        cells = max(self.members.shape)
        trials = min(_LARGEST_BATCH, _BATCH_CELLS // cells + 1)
        return [min(_FIRST_BATCH, trials), *[trials] * (_MOST_CELLS // (cells * trials))]

    def draw(self, random: np.random.Generator, draws: Counts) -> Floats:
        """Simulate so many draws in each trial: a row for each tally, a column for each trial."""
        if self.step == REMOVE and len(self.weights) > max(_MANY_GROUPS, draws.max()):
            return self._ballot_by_ballot(random, draws)
        counts = np.empty((len(self.weights), len(draws)))
        if self.step == REMOVE:
            rest = int(sum(self.weights))
            for row, weight in enumerate(map(int, self.weights[:-1])):
                rest -= weight
                counts[row] = taken = random.hypergeometric(weight, rest, draws)
                draws = draws - taken
            counts[-1] = draws
        else:
            counts[:] = random.multinomial(draws, random.dirichlet(self.weights, len(draws))).T
        return _add_up(self.members, counts)

    def _ballot_by_ballot(self, random: np.random.Generator, draws: Counts) -> Floats:
        """Lay the groups end to end, and pick places in that row without replacement."""
        ends = np.cumsum(self.weights, dtype=np.int64)
        ballots, most = int(ends[-1]), int(draws.max())
        # A trial with fewer draws than the most is filled up with a place that is in no tally.
        places = np.full((len(draws), most), ballots)
        for trial, size in enumerate(draws.tolist()):
            places[trial, :size] = random.choice(ballots, size, replace=False, shuffle=False)
        adds = np.zeros((len(ends) + 1, len(self.members)), dtype=np.min_scalar_type(most))
        adds[:-1] = self.members.T
        tallies = np.zeros((len(draws), len(self.members)), dtype=adds.dtype)
        places.sort()  # Places in order are found twice as quickly.
        for groups in ends.searchsorted(places, side="right").T:
            tallies += adds[groups]
        return tallies.T.astype(np.float64, order="C")


class FreeDraws:
    """Trials in which the number of draws is only about right, at a tenth of the cost.

    Were that number not fixed, the groups' counts would be independent. So each is picked from a
    table of its own quantiles.
    """

    def __init__(self, groups: Groups, draws: float) -> None:
        levels, tables = (np.arange(_QUANTILES) + 0.5) / _QUANTILES, {}
        rate = draws / sum(groups.weights)
        precision = np.float32 if draws < _EXACT_IN_SINGLE else np.float64
        for weight in set(groups.weights):
            counts, spacing, chances = independent_law(weight, rate, groups.step, 2_000)
            ends = np.append(counts, counts[-1] + spacing) - spacing / 2
            quantiles = np.interp(levels, np.append(0, chances.cumsum()), ends).round()
            tables[weight] = quantiles.astype(precision)
        self._tables = [tables[weight] for weight in groups.weights]
        everything = np.ones(len(groups.weights), dtype=np.bool_)
        self._members = np.vstack([groups.members, everything])
        self._mean, self._spread = draws, sqrt(draws * (1 + groups.step * rate))

    def draw(self, random: np.random.Generator, trials: int) -> tuple[Floats, Floats]:
        """Return the tallies, as `Groups.draw` does, and the number drawn in each trial."""
        counts = np.empty((len(self._tables), trials), dtype=self._tables[0].dtype)
        picks = random.integers(_QUANTILES, size=(len(counts), trials), dtype=np.uint16)
        for row, table in enumerate(self._tables):
            table.take(picks[row], out=counts[row], mode="clip")  # "clip" skips a needless check.
        tallies = _add_up(self._members, counts)
        return tallies[:-1], tallies[-1]

    def weights(self, drawn: Floats, wanted: Counts) -> Floats:
        """Return weights under which an average over trials is that at the wanted numbers.

        They are the Hermite series to its second term, so they are right for any outcome whose
        chance is nearly a parabola in the number drawn, over the little that this number varies.
        """
        u, v = (drawn - self._mean) / self._spread, (wanted - self._mean) / self._spread
        weights: Floats = 1 + u * v + (u * u - 1) * (v * v - 1) / 2
        return weights


def _add_up(members: NDArray[np.bool_], counts: Floats) -> Floats:
    # A matrix product starts threads, which cost more than a small job saves.
    if members.sum() < _SPARSE * len(members):
        return np.array([counts[row].sum(axis=0) for row in members])
    return members.astype(counts.dtype) @ counts


def averages(
    batches: Iterable[Floats], error: float, *, until: Callable[[Floats], float] = np.max
) -> Floats:
    """Return the mean of each row of outcomes, which are about 0 to 1, over enough batches.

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

"""The chance that one count keeps ahead of several others, without simulating.

Counts drawn from one urn are independent (binomial, or negative binomial where draws reinforce)
but for having to add up to the draws. So fix the leader's count, cut each rival's distribution
off at its cap, and read the chance of the right total from the product of their transforms.
"""

from collections.abc import Callable, Sequence
from math import acos, ceil, expm1, floor, log, pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.stats.probability.numerics import Floats, log_ways_each
from audit.stats.probability.urn import REMOVE, Urn, reach

Waves = NDArray[np.complex128]

_Z = 4.7  # Standard deviations of each count that are kept.
_MOST_POINTS = 1_000  # A count with a wider range is taken at even steps.
_INTERLOCKS_BELOW = 400  # In a wider range, odd and even counts hardly differ.
_FEWEST_WAVES = 12


class Rival(NamedTuple):
    weight: float
    cap: Callable[[Floats], Floats]  # The most that it may get, for each count of the leader's.
    copies: int = 1


class _Table(NamedTuple):
    counts: Floats
    spacing: int
    terms: Waves  # By count, then by frequency.
    running: Waves  # Row i sums the terms before i.


def _reach(weight: float, rate: float, step: int) -> tuple[float, float]:
    mean, scale = weight * rate, 1 + step * rate
    return reach(mean, mean * scale, 2 * scale - 1, _Z)


def independent_law(
    weight: float, rate: float, step: int, most_points: int
) -> tuple[Floats, int, Floats]:
    """Return a kind's likely counts, their spacing and their chances, were the total not fixed.

    `rate` is the draws for each unit of the urn's weight.
    """
    low, high = _reach(weight, rate, step)
    first = max(0, ceil(low))
    last = floor(min(high, weight) if step == REMOVE else high) if weight else 0
    spacing = 1 if last - first < most_points else ceil(5 * (last - first) / most_points) | 1
    counts = np.arange(first + spacing // 2, last + 1, spacing, dtype=np.float64)
    logs = counts * log(rate / (1 + step * rate))
    if weight:
        logs += log_ways_each(counts, weight - (counts if step == REMOVE else 1))
    chances = np.exp(logs - logs.max())
    return counts, spacing, chances / chances.sum()


def chance_within_caps(leader: Urn, draws: int, rivals: Sequence[Rival]) -> float:
    """Return the chance that no rival passes its cap. Rivals are among the leader's `theirs`."""
    total = leader.ours + leader.theirs
    if not draws or (leader.step == REMOVE and draws == total):  # Nothing is left to chance.
        part = draws / total
        wins = np.array([part * leader.ours])
        return float(all(part * rival.weight <= rival.cap(wins)[0] for rival in rivals))
    weights = [leader.ours]
    for rival in rivals:
        weights += [rival.weight] * min(rival.copies, 2)
    return JointCounts(total, leader.step, draws, weights).within_caps(leader.ours, rivals)


class JointCounts:
    """The counts from some draws, fewer than all, from an urn whose weights add up to `total`."""

    def __init__(self, total: float, step: int, draws: int, weights: Sequence[float]) -> None:
        """`weights` are those of every kind that will be a leader or a rival."""
        self._total, self._step, self._draws = total, step, draws
        self._rate = draws / total
        self._scale = 1 + step * self._rate  # A count's variance over its mean.
        low, high = _reach(total, self._rate, step)
        period = 2 * ceil(max(high - draws, draws - max(low, 0)) / 2) + 1
        # The two largest kinds can interlock count by count; the others blur that away.
        largest = sorted(weights)[-2:]
        waves = _FEWEST_WAVES if step == REMOVE else 2 * _FEWEST_WAVES
        low, high = _reach(largest[-1], self._rate, step)
        if high - low < _INTERLOCKS_BELOW:
            highest = self._blurred_from(total - sum(largest))
            waves = max(waves, ceil(highest * period / (2 * pi)))
        self._waves, self._period = min(waves, period // 2) + 1, period
        self._tables: dict[float, _Table] = {}

    def within_caps(self, leader: float, rivals: Sequence[Rival]) -> float:
        """Return the chance that no rival passes its cap, to within about 0.0005."""
        rest = self._total - leader - sum(rival.weight * rival.copies for rival in rivals)
        table = self._table(leader)
        capped, free = table.terms, table.running[-1]
        for weight, cap, copies in rivals:
            other = self._table(weight)
            place = (cap(table.counts) - other.counts[0]) / other.spacing + (
                1 + 1 / other.spacing
            ) / 2
            place = place.clip(0, len(other.counts))
            row = place.astype(np.intp)
            below = other.running[row]
            if other.spacing > 1:
                inside = other.terms[row.clip(max=len(other.counts) - 1)]
                below = below + (place - row)[:, None] * inside
            capped = capped * (below if copies == 1 else below**copies)
            free = free * other.running[-1] ** copies
        turns = np.exp(-2j * pi / self._period * np.arange(self._waves))
        finish = turns**self._draws * (1 + self._step * self._rate * (1 - 1 / turns)) ** (
            -self._step * max(rest, 0.0)
        )
        finish[0] /= 2  # Every other frequency also stands for its mirror image.
        return min(1.0, max(0.0, float((capped.sum(axis=0) @ finish).real / (free @ finish).real)))

    def _blurred_from(self, weight: float) -> float:
        """Return the frequency past which the transform of such a count stays under 0.02."""
        if weight < 0.5:
            return pi
        versine = expm1(self._step * 8 / weight) / (2 * self._step * self._rate * self._scale)
        return acos(max(-1.0, 1 - versine))

    def _table(self, weight: float) -> _Table:
        if weight in self._tables:
            return self._tables[weight]
        counts, spacing, chances = independent_law(weight, self._rate, self._step, _MOST_POINTS)
        terms = np.empty((len(counts), self._waves), dtype=np.complex128)
        terms[:, 0] = chances
        terms[:, 1:] = np.exp(2j * pi / self._period * counts)[:, None]
        terms.cumprod(axis=1, out=terms)
        running = np.zeros((len(counts) + 1, self._waves), dtype=np.complex128)
        terms.cumsum(axis=0, out=running[1:])
        self._tables[weight] = _Table(counts, spacing, terms, running)
        return self._tables[weight]

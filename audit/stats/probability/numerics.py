"""Log-factorials that keep their digits, and sums and searches whose cost ignores their length."""

from collections.abc import Callable
from functools import lru_cache
from math import lgamma, log, log1p

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

# From here up, two log-gammas are too large to subtract, and Stirling's series is exact in a float.
_STIRLING_FROM = 1e4
_ENDS = 64  # Terms at each end of a long sum that are added one by one.
_POINTS, _WEIGHTS = np.polynomial.legendre.leggauss(8)


def log_rising(x: float, k: float) -> float:
    """Return ln[x (x + 1) … (x + k − 1)], with an error that grows with k but not with x."""
    end = x + k
    if x < _STIRLING_FROM:
        return lgamma(end) - lgamma(x)
    return (x - 0.5) * log1p(k / x) + k * (log(end) - 1) - k / (12 * x * end)


def log_falling(x: float, k: float) -> float:
    """Return ln[x (x − 1) … (x − k + 1)]."""
    return log_rising(x - k + 1, k)


def log_ways(i: float, j: float) -> float:
    """Return ln[(i + j)! / (i! j!)] for real i and j above −1."""
    small, large = (i, j) if i < j else (j, i)
    return log_rising(large + 1, small) - lgamma(small + 1)


def log_ways_each(i: Floats, j: Floats | float) -> Floats:
    """`log_ways` for arrays."""
    from scipy.special import gammaln  # Slow to import, and a risk seldom needs it.

    k, x = np.minimum(i, j), np.maximum(i, j) + 1
    end = x + k
    if x.max(initial=0) < _STIRLING_FROM:
        rising = gammaln(end) - gammaln(x)
    else:
        rising = (x - 0.5) * np.log1p(k / x) + k * (np.log(end) - 1) - k / (12 * x * end)
        low = x < _STIRLING_FROM
        rising[low] = gammaln(end[low]) - gammaln(x[low])
    ways: Floats = rising - gammaln(k + 1)
    return ways


def summing_rule(first: int, last: int) -> tuple[Floats, Floats]:
    """Return points and weights that sum a smooth, single-peaked function from first to last.

    The terms near each end are taken as they are. The rest are an integral (Euler–Maclaurin), on
    panels that double in width away from the ends. The result is good to about 1 part in 1e9.
    """
    if last - first < 8 * _ENDS:
        return np.arange(first, last + 1.0), np.ones(last - first + 1)
    points, weights = _long_rule(last - first + 1)
    return first + points, weights


@lru_cache(maxsize=64)  # A search along one tail sums the same length again and again.
def _long_rule(length: int) -> tuple[Floats, Floats]:
    widening = _ENDS * 2.0 ** np.arange(int(log(length / _ENDS / 8, 2)) + 1)
    middle = np.linspace(widening[-1], length - widening[-1], 21)[1:-1]
    edges = np.concatenate([widening, middle, length - widening[::-1]]) - 0.5
    halves = np.diff(edges)[:, None] / 2
    steps = np.arange(_ENDS + 1.0)
    end_weights = np.ones(_ENDS + 1)
    end_weights[-2:] = 23 / 24, 1 / 24  # The slope where the integral takes over.
    points = [steps, length - 1 - steps, (edges[:-1, None] + halves * (1 + _POINTS)).ravel()]
    weights = [end_weights, end_weights, (halves * _WEIGHTS).ravel()]
    return np.concatenate(points), np.concatenate(weights)


def first_reaching(rising: Callable[[int], float], low: int, high: int, guess: float) -> int:
    """Return the least x from low to high with rising(x) ≥ 0, or high + 1 if there is none.

    Secant steps from the guess need only a few values of a smooth function. Halving takes over
    where they fail, so any function that changes sign once will do.
    """
    below, above = low - 1, high + 1
    x, previous, steps = round(guess), None, 0
    while above - below > 1:
        x = min(max(x, below + 1), above - 1)
        value = rising(x)
        if value >= 0:
            above = x
        else:
            below = x
        steps += 1
        target = (below + above) / 2
        if previous is None:
            target = x - 1 if value >= 0 else x + 1
        elif steps < 12 and 0 < (slope := (value - previous[1]) / (x - previous[0])) < np.inf:
            root = x - value / slope
            target = root if below - 1 < root < above + 1 else target
        previous, x = (x, value), round(target)
    return above

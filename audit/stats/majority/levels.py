"""The cheapest way to the goal when a seat's score rises by a known amount for each ballot.

The sum of the d lowest scores is the largest, over a level τ, of d·τ − Σ max(0, τ − score). So at
a level τ the seats may fall short of it by d·τ − goal in all. The dearest are passed over until
that is used up, and the rest are raised to τ.
"""

from collections.abc import Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np

from audit.stats.comparison.risk import ACCOUNTS, WEIGHTED, log_sum
from audit.stats.probability.numerics import Floats

_LEVELS = 33  # Tried at a time.
_NARROWINGS = 4
_LOWEST_GOAL = 0.01
_HIGHEST = 1000  # No level is this far above the lowest that could do.


class Levelling(NamedTuple):
    ballots: float  # Infinite if there is no way.
    level: float
    gains: Floats  # By seat.


def goal_for(sums: Sequence[float], limit: float) -> float:
    """Return what the first account's sum must reach, if the others gain in proportion."""

    def log_wealth(goal: float) -> float:
        accounts = zip(ACCOUNTS[WEIGHTED], sums, strict=True)
        return log_sum(
            [log(start) + now + part * (goal - sums[0]) for (start, part), now in accounts]
        )

    low, high = _LOWEST_GOAL, 1 - log(limit)
    while high - low > _LOWEST_GOAL / _HIGHEST:
        middle = (low + high) / 2
        low, high = (low, middle) if log_wealth(middle) > -log(limit) else (middle, high)
    return high


def cheapest_levelling(scores: Floats, costs: Floats, spare: int, goal: float) -> Levelling:
    """A seat that takes no stake has an infinite cost. Settled seats are left out."""
    gains = np.zeros(len(scores))
    if len(scores) < spare:
        return Levelling(0, 0, gains)
    dearest = np.argsort(-costs, kind="stable")
    stuck = np.isinf(costs[dearest])
    prices = np.where(stuck, 0, costs[dearest])
    lowest = _lowest_level(scores[dearest][stuck], spare, goal)
    if lowest == inf:
        return Levelling(inf, 0, gains)

    # The cost is convex in the level, so the best stays between the neighbours of the best tried.
    levels = lowest + np.append(0, np.geomspace(lowest / _HIGHEST, _HIGHEST, _LEVELS - 1))
    for _ in range(_NARROWINGS):
        gaps = np.maximum(levels[:, None] - scores[dearest], 0)
        beyond = gaps.cumsum(axis=1) - (spare * levels - goal)[:, None]
        raised = beyond.clip(0, gaps)
        ballots = np.where(raised @ stuck > 1 / _HIGHEST**3, inf, raised @ prices)
        best = int(ballots.argmin())
        levels = np.linspace(levels[max(best - 1, 0)], levels[min(best + 1, _LEVELS - 1)], _LEVELS)
    gains[dearest] = raised[best] * ~stuck
    return Levelling(float(ballots[best]), float(np.sort(scores + gains)[spare - 1]), gains)


def _lowest_level(stuck: Floats, spare: int, goal: float) -> float:
    """Return the lowest level that would reach the goal if every other seat stood at it."""
    lowest = np.sort(stuck)[:spare]
    sums = np.append(0, lowest.cumsum())
    if len(lowest) == spare and sums[-1] < goal:
        return inf
    below = np.arange(min(len(sums), spare))
    return float(((goal - sums[below]) / (spare - below)).max())

"""Ballots for a first round with a 90% chance, against the statistical limit and against BRAVO."""

from itertools import count
from math import log, sqrt
from statistics import median

import numpy as np
from scipy.special import gammaln
from scipy.stats import binom

import audit
from benchmarks.timing import Results

MARGINS = (0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3)
POPULATIONS = (5_000, 20_000, 50_000, 500_000, 5_000_000)
LIMIT, CHANCE = 0.05, 0.9


def _tails(ballots: int, marked: int, size: int, counts: np.ndarray) -> np.ndarray:
    rest = size - counts
    logs = -sum(gammaln(x + 1) for x in (counts, marked - counts, rest, ballots - marked - rest))
    weights = np.exp(logs - logs.max())
    return np.cumsum(weights[::-1])[::-1] / weights.sum()


def statistical_limit(ballots: int, votes: int) -> int:
    """Return the least size at which the best single test with no coin toss has the chance."""
    margin = 2 * votes / ballots - 1
    rough = (1.645 + 1.282 * sqrt(1 - margin**2)) ** 2 / margin**2
    rough /= 1 + rough / ballots
    for size in count(max(int(rough - 4 * sqrt(rough)), 1)):
        spread = 4 * sqrt(size)
        low = max(size / 2 - spread, size - (ballots - votes), 0)
        high = min(size * votes / ballots + spread, size, ballots // 2)
        counts = np.arange(int(low), int(high) + 1)
        stops = _tails(ballots, ballots // 2, size, counts) <= LIMIT
        if stops.any() and _tails(ballots, votes, size, counts)[stops][0] >= CHANCE:
            return size
    raise AssertionError


def bravo_size(share: float) -> int:
    """Return the least size at which BRAVO on totals, with replacement, has the chance."""
    sizes = np.arange(1, int(20 / (2 * share - 1) ** 2))
    least = np.ceil((-log(LIMIT) - sizes * log(2 - 2 * share)) / log(share / (1 - share)))
    return int(sizes[np.argmax(binom.sf(least - 1, sizes, share) >= CHANCE)])


def run(quick: bool) -> Results:
    above, below = {}, {}
    for margin in MARGINS[-2:] if quick else MARGINS:
        bravo = bravo_size((1 + margin) / 2)
        for ballots in POPULATIONS:
            votes = round(ballots * (1 + margin) / 2)
            ours, cell = (
                audit.contest({"A": votes}, ballots).round_size(),
                f"{margin:.0%} of {ballots:,}",
            )
            if ours is None or 2 * ours >= ballots:
                yield cell, "a hand count is advised"
                continue
            limit = statistical_limit(ballots, votes)
            above[cell], below[cell] = ours / limit - 1, 1 - ours / min(bravo, ballots)
            yield cell, f"ours {ours:>7,}  limit {limit:>7,}  BRAVO {bravo:>7,}"
    for label, cells, worst in (("above the limit", above, max), ("below BRAVO", below, min)):
        cell = worst(cells, key=cells.__getitem__)
        yield (
            f"{label}, over {len(cells)} cells",
            f"median {median(cells.values()):.1%}, worst {cells[cell]:.1%} ({cell})",
        )

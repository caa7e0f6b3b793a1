"""Pólya's urn: the one family behind the tie, the bet, the posterior and the ballots to come."""

from math import ceil, floor, inf, log, sqrt
from typing import NamedTuple

import numpy as np

from audit.stats.probability.numerics import (
    Counts,
    Floats,
    log_falling,
    log_rising,
    log_ways,
    log_ways_each,
    summing_rule,
)

# What a draw does to the weight of its own kind.
REMOVE = -1  # Hypergeometric.
REPLACE = 0  # Binomial.
REINFORCE = 1  # Beta-binomial.

_NEGLIGIBLE = 9.0  # Standard deviations, past which terms no longer change a float.
_LONGEST_SUM = 6_000
_FEW_TERMS = 64  # Adding them all is quicker than finding where they die away.
_SHORT_SUM = 500  # Below this, each term is cheapest found from the one before.


def reach(mean: float, variance: float, lean: float, z: float) -> tuple[float, float]:
    """Return the counts z standard deviations each side of the mean, stretched on the long side.

    `lean` is the third central moment over the variance.
    """
    spread, stretch = z * sqrt(variance) + z / 4, z * z / 6 * lean
    return mean - spread + min(stretch, 0), mean + spread + max(stretch, 0)


class Urn(NamedTuple):
    """Two kinds of ballot, each drawn in proportion to its weight. Counts are of `ours`."""

    ours: float
    theirs: float
    step: int

    def after(self, w: int, l: int) -> "Urn":
        """The urn once w of ours and l of theirs have been drawn."""
        return Urn(self.ours + self.step * w, self.theirs + self.step * l, self.step)

    def log_sequence(self, w: int, l: int) -> float:
        """Return ln of the chance of drawing w of ours and l of theirs in one given order."""
        ours, theirs, step = self
        if step == REPLACE:
            if (w and not ours) or (l and not theirs):
                return -inf
            return sum(k * log(x / (ours + theirs)) for k, x in ((w, ours), (l, theirs)) if k)
        if step == REMOVE and (w > ours or l > theirs):
            return -inf
        product = log_rising if step == REINFORCE else log_falling
        return product(ours, w) + product(theirs, l) - product(ours + theirs, w + l)

    def support(self, draws: int) -> tuple[int, int]:
        if self.step == REMOVE:
            return max(0, ceil(draws - self.theirs)), min(draws, floor(self.ours))
        return (0 if self.theirs else draws), (draws if self.ours else 0)

    def mean(self, draws: int) -> float:
        return draws * self.ours / (self.ours + self.theirs) if draws else 0.0

    def variance(self, draws: int) -> float:
        ours, theirs, step = self
        total = ours + theirs
        if not draws or total + step <= 0:
            return 0.0
        return max(0.0, draws * ours * theirs / total**2 * (total + step * draws) / (total + step))

    def lean(self, draws: int) -> float:
        """Return the count's third central moment over its variance."""
        ours, theirs, step = self
        total = ours + theirs
        if total <= 0 or total + 2 * step <= 0:
            return 0.0
        return (theirs - ours) / total * (total + 2 * step * draws) / (total + 2 * step)

    def window(self, draws: int, z: float) -> tuple[int, int]:
        """Return the counts outside which lies about as little as outside ±z of a normal."""
        low, high = self._reach(draws, z)
        least, most = self.support(draws)
        return max(least, ceil(low)), min(most, floor(high))

    def _reach(self, draws: int, z: float) -> tuple[float, float]:
        return reach(self.mean(draws), self.variance(draws), self.lean(draws), z)

    def log_pmf(self, draws: int, counts: Floats) -> Floats:
        """Return ln of the chance of each count, all of which must be in the support."""
        ours, theirs, step = self
        rest = draws - counts
        if not draws or not ours or not theirs:
            return np.zeros_like(counts)
        if step == REINFORCE:
            both = log_ways_each(counts, ours - 1) + log_ways_each(rest, theirs - 1)
            return both - log_ways(draws, ours + theirs - 1)
        if step == REMOVE:
            both = log_ways_each(counts, ours - counts) + log_ways_each(rest, theirs - rest)
            return both - log_ways(draws, ours + theirs - draws)
        total = ours + theirs
        return log_ways_each(counts, rest) + counts * log(ours / total) + rest * log(theirs / total)

    def log_run(self, draws: int, first: int, last: int) -> Floats:
        """`log_pmf` for every count from first to last, each term found from the one before."""
        logs = np.empty(last - first + 1)
        logs[0] = log_ways(first, draws - first) + self.log_sequence(first, draws - first)
        np.log(self._ratios(draws, first, last), logs[1:])
        return np.add.accumulate(logs)

    def _ratios(self, draws: int, first: int, last: int) -> Floats:
        """Return P(k + 1) / P(k) for each count k from first to just before last."""
        ours, theirs, step = self
        k = np.arange(first, last, 1.0)
        rest = float(draws) - k
        gains: Floats | float = ours
        losses: Floats | float = theirs
        if step == REMOVE:
            gains, losses = ours - k, theirs + 1.0 - rest
        elif step == REINFORCE:
            gains, losses = ours + k, theirs - 1.0 + rest
        ratios: Floats = rest * gains / ((k + 1.0) * losses)
        return ratios

    def log_tail_over_term(self, draws: int, count: int) -> float:
        """Return ln[P(the count is at least this) / P(it is exactly this)]."""
        end = self.support(draws)[1] if draws - count < _FEW_TERMS else self._end(draws, count)
        if end <= count:
            return 0.0
        if end - count < _SHORT_SUM:
            logs = np.add.accumulate(np.log(self._ratios(draws, count, end)))
            return float(np.logaddexp.reduce(logs, initial=0.0))
        term = log_ways(count, draws - count) + self.log_sequence(count, draws - count)
        return float(self.log_tails(draws, count, count)[0]) - term

    def log_tails(self, draws: int, first: int, last: int) -> Floats:
        """Return ln P(count ≥ k) for each k from first to last, which must be in the support."""
        end = self._end(draws, last)
        beyond = -inf
        if end - last > _LONGEST_SUM:
            end, beyond = last, self.log_tail(draws, last + 1)
        logs = self.log_run(draws, first, end)
        if len(logs) < _SHORT_SUM and beyond == -inf:
            return np.logaddexp.accumulate(logs[::-1])[::-1][: last - first + 1]
        peak = max(logs.max(), beyond)
        terms = np.exp(logs[::-1] - peak)
        terms[0] += np.exp(beyond - peak) + 1e-300  # Never quite 0, so that it has a logarithm.
        tails: Floats = np.log(terms.cumsum()[::-1][: last - first + 1]) + peak
        return tails

    def log_tail(self, draws: int, count: int) -> float:
        """Return ln P(the count is at least this), at a cost that does not grow with the draws."""
        if count <= self.window(draws, _NEGLIGIBLE)[0]:
            return 0.0
        end = self._end(draws, count)
        if count > end:
            return -inf
        if end - count < _SHORT_SUM and self.ours and self.theirs:
            return float(np.logaddexp.reduce(self.log_run(draws, count, end)))
        points, weights = summing_rule(count, end)
        logs = self.log_pmf(draws, points)
        peak = float(logs.max())
        return peak + log(weights @ np.exp(logs - peak))

    def _end(self, draws: int, count: int) -> int:
        """Return where the terms from `count` upward have died away."""
        end = self._reach(draws, _NEGLIGIBLE)[1] + max(0, count - self.mean(draws))
        return min(ceil(end), self.support(draws)[1])

    def at_least(self, draws: int, count: int) -> float:
        """Return P(the count is at least this), summing whichever side is the smaller."""
        if count > self.mean(draws):
            return min(1.0, float(np.exp(self.log_tail(draws, count))))
        other = Urn(self.theirs, self.ours, self.step)
        return max(0.0, -float(np.expm1(other.log_tail(draws, draws - count + 1))))

    def at_least_by_draws(self, fewest: int, most: int, count: int) -> Floats:
        """`at_least` for each number of draws from fewest to most, in an urn that reinforces.

        Each further draw adds the chance that it is the one that reaches the count.
        """
        gains = np.zeros(most - fewest + 1)
        gains[0] = self.at_least(fewest, count)
        first = max(fewest, count - 1)
        if count > 0 and first < most:
            draws, before = np.arange(first, most, dtype=np.float64), count - 1
            one_short = (
                log_ways(before, self.ours - 1)
                + log_ways_each(draws - before, self.theirs - 1)
                - log_ways_each(draws, self.ours + self.theirs - 1)
            )
            next_is_ours = (self.ours + before) / (self.ours + self.theirs + draws)
            gains[first - fewest + 1 :] = np.exp(one_short) * next_is_ours
        return gains.cumsum()

    def sample(self, random: np.random.Generator, draws: int, trials: int) -> Counts:
        """Return simulated counts, from an urn that removes what is drawn."""
        if not self.ours or not self.theirs:
            return np.full(trials, draws if self.ours else 0)
        return random.hypergeometric(int(self.ours), int(self.theirs), draws, trials)

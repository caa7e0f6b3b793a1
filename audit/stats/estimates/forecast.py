"""A forecast of one vote share: a model's normal prior, updated by polls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import erfc, pi, sqrt
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.errors import AuditError

Floats = NDArray[np.float64]

LEAST_SD = 1e-6
LARGEST_POLL = 10**9
_DEPTH = 50.0  # The grid ends where the log density is this far below its peak.
_NODES = 96


class Poll(NamedTuple):
    yes: int  # Those who chose the candidate.
    asked: int


@dataclass(frozen=True)
class Estimate:
    """What is believed about the share."""

    mean: float
    sd: float
    win_probability: float  # That the share is above half.

    def normal_density(self, shares: Floats) -> Floats:
        density: Floats = np.exp(-(((shares - self.mean) / self.sd) ** 2) / 2)
        return density / (self.sd * sqrt(2 * pi))


@dataclass(frozen=True)
class Sampled(Estimate):
    """An estimate from Markov chains, with what says whether to trust it."""

    standard_error: float  # The Monte Carlo error of the mean.
    r_hat: float
    effective_sample_size: float
    divergences: int
    y_rep: tuple[tuple[int, int], ...]  # For each poll, the central 95% of its replicates.

    @property
    def converged(self) -> bool:
        return self.r_hat <= 1.01 and self.effective_sample_size >= 400 and not self.divergences


def _normal(mean: float, sd: float) -> Estimate:
    return Estimate(mean, sd, erfc((0.5 - mean) / (sd * sqrt(2))) / 2)


@dataclass(frozen=True)
class Forecast:
    """A share with a normal prior of this mean and standard deviation, and the polls taken.

    >>> round(Forecast(0.524, 0.041, [Poll(190, 400)]).exact.mean, 6)
    0.488289
    """

    mean: float
    sd: float
    polls: Sequence[tuple[int, int]] = ()

    def __post_init__(self) -> None:
        if not 0 < self.mean < 1:
            raise AuditError(
                f"The mean must be above 0 and below 1, such as 0.524, not {self.mean:g}."
            )
        if not LEAST_SD <= self.sd <= 1:
            raise AuditError(
                f"A standard deviation of {self.sd:g} is out of range: no forecast is certain.",
                f"Give one from {LEAST_SD:f} to 1, such as 0.041.",
            )
        for yes, asked in self.polls:
            whole = isinstance(yes, Integral) and isinstance(asked, Integral)
            if not (whole and 0 <= yes <= asked and 0 < asked <= LARGEST_POLL):
                raise AuditError(
                    f"A poll cannot find {yes:,} in {asked:,}.",
                    "Give those who chose the candidate, "
                    "then all who were asked (from 1 to 1 billion), as in 190/400.",
                )

    @property
    def prior(self) -> Estimate:
        return _normal(self.mean, self.sd)

    @cached_property
    def pooled(self) -> Poll:
        """The polls as one, which has the same binomial likelihood."""
        return Poll(sum(yes for yes, _ in self.polls), sum(asked for _, asked in self.polls))

    @cached_property
    def normal(self) -> Estimate | None:
        """The answer if each poll is taken as normal. A unanimous poll has no variance: None."""
        parts = [(self.mean, self.sd**-2)]
        for yes, asked in self.polls:
            if yes in (0, asked):
                return None
            parts.append((yes / asked, float(asked) ** 3 / yes / (asked - yes)))
        precision = sum(weight for _, weight in parts)
        return _normal(sum(mean * weight for mean, weight in parts) / precision, precision**-0.5)

    @cached_property
    def exact(self) -> Estimate:
        """The answer from the prior, cut to (0, 1), times the binomial likelihood."""
        shares, masses = self._grid
        chances = masses / masses.sum()
        mean = float(chances @ shares)
        above = min(1.0, float(chances[shares > 0.5].sum()))
        return Estimate(mean, sqrt(chances @ (shares - mean) ** 2), above)

    def density(self, shares: Floats) -> Floats:
        """Return the exact posterior's density."""
        density: Floats = np.exp(self._log_height(shares)) / self._grid[1].sum()
        return density

    @property
    def polling(self) -> Estimate:
        """Roughly where the likelihood lies: the mean and spread of a beta of the same shape."""
        yes, asked = self.pooled
        mean = (yes + 1) / (asked + 2)
        return _normal(mean, sqrt(mean * (1 - mean) / (asked + 3)))

    def likelihood(self, shares: Floats) -> Floats:
        """Return the polls' binomial likelihood, scaled to an area of 1."""
        from scipy.special import betaln, xlog1py, xlogy  # Only a plot needs these.

        yes, no = self.pooled.yes, self.pooled.asked - self.pooled.yes
        scaled: Floats = np.exp(xlogy(yes, shares) + xlog1py(no, -shares) - betaln(yes + 1, no + 1))
        return scaled

    def as_beta(self) -> tuple[float, float]:
        """Return the Beta(α, β) with the exact posterior's mean and variance."""
        if self.sd**2 >= self.mean * (1 - self.mean):
            raise AuditError(
                f"No share with a mean of {self.mean:g} can have a standard deviation of "
                f"{self.sd:g}.",
                f"Give one below {sqrt(self.mean * (1 - self.mean)):.3g}.",
            )
        mean, sd = self.exact.mean, self.exact.sd
        strength = mean * (1 - mean) / sd**2 - 1
        return mean * strength, (1 - mean) * strength

    @cached_property
    def _mode(self) -> float:
        yes, asked = self.pooled

        def rising(share: float) -> bool:
            return yes / share - (asked - yes) / (1 - share) > (share - self.mean) / self.sd**2

        return _last_true(rising, 1e-15, 1 - 1e-15)

    def _log_height(self, shares: Floats) -> Floats:
        """Return the log density less its peak. Worked from there, it keeps its digits."""
        (yes, asked), mode = self.pooled, self._mode
        step = shares - mode
        height = -step * (shares + mode - 2 * self.mean) / (2 * self.sd**2)
        with np.errstate(divide="ignore"):
            for count, change in ((yes, step / mode), (asked - yes, -step / (1 - mode))):
                if count:
                    height += count * np.log1p(change)
        return height

    @cached_property
    def _grid(self) -> tuple[Floats, Floats]:
        """Return Gauss–Legendre points and masses. The density is log-concave: it has one peak."""

        def within(share: float) -> bool:
            return bool(self._log_height(np.array([share]))[0] > -_DEPTH)

        low, high = (_last_true(within, self._mode, end) for end in (0.0, 1.0))
        edges = np.unique([low, self._mode, min(max(0.5, low), high), high])
        nodes, weights = np.polynomial.legendre.leggauss(_NODES)
        halves = np.diff(edges)[:, None] / 2
        shares = (edges[:-1, None] + halves * (1 + nodes)).ravel()
        return shares, (halves * weights).ravel() * np.exp(self._log_height(shares))


def _last_true(holds: Callable[[float], bool], start: float, end: float) -> float:
    """Return how far from `start` towards `end` something holds, which stops holding only once."""
    for _ in range(80):
        middle = (start + end) / 2
        start, end = (middle, end) if holds(middle) else (start, middle)
    return start


def answers_differ(forecast: Forecast) -> bool:
    """Whether the normal answer would mislead: off by a tenth of the spread, or by 1 in 100."""
    normal, exact = forecast.normal, forecast.exact
    if normal is None:
        return True
    apart = max(abs(normal.mean - exact.mean), abs(normal.sd - exact.sd))
    return apart > exact.sd / 10 or abs(normal.win_probability - exact.win_probability) > 0.01


def prior_conflict(forecast: Forecast) -> float:
    """Return how many standard deviations the polls lie from what the prior expected."""
    yes, asked = forecast.pooled
    if not asked:
        return 0.0
    spread = sqrt(forecast.sd**2 + forecast.mean * (1 - forecast.mean) / asked)
    return abs(yes / asked - forecast.mean) / spread

"""What a sample says about one candidate's total. It informs, but never decides, an audit."""

from collections.abc import Callable
from dataclasses import dataclass
from math import floor, inf, sqrt
from numbers import Integral
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from audit.errors import AuditError
from audit.stats.probability.numerics import Floats, first_reaching
from audit.stats.probability.urn import REINFORCE, Urn


@dataclass(frozen=True)
class Posterior:
    """The number of all `ballots` that are a candidate's, when `seen` of `drawn` were.

    The prior is BetaBin(ballots, α, β) and the sample is drawn without replacement, so the total
    less `seen` is BetaBin(ballots − drawn, α + seen, β + drawn − seen).

    >>> Posterior(50_000).update(200, 112).interval(0.95)
    (24538, 31347)
    """

    ballots: int
    drawn: int = 0
    seen: int = 0
    prior: tuple[float, float] = (1, 1)

    def __post_init__(self) -> None:
        _check_sample(self.ballots, self.drawn, self.seen)
        if len(self.prior) != 2 or not all(0 < weight < inf for weight in self.prior):
            raise AuditError(f"A prior is two numbers above 0, such as 1,1, not {self.prior}.")

    @property
    def unread(self) -> int:
        return self.ballots - self.drawn

    @property
    def urn(self) -> Urn:
        """The urn from which the unread ballots are believed to come."""
        return Urn(*self.prior, REINFORCE).after(self.seen, self.drawn - self.seen)

    def update(self, drawn: int, seen: int) -> "Posterior":
        """Return the posterior after `drawn` further ballots, `seen` of them the candidate's."""
        _check_sample(self.unread, drawn, seen)
        return Posterior(self.ballots, self.drawn + drawn, self.seen + seen, self.prior)

    def mean(self) -> float:
        return self.seen + self.urn.mean(self.unread)

    def std(self) -> float:
        return sqrt(self.urn.variance(self.unread))

    @overload
    def pmf(self, total: float) -> float: ...
    @overload
    def pmf(self, total: ArrayLike) -> Floats: ...
    def pmf(self, total: ArrayLike) -> float | Floats:
        """Return the chance that the candidate has exactly this total."""
        further = np.asarray(total, dtype=np.float64) - self.seen
        possible = (further >= 0) & (further <= self.unread) & (further == np.floor(further))
        chances = np.zeros(np.shape(further))
        chances[possible] = np.exp(self.urn.log_pmf(self.unread, np.asarray(further)[possible]))
        return chances if chances.ndim else float(chances)

    @overload
    def cdf(self, total: float) -> float: ...
    @overload
    def cdf(self, total: ArrayLike) -> Floats: ...
    def cdf(self, total: ArrayLike) -> float | Floats:
        """Return the chance that the candidate has this total or less."""
        ours, theirs, step = self.urn
        others = Urn(theirs, ours, step)
        return self._each(total, lambda most: others.at_least(self.unread, self.unread - most))

    @overload
    def sf(self, total: float) -> float: ...
    @overload
    def sf(self, total: ArrayLike) -> Floats: ...
    def sf(self, total: ArrayLike) -> float | Floats:
        """Return the chance that the candidate has more than this total."""
        return self._each(total, lambda most: self.urn.at_least(self.unread, most + 1))

    def ppf(self, chance: float) -> int:
        """Return the smallest possible total whose `cdf` reaches the chance."""
        _check_chance(chance)
        most = self.seen + self.unread
        if chance == 1 or not self.unread:
            return most
        from scipy.special import betaincinv  # Slow to import, and verifying does without it.

        ours, theirs, _ = self.urn
        # The beta's quantile, widened by the further spread of drawing the unread ballots.
        offset = float(betaincinv(ours, theirs, chance)) - ours / (ours + theirs)
        guess = self.mean() + offset * sqrt(self.unread * (self.unread + ours + theirs))
        reached = chance * (1 - 1e-12)  # A cdf that equals the chance must not miss by rounding.
        return first_reaching(lambda x: self.cdf(x) - reached, self.seen, most - 1, guess)

    def interval(self, confidence: float = 0.95) -> tuple[int, int]:
        """Return the central interval that holds the total with this chance."""
        _check_chance(confidence)
        return self.ppf((1 - confidence) / 2), self.ppf((1 + confidence) / 2)

    def _each(self, total: ArrayLike, tail: Callable[[int], float]) -> float | Floats:
        further = np.clip(np.asarray(total, dtype=np.float64) - self.seen, -1, self.unread)
        chances = np.reshape([tail(floor(x)) for x in np.ravel(further)], np.shape(further))
        return chances if chances.ndim else float(chances)


def _check_sample(ballots: int, drawn: int, seen: int) -> None:
    whole = all(isinstance(count, Integral) for count in (ballots, drawn, seen))
    if not whole or not 0 <= seen <= drawn <= ballots:
        raise AuditError(
            f"{seen} seen in {drawn} drawn from {ballots} ballots is impossible.",
            "Give whole numbers from 0 up, each no larger than the next.",
        )


def _check_chance(chance: float) -> None:
    if not 0 <= chance <= 1:
        raise AuditError(f"A chance is from 0 to 1, such as 0.95, not {chance}.")

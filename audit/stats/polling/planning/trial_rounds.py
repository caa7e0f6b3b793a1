"""The chance that a round clears the claims of several winners, by seeded trials."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from audit.contests.claims import Claim
from audit.stats.mixture import Mixture
from audit.stats.polling.planning.hurdles import Cap, Hurdle
from audit.stats.probability.numerics import Counts, Floats
from audit.stats.probability.trials import SEED, FreeDraws, averages
from audit.stats.probability.urn import REMOVE, Urn
from audit.stats.sides import Mask

_STANDARD_ERROR = 0.0014
_GRID = 512  # A winner's counts in a wider range than this are rounded to so many steps.
# The quicker kind of trial needs a chance that is smooth in the number drawn. That takes:
_ENOUGH_BALLOTS = 200  # this many drawn, and left (or behind the posterior),
_MOST_FOR_A_PAIR = 0.9  # and no claim that bears on more than this share of the ballots.


class TrialRounds:
    """Rounds of one size. `missing` yields their ballots not found, and `found` the others."""

    def __init__(
        self, claims: Mapping[Hurdle, list[Claim]], found: Mixture, missing: Urn, size: int
    ) -> None:
        self._missing, self._size = missing, size
        self._hurdles = list(claims)
        # Claims share their sides, so each distinct side is tallied once, in a row of its own.
        rows: dict[bytes, int] = {}
        self._claims = []
        for place, alike in enumerate(claims.values()):
            for claim in alike:
                sides = found.kinds.sides(claim)
                ours, theirs = (rows.setdefault(side.tobytes(), len(rows)) for side in sides)
                self._claims.append((place, ours, theirs))
        self._groups = found.grouped([np.frombuffer(side, dtype=np.bool_) for side in rows])
        self._random = np.random.default_rng(SEED)
        draws = size - missing.mean(size)
        behind = found.total - draws if found.step == REMOVE else found.total
        smooth = min(draws, behind) >= _ENOUGH_BALLOTS and all(
            hurdle.ours + hurdle.theirs <= _MOST_FOR_A_PAIR * hurdle.total for hurdle in claims
        )
        self._free = FreeDraws(self._groups, draws) if smooth else None

    def chance(self, cap_of: Callable[[Hurdle], Cap], first_alone: float) -> float:
        """Return the chance of clearing every claim, given that of clearing the first.

        Count the rounds that stop, or those that the other claims take away from the first:
        whichever are rarer, since they need fewer trials.
        """
        cap = cache(lambda place: cap_of(self._hurdles[place]))
        batches = (self._outcomes(trials, cap) for trials in self._groups.batch_sizes())
        stopped, spoilt = averages(batches, _STANDARD_ERROR, until=np.min).tolist()
        return float(np.clip(stopped if stopped <= spoilt else first_alone - spoilt, 0, 1))

    def _outcomes(self, trials: int, cap: Callable[[int], Cap]) -> Floats:
        missing = self._missing.sample(self._random, self._size, trials)
        if self._free:
            tallies, drawn = self._free.draw(self._random, trials)
            weights = self._free.weights(drawn, self._size - missing)
        else:
            tallies = self._groups.draw(self._random, self._size - missing)
            weights = np.ones(trials)
        wins = cache(lambda row: _on_a_grid(tallies[row]))
        against = tallies + missing.astype(tallies.dtype) if self._missing.ours else tallies

        def cleared(place: int, ours: int, theirs: int) -> Mask:
            grid, steps = wins(ours)
            most = cap(place)(grid).astype(against.dtype)
            within: Mask = against[theirs] <= most.take(steps, mode="clip")
            return within

        every = first = cleared(*self._claims[0])
        for claim in self._claims[1:]:
            if not every.any():
                break
            every = every & cleared(*claim)
        return np.array([every, first & ~every], dtype=np.float64) * weights


def _on_a_grid(counts: Floats) -> tuple[Floats, Counts]:
    """Return evenly spaced values, and the place among them that is nearest to each count."""
    low, high = int(counts.min()), int(counts.max())
    stride = (high - low) // _GRID // 2 * 2 + 1  # Odd, so that no count is halfway.
    steps = ((counts - (low - stride // 2)) / stride).astype(np.int64)
    return np.arange(low, high + stride, stride, dtype=np.float64), steps

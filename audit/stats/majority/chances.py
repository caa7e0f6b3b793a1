"""How likely one round is to confirm the majority, by seeded trials.

Each unit is taken to be drawn with its own chance, apart from the others, which makes the seats
independent. So a few hundred outcomes are worked out for each seat with pools, spread evenly over
what could happen there, and a trial picks one for each seat. Misread cards are rare, and are added
one by one.
"""

from functools import cached_property
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from audit.stats.comparison.position import log_wealth
from audit.stats.comparison.risk import ACCOUNTS, WEIGHTED
from audit.stats.majority.outcomes import NORMAL, OUTCOMES, log_kept, pool_outcomes
from audit.stats.majority.scores import PARTS
from audit.stats.majority.step import StakedRound
from audit.stats.probability.numerics import Counts, Floats

_SEED = 20240704
_LOG_STARTS = np.log([account.start for account in ACCOUNTS[WEIGHTED]])
_ERROR = 0.004  # The standard error at which a chance is good enough.
_MOMENTS = 33  # Through a round, at which the unread tickets are added up.
_FEWEST_BATCHES, _MOST_BATCHES = 2, 24
_ROUNDING = 3e-4  # Of a gain: more than whole tickets and stakes can take from it.
_FAR = 1e6  # A score that is never among the lowest.


class RoundTrials:
    def __init__(self, step: StakedRound, *, misread: bool) -> None:
        self._step, self._misread = step, misread
        standing = self._standing = step.standing
        self._dice = np.random.default_rng(_SEED)
        self._goal = -log(standing.limit)
        gains = step.stakes * standing.seats.leads
        gains[standing.in_pools == 0] *= 1 - _ROUNDING
        self._clean = standing.seats.scores + gains[..., None] * PARTS
        self._clean[~standing.claims] = _FAR
        self._chancy = (step.staked & (standing.in_pools > 0)).any()
        self._seat_gains = np.where(standing.claims, gains, _FAR).min(axis=1) * step.staked

    @cached_property
    def chance(self) -> float:
        passed = [self._passes(self._batch())]
        while len(passed) < _MOST_BATCHES and (self._chancy or self._misread):
            chance = float(np.mean(passed))
            error = sqrt(chance * (1 - chance) / (len(passed) * OUTCOMES))
            if error < _ERROR and len(passed) >= _FEWEST_BATCHES:
                break
            passed.append(self._passes(self._batch()))
        return float(np.mean(passed))

    def _passes(self, log_wealths: Floats) -> float:
        held = self._standing.log_peak >= self._goal
        return float(np.mean(log_wealths >= (0 if held else self._goal)))

    def _batch(self) -> Floats:
        """Return the logarithm of each trial's wealth, or of as much of it as confirms."""
        spare, playing = self._standing.spare, np.flatnonzero(~self._standing.settled)
        if len(playing) < spare:
            return np.full(OUTCOMES, _FAR)
        # Each seat starts at a different one of its outcomes, and goes round them all.
        starts = self._dice.integers(OUTCOMES, size=len(playing))
        scores = self._windows[:, playing, starts]
        pace = self._dice.permutation(NORMAL) * self._pace_spread
        if self._pace_spread > _ROUNDING / 10:
            gains = np.outer(PARTS, self._seat_gains[playing])
            scores += gains.astype(np.float32)[..., None] * pace.astype(np.float32)
        if self._misread and self._step.standing.seats.recorded.any():
            trials, seats, changes = self._slips()
            scores[:, np.searchsorted(playing, seats), trials] += changes.T
        # The smaller accounts matter only where the first is not enough by itself.
        log_wealths: Floats = _lowest_sums(scores[0], spare) + _LOG_STARTS[0]
        short = log_wealths < self._goal
        others = _lowest_sums(scores[1:, :, short], spare).T + _LOG_STARTS[1:]
        log_wealths[short] = log_wealth(np.column_stack([log_wealths[short], others]))
        return log_wealths

    @cached_property
    def _windows(self) -> NDArray[np.float32]:
        """By account, seat and start: the seat's score in each of its outcomes."""
        step, seats = self._step, self._standing.seats
        lowest = self._clean.min(axis=1) * seats.claims[:, :1]
        scores = np.repeat(lowest.T.astype(np.float32)[..., None], OUTCOMES, axis=2)
        # A seat whose cards are nearly all read has certain claims, and drops out.
        unread_room = np.einsum(
            "sk,skc->sc", seats.cards * np.exp(-step.card_rates), seats.card_rooms
        )
        slack = np.where(seats.claims, seats.leads - unread_room, _FAR)
        scores[:, step.staked & (slack > 0).all(axis=1)] = _FAR
        chancy = np.flatnonzero(step.staked & (self._standing.in_pools > 0))
        if len(chancy):
            found = pool_outcomes(step, chancy, self._clean, slack, self._dice, self._misread)
            scores[:, chancy] = np.minimum(found, _FAR)
        twice = np.concatenate([scores, scores], axis=2)
        return np.lib.stride_tricks.sliding_window_view(twice, OUTCOMES, axis=2)

    @cached_property
    def _pace_spread(self) -> float:
        """Return the standard deviation of the sum of 1/R, which depends on the units drawn."""
        rates, counts = self._step.rates_and_counts
        if not len(rates):
            return 0
        times = np.linspace(0, 1, _MOMENTS)[:, None]
        unread = np.exp(-rates * times)
        tickets = unread @ (rates * counts)
        usual = unread @ (rates**2 * counts) / tickets
        # A unit with more tickets than usual lowers R for all the later draws.
        later = np.cumsum(1 / tickets[::-1])[::-1] / len(times)
        effect = (rates - usual[:, None]) * later[:, None]
        variance = (effect**2 * unread * rates * counts).sum() / len(times)
        return min(sqrt(variance), 1 / 4)

    def _slips(self) -> tuple[Counts, Counts, Floats]:
        """Return the trials and seats with misread cards, and the changes by account."""
        step, standing, dice = self._step, self._standing, self._dice
        seats = standing.seats
        choices = seats.choices.sum(axis=1)
        # A card takes any choice, its own too, so the rate is raised to match.
        rates = standing.misread_rate * choices / np.maximum(choices - 1, 1) + standing.lost_rate
        expected = seats.cards * seats.recorded * -np.expm1(-step.card_rates) * rates[:, None]
        counts = dice.poisson(expected * OUTCOMES)
        seat, row = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape[1])
        read = seats.choice_rooms[seat, (dice.random(len(seat)) * choices[seat]).astype(np.int64)]
        found = dice.random(len(seat)) * rates[seat] >= standing.lost_rate
        overstatements = seats.card_rooms[seat, row] - read * found[:, None]
        changes = log_kept(step.stakes[seat] * overstatements, step.card_rates[seat, row, None])

        hits = dice.integers(OUTCOMES, size=len(seat)) * len(choices) + seat
        hit, places = np.unique(hits, return_inverse=True)
        trials, seat = np.divmod(hit, len(choices))
        after = self._clean[seat]
        np.add.at(after, places, changes)
        return trials, seat, after.min(axis=1) - self._clean[seat].min(axis=1)


def _lowest_sums(scores: NDArray[np.float32], spare: int) -> Floats:
    """Return each trial's sum of its d lowest scores, which are given by seat and then trial."""
    by_trial = scores.swapaxes(-1, -2).copy()
    by_trial.partition(spare - 1)
    sums: Floats = by_trial[..., :spare].sum(axis=-1, dtype=np.float64)
    return sums

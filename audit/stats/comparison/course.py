"""The chance that a round confirms a contest, where every card has a record and most are unread.

The wealth then follows almost the same course in every sample, and leaves it only at an error.
That takes a thousandth of the time of playing the round in full.
"""

from functools import cached_property
from math import ceil
from statistics import NormalDist

import numpy as np

from audit.stats.comparison.position import Position, log_wealth
from audit.stats.comparison.stock import Stock
from audit.stats.comparison.trials import SEED, TRIALS, step_ends
from audit.stats.probability.numerics import Counts, Floats

_FEWEST_TRIALS = 64
_CLOSE = 1e-3  # Of one unit.


class Course:
    """A round of one size, in which each class is used up at its expected pace."""

    def __init__(self, position: Position, stock: Stock, size: int) -> None:
        self._position, self._stock, self._size = position, stock, size
        self._ends = step_ends(size)
        self._lengths = np.diff(self._ends)
        middles = self._ends[:-1] + (self._lengths - 1) / 2
        unread = unread_after(stock.counts, stock.tickets, np.append(middles, size))
        self._rooms = unread[-1] @ stock.rooms
        self._tickets = unread[:-1] @ stock.tickets
        self._shares = unread[:-1] * stock.tickets / self._tickets[:, None]
        expected = position.stakes * position.leads[:, None] / self._tickets[:, None, None]
        self._pace = -np.log1p(-np.minimum(expected, 1 - _CLOSE))
        self._gains = self._pace * self._lengths[:, None, None]

    @cached_property
    def shortfall(self) -> float:
        """The log wealth that the weakest claim still lacks at the end, if nothing differs."""
        return float(np.max(self._position.log_goal - self._log_peaks))

    @cached_property
    def wealth_chance(self) -> float:
        """The chance that every claim is within the limit, if nothing differs."""
        # Each draw's tickets change R, and so the gain at every later draw.
        variances = (
            self._shares @ self._stock.tickets**2 - (self._shares @ self._stock.tickets) ** 2
        )
        effects = self._gains[:, :, 0] / self._tickets[:, None]
        later = effects[::-1].cumsum(axis=0)[::-1] - effects / 2
        spreads = np.sqrt((np.maximum(variances, 0) * self._lengths) @ later**2)
        margins = (self._log_peaks - self._position.log_goal) / np.maximum(spreads, 1e-12)
        margins[self._position.leads > self._rooms + _CLOSE] = np.inf
        margins[self._position.leads <= 0] = -np.inf
        return NormalDist().cdf(margins.min())

    @cached_property
    def errors(self) -> float:
        """The number of misread cards to expect."""
        return float(self._lengths @ self._shares @ self._stock.slip_chances.sum(axis=1))

    @cached_property
    def begun_chance(self) -> float:
        if self._position.begun:
            return 1.0
        return 1 - float(np.prod((self._shares @ (1 - self._stock.own)) ** self._lengths))

    def chance_after_errors(self) -> tuple[float, float]:
        """Return the chance of any error, and that of every claim being within the limit if so."""
        dice = np.random.default_rng(SEED)
        rate = min(self.errors / self._size, 1)
        any_error = 1 - (1 - rate) ** self._size
        if not any_error:
            return 0, 0
        # Trials are spent only on rounds with an error, so fewer give the same precision.
        trials = max(ceil(TRIALS * any_error**2), _FEWEST_TRIALS)
        position, stock = self._position, self._stock
        log_balances = np.tile(position.log_balances, (trials, 1, 1))
        log_peaks = np.tile(position.log_peaks, (trials, 1))
        leads = np.tile(position.leads, (trials, 1))
        jumps = position.log_slips(stock).reshape(-1, *position.stakes.shape)
        slips = stock.slips.reshape(-1, len(position.leads))

        luck = (np.arange(trials) + 0.5) / trials * any_error
        with np.errstate(divide="ignore"):
            wait = np.floor(np.log1p(-luck) / np.log1p(-rate)).astype(np.int64)
        playing, drawn = np.arange(trials), np.zeros(trials, dtype=np.int64)
        while len(playing):
            # The draws that agree raise the wealth, in proportion to the lead that is left.
            stop = np.minimum(drawn + wait, self._size)
            scale = (leads[playing] / np.maximum(position.leads, _CLOSE))[..., None]
            log_balances[playing] += scale * (self._gain_by(stop) - self._gain_by(drawn))
            log_peaks[playing] = np.maximum(log_peaks[playing], log_wealth(log_balances[playing]))

            erring = stop < self._size
            playing, stop, scale = playing[erring], stop[erring], scale[erring]
            step = self._step_of(stop)
            ways = self._ways(step, dice)
            log_balances[playing] += scale * self._pace[step] + jumps[ways]
            leads[playing] -= slips[ways]
            log_peaks[playing] *= log_wealth(log_balances[playing]) >= 0
            drawn, wait = stop + 1, dice.geometric(rate, len(playing)) - 1
        return any_error, float(position.settled(log_peaks, leads, self._rooms).all(axis=1).mean())

    @cached_property
    def _log_peaks(self) -> Floats:
        reached = log_wealth(self._position.log_balances + self._gains.sum(axis=0))
        settled = self._position.log_peaks >= self._position.log_goal
        return np.where(settled, np.inf, reached)

    def _step_of(self, drawn: Counts) -> Counts:
        return np.searchsorted(self._ends[1:-1], drawn, side="right")

    def _gain_by(self, drawn: Counts) -> Floats:
        """Return the accounts' log growth over this many draws, if none differs."""
        step = self._step_of(drawn)
        within = self._pace[step] * (drawn - self._ends[step])[:, None, None]
        gain: Floats = self._gains_before[step] + within
        return gain

    @cached_property
    def _gains_before(self) -> Floats:
        gains: Floats = self._gains.cumsum(axis=0) - self._gains
        return gains

    def _ways(self, steps: Counts, dice: np.random.Generator) -> Counts:
        """Pick a class and a way of misreading it, as one index, for an error in each step."""
        chances = (self._shares[..., None] * self._stock.slip_chances).reshape(
            len(self._shares), -1
        )
        ends = chances.ravel().cumsum().reshape(chances.shape)
        points = ends[steps, -1] - chances.sum(axis=1)[steps] * dice.random(len(steps))
        ways: Counts = np.searchsorted(ends.ravel(), points) % chances.shape[1]
        return ways


def unread_after(counts: Counts, tickets: Floats, draws: Floats) -> Floats:
    """Return the units of each class that are expected to be unread after each number of draws.

    A unit with t tickets is unread with chance exp(−t·s), and Newton's method finds s.
    """
    left = np.maximum(counts.sum() - draws, _CLOSE / 2)
    clock = draws / (counts @ tickets)
    while True:
        unread: Floats = np.exp(-np.outer(clock, tickets)) * counts.astype(np.float64)
        excess = unread.sum(axis=1) - left
        if excess.max() < _CLOSE / 2:
            return unread
        clock = clock + excess / (unread @ tickets)

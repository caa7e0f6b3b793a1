"""The chance that a round confirms a contest, by playing it many times over."""

from functools import cache
from itertools import pairwise
from math import sqrt

import numpy as np

from audit.stats.comparison.mock_draws import BLOCK, Effects, MockDraws, in_every_trial
from audit.stats.comparison.position import TINY, Position, log_wealth
from audit.stats.comparison.stock import Stock
from audit.stats.probability.numerics import Counts, Floats

TRIALS = 16_000  # A standard error of at most 0.004.
STEPS = 64  # A longer round is played several draws at a time.
SEED = 1  # Any will do. It is fixed so that a plan is the same on every run.

_ERROR = 0.003  # A standard error this small needs no further block.
_PLAINLY = 4  # Standard errors.
# A walk peaks lower than the Brownian motion through its points, by this many of its steps.
_OVERSHOOT = 0.5826


class Trials:
    """Rounds played up to a horizon. They give the chance for every size up to it.

    A chance near 0 or 1 is known sooner than one near a half, so blocks of trials are played only
    until it is known well enough. Each block has its own dice, so no answer depends on another.
    """

    def __init__(self, position: Position, stock: Stock, horizon: int, *, misread: bool) -> None:
        effects = Effects(position, stock, horizon, misread=misread)
        self._block = cache(lambda number: _Block(position, effects, number))

    def first_look(self, size: int) -> float:
        return self._block(0).confirmed_by(size) / BLOCK

    def chance(self, size: int, *, wanted: float = 0) -> float:
        """Return the chance. One that is plainly below the chance wanted is left rough."""
        confirmed = 0
        for number, played in enumerate(range(BLOCK, TRIALS + 1, BLOCK)):
            confirmed += self._block(number).confirmed_by(size)
            chance = confirmed / played
            error = sqrt(chance * (1 - chance) / played)
            if error <= _ERROR or chance + _PLAINLY * error < wanted:
                break
        return chance


class _Block:
    """Trials that are played together, and only as far as has been asked.

    The trials are each array's last axis, after any for accounts and for claims or classes.
    NumPy is many times faster along a long last axis.
    """

    def __init__(self, position: Position, effects: Effects, number: int) -> None:
        self._position, stock = position, effects.stock
        self._dice = np.random.default_rng([SEED, number])
        self._drawing = MockDraws(effects, self._dice)
        self._steps, self._drawn = pairwise(step_ends(effects.horizon).tolist()), 0
        self._tickets = np.full(BLOCK, stock.counts @ stock.tickets)
        self._rooms = in_every_trial(stock.counts @ stock.rooms)
        self._leads = in_every_trial(position.leads)
        self._log_balances = in_every_trial(position.log_balances.T)
        self._log_wealth = in_every_trial(log_wealth(position.log_balances))
        self._log_peaks = in_every_trial(position.log_peaks)
        self._begun = np.full(BLOCK, position.begun)
        self._confirmed = np.zeros(BLOCK, dtype=np.bool_)
        # The draws at which a trial became confirmed, and those at which one ceased to be.
        self._gained: list[float] = []
        self._lost: list[float] = []

    def confirmed_by(self, size: int) -> int:
        while self._drawn < size:
            start, self._drawn = next(self._steps)
            self._step(start, self._drawn - start)
        gained, lost = (
            np.count_nonzero(np.array(times) <= size) for times in (self._gained, self._lost)
        )
        return int(gained - lost)

    def _step(self, start: int, size: int) -> None:
        position, drawn = self._position, self._drawing.take(size)

        # Each draw's V′ and R are taken as they stand in the middle of the step.
        middle = (size - 1) / (2 * size)
        leads, tickets = self._leads - middle * drawn.found, self._tickets - middle * drawn.tickets
        expected = position.stakes.T[..., None] * (leads / tickets)
        gain = drawn.log_kept - size * np.log(np.maximum(1 - expected, TINY))
        gain[expected >= 1 - TINY] = 0
        self._log_balances += gain
        self._leads -= drawn.found
        self._rooms -= drawn.rooms
        self._tickets -= drawn.tickets
        self._begun |= drawn.own > 0

        before, self._log_wealth = self._log_wealth, log_wealth(self._log_balances, axis=0)
        high = self._highest(before, drawn.noise, size)
        rising = (self._log_peaks < position.log_goal) & (high >= position.log_goal)
        self._log_peaks = np.where(self._log_wealth < 0, 0, np.maximum(self._log_peaks, high))
        settled = position.settled(self._log_peaks, self._leads, self._rooms)
        confirmed = settled.all(axis=0) & self._begun

        if len(gained := np.flatnonzero(confirmed & ~self._confirmed)):
            before, high, rising = before[:, gained], high[:, gained], rising[:, gained]
            way = (position.log_goal - before) / np.maximum(high - before, TINY)
            part = np.where(rising.any(axis=0), (way * rising).max(axis=0), 1)
            self._gained += (start + _draws_into(size, part)).tolist()
        if withdrawn := np.count_nonzero(self._confirmed & ~confirmed):
            self._lost += (start + _draws_into(size, self._dice.random(withdrawn))).tolist()
        self._confirmed = confirmed

    def _highest(self, before: Floats, noise: Floats, size: int) -> Floats:
        """Return the greatest log wealth within a step, as the top of a Brownian bridge."""
        after = self._log_wealth
        if size == 1 or not noise.any():
            return after
        is_richest = self._log_balances == self._log_balances.max(axis=0)
        variance = (noise * is_richest).max(axis=0)
        luck = self._dice.exponential(size=BLOCK)
        top = (before + after + np.sqrt((after - before) ** 2 + 2 * variance * luck)) / 2
        highest: Floats = np.maximum(top - _OVERSHOOT * np.sqrt(variance / size), after)
        return highest


def _draws_into(size: int, parts: Floats) -> Floats:
    """Return the draw of a step, from 1, at which each of these parts of it is done."""
    draws: Floats = np.maximum(np.ceil(size * parts), 1)
    return draws


def step_ends(size: int) -> Counts:
    """Return the draws made before the first step, and after each."""
    return np.linspace(0, size, min(size, STEPS) + 1).round().astype(np.int64)

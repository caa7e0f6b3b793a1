"""The chance that a round confirms a contest, by playing it many times over."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from audit.stats.comparison.stock import Stock
from audit.stats.probability.numerics import Counts, Floats

TRIALS = 16_000  # A standard error of at most 0.004.
STEPS = 64  # A longer round is played several draws at a time.
SEED = 1  # Any will do. It is fixed so that a plan is the same on every run.

_BLOCK = 2000
_ERROR = 0.003  # A standard error this small needs no further block.
_PLAINLY = 4  # Standard errors.
_ONE_BY_ONE = 4  # Up to this many draws, that is the quicker way to take them.
_TINY = 1e-9
_LOG_PLENTY = 300  # Wealth beyond this makes no difference, and would overflow.
# A walk peaks lower than the Brownian motion through its points, by this many of its steps.
_OVERSHOOT = 0.5826

Flags = NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class Position:
    """The claims that may hold a contest up, as a round opens. Arrays have a row for each."""

    stakes: Floats  # With a column for each account.
    leads: Floats
    log_balances: Floats  # With a column for each account.
    log_peaks: Floats
    log_goal: float
    begun: bool

    def log_kept(self, overstatements: Floats, tickets: Floats) -> Floats:
        """Return ln(1 − β·e/t), with the accounts as a further axis."""
        kept = 1 - self.stakes * (overstatements / tickets)[..., None]
        return np.log(np.maximum(kept, _TINY))

    def log_slips(self, stock: Stock) -> Floats:
        """Return what each way of misreading each class adds to `log_kept`."""
        right, tickets = stock.overstatements[:, None], stock.tickets[:, None, None]
        return self.log_kept(right + stock.slips, tickets) - self.log_kept(right, tickets)

    def settled(self, log_peaks: Floats, leads: Floats, rooms: Floats) -> Flags:
        """Return whether each claim's risk is within the limit."""
        return (leads > rooms + _TINY) | ((log_peaks >= self.log_goal) & (leads > _TINY))


def log_wealth(log_balances: Floats, axis: int = -1) -> Floats:
    """Add up the accounts, which lie along this axis."""
    balances = np.exp(np.clip(log_balances, -_LOG_PLENTY, _LOG_PLENTY))
    wealth: Floats = np.log(sum(np.moveaxis(balances, axis, 0)))
    return wealth


class Trials:
    """Rounds played up to a horizon. They give the chance for every size up to it.

    A chance near 0 or 1 is known sooner than one near a half, so blocks of trials are played only
    until it is known well enough. Each block has its own dice, so no answer depends on another.
    """

    def __init__(self, position: Position, stock: Stock, horizon: int, *, misread: bool) -> None:
        self._block = cache(lambda number: _Block(position, stock, horizon, misread, number))

    def first_look(self, size: int) -> float:
        return self._block(0).confirmed_by(size) / _BLOCK

    def chance(self, size: int, *, wanted: float = 0) -> float:
        """Return the chance. One that is plainly below the chance wanted is left rough."""
        confirmed = 0
        for number, played in enumerate(range(_BLOCK, TRIALS + 1, _BLOCK)):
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

    def __init__(
        self, position: Position, stock: Stock, horizon: int, misread: bool, number: int
    ) -> None:
        self._position, self._stock, self._misread = position, stock, misread
        self._dice = np.random.default_rng([SEED, number])
        self._steps, self._drawn = pairwise(step_ends(horizon).tolist()), 0
        self._log_kept = position.log_kept(stock.overstatements, stock.tickets[:, None]).T
        self._unread = _in_every_trial(stock.counts)
        self._leads = _in_every_trial(position.leads)
        self._log_balances = _in_every_trial(position.log_balances.T)
        self._log_wealth = _in_every_trial(log_wealth(position.log_balances))
        self._log_peaks = _in_every_trial(position.log_peaks)
        self._begun = np.full(_BLOCK, position.begun)
        self._confirmed = np.zeros(_BLOCK, dtype=np.bool_)
        # The draws at which a trial became confirmed, and those at which one ceased to be.
        self._gained: list[Floats] = []
        self._lost: list[Floats] = []

    def confirmed_by(self, size: int) -> int:
        while self._drawn < size:
            start, self._drawn = next(self._steps)
            self._step(start, self._drawn - start)
        gained, lost = (
            np.count_nonzero(np.concatenate(times) <= size) for times in (self._gained, self._lost)
        )
        return int(gained - lost)

    def _step(self, start: int, size: int) -> None:
        position, stock = self._position, self._stock
        tickets_before = stock.tickets @ self._unread
        drawn = self._draw(size)
        found, kept, noise = self._read(drawn, size)

        # Each draw's V′ and R are taken as they stand in the middle of the step.
        middle = (size - 1) / (2 * size)
        tickets = tickets_before - middle * (stock.tickets @ drawn)
        expected = position.stakes.T[..., None] * ((self._leads - middle * found) / tickets)
        gain = kept - size * np.log(np.maximum(1 - expected, _TINY))
        self._log_balances += gain * (expected < 1 - _TINY)
        self._leads -= found
        self._begun |= stock.own @ drawn > 0

        before, self._log_wealth = self._log_wealth, log_wealth(self._log_balances, axis=0)
        high = self._highest(before, noise, size)
        rising = (self._log_peaks < position.log_goal) & (high >= position.log_goal)
        self._log_peaks = np.where(self._log_wealth < 0, 0, np.maximum(self._log_peaks, high))
        settled = position.settled(self._log_peaks, self._leads, stock.rooms.T @ self._unread)
        confirmed = settled.all(axis=0) & self._begun

        way = (position.log_goal - before) / np.maximum(high - before, _TINY)
        part = np.where(rising.any(axis=0), (way * rising).max(axis=0), 1)
        self._gained.append(start + _draws_into(size, part[confirmed & ~self._confirmed]))
        withdrawn = np.count_nonzero(self._confirmed & ~confirmed)
        self._lost.append(start + _draws_into(size, self._dice.random(withdrawn)))
        self._confirmed = confirmed

    def _draw(self, size: int) -> Floats:
        """Take units from the unread, and return how many of each class."""
        before = self._unread.copy()
        if size <= _ONE_BY_ONE:
            for _ in range(size):
                self._take_one()
        else:
            self._take_many(size)
        return before - self._unread

    def _take_one(self) -> None:
        ends = self._unread * self._stock.tickets[:, None]
        for earlier, row in pairwise(ends):  # Far quicker than cumsum down the first axis.
            row += earlier
        picked = (ends <= self._dice.random(_BLOCK) * ends[-1]).sum(axis=0)
        self._unread[picked, np.arange(_BLOCK)] -= 1

    def _take_many(self, size: int) -> None:
        wanted = np.full(_BLOCK, size)
        while len(short := np.flatnonzero(wanted)):
            unread = self._unread.T[short]
            tickets = unread * self._stock.tickets
            picked = self._dice.multinomial(wanted[short], tickets / tickets.sum(axis=1)[:, None])
            picked = np.minimum(picked, unread.astype(np.int64))
            self._unread.T[short] = unread - picked
            wanted[short] -= picked.sum(axis=1)

    def _read(self, drawn: Floats, size: int) -> tuple[Floats, Floats, Floats]:
        """Return the sums of e and of ln(1 − β·e/t), and the variance of the second's walk."""
        stock = self._stock
        found = stock.overstatements.T @ drawn
        kept, noise = self._log_kept @ drawn, self._log_kept**2 @ drawn
        if not self._misread:
            return found, kept, noise
        rates = stock.slip_chances.sum(axis=1)
        wrong = self._dice.binomial(drawn.astype(np.int64), np.minimum(rates, 1)[:, None])
        log_slips = self._position.log_slips(stock)
        # Rare errors are jumps, and only common ones make the wealth wander within a step.
        common = wrong.sum() > _BLOCK and size > 1
        for place in np.flatnonzero(wrong.any(axis=1)):
            hit = np.flatnonzero(wrong[place])
            chances = stock.slip_chances[place] / rates[place]
            ways = self._dice.multinomial(wrong[place, hit], chances).T.astype(np.float64)
            found[:, hit] += stock.slips[place].T @ ways
            kept[..., hit] += log_slips[place].T @ ways
            if common:
                noise[..., hit] += log_slips[place].T ** 2 @ ways
        return found, kept, noise

    def _highest(self, before: Floats, noise: Floats, size: int) -> Floats:
        """Return the greatest log wealth within a step, as the top of a Brownian bridge."""
        after = self._log_wealth
        if size == 1 or not noise.any():
            return after
        richest = self._log_balances.argmax(axis=0)
        variance = np.take_along_axis(noise, richest[None], axis=0)[0]
        luck = self._dice.exponential(size=_BLOCK)
        top = (before + after + np.sqrt((after - before) ** 2 + 2 * variance * luck)) / 2
        highest: Floats = np.maximum(top - _OVERSHOOT * np.sqrt(variance / size), after)
        return highest


def _in_every_trial(values: Floats | Counts) -> Floats:
    return np.repeat(values.astype(np.float64)[..., None], _BLOCK, axis=-1)


def _draws_into(size: int, parts: Floats) -> Floats:
    """Return the draw of a step, from 1, at which each of these parts of it is done."""
    draws: Floats = np.maximum(np.ceil(size * parts), 1)
    return draws


def step_ends(size: int) -> Counts:
    """Return the draws made before the first step, and after each."""
    return np.linspace(0, size, min(size, STEPS) + 1).round().astype(np.int64)

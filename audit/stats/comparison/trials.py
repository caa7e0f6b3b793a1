"""The chance that a round confirms a contest, by playing it many times over."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from audit.stats.comparison.stock import Stock
from audit.stats.probability.numerics import Counts, Floats

TRIALS = 16_000  # A standard error of at most 0.004.
STEPS = 64  # A longer round is played several draws at a time.
SEED = 1  # Any will do. It is fixed so that a plan is the same on every run.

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


def log_wealth(log_balances: Floats) -> Floats:
    balances = np.exp(np.clip(log_balances, -_LOG_PLENTY, _LOG_PLENTY))
    wealth: Floats = np.log(balances @ np.ones(balances.shape[-1]))
    return wealth


class Trials:
    """Rounds played up to a horizon. They give the chance for every size up to it."""

    def __init__(
        self, position: Position, stock: Stock, horizon: int, *, misread: bool, trials: int = TRIALS
    ) -> None:
        self._position, self._stock, self._misread, self._trials = position, stock, misread, trials
        self._dice = np.random.default_rng(SEED)
        self._unread = np.tile(stock.counts, (trials, 1))
        self._leads = np.tile(position.leads, (trials, 1))
        self._log_balances = np.tile(position.log_balances, (trials, 1, 1))
        self._log_wealth = log_wealth(self._log_balances)
        self._log_peaks = np.tile(position.log_peaks, (trials, 1))
        self._begun = np.full(trials, position.begun)
        self._confirmed = np.zeros(trials, dtype=np.bool_)
        # The draws at which a trial became confirmed, and those at which one ceased to be.
        self._gained: list[Floats] = []
        self._lost: list[Floats] = []
        for start, end in pairwise(step_ends(horizon).tolist()):
            self._step(start, end - start)

    def chance(self, size: int) -> float:
        gained, lost = (
            np.count_nonzero(np.concatenate(times) <= size) for times in (self._gained, self._lost)
        )
        return float(gained - lost) / self._trials

    def _step(self, start: int, size: int) -> None:
        position, stock = self._position, self._stock
        tickets_before = self._unread @ stock.tickets
        drawn = self._draw(size)
        found, kept, noise = self._read(drawn, size)

        # Each draw's V′ and R are taken as they stand in the middle of the step.
        middle = (size - 1) / (2 * size)
        tickets = tickets_before - middle * (drawn @ stock.tickets)
        expected = position.stakes * ((self._leads - middle * found) / tickets[:, None])[..., None]
        gain = kept - size * np.log(np.maximum(1 - expected, _TINY))
        self._log_balances += np.where(expected < 1 - _TINY, gain, 0)
        self._leads -= found
        self._begun |= drawn @ stock.own > 0

        before, self._log_wealth = self._log_wealth, log_wealth(self._log_balances)
        high = self._highest(before, noise, size)
        rising = (self._log_peaks < position.log_goal) & (high >= position.log_goal)
        self._log_peaks = np.where(self._log_wealth < 0, 0, np.maximum(self._log_peaks, high))
        settled = position.settled(self._log_peaks, self._leads, self._unread @ stock.rooms)
        confirmed = settled.all(axis=1) & self._begun

        way = (position.log_goal - before) / np.maximum(high - before, _TINY)
        part = np.where(rising.any(axis=1), (way * rising).max(axis=1), 1)
        self._gained.append(start + np.ceil(size * part[confirmed & ~self._confirmed]))
        withdrawn = np.count_nonzero(self._confirmed & ~confirmed)
        self._lost.append(start + np.ceil(size * self._dice.random(withdrawn)))
        self._confirmed = confirmed

    def _draw(self, size: int) -> Counts:
        """Take units from the unread, and return how many of each class."""
        before = self._unread.copy()
        wanted = np.full(self._trials, size)
        while len(short := np.flatnonzero(wanted)):
            tickets = self._unread[short] * self._stock.tickets
            picked = self._dice.multinomial(wanted[short], tickets / tickets.sum(axis=1)[:, None])
            picked = np.minimum(picked, self._unread[short])
            self._unread[short] -= picked
            wanted[short] -= picked.sum(axis=1)
        return before - self._unread

    def _read(self, drawn: Counts, size: int) -> tuple[Floats, Floats, Floats]:
        """Return the sums of e and of ln(1 − β·e/t), and the variance of the second's walk."""
        position, stock = self._position, self._stock
        right = position.log_kept(stock.overstatements, stock.tickets[:, None])
        found = drawn @ stock.overstatements
        kept, noise = np.tensordot(drawn, right, 1), np.tensordot(drawn, right**2, 1)
        if not self._misread:
            return found, kept, noise
        rates = stock.slip_chances.sum(axis=1)
        wrong = self._dice.binomial(drawn, np.minimum(rates, 1))
        log_slips = position.log_slips(stock)
        # Rare errors are jumps, and only common ones make the wealth wander within a step.
        common = wrong.mean() * len(rates) > 1 and size > 1
        for place in np.flatnonzero(wrong.any(axis=0)):
            hit = np.flatnonzero(wrong[:, place])
            ways = self._dice.multinomial(
                wrong[hit, place], stock.slip_chances[place] / rates[place]
            )
            found[hit] += ways @ stock.slips[place]
            kept[hit] += np.tensordot(ways, log_slips[place], 1)
            if common:
                noise[hit] += np.tensordot(ways, log_slips[place] ** 2, 1)
        return found, kept, noise

    def _highest(self, before: Floats, noise: Floats, size: int) -> Floats:
        """Return the greatest log wealth within a step, as the top of a Brownian bridge."""
        after = self._log_wealth
        if size == 1 or not noise.any():
            return after
        richest = self._log_balances.argmax(axis=-1)[..., None]
        variance = np.take_along_axis(noise, richest, axis=-1)[..., 0]
        luck = self._dice.exponential(size=(self._trials, 1))
        top = (before + after + np.sqrt((after - before) ** 2 + 2 * variance * luck)) / 2
        highest: Floats = np.maximum(top - _OVERSHOOT * np.sqrt(variance / size), after)
        return highest


def step_ends(size: int) -> Counts:
    """Return the draws made before the first step, and after each."""
    return np.linspace(0, size, min(size, STEPS) + 1).round().astype(np.int64)

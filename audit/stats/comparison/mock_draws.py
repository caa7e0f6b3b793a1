"""Drawing and reading units in a block of trials at once. The trials are each array's last axis."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from audit.stats.comparison.position import Position
from audit.stats.comparison.stock import Stock
from audit.stats.probability.numerics import Counts, Floats

BLOCK = 2000

_ONE_BY_ONE = 4  # Up to this many draws, that is the quicker way to take them.
_FEW_ERRORS = 16  # In a trial's step. Up to this many, they too are quicker one by one.
_SMALL_PART = 0.05  # Of the tickets. A round that takes less hardly changes what is left.
_RARE = 0.02  # Errors at a lower rate may be played apart from the units that they are on.
_READY_STEPS = 8 * BLOCK
_READY_SEED = 2


class StepTotals(NamedTuple):
    """Sums over the units of one step."""

    tickets: Floats
    own: Floats  # The units inside the contest.
    rooms: Floats  # With a row for each claim.
    found: Floats  # Of e, likewise.
    log_kept: Floats  # Of ln(1 − β·e/t), by account and claim.
    noise: Floats  # The variance of that sum's walk.


class Effects:
    """What one unit of each class, and each way of misreading it, adds to a step's totals."""

    def __init__(self, position: Position, stock: Stock, horizon: int, *, misread: bool) -> None:
        self.stock, self.horizon = stock, horizon
        log_kept = position.log_kept(stock.overstatements, stock.tickets[:, None]).T
        columns = stock.tickets, stock.own, stock.rooms.T, stock.overstatements.T
        self._by_class = StepTotals(*map(np.ascontiguousarray, (*columns, log_kept, log_kept**2)))
        self.log_slips = position.log_slips(stock)
        self.slip_chances = stock.slip_chances if misread else np.zeros_like(stock.slip_chances)
        self.error_rates = self.slip_chances.sum(axis=1)
        self.shares = stock.counts * stock.tickets / (stock.counts @ stock.tickets)
        self.error_rate = float(self.shares @ self.error_rates)
        self._ready: dict[int, StepTotals] = {}

    @cached_property
    def pools_last(self) -> bool:
        """Whether there are pools, and the round leaves them much as they were."""
        stock = self.stock
        taken = self.horizon * (self.shares @ stock.tickets) / (stock.counts @ stock.tickets)
        return bool(stock.overstatements.any() and taken <= _SMALL_PART)

    def totals(self, drawn: Floats) -> StepTotals:
        """Return the totals for so many units of each class, if the records are right."""
        return StepTotals(*(each @ drawn for each in self._by_class))

    def totals_of_one(self, classes: Counts) -> StepTotals:
        return StepTotals(*(each.take(classes, axis=-1) for each in self._by_class))

    def ready_steps(self, size: int) -> StepTotals:
        """Return many steps drawn with replacement, which all the trials then pick from."""
        if size not in self._ready:
            drawn = np.random.default_rng(_READY_SEED).multinomial(size, self.shares, _READY_STEPS)
            # Blocks take slices. The first steps come again, so all are taken equally often.
            steps = self.totals(np.vstack([drawn, drawn[:BLOCK]], dtype=np.float64).T)
            # Any luck in their mean would come again at every step, so it is taken out.
            luck = self._by_class.log_kept @ (drawn.mean(axis=0) - size * self.shares)
            # What a pool's drawn cards overstate, its unread cards understate. The two cancel in
            # the wealth, so with replacement neither is counted.
            self._ready[size] = steps._replace(
                log_kept=steps.log_kept - luck[..., None], found=np.zeros_like(steps.found)
            )
        return self._ready[size]


class MockDraws:
    """The unread units in each trial of a block."""

    def __init__(self, effects: Effects, dice: np.random.Generator) -> None:
        self._effects, self._stock, self._dice = effects, effects.stock, dice
        self._unread = in_every_trial(self._stock.counts)

    def take(self, size: int) -> StepTotals:
        effects = self._effects
        if effects.pools_last and effects.error_rate <= min(_RARE, _FEW_ERRORS / size):
            return self._ready_step(size)
        if size == 1:
            return self._single_step()
        before = self._unread.copy()
        if size <= _ONE_BY_ONE:
            for _ in range(size):
                self._take_one()
        else:
            self._take_many(size)
        drawn = before - self._unread
        step = effects.totals(drawn)
        if effects.error_rate:
            self._misread(step, drawn, size)
        return step

    def _ready_step(self, size: int) -> StepTotals:
        effects, dice = self._effects, self._dice
        first = dice.integers(_READY_STEPS)
        ready = effects.ready_steps(size)
        step = StepTotals(*(each[..., first : first + BLOCK] for each in ready))
        if errors := dice.binomial(size * BLOCK, effects.error_rate):
            step = StepTotals(*(each.copy() for each in step))
            by_class = effects.shares * effects.error_rates / effects.error_rate
            classes = np.repeat(np.arange(len(by_class)), dice.multinomial(errors, by_class))
            self._add_errors(step, classes, dice.integers(BLOCK, size=errors), size)
        return step

    def _single_step(self) -> StepTotals:
        effects, classes = self._effects, self._take_one()
        step = effects.totals_of_one(classes)
        if effects.error_rate:
            trials = np.flatnonzero(self._dice.random(BLOCK) < effects.error_rates[classes])
            self._add_errors(step, classes[trials], trials, 1)
        return step

    def _take_one(self) -> Counts:
        """Take one unit in each trial, and return its class."""
        ends = self._unread * self._stock.tickets[:, None]
        for row in range(1, len(ends)):  # Far quicker than cumsum down the first axis.
            ends[row] += ends[row - 1]
        picked: Counts = (ends <= self._dice.random(BLOCK) * ends[-1]).sum(axis=0)
        self._unread[picked, np.arange(BLOCK)] -= 1
        return picked

    def _take_many(self, size: int) -> None:
        wanted = np.full(BLOCK, size)
        while len(short := np.flatnonzero(wanted)):
            unread = self._unread.T[short]
            tickets = unread * self._stock.tickets
            picked = self._dice.multinomial(wanted[short], tickets / tickets.sum(axis=1)[:, None])
            picked = np.minimum(picked, unread.astype(np.int64))
            self._unread.T[short] = unread - picked
            wanted[short] -= picked.sum(axis=1)

    def _misread(self, step: StepTotals, drawn: Floats, size: int) -> None:
        classes, trials = np.divmod(np.flatnonzero(drawn > 0), BLOCK)
        rates = np.minimum(self._effects.error_rates, 1)
        wrong = self._dice.binomial(drawn[classes, trials].astype(np.int64), rates[classes])
        if wrong.sum() <= _FEW_ERRORS * BLOCK:
            self._add_errors(step, classes.repeat(wrong), trials.repeat(wrong), size)
            return
        for place in np.unique(classes[wrong > 0]):
            own = (classes == place) & (wrong > 0)
            self._add_many_errors(step, place, trials[own], wrong[own])

    def _add_errors(self, step: StepTotals, classes: Counts, trials: Counts, size: int) -> None:
        """Misread one unit of each of these classes, each in its trial."""
        effects = self._effects
        ends = effects.slip_chances.cumsum(axis=1).T.take(classes, axis=1)
        ways = (ends <= self._dice.random(len(classes)) * ends[-1]).sum(axis=0)
        log_slips = effects.log_slips[classes, ways].T
        _add_by_trial(step.found, self._stock.slips[classes, ways].T, trials)
        _add_by_trial(step.log_kept, log_slips, trials)
        # Rare errors are jumps, and only common ones make the wealth wander within a step.
        if len(trials) > BLOCK and size > 1:
            _add_by_trial(step.noise, log_slips**2, trials)

    def _add_many_errors(self, step: StepTotals, place: int, trials: Counts, wrong: Counts) -> None:
        effects = self._effects
        chances = effects.slip_chances[place] / effects.error_rates[place]
        ways = self._dice.multinomial(wrong, chances).T.astype(np.float64)
        step.found[:, trials] += self._stock.slips[place].T @ ways
        step.log_kept[..., trials] += effects.log_slips[place].T @ ways
        step.noise[..., trials] += effects.log_slips[place].T ** 2 @ ways


def _add_by_trial(totals: Floats, amounts: Floats, trials: Counts) -> None:
    for row in np.ndindex(totals.shape[:-1]):
        totals[row] += np.bincount(trials, amounts[row], BLOCK)


def in_every_trial(values: Floats | Counts) -> Floats:
    return np.repeat(values.astype(np.float64)[..., None], BLOCK, axis=-1)

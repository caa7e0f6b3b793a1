"""How likely a round is to confirm one contest, and how large it must be."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, log

import numpy as np

from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.course import Course, unread_after
from audit.stats.comparison.kinds import Pool, WholeBatch
from audit.stats.comparison.misreading import DEFAULT_ERROR_RATE, error_rates
from audit.stats.comparison.position import Position, log_wealth
from audit.stats.comparison.scores import ballots_in
from audit.stats.comparison.stock import TicketGroup, take_stock
from audit.stats.comparison.trials import STEPS, Trials
from audit.stats.probability.numerics import first_reaching

_CHANCE_WITH_RECORDS, _CHANCE_WITH_POOLS = 0.99, 0.9
_MOST_CLAIMS = 6  # A plan follows the weakest claims: at most this many,
_OUTPACING = 4  # and none that needs less than the weakest's draws divided by this.
_FEW_UNITS = 1000  # With fewer unread, which ones are drawn matters, so rounds are played in full.
_MANY_ERRORS = 40  # With more in a round, playing it in full is the quicker way.
_STRIDE = 1.25  # By which a size is raised, in looking for one that is enough.
_SURE = 0.002  # A chance this near to 0 or 1 needs no closer look.


class ComparisonPlanner:
    """Plans one contest's next round, under a lottery that other contests may share.

    Sizes count all the lottery's draws. Chances are good to 0.01, and the same on every run.
    """

    def __init__(
        self,
        comparison: Comparison,
        stakes: Sequence[Fraction],
        groups: Sequence[TicketGroup],
        error_rate: float = DEFAULT_ERROR_RATE,
    ) -> None:
        self.unread = sum(group.units for group in groups)
        self._comparison, self._groups = comparison, groups
        self._pools = any(isinstance(group.kind, Pool) for group in groups)
        self._batches = any(isinstance(group.kind, WholeBatch) for group in groups)
        self._steady = not self._pools and not self._batches and self.unread > _FEW_UNITS
        self._courses: dict[int, Course] = {}
        self._trials: dict[tuple[int, bool], Trials] = {}
        if self.unread:
            weakest = _weakest_claims(comparison, stakes)
            claims = [comparison.contest.claims[number] for number in weakest]
            self._position = _position(comparison, stakes, weakest)
            self._stock = take_stock(
                comparison, claims, groups, error_rates(comparison, error_rate)
            )

    @property
    def default_chance(self) -> float:
        return _CHANCE_WITH_POOLS if self._pools else _CHANCE_WITH_RECORDS

    def chance(self, size: int) -> float:
        """Return the chance that the contest then stands confirmed, if the records are right."""
        return self._chance(size, wanted=0)

    def _chance(self, size: int, wanted: float) -> float:
        size = min(size, self.unread)
        if size < 1:
            return float(self._comparison.confirmed)
        if self._steady:
            course = self._course(size)
            if size > STEPS or not _SURE < course.wealth_chance < 1 - _SURE:
                return course.wealth_chance * course.begun_chance
        return self._played(size, misread=False).chance(size, wanted=wanted)

    def misread_chance(self, size: int) -> float:
        """Return the same chance if ballots are misread, and lost, at the rates to be expected."""
        size = min(size, self.unread)
        if size < 1:
            return float(self._comparison.confirmed)
        if not self._steady or self._course(size).errors > _MANY_ERRORS:
            return self._played(size, misread=True).chance(size)
        course = self._course(size)
        any_error, despite_it = course.chance_after_errors()
        return (1 - any_error) * self.chance(size) + any_error * despite_it * course.begun_chance

    def size_for(self, chance: float) -> int | None:
        """Return the smallest round with this chance if the records are right, if there is one."""
        if not self.unread or self._comparison.hopeless:
            return None
        guess = self._steady_guess() if self._steady else self._pilot_guess(chance)
        return _nearest_reaching(
            lambda size: self._chance(size, chance) >= chance, guess, self.unread
        )

    def ballots(self, size: int) -> int:
        """Return the contest's ballots that a round of this many batches is expected to hold."""
        size = min(size, self.unread)
        if not self._batches or size < 1:
            return max(size, 0)
        counts, tickets = np.array([(group.units, group.tickets) for group in self._groups]).T
        drawn = counts - unread_after(counts, tickets.astype(np.float64), np.array([size]))[0]
        return round(float(drawn @ [ballots_in(group.kind) for group in self._groups]))

    def _course(self, size: int) -> Course:
        if size not in self._courses:
            self._courses[size] = Course(self._position, self._stock, size)
        return self._courses[size]

    def _played(self, size: int, *, misread: bool) -> Trials:
        key = self._horizon(size), misread
        if key not in self._trials:
            self._trials[key] = Trials(self._position, self._stock, key[0], misread=misread)
        return self._trials[key]

    def _horizon(self, size: int) -> int:
        """Sizes up to the same power of 2 share their trials, as do all played draw by draw."""
        return min(max(1 << (size - 1).bit_length(), STEPS), self.unread)

    def _first_guess(self) -> int:
        """Return the draws that the weakest claim needs at the first draw's pace."""
        position, tickets = self._position, self._stock.counts @ self._stock.tickets
        needed = position.log_goal - log_wealth(position.log_balances)
        pace = np.maximum(position.stakes[:, 0] * position.leads / tickets, 1 / self.unread**2)
        return min(max(ceil(np.max(needed / pace)), 1), self.unread)

    def _steady_guess(self) -> int:
        def surplus(size: int) -> float:
            return -self._course(size).shortfall

        return first_reaching(surplus, 1, self.unread - 1, self._first_guess())

    def _pilot_guess(self, chance: float) -> int:
        """Go up from the first guess, so that no trial is played much further than is needed."""
        low, high = 0, self._first_guess()
        while True:
            trials = self._played(high, misread=False)
            if trials.first_look(high) >= chance or high == self.unread:
                break
            low, high = high, min(ceil(high * _STRIDE), self.unread)
        sizes = range(low + 1, high)
        return low + 1 + bisect_left(sizes, chance, key=trials.first_look)


def _weakest_claims(comparison: Comparison, stakes: Sequence[Fraction]) -> list[int]:
    paces = {}
    for number, (wealth, stake) in enumerate(zip(comparison.wealths, stakes, strict=True)):
        if not wealth.certain:
            needed = -log(comparison.limit) - max(wealth.log_balances)
            paces[number] = float(stake * max(wealth.lead, 0)) / max(needed, 1)
    weakest = sorted(paces, key=paces.__getitem__)[:_MOST_CLAIMS]
    return [each for each in weakest if paces[each] <= _OUTPACING * paces[weakest[0]]] or [0]


def _position(comparison: Comparison, stakes: Sequence[Fraction], claims: list[int]) -> Position:
    wealths = [comparison.wealths[number] for number in claims]
    parts = [account.part for account in wealths[0].accounts]
    return Position(
        stakes=np.outer([float(stakes[number]) for number in claims], parts),
        leads=np.array([float(wealth.lead) for wealth in wealths]),
        log_balances=np.array([wealth.log_balances for wealth in wealths]),
        log_peaks=np.array([wealth.log_peak for wealth in wealths]),
        log_goal=-log(comparison.limit),
        begun=comparison.begun,
    )


def _nearest_reaching(enough: Callable[[int], bool], guess: int, most: int) -> int | None:
    """Return the least size that is enough. It looks near the guess first: far sizes cost more."""
    low, high, stride = guess - 1, guess, 1
    while not enough(high):
        if high == most:
            return None
        low, high, stride = high, min(high + stride, most), 2 * stride
    while low and enough(low):
        low, high, stride = max(low - stride, 0), low, 2 * stride
    return low + 1 + bisect_left(range(low + 1, high), True, key=enough)

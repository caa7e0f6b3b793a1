"""The search for the smallest round with a wanted chance, from few values of that chance.

The chance's normal score is nearly a straight line in the root of the size, so a few steps along
that line bracket the size and close in on it. Where nearly every ballot is the pair's, the chance
is also a sawtooth, and the teeth below the size found are searched as well.
"""

from collections.abc import Callable
from functools import cached_property
from math import ceil, floor, sqrt
from statistics import NormalDist

_NORMAL = NormalDist()
_CLOSE_ENOUGH = 0.004  # Of the size, where the chance is costly and not exact anyway.
_NOT_WORTH_FINDING = 0.017  # Likewise: an earlier tooth that saves less than this.
_SMALL = 150  # Below this size the teeth are irregular, and every size is tried.
_LARGE = 500  # From this size, a short step along the line is trusted without trying it.
_HUGE = 400_000  # From this size a whole tooth is close enough, even where chances are exact.
_SHORT_STEP = 0.2  # Of the size.
_STOPPING_LEAD = 1.7  # About how many standard deviations of lead stop a committed round.
_TOOTH = 2.5  # A tooth is at most this many times √size long.
_STEEPEST = 4  # Within a tooth, the score climbs at most this many times as fast as over several.


def _score(chance: float) -> float:
    return _NORMAL.inv_cdf(min(max(chance, 1e-9), 1 - 1e-9))


def _lead_for(chance: float) -> float:
    """Return the expected lead, in standard deviations, that gives this chance. It is above 0."""
    return max(0.3, _score(chance) + _STOPPING_LEAD)


class SizeSearch:
    """An answer never depends on earlier questions. `chance` should remember its values."""

    def __init__(
        self,
        chance: Callable[[int], float],
        period: Callable[[int], int],
        *,
        rough: float,
        most: int,
        unread: int,
        exact: bool,
    ) -> None:
        self._chance, self._period = chance, period
        self._most, self._unread = most, unread
        self._exact_below = _HUGE if exact else 0
        self._start = min(most, max(1, round(rough / (1 + rough / unread))))

    def smallest(self, wanted: float) -> int | None:
        bracket = self._bracket(wanted)
        if bracket is None:
            return None
        size = self._narrow(wanted, *bracket, step=1, slack=_CLOSE_ENOUGH)
        period = self._period(size)
        if (size < self._exact_below or period) and size < _SMALL:
            return self._scan_down(wanted, size, period)
        return self._earliest_tooth(wanted, size, period) if period else size

    def _scan_down(self, wanted: float, size: int, period: int) -> int:
        """Small rounds' teeth are irregular: try each size until a whole tooth falls short."""
        best = size
        for trial in range(size - 1, 0, -1):
            if best - trial > 3 * max(period - 1, 1) + 1.3 * sqrt(size):
                break
            if self._chance(trial) >= wanted:
                best = trial
        return best

    @cached_property
    def best(self) -> tuple[int, float]:
        if self._chance(self._most) >= 1:
            return self._most, 1.0
        sizes = {self._most, max(1, self._most - 1)}
        sizes.update(ceil(self._most / 2**i) for i in range(self._most.bit_length() + 1))
        sizes.update(ceil(self._most * part) for part in (0.75, 0.9))
        size = max(sorted(sizes), key=self._chance)
        for factor in (1.4, 1.2, 1.1):
            near = floor(size / factor), size - 1, size, size + 1, ceil(size * factor)
            size = max((x for x in near if 1 <= x <= self._most), key=self._chance)
        return size, self._chance(size)

    def _bracket(self, wanted: float) -> tuple[int, int] | None:
        """Return a size that falls short (or 0), and a larger one that does not."""
        size, low, high, caution = self._start, 0, None, 1.03
        while True:
            chance = self._chance(size)
            if chance >= wanted:
                high = size
            else:
                low = size
            if high is not None and (low or high == 1):
                return low, high
            if low == self._most:
                break
            factor = _lead_for(wanted) / _lead_for(chance)  # The lead grows as the root.
            if high is None:
                size = max(size + 1, ceil(self._size(self._root(size) * factor * caution)))
            else:
                size = min(size - 1, floor(self._size(self._root(size) * factor / caution)))
            # Each miss overshoots by more, so that a poor line costs few steps.
            size, caution = min(max(size, 1), self._most), min(caution**3, 4)
        # The chance may rise and fall again, as it does when the reported winner really lost.
        size, chance = self.best
        if chance < wanted:
            return None
        while size > 1 and self._chance(size // 2) >= wanted:
            size //= 2
        return size // 2, size

    def _root(self, size: int) -> float:
        """Return a measure of size in which the chance's normal score is nearly straight."""
        return sqrt(size / (1 - size / (self._unread + 1)))

    def _size(self, root: float) -> float:
        return root**2 / (1 + root**2 / (self._unread + 1))

    def _narrow(self, wanted: float, low: int, high: int, *, step: int, slack: float) -> int:
        """Close in on where the chance is reached, among the sizes low + step, low + 2·step, …"""
        tries = 0
        while high - low > step:
            # Where the chance leaps, go on: a lower chance must never be given a larger size.
            if high - low <= slack * high and self._chance(high) - self._chance(low) < 0.02:
                break
            under, over = _score(self._chance(low)), _score(self._chance(high))
            part = (_score(wanted) - under) / (over - under) if over > under else 0.5
            tries += 1
            size = self._size(self._root(low) + part * (self._root(high) - self._root(low)))
            if self._near_enough(low, size, high, slack):
                break
            if tries > 3 and tries % 2 == 0:  # The line is no guide here, so halve.
                size = sqrt(max(low, 1) * high)
            # Aim a little to the far side, so that both ends close in. Where the line is trusted,
            # aim high at first, which may end the search at once.
            upward = part < 0.5 or (tries == 1 and self._trusts_line(high))
            size += min(slack * high, (high - low) / 2) * (0.45 if upward else -0.45)
            size = low + step * min(max(round((size - low) / step), 1), (high - low - 1) // step)
            if self._chance(size) >= wanted:
                high = size
            else:
                low = size
        return high

    def _trusts_line(self, size: int) -> bool:
        return size >= max(self._exact_below, _LARGE)

    def _near_enough(self, low: int, expected: float, high: int, slack: float) -> bool:
        """Whether the line alone shows that `high` is within the slack of the smallest size."""
        if not self._trusts_line(high) or high - expected > slack * high:
            return False
        # A rise in chance steeper than the rise in size may be a leap, not a line.
        step = (high - low) / high
        return self._chance(high) - self._chance(low) < step <= _SHORT_STEP

    def _earliest_tooth(self, wanted: float, size: int, period: int) -> int:
        """Look below a size that reaches the chance for a smaller one that does.

        Sizes a period apart make a strand: for f = ½, the odd sizes or the even ones. Along a
        strand the chance climbs steadily, and drops wherever the lead needed goes up by one. So go
        back a whole tooth, and walk up each strand from there.
        """
        tooth = ceil(_TOOTH * sqrt(size) + _CLOSE_ENOUGH * size) + period
        start = max(1, size - tooth)
        if start >= self._worth_finding_below(size):
            return size
        while start > 1 and self._chance(start) >= wanted:
            start = max(1, start - tooth)
        end = min(self._most, size + tooth)
        rise = _score(self._chance(end)) - _score(self._chance(start))
        steepest = _STEEPEST * rise / max(1, end - start)

        def leap(chance: float) -> float:
            """Return how many more ballots it takes, at the least, to get from there to wanted."""
            if steepest <= 0:  # There is no trend to go by, so take about 30 steps to a tooth.
                return tooth / 30
            return (_score(wanted) - _score(chance)) / steepest

        for first in range(start, min(start + period, size)):
            strand = range(first, self._worth_finding_below(size), period)
            size = self._first_on(strand, wanted, leap) or size
        return size

    def _worth_finding_below(self, size: int) -> int:
        return size if size < self._exact_below else ceil(size * (1 - _NOT_WORTH_FINDING))

    def _first_on(self, strand: range, wanted: float, leap: Callable[[float], float]) -> int | None:
        """Return the first of these sizes that reaches the chance, leaping those that cannot."""
        short, place = None, 0
        while place < len(strand):
            size = strand[place]
            chance = self._chance(size)
            if chance >= wanted:
                slack = 0 if size < self._exact_below else _CLOSE_ENOUGH
                return self._narrow(wanted, short or size, size, step=strand.step, slack=slack)
            short, ahead = size, place + ceil(leap(chance) / strand.step)
            place = max(place + 1, min(ahead, len(strand) - 1))  # The last is never leapt over.
        return None

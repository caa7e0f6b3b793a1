"""The next round of a majority audit: its size, its lotteries, and how likely it is to confirm."""

from collections.abc import Sequence
from functools import cached_property
from math import ceil
from statistics import NormalDist

from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.misreading import DEFAULT_ERROR_RATE
from audit.stats.majority.chances import RoundTrials
from audit.stats.majority.choice import Chooser
from audit.stats.majority.risk import Majority
from audit.stats.majority.standing import take_standing
from audit.stats.majority.step import StakedRound
from audit.stats.majority.stock import SeatStock

__all__ = ["MajorityPlanner", "SeatStock"]

_CHANCE_WITH_RECORDS = 0.99
_CLOSE_ENOUGH = 0.12  # Standard deviations by which a size with pools may be more than enough.
_SURE = 0.001


class MajorityPlanner:
    """Chances are good to about 0.01, and the same on every run."""

    def __init__(
        self,
        majority: Majority,
        stocks: Sequence[SeatStock],
        error_rate: float = DEFAULT_ERROR_RATE,
    ) -> None:
        self._majority, self._stocks = majority, stocks
        self._chooser = Chooser(take_standing(majority, stocks, error_rate))
        self._steps: dict[int, StakedRound] = {}
        self._chances: dict[int, float] = {}

    @property
    def left(self) -> int:
        """The unread ballots of the seats that can take a stake."""
        return self._chooser.left

    @property
    def has_pools(self) -> bool:
        """Whether the plan polls some seats, and so is meant to take several rounds."""
        return self._chooser.has_pools

    @property
    def to_count(self) -> tuple[int, ...]:
        """The seats to count by hand, if sampling cannot get there or is plainly more work."""
        return () if self._majority.confirmed else self._chooser.to_count

    @cached_property
    def usual_size(self) -> int:
        """The default size of the next round. It is 0 if no sample would help."""
        size = self._chooser.usual_size
        if not size or self.has_pools:
            return size
        return self.size_for(_CHANCE_WITH_RECORDS) or size

    @property
    def mean_ballots(self) -> int:
        """Roughly the ballots that the usual rounds still take, if the reports are right."""
        if self.has_pools:
            return max(round(self._chooser.mean_ballots), self.usual_size)
        return self.usual_size

    def lotteries(self, size: int) -> dict[int, Lottery]:
        """Return the staked seats' lotteries. They hold at least `size` unread units."""
        if not 1 <= size <= self.left:
            raise ValueError(f"size must be from 1 to the {self.left} ballots left, got {size}")
        return self._step(size).lotteries(self._stocks)

    def chance(self, size: int) -> float:
        """Return the chance that the majority then stands confirmed, if the reports are right."""
        size = min(size, self.left)
        if size < 1 or self._majority.lost:
            return float(self._majority.confirmed)
        if size not in self._chances:
            self._chances[size] = RoundTrials(self._step(size), misread=False).chance
        return self._chances[size]

    def misread_chance(self, size: int) -> float:
        """Return the same chance if ballots are misread, and lost, at the rates to be expected."""
        size = min(size, self.left)
        if size < 1 or self._majority.lost:
            return float(self._majority.confirmed)
        return RoundTrials(self._step(size), misread=True).chance

    def size_for(self, chance: float) -> int | None:
        """Return the smallest round with this chance if the reports are right, if there is one."""
        if not self.left or self._majority.lost:
            return None
        deviations = _deviations(chance)
        size = self._chooser.last_size(deviations)
        # Ballots for one more standard deviation. With records alone, nothing much is chance.
        slope = max(self._chooser.last_size(deviations + 1) - size, 0)
        low, high, stride = 0, self.left + 1, 1
        while high - low > 1:
            tried = min(max(ceil(size), low + 1), high - 1)
            found = self.chance(tried)
            low, high = (low, tried) if found >= chance else (tried, high)
            short = deviations - _deviations(found)
            near = short > -_CLOSE_ENOUGH or tried - low < _CLOSE_ENOUGH * slope
            if slope and near and found >= chance:
                break
            move = max(slope * abs(short + _CLOSE_ENOUGH / 2), stride)
            size = tried - move if found >= chance else tried + move
            if not low < size < high and high <= self.left:
                size = (low + high) / 2
            stride = max(2 * stride, ceil(move / 2))
        return high if high <= self.left else None

    def _step(self, size: int) -> StakedRound:
        if size not in self._steps:
            self._steps[size] = self._chooser.step(size)
        return self._steps[size]


def _deviations(chance: float) -> float:
    return NormalDist().inv_cdf(min(max(chance, _SURE), 1 - _SURE))

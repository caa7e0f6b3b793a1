"""A comparison's planner, in the terms that every design's planner shares."""

from functools import cached_property

from audit.stats.comparison.planning import ComparisonPlanner


class LotteryPlanner(ComparisonPlanner):
    basis = "records"

    @property
    def left(self) -> int:
        return self.unread

    @cached_property
    def ballots_left(self) -> int:
        return self.ballots(self.unread)

    def basis_chance(self, size: int) -> float:
        return self.chance(size)

    def best(self) -> tuple[int, float]:
        """A larger round never does worse, so the best is all that is left."""
        return self.unread, self.chance(self.unread)

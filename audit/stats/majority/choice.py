"""Choosing the next round of a majority audit, and any seats that are better counted by hand."""

from functools import cached_property
from math import ceil, inf

import numpy as np

from audit.stats.comparison.position import Flags
from audit.stats.majority.costs import find_costs
from audit.stats.majority.levels import Levelling, cheapest_levelling, goal_for
from audit.stats.majority.pacing import best_pace
from audit.stats.majority.pools import Aim, PoolChooser
from audit.stats.majority.standing import Standing
from audit.stats.majority.step import StakedRound, step_for
from audit.stats.probability.numerics import Floats

_POOL_OVERHEAD = 2  # Pools take about this many times the ballots that their mean gains would.
_BEYOND_PLAN = 1.06  # Audits take this many times the ballots planned, since some rounds miss.
_COUNTED_BALLOT = 0.5  # The work of counting a ballot, where pulling and reading one is 1.
_LEAST_TRUST = 0.1  # A seat that looks wrong is still worth counting, at up to ten times the work.
_MOST_TRIED = 12  # Different numbers of seats to count.
_NEAR = 1.1  # A size within this factor of a planned round keeps its lottery.


class Chooser:
    def __init__(self, standing: Standing) -> None:
        self.standing = standing
        self.left = int(standing.unread[standing.open].sum())
        self._costs = find_costs(standing)
        self._goal = goal_for(standing.sums, standing.limit)
        self._seat_costs = np.where(standing.open, self._costs.seats, inf)

    @cached_property
    def to_count(self) -> tuple[int, ...]:
        """Return the seats to count by hand, if that is the only way or much the shorter."""
        standing = self.standing
        if standing.wrong.sum() >= standing.spare:
            return ()
        overhead = np.where(standing.in_pools > 0, _POOL_OVERHEAD, 1)
        sampling = self._levelling(~standing.settled, self._goal, overhead)
        work = _COUNTED_BALLOT * standing.seats.ballots
        work = work / np.maximum(self._costs.trust, _LEAST_TRUST)
        seats = np.flatnonzero(~standing.settled & ~standing.wrong)
        if not len(seats) or sampling.ballots <= work[seats].min():
            return ()

        gaps = np.maximum(sampling.level - standing.seat_scores, 0) + self._goal / standing.spare
        burdens = gaps * self._seat_costs * overhead / np.maximum(work, 1)
        order = seats[np.lexsort([(work / gaps)[seats], -burdens[seats]])]

        def total(counted: int) -> float:
            playing = ~standing.settled
            playing[order[:counted]] = False
            rest = self._levelling(playing, self._goal, overhead)
            return float(work[order[:counted]].sum()) + rest.ballots

        low, high = 0, len(order)
        while True:
            tried = np.unique(np.linspace(low, high, _MOST_TRIED).round().astype(int)).tolist()
            best = min(range(len(tried)), key=lambda place: total(tried[place]))
            if high - low < _MOST_TRIED:
                return tuple(order[: tried[best]].tolist())
            low, high = tried[max(best - 1, 0)], tried[min(best + 1, len(tried) - 1)]

    @cached_property
    def has_pools(self) -> bool:
        """Whether the way to the goal goes through any."""
        raised = np.flatnonzero(self._playing)[self._start.gains > 0]
        return bool(self.standing.in_pools[raised].any())

    @cached_property
    def usual(self) -> StakedRound:
        """The next round. It stakes nothing if no sample would help."""
        if self.has_pools and (step := self._pools.step(self._usual_aim)).staked.any():
            return step
        return self._levelled(self._start)

    @property
    def usual_size(self) -> int:
        return min(ceil(self.usual.size), self.left)

    @property
    def mean_ballots(self) -> float:
        """Roughly, over the rest of the audit, if the reports are right."""
        if not self.has_pools:
            return self.usual.size
        return min(self._usual_aim.ballots * _BEYOND_PLAN, self.left)

    def last_size(self, deviations: float) -> float:
        """Return roughly the size of one round that passes the goal by so many deviations."""
        if self.has_pools:
            return self._pools.step(self._pools.aim(1, deviations)).size
        return self.usual.size

    @cached_property
    def _even_chance_size(self) -> float:
        return self.last_size(0)

    def step(self, size: int) -> StakedRound:
        """Return the best lottery for a round of this size, which is from 1 to `left`."""
        if not self.usual.staked.any() or size <= _NEAR * self.usual.size:
            step = self.usual
        elif self.has_pools:
            step = self._larger_with_pools(size)
        else:
            step = self._larger_with_records(size)
        if step.capacity < size:
            step = self._every_seat()
        return step.of_size(size)

    def _larger_with_pools(self, size: int) -> StakedRound:
        """A size that cannot end the audit is the first of as few rounds as it suits."""
        if size < self._even_chance_size / 2:
            for rounds in range(self._usual_aim.rounds - 1, 1, -1):
                step = self._pools.step(self._pools.aim(rounds, 0))
                if size <= _NEAR**2 * step.size:
                    return step
        return self._pools.step(self._pools.aim_with(size))

    def _larger_with_records(self, size: int) -> StakedRound:
        """Aim past the goal, so that the extra ballots make up for any that differ."""
        step, beyond = self.usual, 0.0
        for _ in range(3):
            beyond += (self._goal + beyond) * (size - step.size) / max(size, step.size)
            higher = self._levelling(self._playing, self._goal + beyond)
            if higher.ballots == inf:
                break
            step = self._levelled(higher)
        return step

    def _every_seat(self) -> StakedRound:
        costs = self._costs
        return step_for(self.standing, 2 / costs.leads, costs.pools.max(axis=1), costs.most_lost)

    def _levelled(self, levelling: Levelling) -> StakedRound:
        standing = self.standing
        levels = np.full(len(standing.open), -inf)
        levels[self._playing] = standing.seat_scores[self._playing] + levelling.gains
        gains = np.maximum(levels[:, None] - standing.claim_scores, 0)
        stakes = gains / np.maximum(standing.seats.leads, self._costs.leads)
        from_pools = (gains * self._costs.pools).max(axis=1)
        return step_for(standing, stakes, from_pools, self._costs.most_lost)

    @cached_property
    def _playing(self) -> Flags:
        """The seats that a sample must reckon with, once those that it cannot help are counted."""
        playing = ~self.standing.settled
        playing[[seat for seat in self.to_count if not self.standing.open[seat]]] = False
        return playing

    @cached_property
    def _start(self) -> Levelling:
        return self._levelling(self._playing, self._goal)

    @cached_property
    def _pools(self) -> PoolChooser:
        return PoolChooser(self.standing, self._costs, self._playing, self._goal, self._start)

    @cached_property
    def _usual_aim(self) -> Aim:
        return best_pace(self.standing, self._pools)

    def _levelling(self, playing: Flags, goal: float, overhead: Floats | float = 1) -> Levelling:
        costs = (self._seat_costs * overhead)[playing]
        scores = self.standing.seat_scores[playing]
        return cheapest_levelling(scores, costs, self.standing.spare, goal)

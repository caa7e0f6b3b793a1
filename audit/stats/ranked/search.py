"""The claims that rule out every other winner, with the smallest lead as large as it can be.

An order of elimination, read backwards, is a path that starts at one candidate and puts the others
back one by one. A claim blocks a step on it, and which claims do depends only on the set reached
and on who was put back. So search over sets: always take the step whose best claim is weakest,
until some path from a wrong winner gets back to the whole field. No set of claims can do better
than the strongest claim on that path, and those at least as strong block every path.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from audit.stats.ranked.leads import RankTable, members

MOST_REACHED = 50_000  # Sets. Checking the claims takes longer the more they leave open.
_MOST_OPENED = 40  # A claim stays if, without it, the check would have more sets than this to add.


class Obstacle(NamedTuple):
    """A claim that `ahead` cannot go out while `behind` is in."""

    lead: int
    ahead: int
    behind: int
    among: int  # The set in which that is so. 0 stands for every set.
    against: int  # The ballots on the losing side.


class Found(NamedTuple):
    blocks: list[Obstacle]
    best: bool  # False if the search was cut short: they suffice, but may not be the best.


class ClaimSearch:
    def __init__(self, table: RankTable, winner: int) -> None:
        self._table, self._winner = table, winner
        self._everyone = (1 << table.size) - 1
        first, reaching = table.first_choices.tolist(), table.reaching.tolist()
        # For each candidate, the claims that another is never out before them, strongest first.
        self._outlasting = [
            sorted(
                (
                    Obstacle(first[a] - reaching[a][b], a, b, 0, reaching[a][b])
                    for a in range(table.size)
                    if a != b and first[a] >= reaching[a][b]
                ),
                reverse=True,
            )
            for b in range(table.size)
        ]
        self._steps: dict[int, dict[int, Obstacle | None]] = {}

    def run(self, go_on: Callable[[], bool]) -> Found | None:
        """Search while `go_on` says so. Return None if that was too short to find any claims."""
        lead, best = self._widest(go_on)
        if lead < (0 if best else 1):
            return None
        return Found(self._needed(*self._blocking(lead)), best)

    def _outlasted(self, standing: int, name: int) -> Obstacle | None:
        """Return the strongest claim that someone outside the set is never out before this one."""
        for block in self._outlasting[name]:
            if not standing >> block.ahead & 1:
                return block
        return None

    def _steps_from(self, standing: int) -> dict[int, Obstacle | None]:
        """Return, for each who could be put back, the best claim that they were not next out."""
        if standing in self._steps:
            return self._steps[standing]
        outside = members(self._everyone & ~standing)
        if not standing:
            return {name: None for name in outside if name != self._winner}
        inside = members(standing)
        own, theirs = self._table.with_one_more(inside, outside)
        lowest = zip(theirs.argmin(axis=1).tolist(), theirs.min(axis=1).tolist(), strict=True)
        self._steps[standing] = {
            name: Obstacle(votes - fewest, name, inside[place], standing | 1 << name, fewest)
            for name, votes, (place, fewest) in zip(outside, own.tolist(), lowest, strict=True)
        }
        return self._steps[standing]

    def _widest(self, go_on: Callable[[], bool]) -> tuple[int, bool]:
        """Return a lead that claims can have on every path, and whether it is the largest."""
        # Of equally weak steps the larger set comes first, so that the last level ends quickly.
        waiting = [(-1, 0, 0)]
        reached: set[int] = set()
        while True:
            lead, _, standing = heapq.heappop(waiting)
            if standing in reached:
                continue
            if standing == self._everyone:
                return lead, True
            if len(reached) >= MOST_REACHED or not go_on():
                return lead, False
            reached.add(standing)
            size = standing.bit_count()
            for name, not_next in self._steps_from(standing).items():
                if (before := standing | 1 << name) not in reached:
                    blocks = filter(None, (not_next, self._outlasted(standing, name)))
                    strongest = max([lead, *(block.lead for block in blocks)])
                    heapq.heappush(waiting, (strongest, -size, before))

    def _blocking(self, lead: int) -> tuple[set[Obstacle], set[int]]:
        """Return claims with this lead that block every path, and the sets that they leave open."""
        chosen: set[Obstacle] = set()
        waiting, reached = [0], {0}
        while waiting:
            standing = waiting.pop()
            for name, not_next in self._steps_from(standing).items():
                # One claim of the first kind blocks many steps, so it is preferred.
                blocks = filter(None, (self._outlasted(standing, name), not_next))
                if block := next((each for each in blocks if each.lead >= lead), None):
                    chosen.add(block)
                elif (before := standing | 1 << name) not in reached:
                    reached.add(before)
                    waiting.append(before)
        return chosen, reached

    def _needed(self, chosen: set[Obstacle], reached: set[int]) -> list[Obstacle]:
        """Drop each claim that the others make up for, the weakest first."""
        paths = _OpenPaths(self._table.size, self._winner, chosen, reached)
        return [block for block in sorted(chosen) if not paths.drop(block)]


class _OpenPaths:
    """The sets that some claims leave open, kept up to date as claims are dropped."""

    def __init__(self, size: int, winner: int, chosen: set[Obstacle], reached: set[int]) -> None:
        self._everyone, self._winner, self._reached = (1 << size) - 1, winner, reached
        self._not_next = {(block.ahead, block.among) for block in chosen if block.among}
        self._outlast: defaultdict[int, int] = defaultdict(int)
        for block in chosen:
            if not block.among:
                self._toggle(block)

    def _toggle(self, block: Obstacle) -> None:
        if block.among:
            self._not_next ^= {(block.ahead, block.among)}
        else:
            self._outlast[block.behind] ^= 1 << block.ahead

    def _open(self, standing: int, name: int) -> bool:
        before = standing | 1 << name
        return (
            before not in self._reached
            and before != 1 << self._winner
            and not self._outlast[name] & ~standing
            and (name, before) not in self._not_next
        )

    def drop(self, block: Obstacle) -> bool:
        """Drop a claim if the rest suffice, and say whether they do."""
        self._toggle(block)
        if block.among:
            name, sources = block.ahead, {block.among ^ 1 << block.ahead}
        else:
            name, sources = block.behind, self._reached
        waiting = [standing | 1 << name for standing in sources if self._open(standing, name)]
        opened = set(waiting)
        while waiting:
            standing = waiting.pop()
            if standing == self._everyone or len(opened) > _MOST_OPENED:
                self._toggle(block)
                return False
            for name in members(self._everyone & ~standing):
                if self._open(standing, name) and standing | 1 << name not in opened:
                    opened.add(standing | 1 << name)
                    waiting.append(standing | 1 << name)
        self._reached |= opened
        return True

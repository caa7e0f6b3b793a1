"""Made-up elections whose paper is known, and comparison audits of them."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from audit.contests.contest import Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.comparison import ComparedRound, Comparison, DrawnUnit
from audit.stats.comparison.kinds import (
    BatchRead,
    Card,
    CardRead,
    Pool,
    UnitKind,
    UnitRead,
    WholeBatch,
    frozen_totals,
)
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.misreading import DEFAULT_ERROR_RATE
from audit.stats.comparison.planning import ComparisonPlanner
from audit.stats.comparison.risk import WEIGHTED
from audit.stats.comparison.sampler import draw_units
from audit.stats.comparison.stock import ticket_groups
from audit.stats.comparison.units import ContestUnits, Units

LIMIT = 0.05
CHOICES = ASH, BIRCH, NO_VOTE = frozenset({"Ash"}), frozenset({"Birch"}), frozenset()

# What was reported, what the paper holds, and of how many.
TrueRun = tuple[UnitKind, UnitRead, int]


class Effort(NamedTuple):
    """What one audit took. One that is never confirmed takes every ballot."""

    ballots: int
    rounds: int


class Steps(NamedTuple):
    """One program's calls for a first round, ready to be timed."""

    size: Callable[[], object]
    draw: Callable[[], object]
    risk: Callable[[], object]


class MockAudit:
    """An audit of one contest whose paper is known, by the program's own tickets and draw."""

    def __init__(
        self,
        contest: Contest,
        runs: Sequence[TrueRun],
        limit: float = LIMIT,
        error_rate: float = DEFAULT_ERROR_RATE,
    ) -> None:
        self.runs, self.read, self.error_rate = runs, [], error_rate
        kinds = list(dict.fromkeys(kind for kind, _, _ in runs))
        places = {kind: place for place, kind in enumerate(kinds)}
        codes = np.array([places[kind] for kind, _, _ in runs])
        lengths = [length for _, _, length in runs]
        self.units = Units([ContestUnits(kinds, codes)], np.array(lengths))
        self.ends = list(accumulate(lengths))
        self.comparison = Comparison(contest, WEIGHTED, limit, self.units.leads(0, contest.claims))

    def lottery(self) -> Lottery:
        return choose_lottery(
            self.units, [self.comparison], targets=[0], read=self.read, error_rate=self.error_rate
        )

    def planner(self, lottery: Lottery, error_rate: float | None = None) -> ComparisonPlanner:
        groups = ticket_groups(self.units, [self.comparison.contest], lottery, 0, self.read)
        return ComparisonPlanner(
            self.comparison, lottery.stakes(0), groups, error_rate or self.error_rate
        )

    def default_size(self) -> int:
        planner = self.planner(self.lottery())
        return planner.size_for(planner.default_chance) or planner.unread

    def play(self, lottery: Lottery, size: int, dice: np.random.Generator) -> Comparison:
        seed, size = str(dice.integers(10**18)), min(size, self.units.size - len(self.read))
        drawn = draw_units(seed, self.units, [self.comparison.contest], lottery, size, self.read)
        self.read += [number for number, _ in drawn]
        draws = [
            DrawnUnit(tickets, *self.runs[bisect_left(self.ends, number)][:2])
            for number, tickets in drawn
        ]
        closed = ComparedRound(lottery.unread_tickets, lottery.stakes(0), draws)
        self.comparison = replace(self.comparison, rounds=(*self.comparison.rounds, closed))
        return self.comparison


def two_candidates(ballots: int, margin: float, name: str = "Mayor") -> Contest:
    votes = round(ballots * (1 + margin) / 2)
    candidates = (
        Candidate(name="Ash", reported=votes),
        Candidate(name="Birch", reported=ballots - votes),
    )
    return Contest(name=name, ballots=ballots, candidates=candidates, rule=MostVotes())


def misread(contest: Contest, rate: float, dice: np.random.Generator) -> list[TrueRun]:
    """Each ballot has this chance of really being for another candidate, or for nobody."""
    choices = [*(frozenset({name}) for name in contest.names), NO_VOTE]
    runs: list[TrueRun] = []
    for recorded, candidate in zip(choices, contest.candidates, strict=False):
        chances = [1 - rate if each == recorded else rate / (len(choices) - 1) for each in choices]
        counts = dice.multinomial(candidate.reported, chances).tolist()
        runs += [(Card(recorded), CardRead(v), n) for v, n in zip(choices, counts, strict=True)]
    return runs


def pooled(contest: Contest, share: float) -> list[TrueRun]:
    """This share of each candidate's ballots is in one pool, and the rest have records."""
    in_pool = {each.name: round(each.reported * share) for each in contest.candidates}
    pool = Pool(frozen_totals(in_pool), sum(in_pool.values()))
    runs: list[TrueRun] = []
    for each in contest.candidates:
        votes = frozenset({each.name})
        runs.append((Card(votes), CardRead(votes), each.reported - in_pool[each.name]))
        runs.append((pool, CardRead(votes), in_pool[each.name]))
    return runs


def in_batches(
    contest: Contest, count: int, dice: np.random.Generator | None = None
) -> list[TrueRun]:
    """Batches that were counted right. They are all alike, unless dice make their sizes differ."""
    votes = np.array([each.reported for each in contest.candidates])
    if dice is None:
        totals = np.tile(votes // count, (count, 1))
    else:
        sizes = dice.uniform(1, 9, count)
        totals = dice.multinomial(votes, sizes / sizes.sum()).T
    runs: list[TrueRun] = []
    for row in totals.tolist():
        frozen = frozen_totals(dict(zip(contest.names, row, strict=True)))
        runs.append((WholeBatch(frozen, sum(row)), BatchRead(frozen, sum(row)), 1))
    return runs


def runs_drawn(runs: Sequence[TrueRun], size: int, dice: np.random.Generator) -> np.ndarray:
    """Draw units with equal chances and without replacement, and return each one's run."""
    ends = np.cumsum([length for _, _, length in runs])
    return np.searchsorted(ends, dice.choice(ends[-1], size, replace=False), side="right")

"""Made-up elections whose paper is known, and comparison audits of them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from audit.contests.contest import Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.comparison import ComparedRound, Comparison, DrawnUnit
from audit.stats.comparison.kinds import Card, CardRead, Pool, UnitKind, UnitRead, frozen_totals
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.planning import ComparisonPlanner
from audit.stats.comparison.risk import WEIGHTED
from audit.stats.comparison.sampler import draw_units
from audit.stats.comparison.stock import ticket_groups
from audit.stats.comparison.units import ContestUnits, Units

LIMIT = 0.05
CHOICES = ASH, BIRCH, NO_VOTE = frozenset({"Ash"}), frozenset({"Birch"}), frozenset()

# What was reported, what the paper holds, and of how many.
TrueRun = tuple[UnitKind, UnitRead, int]


class MockAudit:
    """An audit of one contest whose paper is known, by the program's own tickets and draw."""

    def __init__(self, contest: Contest, runs: Sequence[TrueRun], limit: float = LIMIT) -> None:
        self.runs, self.read = runs, []
        kinds = list(dict.fromkeys(kind for kind, _, _ in runs))
        codes = np.array([kinds.index(kind) for kind, _, _ in runs])
        lengths = [length for _, _, length in runs]
        self.units = Units([ContestUnits(kinds, codes)], np.array(lengths))
        self.ends = list(accumulate(lengths))
        self.comparison = Comparison(contest, WEIGHTED, limit, self.units.leads(0, contest.claims))

    def lottery(self) -> Lottery:
        return choose_lottery(self.units, [self.comparison], targets=[0], read=self.read)

    def planner(self, lottery: Lottery, error_rate: float = 0.001) -> ComparisonPlanner:
        groups = ticket_groups(self.units, [self.comparison.contest], lottery, 0, self.read)
        return ComparisonPlanner(self.comparison, lottery.stakes(0), groups, error_rate)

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

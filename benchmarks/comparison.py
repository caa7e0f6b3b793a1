"""Comparison audits: mean ballots against rlauxe's tables, and the cost of 5 million cards.

The peer's means are from JohnLCaron/rlauxe at d465bfd. Like them, ours stop at any draw.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from math import ceil, sqrt
from statistics import mean, stdev
from time import process_time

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
from benchmarks.timing import SEED, Results

LIMIT = 0.05
CHOICES = ASH, BIRCH, NO_VOTE = frozenset({"Ash"}), frozenset({"Birch"}), frozenset()
# By the margin, then by the share of ballots that are misread, or in pools.
PEER_MISREAD = {
    0.01: {0.001: 793, 0.005: 1405, 0.01: 2558},
    0.02: {0.001: 362, 0.005: 520, 0.01: 738},
    0.05: {0.001: 138, 0.005: 152, 0.01: 194},
}
PEER_POOLED = {
    0.01: {0.1: 5518, 0.5: 27101},
    0.02: {0.1: 1580, 0.5: 6814},
    0.05: {0.1: 332, 0.5: 1447},
}

TrueRun = tuple[
    UnitKind, UnitRead, int
]  # What was reported, what the paper holds, and of how many.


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


def ballots_to_confirm(
    audit: MockAudit, dice: np.random.Generator, size: Callable[[Lottery], int]
) -> int:
    """Play rounds up to the draw that confirms."""
    while len(audit.read) < audit.units.size:
        lottery = audit.lottery()
        for drawn, risk in enumerate(audit.play(lottery, size(lottery), dice).by_draw, start=1):
            if risk <= LIMIT:
                return drawn
    return audit.units.size


def _against(peer: int, trial: Callable[[], int], trials: int) -> str:
    sizes = [trial() for _ in range(trials)]
    ours, error = mean(sizes), stdev(sizes) / sqrt(trials)
    return f"ours {ours:>6,.0f}  rlauxe {peer:>6,}  ratio {ours / peer:.2f} ± {error / peer:.2f}"


def _misread_cell(margin: float, rate: float, trials: int, part: float = 1) -> str:
    """Each round is this part of the default size."""
    contest, dice = two_candidates(100_000, margin), np.random.default_rng(SEED)

    def trial() -> int:
        audit = MockAudit(contest, misread(contest, rate, dice))

        def size(lottery: Lottery) -> int:
            return ceil(part * (audit.planner(lottery).size_for(0.99) or contest.ballots))

        return ballots_to_confirm(audit, dice, size)

    return _against(PEER_MISREAD[margin][rate], trial, trials)


def _pooled_cell(margin: float, share: float, trials: int) -> str:
    contest, dice = two_candidates(500_000, margin), np.random.default_rng(SEED)
    runs = pooled(contest, share)
    first = MockAudit(contest, runs)
    size = first.planner(first.lottery()).size_for(0.9)

    def trial() -> int:
        return ballots_to_confirm(MockAudit(contest, runs), dice, lambda _: size)

    return _against(PEER_POOLED[margin][share], trial, trials)


def _many_cards(cards: int, contests: int) -> str:
    """Time a lottery and a draw, against one plain pass over the codes of each contest."""
    dice = np.random.default_rng(SEED)
    kinds = [Card(votes) for votes in CHOICES]
    codes = dice.choice(3, cards, p=[0.5, 0.45, 0.05]).astype(np.uint8)
    units = Units([ContestUnits(kinds, np.roll(codes, place)) for place in range(contests)])
    races = [two_candidates(cards, 0.05, f"Seat {place}") for place in range(contests)]
    start = process_time()
    leads = [units.leads(place, race.claims) for place, race in enumerate(races)]
    counted = process_time()
    comparisons = [Comparison(r, WEIGHTED, LIMIT, v) for r, v in zip(races, leads, strict=True)]
    lottery = choose_lottery(units, comparisons, targets=range(contests))
    chosen = process_time()
    draw_units(str(SEED), units, races, lottery, 1000)
    tickets, draw, unit = chosen - counted, process_time() - chosen, counted - start
    return (
        f"tickets {tickets / unit:.1f}× ({tickets:.2f} s)  draw {draw / unit:.1f}× ({draw:.2f} s)"
    )


def run(quick: bool) -> Results:
    for margin in (0.05,) if quick else PEER_MISREAD:
        for rate in PEER_MISREAD[margin]:
            cell = _misread_cell(margin, rate, 5 if quick else 1000)
            yield f"{margin:.0%} margin, {rate:.1%} misread", cell
        for share in (0.1,) if quick else PEER_POOLED[margin]:
            trials = 1000 if PEER_POOLED[margin][share] < 2000 else 100  # Long audits are slow.
            cell = _pooled_cell(margin, share, 5 if quick else trials)
            yield f"{margin:.0%} margin, {share:.0%} in pools", cell
    if not quick:
        yield (
            "1% margin, 1.0% misread, in rounds of half the size",
            _misread_cell(0.01, 0.01, 500, 0.5),
        )
    cards = 50_000 if quick else 5_000_000
    for contests in (3, 60):
        yield f"{cards:,} cards, {contests} contests, against a count", _many_cards(cards, contests)

"""Comparison audits: mean ballots against rlauxe's tables, and the cost of 5 million cards.

The peer's means are from JohnLCaron/rlauxe at d465bfd. Like them, ours stop at any draw.
"""

from collections.abc import Callable
from math import ceil, sqrt
from statistics import mean, stdev
from time import process_time

import numpy as np

from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.kinds import Card
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.risk import WEIGHTED
from audit.stats.comparison.sampler import draw_units
from audit.stats.comparison.units import ContestUnits, Units
from benchmarks.mock_audits import CHOICES, LIMIT, MockAudit, misread, pooled, two_candidates
from benchmarks.timing import SEED, Results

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

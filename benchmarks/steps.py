"""The time of a comparison's size, draw and risk, beside Arlo and SHANGRLA if on PYTHONPATH."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from time import process_time

import numpy as np

from audit.contests.contest import Contest
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.kinds import Card
from audit.stats.comparison.risk import WEIGHTED
from audit.stats.comparison.sampler import draw_units
from audit.stats.comparison.units import ContestUnits, Units
from benchmarks.mock_audits import (
    CHOICES,
    LIMIT,
    MockAudit,
    Steps,
    TrueRun,
    in_batches,
    misread,
    pooled,
    two_candidates,
)
from benchmarks.racing import comparison_peers, race
from benchmarks.timing import SEED, Results


def our_steps(contest: Contest, runs: Sequence[TrueRun], size: int) -> Steps:
    """Each card has a code of its own, as it has when records are read."""
    audit, dice = MockAudit(contest, runs), np.random.default_rng(SEED)
    lottery, (reported,) = audit.lottery(), audit.units.contests
    played = MockAudit(contest, runs).play(lottery, size, dice)
    codes = reported.codes.repeat(audit.units.lengths).astype(np.min_scalar_type(len(runs)))

    def units() -> Units:
        return Units([ContestUnits(reported.kinds, codes)])  # With nothing remembered.

    def plan() -> int:
        audit.units = units()
        return audit.default_size()

    return Steps(
        size=plan,
        draw=lambda: draw_units(str(SEED), units(), [contest], lottery, size),
        risk=lambda: replace(played).risk,
    )


def _raced(
    label: str, contest: Contest, runs: Sequence[TrueRun], size: int, names: Sequence[str]
) -> Results:
    peers = {
        name: peer.steps(contest, runs, size)
        for name, peer in comparison_peers().items()
        if name in names
    }
    for step, ours in our_steps(contest, runs, size)._asdict().items():
        theirs = {name: getattr(steps, step) for name, steps in peers.items()}
        yield f"{label}, {size:,} drawn: {step}", race(ours, theirs)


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
    warnings.simplefilter("ignore")
    ballots, dice = (10_000 if quick else 100_000), np.random.default_rng(SEED)
    close, clear = two_candidates(ballots, 0.01), two_candidates(ballots, 0.05)
    both = ("Arlo", "SHANGRLA")
    yield "a peer's time as a multiple of ours; seed", str(SEED)
    yield from _raced(f"{ballots:,} records", close, misread(close, 0.001, dice), 700, both)
    yield from _raced("half of them in a pool", clear, pooled(clear, 0.5), 2000, both)
    batches = in_batches(clear, ballots // 200, dice)
    yield from _raced(f"{len(batches)} batches", clear, batches, len(batches) // 8, ["Arlo"])
    cards = 50_000 if quick else 5_000_000
    for contests in (3, 60):
        yield f"{cards:,} cards, {contests} contests, against a count", _many_cards(cards, contests)

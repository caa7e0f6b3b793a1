"""The ballots that comparison audits take, beside Arlo, SHANGRLA and rlauxe.

The first two are run if they are on PYTHONPATH. rlauxe's means are from its own tables, in
JohnLCaron/rlauxe at d465bfd.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from math import ceil, comb, sqrt
from statistics import mean, median, stdev
from typing import NamedTuple

import numpy as np

from audit.contests.contest import Contest
from audit.stats.comparison.misreading import DEFAULT_ERROR_RATE
from benchmarks.mock_audits import (
    LIMIT,
    Effort,
    MockAudit,
    TrueRun,
    in_batches,
    misread,
    pooled,
    two_candidates,
)
from benchmarks.racing import comparison_peers
from benchmarks.timing import SEED, Results

# By the margin, then by the share of ballots that are misread, or in pools.
RLAUXE_MISREAD = {
    0.01: {0.001: 793, 0.005: 1405, 0.01: 2558},
    0.05: {0.001: 138, 0.005: 152, 0.01: 194},
}
RLAUXE_POOLED = {
    0.01: {0.1: 5518, 0.5: 27101},
    0.05: {0.1: 332, 0.5: 1447},
}
_BATCHES, _BATCH = 500, 200
# Arlo's hybrid audits to play, by the margin and the share in pools. Where it is 0, only the first
# round is sized, as sizing a later one can divide by zero. The others would take too long.
_HYBRID_TRIALS = {(0.05, 0.1): 40, (0.05, 0.5): 0}


class Case(NamedTuple):
    label: str
    contest: Contest
    paper: Callable[[np.random.Generator], Sequence[TrueRun]]
    trials: int
    arlo_trials: int | None
    rlauxe: int | None = None
    error_rate: float = 0


def _cases(margin: float) -> Iterator[Case]:
    contest = two_candidates(100_000, margin)
    for rate in (0, *RLAUXE_MISREAD[margin]):
        label, paper = f"{margin:.0%} margin, {rate:.1%} misread", partial(misread, contest, rate)
        trials = 1000 if rate else 20
        yield Case(
            label, contest, paper, trials, trials // 4, RLAUXE_MISREAD[margin].get(rate), rate
        )
    contest = two_candidates(500_000, margin)
    for share, rlauxe in RLAUXE_POOLED[margin].items():
        label, runs = f"{margin:.0%} margin, {share:.0%} in pools", pooled(contest, share)
        trials = 400 if margin > 0.01 else 150  # Long audits are slow.
        arlo_trials = _HYBRID_TRIALS.get((margin, share))
        yield Case(label, contest, lambda _, runs=runs: runs, trials, arlo_trials, rlauxe)


def _played(audit: MockAudit, size: int, dice: np.random.Generator) -> tuple[Effort, int]:
    """Play rounds of the default size. Also return the first draw that confirmed."""
    ballots = audit.comparison.contest.ballots
    for rounds in count(1):
        if 2 * size >= audit.units.size - len(audit.read):
            return Effort(ballots, rounds), ballots
        comparison = audit.play(audit.lottery(), size, dice)
        if comparison.confirmed:
            first = next(n for n, risk in enumerate(comparison.by_draw, 1) if risk <= LIMIT)
            return Effort(len(audit.read), rounds), first
        size = audit.default_size()
    raise AssertionError


def _mean(values: Sequence[float]) -> str:
    return f"{mean(values):,.0f} ± {stdev(values) / sqrt(len(values)):,.0f}"


def _in_rounds(first: int, efforts: Sequence[Effort]) -> str:
    ballots, rounds = zip(*efforts, strict=True)
    return (
        f"first round {first:,}; {_mean(ballots)} ballots (median {median(ballots):,.0f}) "
        f"in {mean(rounds):.1f} rounds"
    )


def _ours(case: Case, error_rate: float) -> tuple[int, str]:
    dice = np.random.default_rng(SEED)

    def begin() -> MockAudit:
        return MockAudit(case.contest, case.paper(dice), error_rate=error_rate)

    first = begin().default_size()
    efforts, draws = zip(*(_played(begin(), first, dice) for _ in range(case.trials)), strict=True)
    return round(mean(draws)), f"{_in_rounds(first, efforts)}; {_mean(draws)} one by one"


def _compared(case: Case) -> Results:
    draws, found = _ours(case, DEFAULT_ERROR_RATE)
    yield case.label, found
    if case.error_rate > DEFAULT_ERROR_RATE:
        yield "  ours, told the rate", _ours(case, case.error_rate)[1]
    peers, dice = comparison_peers(), np.random.default_rng(SEED)
    if (arlo := peers.get("Arlo")) and case.arlo_trials is not None:
        first = arlo.first_size(case.contest, case.paper(dice))
        efforts = [
            arlo.effort(case.contest, case.paper(dice), first, dice)
            for _ in range(case.arlo_trials)
        ]
        yield "  Arlo", _in_rounds(first, efforts) if efforts else f"first round {first:,}"
    if shangrla := peers.get("SHANGRLA"):
        setting, theirs = shangrla.at_its_best(case.contest, case.paper, case.trials, draws)
        yield "  SHANGRLA", f"{_mean(theirs)} one by one, with {setting}"
    if case.rlauxe:
        yield "  rlauxe", f"{case.rlauxe:,} one by one"


def _fewest_batches(margin: float) -> int:
    """Return the fewest batches that meet a wrong one often enough, if just enough are wrong."""
    right = _BATCHES - ceil(_BATCHES * margin / (1 + margin))
    return next(n for n in count(1) if comb(right, n) <= LIMIT * comb(_BATCHES, n))


def _whole_batches(margin: float, trials: int) -> Results:
    contest, dice = two_candidates(_BATCHES * _BATCH, margin), np.random.default_rng(SEED)
    runs = in_batches(contest, _BATCHES)
    ours = MockAudit(contest, runs).default_size()
    yield (
        f"{margin:.0%} margin, {_BATCHES} like batches",
        f"{ours} batches; the limit is {_fewest_batches(margin)}",
    )
    if arlo := comparison_peers().get("Arlo"):
        first = arlo.first_size(contest, runs)
        batches = [arlo.effort(contest, runs, first, dice).ballots / _BATCH for _ in range(trials)]
        yield "  Arlo", f"{first} draws, of {_mean(batches)} batches"


def run(quick: bool) -> Results:
    warnings.simplefilter("ignore")
    yield "seed, and the peers on PYTHONPATH", f"{SEED}; {', '.join(comparison_peers()) or 'none'}"
    for margin in (0.05,) if quick else RLAUXE_MISREAD:
        for case in _cases(margin):
            few = case._replace(trials=2, arlo_trials=case.arlo_trials and 2)
            yield from _compared(few if quick else case)
        yield from _whole_batches(margin, 2 if quick else 100)

"""Comparison and ONEAudit by SHANGRLA's own tests. SHANGRLA must be on PYTHONPATH."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from statistics import mean

import numpy as np
from cryptorandom.cryptorandom import SHA256
from shangrla.core import Audit as shangrla
from shangrla.core.NonnegMean import NonnegMean

from audit.contests.contest import Contest, Votes
from audit.stats.comparison.kinds import Pool, UnitKind
from benchmarks.mock_audits import LIMIT, Steps, TrueRun, runs_drawn
from benchmarks.timing import SEED

_FIXED_BET = {"test": NonnegMean.betting_mart, "bet": NonnegMean.fixed_bet}
_FINALISTS = 5  # Settings that go on from the first heat to a longer one.
_FIRST_REACH = 256
_PLANNING_TRIALS = 100

Paper = Callable[[np.random.Generator], Sequence[TrueRun]]


def _settings(upper: float) -> Iterator[tuple[str, dict]]:
    """Yield each of its bets and estimators, over a range of their parameters."""
    for lam in (*np.geomspace(0.02, 1, 13), 1.2, 1.4, 1.6, 1.7, 1.8, 1.9, 1.95, 1.98, 1.999):
        yield f"fixed_bet lam={lam:.4g}", _FIXED_BET | {"lam": lam}
    for lam, most in product((0.5, 1.9), (0.5, 0.75, 0.9, 0.99)):
        adaptive = {"bet": NonnegMean.agrapa, "lam": lam, "c_grapa_0": most, "c_grapa_max": most}
        yield f"agrapa lam={lam} c={most}", _FIXED_BET | adaptive
    for rate in (1e-5, 1e-4, 1e-3):
        optimal = {"estim": NonnegMean.optimal_comparison, "error_rate_2": rate}
        yield f"optimal_comparison error_rate_2={rate}", optimal
    for part, weight in product((0.1, 0.5, 0.9), (100, 10_000)):
        shrinking = {"estim": NonnegMean.shrink_trunc, "eta": (1 - part) / 2 + part * upper}
        yield f"shrink_trunc eta={shrinking['eta']:.2f} d={weight}", shrinking | {"d": weight}
    yield "mix_betting_mart", {"test": NonnegMean.mix_betting_mart, "lams": np.arange(0.1, 2, 0.2)}


class _Race:
    """A two-candidate contest, as SHANGRLA holds it."""

    def __init__(self, contest: Contest, runs: Sequence[TrueRun]) -> None:
        winner, loser = contest.names
        self.contest = shangrla.Contest(
            id=contest.name, cards=contest.ballots, risk_limit=LIMIT, use_style=False, **_FIXED_BET
        )
        self.contest.assertions = shangrla.Assertion.make_plurality_assertions(
            self.contest, [winner], [loser], test_kwargs={"lam": 0.5}
        )
        (self.assertion,) = self.contest.assertions.values()
        self.assertion.margin = 2 * contest.candidates[0].reported / contest.ballots - 1
        self.upper = self.assertion.test.u = 2 / (2 - self.assertion.margin)
        self.assertion.assorter.tally_pool_means = {
            kind: dict(kind.totals)[winner] / kind.ballots
            for kind, _, _ in runs
            if isinstance(kind, Pool)
        }

    def paper(self, votes: Votes) -> shangrla.CVR:
        return shangrla.CVR(votes={self.contest.id: dict.fromkeys(votes, 1)})

    def record(self, kind: UnitKind) -> shangrla.CVR:
        if isinstance(kind, Pool):
            return shangrla.CVR(pool=True, tally_pool=kind)
        return self.paper(kind.votes)

    def values(self, runs: Sequence[TrueRun]) -> np.ndarray:
        """Return the overstatement assorter of a card in each run."""
        papers = [self.paper(read.votes) for _, read, _ in runs]
        return self.assertion.mvrs_to_data(papers, [self.record(kind) for kind, _, _ in runs])[0]

    def stops_at(self, setting: dict, values: np.ndarray) -> int:
        """Return the first draw that confirms, or every ballot if none of these does."""
        test = NonnegMean(N=self.contest.cards, u=self.upper, **setting)
        reach = _FIRST_REACH
        while True:
            risks = test.test(values[:reach])[1]
            confirmed = (risks >= 0) & (risks <= LIMIT)  # A bet of nearly all can go below 0.
            if confirmed.any():
                return int(confirmed.argmax()) + 1
            if reach >= len(values):
                return self.contest.cards
            reach *= 2


def at_its_best(contest: Contest, paper: Paper, trials: int, scale: int) -> tuple[str, list[int]]:
    """Return its best setting for this very paper, and the draws of fresh audits with it.

    `scale` is about the draws that an audit takes. The first heat stops at 8 times that.
    """
    dice = np.random.default_rng(SEED)
    race = _Race(contest, paper(dice))
    settings = dict(_settings(race.upper))

    def heat(names: Sequence[str], audits: int, most: int) -> dict[str, list[int]]:
        draws: dict[str, list[int]] = {name: [] for name in names}
        for _ in range(audits):
            runs = paper(dice)
            values = race.values(runs)[runs_drawn(runs, most, dice)]
            for name in names:
                draws[name].append(race.stops_at(settings[name], values))
        return draws

    half = contest.ballots // 2
    reach = min(8 * scale, half)
    first = heat(list(settings), max(trials // 10, 1), reach)
    finalists = sorted(first, key=lambda name: np.minimum(first[name], reach).mean())[:_FINALISTS]
    second = heat(finalists, trials, half)
    best = min(second, key=lambda name: mean(second[name]))
    return best, heat([best], trials, half)[best]


def steps(contest: Contest, runs: Sequence[TrueRun], size: int) -> Steps:
    """It is timed with a fixed bet, which is its quickest test."""
    race, lengths = _Race(contest, runs), [length for _, _, length in runs]
    contests, race.contest.sample_size = {contest.name: race.contest}, size
    cards = [race.paper(read.votes) for _, read, length in runs for _ in range(length)]
    drawn = [runs[run] for run in runs_drawn(runs, size, np.random.default_rng(SEED))]
    papers = [race.paper(read.votes) for _, read, _ in drawn]
    records = [race.record(kind) for kind, _, _ in drawn]
    values = race.values(runs).repeat(lengths)

    def plan() -> int:
        if race.assertion.assorter.tally_pool_means:
            return race.assertion.find_sample_size(values, reps=_PLANNING_TRIALS, quantile=0.9)
        return race.assertion.find_sample_size(rate_1=0, rate_2=0)

    def draw() -> list[int]:
        shangrla.CVR.assign_sample_nums(cards, SHA256(SEED))
        return shangrla.CVR.consistent_sampling(cards, contests)

    return Steps(plan, draw, lambda: shangrla.Assertion.set_p_values(contests, papers, records))

"""Mean ballots over whole audits, by each method. ALPHA needs SHANGRLA on PYTHONPATH."""

import warnings
from importlib.util import find_spec
from statistics import mean, stdev

import numpy as np

from audit.stats.estimates.simulation import simulate
from benchmarks.peers import alpha
from benchmarks.timing import SEED, Results


def _alpha_audits(ballots: int, reported: int, true: int, trials: int) -> tuple[str, str]:
    """ALPHA's mean at its best weight: in rounds sized for 90%, and ballot by ballot."""
    dice = np.random.default_rng(SEED)

    def shuffled(ones: int, zeros: int) -> np.ndarray:
        return dice.permutation(np.repeat([1.0, 0.0], [max(ones, 0), max(zeros, 0)]))

    def stops_at(test, order: np.ndarray) -> int:
        for reach in (ballots // 32, ballots // 8, ballots // 2):
            if (crossed := test.test(order[:reach])[1] <= 0.05).any():
                return int(crossed.argmax()) + 1
        return ballots

    def planned(test, seen: np.ndarray, futures: int) -> int:
        ones, zeros = reported - int(seen.sum()), ballots - reported - int((1 - seen).sum())
        ends = [stops_at(test, np.append(seen, shuffled(ones, zeros))) for _ in range(futures)]
        end = int(np.quantile(ends, 0.9))
        return ballots if 2 * (end - len(seen)) >= ballots - len(seen) else end

    orders = [shuffled(true, ballots - true) for _ in range(trials)]
    in_rounds, one_by_one = [], []
    for weight in (100, 1_000, 10_000):
        test = alpha(reported, ballots - reported, weight)
        first, stops, ends = (
            planned(test, np.empty(0), 5 * trials),
            [stops_at(test, each) for each in orders],
            [],
        )
        for order, stop in zip(orders, stops, strict=True):
            end = first
            while end < stop:
                end = planned(test, order[:end], 20)
            ends.append(end)
        in_rounds.append(ends)
        one_by_one.append(stops)
    best = (min(each, key=mean) for each in (in_rounds, one_by_one))
    first, second = (f"{mean(each):,.0f} ± {stdev(each) / trials**0.5:,.0f}" for each in best)
    return first, second


def _whole_audits(ballots: int, margin: float, trials: int) -> Results:
    reported = (1 + margin) / 2
    for case, true in (("right", reported), ("half the lead", (1 + margin / 2) / 2)):
        means = []
        for method, chance in (
            ("beta-binomial", 0.9),
            ("providence", 0.9),
            ("bravo", 0.9),
            ("beta-binomial", 0.5),
        ):
            found = simulate(
                ballots,
                round(true, 6),
                reported_share=round(reported, 6),
                method=method,
                chance=chance,
            )
            means.append(
                f"{method} at {chance:.0%} {found.mean_ballots:,.0f} "
                f"± {found.mean_ballots_error:,.0f}"
            )
        rounds, single = _alpha_audits(
            ballots, round(reported * ballots), round(true * ballots), trials
        )
        means += [f"ALPHA at 90% {rounds}", f"ALPHA ballot by ballot {single}"]
        yield f"mean ballots, {margin:.0%} of {ballots:,}, {case}", "; ".join(means)


def run(quick: bool) -> Results:
    if not find_spec("shangrla"):
        yield "whole audits", "not run: shangrla not on PYTHONPATH"
        return
    warnings.simplefilter("ignore")
    for margin in (0.2,) if quick else (0.2, 0.1, 0.05):
        yield from _whole_audits(50_000, margin, 20 if quick else 300)

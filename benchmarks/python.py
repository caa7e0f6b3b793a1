"""Calls from Python, each from cold caches. The cost should follow the sample, not the ballots."""

import random
from collections.abc import Callable

import audit
from benchmarks.timing import SEED, Results, seconds_for


def _calls(ballots: int, share: float) -> dict[str, Callable[[], object]]:
    votes = round(share * ballots)
    two, three = (
        {"A": votes},
        {"A": votes * 9 // 10, "B": (ballots - votes) * 9 // 10, "C": ballots // 11},
    )
    seen = {"A": 480, "B": 400, "C": 90}
    return {
        "draw 1,000": lambda: audit.draw_sample("1" * 20, ballots, 1000),
        "posterior interval": lambda: audit.Posterior(ballots, 900, 480).interval(),
        "risk, three candidates": lambda: (
            audit.contest(three, ballots).with_round(seen, committed=True).risk
        ),
        "90% size, two-way": lambda: audit.contest(two, ballots).round_size(),
        "90% size, three candidates": lambda: audit.contest(three, ballots).round_size(),
    }


def run(quick: bool) -> Results:
    share = random.Random(SEED).uniform(0.53, 0.56)
    small, large = _calls(50_000, share), _calls(200_000_000, share)
    for name in small:
        few, many = seconds_for(small[name]), seconds_for(large[name])
        yield (
            f"{name}: 50,000 ballots, then 200 million",
            f"{1000 * few:.2f} ms, then {many / few:.1f}×",
        )
    polls = [(190, 400)]
    yield (
        "forecast",
        f"{1000 * seconds_for(lambda: audit.Forecast(0.524, 0.041, polls).exact):.2f} ms",
    )

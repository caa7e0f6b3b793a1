"""Against Arlo, r2b2, SHANGRLA and consistent_sampler, which must be on PYTHONPATH."""

import random
import warnings
from decimal import Decimal
from importlib.util import find_spec

import numpy as np

import audit
from audit.ledger.manifest import Batch
from audit.stats.polling.assessment import assess
from benchmarks.locating import locate_in
from benchmarks.racing import Call, race
from benchmarks.timing import SEED, Results

MODULES = ("server", "r2b2", "shangrla", "consistent_sampler")
CASES = ((50_000, 0.3), (50_000, 0.2), (50_000, 0.05), (5_000_000, 0.01))
DICE = "64496045949432238293"


def _race(label: str, ours: Call, **peers: Call) -> tuple[str, str]:
    return label, race(ours, peers)


def _arlo(a: int, b: int):
    from server.audit_math.sampler_contest import Contest

    return Contest("C", {"A": a, "B": b, "ballots": a + b, "numWinners": 1, "votesAllowed": 1})


def _r2b2(a: int, b: int):
    from server.audit_math.providence import make_providence_audit

    return make_providence_audit(_arlo(a, b), 0.05)


def alpha(a: int, b: int, weight: int):
    from shangrla.core.NonnegMean import NonnegMean

    return NonnegMean(N=a + b, estim=NonnegMean.shrink_trunc, eta=a / (a + b), d=weight)


def _drawing(ballots: int) -> tuple[str, str]:
    import consistent_sampler
    from server.audit_math.sampler import draw_sample

    batches = [Batch("", "", "", "", str(i), 100) for i in range(ballots // 100)]
    manifest = {batch.name: list(range(1, 101)) for batch in batches}
    numbers = list(range(ballots))
    return _race(
        f"draw 1,000 of {ballots:,}, with their batches",
        lambda: locate_in(batches, audit.draw_sample(DICE, ballots, 1000)),
        Arlo=lambda: draw_sample(DICE, manifest, 1000, with_replacement=False),
        consistent_sampler=lambda: list(consistent_sampler.sampler(numbers, DICE, take=1000)),
    )


def _planning(ballots: int, margin: float) -> Results:
    from server.audit_math import bravo

    a = round(ballots * (1 + margin) / 2)
    b, totals = ballots - a, {"A": a}  # Two-way: the peers have no claim against write-ins.
    shares = (Decimal(a) / ballots, Decimal(b) / ballots)
    arlo = lambda: bravo.bravo_sample_sizes(Decimal("0.05"), *shares, 0, 0, 0.9, ballots)  # noqa: E731
    yield _race(
        f"90% size, {margin:.0%} of {ballots:,}",
        lambda: audit.contest(totals, ballots).round_size(),
        r2b2=lambda: _r2b2(a, b).next_sample_size(0.9),
        **{"Arlo's BRAVO": arlo},
    )
    size = audit.contest(totals, ballots).round_size() or 0
    yield (
        "  and the sizes",
        f"ours {size:,}, r2b2 {_r2b2(a, b).next_sample_size(0.9):,}, Arlo's BRAVO {arlo():,}",
    )
    seen = {"A": (won := round(size * a / ballots)), "B": size - won}
    sample, theirs = audit.contest(totals, ballots), _arlo(a, b)
    order = np.random.default_rng(SEED).permutation([1.0] * won + [0.0] * (size - won))

    def sampled() -> audit.Sample:
        return sample.with_round({"A": won, "Other": size - won}, committed=True)

    rounds = sampled().rounds
    yield _race(
        f"one risk, on {size:,} ballots",
        lambda: assess(sample.contest, rounds, sample.rule).risk,
        r2b2=lambda: _r2b2(a, b).execute_round(size, seen),
        SHANGRLA=lambda: alpha(a, b, 100).test(order),
        **{"Arlo's BRAVO": lambda: bravo.compute_risk(5, theirs, {"1": seen})},
    )
    yield _race(
        "  where ours also reads and checks the names and counts",
        lambda: sampled().risk,
        SHANGRLA=lambda: alpha(a, b, 100).test(order),
    )


def _agreement(samples: int) -> Results:
    """Compare risks over one or two rounds. Ours differ on purpose where the gate is shut."""
    from server.audit_math import bravo

    dice, gaps, shut = random.Random(SEED), {"bravo": [0.0], "providence": [0.0]}, 0
    for _ in range(samples):
        a = dice.randrange(530_000, 650_000)
        totals, rounds = {"A": a, "B": 10**6 - a}, []
        providence, ours = (
            _r2b2(*totals.values()),
            {m: audit.contest({"A": a}, 10**6, method=m) for m in gaps},
        )
        least = dict.fromkeys(gaps, 1.0)
        for _ in range(dice.choice((1, 2))):
            size = dice.randrange(100, 500)
            won = sum(dice.random() < a / 10**6 for _ in range(size))
            rounds.append({"A": won, "B": size - won})
            w, l = (sum(each[name] for each in rounds) for name in "AB")
            stopped = providence.execute_round(w + l, {"A": w, "B": l})
            by_round = {str(i): each for i, each in enumerate(rounds)}
            theirs = {
                "bravo": bravo.compute_risk(5, _arlo(*totals.values()), by_round)[0]["A", "B"],
                "providence": providence.sub_audits["A-B"].pvalue_schedule[-1],
            }
            for method in gaps:
                ours[method] = ours[method].with_round(
                    {"A": won, "Other": size - won}, committed=True
                )
                if w > l and (w - l) ** 2 >= w + l:
                    least[method] = min(least[method], theirs[method])
                    gaps[method].append(abs(ours[method].risk / least[method] - 1))
            shut += not (w > l and (w - l) ** 2 >= w + l)
            if stopped:
                break
    for method, found in gaps.items():
        yield (
            f"{method} against the peer's risk",
            f"{len(found) - 1} looks, largest relative gap {max(found):.1e}; "
            f"{shut} more at a shut gate",
        )


def run(quick: bool) -> Results:
    if absent := [name for name in MODULES if not find_spec(name)]:
        yield "the peers", f"not run: {', '.join(absent)} not on PYTHONPATH"
        return
    warnings.simplefilter("ignore")
    yield "a peer's time as a multiple of ours; seed", str(SEED)
    for ballots in (5_000,) if quick else (5_000, 50_000, 500_000):
        yield _drawing(ballots)
    for case in ((50_000, 0.2),) if quick else CASES:
        yield from _planning(*case)
    yield from _agreement(20 if quick else 300)

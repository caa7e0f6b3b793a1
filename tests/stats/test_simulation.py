from collections import Counter
from fractions import Fraction
from itertools import pairwise
from math import comb

import numpy as np
import pytest

from audit.errors import AuditError
from audit.stats.estimates.simulation import simulate
from audit.stats.polling.assessment import assess
from audit.stats.polling.planning.planner import Planner
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule
from tests.stats.build import tally, two_way


@pytest.mark.parametrize(
    ("upset", "true", "figure", "value"),
    [
        (0.05, 0.5, "confirm_chance", 0.4392757),
        (0.05, 0.55, "mean_ballots", 182.07926),
        (0.05, 0.52, "confirm_chance", 0.85374726),
        (0.002441406250995117, 0.5, "confirm_chance", 0.049134526),
    ],
)
def test_the_posterior_rule_gives_the_table_of_huang_and_others(upset, true, figure, value):
    found = simulate(20_000, true, method="posterior", upset=upset, every=1, most=2_000)
    assert getattr(found, figure) == pytest.approx(value, rel=1e-7)
    assert found.standard_error == found.trials == 0


@pytest.mark.parametrize("reported", [None, 0.52, 0.55, 0.7])
def test_in_that_setting_the_default_method_keeps_to_the_limit(reported):
    found = simulate(20_000, 0.5, reported_share=reported, every=1, most=2_000)
    assert 0.01 < found.confirm_chance <= 0.05


@pytest.mark.parametrize("method", METHOD_NAMES)
@pytest.mark.parametrize(("true", "every", "most"), [(40, 1, 30), (36, 7, 60), (30, 9, 40)])
def test_looks_equal_following_every_audit_through_its_verdicts(method, true, every, most):
    audited, rule = two_way(60, 42), StoppingRule(0.1, method)
    going, drawn, curve = {0: 1.0}, 0, {0: 0.0}
    while drawn < most:
        size, after = min(every, most - drawn), Counter()
        for seen, chance in going.items():
            for wins in range(size + 1):
                if ways := comb(true - seen, wins) * comb(60 - true - drawn + seen, size - wins):
                    after[seen + wins] += chance * ways / comb(60 - drawn, size)
        drawn += size
        going = {
            seen: chance
            for seen, chance in after.items()
            if not assess(audited, [tally(seen, drawn - seen, committed=False)], rule).confirmed
        }
        curve[drawn] = 1 - sum(going.values())
    found = simulate(
        60, Fraction(true, 60), reported_share=0.7, method=method, limit=0.1, every=every, most=most
    )
    assert dict(found.curve) == pytest.approx({x: curve[x] for x, _ in found.curve}, abs=1e-9)
    assert found.confirm_chance == pytest.approx(curve[most], abs=1e-9)
    looks = list(curve)
    mean = sum((end - start) * (1 - curve[start]) for start, end in pairwise(looks))
    assert found.mean_ballots == pytest.approx(mean)


def test_one_long_look_has_the_planned_chance():
    planner = Planner(two_way(10**7, 5_050_000), [], StoppingRule())
    found = simulate(10**7, 0.505, reported_share=0.505, every=90_000, most=180_000)
    assert found.curve[1] == (90_000, pytest.approx(planner.chance(90_000, committed=False)))
    assert planner.chance(180_000, committed=False) < found.confirm_chance < 1


def test_committed_rounds_match_whole_audits():
    audited, random, ends, sizes = two_way(2_000, 1_300), np.random.default_rng(3), [], {}
    for _ in range(1_000):
        ballots, rounds, drawn = random.permutation(2_000) < 1_180, [], 0
        while not (confirmed := assess(audited, rounds, StoppingRule()).confirmed) and drawn < 250:
            if (key := (drawn, ballots[:drawn].sum())) not in sizes:
                sizes[key] = min(
                    Planner(audited, rounds, StoppingRule()).size_for(0.8), 250 - drawn
                )
            wins = int(ballots[drawn : drawn + sizes[key]].sum())
            rounds.append(tally(wins, sizes[key] - wins))
            drawn += sizes[key]
        ends.append((confirmed, drawn))
    steps = []
    found = simulate(
        2_000, 0.59, reported_share=0.65, chance=0.8, most=250, progress=lambda *s: steps.append(s)
    )
    means, errors = np.mean(ends, axis=0), np.std(ends, axis=0) / np.sqrt(len(ends))
    assert found.confirm_chance == pytest.approx(means[0], abs=3 * errors[0])
    assert found.mean_ballots == pytest.approx(means[1], abs=3 * errors[1])
    assert 0 < found.standard_error < errors[0]
    assert steps == sorted(steps) and steps[-1] == (100, 100)


def test_a_right_winner_is_confirmed_in_the_end_and_a_tie_rarely():
    assert simulate(300, 0.7).confirm_chance == 1
    tie = simulate(81, 0.5, reported_share=0.8)
    assert tie == simulate(81, 0.5, reported_share=0.8)
    assert 0.02 < tie.confirm_chance < 0.05
    assert tie.curve[-1] == (81, tie.confirm_chance)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"true_share": 55}, "0% to 100%"),
        ({"ballots": 0}, "1 or more"),
        ({"ballots": 10**9 + 1}, "1 billion"),
        ({"every": 0}, "1 or more"),
        ({"every": 5, "chance": 0.9}, "Leave one out"),
        ({"method": "posterior", "chance": 0.9}, "Leave one out"),
        ({"method": "posterior", "upset": 5}, "between 0% and 100%"),
        ({"method": "bravo"}, "needs the reported totals"),
        ({"reported_share": 0.5}, "more than half"),
        ({"true_share": 0.5}, "Give a reported share"),
        ({"chance": 90}, "at most 1"),
        ({"ballots": 10**6, "true_share": 0.5, "every": 1}, "100,000 looks"),
    ],
)
def test_impossible_simulations_are_refused(options, words):
    with pytest.raises(AuditError, match=words):
        simulate(**{"ballots": 1_000, "true_share": 0.55, **options})


def test_trials_that_all_confirm_are_not_passed_off_as_exact():
    found = simulate(300, 0.7)
    assert (found.confirm_chance, found.standard_error) == (1, 1 / found.trials)


@pytest.mark.parametrize("method", [*METHOD_NAMES, "posterior"])
@pytest.mark.parametrize(("true", "every"), [(0.5001, 1), (0.5, 10_000), (0.501, 10)])
def test_too_many_looks_at_a_billion_ballots_are_refused_before_any_is_taken(method, true, every):
    steps = []
    with pytest.raises(AuditError, match="past the limit"):
        options = {"reported_share": 0.55, "method": method, "every": every}
        simulate(10**9, true, progress=lambda *step: steps.append(step), **options)
    assert steps == []

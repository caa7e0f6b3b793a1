"""Sizes against known ones, and chances against audits played with the real draw."""

import random
from dataclasses import replace

import numpy as np
import pytest

from audit.stats.comparison import mock_draws, planning
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.kinds import Outside
from audit.stats.comparison.planning import ComparisonPlanner
from audit.stats.comparison.sampler import draw_units
from audit.stats.comparison.stock import ticket_groups
from benchmarks.comparison import run
from benchmarks.mock_audits import MockAudit, misread, pooled, two_candidates
from tests.stats.build import contest
from tests.stats.comparison.build import (
    after,
    batch,
    begin,
    card,
    count,
    first_round,
    in_runs,
    one_by_one,
    paper,
    planner,
    pool,
    sorted_bundles,
)


def plan_for(*votes, no_vote=0, error_rate=0.001):
    race, units = sorted_bundles(*votes, no_vote=no_vote)
    return planner(begin(race, units), units, error_rate=error_rate)


@pytest.mark.parametrize(
    ("votes", "no_vote", "size"),
    [
        ((27_500, 22_500), 0, 36),
        ((25_500, 24_500), 0, 164),
        ((25_250, 24_750), 0, 324),
        ((2_505_000, 2_495_000), 0, 1620),
        ((19_764, 14_081, 8_210, 4_052, 2_155, 282), 179, 33),
    ],
)
def test_known_sizes(votes, no_vote, size):
    plan = plan_for(*votes, no_vote=no_vote)
    assert plan.size_for(0.5) == size
    assert size <= plan.size_for(plan.default_chance) <= size + 2
    assert plan.chance(size - 1) < 0.5


def agrees(planned, make_audit, size, trials):
    dice = np.random.default_rng(3)
    lottery = make_audit(dice).lottery()
    played = np.mean([make_audit(dice).play(lottery, size, dice).confirmed for _ in range(trials)])
    assert 0.1 < planned < 0.9
    return abs(played - planned) < 0.01 + 2.5 * np.sqrt(planned * (1 - planned) / trials)


@pytest.mark.parametrize(("ballots", "size"), [(50_000, 25), (200, 20)])
def test_the_misread_chance_is_that_of_real_audits(ballots, size):
    race = two_candidates(ballots, 0.2)

    def audit(dice):
        return MockAudit(race, misread(race, 0.03, dice))

    first = audit(np.random.default_rng(0))
    assert agrees(first.planner(first.lottery(), 0.03).misread_chance(size), audit, size, 1000)


def test_the_chance_with_a_pool_is_that_of_real_audits():
    race = two_candidates(1000, 0.2)
    runs = pooled(race, 0.5)
    first = MockAudit(race, runs)
    plan = first.planner(first.lottery())
    assert plan.default_chance == 0.9
    assert agrees(plan.chance(70), lambda _: MockAudit(race, runs), 70, 500)


def test_batches_chance_and_ballots_are_those_of_real_audits():
    dice = random.Random(2)
    sizes = [dice.randint(5, 200) for _ in range(25)]
    runs = [(batch(10 * n, A=6 * n, B=4 * n), count(10 * n, A=6 * n, B=4 * n), 1) for n in sizes]
    race, audit = contest(10 * sum(sizes), 6, 4), MockAudit(contest(10, 6, 4), runs)
    lottery = audit.lottery()
    plan = audit.planner(lottery)
    size = plan.size_for(0.2)
    assert agrees(plan.chance(size), lambda _: MockAudit(race, runs), size, 500)
    samples = [draw_units(str(seed), audit.units, [race], lottery, size) for seed in range(200)]
    ballots = np.mean([sum(10 * sizes[number - 1] for number, _ in each) for each in samples])
    assert plan.ballots(size) == pytest.approx(ballots, rel=0.02)


def test_the_quick_way_agrees_with_playing_in_full(monkeypatch):
    quick = plan_for(5200, 4400, 4300, error_rate=0.01)
    monkeypatch.setattr(planning, "_FEW_UNITS", 10**9)
    full = plan_for(5200, 4400, 4300, error_rate=0.01)
    assert quick.size_for(0.5) == full.size_for(0.5)
    for size in (45, 64):
        assert quick.misread_chance(size) == pytest.approx(full.misread_chance(size), abs=0.015)


def test_a_plan_is_the_same_on_every_run():
    assert plan_for(5100, 4900).misread_chance(300) == plan_for(5100, 4900).misread_chance(300)


def test_a_missing_ballot_raises_the_estimate():
    race, units = sorted_bundles(25_500, 24_500)
    comparison, lottery = first_round(race, units)
    clean = [(card("A"), paper("A"))] * 100

    def plan_after(last):
        return planner(after(comparison, lottery, [*clean, last]), units, read=range(1, 102))

    found, lost = plan_after(clean[0]), plan_after((card("A"), paper("?")))
    assert found.size_for(0.99) == 164 - 101
    assert lost.size_for(0.99) > 2 * found.size_for(0.99)
    lost_losers = plan_after((card("B"), paper("?")))
    assert lost_losers.size_for(0.99) >= found.size_for(0.99)
    assert lost_losers.misread_chance(70) < found.misread_chance(70)


def test_a_small_contest_in_a_shared_lottery_waits_for_one_of_its_own_cards():
    large, small = contest(100_000, 60_000, 40_000), contest(100, 100, 0)
    kinds = [card("A")] * 600 + [card("B")] * 400, [card("A")] + [Outside()] * 999
    units = one_by_one(*kinds)
    units = type(units)(units.contests, np.full(1000, 100))
    comparisons = [begin(large, units, 0), begin(small, units, 1)]
    lottery = choose_lottery(units, comparisons, targets=[0, 1])
    groups = ticket_groups(units, [large, small], lottery, 1)
    plan = ComparisonPlanner(comparisons[1], lottery.stakes(1), groups)
    own = sum(g.tickets * g.units for g in groups if g.kind != Outside()) / lottery.unread_tickets
    assert sum(group.units for group in groups) == 100_000
    assert plan.chance(30) == pytest.approx(1 - (1 - own) ** 30, abs=0.002)


def test_no_size_serves_a_contest_with_no_lead():
    race, units = contest(3000, 2000, 1000), in_runs((card("A"), 2000), undrawn=2000)
    plan = planner(begin(race, units), units)
    assert (plan.size_for(0.5), plan.chance(2000), plan.misread_chance(100)) == (None, 0, 0)


def test_reading_every_card_of_a_right_count_confirms():
    units = in_runs((pool(21, A=11, B=10), 21))
    assert planner(begin(contest(21, 11, 10), units), units).chance(21) == 1
    assert plan_for(1001, 1000).chance(5000) == 1


def test_pools_in_a_contest_with_several_votes():
    race = replace(contest(1000, 800, 700, 300), seats=2, votes_allowed=2)
    units = in_runs((pool(1000, A=800, B=700, C=300), 1000))
    plan = planner(begin(race, units), units)
    assert plan.chance(8) < 0.3 < 0.9 < plan.chance(64)


def test_the_benchmark_runs():
    assert all(result for _, result in run(quick=True))


def test_ready_steps_agree_with_drawing_from_what_is_left(monkeypatch):
    race = contest(60_000, 33_000, 27_000)
    pooled_cards = pool(40_000, A=21_000, B=19_000), 40_000
    units = in_runs(pooled_cards, (card("A"), 12_000), (card("B"), 8000))

    def chances():
        plan = planner(begin(race, units), units, error_rate=0.005)
        return plan.chance(250), plan.misread_chance(250)

    quick = chances()
    monkeypatch.setattr(mock_draws, "_SMALL_PART", 0)
    assert quick != chances() == pytest.approx(quick, abs=0.015)

"""Plans for pools, and the quick stand-in by which the benchmark follows them."""

import numpy as np
import pytest

from audit.contests.contest import NO_VOTE
from audit.stats.majority.choice import Chooser
from audit.stats.majority.policy import look_up
from audit.stats.majority.standing import take_standing
from benchmarks.mock_polls import MockPolls, log_wealth_of
from tests.stats.majority.build import parliament


def test_the_stand_in_scores_the_same_ballots_as_the_risk_does():
    audit = parliament(pooled=1)
    polls = MockPolls(audit)
    standing, seen = polls.start, np.zeros_like(polls.paper)
    for seed in range(3):
        step = Chooser(standing).step(900)
        majority = audit.play(step.lotteries(audit.stocks), 900, seed)
        drawn = np.zeros_like(seen)
        for seat, _, _, read in majority.rounds[-1].draws:
            choices = [*({name} for name in audit.seats[seat].contest.choices), NO_VOTE]
            drawn[seat, choices.index(read.votes)] += 1
        standing, seen = polls.after(step, seen, drawn), seen + drawn

        # It takes each ballot to come midway through the round, which moves a score very little.
        real = take_standing(majority, audit.stocks, 0.001)
        for ours, theirs in zip(standing.seats, real.seats, strict=True):
            assert ours == pytest.approx(theirs, abs=0.03)
        assert log_wealth_of(standing) == pytest.approx(log_wealth_of(real), abs=0.03)
    assert np.exp(-log_wealth_of(real)) == pytest.approx(majority.risk) or majority.risk == 1


def test_small_rounds_take_about_the_ballots_foretold_and_far_fewer_than_one_round():
    audit, dice = parliament(pooled=1), np.random.default_rng(1)
    polls, planner = MockPolls(audit), audit.planner()
    endings = [polls.audit(dice) for _ in range(25)]
    ballots = np.mean([each.ballots for each in endings])
    assert all(each.confirmed for each in endings)
    assert ballots == pytest.approx(planner.mean_ballots, rel=0.3)
    assert ballots < 0.8 * planner.size_for(0.9)


def test_a_seat_that_is_wrong_is_soon_left_alone():
    polls, dice = MockPolls(parliament(pooled=1, needed=4, reverse=[6])), np.random.default_rng(2)
    endings = [polls.audit(dice) for _ in range(15)]
    assert all(each.confirmed and not each.counted for each in endings)
    assert np.mean([each.ballots for each in endings]) < 5000  # Each seat holds over 10,000.


@pytest.mark.parametrize(("gap", "ratio"), [(0.1, 0.02), (0.7, 0.2), (3, 0.05)])
def test_following_the_policy_costs_what_it_says(gap, ratio):
    dice, gaps, spent = np.random.default_rng(3), np.full(20_000, float(gap)), 0
    ratios = np.full(len(gaps), ratio)
    foretold = look_up(4, gaps[:1], ratios[:1])
    for rounds in (4, 3, 2, 1):
        effort, gain, *_ = look_up(rounds, gaps, ratios)
        variance = gain**2 / np.maximum(2 * effort, 1e-12)
        gaps = np.maximum(gaps - dice.normal(gain - variance / 2, np.sqrt(variance)), 0)
        spent += effort.mean()
    assert spent == pytest.approx(foretold.all_effort[0], rel=0.05)
    assert gaps.mean() == pytest.approx(foretold.shortfall[0], rel=0.1, abs=0.002)

"""Plans against whole audits, and against a linear program."""

from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

from audit.contests.contest import NO_VOTE
from audit.stats.comparison.kinds import CardRead, Unrecorded
from audit.stats.comparison.lottery import Bet
from audit.stats.comparison.scores import room
from audit.stats.majority.levels import cheapest_levelling
from audit.stats.majority.risk import Seat
from benchmarks.parliaments import MockMajority, Result, india_2014, mock_seat, uk_2024
from tests.stats.majority.build import HELD, leeway, parliament


@pytest.mark.parametrize("seed", range(8))
def test_levelling_is_the_cheapest_way_to_the_goal(seed):
    dice, seats, spare = np.random.default_rng(seed), 12, 1 + seed
    scores, costs = dice.normal(0, 0.5, seats), dice.lognormal(2, 1.5, seats)
    costs[: spare // 2] = np.inf
    found = cheapest_levelling(scores, costs, spare, 3)
    # The unknowns are each seat's gain, each seat's shortfall, and the level.
    below = np.hstack([-np.eye(seats), -np.eye(seats), np.ones((seats, 1))])
    total = np.concatenate([np.zeros(seats), np.ones(seats), [-spare]])
    best = linprog(
        np.concatenate([np.nan_to_num(costs, posinf=1e9), np.zeros(seats + 1)]),
        np.vstack([below, total]),
        np.append(scores, -3),
    )
    assert found.ballots == pytest.approx(best.fun, rel=1e-3)
    assert np.sort(scores + found.gains)[:spare].sum() >= 3 - 1e-6


@pytest.mark.parametrize("pooled", [0, 0.2, 1])
@pytest.mark.parametrize("needed", [1, 6, 7])
def test_the_usual_rounds_confirm(pooled, needed):
    majority = parliament(pooled, needed).finish(1)
    assert majority.confirmed
    assert len(majority.rounds) <= (8 if pooled else 1)


def test_with_records_the_usual_round_is_the_smallest_and_passes_over_the_closest_seat():
    audit = parliament()
    planner = audit.planner()
    size = planner.usual_size
    assert 0 not in planner.lotteries(size)
    assert (planner.chance(size), planner.chance(size - 1), planner.has_pools) == (1, 0, False)
    assert copy(audit).play(planner.lotteries(size), size, 1).confirmed
    assert not copy(audit).play(planner.lotteries(size - 1), size - 1, 1).confirmed


@pytest.mark.parametrize("pooled", [0, 0.3, 1])
def test_every_size_has_a_lottery_whose_stakes_are_covered(pooled):
    audit = parliament(pooled, held=[Result((60 + 9 * n, 50, 9), 2) for n in range(8)])
    audit.play(audit.planner().lotteries(20), 20, 1)
    planner = audit.planner()
    for size in (1, 40, 400, planner.left):
        lotteries, unread = planner.lotteries(size), 0
        for seat, lottery in lotteries.items():
            contest, units, read, _ = audit.stocks[seat]
            kinds = [units.kinds_of(n) for n in range(1, units.size + 1) if n not in read]
            tickets = [lottery.tickets([contest], each) for each in kinds]
            assert sum(tickets) == lottery.unread_tickets
            for (kind,), held in set(zip(kinds, tickets, strict=True)):
                stakes = zip(lottery.stakes(0), contest.claims, strict=True)
                assert all(stake * room(claim, kind) <= held for stake, claim in stakes)
            unread += len(kinds)
        assert unread >= size
    assert planner.chance(planner.left) == 1
    with pytest.raises(ValueError, match="size must be from 1"):
        planner.lotteries(planner.left + 1)


def test_a_claim_that_is_not_needed_takes_no_stake():
    audit = parliament(needed=8, held=[HELD[0]] * 8)
    audit.stocks = [stock._replace(places=[1, 2]) for stock in audit.stocks]
    seats = [Seat(each.claims[1:], each.leads[1:]) for each in audit.majority.seats]
    audit.majority = replace(audit.majority, seats=seats)
    planner = audit.planner()
    assert planner.usual_size < 100
    for lottery in planner.lotteries(planner.usual_size).values():
        assert [bet == Bet() for bet in lottery.bets[0]] == [True, False, False]


@pytest.mark.parametrize("pooled", [0.3, 1])
def test_the_stated_chance_is_the_simulated_one(pooled):
    audit, trials = parliament(pooled, needed=4), 200
    planner = audit.planner()
    size = planner.size_for(0.7)
    stated, lotteries = planner.chance(size), planner.lotteries(size)
    found = np.mean([copy(audit).play(lotteries, size, seed).confirmed for seed in range(trials)])
    assert 0.7 <= stated < 0.76
    assert found == pytest.approx(stated, abs=leeway(stated, trials))
    assert audit.planner().chance(size) == stated


def test_the_stated_chance_with_misreading_is_the_simulated_one():
    audit, trials, rate, dice = parliament(), 200, 0.02, np.random.default_rng(1)
    planner = audit.planner(rate)
    size = round(1.3 * planner.usual_size)
    lotteries = planner.lotteries(size)
    choices = [*(frozenset({name}) for name in audit.seats[0].contest.choices), NO_VOTE]

    def misread(draw):
        others = [votes for votes in choices if votes != draw.read.votes]
        wrongly = draw._replace(read=CardRead(others[dice.integers(len(others))]))
        return wrongly if dice.random() < rate else draw

    confirmed = 0
    for seed in range(trials):
        (closed,) = copy(audit).play(lotteries, size, seed).rounds
        closed = closed._replace(draws=[misread(draw) for draw in closed.draws])
        confirmed += replace(audit.majority, rounds=[closed]).confirmed
    stated = planner.misread_chance(size)
    assert 0.1 < stated < 0.9
    assert confirmed / trials == pytest.approx(stated, abs=leeway(stated, trials))


def test_a_seat_too_close_to_poll_is_counted_when_none_can_be_spared():
    audit = parliament(pooled=1, needed=8, held=[HELD[0], *[HELD[7]] * 7])
    assert audit.planner().to_count == (0,)
    assert not parliament(pooled=1, needed=7, held=[HELD[0], *[HELD[7]] * 7]).planner().to_count
    audit.count(0)
    assert not audit.planner().to_count


def test_seats_without_a_lead_take_no_stake_and_are_counted_only_if_they_must_be():
    seats = [mock_seat(result, pooled=0) for result in HELD]
    for place in (3, 4):
        runs = [(Unrecorded(), votes, ballots) for _, votes, ballots in seats[place].runs]
        seats[place] = seats[place]._replace(runs=runs)
    spared, needed = MockMajority(seats, 5).planner(), MockMajority(seats, 8).planner()
    assert not spared.to_count
    assert not {3, 4} & set(spared.lotteries(spared.usual_size))
    assert {3, 4} <= set(needed.to_count)
    assert needed.size_for(0.9) is None


def test_a_seat_counted_and_found_wrong_takes_no_stake():
    audit = parliament(needed=5, reverse=[7])
    audit.count(7)
    planner = audit.planner()
    assert 7 not in planner.lotteries(planner.left)
    assert audit.finish(1).confirmed


@pytest.mark.parametrize("pooled", [0, 1])
def test_the_advice_ends_in_hand_counts_when_the_majority_is_not_there(pooled):
    majority = parliament(pooled, needed=7, reverse=[3, 6]).finish(1)
    assert majority.lost
    assert majority.wrong == {3, 6}


@pytest.mark.parametrize(("read", "held", "most"), [(uk_2024, 411, 205), (india_2014, 282, 1350)])
def test_real_parliaments_with_records(data, read, held, most):
    results, needed = read(data)
    audit = MockMajority([mock_seat(result, pooled=0) for result in results], needed)
    planner = audit.planner()
    assert len(results) == held
    assert planner.usual_size <= most
    assert audit.play(planner.lotteries(planner.usual_size), planner.usual_size, 1).confirmed

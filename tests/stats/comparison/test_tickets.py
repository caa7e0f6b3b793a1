"""Choosing tickets and stakes, and drawing by them."""

import random
from fractions import Fraction
from hashlib import sha256
from itertools import count as tries

import numpy as np
import pytest

from audit.errors import AuditError
from audit.stats.comparison import units as units_module
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.kinds import Outside, Unrecorded
from audit.stats.comparison.lottery import Bet, Lottery
from audit.stats.comparison.risk import KAPLAN_MARKOV
from audit.stats.comparison.sampler import draw_by_tickets, draw_units, unread_tickets
from audit.stats.comparison.scores import room
from audit.stats.sampler import draw_sample
from tests.stats.build import contest
from tests.stats.comparison.build import (
    after,
    batch,
    begin,
    card,
    first_round,
    in_runs,
    one_by_one,
    paper,
    pool,
    sorted_bundles,
)

SEED = "64496045949432238293"
TICKETS = np.array([20, 1, 10, 20, 20, 1, 1, 10, 20, 1, 20, 20])


@pytest.mark.parametrize(
    ("seed", "read", "expected"),
    [
        (SEED, [], [3, 10, 9, 5, 12, 1, 4, 11, 8, 6, 2, 7]),
        ("53417960661093690826", [3, 10, 9, 5], [4, 8, 1, 11]),
    ],
)
def test_known_draws(seed, read, expected):
    drawn = draw_by_tickets(seed, one_by_one([card()] * 12), TICKETS, len(expected), read)
    assert drawn == [(number, TICKETS[number - 1]) for number in expected]


def test_one_ticket_each_is_the_polling_sampler():
    race, units = sorted_bundles(700, 478)
    _, lottery = first_round(race, units, KAPLAN_MARKOV)
    numbers = [number for number, _ in draw_units(SEED, units, [race], lottery, 900)]
    assert numbers[:5] == [317, 428, 79, 205, 173]
    assert numbers == draw_sample(SEED, 1178, 900)
    assert lottery.stakes(0)[0] == Fraction(100000, 207810)


def test_runs_draw_as_their_units_would_one_by_one():
    runs = [(card("A"), 7), (card(), 0), (card("B"), 5), (pool(4, A=3), 4), (card("A"), 2)]
    race, units = contest(18, 12, 5), in_runs(*runs)
    _, lottery = first_round(race, units)
    kinds = [kind for kind, length in runs for _ in range(length)]
    held = [lottery.tickets([race], [kind]) for kind in kinds]
    owners = np.repeat(np.arange(1, 19), held)
    expected = {}
    for i in tries(1):
        number = owners[int(sha256(f"{SEED},{i}".encode()).hexdigest(), 16) % len(owners)]
        expected.setdefault(number, held[number - 1])
        if len(expected) == 18:
            break
    assert draw_units(SEED, units, [race], lottery, 18) == list(expected.items())
    assert [units.kinds_of(number)[0] for number in range(1, 19)] == kinds
    with pytest.raises(ValueError, match="17 units left"):
        draw_units(SEED, units, [race], lottery, 18, read=[4])


def test_a_billion_sorted_ballots_cost_what_their_runs_cost():
    race, units = sorted_bundles(510_000_000, 490_000_000)
    _, lottery = first_round(race, units)
    drawn = draw_units(SEED, units, [race], lottery, 200)
    assert 185 < sum(number <= 510_000_000 for number, _ in drawn) < 200


@pytest.mark.parametrize(
    ("votes", "no_vote", "expected"),
    [
        ((27500, 22500), 0, [1, 0.09091, 0.5]),
        ((25250, 24750), 0, [1, 0.0255, 0.5]),
        ((19764, 14081, 8210, 4052, 2155, 282), 179, [1, 0.24593, 0.5, 0.5, 0.5, 0.5, 0.5]),
    ],
)
def test_known_first_round_tickets(votes, no_vote, expected):
    race, units = sorted_bundles(*votes, no_vote=no_vote)
    _, lottery = first_round(race, units)
    held = [lottery.tickets([race], [kind]) for kind in units.contests[0].kinds]
    assert [tickets / held[0] for tickets in held] == pytest.approx(expected, rel=1e-3)
    assert min(held) >= 1000


def test_known_tickets_beside_a_pool():
    kinds = card("A"), card("B"), pool(100_000, A=51_000, B=49_000)
    race = contest(1_000_000, 510_000, 490_000)
    _, lottery = first_round(race, in_runs(*zip(kinds, (459_000, 441_000, 100_000), strict=True)))
    held = [lottery.tickets([race], [kind]) for kind in kinds]
    assert [tickets / held[0] for tickets in held] == pytest.approx([1, 0.04258, 3.86384], rel=1e-3)
    assert lottery.stakes(0)[0] / held[0] == pytest.approx(0.485, rel=1e-4)


@pytest.mark.parametrize("seed", range(40))
def test_every_stake_is_covered_and_the_total_is_the_unread_units(seed, monkeypatch):
    monkeypatch.setattr(units_module, "_SEARCHED", 5 if seed % 2 else 100)
    monkeypatch.setattr(units_module, "_CHUNK", 7)
    dice = random.Random(seed)
    kinds = [card("A")] * 6 + [card("B"), card(), Unrecorded(), Outside(), pool(9, A=5, B=2)]
    if seed % 4 == 3:
        kinds = [batch(30, A=dice.randint(12, 20), B=dice.randint(0, 10)) for _ in range(9)]
    units = one_by_one(*(dice.choices(kinds, k=60) for _ in range(4)))
    races = [contest(60, 40, 9), contest(60, 40, 9, threshold=Fraction(3, 5))] * 2
    comparisons = [begin(race, units, place) for place, race in enumerate(races)]
    read = dice.sample(range(1, 61), 5)
    lottery = choose_lottery(units, comparisons, targets=[0, 1], observed=[2], read=read)
    unread = [units.kinds_of(number) for number in range(1, 61) if number not in read]
    held = [lottery.tickets(races, its_kinds) for its_kinds in unread]
    assert sum(held) == lottery.unread_tickets == unread_tickets(units, races, lottery, read)
    for place in range(3):
        for claim, stake in zip(races[place].claims, lottery.stakes(place), strict=True):
            rooms = [room(claim, its_kinds[place]) for its_kinds in unread]
            assert all(stake * u <= tickets for u, tickets in zip(rooms, held, strict=True))
    assert all(lottery.stakes(2))
    assert not any(lottery.stakes(3))


def test_any_logged_stake_gives_itself_enough_tickets():
    race, bet = contest(9, 6, 3), Bet(stake=Fraction(7, 3))
    lottery = Lottery(1, ((bet, Bet()),), 0)
    kinds = card("A"), card("B"), pool(4, A=3, B=1), batch(100, A=60, B=30), Outside()
    assert [lottery.tickets([race], [kind]) for kind in kinds] == [5, 1, 4, 304, 1]
    with pytest.raises(ValueError, match="negative"):
        Bet(stake=Fraction(-1))


def test_an_observed_contest_stakes_what_the_tickets_allow():
    units = one_by_one([card("A")] * 6 + [card("B")] * 4, [card("A")] * 3 + [Outside()] * 7)
    races = [contest(10, 6, 4), contest(10, 3, 0)]
    comparisons = [begin(race, units, place) for place, race in enumerate(races)]
    lottery = choose_lottery(units, comparisons, targets=[0], observed=[1])
    assert lottery.stakes(1)[0] == lottery.stakes(0)[0]


def test_common_errors_lower_the_stake_and_even_out_the_tickets():
    race, units = sorted_bundles(50_500, 49_500)
    comparison, first = first_round(race, units)
    clean = [(card("A"), paper("A"))] * 320
    slips = [(card("A"), paper("B")), (card("A"), paper())] * 2

    def shape(found):
        closed = after(comparison, first, found)
        lottery = choose_lottery(units, [closed], targets=[0], read=range(1, len(found) + 1))
        winner, loser = (lottery.tickets([race], [card(votes)]) for votes in "AB")
        return float(2 * lottery.stakes(0)[0] / winner), loser / winner

    assert shape(clean[:100]) == pytest.approx((0.97, 0.0255), rel=0.01)
    assert shape(clean + slips)[1] > 0.15
    assert shape(clean + slips * 2)[1] > 0.4
    lost, evenness = shape(clean + slips * 10)
    assert lost < 0.5
    assert evenness > 0.8
    assert shape(clean + [(card("A"), paper("?"))] * 20)[1] == 1


def test_a_claim_with_no_lead_has_no_stake():
    race = contest(100, 60, 40)
    comparison, lottery = first_round(race, in_runs((card("A"), 60), (card("B"), 20), undrawn=40))
    assert comparison.hopeless
    assert lottery.stakes(0)[0] == 0


def test_kaplan_markov_takes_no_pools():
    with pytest.raises(AuditError, match="only by their totals"):
        first_round(contest(9, 6, 3), in_runs((pool(9, A=6, B=3), 9)), KAPLAN_MARKOV)


def test_a_first_round_allows_for_more_errors_than_usual_if_they_are_expected():
    race, units = sorted_bundles(50_500, 49_500)
    comparison, usual = first_round(race, units)
    wary = choose_lottery(units, [comparison], targets=[0], error_rate=0.01)

    def at_stake(lottery):
        """The part of an account that one of A's cards takes if it is really B's."""
        return 2 * lottery.stakes(0)[0] / lottery.tickets([race], [card("A")])

    def evenness(lottery):
        return lottery.tickets([race], [card("B")]) / lottery.tickets([race], [card("A")])

    assert at_stake(wary) < 0.8 < 0.96 < at_stake(usual)
    assert evenness(usual) < 0.05 < 0.25 < evenness(wary)


def test_errors_that_a_sample_is_unlikely_to_meet_do_not_change_its_first_round():
    race, units = sorted_bundles(52_500, 47_500)
    comparison, usual = first_round(race, units)
    assert choose_lottery(units, [comparison], targets=[0], error_rate=0.01) == usual

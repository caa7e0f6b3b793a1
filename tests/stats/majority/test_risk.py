"""The risk against known values, and against the same scores worked draw by draw."""

import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction as F
from math import exp, log

import pytest

from audit.contests.claims import pair
from audit.stats.comparison.risk import Lead
from audit.stats.comparison.scores import overstatement
from audit.stats.majority.risk import Majority, MajorityRound, Seat, SeatDraw
from tests.stats.comparison.build import card, paper, pool

A_OVER_B, A_OVER_C = pair("A", "B", None), pair("A", "C", None)
ACCOUNTS = (0.9, 1), (0.06, 0.75), (0.03, 0.5), (0.01, 0.25)


def seat(*leads, room=1500):
    return Seat([A_OVER_B, A_OVER_C][: len(leads)], [Lead(lead, room) for lead in leads])


def draws(place, tickets, times, read="A"):
    return [SeatDraw(place, tickets, card("A"), paper(read))] * times


SEATS = seat(200), seat(300, 500), seat(10), seat(400)
STAKES = {0: [F(29, 10)], 1: [F(19, 10)] * 2, 3: [F(14, 10)]}
FIRST = MajorityRound(8100, STAKES, draws(0, 6, 25) + draws(1, 4, 18) + draws(3, 3, 14))
SECOND = MajorityRound(7836, STAKES, draws(1, 4, 1, "C") + draws(0, 6, 30) + draws(3, 3, 30))


def four_seats(spare, rounds=(FIRST, SECOND), **counted):
    counted = {name: frozenset(places) for name, places in counted.items()}
    return Majority(SEATS, 5 - spare, 0.05, rounds, **counted)


@pytest.mark.parametrize(
    ("spare", "risks"),
    [
        (1, (1, 1)),
        (2, (0.01947455562083665, 0.0003856860502589633)),
        (3, (0.0003335752563183788, 8.210658606175207e-08)),
    ],
)
def test_known_risks(spare, risks):
    majority = four_seats(spare)
    assert majority.spare == spare
    assert majority.by_round == pytest.approx(risks, rel=1e-10)
    assert majority.risk == majority.by_round[-1]
    assert majority.confirmed == (spare > 1)
    assert majority.remaining_leads == ((200,), (299, 498), (10,), (400,))


def draw_by_draw(seats, rounds):
    """Return each seat's score in each account, touching every claim at every draw."""
    leads = [[lead for lead, _ in each.leads] for each in seats]
    scores = [[[0.0] * 4 for _ in each.claims] for each in seats]
    for unread, stakes, drawn, _ in rounds:
        for draw in drawn:
            for place in stakes:
                for number, claim in enumerate(seats[place].claims):
                    e = overstatement(claim, draw.kind, draw.read) if place == draw.seat else 0
                    for account, (_, part) in enumerate(ACCOUNTS):
                        stake = F(part) * stakes[place][number]
                        step = stake * leads[place][number] / unread
                        scores[place][number][account] += step + log(1 - stake * e / draw.tickets)
                    leads[place][number] -= e
            unread -= draw.tickets
    return [[min(each) for each in zip(*claims, strict=True)] for claims in scores], leads


@pytest.mark.parametrize("seed", range(10))
def test_scores_agree_with_the_definition(seed):
    dice = random.Random(seed)
    seats = [seat(dice.randint(150, 300), dice.randint(300, 600)) for _ in range(5)]
    kinds = card("A"), card("B"), pool(70, A=40, B=20, C=7)

    def a_round():
        stakes = {
            place: [F(dice.randint(0, 19), 10) for _ in range(2)]
            for place in dice.sample(range(5), 4)
        }
        drawn = [
            SeatDraw(dice.choice(list(stakes)), dice.randint(4, 9), dice.choice(kinds), paper(read))
            for read in dice.choices(["A", "B", "C", "", "?"], [40, 2, 1, 1, 1], k=60)
        ]
        return MajorityRound(dice.randint(3000, 5000), stakes, drawn)

    rounds = [a_round() for _ in range(3)]
    majority, peak = Majority(seats, 3, 0.05, rounds), 1
    for played in range(3):
        scores, leads = draw_by_draw(seats, rounds[: played + 1])
        wealth = sum(
            start * exp(sum(sorted(each)[:3]))
            for (start, _), each in zip(ACCOUNTS, zip(*scores, strict=True), strict=True)
        )
        peak = max(peak, wealth) if wealth >= 1 else 1
        assert majority.by_round[played] == pytest.approx(1 / peak, rel=1e-9)
    assert majority.scores == pytest.approx([each[0] for each in scores])
    assert majority.remaining_leads == tuple(map(tuple, leads))


def test_a_seat_shown_right_drops_out_at_once():
    before, after = four_seats(1, [FIRST]), four_seats(1, [FIRST], right={2})
    assert (before.risk, before.settled) == (1, set())
    assert after.settled == {2}
    assert after.risk == pytest.approx(four_seats(2, [FIRST]).risk)
    assert after.by_round == (1,)


def test_a_seat_shown_wrong_keeps_its_score():
    assert four_seats(2, wrong={1}, closed={1}).risk == four_seats(2).risk
    assert four_seats(2, wrong={1}, closed={1}).scores == four_seats(2).scores


def test_a_count_corrected_to_wrong_never_counted():
    rounds = FIRST._replace(right=frozenset({2})), SECOND._replace(right=frozenset({2}))
    assert four_seats(1, rounds, right={2}).confirmed
    for corrected in (four_seats(1, rounds), four_seats(1, rounds, wrong={2})):
        assert corrected.by_round == (1, 1)
        assert corrected.risk == 1


def test_the_wealth_reached_by_a_count_between_rounds_is_kept():
    setback = MajorityRound(7836, STAKES, draws(0, 6, 1, ""), frozenset({2}))
    counted = four_seats(1, [FIRST], right={2})
    assert four_seats(1, [FIRST, setback], right={2}).risk == counted.risk


def test_a_confirmation_is_withdrawn_when_the_wealth_falls_below_1():
    ruin = MajorityRound(7836, STAKES, draws(0, 6, 9, "B"))
    assert four_seats(2, [FIRST, ruin]).by_round == pytest.approx((0.01947455562, 1))


def test_enough_counts_decide_either_way():
    certain, lost = four_seats(2, [], right={0, 1, 3}), four_seats(2, wrong={0, 2})
    assert (certain.certain, certain.risk, certain.confirmed, certain.lost) == (
        True,
        0,
        True,
        False,
    )
    assert (lost.certain, lost.risk, lost.confirmed, lost.lost) == (False, 1, False, True)
    assert not four_seats(2, [], right={0, 1}).certain


def test_a_seat_whose_claims_are_certain_drops_out_unless_a_count_finds_it_wrong():
    seats = seat(4, room=10), Seat([], []), seat(5, room=20)
    closed = MajorityRound(10, {0: [F(1, 2)]}, draws(0, 1, 4))
    majority = Majority(seats, 2, 0.05, [closed])
    assert (majority.settled, majority.certain, majority.by_round) == ({0, 1}, True, (0,))
    assert replace(majority, rounds=[closed._replace(draws=draws(0, 1, 3))]).settled == {1}
    assert replace(majority, wrong=frozenset({0})).settled == {1}


def test_nothing_is_confirmed_while_too_many_seats_have_no_lead_left():
    gain = MajorityRound(1000, {0: [F(1, 2)]}, draws(0, 1, 400))
    loss = MajorityRound(600, {0: [F(0)]}, draws(0, 1, 25, "B"))
    assert Majority([seat(50, room=1000)], 1, 0.05, [gain]).confirmed
    assert Majority([seat(50, room=1000)], 1, 0.05, [gain, loss]).risk == 1


@pytest.mark.parametrize(
    "closed",
    [
        FIRST._replace(draws=draws(2, 6, 1)),
        FIRST._replace(draws=draws(0, 0, 1)),
        FIRST._replace(draws=draws(0, 5, 1)),
        FIRST._replace(draws=draws(0, 5000, 2)),
        FIRST._replace(stakes={0: [F(-1)]}, draws=[]),
        FIRST._replace(stakes={0: [F(6)]}, draws=[]),
        FIRST._replace(stakes={1: [F(1)]}, draws=[]),
        FIRST._replace(stakes={-1: [F(1)]}, draws=[]),
    ],
)
def test_impossible_rounds_are_refused(closed):
    with pytest.raises(ValueError, match=r"stake|impossible|zip"):
        _ = four_seats(2, [closed]).risk


def test_more_seats_cannot_be_needed_than_are_held():
    with pytest.raises(ValueError, match="4 seats cannot make up 5"):
        Majority(SEATS, 5, 0.05)


def test_the_risk_needs_no_numpy():
    script = "import sys, audit.stats.majority.risk; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"

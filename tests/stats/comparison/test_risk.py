"""The risk against known values, and against the same bet worked in exact fractions."""

import random
import subprocess
import sys
from fractions import Fraction as F

import pytest

from audit.stats.comparison.comparison import ComparedRound, Comparison, DrawnUnit
from audit.stats.comparison.kinds import Outside
from audit.stats.comparison.risk import KAPLAN_MARKOV, WEIGHTED, Compared, Lead, Wealth
from tests.stats.build import contest
from tests.stats.comparison.build import after, card, first_round, paper, sorted_bundles


def draws(times, tickets, room, overstatement=0):
    return [Compared(tickets, F(room), F(overstatement))] * times


def play(wealth, stake, unread_tickets, drawn):
    different = list(dict.fromkeys(drawn))
    return wealth.play(stake, unread_tickets, different, map(different.index, drawn))


def winners(times, overstatement=0):
    return draws(times, 20, 2, overstatement)


def pooled(times, overstatement):
    return draws(times, 1, "11/10", overstatement)


KNOWN = {
    "nothing differs": (
        (WEIGHTED, Lead(1000, 11000), "97/10"),
        [(114500, winners(33) + draws(2, 1, 0), 0.047856571425837796)],
    ),
    "a vote for the loser, then a second round": (
        (WEIGHTED, Lead(1000, 11000), "97/10"),
        [
            (114500, winners(10) + winners(1, 2) + winners(24), 1),
            (113800, winners(50), 0.017408743985895276),
        ],
    ),
    "a blank, and an understatement": (
        (WEIGHTED, Lead(1000, 11000), "97/10"),
        [(114500, winners(1, 1) + winners(20) + draws(1, 1, 0, -2) + winners(5), 0.00925877676796)],
    ),
    "a confirmation withdrawn": (
        (WEIGHTED, Lead(1000, 11000), "97/10"),
        [(114500, winners(40), 0.03079479179885518), (113700, winners(3, 2), 1)],
    ),
    "a pool": (
        (WEIGHTED, Lead(1000, 11000), "1/10"),
        [
            (10000, pooled(70, "-9/10") + pooled(30, "11/10"), 0.0012694211301329935),
            (9900, pooled(5, "-9/10") + pooled(5, "1/10"), 0.0012694211301329935),
        ],
    ),
    "certain": (
        (WEIGHTED, Lead(4, 14), "97/10"),
        [(143, winners(2), 0.511297610805369), (103, winners(4), 0)],
    ),
    "batches": (
        (WEIGHTED, Lead(3000, 13000), "1"),
        [(13000, draws(5, 650, 650) + draws(1, 400, 400, 4) + draws(3, 900, 900), 0.044647818948)],
    ),
    "Boulder 2020": (
        (KAPLAN_MARKOV, Lead(3760, 122736), "100000/207810"),
        [
            (118976, draws(115, 1, 1) + draws(1, 1, 2, 2) + draws(97, 1, 1), 1),
            (118763, draws(216, 1, 1), 0.03679673487257631),
        ],
    ),
}


@pytest.mark.parametrize("case", KNOWN)
def test_known_risks(case):
    (method, lead, stake), rounds = KNOWN[case]
    wealth = Wealth(method, lead)
    for unread_tickets, drawn, risk in rounds:
        assert play(wealth, F(stake), unread_tickets, drawn)[-1] == pytest.approx(risk, rel=1e-10)


def exact_risks(lead, stake, units):
    parts = [1, F(3, 4), F(1, 2), F(1, 4)]
    balances, peak = [F(90, 100), F(6, 100), F(3, 100), F(1, 100)], 1
    for place, (tickets, _, overstatement) in enumerate(units):
        unread = sum(unit.tickets for unit in units[place:])
        for account, part in enumerate(parts):
            if below := 1 - part * stake * lead / unread:
                balances[account] *= (1 - part * stake * overstatement / tickets) / below
        peak = max(peak, sum(balances)) if sum(balances) >= 1 else 1
        lead -= overstatement
        if lead > sum(unit.room for unit in units[place + 1 :]):
            yield from [0] * (len(units) - place)
            return
        yield 1 / F(peak) if lead > 0 else 1


@pytest.mark.parametrize("seed", range(100))
def test_every_draw_matches_exact_fractions(seed):
    dice = random.Random(seed)
    rooms = [dice.randint(1, 6) for _ in range(12)]
    units = [
        Compared(u + dice.choice([0, 0, 3]), u, dice.choice([0, 0, 0, u, dice.randint(-2, u)]))
        for u in rooms
    ]
    if seed % 2:  # As in pools of several sizes.
        parts = [F(dice.randint(0, 2), dice.randint(2, 9)) for _ in units]
        units = [
            Compared(t, u - less, e - less) for (t, u, e), less in zip(units, parts, strict=True)
        ]
        rooms = [unit.room for unit in units]
    lead, stake = dice.randint(1, int(sum(rooms))), dice.choice([F(1), F(97, 100), F(1, 3)])
    wealth = Wealth(WEIGHTED, Lead(lead, sum(rooms)))
    risks = play(wealth, stake, sum(unit.tickets for unit in units), units)
    assert risks == pytest.approx([float(risk) for risk in exact_risks(lead, stake, units)])


def test_a_long_lucky_sample_does_not_overflow_and_can_still_be_withdrawn():
    wealth = Wealth(WEIGHTED, Lead(500_000, 1_500_000))
    assert play(wealth, F(97, 10), 15_000_000, winners(3000))[-1] < 1e-300
    assert play(wealth, F(97, 10), 14_940_000, winners(3000, 2))[-1] == 1


@pytest.mark.parametrize(
    ("stake", "unread_tickets", "drawn"),
    [
        (F(11), 9999, winners(1)),
        (F(-1), 9999, winners(1)),
        (F(9), 9999, winners(1, 3)),
        (F(9), 19, winners(1)),
        (F(9), 899, winners(1)),
    ],
)
def test_an_unsafe_round_is_refused(stake, unread_tickets, drawn):
    with pytest.raises(ValueError, match=r"stake|impossible"):
        play(Wealth(WEIGHTED, Lead(100, 1100)), stake, unread_tickets, drawn)


def test_a_round_with_no_stake_only_lowers_the_lead():
    wealth = Wealth(WEIGHTED, Lead(1000, 11000))
    assert play(wealth, F(0), 114500, winners(50) + winners(2, 2))[-1] == 1
    assert (wealth.lead, wealth.unread_room) == (996, 11000 - 104)


def test_a_contest_waits_for_one_of_its_own_units():
    race, leads = contest(20, 19, 1), [Lead(18, 38), Lead(19, 39)]
    drawn = [DrawnUnit(2, Outside(), None)] * 40 + [DrawnUnit(2, card("A"), paper("A"))]
    rounds = [
        ComparedRound(200, [F(1)] * 2, drawn[:40]),
        ComparedRound(120, [F(1)] * 2, drawn[40:]),
    ]
    comparison = Comparison(race, WEIGHTED, 0.05, leads, rounds)
    assert comparison.by_round[0] == 1
    assert comparison.confirmed


def test_a_contest_has_its_worst_claim_and_counts_its_differences():
    comparison, lottery = first_round(*sorted_bundles(5000, 3000, 2000))
    found = [(card("A"), paper("A"))] * 30 + [(card("A"), paper("C")), (card("B"), paper("A"))]
    comparison = after(comparison, lottery, found)
    assert comparison.risk == max(comparison.claim_risks) == comparison.by_draw[-1]
    assert len(comparison.by_draw) == 32
    assert comparison.remaining_leads == (2000 - 1 + 2, 3000 - 2 + 1, 5000 - 1 + 1)
    assert comparison.differences == (1, 1)


def test_replay_needs_no_numpy():
    script = (
        "import sys, audit.stats.comparison.comparison, audit.stats.comparison.lottery;"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

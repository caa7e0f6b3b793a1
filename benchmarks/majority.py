"""A majority of seats: ballots and rounds for two real parliaments, and the plans' chances.

Set AUDIT_TEST_DATA to the folder of public election files.
"""

import os
from collections.abc import Collection, Sequence
from copy import copy
from math import sqrt
from pathlib import Path
from statistics import mean, stdev

import numpy as np

from audit.stats.majority.chances import RoundTrials
from audit.stats.majority.choice import Chooser
from benchmarks.mock_polls import MockPolls, confirmed
from benchmarks.parliaments import MockMajority, Parliament, india_2014, mock_seat, uk_2024
from benchmarks.timing import SEED, Results

_MOST_ROUNDS = 8


def _audit(
    parliament: Parliament, pooled: float, wrong: Collection[int] = (), part: float = 1
) -> MockMajority:
    """In the wrong seats, this part of the lead moves to the runner-up: ½ ties, and 1 reverses."""
    seats = []
    for seat, result in enumerate(parliament.held):
        lead = (result.votes[0] - result.votes[1]) * (seat in wrong)
        seats.append(mock_seat(result, pooled=pooled, moved=int(np.ceil(lead * part))))
    return MockMajority(seats, parliament.needed)


def _by_margin(parliament: Parliament) -> list[int]:
    return sorted(range(len(parliament.held)), key=lambda seat: parliament.held[seat].margin)


def _mean(values: Sequence[float], places: int = 0) -> str:
    return f"{mean(values):,.{places}f} ± {stdev(values) / sqrt(len(values)):,.{places}f}"


def _with_records(parliament: Parliament) -> str:
    audit = _audit(parliament, pooled=0)
    planner = audit.planner()
    size = planner.usual_size
    risk = audit.play(planner.lotteries(size), size, SEED).risk
    return (
        f"{size:,} ballots, risk {risk:.4f}; chance if misread {planner.misread_chance(size):.2f}"
    )


def _by_polling(audit: MockMajority, audits: int) -> str:
    polls, dice = MockPolls(audit), np.random.default_rng(SEED)
    done, ballots, rounds, counted = zip(*(polls.audit(dice) for _ in range(audits)), strict=True)
    within = mean(each <= _MOST_ROUNDS for each in rounds)
    return (
        f"{_mean(ballots)} ballots (9 in 10 under {np.quantile(ballots, 0.9):,.0f}), "
        f"{_mean(rounds, 2)} rounds ({within:.0%} within {_MOST_ROUNDS}, most {max(rounds)}), "
        f"{mean(counted):.2f} seats counted, {sum(done)} of {audits} confirmed"
    )


def _ballot_by_ballot(audit: MockMajority, audits: int) -> str:
    endings = [copy(audit).finish(f"{SEED} {number}") for number in range(audits)]
    ballots = [sum(len(each.draws) for each in majority.rounds) for majority in endings]
    return f"{_mean(ballots)} ballots, {_mean([len(each.rounds) for each in endings], 2)} rounds"


def _one_round(audit: MockMajority, chance: float, trials: int) -> str:
    planner, polls, dice = audit.planner(), MockPolls(audit), np.random.default_rng(SEED)
    size = planner.size_for(chance)
    step, seen = Chooser(polls.start).step(size), np.zeros_like(polls.paper)
    ends = [confirmed(polls.after(step, seen, polls.draw(step, seen, dice))) for _ in range(trials)]
    return f"{size:,} ballots: stated {planner.chance(size):.3f}, simulated {_mean(ends, 3)}"


def _later_rounds(audit: MockMajority, audits: int, trials: int) -> str:
    """Set the stated chance of each round that might end an audit against trials of that round."""
    polls, dice = MockPolls(audit), np.random.default_rng(SEED)
    differences, variances = [], []
    for _ in range(audits):
        standing, seen = polls.start, np.zeros_like(polls.paper)
        while not confirmed(standing):
            chooser = Chooser(standing)
            step = chooser.step(chooser.usual_size)
            stated = RoundTrials(step, misread=False).chance
            if stated > 0.05:
                draws = (polls.draw(step, seen, dice) for _ in range(trials))
                found = mean(confirmed(polls.after(step, seen, each)) for each in draws)
                differences.append(stated - found)
                variances.append(found * (1 - found) / trials)
            drawn = polls.draw(step, seen, dice)
            standing, seen = polls.after(step, seen, drawn), seen + drawn
    return (
        f"{len(differences)} rounds: stated less simulated {_mean(differences, 3)}, "
        f"spread {stdev(differences):.3f} (the simulation's own: {sqrt(mean(variances)):.3f})"
    )


def _wrongly_confirmed(parliament: Parliament, trials: int) -> Results:
    """Exactly d seats are tied. One round is sized for 90%, and the lowest seat is then counted."""
    honest = _audit(parliament, pooled=1)
    step = Chooser(MockPolls(honest).start).step(honest.planner().size_for(0.9))
    spare, by_margin = honest.majority.spare, _by_margin(parliament)
    tickets = step.pool_rates * step.standing.in_pools
    by_tickets = [seat for seat in np.argsort(tickets).tolist() if tickets[seat]]
    orders = {"closest": by_margin, "safest": by_margin[::-1], "least drawn": by_tickets}
    for which, order in orders.items():
        polls = MockPolls(_audit(parliament, 1, order[:spare], part=1 / 2))
        dice, seen, wrongly = np.random.default_rng(SEED), np.zeros_like(polls.paper), 0
        for _ in range(trials):
            standing = polls.after(step, seen, polls.draw(step, seen, dice))
            wrongly += confirmed(polls.count(standing, standing.seat_scores.argmin()))
        yield f"the {spare} {which} seats tied", f"{wrongly} of {trials:,} confirmed"


def run(quick: bool) -> Results:
    if "AUDIT_TEST_DATA" not in os.environ:
        yield "not run", "set AUDIT_TEST_DATA to the folder of public election files"
        return
    data = Path(os.environ["AUDIT_TEST_DATA"])
    uk, india = uk_2024(data), india_2014(data)
    audits, trials = (8, 50) if quick else (240, 3000)
    yield "seed", str(SEED)
    for name, parliament in ("India", india), ("UK", uk):
        polled = _audit(parliament, pooled=1)
        yield f"{name}, with records", _with_records(parliament)
        yield f"{name}, by polling", _by_polling(polled, 2 * audits)
        for chance in (0.5, 0.9):
            yield f"{name}, one round for {chance:.0%}", _one_round(polled, chance, trials)
        yield f"{name}, later rounds", _later_rounds(polled, 2 if quick else 8, trials // 4)
    closest = _by_margin(india)
    for label, wrong, times in (
        ("its 5 closest seats", closest[:5], audits),
        ("its 11th, 51st and 201st closest", [closest[10], closest[50], closest[200]], audits // 4),
    ):
        yield f"India, {label} reversed", _by_polling(_audit(india, 1, wrong), times)
    real = _ballot_by_ballot(_audit(uk, pooled=1), 2 if quick else 60)
    yield "UK, by polling, with the program's own draw and risk", real
    for label, result in _wrongly_confirmed(india, trials // 4):
        yield f"India, {label}", result

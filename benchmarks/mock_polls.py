"""A majority audit by polling, played by counts of ballots, so that thousands can be run.

It asks the program's own planner for every round. tests/stats/majority/test_polling.py shows that
its scores are those of the program's own risk.
"""

from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np

from audit.contests.contest import NO_VOTE
from audit.stats.comparison.position import log_wealth
from audit.stats.comparison.risk import ACCOUNTS, WEIGHTED
from audit.stats.majority.choice import Chooser
from audit.stats.majority.outcomes import log_kept
from audit.stats.majority.scores import PARTS
from audit.stats.majority.standing import Standing, take_standing
from audit.stats.majority.step import StakedRound
from benchmarks.parliaments import MockMajority

_LOG_STARTS = np.log([account.start for account in ACCOUNTS[WEIGHTED]])


class Ending(NamedTuple):
    confirmed: bool
    ballots: int  # With those of any seats counted by hand.
    rounds: int
    counted: int


class MockPolls:
    """Every seat is one pool. Arrays are by seat and choice."""

    def __init__(self, audit: MockMajority) -> None:
        self.start = take_standing(audit.majority, audit.stocks, 0.001)
        self.paper = np.zeros(self.start.seats.pooled.shape, dtype=np.int64)
        for row, (contest, runs) in zip(self.paper, audit.seats, strict=True):
            choices = [*(frozenset({name}) for name in contest.choices), NO_VOTE]
            for _, votes, ballots in runs:
                row[choices.index(votes)] += ballots
        self.right = self.paper[:, 0] > self.paper[:, 1:].max(axis=1)
        self._first = Chooser(self.start)

    def draw(self, step: StakedRound, seen: np.ndarray, dice: np.random.Generator) -> np.ndarray:
        return dice.binomial(self.paper - seen, -np.expm1(-step.pool_rates)[:, None])

    def after(self, step: StakedRound, seen: np.ndarray, drawn: np.ndarray) -> Standing:
        """Close a round that drew these ballots, after those `seen` before it."""
        standing, seats = step.standing, step.standing.seats
        overstatements = seats.pool_rooms[:, None] - seats.choice_rooms
        rates = np.where(step.staked, step.pool_rates, 1)[:, None, None]
        seat, choice = np.nonzero(drawn)
        kept = log_kept(step.stakes[seat] * overstatements[seat, choice], rates[seat, 0])
        scores = seats.scores + (step.stakes * seats.leads)[..., None] * PARTS
        firsts = np.flatnonzero(np.diff(seat, prepend=-1))
        scores[seat[firsts]] += np.add.reduceat(kept * drawn[seat, choice, None, None], firsts)
        over = np.einsum("sj,sjc->sc", drawn, overstatements)
        left = np.maximum(self.start.seats.pooled - seen - drawn, 0)
        unread = (self.paper - seen - drawn).sum(axis=1, keepdims=True)
        seats = seats._replace(
            scores=scores,
            leads=seats.leads - over,
            pooled=left * unread / np.maximum(left.sum(axis=1, keepdims=True), 1),
            pool_read=seats.pool_read + drawn.sum(axis=1),
            pool_over=seats.pool_over + over,
        )
        return replace(standing, seats=seats, rounds=standing.rounds + 1)

    def audit(self, dice: np.random.Generator) -> Ending:
        """Follow the planner's advice to the end."""
        standing, seen, counted = self.start, np.zeros_like(self.paper), 0
        while not _ended(standing):
            chooser = self._first if standing is self.start else Chooser(standing)
            if chooser.to_count:
                seat = chooser.to_count[0]
                standing, counted = self.count(standing, seat), counted + 1
                seen[seat] = self.paper[seat]
            else:
                step = chooser.step(chooser.usual_size)
                drawn = self.draw(step, seen, dice)
                standing = self.after(step, seen, drawn)
                seen += drawn
        return Ending(confirmed(standing), int(seen.sum()), standing.rounds, counted)

    def count(self, standing: Standing, seat: int) -> Standing:
        this = np.arange(len(self.right)) == seat
        if self.right[seat]:
            return replace(standing, settled=standing.settled | this)
        return replace(standing, wrong=standing.wrong | this, closed=standing.closed | this)


def log_wealth_of(standing: Standing) -> float:
    if (~standing.settled).sum() < standing.spare:
        return np.inf
    return float(log_wealth(standing.sums + _LOG_STARTS))


def confirmed(standing: Standing) -> bool:
    return log_wealth_of(standing) >= -log(standing.limit)


def _ended(standing: Standing) -> bool:
    return confirmed(standing) or standing.wrong.sum() >= standing.spare

"""The risk that a party lacks its majority, from what was logged and nothing else.

It holds S seats as reported and needs K, so it lacks them only if d = S − K + 1 seats are wrong.
Take d wrong seats, and a false claim in each. A draw falls in at most one of them, so the exp of
the sum of those claims' scores has a mean that never rises. By Ville's inequality it ever reaches
1/λ with a chance of at most λ.

A seat's score is the least of its claims', and a wrong seat is never shown right. So the d lowest
scores among the seats not shown right add up to no more than those claims' do, at every close of
a round and whenever a hand count ends. That is why a seat shown wrong has to keep its score.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from math import exp, inf, log
from typing import NamedTuple

from audit.stats.comparison.risk import ACCOUNTS, WEIGHTED, Exact, log_sum
from audit.stats.majority.scores import (
    PARTS,
    ClaimScore,
    MajorityRound,
    Scoreboard,
    Seat,
    SeatDraw,
)

__all__ = ["Majority", "MajorityRound", "Seat", "SeatDraw"]


class _Look(NamedTuple):
    """Where the seats stand between two rounds, by the sample alone."""

    scores: list[tuple[float, ...]]  # For each seat, for each account.
    certain: frozenset[int]
    without_lead: frozenset[int]


@dataclass(frozen=True)
class Majority:
    """A majority after its closed rounds. Seats are given by their places in `seats`.

    If the party lacks it, the chance that it is ever confirmed is at most the limit, however each
    round's size, tickets and stakes are chosen before its dice, and whichever seats are counted.
    """

    seats: Sequence[Seat]
    needed: int
    limit: float
    rounds: Sequence[MajorityRound] = ()
    right: frozenset[int] = frozenset()  # By hand counts, as things stand.
    wrong: frozenset[int] = frozenset()
    closed: frozenset[int] = frozenset()  # These take no further stake.

    def __post_init__(self) -> None:
        if not 1 <= self.needed <= len(self.seats):
            raise ValueError(f"{len(self.seats)} seats cannot make up {self.needed}")

    @property
    def spare(self) -> int:
        """d: the fewest wrong seats that lose the majority."""
        return len(self.seats) - self.needed + 1

    @property
    def by_round(self) -> tuple[float, ...]:
        return self._risks[1:-1]

    @property
    def risk(self) -> float:
        return 1.0 if self.lost else self._risks[-1]

    @property
    def confirmed(self) -> bool:
        return self.risk <= self.limit

    @property
    def certain(self) -> bool:
        return len(self.settled) >= self.needed

    @property
    def lost(self) -> bool:
        return len(self.wrong) >= self.spare

    @cached_property
    def settled(self) -> frozenset[int]:
        """The seats that have dropped out: shown right, or with all their claims certain."""
        return self._dropped(self._looks[-1], self.right)

    @cached_property
    def scores(self) -> tuple[float, ...]:
        """Each seat's score in the first account. A settled seat keeps its last."""
        return tuple(accounts[0] for accounts in self._looks[-1].scores)

    @property
    def claim_scores(self) -> Sequence[Sequence[ClaimScore]]:
        return self._played[0].claims

    @cached_property
    def remaining_leads(self) -> tuple[tuple[Exact, ...], ...]:
        """By seat, each claim's lead less the overstatements found."""
        return tuple(tuple(claim.lead for claim in seat) for seat in self.claim_scores)

    @property
    def log_peak(self) -> float:
        """The logarithm of the greatest wealth since it was last below 1."""
        return self._log_peaks[-1]

    def _dropped(self, look: _Look, right: frozenset[int]) -> frozenset[int]:
        """A hand count that has since been corrected never counted, at any look."""
        return ((right & self.right) | look.certain) - self.wrong

    @cached_property
    def _moments(self) -> list[tuple[_Look, frozenset[int]]]:
        """Each look twice: as its round closed, and after the hand counts that followed it."""
        rights = [frozenset[int](), *(each.right for each in self.rounds), self.right]
        return [
            (look, self._dropped(look, right))
            for place, look in enumerate(self._looks)
            for right in rights[place : place + 2]
        ]

    @cached_property
    def _log_peaks(self) -> list[float]:
        peaks, peak = [], 0.0
        for look, dropped in self._moments:
            log_wealth = _log_wealth(look, dropped, self.spare)
            peak = max(peak, log_wealth) if 0 <= log_wealth < inf else 0.0
            peaks.append(peak)
        return peaks

    @cached_property
    def _risks(self) -> tuple[float, ...]:
        """Before any round, as each closed, and as things stand."""
        risks = []
        for (look, dropped), log_peak in zip(self._moments, self._log_peaks, strict=True):
            if len(dropped) >= self.needed:
                risks.append(0.0)
            elif len(look.without_lead - dropped) >= self.spare:
                risks.append(1.0)
            else:
                risks.append(exp(-log_peak))
        return (*risks[::2], risks[-1])

    @property
    def _looks(self) -> list[_Look]:
        return self._played[1]

    @cached_property
    def _played(self) -> tuple[Scoreboard, list[_Look]]:
        board = Scoreboard(self.seats)
        looks = [_look_at(board)]
        for each in self.rounds:
            board.play(each)
            looks.append(_look_at(board))
        return board, looks


def _look_at(board: Scoreboard) -> _Look:
    no_claims = (0.0,) * len(PARTS)
    scores, certain, without_lead = [], set(), set()
    for seat, claims in enumerate(board.claims):
        by_account = zip(*(claim.scores for claim in claims), strict=True)
        scores.append(tuple(map(min, by_account)) or no_claims)
        if all(claim.certain for claim in claims):
            certain.add(seat)
        if any(claim.lead.numerator <= 0 for claim in claims):
            without_lead.add(seat)
    return _Look(scores, frozenset(certain), frozenset(without_lead))


def _log_wealth(look: _Look, dropped: frozenset[int], spare: int) -> float:
    left = [scores for seat, scores in enumerate(look.scores) if seat not in dropped]
    if len(left) < spare:
        return inf
    accounts = zip(ACCOUNTS[WEIGHTED], zip(*left, strict=True), strict=True)
    balances = [log(each.start) + sum(nsmallest(spare, scores)) for each, scores in accounts]
    return round(log_sum(balances), 14)  # So that untouched accounts add up to exactly 1.

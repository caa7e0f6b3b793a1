"""The risk of one claim in a comparison audit. docs/comparison-method.md gives the argument.

Units are drawn without replacement, each with a chance in proportion to its tickets t. Before a
draw, R is the tickets of the unread units, and V′ the lead less the overstatements found so far.
When a unit with overstatement e is drawn, an account that stakes β is multiplied by

    (1 − β·e/t) / (1 − β·V′/R)

If the claim is false, the mean of e/t is at least V′/R, so the mean of that factor is at most 1.
No factor is negative, since β·e ≤ t. By Ville's inequality, the sum of the accounts then ever
reaches 1/λ with a chance of at most λ.

This is the betting test of ALPHA (Stark, 2023), for unequal chances without replacement.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import exp, inf, log, log1p
from typing import NamedTuple

Exact = int | Fraction

WEIGHTED, KAPLAN_MARKOV = "weighted", "kaplan-markov"


class Account(NamedTuple):
    start: float
    part: float  # Of the round's stake.


# The small, cautious accounts outlast errors that would ruin the first.
ACCOUNTS = {
    WEIGHTED: (Account(0.90, 1), Account(0.06, 0.75), Account(0.03, 0.5), Account(0.01, 0.25)),
    KAPLAN_MARKOV: (Account(1, 1),),
}


class Lead(NamedTuple):
    """Where a claim starts, over all the units."""

    lead: Exact  # V: the sum of the reported scores.
    room: Exact  # The most that the overstatements can add up to.


class Compared(NamedTuple):
    """One drawn unit, as one claim sees it."""

    tickets: int
    room: Exact
    overstatement: Exact


class Wealth:
    """One claim's accounts, as the rounds are played in order."""

    def __init__(self, method: str, start: Lead) -> None:
        self.accounts = ACCOUNTS[method]
        self.lead, self.unread_room = start
        # Logarithms, because a large sample's wealth overflows a float.
        self.log_balances = [log(account.start) for account in self.accounts]
        self.log_peak = 0.0  # The greatest wealth since it was last below 1.

    @property
    def certain(self) -> bool:
        """Whether the lead would survive the worst that the unread units could hold."""
        return self.lead > self.unread_room

    @property
    def risk(self) -> float:
        if self.certain:
            return 0.0
        return exp(-self.log_peak) if self.lead > 0 else 1.0

    def play(self, stake: Fraction, unread_tickets: int, draws: Iterable[Compared]) -> list[float]:
        """Play a round, whose stake was fixed before its dice. Return the risk after each draw."""
        risks = []
        for tickets, room, overstatement in draws:
            if not 0 < tickets <= unread_tickets or overstatement > room:
                raise ValueError(f"impossible draw: {tickets, room, overstatement}")
            if stake < 0 or _staked(stake, room, tickets) > 1:
                raise ValueError(f"a stake of {stake} needs more than {tickets} tickets")
            if stake and not self.certain:
                self._bet(
                    lost=_staked(stake, overstatement, tickets),
                    expected=_staked(stake, self.lead, unread_tickets),
                )
            self.lead -= overstatement
            self.unread_room -= room
            unread_tickets -= tickets
            risks.append(self.risk)
        return risks

    def _bet(self, *, lost: float, expected: float) -> None:
        """Settle one draw: `lost` is b·e/t, and `expected` is b·V′/R."""
        if expected > 1:
            raise ValueError("the stake needs more tickets than the unread units hold")
        for place, (_, part) in enumerate(self.accounts):
            if part * expected < 1:
                kept = log1p(-part * lost) if part * lost < 1 else -inf
                self.log_balances[place] += kept - log1p(-part * expected)
        log_wealth = _log_sum(self.log_balances)
        self.log_peak = max(self.log_peak, log_wealth) if log_wealth >= 0 else 0.0


def _staked(stake: Fraction, score: Exact, tickets: int) -> float:
    """Return stake · score / tickets, rounded only once, so that exactly 1 comes out as 1."""
    return stake.numerator * score.numerator / (stake.denominator * score.denominator * tickets)


def _log_sum(logs: list[float]) -> float:
    top = max(logs)
    return top if top == -inf else top + log(sum([exp(each - top) for each in logs]))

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

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import exp, inf, lcm, log, log1p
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
        self._parts = [account.part for account in self.accounts]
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
        return self._risk_at(self.lead, self.unread_room)

    def _risk_at(self, lead: Exact, unread_room: Exact) -> float:
        if lead > unread_room:
            return 0.0
        return exp(-self.log_peak) if lead > 0 else 1.0

    def play(
        self, stake: Fraction, unread_tickets: int, units: Sequence[Compared], order: Iterable[int]
    ) -> list[float]:
        """Play a round, whose stake was fixed before its dice. Return the risk after each draw.

        Most draws are alike, so `order` gives each one as a place among the different `units`.
        """
        # Pools' scores are fractions, which are slow. Times this scale, all are whole numbers.
        scores = [self.lead, self.unread_room]
        scores += [score for unit in units for score in (unit.room, unit.overstatement)]
        scale = lcm(*(score.denominator for score in scores))
        lead, unread_room = int(self.lead * scale), int(self.unread_room * scale)
        above, below = (stake / scale).as_integer_ratio()
        draws = [
            (u.tickets, int(u.room * scale), int(u.overstatement * scale), self._kept(stake, u))
            for u in units
        ]
        risks = []
        for place in order:
            tickets, room, overstatement, kept = draws[place]
            if tickets > unread_tickets:
                raise ValueError(f"impossible draw: {units[place]}")
            if above and lead <= unread_room:
                self._bet(kept, expected=above * lead / (below * unread_tickets))
            lead -= overstatement
            unread_room -= room
            unread_tickets -= tickets
            risks.append(self._risk_at(lead, unread_room))
        self.lead, self.unread_room = Fraction(lead, scale), Fraction(unread_room, scale)
        return risks

    def _kept(self, stake: Fraction, unit: Compared) -> list[float]:
        """Return ln(1 − β·e/t) for each account."""
        if unit.tickets <= 0 or unit.overstatement > unit.room:
            raise ValueError(f"impossible draw: {unit}")
        if stake < 0 or _staked(stake, unit.room, unit.tickets) > 1:
            raise ValueError(f"a stake of {stake} needs more than {unit.tickets} tickets")
        lost = _staked(stake, unit.overstatement, unit.tickets)
        return [log1p(-part * lost) if part * lost < 1 else -inf for part in self._parts]

    def _bet(self, kept: list[float], expected: float) -> None:
        """Settle one draw. `expected` is b·V′/R."""
        if expected > 1:
            raise ValueError("the stake needs more tickets than the unread units hold")
        balances = self.log_balances
        for place, part in enumerate(self._parts):
            if part * expected < 1:
                balances[place] += kept[place] - log1p(-part * expected)
        log_wealth = log_sum(balances)
        if log_wealth < 0:
            self.log_peak = 0.0
        elif log_wealth > self.log_peak:
            self.log_peak = log_wealth


def _staked(stake: Fraction, score: Exact, tickets: int) -> float:
    """Return stake · score / tickets, rounded only once, so that exactly 1 comes out as 1."""
    return stake.numerator * score.numerator / (stake.denominator * score.denominator * tickets)


def log_sum(logs: list[float]) -> float:
    top = max(logs)
    if top == -inf:
        return top
    total = 0.0
    for each in logs:  # This runs at every draw, and a loop is quicker than `sum`.
        total += exp(each - top)
    return top + log(total)

"""May the audit stop? One contest's risk, from what was logged and nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, takewhile
from typing import NamedTuple

from audit.contests.contest import NOT_FOUND, Contest
from audit.stats.comparison.kinds import Card, CardRead, Outside, Pool, UnitKind, UnitRead
from audit.stats.comparison.risk import Compared, Exact, Lead, Wealth
from audit.stats.comparison.scores import overstatement, room


class DrawnUnit(NamedTuple):
    tickets: int
    kind: UnitKind
    read: UnitRead | None  # A unit outside the contest needs no reading.


class ComparedRound(NamedTuple):
    """A closed round. One that did not read the contest has stakes of 0."""

    unread_tickets: int  # As the round opened.
    stakes: Sequence[Fraction]  # For each claim.
    draws: Sequence[DrawnUnit]  # In the order drawn.


class Differences(NamedTuple):
    over: int  # Units that overstate some claim's lead.
    under: int  # Units that understate one, and overstate none.


class _Played(NamedTuple):
    wealth: Wealth
    risks: list[float]  # After each draw.
    overstatements: list[Exact]


@dataclass(frozen=True)
class Comparison:
    """A contest after its closed rounds.

    If the reported outcome is wrong, the chance that it is ever confirmed is at most the limit,
    however each round's size, tickets and stakes are chosen before its dice.
    """

    contest: Contest
    method: str
    limit: float
    leads: Sequence[Lead]  # For each claim.
    rounds: Sequence[ComparedRound] = ()

    @cached_property
    def draws(self) -> tuple[DrawnUnit, ...]:
        return tuple(unit for each in self.rounds for unit in each.draws)

    @property
    def wealths(self) -> tuple[Wealth, ...]:
        return tuple(played.wealth for played in self._played)

    @property
    def remaining_leads(self) -> tuple[Exact, ...]:
        """Each claim's lead, less the overstatements found."""
        return tuple(wealth.lead for wealth in self.wealths)

    @property
    def hopeless(self) -> bool:
        """Whether some claim has no lead left to confirm."""
        return any(lead <= 0 for lead in self.remaining_leads)

    @property
    def claim_risks(self) -> tuple[float, ...]:
        return tuple(wealth.risk for wealth in self.wealths)

    @cached_property
    def begun(self) -> bool:
        """Whether one of the contest's own units has been read."""
        return any(not isinstance(unit.kind, Outside) for unit in self.draws)

    @property
    def by_draw(self) -> tuple[float, ...]:
        return self._risks[1:]

    @property
    def by_round(self) -> tuple[float, ...]:
        ends = accumulate(len(each.draws) for each in self.rounds)
        return tuple(self._risks[end] for end in ends)

    @property
    def risk(self) -> float:
        return self._risks[-1]

    @property
    def confirmed(self) -> bool:
        return self.risk <= self.limit

    @cached_property
    def overstatements(self) -> tuple[tuple[Exact, ...], ...]:
        """For each draw, its overstatement of each claim."""
        return tuple(zip(*(played.overstatements for played in self._played), strict=True))

    @property
    def differences(self) -> Differences:
        """A card in a pool has no record to differ from, so it counts only if it is not found."""
        over = under = 0
        for unit, overstatements in zip(self.draws, self.overstatements, strict=False):
            if isinstance(unit.kind, Pool):
                over += unit.read == CardRead(NOT_FOUND)
            elif max(overstatements) > 0:
                over += 1
            elif min(overstatements) < 0:
                under += 1
        return Differences(over, under)

    def without_understatements(self) -> "Comparison":
        """Return the audit as it would be had each card that helps the winner agreed instead."""
        helpful = {
            unit: unit._replace(read=CardRead(unit.kind.votes))
            for unit, found in zip(self.draws, self.overstatements, strict=False)
            if isinstance(unit.kind, Card) and max(found) <= 0 and min(found) < 0
        }
        rounds = [
            each._replace(draws=[helpful.get(unit, unit) for unit in each.draws])
            for each in self.rounds
        ]
        return replace(self, rounds=rounds) if helpful else self

    @cached_property
    def _risks(self) -> tuple[float, ...]:
        """The largest of the claims' risks, and 1 until one of the contest's own units is read."""
        outside = list(takewhile(lambda unit: isinstance(unit.kind, Outside), self.draws))
        by_claim = [played.risks for played in self._played] or [[0.0] * len(self.draws)]
        worst = list(map(max, zip(*by_claim, strict=True)))
        return (1.0, *[1.0] * len(outside), *worst[len(outside) :])

    @cached_property
    def _played(self) -> tuple[_Played, ...]:
        return tuple(self._play_claims())

    def _play_claims(self) -> Iterator[_Played]:
        rounds = [_different(each.draws) for each in self.rounds]
        for number, (claim, lead) in enumerate(zip(self.contest.claims, self.leads, strict=True)):
            wealth = Wealth(self.method, lead)
            played = _Played(wealth, [], [])
            for each, (units, order) in zip(self.rounds, rounds, strict=True):
                scored = [
                    Compared(tickets, room(claim, kind), overstatement(claim, kind, read))
                    for tickets, kind, read in units
                ]
                stake = each.stakes[number]
                played.risks.extend(wealth.play(stake, each.unread_tickets, scored, order))
                played.overstatements.extend([scored[place].overstatement for place in order])
            yield played


def _different(draws: Sequence[DrawnUnit]) -> tuple[list[DrawnUnit], list[int]]:
    """Return the different draws, so that each is scored once, and each draw's place among them."""
    places: dict[DrawnUnit, int] = {}
    order = [places.setdefault(unit, len(places)) for unit in draws]
    return list(places), order

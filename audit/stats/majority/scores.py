"""Each seat's scores, as the rounds of a majority audit are played in order.

In an account that stakes β, every draw in whichever seat adds β·V′/R to a claim's score, and a
draw in the claim's own seat also adds ln(1 − β·e/t). The letters are those of comparison/risk.py.

Over a round, the first terms add up to β times: V′ as the round opened times the sum of 1/R, less
each overstatement times the sum of 1/R over the draws after it. So a draw touches only its own
seat, and draws that are alike are scored together.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf, log1p
from typing import NamedTuple

from audit.contests.claims import Claim
from audit.stats.comparison.kinds import UnitKind, UnitRead
from audit.stats.comparison.risk import ACCOUNTS, WEIGHTED, Exact, Lead
from audit.stats.comparison.scores import overstatement, room

PARTS = tuple(account.part for account in ACCOUNTS[WEIGHTED])


class Seat(NamedTuple):
    claims: Sequence[Claim]  # Those that the majority needs.
    leads: Sequence[Lead]  # For each claim.


class SeatDraw(NamedTuple):
    seat: int  # Its place among the seats.
    tickets: int
    kind: UnitKind
    read: UnitRead


class MajorityRound(NamedTuple):
    """A closed round."""

    unread_tickets: int  # Of all the staked seats together, as the round opened.
    stakes: Mapping[int, Sequence[Fraction]]  # By seat, for each claim. Other seats have none.
    draws: Sequence[SeatDraw]  # In the order drawn.
    right: frozenset[int] = frozenset()  # Seats that hand counts had shown right by its close.


class _Alike(NamedTuple):
    """A round's draws that cannot be told apart."""

    draw: SeatDraw
    times: int
    later: float  # The sum, over each of them, of 1/R at every later draw.


@dataclass
class ClaimScore:
    lead: Exact  # V′.
    unread_room: Exact
    scores: list[float]  # For each account.

    @property
    def certain(self) -> bool:
        """Whether the lead would survive the worst that the unread units could hold."""
        return self.lead > self.unread_room


class Scoreboard:
    def __init__(self, seats: Sequence[Seat]) -> None:
        self._seats = seats
        self.claims = [
            [ClaimScore(lead, unread_room, [0.0] * len(PARTS)) for lead, unread_room in seat.leads]
            for seat in seats
        ]
        self._scored: dict[tuple[int, UnitKind, UnitRead], list[tuple[Exact, Exact]]] = {}

    def play(self, closed: MajorityRound) -> None:
        """Play a round, whose tickets and stakes were fixed before its dice."""
        whole, by_seat = _grouped(closed)
        for seat, stakes in closed.stakes.items():
            if not 0 <= seat < len(self._seats):
                raise ValueError(f"there is no seat {seat} to stake on")
            for claim, stake in zip(self.claims[seat], stakes, strict=True):
                if stake < 0 or _exceeds(stake, claim.unread_room, closed.unread_tickets):
                    raise ValueError(f"a stake of {stake} needs more tickets than there are")
                gain = float(stake) * float(claim.lead) * whole
                for place, part in enumerate(PARTS):
                    claim.scores[place] += part * gain
            for alike in by_seat.get(seat, ()):
                self._settle(stakes, alike)

    def _settle(self, stakes: Sequence[Fraction], alike: _Alike) -> None:
        (seat, tickets, kind, read), times, later = alike
        scored = self._rooms_and_overstatements(seat, kind, read)
        for claim, stake, (u, e) in zip(self.claims[seat], stakes, scored, strict=True):
            if _exceeds(stake, u, tickets):
                raise ValueError(f"a stake of {stake} needs more than {tickets} tickets")
            claim.unread_room -= u * times
            if not e:
                continue
            claim.lead -= e * times
            # Rounded only once, so that exactly 1 comes out as 1.
            lost = stake.numerator * e.numerator / (stake.denominator * e.denominator * tickets)
            for place, part in enumerate(PARTS):
                kept = log1p(-part * lost) if part * lost < 1 else -inf
                claim.scores[place] += times * kept - part * lost * tickets * later

    def _rooms_and_overstatements(
        self, seat: int, kind: UnitKind, read: UnitRead
    ) -> list[tuple[Exact, Exact]]:
        key = seat, kind, read
        if key not in self._scored:
            claims = self._seats[seat].claims
            self._scored[key] = [(room(c, kind), overstatement(c, kind, read)) for c in claims]
        return self._scored[key]


def _grouped(closed: MajorityRound) -> tuple[float, dict[int, list[_Alike]]]:
    """Return the sum of 1/R over a round, and its draws by seat."""
    whole, unread = 0.0, closed.unread_tickets
    so_far: dict[SeatDraw, float] = defaultdict(float)
    for draw in closed.draws:
        if not 0 < draw.tickets <= unread or draw.seat not in closed.stakes:
            raise ValueError(f"impossible draw: {draw}")
        whole += 1 / unread
        so_far[draw] += whole
        unread -= draw.tickets
    by_seat = defaultdict(list)
    for draw, times in Counter(closed.draws).items():
        by_seat[draw.seat].append(_Alike(draw, times, times * whole - so_far[draw]))
    return whole, by_seat


def _exceeds(stake: Fraction, u: Exact, tickets: int) -> bool:
    """Return whether stake·u > tickets. Whole numbers do it ten times as fast as fractions."""
    return stake.numerator * u.numerator > tickets * stake.denominator * u.denominator

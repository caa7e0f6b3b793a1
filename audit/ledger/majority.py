"""A parliament's majority as it stands. Each seat that it rests on is a set of ballots."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from audit.contests.contest import Contest
from audit.ledger.chain import Event
from audit.ledger.events import SetUpMajority
from audit.ledger.rounds import Round
from audit.names import listed
from audit.stats.comparison.lottery import Lottery

if TYPE_CHECKING:
    from audit.ledger.state import BallotSet


def contest_in(seat: "BallotSet") -> Contest:
    """Return a seat's one contest."""
    return next(iter(seat.contests.values()))


@dataclass(kw_only=True, eq=False)
class NationalRound:
    """One lottery over the seats. Its dice open a round of the same number in each seat drawn."""

    number: int
    size: int
    first_draw: int
    opening: Event
    chance: float | None  # That it was sized for.
    lotteries: dict["BallotSet", Lottery]  # Of the seats that hold tickets, in order.

    seed: str | None = None
    seeding: Event | None = None
    replaced_seeds: list[str] = field(default_factory=list)
    order: tuple["BallotSet", ...] = ()  # The seat of each ballot, as the dice picked them.
    parts: dict["BallotSet", Round] = field(default_factory=dict)  # Of the seats drawn, in order.

    @cached_property
    def unread_tickets(self) -> int:
        return sum(each.unread_tickets for each in self.lotteries.values())

    def in_dice_order(self) -> Iterator[tuple["BallotSet", int, int]]:
        """Yield each ballot's seat, its draw number, and its number in the seat."""
        own = {seat: zip(part.draws, part.units, strict=True) for seat, part in self.parts.items()}
        return ((seat, *next(own[seat])) for seat in self.order)

    @property
    def closed(self) -> bool:
        return self.seed is not None and all(each.closed for each in self.parts.values())

    @property
    def closed_by(self) -> int:
        """The number of the entry that closed it."""
        return max(each.closed_by for each in self.parts.values())

    @property
    def touched(self) -> bool:
        return any(each.touched for each in self.parts.values())

    @property
    def recorded(self) -> int:
        return sum(each.recorded for each in self.parts.values())


@dataclass(kw_only=True, eq=False)
class Parliament:
    set_up: SetUpMajority
    seats: list["BallotSet"]  # Those that the parties are reported to have won at a poll.
    rounds: list[NationalRound] = field(default_factory=list)

    @property
    def name(self) -> str:
        return majority_name(self.set_up.parties, self.set_up.needed, self.set_up.seats)

    @property
    def held(self) -> int:
        """All the seats that the parties are reported to hold."""
        return len(self.seats) + len(self.set_up.unopposed)

    @property
    def open_round(self) -> NationalRound | None:
        return self.rounds[-1] if self.rounds and not self.rounds[-1].closed else None

    @property
    def closed_rounds(self) -> list[NationalRound]:
        return [each for each in self.rounds if each.closed]

    def partners(self, seat: "BallotSet") -> tuple[str, ...]:
        """Return a seat's other candidates who stood for the same parties."""
        return self.set_up.partners.get(seat.name, ())

    def takes_no_stake(self, seat: "BallotSet") -> bool:
        return bool(seat.hand_counts) or seat.name in self.set_up.doubtful


def majority_name(parties: Iterable[str], needed: int, seats: int) -> str:
    is_majority = 2 * needed > seats
    return (
        f"{listed(parties)} majority" if is_majority else f"{needed:,} seats for {listed(parties)}"
    )

"""What happens in the audit room before a board signs off. None of it counts towards a figure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from audit.contests.marks import MISSING, UNDECIDED, Read

MEMBERS = (1, 2)


@dataclass(frozen=True, kw_only=True)
class SignOff:
    """A board's statement that its share of a round was entered as it was marked."""

    set: int
    round: int
    board: int
    members: tuple[str, ...]
    at: str


class MemberMarks(NamedTuple):
    """What one member saw on one ballot."""

    number: int  # In the log.
    member: int
    marks: Mapping[str, Read]
    note: str


@dataclass(slots=True)
class Paper:
    """One ballot on a board's table."""

    readings: list[MemberMarks] = field(default_factory=list)  # All of them, oldest first.
    standing: dict[int, MemberMarks] = field(default_factory=dict)  # By member.
    differences: int = 0  # Since the members last agreed.
    differing: tuple[str, ...] = ()  # The contests of the latest of those.
    outcome: Mapping[str, Read] | None = None  # What signing off would enter.
    signed: bool = False

    @property
    def disputed(self) -> bool:
        """Whether a difference has stood after a second reading."""
        return self.outcome is not None and bool(self.differing)

    @property
    def agreed(self) -> dict[str, Read]:
        """The contests in which the members' latest readings are the same."""
        latest = [each.marks for each in map(self.latest, MEMBERS) if each]
        if self.outcome is not None:
            latest = [each.marks for each in self.standing.values()]
        last = latest[-1] if latest else {}
        return {n: marks for n, marks in last.items() if all(one.get(n) == marks for one in latest)}

    @property
    def notes(self) -> str:
        written = (each.note for _, each in sorted(self.standing.items()) if each.note)
        return " ".join(dict.fromkeys(written))

    def latest(self, member: int) -> MemberMarks | None:
        return next((each for each in reversed(self.readings) if each.member == member), None)

    def add(self, reading: MemberMarks, readers: int) -> None:
        if self.outcome is not None or self.signed:  # To reopen a ballot takes both members again.
            self.standing, self.outcome, self.signed = {}, None, False
        self.readings.append(reading)
        self.standing[reading.member] = reading
        if len(self.standing) < readers:
            return
        other = min(self.standing.values())  # The earlier; under single entry, this very one.
        self.differing = tuple(n for n, marks in reading.marks.items() if other.marks[n] != marks)
        self.differences = self.differences + 1 if self.differing else 0
        if self.differences == 1:
            self.standing = {}
        else:
            self.outcome = {**reading.marks, **dict.fromkeys(self.differing, (UNDECIDED,))}

    @property
    def not_found(self) -> bool:
        return self.outcome is not None and (MISSING,) in self.outcome.values()


@dataclass
class BoardDesk:
    """One board's work in one round."""

    names: dict[int, str] = field(default_factory=dict)  # By member.
    readers: int = 0  # Of each ballot. The first reading fixes it for the round.
    papers: dict[int, Paper] = field(default_factory=dict)  # By draw.
    returned: set[int] = field(default_factory=set)  # Draws sent back to be read again.
    latest: int = 0  # The last reading's number in the log.
    last_signature: int = 0  # The board's entries follow this one at once.
    # Since the board last signed off:
    read_by: dict[tuple[int, str], None] = field(default_factory=dict)  # Members, with names.
    signed: set[int] = field(default_factory=set)  # A further reading withdraws these.

    @property
    def unsigned(self) -> list[int]:
        """The members who have read ballots, and have yet to sign for them."""
        return sorted({member for member, _ in self.read_by} - self.signed)

    @property
    def signers(self) -> list[str]:
        """Those who sign for the readings, as they are named at present."""
        return [self.names[member] for member in sorted({member for member, _ in self.read_by})]


@dataclass
class Room:
    double_entry: bool = True
    observers: bool = False  # Whether their page is on.
    desks: dict[tuple[int, int, int], BoardDesk] = field(default_factory=dict)  # Set, round, board.
    sign_offs: list[SignOff] = field(default_factory=list)

    def desk(self, ballot_set: int, round_number: int, board: int) -> BoardDesk:
        return self.desks.get((ballot_set, round_number, board)) or BoardDesk()

    def readers_at(self, desk: BoardDesk) -> int:
        return desk.readers or (len(MEMBERS) if self.double_entry else 1)

"""What has been entered and can be corrected. Each entry holds its latest values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from audit.contests.counts import Count
from audit.contests.marks import Read
from audit.ledger.chain import Event
from audit.ledger.rounds import Counts, Round, RoundRead

if TYPE_CHECKING:
    from audit.ledger.state import BallotSet


@dataclass(kw_only=True, eq=False, slots=True)
class Entry:
    number: int
    ballot_set: "BallotSet"
    voided: bool = False


@dataclass(kw_only=True, eq=False, slots=True)
class RoundEntry(Entry):
    """By itself, a round's size and seed."""

    round: Round


@dataclass(kw_only=True, eq=False, slots=True)
class TallyEntry(RoundEntry):
    contest: str
    board: int
    counts: Counts
    corrected: int = 0  # The number of its latest correction.


@dataclass(kw_only=True, eq=False, slots=True)
class BallotEntry(RoundEntry):
    draw: int
    board: int
    marks: Mapping[str, Read]  # Shared with other entries, so replaced and never changed.
    corrected: int = 0  # The number of its latest correction.


@dataclass(kw_only=True, eq=False, slots=True)
class HandCount(Entry):
    contest: str
    count: Count
    area: str | None = None


@dataclass(frozen=True, kw_only=True)
class Revision:
    """A change to a contest's readings in a round that had closed, and its sample until then."""

    event: Event
    round: int
    before: tuple[RoundRead, ...]


@dataclass(kw_only=True, eq=False)
class SecondReading:
    """A unit that was sent to be pulled and read again, by people new to it."""

    ordering: Event
    first: Mapping[str, Read]
    marks: Mapping[str, Read] | None = None  # None until it has been read.
    readers: tuple[str, ...] = ()

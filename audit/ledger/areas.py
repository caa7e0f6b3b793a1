"""Areas: counties, wards or constituencies that keep their own paper."""

from dataclasses import dataclass, field
from typing import NamedTuple

from audit.ledger.chain import Event
from audit.ledger.events import OpenSetUp, Upload

# A board that stays in its area is numbered like a room: 302 is the second board of area 3. So it
# keeps its number in every set and round, however many boards the other areas have.
BOARDS_TO_AN_AREA = 100


@dataclass(frozen=True, kw_only=True)
class Area:
    number: int  # From 1, in the order in which the audit first names them.
    name: str

    def board(self, own_number: int) -> int:
        return self.number * BOARDS_TO_AN_AREA + own_number

    def has_board(self, board: int) -> bool:
        return board // BOARDS_TO_AN_AREA == self.number


class AreaPart(NamedTuple):
    """One area's ballots within a set."""

    area: Area
    first: int  # The number of its first ballot, down the set's manifest.
    listed: int  # In its manifest.
    ballots: int  # The larger of those listed and those cast.


@dataclass(kw_only=True, eq=False)
class Preparation:
    """A set-up that was left open for the areas' own files."""

    opening: OpenSetUp
    uploads: dict[str, tuple[Event, Upload]] = field(default_factory=dict)  # Each area's latest.
    matches: dict[str, str] = field(default_factory=dict)  # From an area's name for a contest.

    @property
    def late(self) -> list[str]:
        """The areas that have yet to give a manifest."""
        return [
            name
            for name in self.opening.areas
            if name not in self.uploads or not self.uploads[name][1].manifests
        ]

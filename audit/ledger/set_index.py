"""Looking up an audit's sets, so that the last of thousands is checked as quickly as the first."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from audit.names import fold

if TYPE_CHECKING:
    from audit.ledger.state import BallotSet


class SetIndex:
    def __init__(self, sets: Iterable["BallotSet"]) -> None:
        self.contests = 0
        self._names: set[str] = set()
        self._by_area: dict[str, list[BallotSet]] = {}
        for each in sets:
            self.add(each)

    def add(self, ballot_set: "BallotSet") -> None:
        self.contests += len(ballot_set.contests)
        self._names.add(fold(ballot_set.name))
        for area in ballot_set.areas:
            self._by_area.setdefault(area, []).append(ballot_set)

    def has_name(self, name: str) -> bool:
        return fold(name) in self._names

    def in_any(self, areas: Iterable[str]) -> list["BallotSet"]:
        """Return the sets that have any of these areas, in the audit's order."""
        found = {each for area in areas for each in self._by_area.get(area, ())}
        return sorted(found, key=lambda each: each.number)

"""An audit as it stands: what replaying its log adds up to."""

from dataclasses import dataclass, field

from audit.advice import Action, Field
from audit.errors import AuditError
from audit.ledger.areas import Area, Preparation
from audit.ledger.ballot_set import BallotSet, Shelf
from audit.ledger.chain import START, Event
from audit.ledger.entries import Entry
from audit.ledger.events import FORMAT, Change, Correction, InSet, OpenSetUp, SetUp
from audit.ledger.majority import Parliament
from audit.ledger.room import Room
from audit.ledger.set_index import SetIndex
from audit.names import fold, listed, pick, quoted

__all__ = ["Audit", "BallotSet", "Shelf"]


@dataclass(eq=False)
class Audit:
    events: list[Event] = field(default_factory=list)
    sets: list[BallotSet] = field(default_factory=list)
    entries: dict[int, Entry] = field(default_factory=dict)  # A correction maps to its entry.
    seeds: dict[str, int] = field(default_factory=dict)  # The entry that first gave each.
    withheld: list[int] = field(default_factory=list)  # Entries that this copy of the log lacks.
    areas: dict[str, Area] = field(default_factory=dict)
    preparation: Preparation | None = None
    parliament: Parliament | None = None  # In an audit of a majority.
    room: Room = field(default_factory=Room)
    shelf: Shelf = field(default_factory=Shelf)

    def __post_init__(self) -> None:
        self.index = SetIndex(self.sets)
        self.area_keys = set(map(fold, self.areas))

    def add_set(self, ballot_set: BallotSet) -> None:
        self.sets.append(ballot_set)
        self.index.add(ballot_set)

    @property
    def opening(self) -> SetUp | OpenSetUp:
        return self.preparation.opening if self.preparation else self.sets[0].set_up

    @property
    def name(self) -> str:
        return self.opening.audit

    @property
    def title(self) -> str:
        """What people are shown. An audit named after its first set has that one's title."""
        return self.sets[0].title if self.sets and self.sets[0].name == self.name else self.name

    @property
    def format(self) -> int:
        """The format in which the log began. Its entries are held to that format's rules."""
        return self.opening.format if self.sets or self.preparation else FORMAT

    @property
    def head(self) -> str:
        """The last event's hash, which vouches for the whole log."""
        return self.events[-1].hash if self.events else START

    def set_of(self, event: Event) -> BallotSet | None:
        """Return the set of ballots that a logged event is about, if it is about one."""
        if self.parliament and isinstance(event.data, Correction) and event.data.seed:
            return None  # A majority's seed is every seat's.
        if isinstance(event.data, Change):
            return self.entries[event.data.entry].ballot_set
        return self.sets[event.data.set - 1] if isinstance(event.data, InSet) else None

    def check_frozen(self) -> None:
        if self.sets:
            return
        late = self.preparation.late if self.preparation else []
        raise AuditError(
            "The set-up is still open for the areas' files.",
            f"There is no manifest yet from {listed(late)}. " if late else "",
            "Once every area's are in, end it with ",
            Action.FREEZE,
            ".",
        )

    def find_area(self, typed: str) -> Area:
        if not self.areas:
            raise AuditError("This audit has no areas.", "Leave out ", Field.AREA, ".")
        what = f"seat of the {self.parliament.name}" if self.parliament else "area"
        return self.areas[pick(typed, dict.fromkeys(self.areas, ()), what)]

    def sets_in(self, area: Area) -> list[BallotSet]:
        return self.index.in_any([area.name])

    def sets_sharing(self, ballot_set: BallotSet) -> list[BallotSet]:
        """Return this set, and all others that have an area in common with it."""
        return self.index.in_any(ballot_set.areas) or [ballot_set]

    def _check_in_area(self, typed: str, area: Area) -> None:
        homes = [
            (name, each)
            for each in self.sets
            for name in each.contests
            if fold(name) == fold(typed)
        ]
        if homes and not any(area.name in each.areas for _, each in homes):
            own = [name for each in self.sets_in(area) for name in each.contests]
            raise AuditError(
                f"{homes[0][0]} is not a contest of {area.name}.",
                f"Check the area, or choose {quoted(own)}.",
            )

    def find_set(
        self, typed: str | None, contest: str | None = None, area: str | None = None
    ) -> BallotSet:
        """Return the set of ballots named, else the only one with this area and this contest."""
        self.check_frozen()
        if typed is not None:
            by_name = {each.name: each for each in self.sets}
            aliases = {name: (str(each.number), each.title) for name, each in by_name.items()}
            return by_name[pick(typed, aliases, "set of ballots")]
        sets = self.sets if area is None else self.sets_in(self.find_area(area))
        if not sets:
            raise AuditError(f"No contest of this audit is in {area}.")
        if area is not None and contest is not None:
            self._check_in_area(contest, self.find_area(area))
        if len(sets) > 1 and contest is not None:
            titles = {name: title for each in sets for name, title in each.titles.items()}
            name = pick(contest, titles, "contest")
            sets = [each for each in sets if name in each.contests]
        if len(sets) > 1:
            raise AuditError(
                f"There are {len(sets):,} sets of ballots.",
                "Name one, as in ",
                Field.SET(sets[0].name),
                ". They are listed by ",
                Action.STATUS,
                ".",
            )
        return sets[0]

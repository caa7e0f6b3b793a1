"""An audit as it stands: what replaying its log adds up to."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from audit.contests.contest import Contest, RoundTally
from audit.contests.marks import MISSING, Marks, by_votes
from audit.errors import AuditError
from audit.ledger.chain import START, Data, Event
from audit.ledger.room import Room
from audit.names import pick
from audit.stats.stopping_rule import StoppingRule

Counts = Mapping[Marks, int]


@dataclass(kw_only=True, eq=False, slots=True)
class Round:
    number: int  # From 1, within its set of ballots.
    size: int
    committed: bool
    contests: tuple[str, ...]
    first_draw: int  # Draws are numbered from 1, continuing across rounds.
    opening: Event
    seed: str | None = None
    seeding: Event | None = None
    replaced_seeds: list[str] = field(default_factory=list)
    missing: frozenset[int] = frozenset()  # Draws past the manifest's end: not found.
    piles: tuple[int, ...] = ()  # Each board's run of the pull list. Empty for one board.
    touched: bool = False  # Anything was ever entered, even if it was then voided.
    closed_at: str | None = None
    waived: set[str] = field(default_factory=set)  # Contests gone to a hand count meanwhile.
    # All below hold only what stands, and leave out the missing draws.
    counts: dict[str, Counter[Marks]] = field(default_factory=dict)
    entered: defaultdict[str, int] = field(default_factory=partial(defaultdict, int))
    # Readings by contest, board and "tally" or "ballot".
    by_pile: defaultdict[tuple[str, int, str], int] = field(
        default_factory=partial(defaultdict, int)
    )
    # By draw and contest: the entry whose reading stands.
    ballots: dict[int, dict[str, "BallotEntry"]] = field(default_factory=dict)

    @property
    def draws(self) -> range:
        return range(self.first_draw, self.first_draw + self.size)

    @property
    def boards(self) -> range:
        return range(1, (len(self.piles) or 1) + 1)

    @property
    def to_pull(self) -> int:
        return self.size - len(self.missing)

    def pile(self, board: int) -> int:
        return self.piles[board - 1] if self.piles else self.to_pull

    def entered_by(self, contest: str, board: int) -> int:
        return self.by_pile[contest, board, "tally"] + self.by_pile[contest, board, "ballot"]

    def tallied(self, contest: str, board: int) -> bool:
        return bool(self.by_pile[contest, board, "tally"])

    def by_ballot(self, board: int | None) -> list[str]:
        """Return the contests that have no tally from this board."""
        return [n for n in self.contests if not (board and self.tallied(n, board))]

    def complete(self, contest: str) -> bool:
        return self.entered[contest] == self.to_pull

    @property
    def awaited(self) -> list[str]:
        return [name for name in self.contests if name not in self.waived]

    @property
    def closed(self) -> bool:
        return self.closed_at is not None

    def settle(self, event: Event) -> None:
        """Close or reopen the round, after an event that changed what it holds or waits for."""
        to_pull = self.to_pull
        for name in self.contests:
            if self.entered[name] != to_pull and name not in self.waived:
                self.closed_at = None
                return
        self.closed_at = self.closed_at or event.at

    @property
    def recorded(self) -> int:
        """Ballots entered for every contest."""
        entered = min((self.entered[name] for name in self.awaited), default=0)
        return entered + len(self.missing)

    def readings(self, contest: str) -> Counter[Marks]:
        """Return the ballots by their marks, the missing draws among them."""
        return self.counts[contest] + Counter({(MISSING,): len(self.missing)})

    def marks_on(self, draw: int) -> dict[str, Marks]:
        if draw in self.missing:
            return dict.fromkeys(self.contests, (MISSING,))
        return {name: entry.marks[name] for name, entry in self.ballots.get(draw, {}).items()}


@dataclass(kw_only=True, eq=False, slots=True)
class Entry:
    """Something entered that can be corrected. It holds its latest values."""

    number: int
    ballot_set: "BallotSet"
    voided: bool = False


@dataclass(kw_only=True, eq=False, slots=True)
class RoundEntry(Entry):
    round: Round


@dataclass(kw_only=True, eq=False, slots=True)
class TallyEntry(RoundEntry):
    contest: str
    board: int
    counts: Counts


@dataclass(kw_only=True, eq=False, slots=True)
class BallotEntry(RoundEntry):
    draw: int
    board: int
    marks: dict[str, Marks]
    corrected: int = 0  # The number of its latest correction.


@dataclass(kw_only=True, eq=False, slots=True)
class HandCount(Entry):
    contest: str
    votes: Mapping[str, int]
    counted: int  # Ballots that were read and decided.
    lost: int  # Ballots entered as not found or undecided.
    stated: bool  # Whether the number of ballots was given, and not added up from the totals.


@dataclass(frozen=True, kw_only=True)
class Revision:
    """A correction or void in a closed round, with the sample as it stood before."""

    event: Event
    round: int
    before: tuple[RoundTally, ...]


@dataclass(kw_only=True, eq=False)
class BallotSet:
    """Ballots that are sampled together, and the contests on them."""

    number: int  # From 1.
    name: str
    rule: StoppingRule
    ballots: int  # N.
    manifest_ballots: int | None
    ballots_cast: int | None
    batches: int
    contests: dict[str, Contest]
    targets: frozenset[str]
    setting_up: Event
    room: Room  # The audit's.
    rounds: list[Round] = field(default_factory=list)
    tallies: list[TallyEntry] = field(default_factory=list)
    # A contest is a key here once its hand count has started.
    hand_counts: dict[str, HandCount | None] = field(default_factory=dict)
    revisions: dict[str, list[Revision]] = field(default_factory=dict)
    recounts: dict[str, list[Event]] = field(default_factory=dict)  # Changes to a hand count.

    @property
    def inputs(self) -> list[Data]:
        return list(self.setting_up.data["inputs"])

    @property
    def places(self) -> list[str]:
        """Which of manifest, container, location and tabulator its batches have."""
        places: list[str] = self.setting_up.data["places"]
        return places

    @property
    def forecast(self) -> Data | None:
        forecast: Data | None = self.setting_up.data["forecast"]
        return forecast

    @property
    def open_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].closed_at is None else None

    @property
    def seeded(self) -> bool:
        """Whether every round needs a seed."""
        return self.manifest_ballots is not None or bool(self.rounds and self.rounds[0].seed)

    @property
    def unseeded(self) -> bool:
        """Whether officials have picked ballots by their own means. At first, neither is true."""
        return bool(self.rounds) and self.rounds[0].seed is None and self.rounds[0].touched

    @property
    def listed_ballots(self) -> int:
        """Ballots with a place to look for them; those numbered past it count as not found."""
        return self.ballots if self.manifest_ballots is None else self.manifest_ballots

    def ballots_left(self, contest: str) -> int:
        """Return how many ballots no round, open or closed, has taken from this contest."""
        seeded = self.seeded
        return self.ballots - sum(r.size for r in self.rounds if seeded or contest in r.contests)

    def rounds_read(self, contest: str) -> list[Round]:
        return [r for r in self.rounds if contest in r.counts and r.complete(contest) and r.closed]

    def sample(self, contest: str) -> tuple[RoundTally, ...]:
        """Return the closed rounds that read a contest, as the statistics take them."""
        return tuple(
            RoundTally(by_votes(self.contests[contest], read.readings(contest)), read.committed)
            for read in self.rounds_read(contest)
        )

    def find_contest(self, typed: str | None) -> Contest:
        if typed is not None:
            return self.contests[pick(typed, dict.fromkeys(self.contests, ()), "contest")]
        if len(self.contests) > 1:
            raise AuditError(
                f"There are {len(self.contests):,} contests. Name one with --contest, "
                f'such as --contest "{next(iter(self.contests))}".'
            )
        return next(iter(self.contests.values()))


@dataclass(eq=False)
class Audit:
    events: list[Event] = field(default_factory=list)
    sets: list[BallotSet] = field(default_factory=list)
    entries: dict[int, Entry] = field(default_factory=dict)  # A correction maps to its entry.
    seeds: set[str] = field(default_factory=set)  # Every seed ever given.
    room: Room = field(default_factory=Room)

    @property
    def name(self) -> str:
        return str(self.events[0].data["audit"])

    @property
    def head(self) -> str:
        """The last event's hash, which vouches for the whole log."""
        return self.events[-1].hash if self.events else START

    def find_set(self, typed: str | None, contest: str | None = None) -> BallotSet:
        """Return the set of ballots named, else the only one, else the one with this contest."""
        if typed is not None:
            by_name = {each.name: each for each in self.sets}
            aliases = {name: (str(each.number),) for name, each in by_name.items()}
            return by_name[pick(typed, aliases, "set of ballots")]
        sets = self.sets
        if len(sets) > 1 and contest is not None:
            name = pick(contest, {name: () for each in sets for name in each.contests}, "contest")
            sets = [each for each in sets if name in each.contests]
        if len(sets) > 1:
            raise AuditError(
                f"There are {len(sets):,} sets of ballots. Name one with --set, "
                f'such as --set "{sets[0].name}"; `audit status` lists them.'
            )
        return sets[0]

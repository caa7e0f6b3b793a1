"""One set of ballots as it stands: its contests, its rounds and what was read."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from audit.advice import Field
from audit.contests.contest import Contest, RoundTally
from audit.contests.counts import Count, added_up
from audit.contests.marks import Read, by_votes
from audit.errors import AuditError
from audit.ledger.areas import AreaPart
from audit.ledger.chain import Event
from audit.ledger.entries import HandCount, Revision, SecondReading, TallyEntry
from audit.ledger.event_parts import Basis
from audit.ledger.events import SetUp
from audit.ledger.majority import Parliament
from audit.ledger.room import Room
from audit.ledger.rounds import Round, RoundRead
from audit.names import pick
from audit.stats.comparison.kinds import UnitKind
from audit.stats.stopping_rule import StoppingRule

if TYPE_CHECKING:
    from audit.stats.comparison.units import Units


@dataclass(eq=False)
class Shelf:
    """The records, which are kept beside the log. No verdict needs them: only draws and plans."""

    # It yields a way to fetch by SHA-256. None where the records are not at hand.
    opened: Callable[[], AbstractContextManager[Callable[[str], bytes]]] | None = None
    units: dict[str, "Units"] = field(default_factory=dict)  # Those already fetched.


@dataclass(kw_only=True, eq=False)
class BallotSet:
    """Ballots that are sampled together, and the contests on them."""

    set_up: SetUp
    setting_up: Event
    rule: StoppingRule
    ballots: int  # N.
    contests: dict[str, Contest]
    targets: frozenset[str]
    room: Room  # The audit's.
    shelf: Shelf  # The audit's too.
    all_sets: list["BallotSet"] = field(repr=False)  # And so is this list.
    areas: dict[str, AreaPart] = field(default_factory=dict)  # In the manifest's order.
    shares_areas: bool = False  # With another set.
    parliament: Parliament | None = field(default=None, repr=False)  # Where it is a seat.
    rounds: list[Round] = field(default_factory=list)
    tallies: list[TallyEntry] = field(default_factory=list)
    # A contest is a key here once its hand count has started.
    hand_counts: dict[str, HandCount | None] = field(default_factory=dict)
    area_counts: dict[str, dict[str, HandCount]] = field(default_factory=dict)  # By contest.
    revisions: dict[str, list[Revision]] = field(default_factory=dict)
    recounts: dict[str, list[Event]] = field(default_factory=dict)  # Changes to a hand count.
    # A comparison's. By unit: its kind in each compared contest, once a round has read it.
    records: dict[int, tuple[UnitKind, ...]] = field(default_factory=dict)
    causes: dict[int, str] = field(default_factory=dict)  # Of differences, by draw.
    second_readings: dict[int, SecondReading] = field(default_factory=dict)  # By draw.

    @property
    def number(self) -> int:
        return self.set_up.set

    @property
    def name(self) -> str:
        return self.set_up.name

    @property
    def title(self) -> str:
        """What people are shown. A set that is named after its contest has that one's title."""
        return self.contests[self.name].title if self.name in self.contests else self.name

    @property
    def manifest_ballots(self) -> int | None:
        return self.set_up.manifest_ballots

    @property
    def ballots_cast(self) -> int | None:
        return self.set_up.ballots_cast

    @property
    def batches(self) -> int:
        return self.set_up.batches

    @property
    def places(self) -> tuple[str, ...]:
        """Which of manifest, container, location and tabulator its batches have."""
        return self.set_up.places

    @property
    def has_made_bundles(self) -> bool:
        """Whether its list of bundles was made from the totals, and not from the bundles."""
        return Field.BUNDLES.value in dict(self.set_up.options)

    @property
    def compares(self) -> bool:
        return self.set_up.comparison is not None

    @property
    def from_bundles(self) -> bool:
        """Whether its papers were sorted by candidate, with the rejected ones set apart."""
        return self.compares and "sorted" in self.basis.sources

    @property
    def basis(self) -> Basis:
        assert self.set_up.comparison is not None
        return self.set_up.comparison

    @cached_property
    def compared(self) -> list[Contest]:
        return [contest for contest in self.contests.values() if not contest.uncontested]

    @cached_property
    def whole_batches(self) -> bool:
        return self.compares and "batches" in self.basis.sources

    @property
    def units(self) -> int:
        """How many there are of what is drawn: ballots, or whole batches."""
        return self.basis.units if self.compares else self.ballots

    @cached_property
    def _parts(self) -> list[AreaPart]:
        return list(self.areas.values())

    def area_at(self, ballot: int) -> AreaPart | None:
        """Return the area that holds the ballot with this number, if one does."""
        if not self.areas or ballot > self.listed_ballots:
            return None
        return self._parts[bisect_right(self._parts, ballot, key=lambda part: part.first) - 1]

    def count_of_all_areas(self, counts: Mapping[str, Count]) -> Count | None:
        """Add up these hand counts, by area, once every area has one."""
        if not counts or self.areas.keys() - counts.keys():
            return None
        return added_up((counts[name], part.ballots) for name, part in self.areas.items())

    def counts_awaited(self, contest: str) -> list[str]:
        """Return the areas whose totals a hand count still needs."""
        if contest not in self.hand_counts or self.hand_counts[contest]:
            return []
        return [name for name in self.areas if name not in self.area_counts.get(contest, ())]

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

    @property
    def drawn_rounds(self) -> list[Round]:
        """The rounds that took new ballots."""
        return [each for each in self.rounds if each.repeats is None]

    def round_numbered(self, number: int) -> Round | None:
        """A seat has only those rounds of a majority that drew from it."""
        return next((each for each in reversed(self.rounds) if each.number == number), None)

    def round_of(self, draw: int) -> Round | None:
        return next((each for each in self.rounds if draw in each.draws), None)

    def ballots_left(self, contest: str) -> int:
        """Return how many units no round, open or closed, has taken from this contest."""
        seeded = self.seeded
        taken = (each.size for each in self.drawn_rounds if seeded or contest in each.contests)
        return self.units - sum(taken)

    def _readings(self, contest: str) -> Iterator[tuple[Round, Round | None]]:
        """Yield each round that took new ballots, and the round that read them for a contest."""
        read = {each.drawn_in: each for each in self.rounds if each.has_read(contest)}
        return ((drawn, read.get(drawn)) for drawn in self.drawn_rounds)

    def skipped(self, contest: str) -> list[Round]:
        """Return the closed, seeded rounds whose ballots have not been read for a contest."""
        unread = (drawn for drawn, read in self._readings(contest) if read is None)
        return [drawn for drawn in unread if drawn.seed and drawn.closed]

    def rounds_read(self, contest: str) -> list[Round]:
        """Return the closed rounds that count for a contest, in the order of their dice.

        None counts past a seeded round that the contest skipped. To leave those ballots out, once
        other contests had shown what was on them, would be to choose the sample.
        """
        rounds = []
        for drawn, read in self._readings(contest):
            if read is not None:
                rounds.append(read)
            elif drawn.seed:
                break
        return rounds

    def read_in(self, read: Round, contest: str) -> RoundRead:
        votes = by_votes(self.contests[contest], read.readings(contest))
        units: tuple[Read, ...] = ()
        if self.compares:
            units = tuple(read.ballots[draw][contest].marks[contest] for draw in read.sample_draws)
        return RoundRead(read, RoundTally(votes, read.committed), units)

    def sample(self, contest: str) -> tuple[RoundRead, ...]:
        return tuple(self.read_in(read, contest) for read in self.rounds_read(contest))

    @property
    def titles(self) -> dict[str, tuple[str]]:
        """Each contest's title, by its name. People may type either."""
        return {name: (each.title,) for name, each in self.contests.items()}

    def find_contest(self, typed: str | None) -> Contest:
        if typed is not None:
            if typed in self.contests:
                return self.contests[typed]
            return self.contests[pick(typed, self.titles, "contest")]
        if len(self.contests) > 1:
            raise AuditError(
                f"There are {len(self.contests):,} contests.",
                "Name one, as in ",
                Field.CONTEST(next(iter(self.contests))),
                ".",
            )
        return next(iter(self.contests.values()))

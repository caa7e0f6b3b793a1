"""A round as it stands: its size and seed, and what has been entered for it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from audit.contests.contest import RoundTally
from audit.contests.marks import MISSING, Marks, Read
from audit.ledger.chain import Event
from audit.stats.comparison.lottery import Lottery

if TYPE_CHECKING:
    from audit.ledger.entries import BallotEntry

Counts = Mapping[Marks, int]
Way = Literal["tally", "ballot"]


class RoundRead(NamedTuple):
    """What one closed round showed of one contest. Later corrections leave it as it is."""

    round: "Round"
    tally: RoundTally
    units: tuple[Read, ...] = ()  # In a comparison: what each draw showed, in order.


@dataclass(kw_only=True, eq=False, slots=True)
class Round:
    number: int  # From 1, within its set of ballots.
    size: int
    committed: bool
    contests: tuple[str, ...]
    first_draw: int  # Draws are numbered from 1, continuing across rounds.
    opening: Event
    chance: float | None = None  # That it was sized for.
    repeats: "Round | None" = None  # An earlier round whose ballots it reads, for other contests.

    seed: str | None = None
    seeding: Event | None = None
    picked: dict[str, list[int]] = field(default_factory=dict)  # By seed, once it is worked out.
    replaced_seeds: list[str] = field(default_factory=list)
    missing: frozenset[int] = frozenset()  # Draws past the manifest's end: not found.
    piles: tuple[int, ...] = ()  # Each board's run of the pull list. Empty for one board.
    area_boards: tuple[int, ...] = ()  # The numbers of those boards, if each stays in its area.
    every_area: int = 0  # If each area must count something: how many there are.
    extras: tuple[int, ...] = ()  # For areas that the dice passed over. They bear on no risk.

    # A comparison's. The tuples are in draw order.
    lottery: Lottery | None = None
    units: tuple[int, ...] = ()
    first_ballots: tuple[int, ...] = ()
    imprinted: tuple[str, ...] = ()
    tickets: list[int] | None = None  # Once they are worked out from the records.
    unrevealed: set[int] = field(default_factory=set)  # Units whose records it still needs.

    touched: bool = False  # Anything was ever entered, even if it was then voided.
    touched_boards: set[int] = field(default_factory=set)
    closed_at: str | None = None
    closed_by: int = 0  # The number of the entry that last closed it.
    ever_closed: bool = False
    waived: set[str] = field(default_factory=set)  # Contests gone to a hand count meanwhile.
    # By contest: readings voided or changed before the round first closed.
    taken_back: Counter[str] = field(default_factory=Counter)
    # By contest: its whole sample, as it stood when a void last reopened this round.
    before_reopening: dict[str, tuple[RoundRead, ...]] = field(default_factory=dict)

    # All below hold only what stands, and leave out the missing draws.
    # The counts are of marks, so they leave out batches that were counted, and extra draws.
    counts: dict[str, Counter[Marks]] = field(default_factory=dict)
    entered: defaultdict[str, int] = field(default_factory=partial(defaultdict, int))
    # Readings by contest, board and the way in which they were entered.
    by_pile: defaultdict[tuple[str, int, Way], int] = field(
        default_factory=partial(defaultdict, int)
    )
    # By draw and contest: the entry whose reading stands.
    ballots: dict[int, dict[str, "BallotEntry"]] = field(default_factory=dict)

    @property
    def drawn_in(self) -> "Round":
        """The round whose dice picked these ballots."""
        return self.repeats or self

    @property
    def draws(self) -> range:
        return range(self.first_draw, self.first_draw + self.size + len(self.extras))

    @property
    def sample_draws(self) -> range:
        """The draws that bear on the risk: all but the extra ones."""
        return range(self.first_draw, self.first_draw + self.size)

    @property
    def next_draw(self) -> int:
        """Numbers are kept free for the extra draws, which are not known before the dice."""
        return self.first_draw + self.size + self.every_area

    @property
    def boards(self) -> Sequence[int]:
        return self.area_boards or range(1, (len(self.piles) or 1) + 1)

    @property
    def to_pull(self) -> int:
        return self.size + len(self.extras) - len(self.missing)

    def pile(self, board: int) -> int:
        if self.area_boards:
            return self.piles[self.area_boards.index(board)] if board in self.area_boards else 0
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

    def has_read(self, contest: str) -> bool:
        return contest in self.counts and self.closed and self.complete(contest)

    @property
    def awaited(self) -> list[str]:
        return [name for name in self.contests if name not in self.waived]

    @property
    def closed(self) -> bool:
        return self.closed_at is not None

    @property
    def all_entered(self) -> bool:
        to_pull = self.to_pull
        for name in self.contests:
            if self.entered[name] != to_pull and name not in self.waived:
                return False
        return True

    @property
    def awaits_records(self) -> bool:
        return bool(self.unrevealed) and self.all_entered

    def settle(self, event: Event) -> None:
        """Close or reopen the round, after an event that changed what it holds or waits for."""
        if self.unrevealed or not self.all_entered:
            self.closed_at = None
        elif self.closed_at is None:
            self.closed_at, self.closed_by, self.ever_closed = event.at, event.number, True

    @property
    def recorded(self) -> int:
        """Ballots entered for every contest."""
        entered = min((self.entered[name] for name in self.awaited), default=0)
        return entered + len(self.missing)

    def readings(self, contest: str) -> Counter[Marks]:
        """Return the ballots by their marks, the missing draws among them."""
        return self.counts[contest] + Counter({(MISSING,): len(self.missing)})

    def marks_on(self, draw: int) -> dict[str, Read]:
        if draw in self.missing:
            return dict.fromkeys(self.contests, (MISSING,))
        return {name: entry.marks[name] for name, entry in self.ballots.get(draw, {}).items()}

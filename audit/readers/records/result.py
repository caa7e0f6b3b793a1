"""Cast vote records once they are read, whichever vendor wrote them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from audit.contests.marks import ABSENT, BLANK, OVERVOTE, Marks
from audit.errors import AuditError

Codes = NDArray[np.integer]

# A cell that somebody typed is held as (TYPED, cell), so that it cannot pass for a name.
TYPED = ""


@dataclass(frozen=True)
class RecordFile:
    """A file on disk. A zip is one file."""

    name: str
    sha256: str
    size: int


@dataclass(frozen=True)
class RecordedChoice:
    name: str
    party: str = ""
    write_in: bool = False  # A named write-in candidate. The line itself is no choice.


@dataclass(frozen=True)
class RecordedBatch:
    file: str  # The export, since counties use the same names for their batches.
    tabulator: str
    name: str  # Empty for cards that are in no batch.
    cards: int
    untied: str = ""  # Why its records cannot be tied to paper, if they cannot.
    area: str = ""  # Where one file holds several counties.


@dataclass(frozen=True, kw_only=True, eq=False)
class RecordedContest:
    name: str
    choices: tuple[RecordedChoice, ...]
    votes_allowed: int | None  # Where the export does not say, marks may hold too many names.
    marks: tuple[Marks, ...]  # Each once. The first is always `absent`.
    codes: Codes  # For each card, an index into `marks`.
    summed: Mapping[str, int] = field(default_factory=dict)  # Votes in rows that are no cards.
    problem: str = ""  # Why the contest cannot be audited as it stands.
    ranked: bool = False
    seats: int | None = None  # Of a ranked contest, where the file says.
    winner: str = ""  # Where a file of rankings declares one.
    typed_at: Mapping[Marks, str] = field(default_factory=dict)  # Each typed cell's first row.

    @property
    def typed(self) -> bool:
        return bool(self.typed_at)

    @property
    def cards(self) -> int:
        """The number of cards that carry the contest."""
        return int(np.count_nonzero(self.codes))

    @property
    def _is_ranked(self) -> str:
        return (
            f"{self.name} is a ranked contest, so its marks cannot be added up as votes. "
            "Set it up as ranked, and say whose rules clean the rankings."
        )

    def guarded(self) -> "RecordedContest":
        """Give a ranked contest a problem, so that nothing takes its rankings for votes."""
        return replace(self, problem=self._is_ranked) if self.ranked and not self.problem else self

    def as_ranked(self) -> "RecordedContest":
        """Return the contest to a caller that counts rankings. Any other problem stays."""
        return replace(self, problem="") if self.problem == self._is_ranked else self

    def counts(self) -> Counter[Marks]:
        if self.problem:
            raise AuditError(self.problem)
        if self.typed:
            raise ValueError("typed cells must be resolved before they are counted")
        cards = np.bincount(self.codes, minlength=len(self.marks)).tolist()
        return +Counter(dict(zip(self.marks, cards, strict=True)))

    def totals(self) -> Counter[str]:
        """Return the votes on the cards, without those in summed rows."""
        if self.ranked:
            raise AuditError(self._is_ranked)
        totals: Counter[str] = Counter()
        for marks, cards in self.counts().items():
            for mark in marks:
                if mark not in (ABSENT, BLANK, OVERVOTE):
                    totals[mark] += cards
        return totals

    def resolved(self, parse: Callable[[str], Marks]) -> "RecordedContest":
        """Return the contest with each typed cell read as the marks that it means."""
        if not self.typed:
            return self
        parsed = {}
        for typed, place in self.typed_at.items():
            try:
                parsed[typed] = parse(typed[1])
            except AuditError as error:
                raise error.at(place) from error
        marks, recode = distinct_marks([parsed.get(each, each) for each in self.marks])
        return replace(self, marks=marks, codes=recode[self.codes], typed_at={})


@dataclass(frozen=True, kw_only=True, eq=False)
class Records:
    """Every card, in the order of the files."""

    contests: Mapping[str, RecordedContest]
    batches: tuple[RecordedBatch, ...]
    batch_codes: NDArray[np.int32]  # For each card, an index into `batches`.
    positions: NDArray[np.int32]  # In the batch, from 1. In an untied batch, 0.
    imprinted: pa.ChunkedArray  # Text, which is empty where a card has no imprinted id.
    formats: tuple[str, ...]
    notes: tuple[str, ...] = ()  # What the official should be told about the reading.
    files: tuple[RecordFile, ...] = ()

    def __len__(self) -> int:
        return len(self.batch_codes)


def distinct_marks(meanings: Sequence[Marks]) -> tuple[tuple[Marks, ...], Codes]:
    """Return each of the marks once, and the new code for each old one, in the smallest type."""
    codes: dict[Marks, int] = {(ABSENT,): 0}
    recode = [codes.setdefault(marks, len(codes)) for marks in meanings]
    return tuple(codes), np.array(recode, np.min_scalar_type(len(codes) - 1))

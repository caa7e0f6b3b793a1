"""Stage 4: the numbers in each row, each with what it counts, whether the table is long or wide."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from audit.advice import Field
from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.answers import EMPTY_COUNTS, Answers
from audit.readers.results.candidates import NOBODY, Person, party_key, person
from audit.readers.results.headings import PLACES, Holds, is_code_or_share
from audit.readers.results.labels import (
    CHOICES,
    NOT_NEEDED,
    VOTES,
    Kind,
    is_term,
    kind_as_told,
    kind_of,
    totalled,
    yes_or_no,
)
from audit.readers.results.layout import Layout

Part = frozenset[tuple[str, str]]  # Headings and cells, such as precinct 7 of county Adams.
WHOLE: Part = frozenset()

_NOTHING = frozenset({"", "n/a", "na"})
_DASHES = frozenset("-–—")  # How accounting formats show 0.
_UNOPPOSED = re.compile(r"(elected )?(unopposed|uncontested)", re.I)
_ELECTED = re.compile(r"(?<!not)(?<!re)(?<!be)[ (-]{1,3}elected\)?$", re.I)
_NOTE = re.compile(r"(source|notes?|printed|generated|exported|page|end of)\b|[*#©]", re.I)
_NO_POLL = re.compile(r"merged with|combined with|results combined|void\b|no poll\b", re.I)
_NEED_NOT_BE_COUNTS = NOT_NEEDED | {Kind.TURNOUT, Kind.MAJORITY}  # As often percentages.


class Line(NamedTuple):
    kind: Kind
    who: Person  # The candidate, or the figure's label.
    votes: int
    elected: bool = False
    repeats: bool = False  # A column's figure, which may be the same in row after row.
    assumed: bool = False  # A figure only by its label, in a place where a candidate could be.


@dataclass(slots=True)
class ResultRow:
    layout: Layout
    number: int
    cells: list[str]
    lines: list[Line] = field(default_factory=list)  # In a long table, its own comes first.
    fault: AuditError | None = None  # It spoils only the row's own contest.
    part: Part = WHOLE
    is_total: bool = False

    @property
    def where(self) -> str:
        return self.layout.table.where(self.number)

    @property
    def names(self) -> list[str]:
        return [line.who.name for line in self.lines if line.kind is Kind.CANDIDATE]

    @property
    def has_no_count(self) -> bool:
        return all(self.cells[index].lower() in _NOTHING for index in self.layout.votes)

    def text(self, columns: Sequence[int]) -> str:
        """Return the first of these cells that is filled."""
        for index in columns:
            if self.cells[index]:
                return self.cells[index]
        return ""


def headings_of(part: Part) -> frozenset[str]:
    return frozenset(heading for heading, _ in part)


def votes_in(rows: Sequence[ResultRow]) -> int:
    return sum(line.votes for row in rows for line in row.lines if line.kind in VOTES)


class LineReader:
    def __init__(self, layout: Layout, answers: Answers) -> None:
        self._layout = layout
        self._columns = {holds: layout.columns(holds) for holds in Holds}
        self._treatments = answers.treatments()
        self._empty_is_none = answers.passes_over(EMPTY_COUNTS)
        self._figures = _figure_columns(layout)

    def read(self, number: int, cells: list[str]) -> ResultRow:
        """Return the row. A note, or a row with no numbers, has neither lines nor a fault."""
        row = ResultRow(self._layout, number, list(cells))
        if cells.count("") == len(cells) - 1 and _NOTE.match(max(cells)):
            return row
        if self._layout.is_wide and self._held_no_poll(cells):
            return row
        if not self._layout.is_wide:
            own = self._own_line(row)
            if own is None:
                return row
            row.lines.append(own)
            if is_figure_office(self._text(row, Holds.OFFICE)):
                return row  # It is no contest, so it has no seats or totals.
        self._add_column_lines(row)
        return row

    def _held_no_poll(self, cells: list[str]) -> bool:
        """Canada writes "Merged with No. 5" in place of the votes of a station that has none."""
        votes = [cells[index] for index, line in self._figures.items() if line.kind in VOTES]
        filled = list(filter(None, votes))
        return bool(filled) and all(map(_NO_POLL.match, filled))

    def _text(self, row: ResultRow, holds: Holds) -> str:
        return row.text(self._columns[holds])

    def _add_column_lines(self, row: ResultRow) -> None:
        leaders = [fold(row.cells[index]) for index in self._columns[Holds.LEADER]]
        for index, (kind, who, _, _, repeats, assumed) in self._figures.items():
            count = _figure(row, kind, index)
            if count is not None:
                leads = kind is Kind.CANDIDATE and fold(who.name) in leaders
                row.lines.append(Line(kind, who, count, leads, repeats, assumed))

    def _own_line(self, row: ResultRow) -> Line | None:
        """Read the label and the votes of a row in a long table."""
        whole, named_elected = _without_elected(self._text(row, Holds.CANDIDATE))
        who = person(
            whole,
            self._text(row, Holds.FIRST_NAME),
            self._text(row, Holds.SURNAME),
            self._text(row, Holds.KNOWN_AS),
            tuple(row.cells[index] for index in self._columns[Holds.PARTY]),
        )
        kind, who, assumed = self._meaning(row, who)
        if kind is Kind.CANDIDATE:
            return self._candidate_line(row, who, named_elected)
        counts = [_figure(row, kind, index) for index in self._layout.votes]
        if all(count is None for count in counts):
            return None
        elected = named_elected or bool(yes_or_no(self._text(row, Holds.ELECTED)))
        return Line(kind, who, sum(filter(None, counts)), elected, assumed=assumed)

    def _meaning(self, row: ResultRow, who: Person) -> tuple[Kind, Person, bool]:
        """Return what the row counts, its label, and whether that is only assumed."""
        office = self._text(row, Holds.OFFICE)
        if is_figure_office(office) or (office == who.name and kind_of(office) is Kind.BALLOTS):
            # "Ballots cast" for one party or of one sort is only some of them.
            label = who.name or office
            kind = kind_of(label)
            is_some = kind in VOTES or (kind is Kind.BALLOTS and party_key(who.party))
            return Kind.UNUSED if is_some else kind, Person(label), False
        has_name = who.name != who.party
        if not has_name and yes_or_no(self._text(row, Holds.WRITE_IN_MARK)):
            return Kind.WRITE_INS, Person("Write-ins", who.party), False
        if not who.name:
            return *self._unnamed(row), False
        if treatment := self._treatments.get(fold(who.name)):
            return kind_as_told(who.name, treatment), who, False
        return kind_of(who.name), who, True

    def _unnamed(self, row: ResultRow) -> tuple[Kind, Person]:
        """Look in the other columns for the label of a row that names nobody."""
        if row.text(self._layout.votes) in ("", "0"):
            return Kind.UNUSED, NOBODY
        for label in (self._text(row, Holds.OFFICE), row.cells[0]):
            if kind_of(label) not in CHOICES:
                return kind_of(label), Person(label)
        if any(totalled(row.cells[index]) is not None for index in self._layout.columns(*PLACES)):
            return Kind.TOTAL, Person("Total")
        row.fault = AuditError(
            f"{row.where} has votes but no candidate.",
            'Name the candidate or, if the row is a sum, label it "Total".',
        )
        return Kind.UNUSED, NOBODY

    def _candidate_line(self, row: ResultRow, who: Person, elected: bool) -> Line:
        votes = 0
        for index in self._layout.votes:
            cell, noted = _without_elected(row.cells[index])
            elected = elected or noted
            if cell.lower() in _NOTHING:
                self._note_empty(row, cell, index)
            elif cell.isdecimal() or not _UNOPPOSED.fullmatch(cell):
                votes += _count(row, cell, index)
        mark = self._text(row, Holds.ELECTED)
        if not elected and yes_or_no(mark) is None:
            heading = self._layout.table.header[self._columns[Holds.ELECTED][0]]
            row.fault = AuditError(
                f'{row.where}: "{mark}" does not say whether {who.name} was elected.',
                "Write Yes or No, or pass over the column with ",
                Field.COLUMN(f"ignore={heading}"),
                ".",
            )
        return Line(Kind.CANDIDATE, who, votes, elected or bool(yes_or_no(mark)))

    def _note_empty(self, row: ResultRow, cell: str, column: int) -> None:
        """Publishers leave out the counts of a precinct so small that they would show a vote."""
        if self._empty_is_none or row.fault:
            return
        try:
            row.layout.table.count(cell, row.number, column)
        except AuditError as error:
            way_out = " To take every empty count as 0, give "
            given = Field.TREAT(f"{EMPTY_COUNTS}=ignore")
            row.fault = AuditError(error.cause, error.cure, way_out, given, ".")


@lru_cache(maxsize=65_536)
def is_figure_office(office: str) -> bool:
    """Whether an "office" such as Registered Voters is a figure for the whole area."""
    return kind_of(office) not in VOTES and is_term(office)


def _figure_columns(layout: Layout) -> dict[int, Line]:
    """Return the line that each column of numbers gives, still without its number."""
    if layout.is_wide:
        kinds = layout.figures | dict.fromkeys(layout.spare_counts, Kind.UNUSED)
    else:
        kinds = {index: kind for index, kind in layout.figures.items() if kind not in NOT_NEEDED}
    lines = {}
    for index, kind in sorted(kinds.items()):
        heading = " ".join((layout.table.header[index] or layout.labels[index]).split())
        if kind in NOT_NEEDED and is_code_or_share(heading):
            continue
        who = column_person(heading) if kind in CHOICES else Person(heading)
        assumed = layout.is_wide and index not in layout.settled
        lines[index] = Line(kind, who, 0, repeats=kind not in CHOICES, assumed=assumed)
    return lines


def column_person(heading: str) -> Person:
    """Return the candidate of a column headed "Ash", "Ash votes" or "Votes for Ash"."""
    return person(re.sub(r"(?i)^votes[ _](for[ _])?(?=\S)|(?<=\S)[ _]\(?votes\)?$", "", heading))


def _without_elected(cell: str) -> tuple[str, bool]:
    """Split "Ash (Elected)" into "Ash" and True."""
    if "lected" not in cell.lower():
        return cell, False
    plain, notes = _ELECTED.subn("", cell)
    return plain, notes > 0


def _figure(row: ResultRow, kind: Kind, column: int) -> int | None:
    cell = row.cells[column]
    if cell.lower() in _NOTHING:
        return None
    if cell in _DASHES:
        return 0 if kind in CHOICES or kind is Kind.REJECTED else None
    if kind in _NEED_NOT_BE_COUNTS:
        return count_if_any(row, column)
    return _count(row, cell, column)


def count_if_any(row: ResultRow, column: int) -> int | None:
    with suppress(AuditError):
        return row.layout.table.count(row.cells[column], row.number, column)
    return None


def _count(row: ResultRow, cell: str, column: int) -> int:
    """Read a count. A bad one becomes the row's fault, so that its contest is never audited."""
    try:
        return row.layout.table.count(cell, row.number, column)
    except AuditError as error:
        row.fault = row.fault or error
        return 0

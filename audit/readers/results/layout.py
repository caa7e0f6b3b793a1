"""Stage 2: what each column of a results table holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from audit.readers.results.headings import NAMES, PLACES, Holds, meaning_of
from audit.readers.results.labels import Kind, yes_or_no
from audit.readers.tables import Table
from audit.readers.tables.columns import RESULT_ROLES, ColumnDoubt, Columns, column_labels, words

FIGURE_ROLES = {
    "seats": Kind.SEATS,
    "votes-allowed": Kind.VOTES_ALLOWED,
    "ballots-cast": Kind.BALLOTS,
    "valid": Kind.VALID,
    "rejected": Kind.REJECTED,
}
OTHER_ROLES = {
    "contest": Holds.CONTEST,
    "office": Holds.OFFICE,
    "precinct": Holds.PRECINCT,
    "county": Holds.AREA,
    "candidate": Holds.CANDIDATE,
    "first-name": Holds.FIRST_NAME,
    "surname": Holds.SURNAME,
    "party": Holds.PARTY,
    "votes": Holds.VOTES,
    "elected": Holds.ELECTED,
    "ignore": Holds.UNUSED,
}
_NUMBER = re.compile(r"[-+−(]?\d[\d.,'’\s]*\S{0,4}|#[A-Z/0]+[!?]?|NaN")  # Or what spoils one.
_NO_DATE = re.compile(r"\d{1,3}(\.0)?")  # Too short even for a year.
_LONGEST_NUMBER = 50
_PLACE_IN_CELLS = {
    "precinct": Holds.PRECINCT,
    "ward": Holds.WARD,
    "constituency": Holds.CONSTITUENCY,
    "district": Holds.DISTRICT,
    "county": Holds.AREA,
}
_MOST = 0.6


@dataclass
class Layout:
    """A long table has a row for each candidate. A wide one has a column, among its `figures`."""

    table: Table
    given: dict[int, str]  # The roles that the official gave, by column.
    holds: dict[int, Holds] = field(default_factory=dict)  # Empty columns are left out.
    figures: dict[int, Kind] = field(default_factory=dict)
    votes: list[int] = field(default_factory=list)  # To be added up. Empty in a wide table.
    spare_counts: list[int] = field(default_factory=list)  # Unused, though they may be votes.
    settled: set[int] = field(default_factory=set)  # Columns that the official has explained.

    @property
    def file(self) -> str:
        return self.table.source_name

    @cached_property
    def labels(self) -> list[str]:
        """What the official calls each column, to give it a role."""
        return column_labels(self.table.header)

    @property
    def is_wide(self) -> bool:
        return not self.votes

    def columns(self, *holding: Holds) -> list[int]:
        return [index for index, holds in self.holds.items() if holds in holding]

    def figure_columns(self, *kinds: Kind) -> list[int]:
        return [index for index, kind in self.figures.items() if kind in kinds]

    def take(self, index: int, holds: Holds) -> None:
        self.holds[index] = holds
        self.figures.pop(index, None)

    def take_figure(self, index: int, kind: Kind) -> None:
        self.holds[index] = Holds.FIGURE
        self.figures[index] = kind

    def has_a_number(self, index: int) -> bool:
        """One is enough: a mistyped count must be refused, and not make its column vanish."""
        return any(_is_number(cells[index]) for _, cells in self.table.rows)

    def is_mostly_numbers(self, index: int) -> bool:
        cells = set(self.table.column(index)) - {""}
        return 2 * sum(map(_is_number, cells)) > len(cells)

    def differ(self, columns: Sequence[int]) -> bool:
        column = self.table.column
        return any(column(index) != column(columns[0]) for index in columns[1:])

    def doubt(
        self, role: str, among: Sequence[int] = (), cause: str = "", several: bool = False
    ) -> ColumnDoubt:
        choices = [self.labels[index] for index in among or self.holds]
        return ColumnDoubt(self.file, role, choices, cause, several)


def lay_out(table: Table, columns: Columns) -> Layout:
    """Give each column its meaning: the official's, else its heading's, else its cells'."""
    given = columns.roles_in(table.header, RESULT_ROLES)
    layout = Layout(table, given, settled=set(given))
    for index in range(len(table.header)):
        if index in given:
            _take_given(layout, index, given[index])
        elif any(cells[index] for _, cells in table.rows):
            _take_recognised(layout, index)
    return layout


def _take_given(layout: Layout, index: int, role: str) -> None:
    if role in FIGURE_ROLES:
        layout.take_figure(index, FIGURE_ROLES[role])
    elif role == "contest" and meaning_of(layout.table.header[index])[0] is Holds.OFFICE:
        layout.take(index, Holds.OFFICE)
    else:
        layout.take(index, OTHER_ROLES[role])


def _take_recognised(layout: Layout, index: int) -> None:
    holds, kind = meaning_of(layout.table.header[index])
    if _is_given_elsewhere(layout, holds, kind):
        layout.take(index, Holds.UNUSED)
        layout.settled.add(index)
        return
    holds = _corrected_by_cells(layout, index, holds)
    if holds is Holds.FIGURE:
        layout.take_figure(index, kind)
    else:
        layout.take(index, holds)


def _is_given_elsewhere(layout: Layout, holds: Holds, kind: Kind) -> bool:
    roles = layout.given.values()
    if holds is Holds.FIGURE:
        return any(FIGURE_ROLES.get(role) is kind for role in roles)
    if holds in (*PLACES, Holds.UNUSED):  # A table may have many of these.
        return False
    return any(OTHER_ROLES.get(role) is holds for role in roles)


def _corrected_by_cells(layout: Layout, index: int, holds: Holds) -> Holds:
    """Some headings are used for two things, which the cells tell apart."""
    heading = words(layout.table.header[index])
    if holds is Holds.ELECTED and "elected" not in heading:
        has_marks = any(map(yes_or_no, set(layout.table.column(index))))
        return holds if has_marks else Holds.LEADER
    if heading == "position" and layout.is_mostly_numbers(index):
        return Holds.UNUSED  # A place in the ranking, not an office.
    if heading == "stage" and layout.is_mostly_numbers(index):
        return Holds.RANKED  # A stage of the count, not a primary or a general election.
    if heading == "election date" and any(map(_NO_DATE.fullmatch, layout.table.column(index))):
        return Holds.UNKNOWN  # A slip for the votes of election day.
    if layout.table.header[index].casefold() == "no." and _names_candidates(layout.table):
        return Holds.UNUSED  # A candidate's number, not the answer No.
    if index == 0 and heading in ("", "n") and layout.has_a_number(index):
        return Holds.UNUSED  # It numbers the rows.
    if holds is Holds.UNKNOWN:
        return _place_named_in(set(layout.table.column(index)) - {""})
    return holds


def _names_candidates(table: Table) -> bool:
    return any(meaning_of(heading)[0] in NAMES for heading in table.header)


def _place_named_in(cells: set[str]) -> Holds:
    """Recognise a column whose cells say what they are, as "Vesey Ward" does."""
    names = [words(cell).split() for cell in cells if not cell.isdecimal()]
    for word, holds in _PLACE_IN_CELLS.items():
        if sum(word in name for name in names) > _MOST * len(cells):
            return holds
    return Holds.UNKNOWN


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell[:_LONGEST_NUMBER]))

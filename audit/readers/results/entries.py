"""The rows of a results table, with the gaps and slips in their place names mended."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.candidates import is_misspelling
from audit.readers.results.labels import Kind, totalled
from audit.readers.results.layout import SEATS, Layout
from audit.readers.results.lines import Line, row_lines

Part = frozenset[tuple[str, str]]  # Headings and cells, such as precinct 7 of county Adams.


class Entry(NamedTuple):
    """One row of a results file."""

    file: str
    row: int
    cells: list[str]
    lines: list[Line]
    part: Part = frozenset()
    is_total: bool = False
    is_extra: bool = False  # From a file that has no votes, whose parts may be other ones.

    @property
    def where(self) -> str:
        return f"{self.file}, row {self.row}"

    @property
    def names(self) -> list[str]:
        return [line.who.name for line in self.lines if line.kind is Kind.CANDIDATE]


def read_entries(layout: Layout) -> list[Entry]:
    table = layout.table
    labels = [index for index, meaning in layout.places.items() if meaning != "mode"]
    labels += [0] if 0 in (*layout.unknown, *layout.unused, *layout.texts.get("id", ())) else []
    entries = [
        Entry(table.source_name, row, list(cells), lines, is_total=has_total(cells, labels))
        for row, cells in table.rows
        if (lines := row_lines(layout, row, cells))
    ]
    for index in (*layout.texts.get("office", ()), *layout.places):
        if layout.votes is not None:
            _fill_down([entry.cells for entry in entries], index)
        for cells in (entry.cells for entry in entries):
            if cells[index].endswith(".0"):  # District 15, from a program that saw a number.
                cells[index] = cells[index][:-2]
    _mend_spellings(layout, entries)
    return entries


def has_total(cells: list[str], columns: Sequence[int]) -> bool:
    return any(totalled(cells[index]) is not None for index in columns)


def _fill_down(rows: list[list[str]], index: int) -> None:
    """Spread a name that is written only on the first of its rows, as merged cells leave it."""
    if rows and rows[0][index] and not any(a[index] == b[index] != "" for a, b in pairwise(rows)):
        for above, cells in pairwise(rows):
            cells[index] = cells[index] or above[index]


def _mend_spellings(layout: Layout, entries: list[Entry]) -> None:
    """Where an ID shows that one row has misspelt its seat, go by the other rows."""
    seats = [index for index, meaning in layout.places.items() if meaning in SEATS]
    for index in seats or layout.texts.get("office", []):
        uses = Counter(entry.cells[index] for entry in entries)
        for rows in grouped(entries, layout.texts.get("id", [])):
            usual, count = Counter(entry.cells[index] for entry in rows).most_common(1)[0]
            if layout.text(rows[0].cells, "id") and count == len(rows) - 1 > 1:
                for cells in (entry.cells for entry in rows):
                    if uses[cells[index]] == 1 and is_misspelling(cells[index], usual):
                        cells[index] = usual


def refuse_strays(entries: list[Entry], key: Sequence[int]) -> None:
    """A slip in one row's contest would quietly take a candidate out of it."""
    rows = [entry for entry in entries if len(entry.names) == 1]
    for index in key:
        uses = Counter(fold(entry.cells[index]) for entry in rows)
        for above, entry, below in zip(rows, rows[1:], rows[2:], strict=False):
            name, usual = entry.cells[index], above.cells[index]
            stray = uses[fold(name)] == 1 and usual == below.cells[index]
            if stray and (not name or is_misspelling(name, usual)):
                raise AuditError(
                    f'{entry.where} has "{name}" between two rows of "{usual}". Correct it or, '
                    "if it is another contest, move the row."
                )


def grouped(entries: Sequence[Entry], columns: Sequence[int]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[tuple(fold(entry.cells[index]) for index in columns)].append(entry)
    return list(groups.values())

"""A table's header, and the rows under it one at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

from audit.errors import AuditError
from audit.readers.tables.counts import is_number, parse_count

Row = tuple[int, list[str]]  # Numbered as a spreadsheet shows it.
HeaderTest = Callable[[list[str]], bool]

NO_HEADINGS = 0  # As the row of the headings: every row of the file is the table's.
_HEADER_WITHIN = 200  # Rows.
_LONGEST_QUOTE = 60


class NoHeader(AuditError):
    """No row of the file passed for its header."""


@dataclass
class OpenTable:
    """A table that is being read. Its rows can be gone through once."""

    source_name: str
    above: list[Row]  # The filled rows over the header.
    header_row: int
    header: list[str]
    below: Iterator[Row]
    separator: str = ""  # Empty for a workbook, which alone has what follows.
    sheet: str = ""  # Only where it is one of several that are read.
    other_sheets: dict[str, Row] = field(default_factory=dict)  # The first filled row of each.
    # By row and column, what a cell shows where that is not its value: 007, or a merged cell.
    labels: dict[int, dict[int, str]] = field(default_factory=dict)
    # By column, the first row that holds a date or a rounded number, and what it holds.
    altered: dict[int, tuple[int, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.width = _filled_width(self.header)  # It grows to take in notes beside the table.

    @property
    def decimal_comma(self) -> bool:
        return self.separator == ";"  # Spreadsheets separate with semicolons where this is so.

    def rows(self) -> Iterator[Row]:
        """Yield each filled row, as wide as the table is so far."""
        header, headed = self.header, _filled_width(self.header)
        for row in self.below:
            number, cells = row
            if not any(cells) or cells == header:  # Printed lists repeat the header on each page.
                continue
            if len(cells) != headed:
                if any(cells[headed:]):
                    self._widen(number, cells, headed)
                cells[:] = cells[: self.width] + [""] * (self.width - len(cells))
            elif self.width != headed:
                cells += [""] * (self.width - headed)
            yield row

    def _widen(self, number: int, cells: list[str], headed: int) -> None:
        split_count = self.separator == "," and cells[headed].isdecimal()
        # A spreadsheet saves rows of one length, so a note beside the table is no slip.
        if len(cells) != len(self.header) or split_count:
            raise AuditError(
                f"{self.where(number)} has more cells than there are headings.",
                "Give every column a heading, and put quotation marks round a cell such as "
                '"1,200".',
            )
        self.width = max(self.width, _filled_width(cells))

    def where(self, row: int) -> str:
        return place_of(self.source_name, self.sheet, row)

    def count(self, cell: str, row: int, column: int) -> int:
        place = f"{self.where(row)}, {column_name(self.header, column)}"
        return parse_count(cell, place, self.decimal_comma)

    def show_labels(self, row: Row, columns: Iterable[int]) -> None:
        """Make these columns of a row read as the spreadsheet shows them."""
        number, cells = row
        if shown := self.labels.get(number):
            for column in columns:
                cells[column] = shown.get(column, cells[column])

    def text_outside(self) -> list[str]:
        """Return the titles and notes in full, as they may say what kind of contest it is."""
        rows = (*self.above, *self.other_sheets.values())
        return [*(", ".join(filter(None, cells)) for _, cells in rows), *self.other_sheets]

    def set_aside(self) -> list[str]:
        """Say what the file holds outside the table."""
        titles = [
            f'{self.where(number)} is above the headings, and was not read: "{quote(cells)}".'
            for number, cells in self.above
        ]
        sheets = [
            f'{self.source_name}: the sheet "{name}" was not read. It starts "{quote(cells)}".'
            for name, (_, cells) in self.other_sheets.items()
        ]
        return titles + sheets


def find_header(rows: Iterator[Row], is_header: HeaderTest) -> list[Row]:
    """Take the filled rows up to and with the header. Return none if there is no header."""
    taken = []
    for row in islice((row for row in rows if any(row[1])), _HEADER_WITHIN):
        taken.append(row)
        if is_header(row[1]):
            return taken
    return []


def table_in(
    name: str, rows: Iterator[Row], is_header: HeaderTest, heading_row: int | None
) -> OpenTable:
    """Start the table under the row that the official gave, or else the first that passes."""
    if heading_row is None:
        *above, (number, header) = find_header(rows, is_header)
        return OpenTable(name, above, number, header, rows)
    taken: list[Row] = []
    for first in (row for row in rows if any(row[1])):
        if first[0] > heading_row:
            break
        taken.append(first)
    else:
        raise AuditError(f"{name} has nothing under row {heading_row}.", "Choose another row.")
    given = taken.pop()[1] if taken and taken[-1][0] == heading_row else []
    header = [
        heading or (f"Column {column_letters(column)}" if cell is not None else "")
        for column, (heading, cell) in enumerate(zip_longest(given, first[1]))
    ]
    return OpenTable(name, taken, heading_row, header, chain([first], rows))


def has_figures(cells: list[str]) -> bool:
    """Whether a row could be one of a table's own: a number, and something that it counts."""
    return len(cells) - cells.count("") > 1 and any(map(is_number, cells))


def place_of(file: str, sheet: str, row: int) -> str:
    return f'{file}, sheet "{sheet}", row {row}' if sheet else f"{file}, row {row}"


def no_header(name: str) -> NoHeader:
    return NoHeader(
        f"{name} has no row of column headings that can be recognised.",
        "Check that it is the right file, saved as CSV, Excel or OpenDocument, with its headings.",
    )


def column_name(header: list[str], column: int) -> str:
    """Name a column by its heading or, if it has none, by its letter."""
    if column < len(header) and header[column]:
        return f'column "{" ".join(header[column].split())}"'
    return f"column {column_letters(column)}"


def column_letters(column: int) -> str:
    letters, number = "", column + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters


def quote(cells: list[str]) -> str:
    text = " ".join(", ".join(filter(None, cells)).split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def _filled_width(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell)

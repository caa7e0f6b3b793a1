"""A file's table: its header and its rows, as text."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import ftfy

from audit.errors import AuditError
from audit.limits import Limit
from audit.readers.sources import Source
from audit.readers.tables import workbooks
from audit.readers.tables.counts import parse_count

__all__ = ["HeaderTest", "NoHeader", "Row", "Table", "count_lines", "parse_count", "read_rows"]

Row = tuple[int, list[str]]  # Numbered as a spreadsheet shows it.
HeaderTest = Callable[[list[str]], bool]

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 200  # Rows.
_LINES = Limit(5_000_000, "5 million rows in a file")
_CELLS = Limit(40_000_000, "40 million cells in a file")  # Counted before short rows are padded.


class NoHeader(AuditError):
    """No row of the file passed for its header."""


@dataclass(frozen=True)
class Table:
    source_name: str
    header: list[str]
    rows: list[Row]  # Cells are stripped, and every row is as wide as the header.
    decimal_comma: bool = False  # Spreadsheets separate with semicolons where this is so.

    def where(self, row: int) -> str:
        return f"{self.source_name}, row {row}"

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.rows]

    def count(self, cell: str, row: int, column: int) -> int:
        """Parse one of this table's cells as a count."""
        if len(cell) < 10 and cell.isdecimal():
            return int(cell)
        heading = " ".join(self.header[column].split())
        return parse_count(cell, f'{self.where(row)}, column "{heading}"', self.decimal_comma)


def count_lines(source: Source) -> int:
    """Count a text file's lines without parsing it, so that a vast one is refused at once."""
    content = source.content
    return 0 if workbooks.is_workbook(content) else max(map(content.count, (b"\n", b"\r")))


def read_rows(source: Source, is_header: HeaderTest) -> Table:
    """Read the table under the first row that passes `is_header`, from CSV or a workbook."""
    if workbooks.is_workbook(source.content):
        return _sheet_table(source, is_header)
    _LINES.check(count_lines(source), source.name)
    try:
        text = ftfy.guess_bytes(source.content)[0].lstrip("\ufeff")
    except UnicodeError as error:
        raise AuditError(f"{source.name} is cut off or is not text. Save it again.") from error
    stream = io.StringIO(text, newline="")
    found = []
    for separator in [mark for mark in _SEPARATORS if mark in text] or ",":
        with suppress(csv.Error):
            if header := _find_header(_numbered(_records(stream, separator)), is_header):
                found.append((-len(header[1]), header[0], separator))
    if not found:
        raise _no_header(source)
    _, number, separator = min(found)
    rows = _checked_records(source.name, stream, separator)
    header = next(row for row in rows if row[0] == number)
    return _table(source.name, header[1], rows, separator)


def _sheet_table(source: Source, is_header: HeaderTest) -> Table:
    tables = {}
    for name, sheet in workbooks.read_sheets(source).items():
        rows = _numbered(sheet)
        if header := _find_header(rows, is_header):
            tables[name] = _table(source.name, header[1], rows, separator="")
    filled = [name for name, table in tables.items() if table.rows] or list(tables)[:1]
    if not filled:
        raise _no_header(source)
    if len(filled) > 1:
        raise AuditError(
            f'{source.name} has such a table on both sheets "{filled[0]}" and "{filled[1]}". '
            "Save each sheet that you need as a file of its own."
        )
    return tables[filled[0]]


def _no_header(source: Source) -> NoHeader:
    return NoHeader(
        f"{source.name} has no row of column headings that can be recognised. "
        "Check that it is the right file, saved as CSV, Excel or OpenDocument, with its headings."
    )


def _records(stream: io.StringIO, separator: str, strict: bool = False) -> Iterator[list[str]]:
    stream.seek(0)
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _checked_records(name: str, stream: io.StringIO, separator: str) -> Iterator[Row]:
    """Read strictly, because a quotation mark left open would swallow the rows after it."""
    number = 0
    try:
        for number, record in enumerate(_records(stream, separator, strict=True), 1):
            yield number, list(map(str.strip, record))
    except csv.Error as error:
        raise AuditError(
            f"{name}, row {number + 1}: a quotation mark is out of place, or a cell is far too "
            "long. Correct the row, or save the file again from a spreadsheet."
        ) from error


def _numbered(records: Iterable[list[str]]) -> Iterator[Row]:
    return ((number, list(map(str.strip, cells))) for number, cells in enumerate(records, 1))


def _find_header(rows: Iterator[Row], is_header: HeaderTest) -> Row | None:
    filled = (row for row in rows if any(row[1]))
    return next((row for row in islice(filled, _HEADER_WITHIN) if is_header(row[1])), None)


def _table(name: str, header: list[str], rows: Iterable[Row], separator: str) -> Table:
    width = headed = _filled_width(header)
    kept = []
    for row in rows:
        number, cells = row
        if not any(cells) or cells == header:  # Printed lists repeat their header on each page.
            continue
        if len(cells) > headed and any(cells[headed:]):
            # A spreadsheet saves rows of one length, so a note beside the table is no slip.
            if len(cells) != len(header) or (separator == "," and cells[headed].isdecimal()):
                raise AuditError(
                    f"{name}, row {number} has more cells than there are headings. Give every "
                    'column a heading, and put quotation marks round a cell such as "1,200".'
                )
            width = max(width, _filled_width(cells))
        kept.append(row)
    _CELLS.check(width * len(kept), name)
    for _, cells in kept:
        if len(cells) != width:
            cells[:] = cells[:width] + [""] * (width - len(cells))
    return Table(name, header[:width], kept, decimal_comma=separator == ";")


def _filled_width(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell)

"""A file's table: its header and its rows, as text."""

from dataclasses import dataclass, field

from audit.errors import AuditError
from audit.limits import TABLE_CELLS
from audit.readers.sources import Source
from audit.readers.tables import delimited, workbooks
from audit.readers.tables.counts import is_number, parse_count
from audit.readers.tables.rows import (
    HeaderTest,
    NoHeader,
    OpenTable,
    Row,
    column_name,
    has_figures,
    place_of,
)

__all__ = [
    "HeaderTest",
    "NoHeader",
    "OpenTable",
    "Row",
    "Table",
    "count_lines",
    "hold_rows",
    "only_table",
    "open_table",
    "open_tables",
    "parse_count",
    "read_rows",
    "read_whole",
]


@dataclass(frozen=True)
class Table:
    source_name: str
    header: list[str]
    rows: list[Row]  # Cells are stripped, and every row is as wide as the header.
    decimal_comma: bool = False
    set_aside: list[str] = field(default_factory=list)  # What the file holds outside the table.
    text_outside: list[str] = field(default_factory=list)  # The same, as it is written.
    sheet: str = ""  # Only where it is one of several that are read.

    def where(self, row: int) -> str:
        return place_of(self.source_name, self.sheet, row)

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.rows]

    def count(self, cell: str, row: int, column: int) -> int:
        """Parse one of this table's cells as a count."""
        if len(cell) < 10 and cell.isdecimal():
            return int(cell)
        place = f"{self.where(row)}, {column_name(self.header, column)}"
        return parse_count(cell, place, self.decimal_comma)


def count_lines(source: Source) -> int:
    """Count a text file's lines without parsing it. A workbook has none."""
    return 0 if workbooks.is_workbook(source.content) else delimited.count_lines(source.content)


def open_tables(
    source: Source, is_header: HeaderTest, heading_row: int | None = None
) -> list[OpenTable]:
    """Find the table under the first row that passes `is_header`, in CSV or on each sheet.

    If the official has given the row of the headings, it is that row whatever it holds.
    """
    if heading_row is not None:
        is_header = has_figures  # This still finds the separator, and the sheets.
    if workbooks.is_workbook(source.content):
        return workbooks.open_workbook(source, is_header, heading_row)
    return [delimited.open_delimited(source, is_header, heading_row)]


def open_table(source: Source, is_header: HeaderTest, heading_row: int | None = None) -> OpenTable:
    return only_table(open_tables(source, is_header, heading_row))


def only_table(tables: list[OpenTable]) -> OpenTable:
    first, *others = tables
    if others:
        raise AuditError(
            f'{first.source_name} has such a table on both sheets "{first.sheet}" and '
            f'"{others[0].sheet}".',
            "Save each sheet that you need as a file of its own.",
        )
    return first


def read_rows(source: Source, is_header: HeaderTest) -> Table:
    return read_whole(open_table(source, is_header))


def read_whole(table: OpenTable) -> Table:
    """Read every row. A merged cell's words stand in each of its rows, but not its count."""
    rows = hold_rows(table)
    if table.labels:
        for number, cells in rows:
            for column, label in table.labels.get(number, {}).items():
                if column < table.width and not cells[column] and not is_number(label):
                    cells[column] = label
    return Table(
        table.source_name,
        table.header[: table.width],
        rows,
        table.decimal_comma,
        table.set_aside(),
        table.text_outside(),
        table.sheet,
    )


def hold_rows(table: OpenTable) -> list[Row]:
    """Return all the rows, each as wide as the whole table."""
    rows = []
    for row in table.rows():
        rows.append(row)
        if len(rows) * table.width > TABLE_CELLS.most:
            break
    TABLE_CELLS.check(len(rows) * table.width, table.source_name)
    for _, cells in rows:
        if len(cells) == table.width:  # The table only ever widens.
            break
        cells += [""] * (table.width - len(cells))
    return rows

"""A file's table: its header and its rows, as text."""

from dataclasses import dataclass, field

from audit.limits import TABLE_CELLS
from audit.readers.sources import Source
from audit.readers.tables import delimited, workbooks
from audit.readers.tables.counts import is_number, parse_count
from audit.readers.tables.rows import HeaderTest, NoHeader, OpenTable, Row, column_name

__all__ = [
    "HeaderTest",
    "NoHeader",
    "OpenTable",
    "Row",
    "Table",
    "count_lines",
    "hold_rows",
    "open_table",
    "parse_count",
    "read_rows",
]


@dataclass(frozen=True)
class Table:
    source_name: str
    header: list[str]
    rows: list[Row]  # Cells are stripped, and every row is as wide as the header.
    decimal_comma: bool = False
    set_aside: list[str] = field(default_factory=list)  # What the file holds outside the table.

    def where(self, row: int) -> str:
        return f"{self.source_name}, row {row}"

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


def open_table(source: Source, is_header: HeaderTest) -> OpenTable:
    """Find the table under the first row that passes `is_header`, in CSV or a workbook."""
    if workbooks.is_workbook(source.content):
        return workbooks.open_workbook(source, is_header)
    return delimited.open_delimited(source, is_header)


def read_rows(source: Source, is_header: HeaderTest) -> Table:
    """Read the whole table. A merged cell's words stand in each of its rows, but not its count."""
    table = open_table(source, is_header)
    rows = hold_rows(table)
    if table.labels:
        for number, cells in rows:
            for column, label in table.labels.get(number, {}).items():
                if column < table.width and not cells[column] and not is_number(label):
                    cells[column] = label
    header = table.header[: table.width]
    return Table(source.name, header, rows, table.decimal_comma, table.set_aside())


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

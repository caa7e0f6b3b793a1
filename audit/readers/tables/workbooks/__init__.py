"""The table in an Excel or OpenDocument workbook, as the person who opens it sees it."""

import datetime
from collections.abc import Iterator
from itertools import chain

from audit.errors import AuditError
from audit.readers.sources import Source
from audit.readers.tables.counts import is_number
from audit.readers.tables.rows import (
    HeaderTest,
    OpenTable,
    Row,
    column_name,
    find_header,
    has_figures,
    no_header,
    table_in,
)
from audit.readers.tables.workbooks.books import is_workbook, read_sheets
from audit.readers.tables.workbooks.sheet import Sheet, SheetLayout

__all__ = ["is_workbook", "open_workbook"]

_DATES = (datetime.date, datetime.time, datetime.timedelta)
_ROUNDED_FROM = 1e15  # A spreadsheet keeps 15 digits of a number.
_LAST_ROW = 1_048_576


def open_workbook(
    source: Source, is_header: HeaderTest, heading_row: int | None
) -> list[OpenTable]:
    """Return the table on each sheet that has one."""
    sheets = read_sheets(source)
    for sheet in sheets:
        if not sheet.visible:
            _refuse_hidden_sheet(source.name, sheet, is_header)
    chosen = _choose(source.name, [each for each in sheets if each.visible], is_header)
    tables = [_table_on(source.name, sheet, is_header, heading_row) for sheet in chosen]
    if len(chosen) > 1:
        for table, sheet in zip(tables, chosen, strict=True):
            table.sheet = sheet.name
    read = {sheet.name for sheet in chosen}
    for other in sheets:
        if other.name not in read and (first := _first_filled(_rows(other, {}))):
            tables[0].other_sheets[other.name] = first
    return tables


def _table_on(name: str, sheet: Sheet, is_header: HeaderTest, heading_row: int | None) -> OpenTable:
    altered: dict[int, tuple[int, str]] = {}
    table = table_in(name, _rows(sheet, altered), is_header, heading_row)
    for column, (row, _) in list(altered.items()):
        if row <= table.header_row:  # A date in a title is no label.
            del altered[column]
    table.labels, table.altered = sheet.layout.labels, altered
    if sheet.layout.hidden_rows or sheet.layout.hidden_columns:
        table.below = _refusing_hidden(table, table.below, sheet.layout)
    if sheet.layout.merges:
        table.below = _noting_merges(table, table.below, sheet.layout)
    return table


def _choose(name: str, sheets: list[Sheet], is_header: HeaderTest) -> list[Sheet]:
    headed, filled = [], []
    for sheet in sheets:
        rows = _rows(sheet, {})
        if taken := find_header(rows, is_header):
            headed.append(sheet)
            if has_figures(taken[-1][1]) or _first_filled(rows):
                filled.append(sheet)
    if not headed:
        raise no_header(name)
    return filled or headed[:1]


def _first_filled(rows: Iterator[Row]) -> Row | None:
    return next((row for row in rows if any(row[1])), None)


def _rows(sheet: Sheet, altered: dict[int, tuple[int, str]]) -> Iterator[Row]:
    """Yield the rows as text, and note where a spreadsheet may have altered what was typed."""
    for number, values in enumerate(sheet.values(), 1):
        cells: list[str] = []
        for value in values:
            if type(value) is str:
                cells.append(value.strip())
            elif type(value) is float and value.is_integer():
                if value >= _ROUNDED_FROM:
                    altered.setdefault(len(cells), (number, f"the rounded number {value:.0f}"))
                cells.append(str(int(value)))
            elif isinstance(value, _DATES):
                text = str(value).removesuffix(" 00:00:00")
                altered.setdefault(len(cells), (number, f"the date or time {text}"))
                cells.append(text)
            else:
                cells.append(str(getattr(value, "value", value)))  # An error reads as #REF!.
        yield number, cells


def _refuse_hidden_sheet(name: str, sheet: Sheet, is_header: HeaderTest) -> None:
    """Pass only a sheet of words, such as the choices for a drop-down list."""
    rows = _rows(sheet, {})
    under_headings = rows if find_header(rows, is_header) else iter(())
    counts_as_text = any(is_number(cell) for _, cells in under_headings for cell in cells)
    if counts_as_text or any(type(each) in (int, float) for row in sheet.values() for each in row):
        raise AuditError(
            f'{name} has numbers on a hidden sheet, "{sheet.name}", so it is not clear whether '
            "they count.",
            "Unhide the sheet and check it, or copy the table that you need to a new file.",
        )


def _refusing_hidden(table: OpenTable, rows: Iterator[Row], layout: SheetLayout) -> Iterator[Row]:
    width = len(table.header)
    hidden_rows = set(chain.from_iterable(run[:_LAST_ROW] for run in layout.hidden_rows))
    hidden_columns = [
        i for run in layout.hidden_columns for i in range(width)[run.start : run.stop]
    ]
    for number, cells in rows:
        if number in hidden_rows and any(cells):
            raise AuditError(
                f"{table.where(number)} is hidden, so it is not clear whether it counts.",
                "Clear any filter and unhide all the rows. Delete those that do not count, "
                "and save the file again.",
            )
        for column in hidden_columns:
            if is_number(cells[column]):
                raise AuditError(
                    f"{table.source_name}: {column_name(table.header, column)} is hidden and holds "
                    "numbers, so it is not clear whether they count.",
                    "Unhide all the columns. Delete those that do not count, "
                    "and save the file again.",
                )
        yield number, cells


def _noting_merges(table: OpenTable, rows: Iterator[Row], layout: SheetLayout) -> Iterator[Row]:
    """Give each row of a merged cell the label that stands in its first."""
    starting: dict[int, list[tuple[int, int]]] = {}
    for merge in layout.merges:
        if merge.column < len(table.header):
            starting.setdefault(merge.rows.start, []).append((merge.column, merge.rows.stop))
    running: dict[int, tuple[int, str, str]] = {}  # By column: where it ends, its value, its label.
    for number, cells in rows:
        running = {column: merged for column, merged in running.items() if number < merged[0]}
        for column, (_, value, label) in running.items():
            if cells[column] not in ("", value):
                raise AuditError(
                    f"{table.where(number)}, {column_name(table.header, column)}: "
                    f'"{cells[column]}" is hidden under a merged cell.',
                    "Unmerge the cells, check each row, and save the file again.",
                )
            layout.show(number, column, label)
        for column, stop in starting.get(number, ()):
            label = layout.labels.get(number, {}).get(column, cells[column])
            running[column] = stop, cells[column], label
        yield number, cells

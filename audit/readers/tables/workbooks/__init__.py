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
    no_header,
)
from audit.readers.tables.workbooks.books import is_workbook, read_sheets
from audit.readers.tables.workbooks.sheet import Sheet, SheetLayout

__all__ = ["is_workbook", "open_workbook"]

_DATES = (datetime.date, datetime.time, datetime.timedelta)
_ROUNDED_FROM = 1e15  # A spreadsheet keeps 15 digits of a number.
_LAST_ROW = 1_048_576


def open_workbook(source: Source, is_header: HeaderTest) -> OpenTable:
    sheets = read_sheets(source)
    for sheet in sheets:
        if not sheet.visible:
            _refuse_hidden_sheet(source.name, sheet, is_header)
    sheet = _choose(source.name, [each for each in sheets if each.visible], is_header)
    altered: dict[int, tuple[int, str]] = {}
    rows = _rows(sheet, altered)
    *above, (number, header) = find_header(rows, is_header)
    altered.clear()  # A date in a title is no label.
    table = OpenTable(source.name, above, number, header, rows)
    table.labels, table.altered = sheet.layout.labels, altered
    if sheet.layout.hidden_rows or sheet.layout.hidden_columns:
        table.below = _refusing_hidden(table, table.below, sheet.layout)
    if sheet.layout.merges:
        table.below = _noting_merges(table, table.below, sheet.layout)
    for other in sheets:
        if other is not sheet and (first := _first_filled(_rows(other, {}))):
            table.other_sheets[other.name] = first
    return table


def _choose(name: str, sheets: list[Sheet], is_header: HeaderTest) -> Sheet:
    headed, filled = [], []
    for sheet in sheets:
        rows = _rows(sheet, {})
        if find_header(rows, is_header):
            headed.append(sheet)
            if _first_filled(rows):
                filled.append(sheet)
    if not headed:
        raise no_header(name)
    if len(filled) > 1:
        raise AuditError(
            f'{name} has such a table on both sheets "{filled[0].name}" and "{filled[1].name}".',
            "Save each sheet that you need as a file of its own.",
        )
    return (filled or headed)[0]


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

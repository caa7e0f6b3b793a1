"""The sheets of an .xls workbook. Unlike Calamine, xlrd can measure one before laying it out."""

import datetime
import io
from collections.abc import Iterator
from functools import partial

import xlrd

from audit.readers.sources import Source
from audit.readers.tables.workbooks.sheet import Merge, Sheet, SheetLayout, check_span, label_format


def read_sheets(source: Source) -> list[Sheet]:
    book = xlrd.open_workbook(
        file_contents=source.content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    cells = filled = 0
    widths = []
    for sheet in book.sheets():
        height, width, own_filled = _measure(sheet)
        cells, filled = cells + height * width, filled + own_filled
        widths.append(width)
    check_span(source.name, cells, filled)
    return [
        Sheet(sheet.name, sheet.visibility == 0, _layout(sheet), partial(_values, sheet, width))
        for sheet, width in zip(book.sheets(), widths, strict=True)
    ]


def _measure(sheet: xlrd.sheet.Sheet) -> tuple[int, int, int]:
    """Return the height and width out to the furthest filled cell, and how many are filled."""
    height = width = filled = 0
    for row in range(sheet.nrows):
        columns = [column for column, value in enumerate(sheet.row_values(row), 1) if value != ""]
        if columns:
            height, width, filled = row + 1, max(width, columns[-1]), filled + len(columns)
    return height, width, filled


def _layout(sheet: xlrd.sheet.Sheet) -> SheetLayout:
    layout = SheetLayout(
        [range(row + 1, row + 2) for row, about in sheet.rowinfo_map.items() if about.hidden],
        [range(column, column + 1) for column, about in sheet.colinfo_map.items() if about.hidden],
        [Merge(range(top + 1, end + 1), column) for top, end, column, _ in sheet.merged_cells],
    )
    codes = sheet.book.format_map
    formats = {
        number: found
        for number, style in enumerate(sheet.book.xf_list)
        if (found := label_format(codes[style.format_key].format_str or ""))
    }
    for row in range(sheet.nrows if formats else 0):
        for column, cell in enumerate(sheet.row(row)):
            is_formatted = cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in formats
            if is_formatted and (label := formats[cell.xf_index].show(cell.value)):
                layout.show(row + 1, column, label)
    return layout


def _values(sheet: xlrd.sheet.Sheet, width: int) -> Iterator[list[object]]:
    for row in range(sheet.nrows):
        values = sheet.row_values(row)[:width]
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_DATE:
                values[column] = _date(values[column], sheet.book.datemode)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                values[column] = bool(values[column])
            elif kind == xlrd.XL_CELL_ERROR:
                values[column] = xlrd.error_text_from_code.get(values[column], "#VALUE!")
        yield values + [""] * (width - len(values))


def _date(days: float, mode: int) -> datetime.datetime | float:
    try:
        date: datetime.datetime = xlrd.xldate_as_datetime(days, mode)
    except (OverflowError, ValueError):  # A number that no calendar reaches.
        return days
    return date

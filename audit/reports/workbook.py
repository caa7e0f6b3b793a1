"""A table as an Excel workbook, whose cells stay the text that they were given."""

import io
from collections.abc import Iterable, Mapping, Sequence

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_range_abs
from xlsxwriter.worksheet import Worksheet

from audit.advice import Field
from audit.cells import shield
from audit.errors import AuditError

_CHOICES_SHEET = "Choices"
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384  # Excel's own.
_NARROWEST, _WIDEST = 8, 40  # Characters.
_MARGIN = 3
_TEXT = {"num_format": "@"}  # Or Excel would make 007 a number, and 1-2 a date.


def as_workbook(
    header: Sequence[str], rows: Iterable[Sequence[object]], choices: Mapping[int, Sequence[str]]
) -> bytes:
    """Return an .xlsx file. `choices` gives some columns, by index, a drop-down list.

    A list only offers: a board can still type what it lacks, such as Ash+Birch.
    """
    if len(header) > _MOST_COLUMNS:
        raise _too_large()
    saved = io.BytesIO()
    with Workbook(saved, {"constant_memory": True}) as book:
        text = book.add_format(_TEXT)
        heading = book.add_format({**_TEXT, "bold": True, "bottom": 1, "text_wrap": True})
        sheet = book.add_worksheet("Pull list")
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        for column, cell in enumerate(header):
            sheet.write_string(0, column, shield(cell), heading)
        last_row, widths = _write_rows(sheet, rows, text, len(header))
        for column, cell in enumerate(header):
            longest = max(widths[column], len(cell), *map(len, choices.get(column, ())))
            sheet.set_column(column, column, min(max(longest + _MARGIN, _NARROWEST), _WIDEST), text)
        if choices and last_row:
            _offer(book.add_worksheet(_CHOICES_SHEET), sheet, choices, last_row, text)
    return saved.getvalue()


def _write_rows(
    sheet: Worksheet, rows: Iterable[Sequence[object]], text: Format, width: int
) -> tuple[int, list[int]]:
    """Return the number of rows, and the length of each column's longest cell."""
    lengths = [0] * width
    row = 0
    for row, cells in enumerate(rows, 1):
        if row == _MOST_ROWS:
            raise _too_large()
        for column, cell in enumerate(cells):
            if cell is None or cell == "":  # It takes its column's format.
                continue
            # A text cell never runs, but it could once the sheet has been saved as CSV.
            written = shield(cell) if isinstance(cell, str) else str(cell)
            if isinstance(cell, int):  # So that sorting puts draw 2 before draw 10.
                sheet.write_number(row, column, cell)
            else:
                sheet.write_string(row, column, written, text)
            if len(written) > lengths[column]:
                lengths[column] = len(written)
    sheet.ignore_errors({"number_stored_as_text": xl_range_abs(0, 0, row, width - 1)})
    return row, lengths


def _offer(
    lists: Worksheet,
    sheet: Worksheet,
    choices: Mapping[int, Sequence[str]],
    last_row: int,
    text: Format,
) -> None:
    """Keep each list in a row of its own sheet: one held in a cell's rule ends at 255 letters."""
    lists.hide()
    for row, (column, names) in enumerate(choices.items()):
        for place, name in enumerate(names):
            lists.write_string(row, place, shield(name), text)
        if names:
            source = f"={_CHOICES_SHEET}!{xl_range_abs(row, 0, row, len(names) - 1)}"
            rule = {"validate": "list", "source": source, "show_error": False}
            sheet.data_validation(1, column, last_row, column, rule)


def _too_large() -> AuditError:
    return AuditError(
        "The list is larger than a sheet of Excel.",
        "Give ",
        Field.OUTPUT,
        " a name ending in .csv.",
    )

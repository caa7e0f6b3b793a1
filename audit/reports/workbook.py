"""A table as an Excel workbook, in which labels such as 007 and 1-2 stay as they are."""

import io
from collections.abc import Iterable, Mapping, Sequence

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

_NARROWEST, _WIDEST = 12, 40  # Letters.
_ROWS_MEASURED = 200


def as_workbook(
    header: Sequence[str], rows: Iterable[Sequence[object]], choices: Mapping[int, Sequence[str]]
) -> bytes:
    """Return the workbook. `choices` gives some columns, by place, a list to pick from."""
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Pull list")
        text, heading = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        widths = [len(title) for title in header]
        for column, title in enumerate(header):
            sheet.write_string(0, column, title, heading)
        last = 0
        for last, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if isinstance(cell, int):
                    sheet.write_number(last, column, cell)
                elif cell:  # As a string, so that nothing is ever run as a formula.
                    sheet.write_string(last, column, str(cell), text)
                if last <= _ROWS_MEASURED:
                    widths[column] = max(widths[column], len(str(cell)))
        # A list inside a cell holds only 255 letters, so the lists have a sheet of their own.
        lists = book.add_worksheet("Choices")
        for place, (column, words) in enumerate(choices.items()):
            for line, word in enumerate(words):
                lists.write_string(line, place, word, text)
            source = f"=Choices!{xl_range_abs(0, place, len(words) - 1, place)}"
            # Several marks, such as Ash+Birch, are typed, so no entry is turned away.
            offer = {"validate": "list", "source": source, "show_error": False}
            sheet.data_validation(1, column, max(last, 1), column, offer)
            widths[column] = max(widths[column], *map(len, words))
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(max(width + 2, _NARROWEST), _WIDEST), text)
        sheet.freeze_panes(1, 1)
    return content.getvalue()

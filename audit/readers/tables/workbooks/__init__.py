"""The sheets of an Excel or OpenDocument workbook, as text."""

import datetime
import io
import re
from xml.parsers import expat

from audit import limits
from audit.errors import AuditError
from audit.readers import archives
from audit.readers.sources import Source

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_BYTES_IN_CELL = 16  # Charged for each cell of a sheet's rectangle, since empty ones take room too.
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>"""
)


def is_workbook(content: bytes) -> bool:
    return archives.is_zip(content) or content.startswith(_OLD_EXCEL)


def read_sheets(source: Source) -> dict[str, list[list[str]]]:
    """Return the rows of each visible sheet, from its row 1."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = {}
    try:
        if archives.is_zip(source.content):
            _check_size(source)
        with CalamineWorkbook.from_filelike(io.BytesIO(source.content)) as book:
            for about in book.sheets_metadata:
                if (about.typ, about.visible) == (
                    SheetTypeEnum.WorkSheet,
                    SheetVisibleEnum.Visible,
                ):
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    last_row, last_column = sheet.end or (0, 0)
                    _check_cells((last_row + 1) * (last_column + 1), source)
                    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    sheets[about.name] = [list(map(_text, row)) for row in rows]
    except (AuditError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Calamine's panics on damaged files are not Exceptions.
        raise AuditError(
            f"{source.name} cannot be read as a workbook: it is damaged, has a password or is "
            "another kind of document. Save it as .xlsx or CSV, without a password."
        ) from error
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(getattr(cell, "value", cell))  # An error keeps its text, such as #REF!.


def _check_size(source: Source) -> None:
    """Measure the sheets first: calamine lays each out whole, and aborts if memory runs out."""
    with archives.opened(source.name, source.content) as archive:
        members = archive.infolist()
        limits.INPUT_BYTES.check(sum(member.file_size for member in members), source.name)
        if "xl/workbook.bin" in archive.namelist():
            raise AuditError(f"{source.name} is a binary workbook. Save it as .xlsx or CSV.")
        cells = 0
        for member in members:
            part = archives.read(archive, member)
            cells += _ods_cells(part) if member.filename == "content.xml" else _xlsx_cells(part)
    _check_cells(cells, source)


def _check_cells(cells: int, source: Source) -> None:
    limits.INPUT_BYTES.check(cells * _BYTES_IN_CELL, f"{source.name}, out to its furthest cell")


def _xlsx_cells(sheet: bytes) -> int:
    height, columns = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    return height * max(map(_column_number, columns), default=0)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


def _ods_cells(content: bytes) -> int:
    extents = [[0, 0]]  # Each sheet's last filled row and column.
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if tag == "table:table":
            extents.append([0, 0])
            row = 0
        elif tag == "table:table-row":
            row += abs(int(attributes.get("table:number-rows-repeated", 1)))
            column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any("value" in name or "formula" in name for name in attributes):
                extents[-1] = [row, max(column, extents[-1][1])]

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(content, True)
    return sum(height * width for height, width in extents)

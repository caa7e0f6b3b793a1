"""Opening a workbook, whichever of the three formats it has."""

import io
from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from audit import limits
from audit.errors import AuditError
from audit.readers import archives
from audit.readers.sources import Source
from audit.readers.tables.workbooks import ods, xls, xlsx
from audit.readers.tables.workbooks.sheet import Sheet

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return archives.is_zip(content) or content.startswith(_OLD_EXCEL)


def read_sheets(source: Source) -> list[Sheet]:
    try:
        if archives.is_zip(source.content):
            return _zipped_sheets(source)
        return xls.read_sheets(source)
    except (AuditError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Calamine's panics on damaged files are not Exceptions.
        raise AuditError(
            f"{source.name} cannot be read as a workbook: it is damaged, has a password or is "
            "another kind of document.",
            "Save it as .xlsx or CSV, without a password.",
        ) from error


def _zipped_sheets(source: Source) -> list[Sheet]:
    # The layouts come first: they measure the sheets, and calamine aborts if memory runs out.
    with archives.opened(source.name, source.content) as archive:
        limits.INPUT_BYTES.check(archives.unpacked_size(archive), source.name)
        if "xl/workbook.bin" in archive.namelist():
            raise AuditError(f"{source.name} is a binary workbook.", "Save it as .xlsx or CSV.")
        read_layouts = (
            ods.read_layouts if "content.xml" in archive.namelist() else xlsx.read_layouts
        )
        layouts = read_layouts(source.name, archive)
    with CalamineWorkbook.from_filelike(io.BytesIO(source.content)) as book:
        return [
            Sheet(
                about.name,
                about.visible == SheetVisibleEnum.Visible,
                layouts[about.name],
                partial(_values, book.get_sheet_by_name(about.name, load_merged_cells=False)),
            )
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet
        ]


def _values(sheet: CalamineSheet) -> Iterator[list[object]]:
    _, first_column = sheet.start or (0, 0)
    margin = [""] * first_column  # Calamine leaves out the empty columns on the left.
    for row in sheet.iter_rows(preserve_errors=True):
        yield [*margin, *row]

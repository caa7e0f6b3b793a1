"""Writing a page or a table without ever destroying someone's work."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from audit import limits
from audit.advice import Field
from audit.contests.marks import MISSING
from audit.errors import AuditError
from audit.readers.pull_list import read_pull_list
from audit.readers.sources import Source
from audit.reports.sheets import PLAN_HEADER
from audit.storage.files import staged

_NEVER_WRITTEN = (".xls", ".ods", ".pdf", ".docx", ".zip")
_HEAD = b'<!doctype html>\n<html lang="en-GB">\n<head>\n<meta charset="utf-8">\n'
# How this program's own files begin: a page, a page of release 0.1.0, and a plan.
_OPENINGS = (
    _HEAD + b'<meta name="generator" content="audit">\n',
    _HEAD + b'<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    b'<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    b"style-src 'unsafe-inline'; img-src data:\">\n",
    ",".join(PLAN_HEADER).encode(),
)


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _is_empty_pull_list(source: Source) -> bool:
    try:
        rows = read_pull_list(source).rows
    except AuditError:
        return False
    for row in rows:
        printed = "" if row.board else MISSING  # A ballot that the manifest lacks has no board.
        if set(row.cells) - {"", printed}:
            return False
    return any(row.position and row.board for row in rows)


def _has_one_sheet(workbook: bytes) -> bool:
    try:
        sheets = CalamineWorkbook.from_filelike(io.BytesIO(workbook)).sheets_metadata
    except CalamineError:
        return False
    return sum(each.visible == SheetVisibleEnum.Visible for each in sheets) == 1


def _replaceable(path: Path) -> bool:
    """Only what can be made again may go: our page or plan, or a pull list with nothing entered."""
    if not path.is_file() or path.stat().st_size > limits.INPUT_BYTES.most:
        return False
    content = path.read_bytes()
    if not content or content.removeprefix(codecs.BOM_UTF8).startswith(_OPENINGS):
        return True
    if not _is_empty_pull_list(Source(path.name, content)):
        return False
    # A further sheet is someone's own work, though the reader passes over it.
    return not is_workbook(path) or _has_one_sheet(content)


def _check_place(path: Path) -> None:
    if all((path.parent / name).exists() for name in ("log.jsonl", "checksums.txt")):
        raise AuditError(
            f"{path} is among exported evidence, which is left as it is.", "Choose another folder."
        )
    if path.name.endswith("-journal") or (path.exists() and not _replaceable(path)):
        raise AuditError(
            f"{path} is left as it is: it may be a pull list with marks in it, an audit file, "
            "an input or another program's page.",
            *("Choose another name for ", Field.OUTPUT, "."),
        )
    if path.exists():
        # Windows refuses this while Excel has the file. Find that out before anything is logged.
        path.open("r+b").close()


@contextmanager
def output_file(path: Path, *, workbook: bool = False) -> Iterator[Path]:
    """Yield a draft to write. It takes the place of `path` once the block has succeeded.

    With `workbook`, the caller can write one, so the name may ask for it.
    """
    if path.suffix.lower() in _NEVER_WRITTEN or (is_workbook(path) and not workbook):
        tables = ".csv or .xlsx" if workbook else ".csv"
        raise AuditError(
            f"{path}: this writes a page (.html) or a table ({tables}).",
            *("Choose another name for ", Field.OUTPUT, "."),
        )
    with staged(path, overwrite=True) as draft:
        _check_place(path)
        yield draft


def write_output(path: Path, content: str | bytes) -> None:
    with output_file(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)

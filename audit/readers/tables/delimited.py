"""The table in a text file, whatever separates its cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress

from audit.errors import AuditError
from audit.limits import Limit
from audit.readers.sources import Source
from audit.readers.tables.decoding import open_text
from audit.readers.tables.rows import HeaderTest, OpenTable, Row, find_header, no_header, table_in

SEPARATORS = ",;\t|"
_LINES = Limit(5_000_000, "5 million rows in a file")
_STRETCH = 1_000_000  # Bytes. A line of twice this cannot help covering a whole stretch.


def count_lines(content: bytes) -> int:
    return max(content.count(b"\n"), content.count(b"\r"))


def open_delimited(source: Source, is_header: HeaderTest, heading_row: int | None) -> OpenTable:
    _check_lines(source)
    found = []
    for separator in [mark for mark in SEPARATORS if mark.encode() in source.content] or ",":
        with suppress(_BadQuotes):
            if taken := find_header(_rows(source, separator, strict=False), is_header):
                number, header = taken[-1]
                found.append((-len(header), number, separator))
    if not found:
        raise no_header(source.name)
    *_, separator = min(found)  # The widest header, then the first.
    # Strictly, because a quotation mark left open would swallow the rows after it.
    table = table_in(source.name, _rows(source, separator, strict=True), is_header, heading_row)
    table.separator = separator
    return table


class _BadQuotes(AuditError):
    """A row cannot be split into cells."""


def _check_lines(source: Source) -> None:
    """Measure the lines before any is decoded, so that a vast file is refused at once."""
    content = source.content
    _LINES.check(count_lines(content), source.name)
    for end in range(_STRETCH, len(content), _STRETCH):
        stretch = content[end - _STRETCH : end]
        if b"\n" not in stretch and b"\r" not in stretch:
            raise AuditError(
                f"{source.name} has a line that is past the limit of 1 MB.",
                "Check that it is the right file, saved as CSV with one row to a line.",
            )


def _rows(source: Source, separator: str, strict: bool) -> Iterator[Row]:
    text = open_text(io.BytesIO(source.content))
    records = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, record in enumerate(records, 1):
            if number == 1 and record:  # Some programs add a byte-order mark each time they save.
                record[0] = record[0].lstrip("\ufeff")
            yield number, list(map(str.strip, record))
    except csv.Error as error:
        raise _BadQuotes(
            f"{source.name}, row {number + 1}: a quotation mark is out of place, "
            "or a cell is far too long.",
            "Correct the row, or save the file again from a spreadsheet.",
        ) from error
    except UnicodeError as error:
        raise AuditError(f"{source.name} is cut off or is not text.", "Save it again.") from error

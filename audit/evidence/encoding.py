"""How the evidence's rows and values become bytes, in every format. It is frozen.

Nothing here knows a column or a key, so no new field can change it.
"""

import csv
import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO

import msgspec

from audit.errors import Mismatch

Cells = Sequence[object]

# A spreadsheet runs a cell that starts with one of these, so it gets an apostrophe in front.
_RUNS = re.compile(r"'*[=+\-@\t\r]")
# Nearly all rows have no such cell, which one search of many rows together shows.
_MAY_RUN = re.compile(r"""[\n,]"?'*[=+\-@\t]|"'*\r""")
_ROWS_AT_ONCE = 2_000
_BYTES_IN_MEMORY = 1 << 22


def _shielded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _RUNS.match(cell) else cell


def _unshielded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RUNS.match(cell) else cell


def _as_text(rows: Iterable[Cells]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


class CsvDraft:
    """A table that is still growing. Its last row may decide how it begins, so it waits on disk."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._ascii = spool, True

    def add(self, rows: Sequence[Cells]) -> None:
        text = _as_text(rows)
        if _MAY_RUN.search("\n" + text):
            text = _as_text([_shielded(cell) for cell in row] for row in rows)
        self._ascii = self._ascii and text.isascii()
        self._spool.write(text.encode())

    def content(self) -> Iterator[bytes]:
        # Excel misreads accents in a file with no byte-order mark.
        yield b"" if self._ascii else BOM_UTF8
        self._spool.seek(0)
        while part := self._spool.read(_BYTES_IN_MEMORY):
            yield part


@contextmanager
def csv_draft() -> Iterator[CsvDraft]:
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as spool:
        yield CsvDraft(spool)


def csv_content(rows: Iterable[Cells]) -> Iterator[bytes]:
    remaining = iter(rows)
    with csv_draft() as draft:
        while part := list(islice(remaining, _ROWS_AT_ONCE)):
            draft.add(part)
        yield from draft.content()


def csv_rows(name: str, file: IO[bytes]) -> Iterator[list[str]]:
    """Yield the rows below the headings."""
    try:
        with io.TextIOWrapper(file, encoding="utf-8-sig", newline="") as text:
            for row in islice(csv.reader(text), 1, None):
                yield list(map(_unshielded, row)) if "'" in "".join(row) else row
    except (UnicodeDecodeError, csv.Error) as error:
        raise Mismatch(f"{name} is not a table in UTF-8.") from error


def json_content(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value), indent=2).encode() + b"\n"


def checksums_content(digests: Mapping[str, str]) -> bytes:
    return "".join(f"{digests[name]}  {name}\n" for name in sorted(digests)).encode()

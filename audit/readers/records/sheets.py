"""A CSV file of any length, in blocks of rows."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from audit.errors import AuditError
from audit.names import fold
from audit.readers.records.blocks import Block, Cells
from audit.readers.records.files import InputFile
from audit.readers.tables.decoding import open_text
from audit.readers.tables.delimited import SEPARATORS

_BLOCK = 2**21  # Characters. No row may be longer.
_HEAD = 2**20  # Characters that are searched for the headings.
_HEAD_ROWS = 30
_CELLS = pa.dictionary(pa.int32(), pa.string())


class Heading(NamedTuple):
    """A row near the top of a file."""

    row: int
    cells: list[str]

    def column(self, *names: str) -> int | None:
        """Return the first of these columns that there is, whatever its case and spacing."""
        folded = [_key(cell) for cell in self.cells]
        return next((folded.index(_key(name)) for name in names if _key(name) in folded), None)

    def has(self, *names: str) -> bool:
        return all(self.column(name) is not None for name in names)

    @property
    def headed(self) -> int:
        """The number of columns up to the last that has a heading."""
        return max(index for index, cell in enumerate(self.cells, 1) if cell)


class _Shape(NamedTuple):
    least: int
    most: int
    width: int


class RecordSheet:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        start = next(self._texts(_HEAD, counted=False), "")
        heads = {separator: _head(start, separator) for separator in SEPARATORS}
        self._separator = max(heads, key=lambda each: sum(len(row.cells) for row in heads[each]))
        self.head = heads[self._separator]

    def heading(self, *names: str) -> Heading | None:
        """Return the first row that has all these columns."""
        return next((row for row in self.head if row.has(*names)), None)

    def blocks(
        self,
        below: Heading,
        columns: Iterable[int | None],
        *,
        least: int | None = None,
        most: int | None = None,
    ) -> Iterator[Block]:
        """Read these columns under a heading, passing over rows in which they are all empty.

        A row has at least `least` cells, and none filled past `most`. By default, both are the
        number of headings: any other row is cut off, or has its votes in the wrong columns.
        """
        most = below.headed if most is None else most
        shape = _Shape(most if least is None else least, most, max(most, len(below.cells)))
        wanted = sorted({column for column in columns if column is not None})
        done = 0
        for text in self._texts(_BLOCK, counted=True):
            if not done:
                stream = io.StringIO(text, newline="")
                done = len(list(islice(_rows(stream, self._separator), below.row)))
                text = stream.read()
            if not text:
                continue
            block, done = self._parse(text, done, wanted, shape)
            filled = np.zeros(len(block), bool)
            for cells in block.columns.values():
                if not filled.all():
                    filled |= cells.passing(bool)
            if filled.any():
                yield block.only(filled)

    def _texts(self, length: int, *, counted: bool) -> Iterator[str]:
        """Cut the file between rows. A line break inside quotation marks ends no row."""
        with self.file.opened() as stream:
            lines, position = open_text(stream), 0
            while text := lines.read(length) + lines.readline(_BLOCK):
                more, quotes, size = [text], text.count('"'), 0
                while quotes % 2 and size < _BLOCK and (line := lines.readline(_BLOCK)):
                    more.append(line)
                    quotes, size = quotes + line.count('"'), size + len(line)
                yield "".join(more)
                if counted:
                    self.file.advance(stream.tell() - position)
                    position = stream.tell()

    def _parse(self, text: str, done: int, wanted: list[int], shape: _Shape) -> tuple[Block, int]:
        """Return the rows that follow row `done`, and the number of the last of them."""
        # Dominion writes ="1" to keep spreadsheets from changing a cell.
        text = text.replace(f'{self._separator}="', f'{self._separator}"')
        spare = range(shape.most, shape.width)
        # Each empty line would be filled out to a whole row of cells.
        is_sparse = max(text.count("\n"), text.count("\r")) * shape.width > 2 * len(text)
        if text.count('"') % 2 == 0 and not is_sparse:
            with suppress(pa.ArrowInvalid):
                columns = _parse_quickly(text, self._separator, [*wanted, *spare], shape.width)
                if not any(any(columns.pop(column).values) for column in spare):
                    last = done + len(columns[wanted[0]].codes)
                    numbers = np.arange(done + 1, last + 1, dtype=np.int32)
                    return Block(self.file.name, numbers, columns), last
        # Row by row is slower, but takes rows of uneven length and can name one that is wrong.
        rows = list(self._checked_rows(text, done, shape))
        filled = {number: cells for number, cells in enumerate(rows, done + 1) if cells}
        columns = {
            column: _cells(
                pa.array([row[column] for row in filled.values()], pa.string()).dictionary_encode()
            )
            for column in wanted
        }
        return Block(self.file.name, np.array(list(filled), np.int32), columns), done + len(rows)

    def _checked_rows(self, text: str, done: int, shape: _Shape) -> Iterator[list[str]]:
        try:
            for cells in _rows(io.StringIO(text, newline=""), self._separator, strict=True):
                done += 1
                if not "".join(cells).strip():
                    yield []
                elif len(cells) < shape.least or "".join(cells[shape.most :]).strip():
                    raise AuditError(
                        f"{self.file.name}, row {done}: the headings call for {shape.most:,} "
                        f"cells, and the row has {len(cells):,}.",
                        "The file is cut off, or the row has been changed. Export it again.",
                    )
                else:
                    yield cells + [""] * (shape.width - len(cells))
        except csv.Error as error:
            raise AuditError(
                f"{self.file.name}, row {done + 1}: a quotation mark is out of place, "
                "or a cell is far too long.",
                "Correct the row, or export the file again.",
            ) from error


def tidy(text: str) -> str:
    """Return a name or a cell on one line, without a spreadsheet's protective ="…"."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return text[2:-1].strip() if text.startswith('="') and text.endswith('"') else text


def _key(heading: str) -> str:
    return fold(heading).lstrip("#").replace("_", "")


def _rows(stream: io.StringIO, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _head(text: str, separator: str) -> list[Heading]:
    head = []
    with suppress(csv.Error):  # Under the wrong separator, a whole line is one vast cell.
        for number, cells in enumerate(
            islice(_rows(io.StringIO(text, newline=""), separator), _HEAD_ROWS), 1
        ):
            head.append(Heading(number, [tidy(cell) for cell in cells]))
    return [row for row in head if any(row.cells)]


def _parse_quickly(
    text: str, separator: str, columns: Sequence[int], width: int
) -> dict[int, Cells]:
    content, names = text.encode(errors="replace"), [str(column) for column in columns]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(
            column_names=[str(column) for column in range(width)],
            block_size=len(content) + 1,
            use_threads=False,
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=names, column_types=dict.fromkeys(names, _CELLS)
        ),
    )
    return {int(name): _cells(table[name].combine_chunks()) for name in names}


def _cells(column: pa.DictionaryArray) -> Cells:
    return Cells(list(map(tidy, column.dictionary.to_pylist())), column.indices.to_numpy())

"""A run of a CSV file's rows, by column. Each distinct cell is kept, and looked at, once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from audit.readers.records.result import Codes

_LARGEST_KEY = 2**31  # Times a column's distinct cells, this still fits 64 bits.


class Cells(NamedTuple):
    """One column of a block."""

    values: list[str]
    codes: Codes  # For each row, an index into `values`.

    def at(self, index: int) -> str:
        return self.values[int(self.codes[index])]

    def passing(self, test: Callable[[str], object]) -> NDArray[np.bool]:
        return np.array([bool(test(value)) for value in self.values], bool)[self.codes]

    def respelled(self, spell: Callable[[str], str]) -> "Cells":
        codes: dict[str, int] = {}
        recode = np.array([codes.setdefault(spell(value), len(codes)) for value in self.values])
        return Cells(list(codes), recode[self.codes])

    def text(self) -> pa.Array:
        return pa.array(self.values, pa.string()).take(self.codes)


class Patterns(NamedTuple):
    """Several columns of a block together."""

    values: list[tuple[str, ...]]
    codes: Codes
    first: list[int]  # For each of the values, the index of its first row.


@dataclass(frozen=True)
class Block:
    file: str
    rows: NDArray[np.int32]  # Numbered as a spreadsheet shows them.
    columns: dict[int, Cells]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: int | None) -> Cells:
        """Return a column. One that the file lacks is empty."""
        if column is None:
            return Cells([""], np.zeros(len(self), np.int32))
        return self.columns[column]

    def where(self, index: int) -> str:
        return f"{self.file}, row {self.rows[index]}"

    def only(self, kept: NDArray[np.bool]) -> "Block":
        if kept.all():
            return self
        columns = {}
        for column, cells in self.columns.items():
            used, codes = np.unique(cells.codes[kept], return_inverse=True)
            columns[column] = Cells([cells.values[code] for code in used], codes)
        return Block(self.file, self.rows[kept], columns)

    def patterns(self, columns: Iterable[int | None]) -> Patterns:
        chosen = [self[column] for column in columns]
        keys, bound = np.zeros(len(self), np.int64), 1
        for cells in chosen:
            if bound > _LARGEST_KEY:
                keys, bound = np.unique(keys, return_inverse=True)[1], len(self)
            keys = keys * len(cells.values) + cells.codes
            bound *= len(cells.values)
        # Sixteen-bit numbers are sorted several times faster.
        small = keys.astype(np.min_scalar_type(bound))
        _, first, codes = np.unique(small, return_index=True, return_inverse=True)
        by_column = ([cells.values[code] for code in cells.codes[first]] for cells in chosen)
        return Patterns(list(zip(*by_column, strict=True)), codes, first.tolist())

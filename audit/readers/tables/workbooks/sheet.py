"""One sheet of a workbook: its values, and the way that it shows them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from audit.errors import AuditError
from audit.limits import WORKBOOK_CELLS

# A sheet is laid out whole, from A1 to its furthest cell, so its empty cells take room too.
_ANY_SHEET_MAY_SPAN = 2_000_000
_SPAN_FOR_EACH_FILLED_CELL = 200

_WORDS = r'(?:"[^"]*"|\\.|[ -])*'
_LABEL_FORMAT = re.compile(rf"({_WORDS})#*(0+)(?:\.(0+))?({_WORDS})")


class Merge(NamedTuple):
    """Cells of one column that are shown as one."""

    rows: range
    column: int


@dataclass
class SheetLayout:
    """How a sheet is shown. Rows count from 1, as on the screen, and columns from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    # By row and column, the numbers that are shown otherwise than plainly, such as 007.
    labels: dict[int, dict[int, str]] = field(default_factory=dict)

    def show(self, row: int, column: int, label: str) -> None:
        self.labels.setdefault(row, {})[column] = label


@dataclass(frozen=True)
class Sheet:
    name: str
    visible: bool
    layout: SheetLayout
    values: Callable[[], Iterator[list[object]]]  # From A1, in rows of one length.


def check_span(name: str, cells: int, filled: int) -> None:
    """Refuse a workbook that would take too much room, before it is laid out."""
    if cells > max(_ANY_SHEET_MAY_SPAN, filled * _SPAN_FOR_EACH_FILLED_CELL):
        raise AuditError(
            f"{name}, out to its furthest cell: past the limit for a workbook that is nearly "
            "empty.",
            "Press Ctrl+End to find the stray cell and delete it, or copy the table to a new file.",
        )
    WORKBOOK_CELLS.check(cells, name)


class LabelFormat(NamedTuple):
    """A number format that can be part of a label: 000, 0.00 or "Box "0."""

    before: str
    digits: int
    decimals: int
    after: str

    def show(self, value: float) -> str | None:
        """Return what the cell shows, unless that hides some of the value."""
        width = self.digits + (self.decimals + 1 if self.decimals else 0)
        figure = f"{value:0{width}.{self.decimals}f}"
        return f"{self.before}{figure}{self.after}".strip() if float(figure) == value else None


@lru_cache(maxsize=256)
def label_format(code: str) -> LabelFormat | None:
    """Read a number format, if it pads a number or puts words round it."""
    match = _LABEL_FORMAT.fullmatch(code.partition(";")[0])
    if not match or code == "0":
        return None
    before, after = (re.sub(r'["\\]', "", words) for words in (match[1], match[4]))
    return LabelFormat(before, len(match[2]), len(match[3] or ""), after)

"""How the sheets of an OpenDocument workbook are shown, which calamine does not tell."""

import re
import zipfile
from xml.parsers import expat

from audit.readers import archives
from audit.readers.tables.workbooks.sheet import Merge, SheetLayout, check_span

_CELL_TAGS = ("table:table-cell", "table:covered-table-cell")
_LABEL = re.compile(r"\D*(\d+(?:[.,]\d+)?)\D*")


def read_layouts(name: str, archive: zipfile.ZipFile) -> dict[str, SheetLayout]:
    """Return each sheet's layout by its name, having checked the room that the sheets take."""
    scan = _Scan()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = scan.start
    parser.CharacterDataHandler = scan.text
    parser.Parse(archives.read(archive, archive.getinfo("content.xml")), True)
    check_span(name, sum(height * width for height, width in scan.extents), scan.filled)
    for layout, rows, columns, label in scan.labels:  # Only now are the repeats known to be few.
        for row in rows:
            for column in columns:
                layout.show(row, column, label)
    return scan.layouts


class _Scan:
    """Follows the tags. One tag may stand for a run of equal rows, columns or cells."""

    def __init__(self) -> None:
        self.layouts: dict[str, SheetLayout] = {}
        self.extents: list[tuple[int, int]] = []  # Each sheet's filled height and width.
        self.filled = 0
        self.labels: list[tuple[SheetLayout, range, range, str]] = []
        self._layout = SheetLayout()
        self._rows, self._columns = range(1), range(0)
        self._number: str | None = None  # The value of the cell whose text comes next.

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELL_TAGS:
            self._cell(attributes)
        elif tag == "table:table-row":
            self._rows = _next_run(self._rows, attributes.get("table:number-rows-repeated"))
            self._columns = range(0)
            if _is_hidden(attributes):
                self._layout.hidden_rows.append(self._rows)
        elif tag == "table:table-column":
            self._next_columns(attributes)
            if _is_hidden(attributes):
                self._layout.hidden_columns.append(self._columns)
        elif tag == "table:table":
            self._layout = self.layouts[attributes.get("table:name", "")] = SheetLayout()
            self._rows, self._columns = range(1), range(0)
            self.extents.append((0, 0))

    def text(self, shown: str) -> None:
        number, self._number = self._number, None
        if number and shown != number:
            match = _LABEL.fullmatch(shown)
            if match and float(match[1].replace(",", ".")) == float(number):
                self.labels.append((self._layout, self._rows, self._columns, shown.strip()))

    def _cell(self, attributes: dict[str, str]) -> None:
        self._next_columns(attributes)
        self._number = attributes.get("office:value")
        if self._number or any("value" in name or "formula" in name for name in attributes):
            self.filled += 1
            self.extents[-1] = self._rows[-1], max(self._columns.stop, self.extents[-1][1])
        if spanned := attributes.get("table:number-rows-spanned"):
            rows = range(self._rows.start, self._rows.start + int(spanned))
            self._layout.merges.append(Merge(rows, self._columns.start))

    def _next_columns(self, attributes: dict[str, str]) -> None:
        self._columns = _next_run(self._columns, attributes.get("table:number-columns-repeated"))


def _next_run(last: range, repeated: str | None) -> range:
    return range(last.stop, last.stop + (abs(int(repeated)) if repeated else 1))


def _is_hidden(attributes: dict[str, str]) -> bool:
    return attributes.get("table:visibility", "visible") != "visible"

"""How the sheets of an .xlsx workbook are shown, which calamine does not tell."""

import re
import zipfile
from functools import lru_cache
from xml.etree import ElementTree

from audit.readers import archives
from audit.readers.tables.workbooks.sheet import (
    LabelFormat,
    Merge,
    SheetLayout,
    check_span,
    label_format,
)

# Patterns, because parsing a long sheet's XML in Python takes several times as long as reading it.
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>"""
)
_NUMBER_CELL = re.compile(
    rb"<(?:\w+:)?c(\s[^<>]*)>\s*(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>)?\s*)?"
    rb"<(?:\w+:)?v>(\d+(?:\.\d+)?)<"
)
_ROW = re.compile(rb"<(?:\w+:)?row\b([^<>]*)>")
_COLUMN = re.compile(rb"<(?:\w+:)?col(\s[^<>]*)>")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_HIDDEN = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:ht|width)=["']0(?:\.0*)?["'])""")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_ADDRESS = re.compile(rb"([A-Za-z]+)(\d+)")
_BUILT_IN_FORMATS = {"2": "0.00"}


def read_layouts(name: str, archive: zipfile.ZipFile) -> dict[str, SheetLayout]:
    """Return each sheet's layout by its name, having checked the room that the sheets take."""
    parts = {each.filename.replace("\\", "/").lower(): each for each in archive.infolist()}

    def tree(path: str) -> ElementTree.Element:
        return ElementTree.fromstring(archives.read(archive, parts[path]))

    links = {link.get("Id"): link.attrib["Target"] for link in tree("xl/_rels/workbook.xml.rels")}
    formats = _label_formats(tree("xl/styles.xml")) if "xl/styles.xml" in parts else {}
    layouts = {}
    cells = filled = 0
    for sheet in tree("xl/workbook.xml").iterfind(".//{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        path = links[link].lower().removeprefix("/").removeprefix("xl/")
        content = archives.read(archive, parts[f"xl/{path}"])
        own_cells, own_filled = _measure(content)
        cells, filled = cells + own_cells, filled + own_filled
        layouts[sheet.attrib["name"]] = _layout(content, formats)
    check_span(name, cells, filled)
    return layouts


def _measure(content: bytes) -> tuple[int, int]:
    """Count the cells out to the furthest that is filled, and the filled ones."""
    height, filled, columns = 0, 0, set()
    for cell in _FILLED_CELL.finditer(content):
        letters, row = cell.groups()
        columns.add(letters)
        filled += 1
        if int(row) > height:
            height = int(row)
    return height * (max(map(_column, columns), default=0) + 1), filled


def _label_formats(styles: ElementTree.Element) -> dict[bytes, LabelFormat]:
    """Return the formats that can be part of a label, by the number of their style."""
    codes = dict(_BUILT_IN_FORMATS)
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[each.attrib["numFmtId"]] = each.attrib["formatCode"]
    return {
        str(number).encode(): found
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (found := label_format(codes.get(style.get("numFmtId", ""), "")))
    }


def _layout(content: bytes, formats: dict[bytes, LabelFormat]) -> SheetLayout:
    layout = SheetLayout()
    if _HIDDEN.search(content):
        _find_hidden(content, layout)
    for letters, top, bottom in _MERGE.findall(content):
        layout.merges.append(Merge(range(int(top), int(bottom) + 1), _column(letters)))
    if formats:
        _find_labels(content, formats, layout)
    return layout


def _find_hidden(content: bytes, layout: SheetLayout) -> None:
    number = 0
    for tag in _ROW.finditer(content):
        number = int(_attributes(tag[1]).get(b"r", number + 1))
        if _HIDDEN.search(tag[1]):
            layout.hidden_rows.append(range(number, number + 1))
    for tag in _COLUMN.finditer(content):
        if _HIDDEN.search(tag[1]):
            span = _attributes(tag[1])
            layout.hidden_columns.append(range(int(span[b"min"]) - 1, int(span[b"max"])))


def _find_labels(content: bytes, formats: dict[bytes, LabelFormat], layout: SheetLayout) -> None:
    for tag in _NUMBER_CELL.finditer(content):
        cell = _attributes(tag[1])
        number_format = formats.get(cell.get(b"s", b"0"))
        if number_format and cell.get(b"t", b"n") == b"n":
            address = _ADDRESS.fullmatch(cell.get(b"r", b""))
            if address and (label := number_format.show(float(tag[2]))):
                layout.show(int(address[2]), _column(address[1]), label)


def _attributes(tag: bytes) -> dict[bytes, bytes]:
    return dict(_ATTRIBUTE.findall(tag))


@lru_cache(maxsize=256)
def _column(letters: bytes) -> int:
    """Return 0 for A, and 26 for AA."""
    number = 0
    for letter in letters.upper()[:8]:  # Eight letters are already far past any sheet's edge.
        number = number * 26 + letter - ord("A") + 1
    return number - 1

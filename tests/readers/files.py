"""Small input files, made in memory."""

import io
import zipfile

import openpyxl

from audit.readers.manifests import read_listing
from audit.readers.sources import Source


def read_manifests(sources, columns, progress=None):
    return list(read_listing(sources, columns, progress).batches)


def text_file(text, name="file.csv", encoding="utf-8"):
    return Source(name, text.encode(encoding))


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def xlsx(*sheets, name="file.xlsx", cells=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for address, value in dict(cells).items():
            sheet[address] = value
    saved = io.BytesIO()
    book.save(saved)
    return Source(name, saved.getvalue())


def ods(rows, after=""):
    """An OpenDocument sheet of these rows, then the markup `after`."""
    body = "".join(
        f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows
    )
    spaces = " ".join(
        f'xmlns:{space}="urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"'
        for space in ("office", "table", "text")
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{body}{after}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    return Source("file.ods", zipped(parts))


def ods_cell(value, repeated=1):
    kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
    return (
        f'<table:table-cell table:number-columns-repeated="{repeated}" office:value-type={kind}>'
        f"<text:p>{value}</text:p></table:table-cell>"
    )

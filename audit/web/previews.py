"""The first rows of each uploaded table, so that the official can say what its columns are."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from audit.errors import AuditError
from audit.readers.manifests import open_manifest
from audit.readers.results.table import tables_in
from audit.readers.sources import Source
from audit.readers.tables import Row
from audit.readers.tables.columns import (
    MANIFEST_ROLES,
    RESULT_ROLES,
    Columns,
    column_labels,
    headings_given,
    one_line,
)
from audit.readers.tables.finding import first_rows
from audit.readers.tables.rows import quote
from audit.workflow.setting_up import InputFiles

_ROWS = 4
_ROWS_FOR_HEADINGS = 30  # That are offered as the row of the headings.
_MOST_FILES = 200  # Of each kind. A state may have thousands.

Start = tuple[list[str], list[Row]]  # A table's header, and its first rows.


class PreviewColumn(NamedTuple):
    heading: str
    cells: list[str]
    role: str  # That the official gave it, if any.


class Preview(NamedTuple):
    file: str
    roles: Mapping[str, str]
    columns: list[PreviewColumn]  # Empty until the headings are found.
    first_rows: dict[int, str]  # By number, as they stand in the file.
    heading_row: int | None  # That the official gave, if any.

    def saying_headings_in(self, row: int) -> str:
        return str(headings_given(self.file, row).value)


def previews(files: InputFiles, given: Columns, refusal: AuditError | None) -> list[Preview]:
    """Return one for each layout, and for each file that a refusal or an answer names."""
    return [
        *_of_one_kind(files.results, RESULT_ROLES, _results_start, given, refusal),
        *_of_one_kind(files.manifests, MANIFEST_ROLES, _manifest_start, given, refusal),
    ]


def _of_one_kind(
    sources: Sequence[Source],
    roles: Mapping[str, str],
    start_of: Callable[[Source, Columns], Start],
    given: Columns,
    refusal: AuditError | None,
) -> Iterator[Preview]:
    layouts: list[list[str]] = []
    for place, source in enumerate(sources):
        heading_row = given.heading_row(source.name)
        is_named = heading_row is not None or (refusal and source.name in refusal.cause)
        if place >= _MOST_FILES and not is_named:
            continue
        start: Start = [], []
        with suppress(AuditError):  # Reading the set-up says what is wrong with the file.
            start = start_of(source, given)
        if start[0] in layouts and not is_named:
            continue
        layouts.append(start[0])
        columns, rows = _columns(start, given, roles), _first_rows(source)
        if columns or rows:
            yield Preview(source.name, roles, columns, rows, heading_row)


def _columns(start: Start, given: Columns, roles: Mapping[str, str]) -> list[PreviewColumn]:
    header, rows = start
    said = given.roles_in(header, roles)
    columns = []
    for index, label in enumerate(column_labels(header)):
        cells = [row[index] if index < len(row) else "" for _, row in rows]
        if header[index] or any(cells):
            columns.append(PreviewColumn(one_line(label), cells, said.get(index, "")))
    return columns


def _first_rows(source: Source) -> dict[int, str]:
    try:
        return {number: quote(cells) for number, cells in first_rows(source, _ROWS_FOR_HEADINGS)}
    except AuditError:  # It holds no rows of figures, as an XML file does not.
        return {}


def _results_start(source: Source, given: Columns) -> Start:
    table = tables_in(source, given)[0]
    return table.header, table.rows[:_ROWS]


def _manifest_start(source: Source, given: Columns) -> Start:
    table = open_manifest(source, given)
    return table.header, list(islice(table.rows(), _ROWS))

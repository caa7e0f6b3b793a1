"""The first rows of each uploaded table, so that the official can say what its columns are."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from audit.errors import AuditError
from audit.readers.manifests.headings import is_header
from audit.readers.results.table import results_table
from audit.readers.sources import Source
from audit.readers.tables import NoHeader, Row, open_table
from audit.readers.tables.columns import (
    MANIFEST_ROLES,
    RESULT_ROLES,
    Columns,
    is_all_headings,
    one_line,
)
from audit.workflow.setting_up import InputFiles

_ROWS = 4
_FIRST_FILES = 8  # Of each kind. A state may have thousands.


class PreviewColumn(NamedTuple):
    heading: str
    cells: list[str]
    role: str  # That the official gave it, if any.


class Preview(NamedTuple):
    file: str
    roles: Mapping[str, str]
    columns: list[PreviewColumn]


def previews(files: InputFiles, given: Columns, refusal: AuditError | None) -> list[Preview]:
    """Return one for each layout among the first files, and among those that a refusal names."""
    found: dict[tuple[str, ...], Preview] = {}
    kinds = (
        (files.results, RESULT_ROLES, _results_start),
        (files.manifests, MANIFEST_ROLES, _manifest_start),
    )
    for sources, roles, start_of in kinds:
        for source in _worth_showing(sources, refusal):
            with suppress(AuditError):  # Reading the set-up says what is wrong with the file.
                header, rows = start_of(source, given)
                said = given.roles_in(header, roles)
                columns = [
                    PreviewColumn(one_line(heading), [row[i] for _, row in rows], said.get(i, ""))
                    for i, heading in enumerate(header)
                    if heading
                ]
                found.setdefault((*roles, *header), Preview(source.name, roles, columns))
    return list(found.values())


def _worth_showing(sources: Sequence[Source], refusal: AuditError | None) -> Iterator[Source]:
    if refusal:
        yield from (each for each in sources if each.name in refusal.cause)
    yield from sources[:_FIRST_FILES]


def _results_start(source: Source, given: Columns) -> tuple[list[str], list[Row]]:
    table = results_table(source, given)
    return table.header, table.rows[:_ROWS]


def _manifest_start(source: Source, given: Columns) -> tuple[list[str], list[Row]]:
    try:
        table = open_table(source, lambda cells: is_header(cells, given))
    except NoHeader:
        table = open_table(source, is_all_headings)
    return table.header, list(islice(table.rows(), _ROWS))

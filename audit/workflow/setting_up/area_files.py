"""The files in which an official lists the areas, and each contest's areas."""

from collections.abc import Sequence

from audit.advice import Field, Use
from audit.errors import AuditError
from audit.readers.sources import Source
from audit.readers.tables import NoHeader, Table, read_rows
from audit.readers.tables.columns import words

_AREA = {"area", "county", "ward", "constituency", "jurisdiction", "district", "town", "name"}
_AREA |= {"areas", "counties", "wards", "constituencies", "jurisdictions", "districts", "towns"}
_CONTEST = {"contest", "office", "race"}
_TOTALS = {"total", "totals", "grand total"}
_CAST = {"ballots", "ballots cast", "cast"}


def area_names(source: Source) -> list[Use]:
    """Read a list of areas, with or without a heading, and perhaps each one's ballots cast."""
    try:
        table = read_rows(source, lambda cells: _column(cells, _AREA) is not None)
        rows = table.rows
    except NoHeader:
        table = read_rows(source, any)
        if any(table.header[1:]):
            raise AuditError(
                f"{source.name} has several columns, and none is headed Area.",
                "Give it one area to a row, under the heading Area.",
            ) from None
        rows = [(1, table.header), *table.rows]
    at, cast = _column(table.header, _AREA) or 0, _column(table.header, _CAST)
    uses = []
    for row, cells in rows:
        name = _filled(table, row, cells[at], "area")
        if words(name) in _TOTALS:
            continue
        if "=" in name or not words(name) or not name.isprintable():
            raise AuditError(
                f'{table.where(row)}: "{name}" cannot be the name of an area.',
                "Correct it, or delete the row.",
            )
        if cast is not None and cells[cast]:
            name = f"{name}={table.count(cells[cast], row, cast)}"
        uses.append(Field.AREAS(name))
    return _some(source, uses)


def contest_areas(source: Source) -> list[Use]:
    """Read a row for each area of each contest."""

    def is_header(cells: Sequence[str]) -> bool:
        return None not in (_column(cells, _CONTEST), _column(cells, _AREA))

    try:
        table = read_rows(source, is_header)
    except NoHeader as error:
        raise AuditError(
            f"{source.name} has no columns headed Contest and Area.",
            "Give it those two, and a row for each area of each contest.",
        ) from error
    contest, area = (_column(table.header, names) or 0 for names in (_CONTEST, _AREA))
    uses = [
        Field.IN(
            f"{_filled(table, row, cells[contest], 'contest')}="
            f"{_filled(table, row, cells[area], 'area')}"
        )
        for row, cells in table.rows
    ]
    return _some(source, uses)


def _column(header: Sequence[str], names: set[str]) -> int | None:
    plain = (words(cell).removesuffix(" name") for cell in header)
    return next((index for index, heading in enumerate(plain) if heading in names), None)


def _filled(table: Table, row: int, cell: str, what: str) -> str:
    if not cell:
        raise AuditError(f"{table.where(row)} names no {what}.", "Fill it in, or delete the row.")
    return " ".join(cell.split())


def _some(source: Source, uses: list[Use]) -> list[Use]:
    if not uses:
        raise AuditError(f"{source.name} names no area.", "Check that it is complete.")
    return uses

"""Rows of a manifest that are not what they seem."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress

from audit.errors import AuditError
from audit.readers.manifests.headings import AREAS, Roles, meaning_of
from audit.readers.manifests.listing import ManifestFile
from audit.readers.tables import OpenTable
from audit.readers.tables.counts import is_number
from audit.readers.tables.rows import column_name, quote

_TOTAL_WORD = re.compile(r"\b(sub|grand)?totals?\b|^(sum|summe|gesamt|all( batches)?)\W*$", re.I)
_TOTAL_LABEL = re.compile(r"((sub|grand)\W?)?totals?( (ballots|cards))?\W*|.* totals?\W*", re.I)
_MAY_BE_TOTAL = re.compile(r"total|^(sum|gesamt|all)", re.MULTILINE)


def refuse_totals(
    table: OpenTable, rows: list[int], names: Sequence[str], labels: list[Sequence[str]]
) -> None:
    """Refuse a row that is no batch. A count that merely equals the sum above it proves nothing."""
    suspects = _totals_in(names, _TOTAL_WORD.search)
    for cells in labels:
        suspects += _totals_in(cells, _TOTAL_LABEL.fullmatch)
    if suspects:
        raise AuditError(
            f"{table.where(rows[min(suspects)])} is labelled as a total, "
            "so its ballots would count twice.",
            "Delete the row or, if it is a real batch, rename it.",
        )
    if "" in names:
        raise AuditError(
            f"{table.where(rows[names.index('')])} has no batch name.",
            "Name the batch or, if the row is a total or a note, delete it.",
        )


def _totals_in(cells: Sequence[str], is_total: Callable[[str], object]) -> list[int]:
    if not _MAY_BE_TOTAL.search("\n".join(cells).lower()):  # One search passes nearly every chunk.
        return []
    return [cells.index(cell) for cell in set(cells) if is_total(cell)]


def refuse_altered(table: OpenTable, roles: Roles) -> None:
    """Refuse a label that the spreadsheet took for something else: no board could find it."""
    for role in ("batch", "container", "tabulator"):
        for column in roles.get(role, ()):
            if column in table.altered:
                row, held = table.altered[column]
                raise AuditError(
                    f"{table.where(row)}, {column_name(table.header, column)} holds {held}. "
                    "A spreadsheet turns a label such as 1-2 into a date and rounds a very long "
                    "number, and what was typed is lost.",
                    "Format the column as Text, then type each label as it is on the paper.",
                )


def refuse_batches_outside(table: OpenTable, roles: Roles, total: int) -> None:
    """Refuse what may be a batch above the headings, or a sheet that goes on with the list."""
    name_at, count_at = roles["batch"][0], roles["ballots"][0]

    def may_be_batch(cells: list[str]) -> bool:
        if len(cells) <= max(name_at, count_at) or not is_number(cells[count_at]):
            return False
        name = cells[name_at]
        if meaning_of(name) == "ballots" or _TOTAL_WORD.search(name):
            with suppress(AuditError):
                return table.count(cells[count_at], 0, count_at) != total
        return bool(name)

    for row, cells in table.above:
        if may_be_batch(cells):
            raise AuditError(
                f'{table.where(row)} is above the headings, but has a count: "{quote(cells)}". '
                f"The rows under the headings hold {total:,} ballots.",
                "If it is a batch, move it under the headings. If it is a total, find why it "
                "differs. Otherwise delete the row.",
            )
    for sheet, (row, cells) in table.other_sheets.items():
        if may_be_batch(cells):
            raise AuditError(
                f'{table.source_name}, sheet "{sheet}", row {row} has a count but no headings '
                f'above it: "{quote(cells)}".',
                "If the sheet lists batches, move them under the others. Otherwise delete it.",
            )


def refuse_unmerged(table: OpenTable, roles: Roles, file: ManifestFile) -> None:
    """Refuse a place that stands only in the first of its rows, as merged cells do in CSV."""
    columns: list[tuple[list[int], Iterable[Hashable]]] = [
        (roles.get("container", []), file.containers),
        (roles.get("tabulator", []), file.tabulators),
    ]
    if len(set(file.areas) - {()}) > 1:  # One county that is named once is no loss.
        columns.append(([i for role in AREAS for i in roles.get(role, ())], file.areas))
    for found, cells in columns:
        if found and (gap := _first_gap(cells)):
            raise AuditError(
                f"{table.where(file.rows[gap])}, {column_name(table.header, found[0])} is empty, "
                "so it is not clear whether the one above applies. "
                "Merged cells become so when they are saved as CSV.",
                'Fill in the column on every row, with "none" where a batch has none.',
            )


def _first_gap(cells: Iterable[Hashable]) -> int | None:
    """Return the first empty cell under one that is named just once."""
    before: Hashable = None
    last: Hashable = None
    for index, cell in enumerate(cells):
        if not cell and last and last != before:
            return index
        before, last = last, cell
    return None

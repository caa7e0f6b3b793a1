"""One manifest's rows, taken a chunk at a time."""

from collections.abc import Sequence
from itertools import zip_longest

from audit import limits
from audit.errors import AuditError
from audit.readers.manifests import checks
from audit.readers.manifests.headings import AREAS, Roles
from audit.readers.manifests.listing import ManifestFile, in_chunks
from audit.readers.manifests.repeats import tell_apart
from audit.readers.tables import OpenTable, Row
from audit.readers.tables.columns import ColumnDoubt, column_labels
from audit.readers.tables.rows import column_name

Column = Sequence[str]


class ManifestReader:
    def __init__(self, table: OpenTable, roles: Roles, label: str) -> None:
        self._table, self._roles = table, roles
        self._file = ManifestFile(table.source_name, label)
        self._filled: set[int] = set()  # The columns that hold anything.
        self._areas: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._candidates: dict[str, str] = {}

    def read(self, earlier_batches: int) -> ManifestFile:
        table, file = self._table, self._file
        for rows in in_chunks(table.rows()):
            limits.BATCHES.check(earlier_batches + len(file) + len(rows), file.name)
            self._add(rows)
        checks.refuse_batches_outside(table, self._roles, sum(file.ballots))
        if not file:
            raise AuditError(f"{file.name} lists no batches.", "Check that it is the right file.")
        checks.refuse_unmerged(table, self._roles, file)
        tell_apart(file, in_workbook=not table.separator)
        return file

    def set_aside(self) -> list[str]:
        table = self._table
        used = {index for found in self._roles.values() for index in found}
        return table.set_aside() + [
            f"{table.source_name}: {column_name(table.header, index)} was not read."
            for index in sorted(self._filled - used)
        ]

    def _add(self, rows: list[Row]) -> None:
        table, file = self._table, self._file
        labelling = [i for role, found in self._roles.items() if role != "ballots" for i in found]
        for row in rows if table.labels else ():
            table.show_labels(row, labelling)
        numbers = [number for number, _ in rows]
        columns: list[Column] = list(zip_longest(*(cells for _, cells in rows), fillvalue=""))
        self._filled.update(index for index, cells in enumerate(columns) if any(cells))

        names = self._text(columns, "batch")
        self._ask_which_count(columns)
        checks.refuse_altered(table, self._roles)
        labels = [columns[index] for index in {0, *labelling, *self._roles["ballots"]}]
        checks.refuse_totals(table, numbers, names, labels)

        file.ballots.extend(self._counts(numbers, columns))
        file.rows.extend(numbers)
        file.names.add(names)
        file.containers.add(self._text(columns, "container"))
        file.locations.add(self._text(columns, "location"))
        file.tabulators.add(self._text(columns, "tabulator"))
        candidates = self._text(columns, "counted-for")
        file.candidates += map(self._candidates.setdefault, candidates, candidates)
        file.areas += self._areas_of(columns)

    def _ask_which_count(self, columns: list[Column]) -> None:
        first, *others = found = self._roles["ballots"]
        if any(columns[other] != columns[first] for other in others):
            labels = column_labels(self._table.header)
            raise ColumnDoubt(self._file.name, "ballots", [labels[index] for index in found])

    def _counts(self, numbers: list[int], columns: list[Column]) -> list[int]:
        at = self._roles["ballots"][0]
        return [
            int(cell) if len(cell) < 10 and cell.isdecimal() else self._table.count(cell, row, at)
            for row, cell in zip(numbers, columns[at], strict=True)
        ]

    def _text(self, columns: list[Column], role: str) -> Column:
        """Return a role's text for each row. Where it has several columns, a board needs all."""
        found = [columns[index] for index in self._roles.get(role, ())]
        if len(found) > 1:
            return [" / ".join(filter(None, cells)) for cells in zip(*found, strict=True)]
        return found[0] if found else [""] * len(columns[0])

    def _areas_of(self, columns: list[Column]) -> list[tuple[str, ...]]:
        found = [columns[index] for role in AREAS for index in self._roles.get(role, ())]
        if not found:
            return [()] * len(columns[0])
        each_row = list(zip(*found, strict=True))
        for cells in set(each_row) - self._areas.keys():
            self._areas[cells] = tuple(filter(None, cells))
        return list(map(self._areas.__getitem__, each_row))

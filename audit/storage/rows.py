"""What every part of a transaction needs: reading rows, and adding them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, Connection, CursorResult, Executable, Table

from audit.storage import batch_rows
from audit.storage.models import batches, blobs, credentials, guesses

# The format that brought each column that the first one lacks.
_SINCE: dict[ColumnElement[Any], str] = {
    **dict.fromkeys(credentials.c, "0002"),
    **dict.fromkeys([batches.c.check_value, *blobs.c, *guesses.c], "0003"),
}


class StoredRows(ABC):
    def __init__(self, connection: Connection, name: str, version: str) -> None:
        self._connection, self._name, self._version = connection, name, version
        self._results: list[CursorResult[Any]] = []

    @abstractmethod
    def _insert(self, table: Table, rows: list[tuple[object, ...]]) -> None:
        """Add rows whose values are in the order of the table's columns."""

    @abstractmethod
    def _prepare_to_change(self) -> None:
        """Bring an audit of an older format up to date."""

    def close(self) -> None:
        # A half-read result would keep its lock, and so keep writers out.
        for result in self._results:
            result.close()

    def _has(self, column: ColumnElement[Any]) -> bool:
        """Return whether the audit's format has this column."""
        return self._version >= _SINCE.get(column, "0001")

    def _result(
        self, query: Executable, *, stream: bool = False, **values: object
    ) -> CursorResult[Any]:
        options = {"stream_results": stream}
        self._results.append(self._connection.execute(query, values, execution_options=options))
        return self._results[-1]

    def _streamed(self, query: Executable, **values: object) -> CursorResult[Any]:
        return self._result(query, stream=True, **values)

    def _add(self, table: Table, rows: Iterable[tuple[object, ...]]) -> None:
        for chunk in batch_rows.in_chunks(rows):
            self._prepare_to_change()
            self._insert(table, chunk)

"""Opening an audit file: its format, its transactions, and its failures in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from audit.errors import AuditError, Mismatch
from audit.storage.files import staged
from audit.storage.formats import formats, migrate

APPLICATION_ID = 0x41554454  # "AUDT"
WAIT_SECONDS = 20.0  # For another writer to finish.

_NO_ROOM = "could not be written: the disk is full or failing. Free some space, and try again."
_READ_ONLY = "cannot be opened for writing. Check its permissions and its folder's, or copy it."
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program, and try again.",
    sqlite3.SQLITE_FULL: _NO_ROOM,
    sqlite3.SQLITE_IOERR: _NO_ROOM,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_NOTADB: "is not an audit file. Name the right one with --db.",
}


class Database:
    def __init__(self, path: Path, *, shown_as: Path | None = None) -> None:
        self.path = path
        self._shown = shown_as or path
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)

    def _connect(self) -> sqlite3.Connection:
        # mode=rw, so that a mistyped name never leaves an empty file.
        uri = self.path.resolve().as_uri() + "?mode=rw"
        connection = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=WAIT_SECONDS)
        connection.execute("PRAGMA synchronous=EXTRA")  # A commit survives a power cut.
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if words := _CAUSES.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF):
                raise AuditError(f"{self._shown} {words} Nothing was changed.") from error
            raise self._damaged(str(cause)) from error

    def _damaged(self, cause: str) -> Mismatch:
        return Mismatch(f"{self._shown} is damaged or cut off ({cause}). Use your latest backup.")

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Connection]:
        with self._explained(), self._engine.begin() as connection:
            # A writer holds the lock before it reads, so what it checks is still true at commit.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Open the file, which must be an audit of this release's format or an older one."""
        if not self.path.is_file():
            raise AuditError(
                f"There is no audit file at {self._shown}. Start one with `audit init` or "
                "`audit session`, or name yours with --db."
            )
        with self._transaction(write=write) as connection:
            version = self._format(connection)
            if version == formats()[-1] or (version == "0002" and not write):
                yield connection
                return
        self._upgrade(version)
        with self._transaction(write=write) as connection:
            yield connection

    def _format(self, connection: Connection) -> str:
        application, size = connection.exec_driver_sql(
            "SELECT application_id, page_count * page_size "
            "FROM pragma_application_id, pragma_page_count, pragma_page_size"
        ).one()
        if application != APPLICATION_ID:
            raise AuditError(f"{self._shown} {_CAUSES[sqlite3.SQLITE_NOTADB]}")
        if self.path.stat().st_size < size:
            raise self._damaged("its end is missing")
        version = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if version not in formats():
            raise AuditError(
                f"{self._shown} was written by a newer release (format {version}), and is left "
                "untouched. Upgrade this program to open it."
            )
        return str(version)

    def _upgrade(self, version: str) -> None:
        with self._transaction(write=True) as connection:
            if self._format(connection) == version:  # Another process may have been first.
                stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
                self.copy_to(self.path.with_name(f"{self.path.name}.{version}-{stamp}.bak"))
                migrate(connection)

    def copy_to(self, target: Path) -> None:
        """Write a consistent copy, also while others write."""
        with (
            staged(target, overwrite=False) as draft,
            self._explained(),
            closing(self._connect()) as source,
        ):
            source.execute("BEGIN")
            # Hold the read lock first: a backup would wait for it without end.
            source.execute("SELECT count(*) FROM sqlite_schema")
            draft.touch()
            copy = Database(draft, shown_as=target)
            with copy._explained(), closing(copy._connect()) as connection:
                source.backup(connection)


@contextmanager
def creating(path: Path) -> Iterator[Connection]:
    """Fill a new audit file, which appears only once it is whole and never replaces another."""
    with staged(path, overwrite=False) as draft:
        draft.touch()
        with Database(draft, shown_as=path)._transaction(write=True) as connection:
            migrate(connection)
            yield connection

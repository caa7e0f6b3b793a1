"""An audit kept as one SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import (
    JSON,
    Connection,
    NullPool,
    Table,
    bindparam,
    create_engine,
    func,
    insert,
)

from audit.advice import Action, Field
from audit.errors import AuditError
from audit.storage.damage import damaged
from audit.storage.files import staged
from audit.storage.formats import formats, known_format, migrate
from audit.storage.models import RECORD
from audit.storage.sqlite_errors import explained, not_an_audit
from audit.storage.store import Store
from audit.storage.transaction import Transaction

APPLICATION_ID = 0x41554454  # "AUDT"
WAIT_SECONDS = 20.0  # For another writer to finish.


class SqliteTransaction(Transaction):
    _NUMBERS = func.json_each(bindparam("numbers", type_=JSON)).table_valued("value")

    def __init__(self, connection: Connection, store: "SqliteStore", version: str) -> None:
        super().__init__(connection, store.name, version)
        self._store = store
        self._backup: Path | None = None

    def discard_backup(self) -> None:
        if self._backup:
            with suppress(OSError):
                self._backup.unlink()

    def highest_number(self) -> int:
        highest = "SELECT seq FROM sqlite_sequence WHERE name = 'events'"
        return self._connection.exec_driver_sql(highest).scalar() or 0

    def check_soundness(self) -> None:
        fault = self._connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()
        if fault != "ok":
            raise damaged(self._name, str(fault))
        guarded = [table for table in RECORD if self._has(table.c[0])]
        guards = {f"{table}_no_{change}" for table in guarded for change in ("update", "delete")}
        self._check_guards(guards, "SELECT name FROM sqlite_schema WHERE type = 'trigger'")

    def _insert(self, table: Table, rows: list[tuple[object, ...]]) -> None:
        self._connection.exec_driver_sql(str(insert(table).compile(self._connection)), rows)

    def _prepare_to_change(self) -> None:
        if self._version != formats()[-1]:
            stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
            backup = Path(f"{self._store.path}.{self._version}-{stamp}.bak")
            self._store.copy_to(backup)
            self._backup = backup
            migrate(self._connection)
            self._version = formats()[-1]


def _uri_of(path: Path) -> str:
    # The whole path is escaped, because SQLite refuses the file://server/ that as_uri makes of a
    # network path. With mode=rw, a mistyped name never leaves an empty file.
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"


class SqliteStore(Store):
    """A crash may leave a journal beside the file. Whoever opens it next undoes that write."""

    def __init__(self, path: Path, *, name: str | None = None) -> None:
        self.path, self.name = path.absolute(), name or str(path)
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    @contextmanager
    def creating(self) -> Iterator[Transaction]:
        with staged(self.path, overwrite=False) as draft:
            draft.touch()
            with SqliteStore(draft, name=self.name)._begun(write=True) as connection:
                migrate(connection)
                with closing(SqliteTransaction(connection, self, formats()[-1])) as transaction:
                    yield transaction

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with (
            self._begun(write=False) as connection,
            closing(SqliteTransaction(connection, self, self._format(connection))) as transaction,
        ):
            yield transaction

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """An older file is copied and migrated at the first change, as part of the transaction."""
        with ExitStack() as on_failure:
            with self._begun(write=True) as connection:
                transaction = SqliteTransaction(connection, self, self._format(connection))
                on_failure.callback(transaction.discard_backup)
                with closing(transaction):
                    yield transaction
            on_failure.pop_all()

    def copy_to(self, path: Path) -> None:
        with staged(path, overwrite=False) as draft, self._begun(write=False) as connection:
            # This takes the read lock, which a backup would wait for without end.
            self._format(connection)
            source = connection.connection.driver_connection
            assert source is not None
            draft.touch()
            with (
                explained(draft, str(path), write=True),
                closing(SqliteStore(draft)._connect()) as copy,
            ):
                source.backup(copy)

    def _connect(self) -> sqlite3.Connection:
        uri = _uri_of(self.path)
        connection = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=WAIT_SECONDS)
        try:
            # With these a commit survives a power cut. Only macOS needs the first.
            connection.execute("PRAGMA fullfsync=ON")
            connection.execute("PRAGMA synchronous=EXTRA")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def _begun(self, *, write: bool) -> Iterator[Connection]:
        if not os.path.isfile(self.path):  # noqa: PTH113 (Path.is_file can raise)
            raise AuditError(
                f"There is no audit file at {self.name}.",
                *("Start one with ", Action.SET_UP, ", or name yours with ", Field.DB, "."),
            )
        with explained(self.path, self.name, write=write), self._engine.begin() as connection:
            # A writer holds the lock before it reads, so what it checks is still true at commit.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def _format(self, connection: Connection) -> str:
        """Return the file's format, if it is a whole audit that this release can read."""
        application, pages, page_size = connection.exec_driver_sql(
            "SELECT application_id, page_count, page_size "
            "FROM pragma_application_id, pragma_page_count, pragma_page_size"
        ).one()
        if application != APPLICATION_ID:
            raise not_an_audit(self.name)
        # SQLite notices whole pages that are missing, but not part of the last one.
        if 0 < pages * page_size - self.path.stat().st_size < page_size:
            raise damaged(self.name, "its end is missing")
        version = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        return known_format(self.name, version)

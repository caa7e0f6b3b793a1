"""An audit kept in a PostgreSQL database of its own, which many processes may share."""

import atexit
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import (
    ARRAY,
    BigInteger,
    Connection,
    Engine,
    Table,
    bindparam,
    create_engine,
    func,
)

from audit.advice import Field
from audit.errors import AuditError
from audit.storage.column_types import without_nul
from audit.storage.formats import formats, known_format, migrate
from audit.storage.locations import DatabaseAddress, malformed_address
from audit.storage.models import RECORD
from audit.storage.postgresql_errors import committing, connecting, explained
from audit.storage.sqlite import APPLICATION_ID, WAIT_SECONDS, SqliteStore
from audit.storage.store import Store
from audit.storage.transaction import Transaction

CONNECTIONS = 16  # At most, from one process. PostgreSQL takes 100 unless it is told otherwise.

# With these, each end gives up within half a minute on one that has vanished. Otherwise a
# computer that lost power as it wrote would keep the write lock for hours.
_OUR_END = {
    "application_name": "audit",
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
_SERVERS_END = """
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = 30000
"""
# A server may be set to answer a commit before it is on the disk.
_FLUSH_COMMITS = """
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""
# Only an audit has log_end, while any program may have the other table.
_FORMAT = "SELECT version_num FROM alembic_version LEFT JOIN log_end ON true"
_GUARDS = """
    SELECT tgname FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
    WHERE relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'events'::regclass)
    AND NOT tgisinternal AND tgenabled = 'A'
"""


class PostgresqlTransaction(Transaction):
    _NUMBERS = (
        func.unnest(bindparam("numbers", type_=ARRAY(BigInteger)))
        .table_valued("value")
        .render_derived()
    )

    def highest_number(self) -> int:
        return self._connection.exec_driver_sql("SELECT number FROM log_end").scalar() or 0

    def check_soundness(self) -> None:
        changes = ("update", "delete", "truncate")
        guards = {f"{table}_no_{change}" for table in RECORD for change in changes}
        self._check_guards(guards, _GUARDS)

    def _insert(self, table: Table, rows: list[tuple[object, ...]]) -> None:
        driver = self._connection.connection.driver_connection
        assert driver is not None
        with driver.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row([without_nul(v) if isinstance(v, str) else v for v in row])

    def _prepare_to_change(self) -> None:
        if self._version != formats()[-1]:
            migrate(self._connection)
            self._version = formats()[-1]


def _connect(address: DatabaseAddress) -> psycopg.Connection[Any]:
    try:
        given = conninfo_to_dict(address.url)
    except (psycopg.Error, UnicodeError):
        raise malformed_address() from None  # The error quotes the address.
    settings: dict[str, Any] = {**_OUR_END, **given, "client_encoding": "UTF8"}
    with connecting(str(address)):
        connection = psycopg.connect(**settings)
    wait = f"SET lock_timeout = {round(1000 * WAIT_SECONDS)}"
    connection.execute(";".join([_SERVERS_END, _FLUSH_COMMITS, wait]))
    connection.commit()
    return connection


@cache
def _engine_for(address: DatabaseAddress) -> Engine:
    engine = create_engine(
        "postgresql+psycopg://",
        creator=partial(_connect, address),
        pool_size=CONNECTIONS,
        max_overflow=0,
        pool_timeout=WAIT_SECONDS,
        pool_pre_ping=True,  # A connection from before the server's restart is replaced.
        use_native_hstore=False,
    )
    atexit.register(engine.dispose)
    return engine


def _has_tables(connection: Connection) -> bool:
    query = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = ANY (current_schemas(false)))"
    return bool(connection.exec_driver_sql(query).scalar())


class PostgresqlStore(Store):
    def __init__(self, address: DatabaseAddress) -> None:
        self.name, self._engine = str(address), _engine_for(address)

    def exists(self) -> bool:
        with self._begun(write=False) as connection:
            return _has_tables(connection)

    @contextmanager
    def creating(self) -> Iterator[Transaction]:
        with self._begun(write=True) as connection:
            # There is no row to lock yet. Of two who set up at once, the second finds it taken.
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({APPLICATION_ID})")
            self._check_usable(connection)
            migrate(connection)
            with closing(PostgresqlTransaction(connection, self.name, formats()[-1])) as new:
                yield new

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with self._begun(write=False) as connection, self._opened(connection, _FORMAT) as opened:
            yield opened

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """The audit's write lock is the lock on the one row that gives its format."""
        locking = f"{_FORMAT} FOR UPDATE OF alembic_version"
        with self._begun(write=True) as connection, self._opened(connection, locking) as opened:
            yield opened

    def copy_to(self, path: Path) -> None:
        SqliteStore(path).create_from(self)

    @contextmanager
    def _begun(self, *, write: bool) -> Iterator[Connection]:
        with explained(self.name, write=write), self._engine.connect() as connection:
            # A writer must see what was saved while it waited for the lock. A reader must not
            # see what is saved while it reads.
            level = "READ COMMITTED" if write else "REPEATABLE READ"
            connection.execution_options(isolation_level=level, postgresql_readonly=not write)
            yield connection
            if write:
                with committing(self.name):
                    connection.commit()
            else:
                connection.commit()  # After a rollback, psycopg prepares its statements again.

    def _opened(self, connection: Connection, query: str) -> closing[PostgresqlTransaction]:
        version = known_format(self.name, connection.exec_driver_sql(query).scalar())
        return closing(PostgresqlTransaction(connection, self.name, version))

    def _check_usable(self, connection: Connection) -> None:
        if _has_tables(connection):
            raise AuditError(
                f"{self.name} is not empty, and is left as it is.",
                *("Make a new database for this audit, and name it with ", Field.DB, "."),
            )
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise AuditError(
                f"{self.name} keeps its text as {encoding}, which cannot hold every name.",
                "Make the database with: createdb --encoding UTF8 --template template0 NAME",
            )

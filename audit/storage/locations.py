"""Where an audit is kept: in a file, or in a PostgreSQL database."""

import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from audit.errors import AuditError

if TYPE_CHECKING:
    from audit.storage.store import Store

SCHEMES = ("postgresql://", "postgres://")
# Anything like these may hold a password, so it is never taken for a file's name and printed.
_MEANT_AS_ADDRESS = re.compile(r"^\W*postgres[\w+]*:|\w\w://|password\s*=", re.I)
_HOST = r"(?:[\w.%-]*|\[[\w:.%]+\])(?::[0-9]+)?"
_SETTING = r"\w+=[^&@=]*"
# Stricter than PostgreSQL, which reads part of a password with a bare @ or / as the host's name.
_ADDRESS = re.compile(
    r"postgres(?:ql)?://"
    r"(?:(?P<user>[^:@/?]*)(?::[^@/?]*)?@)?"
    rf"(?P<hosts>{_HOST}(?:,{_HOST})*)"
    r"(?P<database>/[^:@/?=]*)?"
    rf"(?:\?(?P<settings>{_SETTING}(?:&{_SETTING})*))?"
)
_SHOWN_SETTINGS = (
    *("host", "hostaddr", "port", "dbname", "user", "service", "options", "passfile"),
    *("sslmode", "sslrootcert", "sslcert", "sslkey", "channel_binding", "target_session_attrs"),
)


@dataclass(frozen=True)
class DatabaseAddress:
    """It prints without its password, and names the files beside it as a Path does."""

    url: str = field(repr=False)
    shown: str
    stem: str  # The database's name, as far as a file's name can hold it.

    def __str__(self) -> str:
        return self.shown

    @property
    def name(self) -> str:
        return self.stem

    def exists(self) -> bool:
        return store_at(self).exists()

    def with_name(self, name: str) -> Path:
        """What would be written beside an audit file goes in the current folder."""
        return Path(name)


Location = Path | DatabaseAddress


def malformed_address() -> AuditError:
    return AuditError(
        "That database address cannot be read. It is not repeated here, as it may hold a password.",
        "Write it as postgresql://USER@HOST:PORT/DATABASE, and put the password in the "
        "environment variable PGPASSWORD. Within an address, write @ as %40, / as %2F, = as %3D, "
        "? as %3F, % as %25 and a space as %20.",
    )


def location_of(given: str | os.PathLike[str] | DatabaseAddress) -> Location:
    if isinstance(given, DatabaseAddress):
        return given
    text = os.fspath(given)
    if not _MEANT_AS_ADDRESS.search(text) or os.path.lexists(text):
        return Path(text)
    parts = _ADDRESS.fullmatch(text)
    if not parts:
        raise malformed_address()
    user, hosts, database, settings = parts.groups("")
    shown = f"postgresql://{user}@{hosts}{database}" if user else f"postgresql://{hosts}{database}"
    if kept := [each for each in settings.split("&") if each.split("=")[0] in _SHOWN_SETTINGS]:
        shown += "?" + "&".join(kept)
    return DatabaseAddress(text, shown, re.sub(r"\W", "-", unquote(database[1:])) or "audit")


def store_at(given: str | os.PathLike[str] | DatabaseAddress) -> "Store":
    """Return the store for a file's name or a database's address. Nothing is opened yet."""
    location = location_of(given)
    if isinstance(location, Path):
        from audit.storage.sqlite import SqliteStore  # Each store loads its own driver.

        return SqliteStore(location)
    if not find_spec("psycopg"):
        raise AuditError(
            "This installation cannot use PostgreSQL: it lacks the library psycopg.",
            'In this program\'s folder, run: pip install ".[postgresql]"',
        )
    from audit.storage.postgresql import PostgresqlStore

    return PostgresqlStore(location)

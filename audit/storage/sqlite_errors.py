"""SQLite's failures in plain words. Only what SQLite finds corrupt is called damage."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from audit.advice import Action, Field
from audit.errors import AuditError, Unavailable
from audit.storage.damage import damaged

_PRIMARY_CODE = 0xFF  # The rest of an extended result code gives detail.
_DENIED = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_BAD_TEXT = "Could not decode to UTF-8"  # Python's own error, which has no code.


def not_an_audit(name: str) -> AuditError:
    return AuditError(f"{name} is not an audit file.", "Name the right one with ", Field.DB, ".")


@contextmanager
def explained(path: Path, name: str, *, write: bool) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise _refusal(error.orig or error, path, name, write=write) from error
    except sqlite3.Error as error:
        raise _refusal(error, path, name, write=write) from error


def _refusal(error: BaseException, path: Path, name: str, *, write: bool) -> AuditError:
    extended = getattr(error, "sqlite_errorcode", 0)
    code = extended & _PRIMARY_CODE
    if code == sqlite3.SQLITE_CORRUPT:
        return damaged(name, str(error))
    if str(error).startswith(_BAD_TEXT):
        return damaged(name, "some of its text cannot be read")
    if code == sqlite3.SQLITE_NOTADB:
        return not_an_audit(name)
    if code == sqlite3.SQLITE_BUSY:
        return AuditError(
            f"{name} is locked by another program. Nothing was changed.",
            "Close that program, and try again.",
        )
    cannot_tidy = code in _DENIED or extended == sqlite3.SQLITE_IOERR_DELETE
    if cannot_tidy and path.with_name(f"{path.name}-journal").exists():
        return AuditError(
            f"The last write to {name} was interrupted, and cannot be undone in this folder.",
            f"Copy both {name} and {name}-journal to a folder that you can write to, and open "
            "it there. Never delete the journal.",
        )
    if code in _DENIED:
        return AuditError(
            f"{name} cannot be opened for {'writing' if write else 'reading'}. "
            "Nothing was changed.",
            "Check its permissions and its folder's.",
        )
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return _disk_failure(name, write=write)
    return AuditError(
        f"SQLite could not work with {name} ({error}). Nothing was changed.",
        "This points to a fault in this program or in SQLite. Keep the file, and report the fault.",
    )


def _disk_failure(name: str, *, write: bool) -> AuditError:
    if not write:
        return Unavailable(
            f"{name} could not be read: its disk or the network is failing.",
            "Check that the drive is connected, and try again.",
        )
    # The failure may have come just after the commit.
    return Unavailable(
        f"{name} could not be written: the disk is full, or it or the network is failing.",
        "Free some space, and check that the drive is connected. Before you enter anything again, "
        "use ",
        Action.LOG,
        " to see whether it was saved.",
    )

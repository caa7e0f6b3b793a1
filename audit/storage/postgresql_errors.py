"""PostgreSQL's failures in plain words. None says that nothing was saved unless that is sure."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as NoFreeConnection

from audit.advice import Action, Advice, Field
from audit.errors import AuditError, Unavailable
from audit.storage.damage import damaged

_TRY_AGAIN = "Check that PostgreSQL is running and has free space, and try again."


def _words(error: BaseException) -> str:
    return str(error).partition("\n")[0].strip().rstrip(".")


@contextmanager
def connecting(name: str) -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, UnicodeError) as error:
        # From nothing: the error holds the failed connection, and with that the password.
        raise Unavailable(
            f"{name} could not be opened ({_words(error)}).",
            "Check that PostgreSQL is running, that the database has been made, and that the "
            "user and the password are right. Put the password in the environment variable "
            "PGPASSWORD.",
        ) from None


@contextmanager
def committing(name: str) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise Unavailable(
            f"The connection to {name} failed while saving, so this may or may not be saved.",
            Advice("Before you enter it again, use ", Action.LOG, " to see whether it was."),
        ) from error


@contextmanager
def explained(name: str, *, write: bool) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise _refusal(error.orig or error, name, write=write) from error
    except psycopg.Error as error:
        raise _refusal(error, name, write=write) from error
    except NoFreeConnection as error:
        raise Unavailable(f"{name} is too busy to answer.", "Wait, and try again.") from error


def _refusal(error: BaseException, name: str, *, write: bool) -> AuditError:
    # A read may follow a write that was saved, so its failure says nothing about that.
    outcome = " Nothing was changed." if write else ""
    match error:
        case errors.UndefinedTable() if re.search("alembic_version|log_end", _words(error)):
            return AuditError(
                f"There is no audit in {name}.",
                *("Start one with ", Action.SET_UP, ", or name yours with ", Field.DB, "."),
            )
        case errors.UndefinedTable() | errors.DataCorrupted() | errors.IndexCorrupted():
            return damaged(name, _words(error))
        case errors.LockNotAvailable():
            return Unavailable(
                f"{name} is locked by another program.{outcome}",
                "Wait for that program, or close it, and try again.",
            )
        case (
            errors.InsufficientPrivilege()
            | errors.InvalidSchemaName()
            | errors.ReadOnlySqlTransaction()
        ):
            return Unavailable(
                f"{name} does not allow this ({_words(error)}).{outcome}",
                "Connect as the database's owner, to a server that is not a read-only copy.",
            )
        case psycopg.OperationalError():
            return Unavailable(f"{name} stopped answering ({_words(error)}).{outcome}", _TRY_AGAIN)
    return Unavailable(
        f"PostgreSQL could not work with {name} ({_words(error)}).{outcome}",
        "This points to a fault in this program or in PostgreSQL. Report the fault.",
    )

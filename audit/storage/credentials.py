"""Keeping the hashes of secrets, each with what it allows."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, insert, select

from audit.storage.models import credentials
from audit.storage.transaction import Grant as Grant

_FIND = (
    select(*(credentials.c[field] for field in Grant._fields))
    .where(credentials.c.digest == bindparam("digest"))
    .where(credentials.c.kind == bindparam("kind"))
    .where(credentials.c.expires > bindparam("now"))
    .order_by(credentials.c.member)
)


def find(connection: Connection, kind: str, digest: str, now: int) -> list[Grant]:
    rows = connection.execute(_FIND, {"digest": digest, "kind": kind, "now": now})
    return list(map(Grant._make, rows))


def add(
    connection: Connection, kind: str, digest: str, grants: Sequence[Grant], expires: int
) -> None:
    rows = [dict(grant._asdict(), digest=digest, kind=kind, expires=expires) for grant in grants]
    connection.execute(insert(credentials), rows)


def remove(connection: Connection, **matching: str | int) -> None:
    """Remove the rows with these values: all of them, if none is given."""
    connection.execute(delete(credentials).filter_by(**matching))

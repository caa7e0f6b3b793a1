"""Keeping the hashes of secrets, each with what it allows."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select

from audit.storage.models import credentials


class Grant(NamedTuple):
    """What a secret allows. The numbers are 0 for anyone but a board's member."""

    role: str
    ballot_set: int = 0
    round: int = 0
    board: int = 0
    member: int = 0
    name: str = ""  # An administrator's, for the log.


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

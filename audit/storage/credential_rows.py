"""The hashes of secrets, each with what it allows, and the wrong guesses at them."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from audit.storage.models import credentials, guesses
from audit.storage.rows import StoredRows


class Grant(NamedTuple):
    """What a secret allows. A number that means nothing for its role is 0."""

    role: str
    ballot_set: int = 0
    round: int = 0
    board: int = 0
    member: int = 0
    name: str = ""  # An administrator's, for the log.


# This is built once, since each web page asks it.
_GRANTS = (
    select(*(credentials.c[field] for field in Grant._fields))
    .where(credentials.c.digest == bindparam("digest"))
    .where(credentials.c.kind == bindparam("kind"))
    .where(credentials.c.expires > bindparam("now"))
    .order_by(credentials.c.member)
)


class CredentialRows(StoredRows):
    def find_credentials(self, kind: str, digest: str, now: int) -> list[Grant]:
        if not self._has(credentials.c.digest):
            return []
        rows = self._connection.execute(_GRANTS, {"digest": digest, "kind": kind, "now": now})
        return list(map(Grant._make, rows.all()))

    def grants_in_role(self, kind: str, role: str, now: int) -> list[Grant]:
        if not self._has(credentials.c.digest):
            return []
        query = select(*(credentials.c[field] for field in Grant._fields)).where(
            credentials.c.kind == kind, credentials.c.role == role, credentials.c.expires > now
        )
        return list(map(Grant._make, self._connection.execute(query).all()))

    def add_credentials(
        self, kind: str, digest: str, grants: Sequence[Grant], expires: int
    ) -> None:
        rows = [dict(each._asdict(), digest=digest, kind=kind, expires=expires) for each in grants]
        self._add(credentials, (tuple(row[c.name] for c in credentials.c) for row in rows))

    def remove_credentials(self, **matching: str | int) -> None:
        """Remove the rows with these values: all of them, if none is given."""
        self._prepare_to_change()
        self._connection.execute(delete(credentials).filter_by(**matching))

    def count_guesses(self, digest: str, now: int) -> int:
        if not self._has(guesses.c.digest):
            return 0
        query = select(func.count()).where(guesses.c.digest == digest, guesses.c.expires > now)
        return self._connection.execute(query).scalar_one()

    def add_guess(self, digest: str, now: int, expires: int) -> None:
        self._add(guesses, [(digest, expires)])
        self._connection.execute(delete(guesses).where(guesses.c.expires <= now))

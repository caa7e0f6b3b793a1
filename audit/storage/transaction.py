"""Reading and adding to an audit's tables, in SQL that any database takes."""

import io
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from typing import Any, ClassVar

from sqlalchemy import (
    BindParameter,
    Connection,
    FromClause,
    Select,
    bindparam,
    func,
    null,
    select,
)

from audit.ledger.chain import Link
from audit.ledger.manifest import Batch, digest_of
from audit.storage import batch_rows
from audit.storage.batch_rows import BatchRow
from audit.storage.credential_rows import CredentialRows
from audit.storage.damage import damaged
from audit.storage.models import RECORD, batches, blobs, events, inputs

BLOB_PART_BYTES = 1 << 22  # Far below any database's limit on one value.


_OTHER_BATCHES = "its batches are not those frozen at set-up"
_LINK_TYPES = (int, str, str, str, str, str)
_BATCH_ROW = [batches.c[name] for name in ("last_ballot", "place", *Batch._fields)]
# These are built once, since each web page asks them.
_LOG = select(events).order_by(events.c.number)
_LATER = _LOG.where(events.c.number > bindparam("number"))
# And these, since each of a parliament's seats does.
_PARTS = select(blobs.c.content).where(blobs.c.sha256 == bindparam("digest")).order_by(blobs.c.part)
_SET: BindParameter[int] = bindparam("ballot_set")
_ANY_PART = select(blobs.c.part).where(blobs.c.sha256 == bindparam("digest")).limit(1)


@cache
def _batch_rows(checked: bool) -> Select[*tuple[Any, ...]]:
    query = select(*_BATCH_ROW, batches.c.check_value if checked else null())
    return query.where(batches.c.ballot_set == _SET).order_by(*batches.primary_key)


@cache
def _holding(wanted: FromClause, checked: bool) -> Select[*tuple[Any, ...]]:
    later = batches.alias("later")
    end_of_batch = (
        select(func.min(later.c.last_ballot))
        .where(later.c.ballot_set == _SET, later.c.last_ballot >= wanted.c.value)
        .correlate(wanted)
        .scalar_subquery()
    )
    ends = select(end_of_batch).select_from(wanted)
    return _batch_rows(checked).where(batches.c.last_ballot.in_(ends), batches.c.ballots > 0)


class Transaction(CredentialRows):
    """One transaction on one audit. What it yields must be used up before it ends."""

    _NUMBERS: ClassVar[FromClause]  # The parameter "numbers", as a table with a column "value".

    def __init__(self, connection: Connection, name: str, version: str) -> None:
        super().__init__(connection, name, version)
        self._checked: set[tuple[int, str]] = set()

    @abstractmethod
    def highest_number(self) -> int:
        """Return the highest number that the log has ever held."""

    @abstractmethod
    def check_soundness(self) -> None:
        """Have the database check itself, and the guards that keep rows from being changed."""

    def _check_guards(self, guards: set[str], triggers: str) -> None:
        """Compare the guards against changed rows with those that a query for triggers finds."""
        found = set(self._connection.exec_driver_sql(triggers).scalars())
        if changed := (guards | {"events_no_replace"}) ^ found:
            raise damaged(self._name, f"the guard {min(map(str, changed))} was removed or added")

    # The log

    def links_after(self, number: int, most: int | None = None) -> Iterator[Link]:
        # Everything, at first: a row slipped in with a number below 1 must be seen too.
        query = _LATER if number else _LOG
        if most is None:
            result = self._streamed(query, number=number)
        else:  # Streaming would cost each page more round trips to a server.
            result = self._result(query.limit(most), number=number)
        for link in map(tuple, result.yield_per(batch_rows.ROWS_AT_ONCE)):
            if tuple(map(type, link)) != _LINK_TYPES:
                raise damaged(self._name, f"entry {link[0]} of the log is not text")
            yield link

    def add_links(self, links: Iterable[Link]) -> None:
        self._add(events, links)

    # The manifests

    def add_batches(self, ballot_set: int, listed: Iterable[Batch], digest: str) -> None:
        rows = batch_rows.numbered(listed)
        self._add(batches, ((ballot_set, *r, batch_rows.check_value(r, digest)) for r in rows))

    def sets_with_batches(self) -> list[int]:
        query = select(batches.c.ballot_set).distinct().order_by(batches.c.ballot_set)
        return list(self._connection.scalars(query))

    def batches(self, ballot_set: int, digest: str | None = None) -> Iterator[Batch]:
        """Yield a set's batches, each held to its running total and, with a digest, its check."""
        result = self._streamed(
            _batch_rows(self._has(batches.c.check_value)), ballot_set=ballot_set
        )
        rows: Iterable[Sequence[Any]] = result.yield_per(batch_rows.ROWS_AT_ONCE)
        last_ballot = 0
        for place, (*row, check) in enumerate(rows, 1):
            batch = batch_rows.batch_of(row)
            if not batch_rows.well_formed(row) or row[:2] != [last_ballot + batch.ballots, place]:
                raise damaged(self._name, "its batches are not numbered as their counts require")
            if digest and check is not None and check != batch_rows.check_value(row, digest):
                raise damaged(self._name, _OTHER_BATCHES)
            last_ballot += batch.ballots
            yield batch

    def check_batches(self, ballot_set: int, digest: str) -> None:
        if (ballot_set, digest) not in self._checked:
            if digest_of(self.batches(ballot_set, digest)) != digest:
                raise damaged(self._name, _OTHER_BATCHES)
            self._checked.add((ballot_set, digest))

    def locate(
        self, ballot_set: int, numbers: Sequence[int], digest: str
    ) -> list[tuple[Batch, int]]:
        """Return each ballot's batch, and its position there from 1."""
        found = self._rows_holding(ballot_set, numbers)
        vouched_for = all(
            batch_rows.well_formed(row) and check == batch_rows.check_value(row, digest)
            for row, check in found
        )
        if not vouched_for:  # An older format has no check values, so the digest decides.
            self.check_batches(ballot_set, digest)
        ends = [row[0] for row, _ in found]
        held = [batch_rows.batch_of(row) for row, _ in found]
        located = []
        for number in numbers:
            i = bisect_left(ends, number)
            if i == len(ends) or not ends[i] - held[i].ballots < number <= ends[i]:
                raise damaged(self._name, f"it has lost the batch of ballot {number:,}")
            located.append((held[i], number - ends[i] + held[i].ballots))
        return located

    def _rows_holding(
        self, ballot_set: int, numbers: Sequence[int]
    ) -> list[tuple[BatchRow, bytes | None]]:
        """Return the rows that these ballots fall in, in order, each with its check value."""
        query = _holding(self._NUMBERS, self._has(batches.c.check_value))
        rows = self._result(query, ballot_set=ballot_set, numbers=list(numbers))
        return [(row[:-1], row[-1]) for row in rows]

    # Contents, which the log names by their SHA-256

    def add_inputs(self, contents: Mapping[str, bytes]) -> None:
        held = set(self.inputs())
        self._add(inputs, (pair for pair in contents.items() if pair[0] not in held))

    def inputs(self) -> list[str]:
        """Return the hashes of the input files."""
        return sorted(self._connection.scalars(select(inputs.c.sha256)), key=str)

    def input(self, digest: str) -> bytes:
        content = self._connection.scalar(select(inputs.c.content).filter_by(sha256=digest))
        if not isinstance(content, bytes) or sha256(content).hexdigest() != digest:
            raise damaged(self._name, "its input files are not those frozen at set-up")
        return content

    def add_blob(self, content: bytes) -> str:
        digest = sha256(content).hexdigest()
        starts = range(0, len(content), BLOB_PART_BYTES)
        self.add_blob_parts(digest, (content[start : start + BLOB_PART_BYTES] for start in starts))
        return digest

    def add_blob_parts(self, digest: str, parts: Iterable[bytes]) -> None:
        """Keep a content that is too large to hold, in parts of at most BLOB_PART_BYTES."""
        self._prepare_to_change()
        if self._connection.scalar(_ANY_PART, {"digest": digest}) is None:
            for number, part in enumerate(parts):
                self._insert(blobs, [(digest, number, part)])

    def blob(self, digest: str) -> bytes:
        whole = io.BytesIO()
        whole.writelines(self.blob_parts(digest))
        return whole.getvalue()

    def blob_parts(self, digest: str) -> Iterator[bytes]:
        """Damage shows only after the last part, so use none of them before then."""
        found = sha256()
        if self._has(blobs.c.content):
            for part in self._streamed(_PARTS, digest=digest).yield_per(1).scalars():
                if isinstance(part, bytes):
                    found.update(part)
                    yield part
        if found.hexdigest() != digest:
            raise damaged(self._name, f"it no longer holds the content with SHA-256 {digest}")

    def copy_record_from(self, source: "Transaction") -> None:
        """Add every row of another audit's record, whichever its store and format."""
        for table in RECORD:
            if not source._has(table.c[0]):
                continue
            columns = [column if source._has(column) else null() for column in table.c]
            rows = source._streamed(select(*columns).order_by(*table.primary_key))
            at_once = 1 if "content" in table.c else batch_rows.ROWS_AT_ONCE
            for chunk in rows.yield_per(at_once).partitions():
                self._add(table, map(tuple, chunk))

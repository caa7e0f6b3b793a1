"""Batches as rows of a table, and the two ways to tell that a row is as it was written.

The log vouches for a manifest by one digest, which takes every row to check. So each row also has
a check value, made from that digest and the row, and a sample needs only the rows that it falls in.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import islice
from typing import Any, TypeVar

from audit.ledger.chain import canonical
from audit.ledger.manifest import Batch

T = TypeVar("T")
ROWS_AT_ONCE = 5_000
_CHECK_BYTES = 8
_TYPES = (int, int, *Batch.__annotations__.values())

# The number of the batch's last ballot, its place in the manifest, and then the batch's fields.
BatchRow = Sequence[Any]


def in_chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, ROWS_AT_ONCE)):
        yield chunk


def numbered(listed: Iterable[Batch]) -> Iterator[BatchRow]:
    last_ballot = 0
    for place, batch in enumerate(listed, 1):
        last_ballot += batch.ballots
        yield (last_ballot, place, *batch)


def well_formed(row: BatchRow) -> bool:
    return tuple(map(type, row)) == _TYPES


def batch_of(row: BatchRow) -> Batch:
    return Batch._make(row[2:])


def check_value(row: BatchRow, digest: str) -> bytes:
    return sha256(canonical((digest, *row))).digest()[:_CHECK_BYTES]

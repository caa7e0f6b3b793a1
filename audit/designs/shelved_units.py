"""What the count said of every unit, as it is kept beside the log. The log holds only its hash.

An index, in canonical JSON, lists each contest's kinds and names two sorts of blob by SHA-256:
each contest's codes, and the lengths of the runs. Both are little-endian whole numbers.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import NamedTuple

import msgspec
import numpy as np

from audit.errors import AuditError
from audit.ledger.chain import canonical
from audit.ledger.comparing import kind_from, logged_kind
from audit.ledger.event_parts import Logged, LoggedKind, Whole
from audit.ledger.state import BallotSet
from audit.stats.comparison.units import Codes, ContestUnits, Units

Fetch = Callable[[str], bytes]
_LENGTHS = np.dtype("<i8")


class ShelvedContest(Logged, kw_only=True):
    kinds: tuple[LoggedKind, ...]
    codes: str
    undrawn: Whole


class UnitsIndex(Logged, kw_only=True):
    contests: tuple[ShelvedContest, ...]
    lengths: str | None


class Shelved(NamedTuple):
    digest: str  # Of the index.
    blobs: dict[str, bytes]


def code_type(kinds: int) -> np.dtype[np.unsignedinteger]:
    """Return the narrowest of 1, 2 and 4 bytes that can tell this many kinds apart."""
    return np.dtype("<u1" if kinds <= 1 << 8 else "<u2" if kinds <= 1 << 16 else "<u4")


def keep(blobs: dict[str, bytes], content: bytes) -> str:
    blobs[digest := sha256(content).hexdigest()] = content
    return digest


def shelve(units: Units) -> Shelved:
    blobs: dict[str, bytes] = {}
    contests = tuple(
        ShelvedContest(
            kinds=tuple(map(logged_kind, each.kinds)),
            codes=keep(blobs, each.codes.astype(code_type(len(each.kinds)), copy=False).tobytes()),
            undrawn=each.undrawn,
        )
        for each in units.contests
    )
    lengths = None
    if units.lengths is not None:
        lengths = keep(blobs, units.lengths.astype(_LENGTHS).tobytes())
    return Shelved(keep(blobs, canonical(UnitsIndex(contests=contests, lengths=lengths))), blobs)


def unshelve(digest: str, fetch: Fetch) -> Units:
    index = msgspec.json.decode(fetch(digest), type=UnitsIndex)
    contests = []
    for each in index.contests:
        codes: Codes = np.frombuffer(fetch(each.codes), code_type(len(each.kinds)))
        contests.append(ContestUnits(list(map(kind_from, each.kinds)), codes, each.undrawn))
    lengths = None if index.lengths is None else np.frombuffer(fetch(index.lengths), _LENGTHS)
    return Units(contests, lengths)


def units_of(sets: Sequence[BallotSet]) -> list[Units]:
    """Return the units of one audit's compared sets. To ask for many at once is much quicker."""
    if not sets:
        return []
    shelf, digests = sets[0].shelf, [each.basis.units_sha256 for each in sets]
    if shelf.opened is None:
        raise AuditError("Planning a comparison needs all its records, which are not at hand.")
    if missing := {digest for digest in digests if digest not in shelf.units}:
        with shelf.opened() as fetch:
            shelf.units.update({digest: unshelve(digest, fetch) for digest in missing})
    return [shelf.units[digest] for digest in digests]

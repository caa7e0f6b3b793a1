"""Where the paper is."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import accumulate, islice
from typing import NamedTuple

from audit.ledger.chain import canonical
from audit.ledger.event_parts import PlaceName

_BATCHES_AT_ONCE = 500


class Batch(NamedTuple):
    """One labelled stack of ballots. A field that the manifest lacks is empty."""

    manifest: str  # Which manifest lists it, where there are several.
    container: str
    location: str
    tabulator: str
    name: str
    ballots: int


PLACES: tuple[PlaceName, ...] = (
    "manifest",
    "container",
    "location",
    "tabulator",
)  # What says where a batch is.


def digest_of(batches: Iterable[Batch]) -> str:
    """Return the hash by which the log vouches for the batches: that of their canonical list.

    It is frozen. The fields are named here so that a new one cannot change a released hash.
    """
    rows = ((b.manifest, b.container, b.location, b.tabulator, b.name, b.ballots) for b in batches)
    digest, separator = sha256(b"["), b""
    while part := list(islice(rows, _BATCHES_AT_ONCE)):
        digest.update(separator + canonical(part)[1:-1])
        separator = b","
    digest.update(b"]")
    return digest.hexdigest()


def batch_starts(batches: Iterable[Batch]) -> list[int]:
    """Return the number of the first ballot in each batch that has any. Those batches are units."""
    return list(accumulate((batch.ballots for batch in batches if batch.ballots), initial=1))[:-1]

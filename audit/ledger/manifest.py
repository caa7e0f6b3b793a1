"""Where the paper is."""

from bisect import bisect_left
from collections.abc import Sequence
from hashlib import sha256
from itertools import accumulate
from typing import NamedTuple

from audit.ledger.chain import canonical


class Batch(NamedTuple):
    """One labelled stack of ballots. A field that the manifest lacks is empty."""

    manifest: str  # Which manifest lists it, where there are several.
    container: str
    location: str
    tabulator: str
    name: str
    ballots: int


PLACES = Batch._fields[:4]  # What says where a batch is.


def digest_of(batches: Sequence[Batch]) -> str:
    """Return the hash by which the log vouches for the batches."""
    return sha256(canonical(list(map(tuple, batches)))).hexdigest()


def locate_in(batches: Sequence[Batch], numbers: Sequence[int]) -> list[tuple[Batch, int]]:
    """Return each ballot's batch, and its position there from 1."""
    starts = [0, *accumulate(batch.ballots for batch in batches)]
    return [(batches[i := bisect_left(starts, n) - 1], n - starts[i]) for n in numbers]

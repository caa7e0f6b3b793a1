"""Finding ballots in a manifest held in memory, as the peers do. The stores must agree."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from audit.ledger.manifest import Batch


def locate_in(batches: Sequence[Batch], numbers: Sequence[int]) -> list[tuple[Batch, int]]:
    """Return each ballot's batch, and its position there from 1."""
    starts = [0, *accumulate(batch.ballots for batch in batches)]
    return [(batches[i := bisect_left(starts, n) - 1], n - starts[i]) for n in numbers]

"""The batches of one set of ballots."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import overload

import numpy as np
from numpy.typing import NDArray

from audit.ledger.manifest import Batch
from audit.readers.manifests import Listing


class Manifest(Sequence[Batch]):
    """Those of the listed batches that were kept. Each is made only when it is asked for."""

    def __init__(self, listing: Listing, kept: NDArray[np.bool_]) -> None:
        self.listing, self.kept = listing, kept
        self.indexes = np.arange(len(kept), dtype=np.int32)[kept]  # In the listing.
        self.ballots = np.asarray(listing.batches.ballots)[kept].astype(np.int32)

    @property
    def total(self) -> int:
        return int(self.ballots.sum(dtype=np.int64))

    def __len__(self) -> int:
        return len(self.indexes)

    def __iter__(self) -> Iterator[Batch]:
        return compress(self.listing.batches, self.kept.tobytes())

    @overload
    def __getitem__(self, index: int) -> Batch: ...
    @overload
    def __getitem__(self, index: slice) -> list[Batch]: ...
    def __getitem__(self, index: int | slice) -> Batch | list[Batch]:
        if isinstance(index, slice):
            return [self.listing.batches[each] for each in self.indexes[index].tolist()]
        return self.listing.batches[int(self.indexes[index])]

    def where(self, index: int) -> str:
        """Return a batch's file and row."""
        return self.listing.where(int(self.indexes[index]))


def files_of(listing: Listing) -> Iterator[tuple[str, range]]:
    """Yield each manifest's name, and the indexes of its batches."""
    start = 0
    while start < len(listing.batches):
        file, _ = listing.batches.find(start)
        yield file.name, range(start, start + len(file))
        start += len(file)

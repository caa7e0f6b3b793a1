"""The batches of one set of ballots."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import overload

import numpy as np
from numpy.typing import NDArray

from audit.ledger.manifest import Batch
from audit.readers.manifests import Listing

_FEW = 8  # Under one batch in so many, looking each up is quicker than going through them all.


class Manifest(Sequence[Batch]):
    """Some of the listed batches, in the order in which their ballots are numbered.

    Each is made only when it is asked for.
    """

    def __init__(
        self,
        listing: Listing,
        indexes: NDArray[np.int32],
        *,
        whole: "Manifest | None" = None,
        area_names: Sequence[str] = (),
    ) -> None:
        self.listing, self.indexes = listing, indexes  # Its batches' places in the listing.
        self.whole = whole  # Every area's batches, where these are chosen by area.
        self.area_names = area_names  # For each of that whole's batches.
        self.ballots = np.asarray(listing.batches.ballots)[indexes].astype(np.int32)

    @property
    def total(self) -> int:
        return int(self.ballots.sum(dtype=np.int64))

    def __len__(self) -> int:
        return len(self.indexes)

    def __iter__(self) -> Iterator[Batch]:
        batches, indexes = self.listing.batches, self.indexes
        if len(indexes) and np.all(np.diff(indexes) == 1):  # As an area's batches usually are.
            return batches.between(int(indexes[0]), int(indexes[-1]) + 1)
        if len(indexes) * _FEW < len(batches) or np.any(indexes[1:] < indexes[:-1]):
            return map(batches.__getitem__, indexes.tolist())
        kept = np.zeros(len(batches), bool)
        kept[indexes] = True
        return compress(batches, kept.tobytes())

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

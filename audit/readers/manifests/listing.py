"""What the manifests list, held as columns: as objects, 2 million batches would fill the memory."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice, repeat, starmap
from typing import TypeVar, overload

from audit.ledger.manifest import Batch

CHUNK = 4096  # Rows that are read, checked and packed together.
Item = TypeVar("Item")


class TextColumn:
    """Cells of text, packed end to end in chunks. Every chunk but the last is full."""

    def __init__(self, chunks: Iterable[Sequence[str]] = ()) -> None:
        self._chunks: list[tuple[str, array[int]]] = []
        for cells in chunks:
            self.add(cells)

    def add(self, cells: Sequence[str]) -> None:
        edges = array("I", accumulate(map(len, cells), initial=0))
        self._chunks.append(("".join(cells), edges))

    def __getitem__(self, index: int) -> str:
        chunk, at = divmod(index, CHUNK)
        text, edges = self._chunks[chunk]
        return text[edges[at] : edges[at + 1]]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(starmap(_cells, self._chunks))

    def between(self, start: int, stop: int) -> Iterator[str]:
        def in_chunk(first: int) -> Iterator[str]:
            text, edges = self._chunks[first // CHUNK]
            return _cells(text, edges[max(start - first, 0) : stop - first + 1])

        return chain.from_iterable(map(in_chunk, range(start - start % CHUNK, stop, CHUNK)))


def _cells(text: str, edges: "array[int]") -> Iterator[str]:
    if not text:
        return repeat("", len(edges) - 1)
    return map(text.__getitem__, map(slice, edges, edges[1:]))


@dataclass
class ManifestFile:
    """One manifest's batches. The columns are in step."""

    name: str
    label: str  # What the pull list calls it.
    containers: TextColumn = field(default_factory=TextColumn)
    locations: TextColumn = field(default_factory=TextColumn)
    tabulators: TextColumn = field(default_factory=TextColumn)
    names: TextColumn = field(default_factory=TextColumn)
    ballots: "array[int]" = field(default_factory=lambda: array("I"))
    rows: "array[int]" = field(default_factory=lambda: array("I"))
    areas: list[tuple[str, ...]] = field(default_factory=list)  # Equal ones are one object.
    candidates: list[str] = field(default_factory=list)  # Likewise.

    def __len__(self) -> int:
        return len(self.ballots)

    def __iter__(self) -> Iterator[Batch]:
        return map(Batch._make, zip(repeat(self.label), *self._texts(), self.ballots))

    def between(self, start: int, stop: int) -> Iterator[Batch]:
        texts = (column.between(start, stop) for column in self._texts())
        return map(Batch._make, zip(repeat(self.label), *texts, self.ballots[start:stop]))

    def batch(self, index: int) -> Batch:
        texts = (column[index] for column in self._texts())
        return Batch._make((self.label, *texts, self.ballots[index]))

    def _texts(self) -> tuple[TextColumn, ...]:
        return self.containers, self.locations, self.tabulators, self.names


class ListedBatches(Sequence[Batch]):
    """Every manifest's batches in order. Each is made when it is asked for."""

    def __init__(self, files: Sequence[ManifestFile]) -> None:
        self._files = files
        self._starts = list(accumulate(map(len, files), initial=0))
        self.ballots = array("I", chain.from_iterable(file.ballots for file in files))

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Batch]:
        return chain.from_iterable(self._files)

    @overload
    def __getitem__(self, index: int) -> Batch: ...
    @overload
    def __getitem__(self, index: slice) -> list[Batch]: ...
    def __getitem__(self, index: int | slice) -> Batch | list[Batch]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        file, within = self.find(index)
        return file.batch(within)

    def between(self, start: int, stop: int) -> Iterator[Batch]:
        runs = []
        while start < stop:
            file, within = self.find(start)
            taken = min(stop - start, len(file) - within)
            runs.append(file.between(within, within + taken))
            start += taken
        return chain.from_iterable(runs)

    def find(self, index: int) -> tuple[ManifestFile, int]:
        """Return the file that lists a batch, and the batch's index there."""
        index = range(len(self))[index]
        number = bisect_right(self._starts, index) - 1
        return self._files[number], index - self._starts[number]


@dataclass(frozen=True)
class Listing:
    """The batches, and in step with them what else the manifests say of each."""

    batches: ListedBatches
    areas: list[tuple[str, ...]]  # Its ward, constituency, county and so on, narrowest first.
    candidates: list[str]  # Whom its papers were counted for, where they are sorted.
    has_candidates: bool  # Whether any manifest has a column for that.
    set_aside: list[str]  # A sentence for each row, column and sheet that was not read.

    def place(self, index: int) -> tuple[str, int]:
        """Return a batch's file and row."""
        file, within = self.batches.find(index)
        return file.name, file.rows[within]

    def where(self, index: int) -> str:
        name, row = self.place(index)
        return f"{name}, row {row}"


def in_chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    while chunk := list(islice(rest, CHUNK)):
        yield chunk

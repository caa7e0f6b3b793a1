"""The packed columns of a manifest give back what was put in."""

from itertools import combinations_with_replacement

from audit.readers.manifests import read_listing
from audit.readers.manifests.listing import CHUNK
from audit.readers.sources import Source
from audit.readers.tables.columns import Columns


def manifest(name, batches):
    rows = "".join(f"{name} box {n // 9},{name} {n},{n % 7 + 1}\n" for n in range(batches))
    return Source(f"{name}.csv", f"Container,Batch,Ballots\n{rows}".encode())


def test_a_run_of_batches_may_cross_chunks_and_files():
    first = CHUNK + 5
    files = [manifest("North", first), manifest("South", CHUNK)]
    batches = read_listing(files, Columns(()), lambda _: None).batches
    every = list(batches)
    edges = (0, 1, CHUNK - 1, CHUNK, CHUNK + 1, first, first + 1, len(every))
    for start, stop in combinations_with_replacement(edges, 2):
        assert list(batches.between(start, stop)) == every[start:stop]

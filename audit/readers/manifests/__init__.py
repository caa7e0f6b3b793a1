"""Ballot manifests: every batch, with its count and its place."""

from collections.abc import Callable, Sequence
from itertools import chain, islice

from audit import limits
from audit.readers.manifests.headings import find_roles, is_header
from audit.readers.manifests.listing import ListedBatches, Listing, ManifestFile
from audit.readers.manifests.naming import short_names
from audit.readers.manifests.reading import ManifestReader
from audit.readers.manifests.repeats import refuse_second_copies
from audit.readers.sources import Source
from audit.readers.tables import OpenTable, count_lines, only_table
from audit.readers.tables.columns import MANIFEST_ROLES, Columns
from audit.readers.tables.finding import find_tables

__all__ = ["Listing", "open_manifest", "read_listing"]


def read_listing(
    sources: Sequence[Source], columns: Columns, progress: Callable[[int], None] | None = None
) -> Listing:
    """Return every batch in file order. `progress` is called with 1 as each file is done."""
    _check_length(sources, columns)
    files: list[ManifestFile] = []
    headers, set_aside = [], []
    batches = ballots = 0
    has_candidates = False
    for source, label in zip(sources, short_names(sources), strict=True):
        table = open_manifest(source, columns)
        roles = find_roles(table, columns)
        reader = ManifestReader(table, roles, label)
        file = reader.read(batches)
        batches, ballots = batches + len(file), ballots + sum(file.ballots)
        limits.BALLOTS.check(ballots, source.name)
        files.append(file)
        headers.append(table.header)
        set_aside += reader.set_aside()
        has_candidates = has_candidates or "counted-for" in roles
        if progress:
            progress(1)
    refuse_second_copies(files)
    columns.check_found(headers, MANIFEST_ROLES)
    return Listing(
        ListedBatches(files),
        list(chain.from_iterable(file.areas for file in files)),
        list(chain.from_iterable(file.candidates for file in files)),
        has_candidates,
        set_aside,
    )


def open_manifest(source: Source, columns: Columns) -> OpenTable:
    return only_table(find_tables(source, columns, lambda cells: is_header(cells, columns)))


def _check_length(sources: Sequence[Source], columns: Columns) -> None:
    """Where there are lines enough to pass the limit, count the rows before reading any."""
    if sum(map(count_lines, sources)) <= limits.BATCHES.most:
        return
    rows = 0
    for source in sources:
        rows += sum(
            1 for _ in islice(open_manifest(source, columns).rows(), limits.BATCHES.most + 1)
        )
        limits.BATCHES.check(rows, source.name)

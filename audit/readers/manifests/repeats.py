"""Batches that would count twice, within a manifest or across several."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from audit.errors import AuditError
from audit.names import fold
from audit.readers.manifests.listing import ManifestFile, TextColumn, in_chunks

_DROPS_ZEROS = re.compile(r"\d+(\.\d+)?")


def tell_apart(file: ManifestFile, in_workbook: bool) -> None:
    """Refuse a repeated batch, unless its area or candidate can go in front of its container."""
    containers = file.containers
    repeat = _first_repeat(file)
    for fronts in _fronts(file) if repeat else ():
        joined = (" / ".join(filter(None, pair)) for pair in zip(fronts, containers, strict=True))
        file.containers = TextColumn(in_chunks(joined))
        if not (repeat := _first_repeat(file)):
            break
    if not repeat:
        return
    first, second = repeat
    name = file.names[second]
    cause = f'{file.name}, row {file.rows[second]}: batch "{name}" is already in row '
    cause += f"{file.rows[first]}."
    cure = "If they are two batches, give each its own name, or its box in a Container column."
    if _DROPS_ZEROS.fullmatch(name) and (in_workbook or "." in name):
        cause += " A spreadsheet shows the label 1.10 as 1.1, and 007 as 7."
        cure += " To keep such labels, format the column as Text and type them again."
    raise AuditError(cause, f"{cure} Delete a row only if it lists the same paper again.")


def _fronts(file: ManifestFile) -> Iterator[Iterable[str]]:
    """Yield what might tell each batch from its namesakes, the plainest first."""
    whole = cache(lambda areas: " / ".join(reversed(areas)))
    if any(file.areas):
        yield (areas[-1] if areas else "" for areas in file.areas)
        yield map(whole, file.areas)
    if any(file.candidates):
        yield (
            " / ".join(filter(None, (whole(areas), candidate)))
            for areas, candidate in zip(file.areas, file.candidates, strict=True)
        )


def _first_repeat(file: ManifestFile) -> tuple[int, int] | None:
    """Return the first two batches of one name and place, whatever their case or spacing."""
    # Sorting the hashes takes a tenth of the room that a set of the names would.
    hashes = np.fromiter(map(hash, _keys(file)), np.int64, len(file))
    hashes.sort()
    repeated = hashes[1:][hashes[1:] == hashes[:-1]]
    if not repeated.size:
        return None
    suspects = set(repeated.tolist())
    first: dict[tuple[str, ...], int] = {}
    for index, key in enumerate(_keys(file)):
        if hash(key) in suspects and first.setdefault(key, index) != index:
            return first[key], index
    return None


def _keys(file: ManifestFile) -> Iterator[tuple[str, ...]]:
    columns = [column for column in (file.containers, file.tabulators, file.names) if any(column)]
    plain = [map(" ".join, map(str.split, map(str.casefold, column))) for column in columns]
    return zip(*plain, strict=True)


def refuse_second_copies(files: Sequence[ManifestFile]) -> None:
    """Refuse a manifest that comes again in another form, or a county's old one beside its new."""
    if len(files) < 2:
        return
    earlier: dict[object, list[ManifestFile]] = defaultdict(list)
    for file in files:
        # Only files of one county, or failing that of the same counts, are worth comparing.
        county = fold(file.areas[0][-1]) if file.areas[0] else ""
        alike = earlier[county or hash(tuple(sorted(file.ballots)))]
        own = _identities(file) if alike else set()
        for other in alike:
            theirs = _identities(other)
            is_copy = 2 * len(own & theirs) > len(own) if county else own == theirs
            if is_copy:
                raise AuditError(
                    f"{file.name} lists the same batches as {other.name}, "
                    "so they would count twice.",
                    "Give one of them or, if the ballots differ, "
                    "tell them apart by a Container column.",
                )
        alike.append(file)


def _identities(file: ManifestFile) -> set[int]:
    folded = cache(lambda areas: tuple(map(fold, areas)))
    found = set()
    for batch, areas, candidate in zip(file, file.areas, file.candidates, strict=True):
        place = folded(areas) or batch.location
        found.add(hash((place, candidate, batch.container, batch.tabulator, batch.name)))
    return found

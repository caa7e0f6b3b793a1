"""Which of a manifest's batches can hold the chosen contests.

A batch is left out only if it is plainly another area's, or if the ballots cast are known, so
that any which are left out wrongly count as not found.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from audit.advice import Field
from audit.errors import AuditError
from audit.readers.manifests import Listing
from audit.readers.results import ReportedContest
from audit.readers.tables.columns import words
from audit.workflow.setting_up.choosing import Chosen, some_of
from audit.workflow.setting_up.manifest import Manifest, files_of

_NOT_PART_OF_A_NAME = re.compile(r"\b(ward|constituency|county|division|(ballot )?manifest|and)\b")

Areas = tuple[str, ...]  # One batch's, narrowest first.


class Whose(Enum):
    OWN = "the chosen contests' area"
    OTHER = "another area of the results"
    UNKNOWN = "an area that the results do not name"
    UNSTATED = "no area"


class AreaBatches(NamedTuple):
    manifest: Manifest
    notes: list[str]
    is_named: bool  # Whether the manifest itself says that these batches are the area's.


@lru_cache(maxsize=65_536)
def area_key(name: str) -> str:
    """Return a key that "North", "north ward" and "North-manifest" share."""
    return "".join(_NOT_PART_OF_A_NAME.sub("", words(name)).split()) or name


def without_zip(folder: str) -> str:
    path = PurePosixPath(folder)
    return path.stem if path.suffix.lower() == ".zip" else folder


def batches_for(
    chosen: Chosen, listing: Listing, *, cast_is_known: bool, wider: bool
) -> AreaBatches:
    own, others = _own_keys(chosen), _keys([each for each in chosen.others if each.area])
    others -= own
    areas = _with_file_names(listing, own | others)
    ballots: Counter[Areas] = Counter()
    for area, count in zip(areas, listing.batches.ballots, strict=True):
        ballots[area] += count
    whose = {area: _whose(area, own, others) for area in ballots}

    def described(*kinds: Whose) -> str:
        found = (area for area in ballots if whose[area] in kinds)
        return some_of([f"{area[0]} ({ballots[area]:,} ballots)" for area in found])

    found = set(whose.values())
    name = chosen.area or chosen.contests[0].name
    if not own or not found & {Whose.OWN, Whose.OTHER}:
        return AreaBatches(Manifest(listing, np.arange(len(areas), dtype=np.int32)), [], False)
    if Whose.OWN not in found:
        raise AuditError(
            f"The manifest lists batches of {described(Whose.OTHER)}, and none of {name}.",
            f"Give {name}'s with ",
            Field.MANIFEST,
            ".",
        )
    if Whose.UNKNOWN in found and not cast_is_known and not wider:
        raise AuditError(
            f"Besides {name}, the manifest lists {described(Whose.UNKNOWN)}, which the results do "
            "not name.",
            f"To leave those out, give the ballots cast in {name} with ",
            Field.BALLOTS,
            ". To keep them, give ",
            Field.WIDER_MANIFEST,
            ".",
        )
    left_out = {Whose.OTHER} if wider else {Whose.OTHER, Whose.UNKNOWN}
    keeps = {area: kind not in left_out for area, kind in whose.items()}
    kept = np.fromiter(map(keeps.__getitem__, areas), bool, len(areas))
    notes = []
    if found & left_out:
        notes.append(f"The batches of other areas were left out: {described(*left_out)}.")
    if Whose.UNSTATED in found:
        notes.append(
            f"Batches with {ballots[()]:,} ballots name no area, so they were kept as {name}'s. "
            f"The first is at {listing.where(areas.index(()))}."
        )
    return AreaBatches(Manifest(listing, np.flatnonzero(kept).astype(np.int32)), notes, True)


def _keys(contests: Sequence[ReportedContest]) -> set[str]:
    return {key for each in contests for key in map(area_key, area_names(each))}


def area_names(contest: ReportedContest) -> Iterator[str]:
    yield contest.area
    if area_key(contest.name) == area_key(contest.area):
        yield from contest.aliases  # Such as the area's code.


def _own_keys(chosen: Chosen) -> set[str]:
    if chosen.area:
        # A contest with no area of its own may be on every area's ballots.
        return _keys(chosen.contests) if all(each.area for each in chosen.contests) else set()
    # A ward's seat, typed or alone in its file, goes by the ward's name.
    return {area_key(chosen.contests[0].name)} if len(chosen.contests) == 1 else set()


def _whose(areas: Areas, own: set[str], others: set[str]) -> Whose:
    keys = set(map(area_key, areas))
    if keys & own:
        return Whose.OWN
    if keys & others:
        return Whose.OTHER
    return Whose.UNKNOWN if areas else Whose.UNSTATED


def _with_file_names(listing: Listing, known: set[str]) -> list[Areas]:
    """Return each batch's areas. If none is known, its file or folder may be named for one."""
    areas = listing.areas
    for name, indexes in files_of(listing):
        path = PurePosixPath(name)
        named = [part for part in (path.stem, path.parent.name) if area_key(part) in known]
        stated = {areas[index] for index in indexes} if named else ()
        if named and not any(area_key(each) in known for cells in stated for each in cells):
            # A file named for a constituency is all that constituency's, whatever its wards.
            areas = list(areas) if areas is listing.areas else areas
            areas[indexes.start : indexes.stop] = [(named[0],)] * len(indexes)
    return areas

"""Which area keeps each batch of the manifests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from audit import limits
from audit.readers.manifests import Listing
from audit.workflow.setting_up.areas import Areas, area_key, without_zip
from audit.workflow.setting_up.manifest import Manifest, files_of

_UNSTATED = ""


@dataclass(frozen=True, eq=False)
class AreaMap:
    listing: Listing
    batches: Mapping[str, NDArray[np.int32]]  # Each area's places in the listing, in order.
    unstated: NDArray[np.int32]  # Those of the batches that name no area.

    @cached_property
    def whole(self) -> Manifest:
        """Every batch, in the order of the files."""
        names = [_UNSTATED] * len(self.listing.areas)
        for name, indexes in self.batches.items():
            for index in indexes.tolist():
                names[index] = name
        return Manifest(self.listing, np.arange(len(names), dtype=np.int32), area_names=names)

    @property
    def is_mixed(self) -> bool:
        """Whether some area's batches have another's between them."""
        return any(at[-1] - at[0] >= len(at) for at in self.batches.values())

    def listed(self, area: str) -> int:
        return int(self.whole.ballots[self.batches[area]].sum(dtype=np.int64))

    def manifest(self, areas: Sequence[str]) -> Manifest:
        """Return these areas' batches, one area after another."""
        indexes = np.concatenate([self.batches[each] for each in areas])
        return Manifest(self.listing, indexes, whole=self.whole)


def map_areas(listing: Listing, known: Mapping[str, str]) -> AreaMap:
    """Give each batch its area. `known` has the audit's name for the key of each known spelling."""
    names, files = dict(known), list(files_of(listing))
    level = _level_of(set(listing.areas), known)
    found: dict[str, list[int]] = {}
    for (file, indexes), folder in zip(files, _folders([name for name, _ in files]), strict=True):
        cells = listing.areas[indexes.start : indexes.stop]
        area_of = {}
        for each in dict.fromkeys(cells):
            spellings = [*_in_cells(each, level), *_in_path(file)]
            name = next((known[key] for key in map(area_key, spellings) if key in known), None)
            name = name or (each[-1] if each else folder)
            area_of[each] = name and names.setdefault(area_key(name), name)
        for index, each in zip(indexes, cells, strict=True):
            found.setdefault(area_of[each], []).append(index)
    unstated = np.array(found.pop(_UNSTATED, []), np.int32)
    limits.AREAS.check(len(found), "The manifest")
    return AreaMap(listing, {name: np.array(at, np.int32) for name, at in found.items()}, unstated)


def _level_of(all_cells: set[Areas], known: Mapping[str, str]) -> int:
    """Return the column that names the most known areas, counted from the widest.

    A town in one county may have the name of another county.
    """
    matches = {
        (level, area_key(cell))
        for cells in all_cells
        for level, cell in enumerate(reversed(cells))
        if area_key(cell) in known
    }
    counts = Counter(level for level, _ in matches)
    return max(sorted(counts), key=counts.__getitem__, default=0)


def _in_cells(cells: Areas, level: int) -> list[str]:
    widest_first = cells[::-1]
    return [" ".join(widest_first), *widest_first[level : level + 1]]


def _in_path(file: str) -> list[str]:
    path = PurePosixPath(file)
    return [*map(without_zip, path.parent.parts), path.stem]


def _folders(files: Sequence[str]) -> list[str]:
    """Return each file's folder, at the first depth where they differ. Empty if they never do."""
    for folders in zip(*(PurePosixPath(name).parent.parts for name in files), strict=False):
        if len(set(folders)) > 1:
            return list(map(without_zip, folders))
    return [_UNSTATED] * len(files)

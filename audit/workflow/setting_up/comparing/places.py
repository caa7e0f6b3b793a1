"""Where each record, and each batch's totals, lie in the manifest."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from audit.errors import AuditError
from audit.ledger.manifest import Batch
from audit.names import fold
from audit.readers.tables.columns import words
from audit.workflow.setting_up.areas import area_key, without_zip
from audit.workflow.setting_up.manifest import Manifest

if TYPE_CHECKING:
    from audit.readers.records.result import Records

NOWHERE = -1
ELSEWHERE = -2  # In an area that is not this set's.
_LABEL = re.compile(r"\A(batch|bundle|box|tabulator|scanner) ?")
_LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
_IDS_AT_ONCE = 50_000


class CountedBatch(Hashable, Protocol):
    """A batch as the records, or the batch totals, name it."""

    @property
    def file(self) -> str: ...
    @property
    def tabulator(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def area(self) -> str: ...


def label_of(batch: CountedBatch) -> str:
    tabulator = f" of tabulator {batch.tabulator}" if batch.tabulator else ""
    file = f"{batch.file}, {batch.area}" if batch.area else batch.file
    return f'{file}, batch "{batch.name}"{tabulator}' if batch.name else file


def _key(label: str) -> str:
    """Return a key that "Batch 007" and "7" share."""
    return _LEADING_ZEROS.sub("", _LABEL.sub("", words(label.casefold()))) or label


def _keys(batch: CountedBatch) -> list[str]:
    """A manifest with no Tabulator column may put the tabulator in front of the name."""
    both = f"{_key(batch.tabulator)} {_key(batch.name)}"
    return [both, _key(batch.name)] if batch.tabulator else [_key(batch.name)]


def homes_of(counted: Sequence[CountedBatch], manifest: Manifest) -> NDArray[np.int64]:
    """Return each batch's place in the manifest, or else NOWHERE or ELSEWHERE."""
    if not counted:
        return np.empty(0, np.int64)
    if manifest.whole is None:
        return _homes(counted, manifest)
    # Areas use the same names for their batches, so each is looked for among all of them.
    in_whole = _homes_in_whole(tuple(counted), manifest.whole)
    places = np.full(len(manifest.whole), ELSEWHERE)
    places[manifest.indexes] = np.arange(len(manifest))
    return np.where(in_whole == NOWHERE, NOWHERE, places[in_whole])


@lru_cache(maxsize=2)  # The records' and the batch totals', for every set of one set-up.
def _homes_in_whole(counted: tuple[CountedBatch, ...], whole: Manifest) -> NDArray[np.int64]:
    return _homes(counted, whole)


def _homes(counted: Sequence[CountedBatch], manifest: Manifest) -> NDArray[np.int64]:
    wanted = {key for batch in counted if batch.name for key in _keys(batch)}
    alike: dict[str, list[tuple[int, Batch]]] = defaultdict(list)
    for place, batch in enumerate(manifest):
        if (key := _key(batch.name)) in wanted:
            alike[key].append((place, batch))
    counties = _Counties(manifest)
    homes = np.full(len(counted), NOWHERE)
    taken: dict[int, CountedBatch] = {}
    for index, own in enumerate(counted):
        found = (_fitting(own, alike.get(key, ()), counties) for key in _keys(own))
        places = next(filter(None, found), []) if own.name else []
        if len(places) > 1:
            raise AuditError(
                f"{label_of(own)} could be the batch at {manifest.where(places[0])}, or the one "
                f"at {manifest.where(places[1])}.",
                "Give each batch a name or a tabulator of its own, or put each county's files in "
                "a folder named for it.",
            )
        if places and taken.setdefault(places[0], own) is not own:
            raise AuditError(
                f"{label_of(own)} and {label_of(taken[places[0]])} are both the batch at "
                f"{manifest.where(places[0])}, so two records would have one place.",
                "Give each batch once. If they are two, tell them apart in the manifest.",
            )
        homes[index] = places[0] if places else NOWHERE
    return homes


def without_manifest(counted: Sequence[CountedBatch], manifest: Manifest) -> list[str]:
    """Return the areas, or else the files, that go with no manifest while others do."""
    counties = _Counties(manifest)
    lacking = [each.area or each.file for each in counted if not counties.of_batch(each)]
    return list(dict.fromkeys(lacking)) if len(lacking) < len(counted) else []


class _Counties:
    """Counties use the same names for their batches, so a file goes with its county's manifest."""

    def __init__(self, manifest: Manifest) -> None:
        listing = manifest.listing
        self._manifest = manifest
        self._known = {area_key(file) for file in {each.manifest for each in manifest} if file}
        self._known |= {area_key(area) for areas in set(listing.areas) for area in areas}
        self._known = {key for key in self._known if not key.isdecimal()}
        self._areas = set(map(area_key, set(manifest.area_names)))
        self._known |= {key for key in self._areas if not key.isdecimal()}
        self.of_file = cache(self._of_file)

    def _of_file(self, file: str) -> set[str]:
        """Return the county that a folder is named for, or else any in the file's own name."""
        path = PurePosixPath(file)
        keys = [area_key(without_zip(folder)) for folder in path.parent.parts]
        if area := next((key for key in keys if key in self._areas), None):
            return {area}
        if folders := self._known.intersection(keys):
            return folders
        parts = words(path.stem).split()
        runs = ("".join(parts[i:j]) for j in range(len(parts) + 1) for i in range(j))
        return self._known.intersection(runs)

    def of_batch(self, own: CountedBatch) -> set[str]:
        area = area_key(own.area)
        is_known = area in self._known or area in self._areas
        return {area} if area and is_known else self.of_file(own.file)

    def fits(self, own: CountedBatch, place: int, batch: Batch) -> bool:
        named = self.of_batch(own)
        areas = self._manifest.listing.areas[self._manifest.indexes[place]]
        if self._areas and named and named <= self._areas:
            return area_key(self._manifest.area_names[place]) in named
        return not named or not named.isdisjoint(map(area_key, (batch.manifest, *areas)))


def _fitting(
    own: CountedBatch, alike: Sequence[tuple[int, Batch]], counties: _Counties
) -> list[int]:
    tabulator = _key(own.tabulator)
    found = [
        (place, batch)
        for place, batch in alike
        if not (tabulator and batch.tabulator) or _key(batch.tabulator) == tabulator
        if counties.fits(own, place, batch)
    ]
    exact = [place for place, batch in found if fold(batch.name) == fold(own.name)]
    return exact or [place for place, _ in found]


@dataclass(frozen=True, eq=False)
class RecordPlaces:
    """The records on the manifest. This is the same in every contest."""

    records: "Records"
    homes: NDArray[np.int64]  # For each of the records' batches.
    placed: NDArray[np.bool_]  # For each card: whether it is one ballot of the manifest.
    pooled: NDArray[np.bool_]  # For each card: whether only its batch is known.
    strays: NDArray[np.bool_]  # For each card: whether it names a place that the manifest lacks.
    elsewhere: NDArray[np.bool_]  # For each card: whether it is in another set's area.
    ballots: NDArray[np.int64]  # For each placed card, its ballot's number from 0.
    tied: NDArray[np.int64]  # For each batch of the manifest, its placed cards.
    untraceable: NDArray[np.bool_]  # For each batch: whether no board could find its other ballots.

    def imprinted(self, ballots: int) -> Iterator[str]:
        """Yield each ballot's imprinted id, or nothing at all if no card has one."""
        import pyarrow as pa

        if not _has_id(self.records).any():
            return
        cards = np.full(ballots, NOWHERE, np.int32)
        cards[self.ballots] = np.flatnonzero(self.placed)
        ids = self.records.imprinted.take(pa.array(cards, mask=cards == NOWHERE)).fill_null("")
        for start in range(0, ballots, _IDS_AT_ONCE):
            yield from ids.slice(start, _IDS_AT_ONCE).to_pylist()


def _has_id(records: "Records") -> NDArray[np.bool_]:
    import pyarrow.compute as pc

    return np.asarray(pc.not_equal(records.imprinted, ""), bool)


def place_records(records: "Records", manifest: Manifest) -> RecordPlaces:
    homes = homes_of(records.batches, manifest)
    listed, elsewhere = homes >= 0, (homes == ELSEWHERE)[records.batch_codes]
    places = np.maximum(homes, 0)
    untied = np.array([bool(batch.untied) for batch in records.batches], bool)
    named = np.array([bool(batch.name) for batch in records.batches], bool)
    sizes = np.where(listed & ~untied, manifest.ballots[places], 0)
    starts = (np.cumsum(manifest.ballots) - manifest.ballots)[places]
    batches, positions = records.batch_codes, records.positions
    placed = (positions > 0) & (positions <= sizes[batches])
    pooled = (listed & untied)[batches]
    own = batches[placed]
    # Boards find a card by its imprinted id. A position then finds the other ballots only if the
    # scanner's numbers run to the end of the batch. Otherwise it may lead to a card that has a
    # record, which would be read twice, while a ballot without one could never be read.
    untraceable = np.zeros(len(manifest), bool)
    untraceable[homes[batches[placed & _has_id(records)]]] = True
    untraceable[homes[batches[placed & (positions == sizes[batches])]]] = False
    return RecordPlaces(
        records=records,
        homes=homes,
        placed=placed,
        pooled=pooled,
        strays=named[batches] & ~placed & ~pooled & ~elsewhere,
        elsewhere=elsewhere,
        ballots=starts[own] + positions[placed] - 1,
        tied=np.bincount(homes[own], minlength=len(manifest)),
        untraceable=untraceable,
    )

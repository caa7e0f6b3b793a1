"""More votes than ballots, because an area was left out of the manifests or of a contest."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.comparing.count_files import CountFiles
from audit.workflow.setting_up.comparing.matching import record_cards
from audit.workflow.setting_up.comparing.places import (
    NOWHERE,
    CountedBatch,
    homes_of,
    without_manifest,
)
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.request import ContestChoice
from audit.workflow.setting_up.sets import outside_its_areas


def check_no_area_forgotten(
    contest: Contest, count: CountFiles, manifest: Manifest, choice: ContestChoice
) -> None:
    whole = manifest.whole or manifest
    for batches in _with_votes(contest, count, choice):
        if lacking := without_manifest(batches, whole):
            raise AuditError(
                f"{contest.name}: the count has votes in {some_of(lacking)}, and no manifest "
                "lists those batches.",
                "Ballots that are left out could never be drawn. Give every area's batches with ",
                Field.MANIFEST,
                ", and spell each area alike everywhere.",
            )
        if manifest.whole is None:
            continue
        homes = set(homes_of(batches, whole).tolist()) - {NOWHERE}
        outside = homes - set(manifest.indexes.tolist())
        if areas := sorted({whole.area_names[home] for home in outside}):
            raise outside_its_areas(contest.name, f"The count has votes in {some_of(areas)}")


def _with_votes(
    contest: Contest, count: CountFiles, choice: ContestChoice
) -> Iterator[Sequence[CountedBatch]]:
    """Yield the records' batches that hold votes in the contest, and then the batch totals'."""
    records = count.records
    if records and contest.name in records.contests:
        marks, cards, _ = record_cards(contest, records.contests[contest.name], choice)
        has_votes = np.array([bool(card.votes) for card in cards])[marks.codes]
        yield [records.batches[code] for code in np.unique(records.batch_codes[has_votes])]
    if count.batch_totals and contest.name in count.totals:
        rows = np.flatnonzero(count.totals[contest.name].votes.any(axis=1))
        yield [count.batch_totals.batches[row] for row in rows]

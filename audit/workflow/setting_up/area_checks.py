"""One area's files, reconciled as far as they go. Nothing here shows a vote, or another area."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from audit.advice import Field
from audit.contests.contest import UNNAMED
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.event_parts import LoggedInput
from audit.names import fold
from audit.numerals import plural
from audit.readers.manifests import Listing, read_listing
from audit.readers.results import ReportedContest
from audit.readers.tables.columns import Columns
from audit.workflow.setting_up.area_cast import stated_ballots
from audit.workflow.setting_up.area_map import map_areas
from audit.workflow.setting_up.areas import area_key
from audit.workflow.setting_up.choosing import pick_contests, some_of
from audit.workflow.setting_up.comparing.count_files import CountFiles, read_count
from audit.workflow.setting_up.comparing.places import NOWHERE, homes_of, label_of, place_records
from audit.workflow.setting_up.comparing.reconciliation import MOST_LISTED, BatchDifference
from audit.workflow.setting_up.gathering import stated_contests
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.options import answered, without
from audit.workflow.setting_up.request import OnProgress, Request
from audit.workflow.setting_up.sets import known_areas


@dataclass(frozen=True, kw_only=True)
class AreaCheck:
    area: str
    files: tuple[LoggedInput, ...]
    batches: int
    ballots: int | None  # None until there is a manifest.
    cast: int | None  # None if nothing says.
    records: int | None  # Cards.
    contests: tuple[str, ...]  # As its records or batch totals name them.
    unmatched: tuple[str, ...]  # Those of them that are no contest of the results.
    faults: tuple[str, ...]  # Each would stop the freeze.
    notes: tuple[str, ...]
    differences: tuple[BatchDifference, ...]  # At most MOST_LISTED.


def check_area(
    upload: events.Upload, request: Request, progress: OnProgress | None = None
) -> AreaCheck:
    """Read a request that has this area's files, and no other's."""
    reported, area = stated_contests(request), upload.area
    listing = read_listing(request.files.manifests, Columns(request.answers.columns))
    manifest = _own_batches(area, listing, request, reported) if request.files.manifests else None
    count = _every_contest(request, reported, progress)
    names = [*(count.records.contests if count.records else ()), *count.totals]
    contests = tuple(name for name in dict.fromkeys(names) if name != UNNAMED)
    ours = {fold(name) for each in reported for name in (each.name, *each.aliases)}
    matched = {fold(theirs) for theirs, _ in request.contests.matches}
    cast = stated_ballots(request, reported).get(area_key(area))
    differences = list(_differences(manifest, count)) if manifest is not None else []
    problems = list(_problems(count))
    faults = [text for name, text in problems if _is_audited(name, request, reported)]
    notes = [*listing.set_aside, *(count.records.notes if count.records else ())]
    notes += (text for _, text in problems if text not in faults)
    notes += _against_cast(manifest, cast, request)
    if len(differences) > MOST_LISTED:
        notes.append(f"{len(differences) - MOST_LISTED:,} more differences are not listed.")
    return AreaCheck(
        area=area,
        files=upload.inputs,
        batches=len(listing.batches),
        ballots=None if manifest is None else manifest.total,
        cast=cast,
        records=len(count.records) if count.records else None,
        contests=contests,
        unmatched=tuple(name for name in contests if ours and fold(name) not in ours | matched),
        faults=tuple(faults),
        notes=tuple(notes),
        differences=tuple(differences[:MOST_LISTED]),
    )


def _own_batches(
    area: str, listing: Listing, request: Request, reported: Sequence[ReportedContest]
) -> Manifest:
    found = map_areas(listing, known_areas(reported, request.areas))
    if others := [name for name in found.batches if name != area]:
        raise AuditError(
            f"{listing.where(int(found.batches[others[0]][0]))}: this manifest has batches of "
            f"{some_of(others)}, and it was given for {area}.",
            f"Give a manifest of only {area}'s batches.",
        )
    if not found.whole.total:
        raise AuditError(f"The manifest of {area} lists no ballots.", "Check that it is complete.")
    return found.whole


def _every_contest(
    request: Request, reported: Sequence[ReportedContest], progress: OnProgress | None
) -> CountFiles:
    """Read the count under its own names, whichever contests the state has chosen."""
    if not request.has_count_files:
        return CountFiles()
    choice = request.contests
    known = [*(each.name for each in reported), *choice.targets, *choice.observed]
    known += (theirs for theirs, _ in choice.matches)
    # Matched to itself, a name still settles where a heading of the batch totals splits.
    plain = without(request, Field.CONTEST, Field.OBSERVE, Field.MATCH)
    same = (Field.MATCH(f"{name}={name}") for name in known if "=" not in name)
    return read_count(answered(plain, *same), (), progress)


def _problems(count: CountFiles) -> Iterator[tuple[str, str]]:
    """Yield each contest that cannot be read, and why."""
    for name, recorded in count.records.contests.items() if count.records else ():
        if problem := recorded.as_ranked().problem:
            yield name, problem
    for name, totals in count.totals.items():
        if totals.problem:
            yield name, totals.problem


def _is_audited(name: str, request: Request, reported: Sequence[ReportedContest]) -> bool:
    """Whether an area's name for a contest is known to mean one that the state has chosen."""
    choice = request.contests
    chosen = [*choice.targets, *choice.observed] if choice.targets else []
    if reported:
        contests = pick_contests(reported, chosen) or reported
        chosen = [alias for each in contests for alias in (each.name, *each.aliases)]
    return name == UNNAMED or not chosen or fold(choice.matched(name)) in map(fold, chosen)


def _against_cast(manifest: Manifest | None, cast: int | None, request: Request) -> Iterator[str]:
    if manifest is None:
        yield "There is no manifest yet, so nothing has been checked against it."
    elif cast and not request.paper.cards_cast:
        cards = cast * (request.paper.cards_per_ballot or 1)
        if gap := manifest.total - cards:
            yield (
                f"The manifest lists {manifest.total:,}, but {cards:,} were cast. That is "
                f"{abs(gap):,} too {'many' if gap > 0 else 'few'}."
            )


def _differences(manifest: Manifest, count: CountFiles) -> Iterator[BatchDifference]:
    if not (count.records or count.batch_totals):
        return
    recorded = np.zeros(len(manifest), np.int64)
    if records := count.records:
        places = place_records(records, manifest)
        pooled = places.homes[records.batch_codes[places.pooled]]
        recorded = places.tied + np.bincount(pooled, minlength=len(manifest))
        strays = np.bincount(records.batch_codes[~(places.placed | places.pooled)])
        for index in np.flatnonzero(strays).tolist():
            what = f"{plural(int(strays[index]), 'record')} with no place in the manifest"
            yield BatchDifference(label_of(records.batches[index]), 0, None, what, 0)
    if totals := count.batch_totals:
        for batch, home in zip(totals.batches, homes_of(totals.batches, manifest), strict=True):
            if home == NOWHERE:
                what = "totals for a batch that the manifest lacks"
                yield BatchDifference(label_of(batch), 0, None, what, 0)
            elif not recorded[home]:
                recorded[home] = manifest.ballots[home]
    for place in np.flatnonzero(recorded != manifest.ballots).tolist():
        listed, found = manifest[place], int(recorded[place])
        gap = plural(abs(listed.ballots - found), "ballot")
        what = f"{gap} with no record or totals" if found < listed.ballots else f"{gap} too few"
        where = f'{manifest.where(place)}, batch "{listed.name}"'
        yield BatchDifference(where, listed.ballots, found, what, 0)

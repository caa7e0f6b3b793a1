"""The paper of each set: its batches, its areas and its ballots cast."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from audit.advice import Field
from audit.errors import AuditError
from audit.ledger.event_parts import LoggedArea
from audit.readers.manifests import Listing, read_listing
from audit.readers.tables.columns import Columns
from audit.workflow.setting_up import cast
from audit.workflow.setting_up.area_cast import AreaCounts, one_total_for_several
from audit.workflow.setting_up.areas import batches_for
from audit.workflow.setting_up.cast import PaperCast
from audit.workflow.setting_up.choosing import Chosen
from audit.workflow.setting_up.comparing.bundles import bundle_listing, one_stack
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.request import OnProgress, Request
from audit.workflow.setting_up.sets import by_ward, divide, on_different_ballots


class SetPaper(NamedTuple):
    """One set's contests as reported, and their paper."""

    chosen: Chosen
    manifest: Manifest | None
    cast: PaperCast | None
    notes: list[str]
    is_named: bool
    verified: bool = False
    areas: tuple[LoggedArea, ...] = ()


def papers_of(request: Request, chosen: Chosen, progress: OnProgress | None) -> Iterator[SetPaper]:
    listing = _listing(request, progress)
    if request.paper.bundles or not request.files.manifests:
        yield from _without_manifest(request, chosen, listing)
    elif divided := divide(chosen, listing, request.areas):
        counts = AreaCounts(request, chosen, divided)
        notes = [*listing.set_aside, *divided.notes]
        for areas, contests in divided.sets.items():
            own, manifest = chosen.only(contests), divided.map.manifest(areas)
            papers, parts = counts.of_set(areas, own)
            is_regrouped = bool((manifest.indexes[1:] < manifest.indexes[:-1]).any())
            order = ["The ballots are numbered area by area, which is not the manifest's order."]
            own_notes = notes + order if is_regrouped else notes
            yield SetPaper(own, manifest, papers, own_notes, is_named=True, areas=parts)
    else:
        yield _one_paper(request, chosen, listing)


def _without_manifest(request: Request, chosen: Chosen, nothing: Listing) -> Iterator[SetPaper]:
    """Yield each ward's ballots, in bundles or as a number alone."""
    paper, wards = request.paper, by_ward(chosen)
    names = [ward for ward in wards if ward]
    if request.areas.contests or (request.areas.named and not names):
        raise AuditError(
            "Each area's ballots must be listed.", "Give the manifests with ", Field.MANIFEST, "."
        )
    if len(names) > 1 and (paper.ballots or paper.cards_cast):
        raise one_total_for_several(names)
    if len(names) > 1 and len(wards) > len(names):
        raise on_different_ballots(names)
    for own in map(chosen.only, wards.values()) if len(names) > 1 else [chosen]:
        if len(names) > 1 and not cast.is_known(own, paper):
            raise _no_count_of(own) if chosen.chamber else on_different_ballots(names)
        if paper.bundles:
            listing, verified = bundle_listing(request, own, paper.bundles)
        elif chosen.chamber and not (paper.is_sorted or request.has_count_files):
            listing, verified = one_stack(request, own), False
        else:
            yield _one_paper(request, own, nothing)
            continue
        found = _one_paper(request, own, listing)._replace(
            verified=verified, is_named=len(names) > 1
        )
        if len(names) > 1 or request.areas.named:
            assert found.manifest is not None and found.cast
            area = LoggedArea(name=own.area, listed=found.manifest.total, cast=found.cast.number)
            found = found._replace(areas=(area,))
        yield found


def _no_count_of(seat: Chosen) -> AuditError:
    return AuditError(
        f"{seat.area}: nothing gives the ballots cast, and votes alone do not say how many there "
        "are.",
        "Add a second file with each seat's ballots cast, or its rejected papers, with ",
        Field.RESULTS,
        ". Or list every seat's batches with ",
        Field.MANIFEST,
        ".",
    )


def _one_paper(request: Request, chosen: Chosen, listing: Listing) -> SetPaper:
    paper = request.paper
    kept = batches_for(
        chosen, listing, cast_is_known=cast.is_known(chosen, paper), wider=paper.wider_manifest
    )
    manifest = kept.manifest if request.files.manifests or listing.batches else None
    papers = cast.paper_cast(chosen, paper, None if manifest is None else manifest.total)
    notes = [*listing.set_aside, *kept.notes]
    if papers and paper.ballots and not (paper.cards_cast or paper.cards_per_ballot):
        notes += _if_larger(papers, paper.ballots)
    return SetPaper(chosen, manifest, papers, notes, kept.is_named)


def _if_larger(papers: PaperCast, given: int) -> list[str]:
    if papers.number == given:
        return []
    return [
        f"{given:,} ballots cast were given, and the larger count of {papers.number:,} was used "
        f"({papers.source})."
    ]


def _listing(request: Request, progress: OnProgress | None) -> Listing:
    manifests, done = request.files.manifests, itertools.count(1)

    def each_file(_: int) -> None:
        if progress:
            progress(next(done), len(manifests))

    return read_listing(manifests, Columns(request.answers.columns), each_file)

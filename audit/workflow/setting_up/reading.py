"""Reading one set of ballots from a request: its contests, its batches and its size."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from audit import limits
from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger.manifest import Batch
from audit.ledger.rules.setting_up import no_ballots
from audit.readers.manifests import Listing, read_listing
from audit.readers.results import ReportedContest, Results
from audit.readers.tables.columns import Columns
from audit.workflow.setting_up import cast
from audit.workflow.setting_up.areas import batches_for
from audit.workflow.setting_up.building import assumptions, build_contest
from audit.workflow.setting_up.cast import PaperCast
from audit.workflow.setting_up.choosing import Chosen, check_usable, choose, read_results
from audit.workflow.setting_up.comparing.bundles import bundle_listing
from audit.workflow.setting_up.comparing.count_files import CountFiles, read_count
from audit.workflow.setting_up.comparing.own_results import results_of
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.options import without
from audit.workflow.setting_up.request import OnProgress, Request


@dataclass(frozen=True, kw_only=True)
class SetAsRead:
    chosen: Chosen
    contests: tuple[Contest, ...]  # In step with the chosen ones.
    manifest: Manifest | None
    names_its_area: bool  # Whether the manifest says that its batches are these contests'.
    cast: PaperCast | None
    verified: bool  # Whether the ballots cast rest on the official's statement.
    count: CountFiles
    notes: tuple[str, ...]

    @property
    def targets(self) -> tuple[Contest, ...]:
        return self.contests[: len(self.chosen.targets)]

    @property
    def batches(self) -> Sequence[Batch]:
        """With no manifest, all the ballots are one batch."""
        return self.manifest or [Batch("", "", "", "", "1", self.contests[0].ballots)]


def reported_in(request: Request, progress: OnProgress | None = None) -> tuple[Results, CountFiles]:
    """Return what was reported, and the records or batch totals if it came from them."""
    if not request.results_are_own:
        return read_results(request), CountFiles()
    count = read_count(request, (), progress)
    return results_of(count, request), count


def contests_in(request: Request) -> tuple[ReportedContest, ...]:
    """Return the contests to choose from."""
    if request.results_are_own:
        request = without(request, Field.CONTEST, Field.OBSERVE)
    return reported_in(request)[0].contests


def read_set(
    request: Request, progress: OnProgress | None = None, *, results: Results | None = None
) -> SetAsRead:
    """Read the request's files. Any `results` stand in for those that they give."""
    files, paper = request.files, request.paper
    sources = (*files.results, *files.manifests, *files.batch_totals)
    limits.INPUT_BYTES.check(sum(len(each.content) for each in sources), "The files")
    _check_options(request)
    results, count = (results, CountFiles()) if results else reported_in(request, progress)
    chosen = choose(request, results)
    check_usable(chosen)
    if paper.bundles:
        listing, verified = bundle_listing(request, chosen, paper.bundles)
    else:
        listing, verified = _listing(request, progress), False
    kept = batches_for(
        chosen, listing, cast_is_known=cast.is_known(chosen, paper), wider=paper.wider_manifest
    )
    manifest = kept.manifest if files.manifests or paper.bundles else None
    listed = None if manifest is None else manifest.total
    papers = cast.paper_cast(chosen, paper, listed)
    ballots = max(papers.number if papers else 0, listed or 0)
    if not ballots or listed == 0:
        raise no_ballots()
    contests = tuple(
        build_contest(each, ballots, request.contests, typed=chosen.typed)
        for each in chosen.contests
    )
    if request.has_count_files and not request.results_are_own:
        count = read_count(request, chosen.contests, progress)
    notes = [*chosen.notes(), *listing.set_aside, *kept.notes]
    notes += count.records.notes if count.records else ()
    for reported, contest in zip(chosen.contests, contests, strict=True):
        notes += assumptions(reported, contest)
    if papers and paper.ballots and not (paper.cards_cast or paper.cards_per_ballot):
        notes += _if_larger(papers, paper.ballots)
    return SetAsRead(
        chosen=chosen,
        contests=contests,
        manifest=manifest,
        count=count,
        verified=verified,
        names_its_area=kept.is_named,
        cast=papers,
        notes=tuple(notes),
    )


def _check_options(request: Request) -> None:
    paper = request.paper
    if paper.is_sorted and request.has_count_files:
        raise AuditError(
            "Sorted bundles are their own records.",
            "Leave out ",
            Field.SORTED,
            ", or else the records and batch totals.",
        )
    if paper.verified and not paper.bundles:
        raise AuditError(
            "That statement is about bundles of one size.", "Give ", Field.BUNDLES, " as well."
        )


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

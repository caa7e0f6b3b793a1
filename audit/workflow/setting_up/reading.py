"""Reading the sets of ballots in a request: each one's contests, its batches and its size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from audit import limits
from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger.event_parts import LoggedArea
from audit.ledger.manifest import Batch
from audit.ledger.rules.setting_up import no_ballots
from audit.readers.results import ReportedContest, Results
from audit.readers.tables.columns import Columns
from audit.workflow.setting_up.building import assumptions, build_contest
from audit.workflow.setting_up.cast import PaperCast
from audit.workflow.setting_up.choosing import Chosen, check_all_usable, choose, read_results
from audit.workflow.setting_up.comparing.count_files import CountFiles, read_count
from audit.workflow.setting_up.comparing.own_results import results_of
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.options import without
from audit.workflow.setting_up.paper import SetPaper, papers_of
from audit.workflow.setting_up.rankings import with_rankings
from audit.workflow.setting_up.request import OnProgress, Request
from audit.workflow.setting_up.seat_count import check_plainly_seats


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
    areas: tuple[LoggedArea, ...] = ()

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


def read_sets(
    request: Request, progress: OnProgress | None = None, searching: OnProgress | None = None
) -> list[SetAsRead]:
    """Read the request's files, as one set of ballots for each group of areas."""
    searching = searching or progress
    sets = [_counted(each, request, searching) for each in read_unranked(request, progress)]
    chamber = sets[0].chosen.chamber  # Only now is it known who won its ranked seats.
    if chamber is None:
        return sets
    held = [each for each in sets if chamber.holds(each.contests[0])]
    chamber.check_enough(len(held))
    return held


def read_set(request: Request) -> SetAsRead:
    """Read typed totals, which are always one set."""
    (only,) = read_sets(request)
    return only


def read_unranked(
    request: Request, progress: OnProgress | None = None, *, results: Results | None = None
) -> list[SetAsRead]:
    """Read all but the rankings. Any `results` stand in for those that the files give."""
    files = request.files
    sources = (*files.results, *files.manifests, *files.batch_totals)
    limits.INPUT_BYTES.check(sum(len(each.content) for each in sources), "The files")
    _check_options(request)
    results, count = (results, CountFiles()) if results else reported_in(request, progress)
    chosen = choose(request, results)
    check_all_usable(chosen, request.contests)
    if chosen.chamber and not request.contests.total_seats:
        check_plainly_seats(results.contests, picked=len(chosen.chamber.seats))
    papers = list(papers_of(request, chosen, progress))
    if request.has_count_files and not request.results_are_own:
        wanted = [contest for paper in papers for contest in paper.chosen.contests]
        count = read_count(request, wanted, progress)
    return [_built(request, paper, count) for paper in papers]


def _built(request: Request, paper: SetPaper, count: CountFiles) -> SetAsRead:
    chosen, listed = paper.chosen, None if paper.manifest is None else paper.manifest.total
    ballots = max(paper.cast.number if paper.cast else 0, listed or 0)
    if not chosen.targets:
        raise AuditError(
            f"{chosen.observed[0].name} is observed, but no target has the same areas, so nothing "
            "would draw its ballots.",
            "Make it a target with ",
            Field.CONTEST,
            ", or leave it out.",
        )
    if not ballots or listed == 0:
        raise no_ballots().at(paper.areas[0].name) if paper.areas else no_ballots()
    contests = tuple(
        build_contest(each, ballots, request.contests, typed=chosen.typed)
        for each in chosen.contests
    )
    notes = [*chosen.notes(), *paper.notes, *(count.records.notes if count.records else ())]
    for reported, contest in zip(chosen.contests, contests, strict=True):
        notes += assumptions(reported, contest)
    return SetAsRead(
        chosen=chosen,
        contests=contests,
        manifest=paper.manifest,
        count=count,
        verified=paper.verified,
        names_its_area=paper.is_named,
        cast=paper.cast,
        notes=tuple(notes),
        areas=paper.areas,
    )


def _counted(read: SetAsRead, request: Request, progress: OnProgress | None) -> SetAsRead:
    counted = [
        with_rankings(contest, reported, request, read.count, progress)
        for contest, reported in zip(read.contests, read.chosen.contests, strict=True)
    ]
    notes = (*read.notes, *(note for each in counted for note in each.notes))
    return replace(read, contests=tuple(each.contest for each in counted), notes=notes)


def _check_options(request: Request) -> None:
    paper, tables = request.paper, (*request.files.results, *request.files.manifests)
    Columns(request.answers.columns).check_files([each.name for each in tables])
    if paper.is_sorted and request.has_count_files and not request.contests.majority:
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

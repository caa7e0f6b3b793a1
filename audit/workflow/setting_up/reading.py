"""Reading one set of ballots from a request: its contests, its batches and its size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from audit import limits
from audit.contests.contest import Contest
from audit.ledger.manifest import Batch
from audit.ledger.rules.setting_up import no_ballots
from audit.readers.manifests import Listing, read_listing
from audit.readers.tables.columns import Columns
from audit.workflow.setting_up import cast
from audit.workflow.setting_up.areas import batches_for
from audit.workflow.setting_up.building import assumptions, build_contest
from audit.workflow.setting_up.cast import PaperCast
from audit.workflow.setting_up.choosing import Chosen, choose, read_results
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.request import Request

OnProgress = Callable[[int, int], None]  # What is done, and how much there is in all.


@dataclass(frozen=True, kw_only=True)
class SetAsRead:
    chosen: Chosen
    contests: tuple[Contest, ...]  # In step with the chosen ones.
    manifest: Manifest | None
    names_its_area: bool  # Whether the manifest says that its batches are these contests'.
    cast: PaperCast | None
    notes: tuple[str, ...]

    @property
    def targets(self) -> tuple[Contest, ...]:
        return self.contests[: len(self.chosen.targets)]

    @property
    def batches(self) -> Sequence[Batch]:
        """With no manifest, all the ballots are one batch."""
        return self.manifest or [Batch("", "", "", "", "1", self.contests[0].ballots)]


def read_set(request: Request, progress: OnProgress | None = None) -> SetAsRead:
    files, paper = request.files, request.paper
    sources = (*files.results, *files.manifests)
    limits.INPUT_BYTES.check(sum(len(each.content) for each in sources), "The files")
    chosen = choose(request, read_results(request))
    listing = _listing(request, progress)
    kept = batches_for(
        chosen, listing, cast_is_known=cast.is_known(chosen, paper), wider=paper.wider_manifest
    )
    listed = kept.manifest.total if files.manifests else None
    papers = cast.paper_cast(chosen, paper, listed)
    ballots = max(papers.number if papers else 0, listed or 0)
    if not ballots or listed == 0:
        raise no_ballots()
    contests = tuple(
        build_contest(each, ballots, request.contests, typed=chosen.typed)
        for each in chosen.contests
    )
    notes = [*chosen.notes(), *listing.set_aside, *kept.notes]
    for reported, contest in zip(chosen.contests, contests, strict=True):
        notes += assumptions(reported, contest)
    if papers and paper.ballots and not (paper.cards_cast or paper.cards_per_ballot):
        notes += _if_larger(papers, paper.ballots)
    return SetAsRead(
        chosen=chosen,
        contests=contests,
        manifest=kept.manifest if files.manifests else None,
        names_its_area=kept.is_named,
        cast=papers,
        notes=tuple(notes),
    )


def _if_larger(papers: PaperCast, given: int) -> list[str]:
    if papers.number == given:
        return []
    return [
        f"{given:,} ballots cast were given, and the larger count of {papers.number:,} was used "
        f"({papers.source})."
    ]


def _listing(request: Request, progress: OnProgress | None) -> Listing:
    manifests, done = request.files.manifests, count(1)

    def each_file(_: int) -> None:
        if progress:
            progress(next(done), len(manifests))

    return read_listing(manifests, Columns(request.answers.columns), each_file)

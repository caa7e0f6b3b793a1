"""Manifests made from a count's totals: numbered bundles of one size, or else a single stack."""

from array import array

from audit import limits
from audit.advice import Field
from audit.contests.contest import WRITE_IN, Contest
from audit.contests.marks import BLANK
from audit.contests.words import spelling
from audit.errors import AuditError
from audit.readers.manifests.listing import (
    ListedBatches,
    Listing,
    ManifestFile,
    TextColumn,
    in_chunks,
)
from audit.readers.results import ReportedContest
from audit.workflow.setting_up.building import build_contest
from audit.workflow.setting_up.cast import PaperCast, paper_cast
from audit.workflow.setting_up.choosing import Chosen
from audit.workflow.setting_up.request import Request

_REJECTED = "Rejected papers"


def bundle_listing(request: Request, chosen: Chosen, size: int) -> tuple[Listing, bool]:
    """Return the bundles, and whether their total rests on the official's statement."""
    if request.files.manifests or not request.paper.is_sorted:
        raise AuditError(
            "Bundles of one size make the manifest of a sorted count.",
            "Give ",
            Field.BUNDLES,
            " with ",
            Field.SORTED,
            ", and without ",
            Field.MANIFEST,
            ".",
        )
    reported = only_contest(chosen)
    cast = _verification_total(request, chosen)
    contest = build_contest(reported, cast.number, request.contests, typed=chosen.typed)
    if contest.votes_allowed > 1 or contest.reported is None:
        raise AuditError(
            f"{contest.name}: bundles are made from the totals of a contest with one vote.",
            "List the bundles with ",
            Field.MANIFEST,
            ", and give each a Candidate cell, such as Ash+Birch.",
        )
    piles = {each.name: contest.reported[each.name] for each in contest.in_order}
    piles[WRITE_IN] = contest.write_ins
    rest = max(cast.number - sum(piles.values()), 0)
    rejected = _rejected(reported)
    piles[BLANK] = rest if rejected is None else min(rejected, rest)
    notes = [
        f"Before the dice are rolled, put each candidate's papers in bundles of {size:,}. Do the "
        "same with the rejected papers. Only the last bundle of each pile may be short. Number "
        "each pile's bundles from 1, and leave them in order."
    ]
    if rejected is None and rest:
        notes.append(f"The {rest:,} papers beyond the votes were taken for the rejected ones.")
    return _listing(contest, piles, size, notes), not (cast.counted or request.paper.ballots)


def only_contest(chosen: Chosen) -> ReportedContest:
    if len(chosen.contests) > 1:
        raise AuditError(
            "Papers are sorted by the votes in one contest.", "Name it with ", Field.CONTEST, "."
        )
    return chosen.contests[0]


def _verification_total(request: Request, chosen: Chosen) -> PaperCast:
    """A paper that the sorting lost is in no pile, so only an earlier count can show it."""
    cast = paper_cast(chosen, request.paper, None)
    if cast and (cast.counted or request.paper.ballots or request.paper.verified):
        return cast
    cause = "Bundles need the verification total: the papers counted before they were sorted."
    if request.contests.majority:  # Each seat has its own, so no one number can be given.
        cure = "Give each seat's in the results, in a column headed Ballots Cast."
        agrees = " Or, if in every seat it agrees with the valid and rejected papers, say so with "
        if cast is None:
            raise AuditError(cause, cure)
        raise AuditError(cause, cure, agrees, Field.VERIFIED, ".")
    if cast is None:
        raise AuditError(cause, "Give it with ", Field.BALLOTS, ".")
    raise AuditError(
        cause,
        "Give it with ",
        Field.BALLOTS,
        f". Or, if it agrees with the {cast.number:,} valid and rejected papers, say so with ",
        Field.VERIFIED,
        ".",
    )


def _rejected(reported: ReportedContest) -> int | None:
    parts = (reported.rejected, reported.blank, reported.overvotes, reported.undervotes)
    known = [count for count in parts if count is not None]
    return sum(known) if known else None


def _listing(contest: Contest, piles: dict[str, int], size: int, notes: list[str]) -> Listing:
    starts = {choice: range(0, papers, size) for choice, papers in piles.items()}
    limits.BATCHES.check(sum(map(len, starts.values())), "The bundles")
    file = ManifestFile("the bundles", "")
    names = []
    for choice, own in starts.items():
        pile = _REJECTED if choice == BLANK else choice
        names += [f"{pile}, bundle {number}" for number in range(1, len(own) + 1)]
        file.ballots.extend(min(size, piles[choice] - start) for start in own)
        file.candidates += [spelling(contest, (choice,))] * len(own)
    return _named(file, names, notes)


def one_stack(request: Request, chosen: Chosen) -> Listing:
    """Return a seat's ballots as one batch, where nothing is known of them but their number."""
    cast = paper_cast(chosen, request.paper, None)
    assert cast is not None
    limits.BALLOTS.check(cast.number, chosen.area)
    file = ManifestFile("the ballots cast", "", ballots=array("I", [cast.number]), candidates=[""])
    note = (
        "With no manifest, each seat's ballots count as one stack. Put them in an order that "
        "stays fixed, before the dice."
    )
    return _named(file, ["All ballots"], [note])


def _named(file: ManifestFile, names: list[str], notes: list[str]) -> Listing:
    file.names = TextColumn(in_chunks(names))
    file.containers = file.locations = file.tabulators = TextColumn(in_chunks([""] * len(names)))
    file.rows, file.areas = array("I", range(1, len(names) + 1)), [()] * len(names)
    return Listing(ListedBatches([file]), file.areas, file.candidates, any(file.candidates), notes)

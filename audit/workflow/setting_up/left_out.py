"""Signs that a candidate, or a county, has been left out of a set-up."""

from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import Answer, AuditError, Question
from audit.readers.results import ReportedContest
from audit.workflow.setting_up.areas import area_key
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.reading import SetAsRead
from audit.workflow.setting_up.request import Request


def check_nothing_left_out(request: Request, read: SetAsRead) -> None:
    for reported, contest in zip(read.chosen.contests, read.contests, strict=True):
        _ask_about_bare_cast(request, reported, contest)
    if read.cast is None and not (request.areas.named or request.areas.contests):
        _check_counties(read)


def _voters(request: Request, contest: Contest) -> int:
    """Return the ballots that may carry a contest, as far as they are known."""
    paper = request.paper
    if paper.cards_cast or paper.wider_manifest:
        return paper.ballots or 0
    return contest.ballots // (paper.cards_per_ballot or 1)


def _ask_about_bare_cast(request: Request, reported: ReportedContest, contest: Contest) -> None:
    """Ask if there is paper enough for the row of ballots cast to be one more candidate."""
    if reported.bare_cast is None:
        return
    label, number = reported.bare_cast
    ballots = _voters(request, contest)
    if ballots > number and ballots * contest.votes_allowed >= number + reported.votes_total:
        raise Question(
            f'{contest.name}: "{label}" has {number:,}, but there are {ballots:,} ballots. That '
            "is enough for it to be a choice on the ballot, with the most votes.",
            [
                Answer("It counts the ballots cast", Field.TREAT(f"{label}=ballots")),
                Answer("It is a candidate or an answer", Field.TREAT(f"{label}=candidate")),
            ],
        )


def _check_counties(read: SetAsRead) -> None:
    """Where results and manifests share no area's name, only a count can show that all are here."""
    if read.manifest is None:
        return
    in_cells = {name for cells in set(read.manifest.listing.areas) for name in cells}
    names = sorted(in_cells or {each.name for each in read.areas})
    keys = set(map(area_key, (*names, *(each.name for each in read.areas))))
    for contest in read.chosen.contests:
        own = map(area_key, filter(None, (contest.area, *contest.counties)))
        if keys and len(contest.counties) > 1 and keys.isdisjoint(own):
            raise AuditError(
                f"{contest.name} has results from {some_of(contest.counties)}, but the manifests "
                f"call their areas {some_of(names)}. So nothing shows that none is missing.",
                "Name the areas alike in both, or give the ballots cast in all of them with ",
                Field.BALLOTS,
                ".",
            )

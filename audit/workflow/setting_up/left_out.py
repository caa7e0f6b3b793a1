"""Signs that a candidate, or a county, has been left out of a set-up."""

from audit.advice import Field
from audit.contests.contest import Contest
from audit.contests.most_votes import MostVotes
from audit.contests.two_way import TwoWay
from audit.errors import Answer, AuditError, Question
from audit.readers.results import ReportedContest
from audit.readers.results.labels import TOTALS, kind_of
from audit.workflow.setting_up.areas import area_key
from audit.workflow.setting_up.building import is_measure
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.reading import SetAsRead
from audit.workflow.setting_up.request import Request

_THE_REST = "the rest"  # The ballots that no typed total accounts for.


def check_nothing_left_out(request: Request, read: SetAsRead) -> None:
    for reported, contest in zip(read.chosen.contests, read.contests, strict=True):
        _ask_about_bare_cast(request, reported, contest)
        if read.chosen.typed:
            _check_typed_totals(request, reported, contest)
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


def _check_typed_totals(request: Request, reported: ReportedContest, contest: Contest) -> None:
    """Refuse totals that leave enough ballots over for an unlisted candidate to have won."""
    has_their_sum = any(kind_of(label) in TOTALS for label, _ in request.contests.totals)
    is_complete = has_their_sum or isinstance(contest.rule, TwoWay) or is_measure(contest)
    if is_complete or request.answers.passes_over(_THE_REST):
        return
    ballots = _voters(request, contest)
    if reported.cast and reported.cast.counted:
        ballots = min(ballots, reported.cast.number)
    marked = ballots - (reported.rejected or 0) - (reported.blank or 0)
    lost = (reported.overvotes or 0) + (reported.undervotes or 0)
    rest = marked * contest.votes_allowed - reported.votes_total - lost
    if 0 < _votes_to_win(contest) <= rest:
        unused = f"{rest:,} of the {ballots:,} ballots with no vote"
        if contest.votes_allowed > 1:
            unused = f"{rest:,} votes unused on the {ballots:,} ballots"
        raise AuditError(
            f"The totals leave {unused}, enough to hide a rival.",
            "If a candidate is missing, add their total with ",
            Field.REPORTED,
            ". If every candidate on the ballot paper is listed, give ",
            Field.TREAT(f"{_THE_REST}=ignore"),
            ".",
        )


def _votes_to_win(contest: Contest) -> int:
    """Return the votes with which an unlisted candidate would tie for the last seat, or lead."""
    places = contest.seats if isinstance(contest.rule, MostVotes) else 1
    leading = sorted(filter(None, (contest.reported or {}).values()), reverse=True)[:places]
    return min(leading, default=0)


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

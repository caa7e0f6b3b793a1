"""What the administrator enters from paper: tallies, filled-in pull lists and hand counts."""

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.findings.areas import own_boards
from audit.ledger import events
from audit.ledger.areas import BOARDS_TO_AN_AREA, Area
from audit.ledger.chain import Event
from audit.ledger.state import Audit, BallotSet
from audit.web.counts_form import counts_sent, counts_typed, hand_count_boxes, tally_boxes
from audit.web.pages import (
    BOTH,
    area_asked,
    check_sure,
    contest_at,
    go_to,
    hidden_number,
    keeping_figures,
    numbered,
    official,
    page,
    posted,
    refusing,
    saved,
    typed_count,
    unless_since,
)
from audit.web.site import site
from audit.web.uploads import sent_pull_list
from audit.workflow import hand_counts
from audit.workflow.pull_lists import record_file
from audit.workflow.recording import record_tally

pages = Blueprint("counts", __name__)
_CONTEST = "/sets/<int:number>/contests/<int:place>"
_IN_AREA = "/areas/<int:area>" + _CONTEST


def _contest(audit: Audit, number: int, place: int) -> tuple[BallotSet, Contest, Area | None]:
    ballot_set, contest = contest_at(audit, number, place)
    area = area_asked(audit)
    if area and area.name not in ballot_set.areas:
        abort(404)
    return ballot_set, contest, area


def _boards(ballot_set: BallotSet, area: Area | None) -> dict[int, str]:
    """Return the boards whose tallies the page takes, each with its area if it stays in one."""
    current = ballot_set.open_round
    if current is None:
        return {}
    boards = own_boards(area, ballot_set, current) if area else current.boards
    names = {part.area.number: name for name, part in ballot_set.areas.items()}
    return {
        board: names[board // BOARDS_TO_AN_AREA] if current.area_boards else "" for board in boards
    }


def _shares_beside(data: events.ShareOut, board: int) -> dict[int, int]:
    """Return the shares of the boards that stay in this board's area."""
    shares = zip(data.boards, data.shares, strict=False)
    return {
        each: n for each, n in shares if each // BOARDS_TO_AN_AREA == board // BOARDS_TO_AN_AREA
    }


def changes_the_pile(audit: Audit, event: Event, board: int) -> bool:
    """Whether the event gives the board other ballots than it had."""
    data = event.data
    if isinstance(data, events.ShareOut) and data.boards:  # Areas share out side by side.
        earlier = [
            each.data
            for each in audit.events[: event.number - 1]
            if isinstance(each.data, events.ShareOut) and each.data.set == data.set
        ]
        return not earlier or _shares_beside(earlier[-1], board) != _shares_beside(data, board)
    if isinstance(data, events.Correction):
        return data.seed is not None
    return isinstance(data, events.OpenRound | events.Seed | events.ShareOut | events.Cancel)


@pages.route(f"{_CONTEST}/tally", methods=BOTH)
@pages.route(f"{_IN_AREA}/tally", methods=BOTH)
def tally(number: int, place: int, area: int | None = None) -> ResponseReturnValue:
    def same_pile(audit: Audit, event: Event) -> bool:
        own = (number, contest_at(audit, number, place)[1].name, hidden_number("board"))
        if isinstance(event.data, events.Tally):
            return (event.data.set, event.data.contest, event.data.board) == own
        ballot_set = audit.set_of(event)
        if ballot_set is None or ballot_set.number != number:
            return False
        return changes_the_pile(audit, event, hidden_number("board"))

    if posted():
        with keeping_figures(), unless_since(same_pile) as audit:
            ballot_set, contest, own = _contest(audit, number, place)
            if ballot_set.open_round is None:
                raise AuditError("The round has closed, so this tally was not saved.")
            if own and hidden_number("board") not in _boards(ballot_set, own):
                raise AuditError(f"That board has no ballots of {own.name} in this round.")
            event = record_tally(
                site().file,
                counts_sent(tally_boxes(contest)),
                contest=contest.name,
                board=hidden_number("board"),
                again="again" in request.form,
                set_name=ballot_set.name,
                by=official(),
            )
            return saved(number, event)
    with site().file.snapshot() as view:
        ballot_set, contest, own = _contest(view.audit, number, place)
        g.unsaved = counts_typed(tally_boxes(contest))
        if ballot_set.compares:
            return (
                go_to("areas.home", area=area) if own else go_to("overview.ballots", number=number)
            )
        return page(
            "tally.html",
            audit=view.audit,
            ballot_set=ballot_set,
            contest=contest,
            boards=_boards(ballot_set, own),
            boxes=tally_boxes(contest),
        )


@pages.route("/sets/<int:number>/pull-list", methods=BOTH)
def pull_list(number: int) -> ResponseReturnValue:
    """A list sent twice needs no guard: rows equal to what is stored are skipped."""
    entered = None
    with site().file.reading() as view:
        name = numbered(view.audit.sets, number).name
    if posted():
        with refusing():
            entered = record_file(site().file, sent_pull_list(), set_name=name, by=official())
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        return page("pull_list.html", audit=view.audit, ballot_set=ballot_set, entered=entered)


def _save_count(audit: Audit, number: int, place: int) -> Event:
    ballot_set, contest, area = _contest(audit, number, place)
    started = contest.name in ballot_set.hand_counts
    if area and not started:
        raise AuditError(f"The state has not started a hand count of {contest.name}.")
    if not started:
        check_sure("you mean to count every ballot")
    return hand_counts.hand_count(
        site().file,
        counts_sent(hand_count_boxes(contest)),
        ballots=typed_count("ballots", "Ballots") if started else None,
        contest=contest.name,
        set_name=ballot_set.name,
        area=area.name if area else None,
        by=official(),
    )


@pages.route(f"{_CONTEST}/hand-count", methods=BOTH)
@pages.route(f"{_IN_AREA}/hand-count", methods=BOTH)
def hand_count(number: int, place: int, area: int | None = None) -> ResponseReturnValue:
    def same_count(audit: Audit, event: Event) -> bool:
        _, contest, own = _contest(audit, number, place)
        data = event.data
        if not isinstance(data, events.StartHandCount | events.HandCountTotals):
            return False
        if own and isinstance(data, events.HandCountTotals) and data.area not in (None, own.name):
            return False  # Areas count side by side.
        return (data.set, data.contest) == (number, contest.name)

    if posted():
        with keeping_figures(), unless_since(same_count) as audit:
            return saved(number, _save_count(audit, number, place))
    with site().file.snapshot() as view:
        ballot_set, contest, own = _contest(view.audit, number, place)
        g.unsaved = counts_typed(hand_count_boxes(contest))
        by_area = ballot_set.area_counts.get(contest.name, {})
        whole = ballot_set.hand_counts.get(contest.name)
        if own and whole and len(ballot_set.areas) > 1:
            return go_to("areas.home", area=area)
        if count := whole or (own and by_area.get(own.name)):
            return go_to("log.entry", area=area, number=count.number)
        return page(
            "hand_count.html",
            audit=view.audit,
            ballot_set=ballot_set,
            contest=contest,
            place=place,
            area=own,
            by_area=by_area,
            boxes=hand_count_boxes(contest),
        )

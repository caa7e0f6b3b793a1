"""One ballot's history, with the administrator's form to settle or correct it."""

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue

from audit.contests.marks import Read
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.web.pages import (
    BOTH,
    numbered,
    official,
    page,
    posted,
    refusing,
    saved,
    typed,
    unless_since,
)
from audit.web.reading_form import ReadingForm, reading_form
from audit.web.site import site
from audit.wording.history import about_draw
from audit.workflow.audit_file import View
from audit.workflow.differences import rule_on_ballot
from audit.workflow.piles import BoardInRound, pile_of

pages = Blueprint("rulings", __name__, url_prefix="/sets/<int:number>")


def _find(view: View, number: int, draw: int) -> tuple[BallotSet, Round, Pull | None]:
    ballot_set = numbered(view.audit.sets, number)
    read = ballot_set.round_of(draw) or abort(404)
    pull = view.pulls(ballot_set, read).get(draw)
    if pull is None and not read.ballots.get(draw):
        abort(404)
    return ballot_set, read, pull


def _form(ballot_set: BallotSet, read: Round, draw: int, pull: Pull | None) -> ReadingForm:
    board = pull.board if pull else 1
    wanted = {*read.awaited, *read.marks_on(draw)} if board else set()
    return reading_form(ballot_set, [n for n in wanted if not read.tallied(n, board)], pull)


def _as_it_stands(view: View, number: int, read: Round, pull: Pull) -> dict[str, Read]:
    """Return what is entered, and for the other contests what the board's members agree on."""
    paper = pile_of(view, BoardInRound(number, read.number, pull.board)).paper(pull.draw)
    return paper.agreed | read.marks_on(pull.draw)


@pages.route("/draws/<int:draw>", methods=BOTH)
def ballot(number: int, draw: int) -> ResponseReturnValue:
    def same_ballot(audit: Audit, event: Event) -> bool:
        data = event.data
        entry = audit.entries.get(data.entry if isinstance(data, events.Change) else event.number)
        if entry is None or entry.ballot_set.number != number:
            return False
        if isinstance(entry, BallotEntry):
            return entry.draw == draw
        return isinstance(data, events.Seed | events.Correction) and data.seed is not None

    file = site().file
    if posted():
        with refusing(), unless_since(same_ballot), file.reading() as view:
            ballot_set, read, pull = _find(view, number, draw)
            marks = _form(ballot_set, read, draw, pull).read(view)
            reason = typed("reason")
            return saved(
                number, rule_on_ballot(file, ballot_set.name, draw, marks, reason, by=official())
            )
    with file.snapshot() as view:
        audit = view.audit
        ballot_set, read, pull = _find(view, number, draw)
        form = _form(ballot_set, read, draw, pull)
        standing = _as_it_stands(view, number, read, pull) if pull else read.marks_on(draw)
        return page(
            "ballot.html",
            audit=audit,
            ballot_set=ballot_set,
            round=read,
            draw=draw,
            pull=pull,
            entered=bool(read.ballots.get(draw)),
            history=[e for e in about_draw(audit, draw) if audit.set_of(e) is ballot_set],
            sheet=form.as_sent() if posted() else form.showing(view, standing),
        )

"""One ballot's history, with the administrator's form to settle or correct it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit.contests.marks import Read, is_overvote, show_marks
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.web.pages import (
    BOTH,
    area_asked,
    keeping_figures,
    may_show,
    numbered,
    official,
    page,
    posted,
    saved,
    typed,
    unless_since,
)
from audit.web.reading_form import ReadingForm, joined_form, reading_form
from audit.web.site import site
from audit.wording.history import about_draw
from audit.workflow.audit_file import View
from audit.workflow.differences import rule_on_ballot, twins_of
from audit.workflow.piles import BoardInRound, pile_of

pages = Blueprint("rulings", __name__)


class RuledDraw(NamedTuple):
    """One set's draw of the ballot."""

    ballot_set: BallotSet
    round: Round
    draw: int
    pull: Pull | None  # None for a ballot that was picked without dice.


def _find(view: View, number: int, draw: int) -> list[RuledDraw]:
    """Return the draw, and then other sets' draws of the same ballot."""
    ballot_set, area = numbered(view.audit.sets, number), area_asked(view.audit)
    read = ballot_set.round_of(draw) or abort(404)
    pull = view.pulls(ballot_set, read).get(draw)
    if pull is None and not read.ballots.get(draw):
        abort(404)
    if area and (pull is None or pull.area != area.name):
        abort(404)
    twins = twins_of(view, ballot_set, read, draw)
    others = (RuledDraw(other, current, twin.draw, twin) for other, current, twin in twins)
    return [RuledDraw(ballot_set, read, draw, pull), *others]


def awaits_second_reading(ballot_set: BallotSet, draw: int) -> bool:
    """Until that reading comes, the ballot can be neither corrected nor voided."""
    second = ballot_set.second_readings.get(draw)
    return second is not None and second.marks is None


def _form(drawn: RuledDraw) -> ReadingForm:
    ballot_set, read, draw, pull = drawn
    board = pull.board if pull else 1
    wanted = {*read.awaited, *read.marks_on(draw)} if board else set()
    return reading_form(ballot_set, [n for n in wanted if not read.tallied(n, board)], pull)


def _whole_form(draws: Sequence[RuledDraw]) -> ReadingForm:
    in_order = sorted(draws, key=lambda each: each.ballot_set.number)
    return joined_form([_form(each) for each in in_order])


def _as_it_stands(view: View, drawn: RuledDraw) -> dict[str, Read]:
    """Return what is entered, and for the other contests what the board's members agree on."""
    ballot_set, read, draw, pull = drawn
    if pull is None:
        return read.marks_on(draw)
    paper = pile_of(view, BoardInRound(ballot_set.number, read.number, pull.board)).paper(draw)
    return paper.agreed | read.marks_on(draw)


def _history(audit: Audit, draws: Sequence[RuledDraw]) -> list[Event]:
    found = (
        event
        for each in draws
        for event in about_draw(audit, each.draw)
        if audit.set_of(event) is each.ballot_set and may_show(audit, event)
    )
    return sorted(found, key=lambda event: event.number)


def _bears_on(draws: Sequence[RuledDraw]) -> Callable[[Audit, Event], bool]:
    own = {each.ballot_set.number: each.draw for each in draws}

    def same_ballot(audit: Audit, event: Event) -> bool:
        data = event.data
        if audit.parliament and isinstance(data, events.Correction) and data.seed:
            return True  # It is one entry for all the seats.
        entry = audit.entries.get(data.entry if isinstance(data, events.Change) else event.number)
        if entry is None or entry.ballot_set.number not in own:
            return False
        if isinstance(entry, BallotEntry):
            return entry.draw == own[entry.ballot_set.number]
        return isinstance(data, events.Seed | events.Correction) and data.seed is not None

    return same_ballot


def _check_no_new_overvote(
    view: View, draws: Sequence[RuledDraw], marks: Mapping[str, Read]
) -> None:
    """The form comes ticked, so ticking the right name adds to the wrong one."""
    for drawn in draws:
        for name, old in _as_it_stands(view, drawn).items():
            contest, new = drawn.ballot_set.contests[name], marks.get(name)
            if not (isinstance(old, tuple) and isinstance(new, tuple)):
                continue
            if is_overvote(contest, new) and not is_overvote(contest, old):
                g.new_overvote = True
                raise AuditError(
                    f"In {name}, {show_marks(new)} is an overvote, which counts for nobody.",
                    "Untick any mark that is not on the paper. If the paper has them all, tick "
                    "“The paper is overvoted” and save again.",
                )


def _save(number: int, draw: int) -> Event:
    file = site().file
    with file.reading() as view:
        draws = _find(view, number, draw)
        with unless_since(_bears_on(draws)):
            marks, name = _whole_form(draws).read(view), draws[0].ballot_set.name
            if "overvote" not in request.form:
                _check_no_new_overvote(view, draws, marks)
            return rule_on_ballot(file, name, draw, marks, typed("reason"), by=official())


@pages.route("/sets/<int:number>/draws/<int:draw>", methods=BOTH)
@pages.route("/areas/<int:area>/sets/<int:number>/draws/<int:draw>", methods=BOTH)
def ballot(number: int, draw: int, area: int | None = None) -> ResponseReturnValue:
    if posted():
        with keeping_figures():
            return saved(number, _save(number, draw))
    with site().file.snapshot() as view:
        own, *twins = draws = _find(view, number, draw)
        form = _whole_form(draws)
        standing = {n: read for each in draws for n, read in _as_it_stands(view, each).items()}
        return page(
            "ballot.html",
            audit=view.audit,
            ballot_set=own.ballot_set,
            round=own.round,
            draw=draw,
            pull=own.pull,
            twins=twins,
            entered=bool(own.round.ballots.get(draw)),
            awaited=awaits_second_reading(own.ballot_set, draw),
            closed=any(each.round.closed for each in draws),
            history=_history(view.audit, draws),
            sheet=form.as_sent() if posted() else form.showing(view, standing),
        )

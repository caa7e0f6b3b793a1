"""An area's papers, slips and report, and its one pull list on the way out and back."""

from pathlib import Path

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from audit.reports.area_papers import render_area_papers
from audit.web.downloads import attachment, document
from audit.web.pages import BOTH, go_to, official, own_area, page, posted, refusing
from audit.web.progress import progress_in
from audit.web.site import site
from audit.web.slips import board_slips
from audit.web.uploads import sent_pull_list
from audit.workflow import sign_ins
from audit.workflow.areas import open_rounds
from audit.workflow.papers import area_sheet, as_table
from audit.workflow.piles import Pile
from audit.workflow.publishing import report_of
from audit.workflow.pull_lists import record_file

pages = Blueprint("area_papers", __name__, url_prefix="/areas/<int:area>")


def _new_slips(pile: Pile) -> Markup:
    """A board has one pair of slips, however many sets its ballots come from."""
    ballot_set, current, board = pile.ballot_set, pile.round, pile.board
    issued = sign_ins.issue_to_boards(site().file, ballot_set.number, current.number, [board])
    return board_slips(ballot_set, current, board, issued[board])


@pages.post("/papers")
def papers(area: int) -> ResponseReturnValue:
    """The papers carry new passphrases, since old ones cannot be shown again."""
    with site().file.snapshot() as view:
        own, only = own_area(view.audit), request.form.get("board", type=int)
        if not (piles := [each.pile for each in progress_in(view, own)]):
            return go_to("areas.home", area=area)
        slips = {pile.board: _new_slips(pile) for pile in piles if only in (None, pile.board)}
        if only is not None:
            return page("slips.html", audit=view.audit, ballot_set=piles[0].ballot_set, slips=slips)
        return document(render_area_papers(view.audit, own, view.all_pulls(), slips))


@pages.get("/report")
def report(area: int) -> ResponseReturnValue:
    with site().file.reading() as view:
        own = own_area(view.audit)
    return document(report_of(site().file, own.name))


@pages.get("/pull-list.<any(csv, xlsx):suffix>")
def pull_list(area: int, suffix: str) -> ResponseReturnValue:
    with site().file.snapshot() as view:
        own = own_area(view.audit)
        if not open_rounds(view.audit, own):
            abort(404)
        name = f"pull-list-{own.name}.{suffix}"
        return attachment(as_table(Path(name), area_sheet(view, [own])), name)


@pages.route("/pull-list", methods=BOTH)
def filled_list(area: int) -> ResponseReturnValue:
    """A list sent twice needs no guard: rows equal to what is stored are skipped."""
    entered = None
    with site().file.reading() as view:
        own = own_area(view.audit)
        if not (sets := view.audit.sets_in(own)):
            return go_to("areas.home", area=area)
    if posted():
        with refusing():
            entered = record_file(site().file, sent_pull_list(), area=own.name, by=official())
    with site().file.snapshot() as view:
        return page("pull_list.html", audit=view.audit, ballot_set=sets[0], entered=entered)

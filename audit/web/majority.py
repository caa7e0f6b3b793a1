"""The administrator's view of a majority: its verdict, its seats, and their pull lists."""

from pathlib import Path

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue

from audit.findings.majority import MajorityFigures
from audit.ledger.majority import Parliament
from audit.ledger.state import Audit
from audit.web.downloads import attachment, document
from audit.web.majority_standing import standing_of
from audit.web.majority_views import seats_drawn
from audit.web.pages import BOTH, numbered, official, page, posted, refusing
from audit.web.progress import disputes_in, piles_of
from audit.web.site import site
from audit.web.uploads import sent_pull_list
from audit.wording import majority as words
from audit.workflow import sign_ins
from audit.workflow.papers import majority_paper
from audit.workflow.pull_lists import record_file

pages = Blueprint("majority", __name__, url_prefix="/majority")


def own_parliament(audit: Audit) -> Parliament:
    return audit.parliament or abort(404)


@pages.get("")
def overview() -> ResponseReturnValue:
    with site().file.snapshot() as view:
        parliament = own_parliament(view.audit)
        seats = parliament.seats
        piles = [
            pile
            for seat in seats
            for part in seat.rounds
            for pile in piles_of(view, seat, part, part.boards)
        ]
        second_readings = (each for seat in seats for each in seat.second_readings.values())
        standing = standing_of(view, parliament)
        return page(
            "majority.html",
            audit=view.audit,
            parliament=parliament,
            words=words,
            standing=standing,
            to_count=[numbered(seats, number) for number in standing.to_count],
            drawn=seats_drawn(view, parliament.open_round),
            invitations=sign_ins.invitations(site().file),
            disputes=disputes_in(piles),
            unread=sum(each.marks is None for each in second_readings),
        )


@pages.get("/seats")
def seats() -> ResponseReturnValue:
    with site().file.snapshot() as view:
        figures = MajorityFigures(own_parliament(view.audit))
        return page("majority_seats.html", audit=view.audit, figures=figures, words=words)


@pages.get("/rounds/<int:round_number>/pull-lists.<any(csv, xlsx, html):suffix>")
def pull_lists(round_number: int, suffix: str) -> ResponseReturnValue:
    name = f"pull-lists-round-{round_number}.{suffix}"
    with site().file.snapshot() as view:
        drawn = numbered(own_parliament(view.audit).rounds, round_number)
        if drawn.seed is None:
            abort(404)
        content = majority_paper(Path(name), view, drawn)
    return document(content.decode()) if suffix == "html" else attachment(content, name)


@pages.route("/pull-list", methods=BOTH)
def filled_list() -> ResponseReturnValue:
    """A list sent twice needs no guard: rows equal to what is stored are skipped."""
    entered = None
    with site().file.reading() as view:
        own_parliament(view.audit)
    if posted():
        with refusing():
            entered = record_file(site().file, sent_pull_list(), by=official())
    with site().file.snapshot() as view:
        return page("majority_pull_list.html", audit=view.audit, entered=entered)

"""One area's own page, for its administrator and the state's. It shows nothing of another area."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.findings.areas import own_boards
from audit.ledger import events
from audit.ledger.areas import Area
from audit.ledger.chain import Event
from audit.ledger.entries import HandCount
from audit.ledger.rules.room import LONGEST_NAME
from audit.ledger.state import Audit, BallotSet
from audit.web.browsers import browser
from audit.web.counts import changes_the_pile
from audit.web.endings import has_ended
from audit.web.pages import (
    BOTH,
    check_sure,
    go_to,
    hidden_number,
    official,
    own_area,
    page,
    places_of,
    posted,
    refusing,
    typed,
    typed_count,
    unless_since,
)
from audit.web.progress import disputes_in, piles_of, progress_in
from audit.web.site import site
from audit.workflow import sign_ins
from audit.workflow.areas import area_list, choose_boards, open_rounds
from audit.workflow.audit_file import View
from audit.workflow.drawing import draw
from audit.workflow.piles import Pile
from audit.workflow.seeding import stays_in_areas

pages = Blueprint("areas", __name__, url_prefix="/areas/<int:area>")


class AreaHandCount(NamedTuple):
    ballot_set: BallotSet
    contest: str
    entry: HandCount | None  # None while the area's totals are awaited.


def _every_pile(view: View, area: Area) -> list[Pile]:
    return [
        pile
        for ballot_set in view.audit.sets_in(area)
        for read in ballot_set.rounds
        for pile in piles_of(view, ballot_set, read, own_boards(area, ballot_set, read))
    ]


def _hand_counts(audit: Audit, area: Area) -> Iterator[AreaHandCount]:
    for ballot_set in audit.sets_in(area):
        for contest, whole in ballot_set.hand_counts.items():
            own = ballot_set.area_counts.get(contest, {}).get(area.name)
            if len(ballot_set.areas) == 1:
                own = own or whole
            if own or not whole:
                yield AreaHandCount(ballot_set, contest, own)


@pages.get("")
def home(area: int) -> ResponseReturnValue:
    with site().snapshot_in_turn() as view:
        audit, own = view.audit, own_area(view.audit)
        if not audit.sets:
            return go_to("area_files.files", area=area)
        rounds, sets = open_rounds(audit, own), audit.sets_in(own)
        return page(
            "area.html",
            audit=audit,
            area=own,
            sets=sets,
            ended=bool(sets) and all(has_ended(audit, each) for each in sets),
            rounds=rounds,
            with_boards=[each for each, current in rounds if own_boards(own, each, current)],
            to_read=len(area_list(view, own)),
            progress=progress_in(view, own),
            disputes=disputes_in(_every_pile(view, own)),
            hand_counts=list(_hand_counts(audit, own)),
            places_of=places_of,
            loopback=site().shared_url is None,
        )


def _withdraw_slips(view: View, area: Area, board: int) -> None:
    piles = [each.pile for each in progress_in(view, area) if each.pile.board == board]
    if not piles:
        raise AuditError(f"Board {board} has no ballots to read in {area.name}.")
    check_sure(f"board {board} must sign out")
    sign_ins.revoke_board(site().file, piles[0].ballot_set.number, piles[0].round, board)


def _changes_boards(area: Area, audit: Audit, event: Event) -> bool:
    data = event.data
    if not isinstance(data, events.ShareOut) or audit.set_of(event) not in audit.sets_in(area):
        return False
    return changes_the_pile(audit, event, area.board(1))


def _share_out(audit: Audit, area: Area, count: int) -> None:
    rounds = open_rounds(audit, area)
    if rounds and not stays_in_areas(rounds[0][0]):  # A lone ward's boards are those of its set.
        ballot_set, current = rounds[0]
        # The round is named, so that none is opened if this one has just closed.
        draw(
            site().file,
            boards=count,
            round_number=current.number,
            set_name=ballot_set.name,
            by=official(),
        )
    else:
        choose_boards(site().file, area.name, count, by=official())


@pages.route("/boards", methods=BOTH)
def boards(area: int) -> ResponseReturnValue:
    """Choosing how many boards there are, and withdrawing a board's passphrases."""
    if posted():
        with refusing(), site().file.reading() as view:
            own = own_area(view.audit)
            if "revoke" in request.form:
                _withdraw_slips(view, own, hidden_number("revoke"))
                return go_to("areas.boards", area=area, revoked=hidden_number("revoke"))
            with unless_since(partial(_changes_boards, own)):
                _share_out(view.audit, own, typed_count("boards", "Boards"))
            return go_to("areas.home", area=area, shared="")
    with site().snapshot_in_turn() as view:
        own = own_area(view.audit)
        if not (progress := progress_in(view, own)):
            return go_to("areas.home", area=area)
        return page("area_boards.html", audit=view.audit, area=own, progress=progress)


@pages.post("/name")
def name(area: int) -> ResponseReturnValue:
    """The area follows the name in the log, so that nobody passes for the state's administrator."""
    with site().file.reading() as view:
        own = own_area(view.audit)
    given = " ".join(typed("name").split())[:LONGEST_NAME]
    if given and g.role == sign_ins.AREA_ADMINISTRATOR:
        site().admit(browser().key, [g.grants[0]._replace(name=f"{given} ({own.name})")])
    return go_to("areas.home", area=area)

"""Who is at a board's screen. A slip opens a place on the board; the holder's name seats them."""

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from audit.names import fold
from audit.web.browsers import browser
from audit.web.pages import BOTH, go_to, page, posted, refusing, typed
from audit.web.site import site
from audit.wording.outcomes import unit_names
from audit.workflow.board_lists import BoardList, list_of
from audit.workflow.boards import name_member
from audit.workflow.piles import BoardInRound

pages = Blueprint("members", __name__, url_prefix="/board")


def own_place() -> BoardInRound:
    """The board comes from the sign-in alone, so no address can name another."""
    grant = g.grants[0]
    return BoardInRound(grant.ballot_set, grant.round, grant.board)


def own_members() -> list[int]:
    return [grant.member for grant in g.grants]


def unseated(work: BoardList) -> list[int]:
    """Return the places on this screen whose holder has yet to give the name that is logged there.

    Someone who picked up the other member's slip would otherwise see that member's readings, and
    be logged as them.
    """
    desks = [pile.desk for pile in work.unfinished]
    return [
        grant.member
        for grant in g.grants
        if any(
            grant.member not in desk.names or fold(grant.name) != fold(desk.names[grant.member])
            for desk in desks
        )
    ]


def heading(work: BoardList) -> dict[str, object]:
    """Return what every page of a board shows."""
    first = work.piles[0]
    where = work.area.name if work.area else first.ballot_set.title
    if all(pile.round.number == first.round.number for pile in work.piles):
        where += f", round {first.round.number}"
    return {
        "where": where,
        "board": work.board,
        "unit": unit_names(first.ballot_set),
        "names": work.names,
        "members": own_members(),
        "double_entry": work.double_entry,
    }


def _seat(member: int, *, seated: bool) -> None:
    name = " ".join(typed(f"name-{member}").split())
    replacing = seated or f"replacing-{member}" in request.form
    name_member(site().file, own_place(), member, name, replacing=replacing)
    g.grants = [each._replace(name=name) if each.member == member else each for each in g.grants]
    site().admit(browser().key, g.grants)


@pages.route("/members", methods=BOTH)
def names() -> ResponseReturnValue:
    if posted():
        with site().file.reading() as view:
            strangers = unseated(list_of(view, own_place()))
        with refusing():
            for member in own_members():
                _seat(member, seated=member not in strangers)
            return go_to("board.pile")
    with site().file.reading() as view:
        work = list_of(view, own_place())
        if work.finished:
            return go_to("board.pile")
        shown = heading(work) | {"unseated": unseated(work)}
    return page("board_members.html", **shown)

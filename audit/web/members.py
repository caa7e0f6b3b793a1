"""Who is at a board's screen. A slip opens a place on the board; the holder's name seats them."""

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from audit.names import fold
from audit.web.browsers import browser
from audit.web.pages import BOTH, go_to, page, posted, refusing, typed
from audit.web.reading_form import unit_of
from audit.web.site import site
from audit.workflow.boards import name_member
from audit.workflow.piles import BoardInRound, Pile, pile_of

pages = Blueprint("members", __name__, url_prefix="/board")


def own_place() -> BoardInRound:
    """The board comes from the sign-in alone, so no address can name another."""
    grant = g.grants[0]
    return BoardInRound(grant.ballot_set, grant.round, grant.board)


def own_members() -> list[int]:
    return [grant.member for grant in g.grants]


def unseated(pile: Pile) -> list[int]:
    """Return the places on this screen whose holder has yet to give the name that is logged there.

    Someone who picked up the other member's slip would otherwise see that member's readings, and
    be logged as them.
    """
    names = pile.desk.names
    return [
        grant.member
        for grant in g.grants
        if grant.member not in names or fold(grant.name) != fold(names[grant.member])
    ]


def heading(pile: Pile) -> dict[str, object]:
    """Return what every page of a board shows."""
    return {
        "where": f"{pile.ballot_set.name}, round {pile.round.number}",
        "board": pile.board,
        "unit": unit_of(pile.ballot_set),
        "names": dict(pile.desk.names),
        "members": own_members(),
        "double_entry": pile.double_entry,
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
            strangers = unseated(pile_of(view, own_place()))
        with refusing():
            for member in own_members():
                _seat(member, seated=member not in strangers)
            return go_to("board.pile")
    with site().file.reading() as view:
        pile = pile_of(view, own_place())
        if pile.finished:
            return go_to("board.pile")
        shown = heading(pile) | {"unseated": unseated(pile)}
    return page("board_members.html", **shown)

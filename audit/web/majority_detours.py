"""Where a page that would treat a seat as an audit of its own leads, in an audit of a majority."""

from flask import g, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.web.majority_views import area_of
from audit.web.pages import go_to, numbered, page, posted
from audit.web.site import site
from audit.workflow.sign_ins import BOARD

_SEAT = "areas.home"
_OF_A_SET = ("rounds.boards", "rounds.papers", "rounds.pull_list", "counts.tally")
_INSTEAD = {
    **dict.fromkeys(("overview.audit", "setting_up.upload"), "majority.overview"),
    **dict.fromkeys(("plans.plan", "all_rounds.plan"), "majority_rounds.plan"),
    **dict.fromkeys(("rounds.dice", "all_rounds.dice"), "majority_rounds.dice"),
    **dict.fromkeys(("overview.ballots", "overview.contest", *_OF_A_SET), _SEAT),
    "counts.pull_list": "majority.filled_list",
}


def _instead(endpoint: str) -> ResponseReturnValue | None:
    with site().file.reading() as view:
        parliament = view.audit.parliament
    if parliament is None:
        return None
    if posted():
        g.refusal = AuditError(
            "Nothing was saved. This is an audit of a majority, and that form is for another kind."
        )
    saved = request.args.get("saved")
    if endpoint != _SEAT:
        return go_to(endpoint, saved=saved)
    if saved:  # What was saved may bear on the verdict.
        return go_to("majority.overview", saved=saved)
    asked = request.view_args or {}
    seat = numbered(parliament.seats, asked["number"])
    return go_to(_SEAT, area=asked.get("area", area_of(seat).number))


def _for_a_board_passed_over() -> ResponseReturnValue | None:
    """A corrected seed may draw nothing in a seat whose boards have their slips already."""
    with site().file.reading() as view:
        seat = view.audit.sets[g.grants[0].ballot_set - 1]
        if seat.parliament is None or seat.round_numbered(g.grants[0].round):
            return None
    if posted():
        g.refusal = AuditError("That was not saved.")
    return page("majority_passed_over.html", seat=seat)


def detour() -> ResponseReturnValue | None:
    if g.role == BOARD and request.blueprint in ("board", "members"):
        return _for_a_board_passed_over()
    endpoint = _INSTEAD.get(request.endpoint or "")
    return _instead(endpoint) if endpoint and site().opened else None

"""Inviting the areas' administrators, and withdrawing their links."""

from collections.abc import Sequence

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.ledger.areas import Area
from audit.web.pages import BOTH, check_sure, go_to, hidden_number, numbered, page, posted, refusing
from audit.web.site import site
from audit.web.slips import link_for
from audit.workflow import sign_ins

pages = Blueprint("invitations", __name__, url_prefix="/invitations")


def _invited(areas: Sequence[Area]) -> list[Area]:
    """Return the areas that the form invites: one, or all that have no link."""
    standing = sign_ins.invitations(site().file)
    if "invite" in request.form:
        area = numbered(areas, hidden_number("invite"))
        if area.number in standing:
            check_sure(f"the link that {area.name} already has must stop working")
        return [area]
    if wanted := [area for area in areas if area.number not in standing]:
        return wanted
    raise AuditError(
        "Every area has a link already.", "To replace one, choose “Replace or withdraw its link”."
    )


@pages.route("", methods=BOTH)
def invitations() -> ResponseReturnValue:
    file = site().file
    with file.reading() as view:
        audit, areas = view.audit, list(view.audit.areas.values())
    if not areas:
        return go_to("overview.audit")
    if posted():
        with refusing():
            if "withdraw" in request.form:
                area = numbered(areas, hidden_number("withdraw"))
                check_sure(f"the link of {area.name} must stop working")
                sign_ins.withdraw_invitation(file, area)
                return go_to("invitations.invitations", withdrawn=area.number)
            keys = sign_ins.invite(file, _invited(areas))
            links = {area.name: link_for(key) for area, key in keys.items()}
            return page("invitation_links.html", audit=audit, links=links)
    standing = sign_ins.invitations(file)
    return page(
        "invitations.html",
        audit=audit,
        areas=areas,
        standing=standing,
        loopback=site().shared_url is None,
    )

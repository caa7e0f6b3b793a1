"""Who may reach which page, and signing in and out."""

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit import limits
from audit.errors import AuditError
from audit.web.browsers import browser
from audit.web.pages import go_to, page
from audit.web.site import site
from audit.workflow.sign_ins import ADMINISTRATOR, BOARD, OBSERVER, SECOND_READERS, joined

VISITOR = "visitor"
_ANYONE = (VISITOR, OBSERVER, BOARD, SECOND_READERS, ADMINISTRATOR)
# By module, each with a blueprint of its name. A page in any other is refused to everyone.
ALLOWED = {
    "assets": _ANYONE,
    "access": _ANYONE,
    "board": (BOARD,),
    "members": (BOARD,),
    "second_readers": (SECOND_READERS,),
    "observers": (OBSERVER, ADMINISTRATOR),
    **dict.fromkeys(("setting_up", "overview", "plans", "rounds", "counts"), (ADMINISTRATOR,)),
    **dict.fromkeys(("rulings", "differences", "log", "downloads", "settings"), (ADMINISTRATOR,)),
}
_HOMES = {
    ADMINISTRATOR: "overview.audit",
    BOARD: "board.pile",
    SECOND_READERS: "second_readers.waiting",
    OBSERVER: "observers.watch",
}
_UPLOADS = ("counts.pull_list",)
_RECORD_UPLOADS = ("setting_up.upload", "setting_up.check")
LARGEST_FORM = 500_000
LARGEST_UPLOAD = limits.INPUT_BYTES.most + LARGEST_FORM
LARGEST_WITH_RECORDS = limits.RECORD_BYTES.most + LARGEST_UPLOAD  # They go straight to disk.

pages = Blueprint("access", __name__)


def guard() -> ResponseReturnValue | None:
    """Run before all else, so that not a byte of a stranger's upload is kept."""
    if request.routing_exception:  # An unknown address, or an untrusted Host header.
        raise request.routing_exception
    if request.blueprint != "assets" and not browser().fresh:
        g.grants = site().grants_of_browser(browser().key)
        g.role = g.grants[0].role if g.grants else VISITOR
    if g.role not in ALLOWED.get(request.blueprint or "", ()):
        if g.role != VISITOR:
            abort(403)
        return page("sign_in.html", lost=request.method == "POST"), 403
    if request.endpoint in _UPLOADS:
        request.max_content_length = LARGEST_UPLOAD
    elif request.endpoint in _RECORD_UPLOADS:
        request.max_content_length = LARGEST_WITH_RECORDS
    needs_file = request.blueprint not in ("assets", "access", "setting_up")
    if needs_file and not site().opened:
        return go_to("setting_up.upload")
    return None


@pages.get("/")
def home() -> ResponseReturnValue:
    return go_to(_HOMES[g.role]) if g.grants else page("sign_in.html", lost=False)


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    # A link has it in the query, not the path, because a fault is logged with its path.
    typed = request.form.get("passphrase", request.args.get("key"))
    if typed is None:
        return page("sign_in.html", lost=False)
    found = site().grants_of_passphrase(typed)
    if not found:
        g.refusal = AuditError(
            "That passphrase or link is not known. Check it against the sheet. If it was "
            "withdrawn, or the server was started again, ask for a new one."
        )
        return page("sign_in.html", lost=False), 403
    new = found[0]
    held = any(grant._replace(name="") == new for grant in g.grants)
    if not held and (g.role, new.role) != (ADMINISTRATOR, OBSERVER):
        # A new key, so that one planted in this browser beforehand gains nothing.
        if g.grants:
            site().dismiss(browser().key)
        browser().take_key()
        site().admit(browser().key, joined(g.grants, new))
    return go_to(_HOMES[new.role])


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if g.grants:
        site().dismiss(browser().key)
    browser().take_key()
    return go_to("access.home")

"""Who may reach which page, and signing in and out."""

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit import limits
from audit.errors import AuditError
from audit.web.browsers import browser
from audit.web.majority_detours import detour
from audit.web.pages import area_in_address, go_to, page
from audit.web.site import site
from audit.workflow.sign_ins import (
    ADMINISTRATOR,
    AREA_ADMINISTRATOR,
    BOARD,
    OBSERVER,
    SECOND_READERS,
    Grant,
    area_number,
    joined,
)

VISITOR = "visitor"
_ANYONE = (VISITOR, OBSERVER, BOARD, SECOND_READERS, AREA_ADMINISTRATOR, ADMINISTRATOR)
# An area's administrator reaches only those of a module's pages whose address names that area.
_ADMINISTRATORS = (AREA_ADMINISTRATOR, ADMINISTRATOR)
# By module, each with a blueprint of its name. A page in any other is refused to everyone.
ALLOWED = {
    "assets": _ANYONE,
    "access": _ANYONE,
    "board": (BOARD,),
    "members": (BOARD,),
    "second_readers": (SECOND_READERS,),
    "observers": (OBSERVER, ADMINISTRATOR),
    **dict.fromkeys(("setting_up", "overview", "plans", "rounds", "all_rounds"), (ADMINISTRATOR,)),
    **dict.fromkeys(("differences", "downloads", "settings"), (ADMINISTRATOR,)),
    **dict.fromkeys(("invitations", "preparation"), (ADMINISTRATOR,)),
    **dict.fromkeys(("majority", "majority_rounds"), (ADMINISTRATOR,)),
    **dict.fromkeys(("areas", "area_files", "area_papers"), _ADMINISTRATORS),
    **dict.fromkeys(("counts", "rulings", "log"), _ADMINISTRATORS),
}
_HOMES = {
    ADMINISTRATOR: "overview.audit",
    BOARD: "board.pile",
    SECOND_READERS: "second_readers.waiting",
    OBSERVER: "observers.watch",
}
_UPLOADS = (
    "counts.pull_list",
    "area_papers.filled_list",
    "majority.filled_list",
)
_RECORD_UPLOADS = ("setting_up.upload", "setting_up.check", "area_files.files")
_AFTER_THE_FREEZE = (
    *("downloads.report", "downloads.report_file", "downloads.evidence"),
    *("downloads.evidence_with_records", "observers.evidence"),
    *("area_papers.report", "observers.area_report"),
)
LARGEST_FORM = 500_000
LARGEST_UPLOAD = limits.INPUT_BYTES.most + LARGEST_FORM
LARGEST_WITH_RECORDS = limits.RECORD_BYTES.most + LARGEST_UPLOAD  # They go straight to disk.

pages = Blueprint("access", __name__)


def _may_open() -> bool:
    allowed = ALLOWED.get(request.blueprint or "", ())
    if g.role == AREA_ADMINISTRATOR and allowed == _ADMINISTRATORS:
        return area_in_address() == area_number(g.grants[0])
    return g.role in allowed


def _needs_sets() -> bool:
    """Whether the page has nothing to show while the set-up is open for the areas' files."""
    return "/sets/" in str(request.url_rule) or request.endpoint in _AFTER_THE_FREEZE


def _go_home(grant: Grant) -> ResponseReturnValue:
    if grant.role == AREA_ADMINISTRATOR:
        return go_to("areas.home", area=area_number(grant))
    return go_to(_HOMES[grant.role])


def guard() -> ResponseReturnValue | None:
    """Run before all else, so that not a byte of a stranger's upload is kept."""
    if request.routing_exception:  # An unknown address, or an untrusted Host header.
        raise request.routing_exception
    if request.blueprint != "assets" and not browser().fresh:
        g.grants = site().grants_of_browser(browser().key)
        g.role = g.grants[0].role if g.grants else VISITOR
    if not _may_open():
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
    if _needs_sets() and not site().file.current().sets:
        return _go_home(g.grants[0])
    return detour()


@pages.get("/")
def home() -> ResponseReturnValue:
    return _go_home(g.grants[0]) if g.grants else page("sign_in.html", lost=False)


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
    covered = g.role == ADMINISTRATOR and new.role in (OBSERVER, AREA_ADMINISTRATOR)
    if not (held or covered):
        # A new key, so that one planted in this browser beforehand gains nothing.
        if g.grants:
            site().dismiss(browser().key)
        browser().take_key()
        site().admit(browser().key, joined(g.grants, new))
    return _go_home(new)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if g.grants:
        site().dismiss(browser().key)
    browser().take_key()
    return go_to("access.home")

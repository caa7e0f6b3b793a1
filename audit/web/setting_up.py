"""Setting up: taking the files, asking what is in doubt, and showing what was understood."""

import secrets
import threading

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from audit.contests.rankings import CLEANING
from audit.errors import AuditError
from audit.ledger.state import Audit
from audit.numerals import show_limit
from audit.readers.results.answers import EVERY_CONTEST
from audit.stats.comparison.risk import ACCOUNTS
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule
from audit.web import set_up_changes as changes
from audit.web.pages import (
    BOTH,
    Stale,
    check_sure,
    go_to,
    hidden_number,
    official,
    page,
    posted,
    refusing,
)
from audit.web.set_up_form import BOXES, FILES, RULES, SetUpForm
from audit.web.set_up_reading import HeldSetUp, Understood
from audit.web.site import site
from audit.wording import outcomes
from audit.workflow.setting_up import add_ballots, start_audit, uploads

_MOST_HELD = 4  # Each takes memory, and room on the disk.
_HOLDING = threading.Lock()
_CHANGED = "Something was changed, so nothing is saved yet. Check it once more."
_OLD_PAGE = "That page was out of date, so nothing is saved yet. Check this one."
_LOST = (
    "This server does not hold the files of that set-up, and nothing was saved. It may have been "
    "started again, or you may have reached another server. Choose the files again."
)

pages = Blueprint("setting_up", __name__, url_prefix="/set-up")


def _audit() -> Audit | None:
    return site().file.current() if site().opened else None


def _with_boxes(form: SetUpForm) -> SetUpForm:
    audit = _audit()
    rule = audit.sets[0].rule if audit and audit.sets else StoppingRule()
    return changes.with_boxes(form, show_limit(rule.limit))


def _first_form() -> SetUpForm:
    # A later page numbers its contests' boxes, and their names are not known here.
    ruled = [] if "version" in request.form else [EVERY_CONTEST]
    return _with_boxes(changes.with_rules(SetUpForm(), ruled))


def _page(template: str, given: SetUpForm, **context: object) -> ResponseReturnValue:
    menus = {
        "methods": [(name, name) for name in (*METHOD_NAMES, *ACCOUNTS)],
        "places": [(name, each.place) for name, each in CLEANING.items()],
    }
    fields = {"kinds": FILES, "boxes": BOXES, "rules": RULES}
    words = {"cleaning": CLEANING, "outcomes": outcomes}
    return page(template, audit=_audit(), given=given, **menus, **fields, **words, **context)


def _hold(held: HeldSetUp) -> str:
    by_key, key = site().uploads, secrets.token_hex(8)
    with _HOLDING:
        for old in list(by_key)[: 1 - _MOST_HELD]:
            del by_key[old]  # Its folder goes once nothing is reading it.
        by_key[key] = held
    return key


@pages.route("", methods=BOTH)
def upload() -> ResponseReturnValue:
    audit = _audit()
    if audit and not audit.sets:  # It is waiting for the areas' files.
        return go_to("overview.audit")
    form = _first_form()
    if not posted():
        return _page("set_up.html", form, notice="")
    held = HeldSetUp(form)
    _take_files(held)
    held.changed(_audit())
    return go_to("setting_up.check", key=_hold(held))


@pages.route("/<key>", methods=BOTH)
def check(key: str) -> ResponseReturnValue:
    held = site().uploads.get(key)
    if held is None:
        return _page("set_up.html", _first_form(), notice=_LOST)
    with held.lock:
        if held.saved:
            raise Stale("These ballots are set up.")
        if held.is_reading:
            if posted():
                held.notices.append("The files were still being read, so that form was not taken.")
            return page("set_up_progress.html", audit=_audit(), held=held)
        if posted():
            checked = _take_changes(held)
            if checked is None:
                return go_to("setting_up.check", key=key)
            with refusing():
                return _save(held, checked)
        found = held.understood or held.read(_audit())
        g.refusal = g.refusal or (None if found.question else found.refusal)
        return _page("set_up_check.html", held.form, held=held, found=found)


def _take_files(held: HeldSetUp) -> bool:
    try:
        return changes.take_files(held)
    except AuditError as error:  # The files before this one are kept, and so is the form.
        held.notices.append(str(error))
        return True


def _take_changes(held: HeldSetUp) -> Understood | None:
    """Apply the form. Return what was shown only if it is to be saved just so."""
    before = held.form
    shown = held.understood if hidden_number("version") == held.version else None
    held.notices = []
    held.form = _with_boxes(changes.with_choices(held, shown) if shown else before)
    if shown:
        held.form = changes.with_design(held.form, shown)
    new_files = _take_files(held)
    if not shown:
        held.notices.append(_OLD_PAGE)
    elif "start" in request.form:
        if shown.is_ready and held.form == before and not new_files:
            return shown
        held.notices.append(_CHANGED)
    elif shown.question and held.form == before and not new_files:
        held.notices.append("Choose an answer.")
    elif held.form.of_a_majority:
        if shown.parties and not held.form.parties and not new_files:
            held.notices.append("Tick at least one party.")
    elif len(shown.offered) > 1 and not held.form.targets and not new_files:
        held.notices.append("Tick at least one target.")
    held.changed(_audit())
    return None


def _save(held: HeldSetUp, checked: Understood) -> ResponseReturnValue:
    draft, earlier = checked.draft, _audit()
    if draft and draft.majority:
        check_sure("the number of seats is right")
    elif checked.has_areas and "areas-are-right" not in request.form:
        raise AuditError("Check the areas, and tick the box that says that they are right.")
    if earlier and (draft is None or draft.data.set == 1):
        raise AuditError("An audit was set up meanwhile. Check again, to add these ballots to it.")
    if checked.left_open:
        uploads.leave_open(site().path, checked.left_open.request, official())
    elif draft and earlier:
        add_ballots(site().file, draft, official())
    elif draft:
        start_audit(site().path, draft, official())
    held.saved, held.understood = True, None
    held.files.discard()
    audit = site().file.current()
    if draft and len(draft.sets) == 1:
        return go_to("overview.ballots", number=len(audit.sets), saved=len(audit.events))
    return go_to("overview.audit", saved=len(audit.events))

"""Setting up: taking the files, asking what is in doubt, and showing what was understood."""

import secrets
import threading

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.ledger.state import Audit
from audit.numerals import show_limit
from audit.stats.comparison.risk import ACCOUNTS
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule
from audit.web import set_up_changes as changes
from audit.web.pages import BOTH, Stale, go_to, hidden_number, official, page, posted, refusing
from audit.web.set_up_form import BOXES, FILES, SetUpForm
from audit.web.set_up_reading import HeldSetUp
from audit.web.site import site
from audit.wording import outcomes
from audit.workflow.setting_up import Draft, add_ballots, start_audit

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


def _page(template: str, given: SetUpForm, **context: object) -> ResponseReturnValue:
    methods = [(name, name) for name in (*METHOD_NAMES, *ACCOUNTS)]
    return page(template, audit=_audit(), given=given, methods=methods, kinds=FILES, **context)


def _hold(held: HeldSetUp) -> str:
    uploads, key = site().uploads, secrets.token_hex(8)
    with _HOLDING:
        for old in list(uploads)[: 1 - _MOST_HELD]:
            del uploads[old]  # Its folder goes once nothing is reading it.
        uploads[key] = held
    return key


@pages.route("", methods=BOTH)
def upload() -> ResponseReturnValue:
    form = _with_boxes(SetUpForm())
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
        return _page("set_up.html", _with_boxes(SetUpForm()), notice=_LOST)
    with held.lock:
        if held.saved:
            raise Stale("These ballots are set up.")
        if held.is_reading:
            if posted():
                held.notices.append("The files were still being read, so that form was not taken.")
            return page("set_up_progress.html", audit=_audit(), held=held)
        if posted():
            draft = _take_changes(held)
            if draft is None:
                return go_to("setting_up.check", key=key)
            with refusing():
                return _save(held, draft)
        found = held.understood or held.read(_audit())
        g.refusal = g.refusal or (None if found.question else found.refusal)
        shown = {"held": held, "found": found, "places": (*FILES, *BOXES), "outcomes": outcomes}
        return _page("set_up_check.html", held.form, **shown)


def _take_files(held: HeldSetUp) -> bool:
    try:
        return changes.take_files(held)
    except AuditError as error:  # The files before this one are kept, and so is the form.
        held.notices.append(str(error))
        return True


def _take_changes(held: HeldSetUp) -> Draft | None:
    """Apply the form. Return the draft only if it is to be saved, just as it was shown."""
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
        if shown.draft and held.form == before and not new_files:
            return shown.draft
        held.notices.append(_CHANGED)
    elif shown.question and held.form == before and not new_files:
        held.notices.append("Choose an answer.")
    elif len(shown.offered) > 1 and not held.form.targets and not new_files:
        held.notices.append("Tick at least one target.")
    held.changed(_audit())
    return None


def _save(held: HeldSetUp, draft: Draft) -> ResponseReturnValue:
    if not site().opened:
        start_audit(site().path, draft, official())
    elif draft.data.set == 1:
        raise AuditError("An audit was set up meanwhile. Check again, to add these ballots to it.")
    else:
        add_ballots(site().file, draft, official())
    held.saved, held.understood = True, None
    held.files.discard()
    audit = site().file.current()
    return go_to("overview.ballots", number=len(audit.sets), saved=len(audit.events))

"""Double entry, the observers' page, and the administrator's own sign-in."""

from collections.abc import Callable

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from audit.ledger.chain import Event
from audit.ledger.events import Setting, SettingName
from audit.ledger.rules.room import LONGEST_NAME
from audit.ledger.state import Audit
from audit.web.browsers import browser
from audit.web.pages import (
    BOTH,
    check_sure,
    go_to,
    official,
    page,
    posted,
    refusing,
    typed,
    unless_since,
)
from audit.web.site import site
from audit.web.slips import link_for, slip
from audit.workflow import sign_ins
from audit.workflow.audit_file import author
from audit.workflow.boards import change_settings
from audit.workflow.sign_ins import ADMINISTRATOR, OBSERVER, Grant

pages = Blueprint("settings", __name__, url_prefix="/settings")


def _changes(setting: SettingName) -> Callable[[Audit, Event], bool]:
    return lambda _, event: isinstance(event.data, Setting) and event.data.setting == setting


def _show(**shown_once: object) -> ResponseReturnValue:
    with site().file.snapshot() as view:
        audit = view.audit
        return page("settings.html", audit=audit, official=author(official()), **shown_once)


@pages.route("", methods=BOTH)
def settings() -> ResponseReturnValue:
    if not posted():
        return _show()
    if "double-entry" in request.form:
        with unless_since(_changes("double_entry")):
            change_settings(site().file, double_entry=typed("double-entry") == "on", by=official())
    else:
        name = " ".join(typed("name").split())[:LONGEST_NAME]
        site().admit(browser().key, [Grant(ADMINISTRATOR, name=name)])
    return go_to("settings.settings")


@pages.post("/observers")
def observers() -> ResponseReturnValue:
    on = typed("observers") == "on"
    with refusing(), unless_since(_changes("observers")):
        if not on:
            check_sure("the observers must be signed out")
        change_settings(site().file, observers=on, by=official())
    if g.refusal:
        return go_to("settings.settings")
    if on:
        passphrase = sign_ins.issue_to_observers(site().file)
        return _show(slip=slip("Observers", passphrase), observers_link=link_for(passphrase))
    sign_ins.revoke(site().file, role=OBSERVER)
    return go_to("settings.settings")


@pages.post("/administrators")
def administrators() -> ResponseReturnValue:
    """Sign out every other administrator's browser, and replace the link."""
    with refusing():
        check_sure("the other administrators must be signed out")
    if g.refusal:
        return go_to("settings.settings")
    key = site().new_link_key()
    sign_ins.revoke(site().file, role=ADMINISTRATOR)
    site().admit(browser().key, g.grants)
    return _show(link=link_for(key))

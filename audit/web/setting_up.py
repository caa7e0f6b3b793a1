"""Uploading results and manifests, settling their columns, and checking what was understood."""

import secrets
import threading
from dataclasses import replace

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from audit.advice import Field
from audit.errors import AuditError
from audit.ledger.state import Audit
from audit.readers.sources import Source, unpack
from audit.readers.tables.columns import MANIFEST_ROLES, RESULT_ROLES
from audit.stats.stopping_rule import METHOD_NAMES
from audit.web.pages import (
    BOTH,
    Stale,
    go_to,
    hidden_number,
    official,
    page,
    posted,
    refusing,
    typed,
    typed_lines,
)
from audit.web.site import site
from audit.web.uploads import Rules, SetUpForm, Upload
from audit.wording import outcomes
from audit.workflow.setting_up import add_ballots, start_audit

_MOST_UPLOADS = 4  # Each is held in memory.
_ONE_AT_A_TIME = threading.Lock()

pages = Blueprint("setting_up", __name__, url_prefix="/set-up")


def _audit() -> Audit | None:
    return site().file.current() if site().opened else None


def _files(field: str) -> list[Source]:
    sent = [Source(f.filename, f.read()) for f in request.files.getlist(field) if f.filename]
    # A browser sends files in no set order, and the order numbers the ballots.
    return unpack(sorted(sent, key=lambda source: source.name))


def _with_fields(given: SetUpForm) -> SetUpForm:
    return replace(
        given,
        reported=typed_lines("reported"),
        winners=typed_lines("winner"),
        polls=typed_lines("polls"),
        **{
            field: typed(field) or None  # type: ignore[arg-type]
            for field in (
                "ballots",
                "risk_limit",
                "method",
                "prior",
                "forecast",
                "name",
                "set_name",
            )
        },
    )


@pages.route("", methods=BOTH)
def upload() -> ResponseReturnValue:
    if posted():
        with refusing(), _ONE_AT_A_TIME:
            given = _with_fields(
                SetUpForm(results=_files("results"), manifests=_files("manifests"))
            )
            if not (given.results or given.reported or given.winners):
                raise AuditError("Choose a results file, or type the reported totals.")
            uploads, key = site().uploads, secrets.token_hex(8)
            for old in list(uploads)[: 1 - _MOST_UPLOADS]:
                del uploads[old]
            uploads[key] = Upload(given)
            uploads[key].read(_audit())
            return go_to("setting_up.check", key=key)
    return page(
        "set_up.html", audit=_audit(), given=_with_fields(SetUpForm()), methods=METHOD_NAMES
    )


def _as_sent(held: Upload) -> tuple[SetUpForm, dict[str, Rules]]:
    """Return the set-up with the form's changes. The form names most things by their number."""
    form, given = request.form, _with_fields(held.request)
    kept = form.getlist("keep-answer", type=int)
    answers = [use for i, use in enumerate(given.answers) if i in kept]
    if held.doubt:
        picked = form.getlist("doubt", type=int)
        answers += [each.given for i, each in enumerate(held.doubt.answers) if i in picked]
    if typed("header"):
        answers.append(Field.COLUMN(f"{typed('role')}={typed('header')}"))
    given = replace(given, answers=tuple(answers))
    if len(held.reported) > 1:
        targets, observed = (set(form.getlist(f, type=int)) for f in ("target", "observed"))
        given = replace(
            given,
            contests=[c.name for i, c in enumerate(held.reported) if i in targets],
            observed=[c.name for i, c in enumerate(held.reported) if i in observed - targets],
        )
    rules = {
        name: Rules(typed(f"seats-{i}"), typed(f"votes-{i}"), typed(f"threshold-{i}"))
        for i, name in enumerate(held.chosen)
    }
    return given, {name: rule for name, rule in rules.items() if rule != Rules()}


def _save(held: Upload) -> ResponseReturnValue:
    assert held.draft
    if not site().opened:
        start_audit(site().path, held.draft, official())
    elif held.draft.data.set == 1:
        raise AuditError("An audit was set up meanwhile. Check again, to add these ballots to it.")
    else:
        add_ballots(site().file, held.draft, official())
    held.saved, held.request, held.draft = True, SetUpForm(), None
    audit = site().file.current()
    return go_to("overview.ballots", number=len(audit.sets), saved=len(audit.events))


@pages.route("/<key>", methods=BOTH)
def check(key: str) -> ResponseReturnValue:
    with _ONE_AT_A_TIME:
        held = site().uploads.get(key)
        if held is None:
            return go_to("setting_up.upload", lost=1)
        if held.saved:
            raise Stale("These ballots are set up.")
        if posted() and hidden_number("version") == held.version:
            sent = _as_sent(held)
            if "start" in request.form and held.draft and sent == (held.request, held.rules):
                with refusing():
                    return _save(held)
            else:
                held.request, held.rules = sent
                held.read(_audit())
        if posted() and not g.refusal:
            return go_to(
                "setting_up.check", key=key, changed=1 if "start" in request.form else None
            )
        g.refusal = g.refusal or (None if held.doubt else held.refusal)
        return page(
            "set_up_check.html",
            audit=_audit(),
            held=held,
            given=held.request,
            methods=METHOD_NAMES,
            roles={**MANIFEST_ROLES, **RESULT_ROLES},
            outcomes=outcomes,
            no_rules=Rules(),
        )

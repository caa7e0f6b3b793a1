"""The observers' page and their evidence. Both are made from the public part of the log."""

import threading
from collections.abc import Callable

from flask import Blueprint, Response, abort, g, render_template
from markupsafe import Markup

from audit.findings.figures import all_figures
from audit.ledger import events
from audit.ledger.state import Audit
from audit.reports.contest_view import ContestView
from audit.web.downloads import attachment
from audit.web.pages import page
from audit.web.site import site
from audit.workflow.audit_file import View
from audit.workflow.observing import public_length, public_steps, public_view
from audit.workflow.publishing import zipped_evidence
from audit.workflow.sign_ins import OBSERVER

_MOST_CHARTED = 3
_MAKING = threading.Lock()
# Another set's dice may be rolled while a round is being read. These steps say nothing of a vote.
_DICE_STEPS = (events.OpenRound, events.Seed, events.Cancel)

pages = Blueprint("observers", __name__, url_prefix="/observers")


def _check_on(audit: Audit) -> None:
    if g.role == OBSERVER and not audit.room.observers:
        abort(403)


def _published(name: str, make: Callable[[View], bytes]) -> bytes:
    """A room full of observers asks at once, and one copy serves them all."""
    with site().file.reading() as view:
        _check_on(view.audit)
        head = view.audit.events[public_length(view.audit) - 1].hash
    with _MAKING:
        kept = site().published
        if name not in kept or kept[name][0] != head:
            with public_view(site().file) as public:
                kept[name] = public.audit.head, make(public)
        return kept[name][1]


def _findings(public: View) -> bytes:
    figures = all_figures(public.audit)
    return render_template(
        "web/watch_findings.html",
        audit=public.audit,
        views=[ContestView(each, len(figures) <= _MOST_CHARTED) for each in figures],
        steps=public_steps(public.audit),
    ).encode()


@pages.get("")
def watch() -> Response:
    findings = Markup(_published("findings", _findings).decode())
    with site().file.reading() as view:  # Each observer asks every few seconds: too many to copy.
        held_back = view.audit.events[public_length(view.audit) :]
    return page(
        "watch.html",
        audit=view.audit,  # Only for its names, which never change.
        findings=findings,
        held_back=bool(held_back),
        later_steps=[event for event in held_back if isinstance(event.data, _DICE_STEPS)],
    )


@pages.get("/evidence.zip")
def evidence() -> Response:
    return attachment(_published("evidence", zipped_evidence), "evidence.zip")

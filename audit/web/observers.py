"""The observers' page: closed rounds, fingerprints and the evidence, and nothing to change."""

import threading

from flask import Blueprint, Response, abort, g

from audit.findings.figures import all_figures
from audit.ledger.state import Audit
from audit.reports.contest_view import ContestView
from audit.web.downloads import attachment, zipped
from audit.web.pages import page
from audit.web.site import site
from audit.workflow.observing import public_length, public_steps, public_view
from audit.workflow.publishing import evidence_in
from audit.workflow.sign_ins import OBSERVER

_MOST_CHARTED = 3
_PACKING = threading.Lock()

pages = Blueprint("observers", __name__, url_prefix="/observers")


def _check_on(audit: Audit) -> None:
    if g.role == OBSERVER and not audit.room.observers:
        abort(403)


@pages.get("")
def watch() -> Response:
    with site().file.reading() as view:
        audit = view.audit
        _check_on(audit)
        figures = all_figures(audit)
        return page(
            "watch.html",
            audit=audit,
            views=[ContestView(each, len(figures) <= _MOST_CHARTED) for each in figures],
            steps=public_steps(audit),
            length=public_length(audit),
        )


@pages.get("/evidence.zip")
def evidence() -> Response:
    with site().file.reading() as view:
        audit = view.audit
        _check_on(audit)
        head = audit.events[public_length(audit) - 1].hash
    with _PACKING:  # A room full of observers asks at once, and one copy serves them all.
        if site().evidence[0] != head:
            with public_view(site().file) as public:
                site().evidence = public.audit.head, zipped(evidence_in(public))
        return attachment(site().evidence[1], "evidence.zip")

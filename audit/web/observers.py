"""The observers' page and their evidence. Both are made from the public part of the log."""

import threading
from collections.abc import Callable

from flask import Blueprint, Response, abort, g, render_template
from markupsafe import Markup

from audit.findings.areas import area_progress
from audit.findings.figures import all_figures
from audit.findings.majority import MajorityFigures
from audit.ledger.state import Audit
from audit.reports.area_report import render_area_report
from audit.reports.contest_view import ContestView
from audit.web.downloads import attachment, document
from audit.web.majority_views import OF_EACH_SEAT, closed_differences, findings_shown, seats_drawn
from audit.web.pages import own_area, page
from audit.web.progress import progress_in
from audit.web.site import site
from audit.workflow.audit_file import View
from audit.workflow.observing import public_length, public_steps, public_view
from audit.workflow.publishing import zipped_evidence
from audit.workflow.sign_ins import OBSERVER

_MOST_CHARTED = 3
_MAKING, _COUNTING = threading.Lock(), threading.Lock()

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
    if parliament := public.audit.parliament:
        steps = [e for e in public_steps(public.audit) if not isinstance(e.data, OF_EACH_SEAT)]
        majority = MajorityFigures(parliament)
        shown = findings_shown(majority) | {"differences": closed_differences(public, majority)}
        return render_template(
            "web/majority_watch.html", audit=public.audit, steps=steps, **shown
        ).encode()
    figures = all_figures(public.audit)
    return render_template(
        "web/watch_findings.html",
        audit=public.audit,
        views=[ContestView(each, len(figures) <= _MOST_CHARTED) for each in figures],
        steps=public_steps(public.audit),
    ).encode()


def _area_table(view: View) -> str:
    if parliament := view.audit.parliament:
        drawn = seats_drawn(view, parliament.open_round)
        return render_template("web/majority_watch_seats.html", drawn=drawn)
    areas = area_progress(view.audit, view.all_pulls())
    return render_template("web/watch_areas.html", audit=view.audit, areas=areas)


def _areas() -> Markup:
    """Return how far each area has got. That is as it stands, since it gives away no mark."""
    with site().file.reading() as view:
        if len(view.audit.areas) < 2:
            return Markup()
        head = view.audit.head
    with _COUNTING:
        kept = site().published
        if "areas" not in kept or kept["areas"][0] != head:
            with site().file.snapshot() as view:
                kept["areas"] = view.audit.head, _area_table(view).encode()
        return Markup(kept["areas"][1].decode())


@pages.get("/areas/<int:area>")
def watch_area(area: int) -> Response:
    with site().snapshot_in_turn() as view:
        _check_on(view.audit)
        own = own_area(view.audit)
        return page("watch_area.html", audit=view.audit, area=own, progress=progress_in(view, own))


def _area_report(public: View) -> bytes:
    return render_area_report(public.audit, own_area(public.audit), public.all_pulls()).encode()


@pages.get("/areas/<int:area>/report")
def area_report(area: int) -> Response:
    return document(_published(f"area {area}", _area_report).decode())


@pages.get("")
def watch() -> Response:
    findings = Markup(_published("findings", _findings).decode())
    with site().file.reading() as view:  # Each observer asks every few seconds: too many to copy.
        held_back = public_length(view.audit) < len(view.audit.events)
    return page(
        "watch.html",
        audit=view.audit,  # Only for its names, which never change.
        findings=findings,
        areas=_areas(),
        held_back=held_back,
    )


@pages.get("/evidence.zip")
def evidence() -> Response:
    return attachment(_published("evidence", zipped_evidence), "evidence.zip")

"""What the pages share: rendering, refusals, and the guard against a form that is out of date."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from flask import Response, abort, g, make_response, redirect, render_template, request, url_for
from werkzeug import Response as Redirect

from audit.contests.contest import Contest
from audit.errors import AuditError, Unavailable
from audit.ledger import events
from audit.ledger.areas import Area
from audit.ledger.chain import Event
from audit.ledger.state import Audit, BallotSet
from audit.readers.amounts import parse_whole
from audit.web.site import site
from audit.wording.history import describe_in
from audit.workflow.area_history import bears_on_area

T = TypeVar("T")
BOTH = ["GET", "POST"]


class Stale(Exception):
    """The audit has changed, since a form was shown, in a way that bears on that form."""


def page(template: str, **context: Any) -> Response:
    html = render_template(f"web/{template}", **context)
    if g.refusal:
        return make_response(html, 409 if g.stale else 422)
    return make_response(html)


def go_to(endpoint: str, **values: Any) -> Redirect:
    address = url_for(endpoint, **values)
    if g.refusal:  # The form's page has gone, and a redirection would lose the refusal.
        return page("refused.html", address=address)
    return redirect(address, 303)


def saved(number: int, event: Event) -> Redirect:
    """Go to a set's page, or the area's, which says what was saved."""
    if area := area_in_address():
        return go_to("areas.home", area=area, saved=event.number)
    return go_to("overview.ballots", number=number, saved=event.number)


def posted() -> bool:
    return request.method == "POST"


@contextmanager
def refusing() -> Iterator[None]:
    """Keep a refusal, to be shown above the form with what was typed still in it."""
    try:
        yield
    except Unavailable:
        raise  # A refused form says that nothing was saved, which may be untrue.
    except AuditError as error:
        g.refusal = error


@contextmanager
def keeping_figures() -> Iterator[None]:
    """Like `refusing`, but an out-of-date form comes back too, since it is slow to type again."""
    with refusing():
        try:
            yield
        except Stale as error:
            g.stale = True
            raise AuditError(
                f"This was not saved, because something changed after you opened it. {error}",
                "If your figures are there already, you have nothing more to do. If the seed or "
                "the boards have changed, papers that were printed earlier list the wrong ballots.",
            ) from error


def typed(field: str) -> str:
    return request.form.get(field, "").strip()


def typed_lines(field: str) -> list[str]:
    return [line.strip() for line in typed(field).splitlines() if line.strip()]


def typed_count(field: str, label: str) -> int:
    if count := parse_whole(typed(field), label):
        return count
    raise AuditError(f"{label}: give a number of at least 1.")


def typed_count_if_any(field: str, label: str) -> int | None:
    return typed_count(field, label) if typed(field) else None


def check_sure(what: str) -> None:
    if "sure" not in request.form:
        raise AuditError(f"Tick the box, to show that {what}.")


def hidden_number(field: str) -> int:
    number = request.form.get(field, type=int)
    if number is None or number < 0:
        abort(400)
    return number


def numbered(things: Sequence[T], number: int) -> T:
    if not 1 <= number <= len(things):
        abort(404)
    return things[number - 1]


def area_in_address() -> int | None:
    """Return the number of the area to which this page keeps, if it keeps to one."""
    number: int | None = (request.view_args or {}).get("area")
    return number


def area_asked(audit: Audit) -> Area | None:
    number = area_in_address()
    return None if number is None else numbered(list(audit.areas.values()), number)


def own_area(audit: Audit) -> Area:
    return area_asked(audit) or abort(404)


def may_show(audit: Audit, event: Event) -> bool:
    """A page that keeps to one area shows no entry of another."""
    area = area_asked(audit)
    return area is None or bears_on_area(site().file.view_of(audit), area, event)


def contest_at(audit: Audit, number: int, place: int) -> tuple[BallotSet, Contest]:
    ballot_set = numbered(audit.sets, number)
    return ballot_set, numbered(list(ballot_set.contests.values()), place)


def places_of(ballot_set: BallotSet) -> dict[str, int]:
    """Return the number by which an address names each contest."""
    return {name: place for place, name in enumerate(ballot_set.contests, 1)}


def official() -> str | None:
    """Return the administrator's name for the log."""
    name: str = g.grants[0].name
    return name or site().by


def _in_words(audit: Audit, event: Event) -> str:
    what = f": {describe_in(audit, event)}" if may_show(audit, event) else ""
    return f"Entry {event.number}{what}."


@contextmanager
def unless_since(bears_on: Callable[[Audit, Event], bool]) -> Iterator[Audit]:
    """Hold the audit for a form's work, unless the form came twice or from a tab left open."""

    def check(audit: Audit) -> None:
        seen = hidden_number("checked_to" if "checked_to" in request.form else "as_of")
        if since := [event for event in audit.events[seen:] if bears_on(audit, event)]:
            raise Stale(" ".join(_in_words(audit, event) for event in since))

    with site().file.provided(check) as view:
        yield view.audit


def in_set(number: int, *kinds: str) -> Callable[[Audit, Event], bool]:
    return lambda _, event: (
        event.kind in kinds and isinstance(event.data, events.InSet) and event.data.set == number
    )

"""The pages of those who read a ballot again. They see neither its record nor its first reading."""

from collections.abc import Mapping

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from audit.contests.marks import Read
from audit.errors import AuditError
from audit.ledger.pulling import Pull
from audit.ledger.room import MEMBERS
from audit.ledger.rounds import Round
from audit.ledger.rules.comparing import check_second_readers
from audit.ledger.rules.recording import marks_from
from audit.ledger.state import BallotSet
from audit.names import fold
from audit.web.pages import BOTH, go_to, page, posted, refusing, typed
from audit.web.reading_form import reading_form
from audit.web.site import site
from audit.wording.outcomes import unit_names
from audit.workflow.audit_file import View
from audit.workflow.second_readings import enter_second_reading

pages = Blueprint("second_readers", __name__, url_prefix="/second-reading")


def _own_round(view: View) -> tuple[BallotSet, Round]:
    ballot_set = view.audit.sets[g.grants[0].ballot_set - 1]
    read = ballot_set.round_numbered(g.grants[0].round)
    assert read is not None  # Only a closed round has second readings, and it is never dropped.
    return ballot_set, read


def _waiting(view: View) -> dict[int, Pull]:
    ballot_set, read = _own_round(view)
    pulls, ordered = view.pulls(ballot_set, read), ballot_set.second_readings
    return {d: pulls[d] for d, each in ordered.items() if d in pulls and each.marks is None}


def _heading(view: View) -> dict[str, object]:
    ballot_set, read = _own_round(view)
    return {"where": f"{ballot_set.title}, round {read.number}", "unit": unit_names(ballot_set)}


def _places(view: View) -> tuple[int, ...]:
    return MEMBERS if view.audit.room.double_entry else MEMBERS[:1]


def _readers_sent(view: View, draw: int) -> list[str]:
    readers = [typed(f"name-{place}") for place in _places(view)]
    if len(set(map(fold, readers))) < len(readers):
        raise AuditError("Two people read it together.", "Give both names.")
    check_second_readers(view.audit, _own_round(view)[0], draw, readers)
    return readers


@pages.get("")
def waiting() -> ResponseReturnValue:
    with site().file.reading() as view:
        shown = _heading(view) | {"pulls": list(_waiting(view).values())}
    return page("second_list.html", **shown)


@pages.route("/<int:draw>", methods=BOTH)
def reading(draw: int) -> ResponseReturnValue:
    """There is no third reading, so the readers are shown what they entered before it is saved."""
    to_review: Mapping[str, Read] = {}
    with site().file.reading() as view:
        ballot_set, read = _own_round(view)
        if (pull := _waiting(view).get(draw)) is None:
            if posted():
                g.refusal = AuditError(f"Draw {draw} does not wait for a second reading.")
            return go_to("second_readers.waiting")
        form = reading_form(ballot_set, list(read.marks_on(draw)), pull)
        if posted():
            with refusing():
                readers = _readers_sent(view, draw)
                to_review = marks_from(ballot_set, read, form.read(view))
                if request.form.get("reviewed") == ascii(to_review):
                    file, name = site().file, ballot_set.name
                    enter_second_reading(file, draw, to_review, readers, set_name=name)
                    return go_to("second_readers.waiting", saved=draw)
        sheet = form.as_sent() if posted() else form.showing_mixed(view, read.marks_on(draw))
        shown = _heading(view) | {"places": _places(view), "reviewed": ascii(to_review)}
    return page("second_reading.html", sheet=sheet, to_review=to_review, **shown)

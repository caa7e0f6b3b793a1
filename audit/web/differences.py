"""Where the paper differs from its record in a closed round, and what is done about it."""

from collections.abc import Iterable
from typing import NamedTuple

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.findings.differences import RecordDifference, differences_of
from audit.findings.figures import Figures, figures_of
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.pulling import Pull
from audit.ledger.state import Audit, BallotSet
from audit.web.pages import (
    BOTH,
    check_sure,
    numbered,
    official,
    page,
    posted,
    refusing,
    saved,
    typed,
    unless_since,
)
from audit.web.site import site
from audit.web.slips import second_reading_slip
from audit.workflow import sign_ins
from audit.workflow.audit_file import View
from audit.workflow.second_readings import note_cause, order_second_reading

pages = Blueprint("differences", __name__, url_prefix="/sets/<int:number>/differences")


class PlacedDifference(NamedTuple):
    pull: Pull
    difference: RecordDifference
    ballot_set: BallotSet


def placed_differences(view: View, figures: Iterable[Figures]) -> list[PlacedDifference]:
    """Return the differences, with those that count against the outcome first."""
    placed = [
        PlacedDifference(
            view.pulls(each.ballot_set, found.round)[found.draw], found, each.ballot_set
        )
        for each in figures
        for found in differences_of(each)
    ]
    return sorted(placed, key=lambda each: (not each.difference.overstates, each.pull.draw))


def _send_for_second_reading(number: int, draw: int) -> ResponseReturnValue:
    """Order the reading, or else replace its slip, which cannot be shown twice."""
    file = site().file
    with file.reading() as view:
        ballot_set = numbered(view.audit.sets, number)
        read = ballot_set.round_of(draw) or abort(404)
        ordered = ballot_set.second_readings.get(draw)
        if ordered and ordered.marks is None:
            if "new-slip" not in request.form:  # The order itself, sent again.
                raise AuditError("This second reading has been ordered already.")
            check_sure("the earlier slips must stop working")
            sign_ins.revoke(
                file, role=sign_ins.SECOND_READERS, ballot_set=number, round=read.number
            )
        else:
            check_sure("you accept whatever the new readers find")
            order_second_reading(file, draw, set_name=ballot_set.name, by=official())
        passphrase = sign_ins.issue_to_second_readers(file, number, read.number)
    with file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        read = ballot_set.round_of(draw) or abort(404)
        return page(
            "second_slip.html",
            audit=view.audit,
            ballot_set=ballot_set,
            pull=view.pulls(ballot_set, read)[draw],
            slip=second_reading_slip(ballot_set, read, passphrase),
        )


@pages.route("/<int:draw>", methods=BOTH)
def difference(number: int, draw: int) -> ResponseReturnValue:
    def same_cause(_: Audit, event: Event) -> bool:
        data = event.data
        return isinstance(data, events.Cause) and (data.set, data.draw) == (number, draw)

    if posted():
        with refusing():
            if "read-again" in request.form:
                return _send_for_second_reading(number, draw)
            with unless_since(same_cause) as audit:
                name = numbered(audit.sets, number).name
                noted = note_cause(site().file, draw, typed("cause"), set_name=name, by=official())
            return saved(number, noted)
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        placed = placed_differences(view, figures_of(ballot_set))
        own = [each for each in placed if each.pull.draw == draw] or abort(404)
        return page(
            "difference.html",
            audit=view.audit,
            ballot_set=ballot_set,
            pull=own[0].pull,
            differences=own,
            second=ballot_set.second_readings.get(draw),
        )

"""The log, and the form to correct or void one of its entries."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry, Entry, HandCount, RoundEntry, TallyEntry
from audit.ledger.state import Audit
from audit.web.counts_form import (
    CountBox,
    counts_sent,
    counts_typed,
    hand_count_boxes,
    hand_count_fields,
    tally_boxes,
    tally_fields,
)
from audit.web.majority_rounds import national_seed_may_change
from audit.web.majority_views import OF_EACH_SEAT
from audit.web.pages import (
    BOTH,
    area_in_address,
    keeping_figures,
    may_show,
    numbered,
    official,
    page,
    posted,
    saved,
    typed,
    typed_count,
    unless_since,
)
from audit.web.rounds import seed_may_change
from audit.web.rulings import awaits_second_reading
from audit.web.site import site
from audit.wording.history import about_draw
from audit.workflow import correcting
from audit.workflow.audit_file import View

_PAGE = 200  # Entries of the log.
_ROUTINE = (events.MemberReading, events.Ballot, events.Member, events.Signature)

pages = Blueprint("log", __name__)


class CorrectionForm(NamedTuple):
    kind: Literal["ballot", "tally", "hand-count", "seed"]
    boxes: list[CountBox]
    values: dict[str, str]


def _boxes(found: TallyEntry | HandCount) -> list[CountBox]:
    contest = found.ballot_set.contests[found.contest]
    return tally_boxes(contest) if isinstance(found, TallyEntry) else hand_count_boxes(contest)


def _form_for(found: Entry | None) -> CorrectionForm | None:
    if found is None or found.voided:
        return None
    if isinstance(found, BallotEntry):
        return CorrectionForm("ballot", [], {}) if found.marks else None
    if isinstance(found, TallyEntry):
        contest = found.ballot_set.contests[found.contest]
        return CorrectionForm("tally", _boxes(found), tally_fields(contest, found.counts))
    if isinstance(found, HandCount):
        contest = found.ballot_set.contests[found.contest]
        values = hand_count_fields(contest, found.count)
        return CorrectionForm("hand-count", _boxes(found), values)
    if isinstance(found, RoundEntry) and _seed_may_change(found) and not area_in_address():
        return CorrectionForm("seed", [], {})
    return None


def _seed_may_change(found: RoundEntry) -> bool:
    if parliament := found.ballot_set.parliament:
        return national_seed_may_change(parliament.rounds[found.round.number - 1])
    return seed_may_change(found.round)


def _may_be_voided(found: Entry | None) -> bool:
    if isinstance(found, BallotEntry) and awaits_second_reading(found.ballot_set, found.draw):
        return False
    if not isinstance(found, TallyEntry | BallotEntry):
        return isinstance(found, HandCount)
    last = found.round.number == len((found.ballot_set.parliament or found.ballot_set).rounds)
    return last and (found.ballot_set.seeded or not found.round.closed)


def _changes(found: Entry | None, audit: Audit, event: Event) -> bool:
    return isinstance(event.data, events.Change) and audit.entries[event.data.entry] is found


def _correct(found: Entry, number: int) -> Event:
    file, reason = site().file, typed("reason")
    if "void" in request.form:
        return correcting.void(file, number, typed("void-reason"), by=official())
    if isinstance(found, TallyEntry):
        counts = counts_sent(_boxes(found))
        return correcting.correct(file, number, reason, counts, by=official())
    if isinstance(found, HandCount):
        counts = counts_sent(_boxes(found))
        ballots = typed_count("ballots", "Ballots")
        return correcting.correct(file, number, reason, counts, ballots=ballots, by=official())
    stated = "none-pulled" in request.form
    return correcting.correct_seed(
        file, number, reason, typed("seed"), none_pulled=stated, by=official()
    )


def _event_at(audit: Audit, number: int) -> Event:
    event = numbered(audit.events, number)
    return event if may_show(audit, event) else abort(404)


@pages.route("/log/<int:number>", methods=BOTH)
@pages.route("/areas/<int:area>/log/<int:number>", methods=BOTH)
def entry(number: int, area: int | None = None) -> ResponseReturnValue:
    def same_entry(audit: Audit, event: Event) -> bool:
        return _changes(audit.entries.get(number), audit, event)

    if posted():
        with keeping_figures(), unless_since(same_entry) as audit:
            changed = audit.entries.get(_event_at(audit, number).number) or abort(404)
            if area and not isinstance(changed, TallyEntry | BallotEntry | HandCount):
                abort(403)  # A round's size and seed are the state's.
            return saved(changed.ballot_set.number, _correct(changed, number))
    with site().file.snapshot() as view:
        audit = view.audit
        event, found = _event_at(audit, number), audit.entries.get(number)
        form = _form_for(found)
        if isinstance(found, TallyEntry | HandCount):
            g.unsaved = counts_typed(_boxes(found))
        if form and posted() and "void" not in request.form:
            form = form._replace(values=request.form.to_dict())
        return page(
            "entry.html",
            audit=audit,
            event=event,
            found=found,
            correction=form,
            voidable=form is not None and _may_be_voided(found),
            changes=list(filter(partial(_changes, found, audit), audit.events[number:])),
        )


def _tallies_with(view: View, draw: int) -> Iterator[Event]:
    """Yield the tallies that count a ballot, which do not name it, and the changes to them."""
    for ballot_set in view.audit.sets:
        if read := ballot_set.round_of(draw):
            pull = view.pulls(ballot_set, read).get(draw)
            for tally in ballot_set.tallies:
                if tally.round is read and (pull is None or pull.board == tally.board):
                    yield view.audit.events[tally.number - 1]
                    yield from filter(partial(_changes, tally, view.audit), view.audit.events)


@pages.get("/log")
@pages.get("/areas/<int:area>/log")
def entries(area: int | None = None) -> ResponseReturnValue:
    draw, before = (request.args.get(field, type=int) for field in ("draw", "before"))
    with site().file.snapshot() as view:
        audit = view.audit
        if draw:
            found = [*about_draw(audit, draw), *_tallies_with(view, draw)]
            found.sort(key=lambda event: event.number)
        elif "all" in request.args:
            found = audit.events
        else:
            routine = (*_ROUTINE, *OF_EACH_SEAT) if audit.parliament else _ROUTINE
            found = [event for event in audit.events if not isinstance(event.data, routine)]
        earlier = (event for event in reversed(found) if before is None or event.number < before)
        shown = list(islice(filter(partial(may_show, audit), earlier), _PAGE + 1))
        return page("log.html", audit=audit, events=shown[:_PAGE], more=len(shown) > _PAGE)

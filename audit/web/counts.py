"""What the administrator enters from paper: tallies, filled-in pull lists and hand counts."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.state import Audit
from audit.readers.sources import Source
from audit.web.counts_form import counts_sent, hand_count_boxes, tally_boxes
from audit.web.pages import (
    BOTH,
    contest_at,
    go_to,
    hidden_number,
    numbered,
    official,
    page,
    posted,
    refusing,
    saved,
    typed_count,
    unless_since,
)
from audit.web.site import site
from audit.workflow import hand_counts
from audit.workflow.pull_lists import record_file
from audit.workflow.recording import record_tally

pages = Blueprint("counts", __name__, url_prefix="/sets/<int:number>")


@pages.route("/contests/<int:place>/tally", methods=BOTH)
def tally(number: int, place: int) -> ResponseReturnValue:
    def same_pile(audit: Audit, event: Event) -> bool:
        own = (number, contest_at(audit, number, place)[1].name, hidden_number("board"))
        if isinstance(event.data, events.Tally):
            return (event.data.set, event.data.contest, event.data.board) == own
        return isinstance(event.data, events.OpenRound) and event.data.set == number

    if posted():
        with refusing(), unless_since(same_pile) as audit:
            ballot_set, contest = contest_at(audit, number, place)
            if ballot_set.open_round is None:
                raise AuditError("The round has closed, so this tally was not saved.")
            event = record_tally(
                site().file,
                counts_sent(tally_boxes(contest)),
                contest=contest.name,
                board=hidden_number("board"),
                again="again" in request.form,
                set_name=ballot_set.name,
                by=official(),
            )
            return saved(number, event)
    with site().file.snapshot() as view:
        ballot_set, contest = contest_at(view.audit, number, place)
        if ballot_set.compares:
            return go_to("overview.ballots", number=number)
        return page(
            "tally.html",
            audit=view.audit,
            ballot_set=ballot_set,
            contest=contest,
            boxes=tally_boxes(contest),
        )


@pages.route("/pull-list", methods=BOTH)
def pull_list(number: int) -> ResponseReturnValue:
    """A list sent twice needs no guard: rows equal to what is stored are skipped."""
    entered = None
    with site().file.reading() as view:
        name = numbered(view.audit.sets, number).name
    if posted():
        with refusing():
            sent = request.files.get("sheet")
            if sent is None or not sent.filename:
                raise AuditError("Choose the filled-in pull list.")
            sheet = Source(sent.filename, sent.read())
            entered = record_file(site().file, sheet, set_name=name, by=official())
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        return page("pull_list.html", audit=view.audit, ballot_set=ballot_set, entered=entered)


@pages.route("/contests/<int:place>/hand-count", methods=BOTH)
def hand_count(number: int, place: int) -> ResponseReturnValue:
    def same_count(audit: Audit, event: Event) -> bool:
        own = (number, contest_at(audit, number, place)[1].name)
        data = event.data
        return (
            isinstance(data, events.StartHandCount | events.HandCountTotals)
            and (data.set, data.contest) == own
        )

    if posted():
        with refusing(), unless_since(same_count) as audit:
            ballot_set, contest = contest_at(audit, number, place)
            started = contest.name in ballot_set.hand_counts
            if not started and "sure" not in request.form:
                raise AuditError("Tick the box, to show that you mean to count every ballot.")
            event = hand_counts.hand_count(
                site().file,
                counts_sent(hand_count_boxes(contest)),
                ballots=typed_count("ballots", "Ballots") if started else None,
                contest=contest.name,
                set_name=ballot_set.name,
                by=official(),
            )
            return saved(number, event)
    with site().file.snapshot() as view:
        ballot_set, contest = contest_at(view.audit, number, place)
        if count := ballot_set.hand_counts.get(contest.name):
            return go_to("log.entry", number=count.number)
        return page(
            "hand_count.html",
            audit=view.audit,
            ballot_set=ballot_set,
            contest=contest,
            boxes=hand_count_boxes(contest),
        )

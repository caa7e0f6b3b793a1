"""What the administrator enters and corrects: tallies, ballots, hand counts; and the log."""

from collections.abc import Callable, Mapping, Sequence

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from audit.contests.contest import Contest
from audit.contests.marks import BLANK, OUTCOMES, UNDECIDED, Marks, show_marks
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry, Entry, HandCount, RoundEntry, TallyEntry
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.readers.amounts import parse_counts, parse_whole
from audit.readers.sources import Source
from audit.web.ballot_form import marks_sent, questions, ticks_for, ticks_sent
from audit.web.pages import (
    BOTH,
    go_to,
    hidden_number,
    numbered,
    official,
    page,
    posted,
    refusing,
    typed,
    typed_count,
    typed_lines,
    unless_since,
)
from audit.web.site import site
from audit.wording.history import about_draw
from audit.workflow import correcting, hand_counts
from audit.workflow.counts import Given
from audit.workflow.differences import rule_on_ballot
from audit.workflow.pull_lists import record_file
from audit.workflow.recording import record_tally

_PAGE = 200  # Entries of the log.
_ROUTINE = ("reading", "ballot", "member", "signature")

pages = Blueprint("entries", __name__)


def _lines(contest: Contest, *, by_hand: bool = False) -> list[str]:
    """Return what has a box for its count. Combinations of votes are typed as lines."""
    if by_hand:
        return [*contest.choices, UNDECIDED, BLANK]
    return [*contest.names, *OUTCOMES]


def _counts_sent(lines: Sequence[str]) -> Given:
    counts = ((name, typed(f"count-{i}")) for i, name in enumerate(lines))
    boxes = [((name,), parse_whole(count, name)) for name, count in counts if count]
    return [*boxes, *parse_counts(typed_lines("combinations"))]


def _as_fields(lines: Sequence[str], counts: Mapping[Marks, int]) -> dict[str, str]:
    several = (f"{show_marks(marks)} = {n}" for marks, n in counts.items() if len(marks) > 1)
    fields = {f"count-{i}": str(counts.get((name,), 0)) for i, name in enumerate(lines)}
    return fields | {"combinations": "\n".join(several)}


def _contest(audit: Audit, number: int, place: int) -> tuple[BallotSet, Contest]:
    ballot_set = numbered(audit.sets, number)
    return ballot_set, numbered(list(ballot_set.contests.values()), place)


def _saved(number: int, event: Event) -> ResponseReturnValue:
    return go_to("overview.ballots", number=number, saved=event.number)


@pages.route("/sets/<int:number>/contests/<int:place>/tally", methods=BOTH)
def tally(number: int, place: int) -> ResponseReturnValue:
    def same_share(audit: Audit, event: Event) -> bool:
        own = (number, _contest(audit, number, place)[1].name, hidden_number("board"))
        if isinstance(event.data, events.Tally):
            return (event.data.set, event.data.contest, event.data.board) == own
        return isinstance(event.data, events.OpenRound) and event.data.set == number

    if posted():
        with refusing(), unless_since(same_share) as audit:
            ballot_set, contest = _contest(audit, number, place)
            if ballot_set.open_round is None:
                raise AuditError("The round has closed, so this tally was not saved.")
            event = record_tally(
                site().file,
                _counts_sent(_lines(contest)),
                contest=contest.name,
                board=hidden_number("board"),
                again="again" in request.form,
                set_name=ballot_set.name,
                by=official(),
            )
            return _saved(number, event)
    with site().file.reading() as view:
        audit = view.audit
        ballot_set, contest = _contest(audit, number, place)
        return page(
            "tally.html", audit=audit, ballot_set=ballot_set, contest=contest, lines=_lines(contest)
        )


@pages.route("/sets/<int:number>/pull-list", methods=BOTH)
def pull_list(number: int) -> ResponseReturnValue:
    """A list sent twice needs no guard: rows equal to what is stored are skipped."""
    entered = None
    with site().file.reading() as view:
        audit = view.audit
        name = numbered(audit.sets, number).name
    if posted():
        with refusing():
            sent = request.files.get("sheet")
            if sent is None or not sent.filename:
                raise AuditError("Choose the filled-in pull list.")
            sheet = Source(sent.filename, sent.read())
            entered = record_file(site().file, sheet, set_name=name, by=official())
    with site().file.reading() as view:
        audit = view.audit
        return page(
            "pull_list.html", audit=audit, ballot_set=audit.sets[number - 1], entered=entered
        )


@pages.route("/sets/<int:number>/contests/<int:place>/hand-count", methods=BOTH)
def hand_count(number: int, place: int) -> ResponseReturnValue:
    def same_count(audit: Audit, event: Event) -> bool:
        own = (number, _contest(audit, number, place)[1].name)
        data = event.data
        return (
            isinstance(data, events.StartHandCount | events.HandCountTotals)
            and (data.set, data.contest) == own
        )

    if posted():
        with refusing(), unless_since(same_count) as audit:
            ballot_set, contest = _contest(audit, number, place)
            started = contest.name in ballot_set.hand_counts
            if not started and "sure" not in request.form:
                raise AuditError("Tick the box, to show that you mean to count every ballot.")
            event = hand_counts.hand_count(
                site().file,
                _counts_sent(_lines(contest, by_hand=True)),
                ballots=typed_count("ballots", "Ballots") if started else None,
                contest=contest.name,
                set_name=ballot_set.name,
                by=official(),
            )
            return _saved(number, event)
    with site().file.reading() as view:
        audit = view.audit
        ballot_set, contest = _contest(audit, number, place)
        if count := ballot_set.hand_counts.get(contest.name):
            return go_to("entries.entry", number=count.number)
        lines = _lines(contest, by_hand=True)
        return page(
            "hand_count.html", audit=audit, ballot_set=ballot_set, contest=contest, lines=lines
        )


def _changes(*changed: Entry | None) -> Callable[[Audit, Event], bool]:
    return lambda audit, event: (
        isinstance(event.data, events.Change) and audit.entries[event.data.entry] in changed
    )


def _to_read(read: Round, draw: int, board: int) -> list[str]:
    wanted = {*read.awaited, *read.marks_on(draw)}
    return [name for name in wanted if not read.tallied(name, board)]


@pages.route("/sets/<int:number>/draws/<int:draw>", methods=BOTH)
def ballot(number: int, draw: int) -> ResponseReturnValue:
    """One ballot's history, with the form to settle or correct it."""

    def same_ballot(audit: Audit, event: Event) -> bool:
        entry = audit.entries.get(
            event.data.entry if isinstance(event.data, events.Change) else event.number
        )
        if entry is None or entry.ballot_set.number != number:
            return False
        return (
            entry.draw == draw
            if isinstance(entry, BallotEntry)
            else bool(getattr(event.data, "seed", None))
        )

    with site().file.reading():
        with site().file.reading() as view:
            ballot_set = numbered(view.audit.sets, number)
            read = next((each for each in ballot_set.rounds if draw in each.draws), None)
            pull = read and view.pulls(ballot_set, read).get(draw)
        if read is None or not (pull or read.ballots.get(draw)):
            abort(404)
        board = pull.board if pull else 1
        asked = questions(ballot_set, _to_read(read, draw, board) if board else [])
        if posted():
            with refusing(), unless_since(same_ballot):
                marks, reason = marks_sent(asked), typed("reason")
                event = rule_on_ballot(
                    site().file, ballot_set.name, draw, marks, reason, by=official()
                )
                return _saved(number, event)
        audit, entries = view.audit, read.ballots.get(draw, {})
        return page(
            "ballot.html",
            audit=audit,
            ballot_set=ballot_set,
            round=read,
            draw=draw,
            pull=pull,
            entries=sorted({entry.number for entry in entries.values()}),
            history=[e for e in about_draw(audit, draw) if audit.set_of(e) is ballot_set],
            questions=asked,
            ticks=ticks_sent(asked) if posted() else ticks_for(asked, read.marks_on(draw)),
        )


def _correct(found: Entry, number: int) -> Event:
    file, reason = site().file, typed("reason")
    if "void" in request.form:
        return correcting.void(file, number, reason, by=official())
    if isinstance(found, TallyEntry | HandCount):
        by_hand = isinstance(found, HandCount)
        counts = _counts_sent(_lines(found.ballot_set.contests[found.contest], by_hand=by_hand))
        ballots = typed_count("ballots", "Ballots") if by_hand else None
        return correcting.correct(file, number, reason, counts, ballots=ballots, by=official())
    stated = "none-pulled" in request.form
    return correcting.correct_seed(
        file, number, reason, typed("seed"), none_pulled=stated, by=official()
    )


@pages.route("/log/<int:number>", methods=BOTH)
def entry(number: int) -> ResponseReturnValue:
    with site().file.reading() as view:
        audit = view.audit
        event, found = numbered(audit.events, number), audit.entries.get(number)
        if posted() and found:
            with refusing(), unless_since(_changes(found)):
                return _saved(found.ballot_set.number, _correct(found, number))
        lines, values, kind = list[str](), dict[str, str](), ""
        if isinstance(found, BallotEntry):
            kind = "ballot" if found.marks else ""
        elif isinstance(found, TallyEntry):
            kind, lines = "tally", _lines(found.ballot_set.contests[found.contest])
            values = _as_fields(lines, found.counts)
        elif isinstance(found, HandCount):
            kind = "hand-count"
            lines = _lines(found.ballot_set.contests[found.contest], by_hand=True)
            totals = {**found.count.votes, UNDECIDED: found.count.lost, BLANK: found.count.blank}
            values = _as_fields(lines, {(name,): n for name, n in totals.items()})
            values["ballots"] = str(found.count.ballots + found.count.lost)
        elif isinstance(found, RoundEntry) and found.round.seed and not found.round.touched:
            kind = "seed"
        return page(
            "entry.html",
            audit=audit,
            event=event,
            found=found,
            kind="" if found and found.voided else kind,
            changes=[each for each in audit.events[number:] if _changes(found)(audit, each)],
            lines=lines,
            values=request.form if posted() else values,
        )


@pages.get("/log")
def log() -> ResponseReturnValue:
    with site().file.reading() as view:
        audit = view.audit
        draw, before = (request.args.get(field, type=int) for field in ("draw", "before"))
        if draw:
            events = about_draw(audit, draw)
        else:
            events = [e for e in audit.events if "all" in request.args or e.kind not in _ROUTINE]
        events = [event for event in events if before is None or event.number < before]
        return page(
            "log.html", audit=audit, events=events[: -_PAGE - 1 : -1], more=len(events) > _PAGE
        )

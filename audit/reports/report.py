"""The report: the official record of an audit, as one self-contained page."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from audit.contests.marks import MISSING, UNDECIDED, Marks, is_overvote, show_marks
from audit.findings.figures import Figures, all_figures
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry
from audit.ledger.pulling import Pull, Pulls, place_of
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.reports.contest_view import ContestView
from audit.reports.pages import render
from audit.reports.text import name, text
from audit.wording.history import describe
from audit.wording.outcomes import ballots_of

MOST_CHARTED = 12  # Contests. Each one's charts take a page and a tenth of a second.
MOST_UNFOLDED = 1_000  # Rows. Longer lists are folded, and a browser lays out only what is opened.
_URGENCY = ("not-confirmed", "hand-count", "continue", "confirmed", "uncontested")
_MILESTONES = {"set-up", "round", "seed", "cancel", "tally", "hand-count-start", "hand-count"}


class Change(NamedTuple):
    event: Event
    before: Event


class BallotTable(NamedTuple):
    ballot_set: BallotSet
    round: Round
    first: int  # The place of its first row in the round's pull list, from 1.
    size: int
    places: Sequence[str]
    rows: Markup


def _views(audit: Audit) -> list[ContestView]:
    """Chart every contest, or of very many, the ones that most need a closer look."""

    def urgency(figures: Figures) -> tuple[bool, int, bool, float]:
        rank = _URGENCY.index(figures.verdict)
        return not figures.target, rank, not figures.rounds, -(figures.risk or 0)

    every = all_figures(audit)
    charted = set(sorted(every, key=urgency)[:MOST_CHARTED])
    return [ContestView(figures, figures in charted) for figures in every]


def _changes(audit: Audit) -> Iterator[Change]:
    """Yield each correction and void, with the event that held the values until then."""
    latest: dict[object, Event] = {}
    for event in audit.events:
        if isinstance(event.data, events.Change):
            number = event.data.entry
            yield Change(event, latest.get(audit.entries.get(number), audit.events[number - 1]))
        if entry := audit.entries.get(event.number):
            latest[entry] = event


def _lost(audit: Audit, pulls: Pulls) -> Iterator[tuple[BallotSet, Round, str, str]]:
    """Yield what was not found or stayed undecided in closed rounds, each with its place."""
    for ballot_set in audit.sets:
        for read in filter(lambda each: each.closed, ballot_set.rounds):
            for pull in pulls.get((ballot_set.number, read.number), ()):
                if not pull.board:
                    yield ballot_set, read, f"Draw {pull.draw}", "Not in the manifest"
                elif what := _lost_in(audit, read.ballots.get(pull.draw, {})):
                    yield ballot_set, read, f"Draw {pull.draw}: {place_of(pull)}", what
            if read.seed is None:
                for draw, entries in read.ballots.items():
                    if what := _lost_in(audit, entries):
                        yield ballot_set, read, f"Ballot {draw}", what
        for tally in ballot_set.tallies:
            for outcome, words in ((MISSING, "not found"), (UNDECIDED, "undecided")):
                count = tally.counts.get((outcome,), 0)
                if count and tally.round.closed and not tally.voided:
                    place = f"Tally of {tally.contest}, entry {tally.number}"
                    yield ballot_set, tally.round, place, f"{count:,} {words}"


def _lost_in(audit: Audit, entries: Mapping[str, BallotEntry]) -> str:
    for contest, entry in entries.items():
        if entry.marks[contest] in ((MISSING,), (UNDECIDED,)):
            what = "Not found" if MISSING in entry.marks[contest] else f"Undecided in {contest}"
            logged = audit.events[entry.number - 1].data
            note = logged.note if isinstance(logged, events.Ballot) else ""
            return f"{what}: {note}" if note else what
    return ""


def _ballot_tables(
    ballot_set: BallotSet, read: Round, pulls: Sequence[Pull]
) -> Iterator[BallotTable]:
    """The rows are joined here, as a template would take seconds over 50,000 of them."""
    places = ballot_set.places
    closed, shown = read.closed, cache(name)

    @cache
    def reading(contest: str, marks: Marks | None, board: int) -> str:
        if marks is None and read.tallied(contest, board):
            return "<td><i>in a tally</i>"
        if marks is None or not closed:  # An open round's marks would give away its running risk.
            return f"<td><i>{'entered' if marks else 'not entered'}</i>"
        spoilt = len(marks) > 1 and is_overvote(ballot_set.contests[contest], marks)
        return f"<td>{text(show_marks(marks))}{' (overvote)' * spoilt}"

    def row(pull: Pull) -> str:
        marks = read.marks_on(pull.draw)
        where = "".join(f"<td>{shown(getattr(pull.batch, part))}" for part in (*places, "name"))
        board = f"<td>{pull.board or '–'}" if read.piles else ""
        readings = "".join(reading(each, marks.get(each), pull.board) for each in read.contests)
        return f"<tr><td>{pull.draw}{where}<td>{pull.position}{board}{readings}\n"

    for start in range(0, len(pulls), MOST_UNFOLDED):
        part = pulls[start : start + MOST_UNFOLDED]
        rows = Markup("".join(map(row, part)))
        yield BallotTable(ballot_set, read, start + 1, len(part), places, rows)


def render_report(audit: Audit, pulls: Pulls) -> str:
    """Return the page. It depends on the log alone, so the same audit gives the same page."""
    views = _views(audit)
    labels = [str(view.words["label"]) for view in views]
    tables = [
        table
        for ballot_set in audit.sets
        for read in ballot_set.rounds
        for table in _ballot_tables(
            ballot_set, read, pulls.get((ballot_set.number, read.number), ())
        )
    ]
    return render(
        "report.html",
        audit=audit,
        views=views,
        index=sorted(views, key=lambda view: _URGENCY.index(view.figures.verdict)),
        brief=len(views) > MOST_CHARTED,
        verdict_counts={label: labels.count(label) for label in dict.fromkeys(labels)},
        changes=list(_changes(audit)),
        lost=sorted(_lost(audit, pulls), key=lambda row: (row[0].number, row[1].number)),
        milestones=[event for event in audit.events if event.kind in _MILESTONES],
        sign_offs=audit.room.sign_offs,
        ballot_tables=tables,
        unfolded=sum(table.size for table in tables) <= MOST_UNFOLDED,
        ballots_of=ballots_of,
        describe=describe,
    )

"""One area's part of the report. It shows nothing that another area read or counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from audit.contests.marks import BatchCount, Marks
from audit.findings.areas import own_boards
from audit.findings.figures import figures_of
from audit.ledger.areas import Area
from audit.ledger.entries import BallotEntry, Entry, HandCount, TallyEntry
from audit.ledger.pulling import Pull, Pulls
from audit.ledger.rounds import Round
from audit.ledger.state import Audit
from audit.reports import record
from audit.reports.appendix import MOST_UNFOLDED, appendix_parts
from audit.reports.by_area import area_rows, extra_rows
from audit.reports.claims import show_readings
from audit.reports.contest_view import ContestView
from audit.reports.pages import render
from audit.reports.report import MOST_CHARTED
from audit.wording.history import describe


class AreaRound(NamedTuple):
    """What one round read in the area, for one contest."""

    round: Round
    size: int
    readings: str


def _readings(area: Area, view: ContestView, read: Round, pulls: Sequence[Pull]) -> str:
    if not read.closed:
        return "The round is still open"
    ballot_set, name = view.figures.ballot_set, view.figures.contest.name
    counts: Counter[Marks] = Counter()
    for pull in pulls:
        marks = read.marks_on(pull.draw).get(name)
        if isinstance(marks, BatchCount):
            counts.update({(who,): votes for who, votes in marks.votes})
        elif marks is not None:
            counts[marks] += 1
    for tally in ballot_set.tallies:
        stands = tally.round is read and tally.contest == name and not tally.voided
        if stands and tally.board in own_boards(area, ballot_set, read):
            counts.update(tally.counts)
        elif stands and not read.area_boards and any(p.board == tally.board for p in pulls):
            return "Tallied together with other areas’ ballots"
    return show_readings(view.figures.contest, counts)


def _rounds(area: Area, view: ContestView, pulls: Pulls) -> Iterator[AreaRound]:
    ballot_set = view.figures.ballot_set
    for read in ballot_set.rounds:
        if read.seed and view.figures.contest.name in read.contests:
            own = [p for p in pulls[ballot_set.number, read.number] if p.draw in read.sample_draws]
            yield AreaRound(read, len(own), _readings(area, view, read, own))


def _is_own(area: Area, entry: Entry | None, draws: set[tuple[int, int]]) -> bool:
    if entry is None or area.name not in entry.ballot_set.areas:
        return False
    if isinstance(entry, HandCount):
        return entry.area == area.name or len(entry.ballot_set.areas) == 1
    if isinstance(entry, BallotEntry):
        return (entry.ballot_set.number, entry.draw) in draws
    if isinstance(entry, TallyEntry):
        return entry.board in own_boards(area, entry.ballot_set, entry.round)
    return True  # A round's size and seed are those of all its areas.


def render_area_report(audit: Audit, area: Area, all_pulls: Pulls) -> str:
    audit.check_frozen()
    sets = audit.sets_in(area)
    pulls = {
        key: [pull for pull in listed if pull.area == area.name]
        for key, listed in all_pulls.items()
    }
    draws = {(number, pull.draw) for (number, _), listed in pulls.items() for pull in listed}
    every = [figures for each in sets for figures in figures_of(each)]
    views = [ContestView(each, len(every) <= MOST_CHARTED) for each in every]
    boards = {
        (each.number, read.number, board)
        for each in sets
        for read in each.rounds
        for board in own_boards(area, each, read)
    }
    tallies = [t for each in sets for t in each.tallies if _is_own(area, t, draws)]
    return render(
        "area_report.html",
        audit=audit,
        area=area,
        sets=sets,
        row=next(each for each in area_rows(audit, pulls) if each.progress.area == area),
        views=views,
        rounds={view.anchor: list(_rounds(area, view, pulls)) for view in views},
        draws=draws,
        extras=list(extra_rows(audit, pulls)),
        lost=[e for e in record.lost_ballots(audit, pulls, tallies) if e.ballot_set in sets],
        amendments=[
            each
            for each in record.amendments(audit)
            if _is_own(area, audit.entries.get(each.before.number), draws)
        ],
        sign_offs=[s for s in audit.room.sign_offs if (s.set, s.round, s.board) in boards],
        pulled=len(draws),
        appendix=appendix_parts(audit, pulls),
        unfolded=len(draws) <= MOST_UNFOLDED,
        describe=describe,
    )

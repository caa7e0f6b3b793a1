"""The tables that format 2 adds for a comparison audit. They are frozen with it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from audit.contests.contest import WRITE_IN, Contest
from audit.contests.marks import BLANK, UNDECIDED, BatchCount, Read
from audit.contests.words import spelling
from audit.designs.comparison import Comparing
from audit.evidence.encoding import Cells
from audit.evidence.mixed_batches import Mixed
from audit.ledger.pulling import batch_place
from audit.ledger.state import BallotSet
from audit.stats.comparison.kinds import Card, Outside, Pool, UnitKind, Unrecorded, WholeBatch
from audit.stats.comparison.units import Units

_RUNS_AT_ONCE = 10_000
_UNUSED = "unused-votes"


def record_names(ballot_set: BallotSet) -> tuple[str, str]:
    """Return the files that hold the kinds of record, and each unit's kind."""
    return f"records-{ballot_set.number}.json", f"records-{ballot_set.number}.csv"


def _totals(totals: Sequence[tuple[str, int]], ballots: int) -> str:
    return ", ".join([*(f"{name} {votes}" for name, votes in totals), f"ballots {ballots}"])


def _record(kind: UnitKind) -> str:
    match kind:
        case Card(lacks_contest=True) | Outside():
            return "absent"
        case Card():
            return " + ".join(sorted(kind.votes)) or "no vote"
        case Pool():
            return f"in a pool of {_totals(kind.totals, kind.ballots)}"
        case WholeBatch():
            return _totals(kind.totals, kind.ballots)
        case Unrecorded():
            return "no record"


def _reading(read: Read) -> str:
    return _totals(read.votes, read.ballots) if isinstance(read, BatchCount) else " + ".join(read)


def compared_rows(ballot_set: BallotSet) -> Iterator[Cells]:
    """Yield what closed rounds compared. A unit's tickets tell how it was recorded."""
    yield "Draw", "Round", "Unit", "Tickets", "Contest", "Record", "Reading", "Cause"
    design = Comparing(ballot_set)
    for each in filter(lambda read: read.closed, ballot_set.rounds):
        tickets = design.tickets(each.drawn_in)
        for draw, unit, held in zip(each.sample_draws, each.units, tickets, strict=True):
            cause = ballot_set.causes.get(draw, "")
            for name, read in sorted(each.marks_on(draw).items()):
                record = _record(ballot_set.records[unit][design.places[name]])
                yield draw, each.number, unit, held, name, record, _reading(read), cause


def _counted(contest: Contest) -> dict[str, str]:
    """Return the heading for each thing that is counted in a batch."""
    words = {candidate.name: candidate.name for candidate in contest.in_order}
    words |= {each: spelling(contest, (each,)) for each in (BLANK, WRITE_IN, UNDECIDED)}
    return words | {_UNUSED: _UNUSED} if contest.votes_allowed > 1 else words


def count_headings(ballot_set: BallotSet) -> list[str]:
    several = len(ballot_set.contests) > 1 or ballot_set.shares_areas
    headings = [
        f"{contest.name} - {word}" if several else word
        for contest in ballot_set.compared
        for word in _counted(contest).values()
    ]
    return [*headings, "Mixed With"]


def count_cells(ballot_set: BallotSet, marks: Mapping[str, Read], mixed: Mixed) -> list[object]:
    """Return a batch's row under `count_headings`."""
    cells: list[object] = []
    mixed_with: set[int] = set()
    for contest in ballot_set.compared:
        read = marks.get(contest.name, ())
        if isinstance(read, BatchCount):
            rest = {BLANK: read.blank, UNDECIDED: read.undecided, _UNUSED: read.unused}
            counts = rest | dict(read.votes)
            cells += [counts.get(each, 0) for each in _counted(contest)]
            mixed_with.update(read.mixed_with)
        else:
            cells += [spelling(contest, read)] * len(_counted(contest))
    places = (batch_place(mixed[ballot_set.number, unit]) for unit in sorted(mixed_with))
    return [*cells, "; ".join(places)]


def kind_cells(kinds: Sequence[UnitKind]) -> list[str]:
    """Return each kind's cell: its place in the list, for programs, and then words for people."""
    return [f"{place}: {_record(kind)}" for place, kind in enumerate(kinds)]


def record_rows(ballot_set: BallotSet, units: Units) -> Iterator[Cells]:
    """Yield a row for each run of units that are alike, in the audited contests alone."""
    yield "First Unit", "Units", *(contest.name for contest in ballot_set.compared)
    cells = [np.array(kind_cells(each.kinds), dtype=object) for each in units.contests]
    for start in range(0, units.runs, _RUNS_AT_ONCE):
        runs = np.arange(start, min(start + _RUNS_AT_ONCE, units.runs))
        lengths = np.ones_like(runs) if units.lengths is None else units.lengths[runs]
        columns = (own[each.codes[runs]] for own, each in zip(cells, units.contests, strict=True))
        yield from zip(units.first_units(runs).tolist(), lengths.tolist(), *columns, strict=True)

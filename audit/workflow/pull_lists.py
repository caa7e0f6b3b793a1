"""Entering a filled-in pull list: all of it, or none."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count
from pathlib import Path

from audit.advice import Action, Advice, joined
from audit.contests.marks import MISSING, Read, show_marks
from audit.contests.words import outcome_called
from audit.errors import AuditError
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.names import fold, listed
from audit.numerals import plural
from audit.readers.pull_list import FilledList, FilledRow, read_pull_list, used_up
from audit.readers.sources import Source, load_sources
from audit.readers.tables import parse_count
from audit.workflow.areas import Errand, SetDraw, errand_of, marks_for
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.recording import check_found_in_all, log_ballot
from audit.workflow.sheet_cells import BallotCells, BatchCells, column_places

_NOTES = ("note", "notes", "comment", "comments")
_MOST_FAULTS = 10  # More would push the first, and the cure, off the screen.


@dataclass(frozen=True, kw_only=True)
class Entered:
    sets: list[BallotSet]  # Those that its rows are about.
    ballots: int  # Or batches.
    skipped: int  # Equal to what was stored.
    last_entry: int | None
    ignored_columns: list[str]

    @property
    def ballot_set(self) -> BallotSet:
        return self.sets[0]


def _news(read: Round, draw: int, marks: Mapping[str, Read]) -> dict[str, Read]:
    """Return the readings that are not stored yet."""
    stored = read.marks_on(draw)
    for name, each in marks.items():
        if name in stored and stored[name] != each:
            if draw in read.missing:
                raise AuditError(f"Draw {draw} is not in the manifest, so it stays not-found.")
            entry = read.ballots[draw][name].number
            raise AuditError(
                f"Draw {draw} is stored as {show_marks(stored[name])} in entry {entry}, not "
                f"{show_marks(each)}.",
                "To change it, use ",
                Action.CORRECT(entry),
                ".",
            )
    news = {name: each for name, each in marks.items() if name not in stored}
    if news and read.closed:
        raise AuditError(f"Draw {draw} is in round {read.number}, which is closed.")
    return news


def _check_seed_is_plain(row: FilledRow, drawn: SetDraw) -> None:
    """The lists of a replaced seed and of its successor have the same draw numbers."""
    says_which = row.batch if drawn.ballot_set.whole_batches else row.position
    if drawn.round.replaced_seeds and drawn.pull.board and not says_which:
        raise AuditError(
            f"Round {drawn.round.number}'s seed was corrected, and nothing in this row shows "
            "which seed's list it is from.",
            "Keep the Batch Name and Ballot Number columns of the list that the boards used.",
        )


def _set_meant(audit: Audit, filled: FilledList, set_name: str | None) -> BallotSet:
    known = {fold(name) for each in audit.sets for name in each.contests}
    hint = next((column for column in filled.columns if fold(column) in known), None)
    ballot_set = audit.find_set(set_name, hint)
    if not (ballot_set.rounds and ballot_set.rounds[0].seed):
        raise AuditError(
            "No pull list has been drawn.", "Fix a size with ", Action.DRAW, ", then give its seed."
        )
    return ballot_set


class _Recording:
    """One filled-in list on its way into the log. It is one set's, or else some areas'."""

    def __init__(
        self, writer: Writer, filled: FilledList, file: str, set_name: str | None, area: str | None
    ) -> None:
        audit = writer.audit
        audit.check_frozen()
        self._writer, self._area = writer, audit.find_area(area) if area else None
        self._own_set: BallotSet | None = None
        if self._area and set_name is None:
            sets = audit.sets_in(self._area)
        elif audit.areas and set_name is None and any(row.area for row in filled.rows):
            sets = audit.sets
        else:
            self._own_set = _set_meant(audit, filled, set_name)
            sets = [self._own_set]
        places = column_places(filled, sets, file)
        self._cells = {
            each: (BatchCells if each.whole_batches else BallotCells)(writer, each, places)
            for each in sets
        }
        self._read = set(places.values())
        others = [i for i in range(len(filled.columns)) if i not in self._read]
        self._notes = [i for i in others if fold(filled.columns[i]) in _NOTES]
        unread = (i for i in others if i not in self._notes)
        self.ignored = [filled.columns[i] for i in unread if any(r.cells[i] for r in filled.rows)]
        self.sets: dict[BallotSet, dict[int, int]] = {}  # Those it is about, with each draw's row.
        self.entered = self.skipped = 0

    def _drawings(self, row: FilledRow, draw: int) -> Sequence[SetDraw]:
        named = self._writer.audit.find_area(row.area) if row.area else self._area
        if self._area not in (None, named):
            raise AuditError(
                f"This row is of {row.area}, another area.", "Check that this is the right file."
            )
        if self._own_set is None and named:
            return errand_of(self._writer, named, draw).draws
        if self._own_set is None:
            return self._unlisted(row, draw)
        read = self._own_set.round_of(draw)
        pull = self._writer.pulls(self._own_set, read).get(draw) if read else None
        if read is None or pull is None or (named and pull.board and pull.area != named.name):
            raise AuditError(
                f"Draw {draw} is not on a pull list.", "Check that this is the right file."
            )
        return [SetDraw(self._own_set, read, pull)]

    def _unlisted(self, row: FilledRow, draw: int) -> Sequence[SetDraw]:
        """A ballot that the manifest lacks is in no area, and already counts as not found."""
        if all(row.cells[i] in ("", MISSING) for i in self._read) and not row.board:
            return []
        raise AuditError(f"Draw {draw} names no area.", "Fill in the Area column.")

    def enter(self, row: FilledRow) -> None:
        # A list for many areas has a column for each, and nearly all its cells are empty.
        cells = [row.cells[i] for i in compress(count(), row.cells) if i in self._read]
        if not cells:
            return
        draws = self._drawings(row, parse_count(row.draw, "Draw"))
        for each in draws:
            _check_seed_is_plain(row, each)
        readings = [self._cells[each.ballot_set].read(row, each.round, each.pull) for each in draws]
        marks = {name: read for own in readings for name, read in own.items()}
        lost = MISSING in map(outcome_called, cells)
        if draws and not marks and not lost:
            raise AuditError(
                f"Draw {row.draw} is read for {listed(Errand(tuple(draws)).contests)}.",
                "Fill that in.",
            )
        check_found_in_all(marks | ({"": (MISSING,)} if lost else {}))
        logged = len(self._writer.logged)
        for each, own in zip(draws, readings, strict=True):
            self._enter(row, each, marks_for(each, {"": (MISSING,)}) if lost else own)
        if len(self._writer.logged) > logged:
            self.entered += 1
        elif draws and draws[0].pull.board:
            self.skipped += 1

    def _enter(self, row: FilledRow, drawn: SetDraw, marks: Mapping[str, Read]) -> None:
        ballot_set, read, pull = drawn
        first = self.sets.setdefault(ballot_set, {}).setdefault(pull.draw, row.row)
        if first != row.row and marks:
            raise AuditError(f"Draw {row.draw} is also in row {first}.", "Keep one.")
        if news := _news(read, pull.draw, marks):
            note = " ".join(filter(None, (row.cells[i] for i in self._notes)))
            log_ballot(self._writer, ballot_set, pull.draw, news, note)


def record_file(
    file: AuditFile,
    sheet: Path | Source,
    *,
    set_name: str | None = None,
    area: str | None = None,
    by: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Entered:
    source, *more = [sheet] if isinstance(sheet, Source) else load_sources([sheet])
    if more:
        raise AuditError(f"{sheet} holds several files.", "Record one pull list at a time.")
    filled = read_pull_list(source)
    with file.writing(by) as writer:
        recording, faults = _Recording(writer, filled, source.name, set_name, area), []
        total = len(filled.rows)
        for done, row in enumerate(used_up(filled.rows)):
            if progress and done % 1000 == 0:
                progress(done, total)
            try:
                recording.enter(row)
            except AuditError as error:
                faults.append(error.at(f"{source.name}, row {row.row}"))
        if faults:
            rest = [fault.message for fault in faults[1:_MOST_FAULTS]]
            if more_rows := len(faults[_MOST_FAULTS:]):
                rest.append(Advice(f"There is a fault in {plural(more_rows, 'more row')}."))
            end = "Nothing was recorded. Mend these rows, and try again."
            raise AuditError(faults[0].cause, joined([faults[0].cure, *rest, end], "\n"))
        if not writer.logged and not recording.skipped:
            raise AuditError(
                f"{source.name} has no readings.",
                "Fill in each batch's counts."
                if any(each.whole_batches for each in writer.audit.sets)
                else "Fill in the contest columns with a name, or blank, overvote, write-in, "
                "absent, not-found or undecided.",
            )
        return Entered(
            sets=list(recording.sets),
            ballots=recording.entered,
            skipped=recording.skipped,
            last_entry=writer.logged[-1].number if writer.logged else None,
            ignored_columns=recording.ignored,
        )

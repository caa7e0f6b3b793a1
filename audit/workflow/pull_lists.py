"""Entering a filled-in pull list: all of it, or none."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from audit.advice import Action, joined
from audit.contests.marks import MISSING, Read, show_marks
from audit.contests.words import outcome_called, parse_marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.sheet_columns import MIXED_WITH, PAPERS, count_columns
from audit.ledger.state import Audit, BallotSet
from audit.names import fold, listed
from audit.readers.pull_list import FilledList, FilledRow, read_pull_list
from audit.readers.sources import Source, load_sources
from audit.readers.tables import parse_count
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.batches import count_of
from audit.workflow.recording import across_contests, log_ballot

_NOTES = ("note", "notes", "comment", "comments")


@dataclass(frozen=True, kw_only=True)
class Entered:
    ballot_set: BallotSet
    ballots: int  # Or batches.
    skipped: int  # Equal to what was stored.
    last_entry: int | None
    ignored_columns: list[str]


def _find_columns(filled: FilledList, headings: Sequence[str], file: str) -> dict[str, int]:
    """Return the places of those of these headings that the list has."""
    wanted = {fold(heading): heading for heading in headings}
    places = [(wanted[fold(c)], i) for i, c in enumerate(filled.columns) if fold(c) in wanted]
    if not places or len(dict(places)) < len(places):
        raise AuditError(
            f"{file} needs one column for each reading, under its heading "
            f"({listed(headings[:5])}).",
            "Use the list from ",
            Action.PULL_LIST("FILE"),
            ".",
        )
    return dict(places)


class _BallotCells:
    """A row for each ballot, and a column for each contest."""

    def __init__(
        self, writer: Writer, ballot_set: BallotSet, filled: FilledList, file: str
    ) -> None:
        self.columns = _find_columns(filled, list(ballot_set.contests), file)
        self._parse = cache(lambda name, cell: parse_marks(ballot_set.contests[name], cell))

    def read(self, row: FilledRow, current: Round, pull: Pull) -> dict[str, Read]:
        if row.position and parse_count(row.position, "Ballot Number") != pull.position:
            raise _another_list(
                f"Draw {pull.draw} is ballot {pull.position} of its batch, not {row.position}."
            )
        cells = ((name, row.cells[i]) for name, i in self.columns.items())
        return {name: self._parse(name, cell) for name, cell in cells if cell}


class _BatchCells:
    """A row for each batch, and a column for each candidate and outcome."""

    def __init__(
        self, writer: Writer, ballot_set: BallotSet, filled: FilledList, file: str
    ) -> None:
        self._writer, self._ballot_set = writer, ballot_set
        every = [column for each in ballot_set.rounds for column in count_columns(ballot_set, each)]
        self._counts = list(dict.fromkeys(every))
        headings = [*(column.heading for column in self._counts), PAPERS, MIXED_WITH]
        self.columns = _find_columns(filled, headings, file)

    def read(self, row: FilledRow, current: Round, pull: Pull) -> dict[str, Read]:
        # A spreadsheet drops the zeros from 007.
        if row.batch and fold(row.batch).lstrip("0") != fold(pull.batch.name).lstrip("0"):
            raise _another_list(
                f'Draw {pull.draw} is batch "{pull.batch.name}", not "{row.batch}".'
            )
        cells = {heading: row.cells[i] for heading, i in self.columns.items() if row.cells[i]}
        mixed_with = [name.strip() for name in cells.pop(MIXED_WITH, "").split(";") if name.strip()]
        if cells and all(outcome_called(cell) == MISSING for cell in cells.values()):
            return dict.fromkeys(current.contests, (MISSING,))
        papers = parse_count(cells[PAPERS], PAPERS) if PAPERS in cells else None
        given: dict[str, list[tuple[str, int]]] = {}
        for heading, contest, word in self._counts:
            if heading in cells:
                given.setdefault(contest, []).append((word, parse_count(cells[heading], heading)))
        if not given:
            raise AuditError("The row has no votes.", "Give a count for each candidate.")
        return {
            name: count_of(
                self._writer,
                self._ballot_set,
                pull,
                self._ballot_set.contests[name],
                counts,
                papers=papers,
                mixed_with=mixed_with,
            )
            for name, counts in given.items()
        }


def _another_list(cause: str) -> AuditError:
    return AuditError(
        f"{cause} The list is for another audit or seed, or a spreadsheet changed it.",
        "Check it against a new list from ",
        Action.PULL_LIST("FILE.xlsx"),
        ".",
    )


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
    """One filled-in list on its way into the log."""

    def __init__(
        self, writer: Writer, ballot_set: BallotSet, filled: FilledList, file: str
    ) -> None:
        self._writer, self._ballot_set = writer, ballot_set
        layout = _BatchCells if ballot_set.whole_batches else _BallotCells
        self._cells = layout(writer, ballot_set, filled, file)
        others = [i for i in range(len(filled.columns)) if i not in self._cells.columns.values()]
        self._notes = [i for i in others if fold(filled.columns[i]) in _NOTES]
        self.unread = [i for i in others if i not in self._notes]
        self._rows_by_draw: dict[int, int] = {}
        self.skipped = 0

    def enter(self, row: FilledRow) -> None:
        if not any(row.cells[i] for i in self._cells.columns.values()):
            return
        draw = parse_count(row.draw, "Draw")
        if self._rows_by_draw.setdefault(draw, row.row) != row.row:
            raise AuditError(f"Draw {draw} is also in row {self._rows_by_draw[draw]}.", "Keep one.")
        read = self._ballot_set.round_of(draw)
        if read is None or read.seed is None:
            raise AuditError(
                f"Draw {draw} is not on a pull list.", "Check that this is the right file."
            )
        pull = self._writer.pulls(self._ballot_set, read)[draw]
        marks = across_contests(read, self._cells.read(row, read, pull), pull.board)
        if news := _news(read, draw, marks):
            note = " ".join(filter(None, (row.cells[i] for i in self._notes)))
            log_ballot(self._writer, self._ballot_set, draw, news, note)
        elif draw not in read.missing:
            self.skipped += 1


def record_file(
    file: AuditFile,
    sheet: Path | Source,
    *,
    set_name: str | None = None,
    by: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Entered:
    source, *more = [sheet] if isinstance(sheet, Source) else load_sources([sheet])
    if more:
        raise AuditError(f"{sheet} holds several files.", "Record one pull list at a time.")
    filled = read_pull_list(source)
    with file.writing(by) as writer:
        ballot_set = _set_meant(writer.audit, filled, set_name)
        recording, faults = _Recording(writer, ballot_set, filled, source.name), []
        for done, row in enumerate(filled.rows):
            if progress and done % 1000 == 0:
                progress(done, len(filled.rows))
            try:
                recording.enter(row)
            except AuditError as error:
                faults.append(error.at(f"{source.name}, row {row.row}"))
        if faults:
            rest = [fault.message for fault in faults[1:]]
            end = "Nothing was recorded. Mend these rows, and try again."
            raise AuditError(faults[0].cause, joined([faults[0].cure, *rest, end], "\n"))
        if not writer.logged and not recording.skipped:
            raise AuditError(
                f"{source.name} has no readings.",
                "Fill in each batch's counts."
                if ballot_set.whole_batches
                else "Fill in the contest columns with a name, or blank, overvote, write-in, "
                "absent, not-found or undecided.",
            )
        filled_in = (i for i in recording.unread if any(row.cells[i] for row in filled.rows))
        return Entered(
            ballot_set=ballot_set,
            ballots=len(writer.logged),
            skipped=recording.skipped,
            last_entry=writer.logged[-1].number if writer.logged else None,
            ignored_columns=[filled.columns[i] for i in filled_in],
        )

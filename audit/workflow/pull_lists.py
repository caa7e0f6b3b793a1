"""Entering a filled-in pull list: all of it, or none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from audit.advice import Action, joined
from audit.contests.marks import Marks, show_marks
from audit.contests.words import parse_marks
from audit.errors import AuditError
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.names import fold, listed
from audit.readers.pull_list import FilledRow, read_pull_list
from audit.readers.sources import Source, load_sources
from audit.readers.tables import parse_count
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.recording import across_contests, log_ballot

_NOTES = ("note", "notes", "comment", "comments")


@dataclass(frozen=True, kw_only=True)
class Entered:
    ballot_set: BallotSet
    ballots: int
    skipped: int  # Equal to what was stored.
    last_entry: int | None
    ignored_columns: list[str]


def _contest_columns(ballot_set: BallotSet, columns: Sequence[str], file: str) -> dict[int, str]:
    names = {fold(name): name for name in ballot_set.contests}
    found = {i: names[fold(column)] for i, column in enumerate(columns) if fold(column) in names}
    if not found or len(set(found.values())) < len(found):
        raise AuditError(
            f"{file} needs one column for each contest, headed with its name "
            f"({listed(list(ballot_set.contests)[:5])}).",
            "Use the list from ",
            Action.PULL_LIST("FILE"),
            ".",
        )
    return found


def _place_of(
    writer: Writer, ballot_set: BallotSet, row: FilledRow, draw: int
) -> tuple[Round, int]:
    """Return the round and the board of the ballot that a row is about."""
    read = next((each for each in ballot_set.rounds if draw in each.draws and each.seed), None)
    if read is None:
        raise AuditError(f"Draw {draw} is not on a pull list. Check that this is the right file.")
    *_, position, board = writer.pulls(ballot_set, read)[draw]
    if row.position and parse_count(row.position, "Ballot Number") != position:
        raise AuditError(
            f"Draw {draw} is ballot {position} of its batch, not {row.position}. The list is for "
            "another audit or seed, or its columns were sorted apart."
        )
    return read, board


def _news(read: Round, draw: int, marks: dict[str, Marks]) -> dict[str, Marks]:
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
        raise AuditError(f"{sheet} holds several files. Record one pull list at a time.")
    filled = read_pull_list(source)
    with file.writing(by) as writer:
        audit = writer.audit
        known = {fold(name) for each in audit.sets for name in each.contests}
        hint = next((column for column in filled.columns if fold(column) in known), None)
        ballot_set = audit.find_set(set_name, hint)
        if not (ballot_set.rounds and ballot_set.rounds[0].seed):
            raise AuditError(
                "No pull list has been drawn.",
                "Fix a size with ",
                Action.DRAW,
                ", then give its seed.",
            )
        columns = _contest_columns(ballot_set, filled.columns, source.name)
        others = [i for i in range(len(filled.columns)) if i not in columns]
        notes = [i for i in others if fold(filled.columns[i]) in _NOTES]
        parse = cache(lambda name, cell: parse_marks(ballot_set.contests[name], cell))
        faults, rows_by_draw, skipped = [], dict[int, int](), 0
        for done, row in enumerate(filled.rows):
            if progress and done % 1000 == 0:
                progress(done, len(filled.rows))
            if not any(row.cells[i] for i in columns):
                continue
            try:
                draw = parse_count(row.draw, "Draw")
                if rows_by_draw.setdefault(draw, row.row) != row.row:
                    raise AuditError(f"Draw {draw} is also in row {rows_by_draw[draw]}. Keep one.")
                read, board = _place_of(writer, ballot_set, row, draw)
                marks = {n: parse(n, row.cells[i]) for i, n in columns.items() if row.cells[i]}
                if news := _news(read, draw, across_contests(read, marks, board)):
                    note = " ".join(filter(None, (row.cells[i] for i in notes)))
                    log_ballot(writer, ballot_set, draw, news, note)
                else:
                    skipped += draw not in read.missing
            except AuditError as error:
                faults.append(error.at(f"{source.name}, row {row.row}"))
        if faults:
            rest = [fault.message for fault in faults[1:]]
            end = "Nothing was recorded. Mend these rows, and try again."
            raise AuditError(faults[0].cause, joined([faults[0].cure, *rest, end], "\n"))
        if not writer.logged and not skipped:
            raise AuditError(
                f"{source.name} has no readings. Fill in the contest columns with a name, or "
                "blank, overvote, write-in, absent, not-found or undecided."
            )
    unused = (i for i in others if i not in notes and any(row.cells[i] for row in filled.rows))
    return Entered(
        ballot_set=ballot_set,
        ballots=len(writer.logged),
        skipped=skipped,
        last_entry=writer.logged[-1].number if writer.logged else None,
        ignored_columns=[filled.columns[i] for i in unused],
    )

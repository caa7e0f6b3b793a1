"""Putting an entry right, while keeping the old one."""

import re
from collections.abc import Sequence

from audit.contests.marks import MISSING, UNDECIDED, Marks
from audit.contests.words import parse_marks
from audit.errors import AuditError
from audit.ledger.chain import Data, Event
from audit.ledger.rules.correcting import find_entry
from audit.ledger.rules.recording import counts_data, marks_data
from audit.ledger.state import BallotEntry, HandCount, Round, RoundEntry, TallyEntry
from audit.readers.amounts import parse_counts
from audit.workflow.audit_file import AuditFile
from audit.workflow.drawing import seed_data, share_out
from audit.workflow.hand_counts import check_surplus, totals_data
from audit.workflow.recording import (
    across_contests,
    check_stands_alone,
    without_missing,
)


def _tally(entry: TallyEntry, typed: Sequence[str], size: int | None) -> Data:
    contest, current = entry.ballot_set.contests[entry.contest], entry.round
    old = sum(entry.counts.values())
    counts = parse_counts(contest, typed)
    if not current.piles:
        counts = without_missing(current, counts, old)
    if size is not None and size != current.size + counts.total() - old:
        raise AuditError(f"These counts do not make a round of {size:,}. Check them and --size.")
    if counts.total() != old and current.closed and not current.committed and size is None:
        check_stands_alone(contest, counts)
    return {"counts": counts_data(counts)}


def _one_ballot(entry: BallotEntry, contest: str | None, typed: Sequence[str]) -> Data:
    if contest is None and len(entry.marks) == 1:
        contest = next(iter(entry.marks))
    typed = [text for text in typed if not text.endswith("=0")]
    if len(typed) != 1 or re.search(r"=(?!1$)[0-9]+$", typed[0]):
        raise AuditError(
            f"Entry {entry.number} is one ballot. Give its one reading, such as blank or Ash+Birch."
        )
    reading = typed[0].removesuffix("=1")
    chosen = entry.ballot_set.find_contest(
        next(iter(entry.marks)) if contest is None and reading == MISSING else contest
    )
    marks: dict[str, Marks] = {chosen.name: parse_marks(chosen, reading)}
    if (MISSING,) in entry.marks.values():
        # The ballot has turned up. Until its other contests are read, they count as before.
        marks = dict.fromkeys(entry.marks, (UNDECIDED,)) | marks
    marks = across_contests(entry.round, marks, entry.board)
    return {"marks": marks_data(marks)}


def _size(current: Round, size: int) -> Data:
    if not current.committed and size in current.entered.values():
        raise AuditError(
            "That size would close the round on what happens to be entered. Void its tallies, "
            "correct the size, then enter all its ballots."
        )
    return {"size": size}


def correct(
    file: AuditFile,
    number: int,
    reason: str,
    typed: Sequence[str] = (),
    *,
    seed: str | None = None,
    none_pulled: bool = False,
    size: int | None = None,
    ballots: int | None = None,
    contest: str | None = None,
    by: str | None = None,
) -> Event:
    with file.writing(by) as writer:
        entry, boards = find_entry(writer.audit, number), 1
        is_round = type(entry) is RoundEntry
        if (seed is not None and not is_round) or (typed and is_round):
            kind = "a round or its seed" if is_round else "not a seed"
            raise AuditError(f"Entry {number} is {kind}. `audit log` lists the entries.")
        if isinstance(entry, TallyEntry):
            values = _tally(entry, typed, size)
        elif isinstance(entry, BallotEntry):
            values = _one_ballot(entry, contest, typed)
        elif isinstance(entry, HandCount):
            counted = entry.ballot_set.contests[entry.contest]
            if ballots is None and entry.stated:
                ballots = entry.counted + entry.lost
            values = totals_data(counted, typed, ballots)
        elif isinstance(entry, RoundEntry) and seed is not None:
            boards = len(entry.round.boards)
            values = seed_data(writer.audit, entry.ballot_set, entry.round, seed)
            values["none_pulled"] = none_pulled
        elif isinstance(entry, RoundEntry) and size is not None:
            values = _size(entry.round, size)
        else:
            raise AuditError(f"Entry {number} is a round or its seed. Give the right --seed.")
        event = writer.log("correction", entry=number, reason=reason, **values)
        check_surplus(writer.audit, event)
        if boards > 1 and isinstance(entry, RoundEntry):
            share_out(writer, entry.ballot_set, entry.round, boards)
        return event


def void(file: AuditFile, number: int, reason: str, *, by: str | None = None) -> Event:
    with file.writing(by) as writer:
        return writer.log("void", entry=number, reason=reason)


def undo(file: AuditFile, set_name: str, board: int | None, *, by: str | None = None) -> Event:
    """Void the latest entry that stands in the last round, for one board or for any."""
    with file.writing(by) as writer:
        last = writer.audit.find_set(set_name).rounds[-1]
        for entry in reversed(writer.audit.entries.values()):
            if (
                isinstance(entry, TallyEntry | BallotEntry)
                and entry.round is last
                and board in (None, entry.board)
                and not entry.voided
                and (isinstance(entry, TallyEntry) or entry.marks)
            ):
                return writer.log("void", entry=entry.number, reason="Undone at the prompt")
        raise AuditError("Nothing in this round is left to undo.")

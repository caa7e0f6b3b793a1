"""The rules of correcting: the old entry is kept, and nobody gets a fresh try."""

from collections.abc import Iterable

from audit.errors import AuditError
from audit.ledger.chain import Event, whole
from audit.ledger.rules import recording
from audit.ledger.rules.drawing import check_room, plant_seed
from audit.ledger.rules.hand_counts import totals_from
from audit.ledger.state import (
    Audit,
    BallotEntry,
    Entry,
    HandCount,
    Revision,
    RoundEntry,
    TallyEntry,
)


def find_entry(audit: Audit, number: int) -> Entry:
    entry = audit.entries.get(number)
    if entry is None:
        raise AuditError(
            f"Entry {number} is not a tally, ballot, seed or hand count, so it cannot be "
            "corrected. `audit log` lists the entries. To change the set-up, start a new audit."
        )
    if entry.voided:
        raise AuditError(f"Entry {number} is void. Enter the same ballots again instead.")
    if isinstance(entry, BallotEntry) and not entry.marks:
        raise AuditError(f"Entry {number} was replaced by a later one. `audit log` shows which.")
    return entry


def _entry_of(audit: Audit, event: Event) -> Entry:
    if not event.data["reason"].strip():
        raise AuditError("Say why, with --reason: observers will read it.")
    return find_entry(audit, whole(event.data["entry"]))


def _note_revision(entry: RoundEntry, contests: Iterable[str], event: Event) -> None:
    if entry.round.closed:
        for name in contests:
            before = entry.ballot_set.sample(name)
            revision = Revision(event=event, round=entry.round.number, before=before)
            entry.ballot_set.revisions.setdefault(name, []).append(revision)


def correct(audit: Audit, event: Event) -> None:
    entry = _entry_of(audit, event)
    if isinstance(entry, TallyEntry):
        _correct_tally(entry, event)
    elif isinstance(entry, BallotEntry):
        _correct_ballot(entry, event)
    elif isinstance(entry, HandCount):
        contest = entry.ballot_set.contests[entry.contest]
        entry.votes, entry.counted, entry.lost = totals_from(contest, event.data)
        entry.stated = bool(event.data["stated"])
        entry.ballot_set.recounts.setdefault(entry.contest, []).append(event)
    elif isinstance(entry, RoundEntry) and "seed" in event.data:
        _correct_seed(audit, entry, event)
    elif isinstance(entry, RoundEntry):
        _correct_size(entry, event)
    audit.entries[event.number] = entry


def _check_resizable(entry: RoundEntry, size: int) -> None:
    current = entry.round
    if current.committed:
        raise AuditError(
            f"Round {current.number} was committed at {current.size:,} ballots, and keeps that "
            "size. Check the counts: blanks, overvotes and ballots not found count too."
        )
    check_room(size, entry.ballot_set.ballots_left(current.contests[0]) + current.size)


def _correct_size(entry: RoundEntry, event: Event) -> None:
    current, size = entry.round, whole(event.data["size"], 1)
    _check_resizable(entry, size)
    if current.closed or size < max(current.entered.values(), default=0):
        raise AuditError("The round's entries decide its size now. Correct those instead.")
    current.size = size
    recording.note_progress(current, event)


def _correct_tally(entry: TallyEntry, event: Event) -> None:
    current = entry.round
    counts = recording.counts_from(entry.ballot_set.contests[entry.contest], event.data["counts"])
    old = sum(entry.counts.values())
    # A closed round that was not committed is as large as its entries make it.
    growth = counts.total() - old if current.closed else 0
    if growth:
        _check_resizable(entry, current.size + growth)
    else:
        recording.check_fit(entry, counts, replacing=old)
    _note_revision(entry, [entry.contest], event)
    recording.count_in(entry, -1)
    entry.counts = counts
    recording.count_in(entry, +1)
    current.size += growth
    recording.note_progress(current, event)


def _correct_ballot(entry: BallotEntry, event: Event) -> None:
    current = entry.round
    marks = recording.marks_from(entry.ballot_set, current, event.data["marks"])
    recording.check_found_or_not(current, current.marks_on(entry.draw) | marks, entry.board)
    for name in marks:
        recording.check_one_way(current, name, entry.board, "ballot")
    _note_revision(entry, marks, event)
    recording.put_marks(entry, marks)
    entry.corrected = event.number
    recording.note_progress(current, event)


def _correct_seed(audit: Audit, entry: RoundEntry, event: Event) -> None:
    current, old = entry.round, entry.round.seed
    if old is None:
        raise AuditError("That round has no seed yet. Give it with `audit draw --seed DIGITS`.")
    if current.touched or current.closed:
        raise AuditError(
            f"Round {current.number} has entries, so its seed stands. Finish the round with the "
            "ballots that it picked."
        )
    if event.data["none_pulled"] is not True:
        raise AuditError(
            "A seed can be corrected only if no ballot was pulled with it. "
            "If that is so, state it with --none-pulled."
        )
    plant_seed(audit, entry.ballot_set, current, event)
    current.replaced_seeds.append(old)


def void(audit: Audit, event: Event) -> None:
    entry = _entry_of(audit, event)
    if isinstance(entry, HandCount):
        entry.ballot_set.hand_counts[entry.contest] = None
        entry.ballot_set.recounts.setdefault(entry.contest, []).append(event)
    elif isinstance(entry, TallyEntry | BallotEntry):
        _void_reading(entry, event)
    else:
        raise AuditError(
            "A round and its seed cannot be voided. Before the dice, use `audit draw --cancel`; "
            "for a mistyped seed, `audit correct ENTRY --seed DIGITS`."
        )
    entry.voided = True


def _void_reading(entry: TallyEntry | BallotEntry, event: Event) -> None:
    if entry.round is not entry.ballot_set.rounds[-1]:
        raise AuditError(
            f"Entry {entry.number} is in round {entry.round.number}, and only the last round can "
            "be reopened. Give the right counts in place of --void."
        )
    if isinstance(entry, TallyEntry):
        _note_revision(entry, [entry.contest], event)
        recording.count_in(entry, -1)
    else:
        _note_revision(entry, entry.marks, event)
        for name in list(entry.marks):
            recording.take_marks(entry, name)
    recording.note_progress(entry.round, event)

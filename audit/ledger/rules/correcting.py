"""The rules of correcting: the old entry is kept, and nobody gets a fresh try."""

from collections import Counter
from collections.abc import Mapping, Sequence

from audit.advice import Action, Field
from audit.contests.marks import Read
from audit.errors import AuditError
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry, Entry, HandCount, Revision, RoundEntry, TallyEntry
from audit.ledger.event_parts import TallyLine
from audit.ledger.events import Change, Correction, SecondRead, Void
from audit.ledger.rules import majority, recording
from audit.ledger.rules.comparing import check_mixed, check_second_readers
from audit.ledger.rules.drawing import check_own_dice, check_room, plant_seed, seed_stands
from audit.ledger.rules.finding import find_entry, set_of
from audit.ledger.rules.hand_counts import count_from
from audit.ledger.state import Audit
from audit.names import listed


def no_reason() -> AuditError:
    return AuditError(
        "No reason is given.", "Say why, with ", Field.REASON, ": observers will read it."
    )


def _entry_of(audit: Audit, data: Change) -> Entry:
    if not data.reason.strip():
        raise no_reason()
    entry = find_entry(audit, data.entry)
    if isinstance(entry, BallotEntry):
        second = entry.ballot_set.second_readings.get(entry.draw)
        if second and second.marks is None:
            raise AuditError(
                f"Draw {entry.draw} waits for its second reading, which will replace this entry.",
                "Have that reading entered.",
            )
    return entry


def _note_change(entry: RoundEntry, contest: str, readings: int, event: Event) -> None:
    """Remember that readings are about to be taken back, so that the verdict can say so."""
    current, ballot_set = entry.round, entry.ballot_set
    if not current.ever_closed:
        current.taken_back[contest] += readings
        return
    before = ballot_set.sample(contest) if current.closed else current.before_reopening[contest]
    revision = Revision(event=event, round=current.number, before=before)
    ballot_set.revisions.setdefault(contest, []).append(revision)


def correct(audit: Audit, event: Event, data: Correction) -> None:
    entry = _entry_of(audit, data)
    is_round = type(entry) is RoundEntry
    if isinstance(entry, TallyEntry) and data.counts is not None:
        _correct_tally(entry, event, data.counts)
    elif isinstance(entry, BallotEntry) and data.marks is not None:
        _correct_ballot(entry, event, data.marks)
    elif isinstance(entry, HandCount):
        entry.count = count_from(entry.ballot_set.contests[entry.contest], data)
        entry.ballot_set.recounts.setdefault(entry.contest, []).append(event)
    elif is_round and isinstance(entry, RoundEntry) and data.seed is not None:
        _correct_seed(audit, entry, event, data)
    elif is_round and isinstance(entry, RoundEntry) and data.size is not None:
        _correct_size(entry, event, data.size)
    else:
        raise AuditError(f"The new values are not of entry {data.entry}'s kind.")
    audit.entries[event.number] = entry


def _check_resizable(entry: RoundEntry, size: int) -> None:
    current = entry.round
    if current.committed:
        raise AuditError(
            f"Round {current.number} was fixed at {current.size:,} ballots, and keeps that size.",
            "Check the counts: blanks, overvotes and ballots not found count too.",
        )
    check_room(size, entry.ballot_set.ballots_left(current.contests[0]) + current.size)


def _correct_size(entry: RoundEntry, event: Event, size: int) -> None:
    current = entry.round
    _check_resizable(entry, size)
    if current.closed or size < max(current.entered.values(), default=0):
        raise AuditError("The round's entries decide its size now.", "Correct those instead.")
    current.size = size
    recording.note_progress(current, event)


def _correct_tally(entry: TallyEntry, event: Event, lines: Sequence[TallyLine]) -> None:
    current = entry.round
    counts = recording.counts_from(entry.ballot_set.contests[entry.contest], lines)
    old = Counter(entry.counts)
    # A closed round that was not committed is as large as its entries make it.
    growth = counts.total() - old.total() if current.closed else 0
    if growth:
        _check_resizable(entry, current.size + growth)
    else:
        recording.check_fit(entry, counts, replacing=old.total())
    if counts != old:
        _note_change(entry, entry.contest, (old - counts).total(), event)
    recording.count_in(entry, -1)
    entry.counts, entry.corrected = counts, event.number
    recording.count_in(entry, +1)
    current.size += growth
    recording.note_progress(current, event)


def _correct_ballot(entry: BallotEntry, event: Event, given: Mapping[str, Read]) -> None:
    current = entry.round
    marks, old = (
        recording.marks_from(entry.ballot_set, current, given),
        current.marks_on(entry.draw),
    )
    check_mixed(current, entry.draw, marks)
    recording.check_found_or_not(current, old | marks, entry.board)
    for name in marks:
        recording.check_one_way(current, name, entry.board, "ballot")
    for name, each in marks.items():
        if name in old and old[name] != each:
            _note_change(entry, name, 1, event)
    recording.put_marks(entry, marks)
    entry.corrected = event.number
    recording.note_progress(current, event)


def enter_second_reading(audit: Audit, event: Event, data: SecondRead) -> None:
    """The second reading stands. Where it differs from the first, it is a correction."""
    ballot_set = set_of(audit, data)
    check_second_readers(audit, ballot_set, data.draw, data.readers)
    current = next(each for each in ballot_set.rounds if data.draw in each.draws)
    entries = current.ballots[data.draw]
    if absent := [name for name in entries if name not in data.marks]:
        raise AuditError(f"A second reading covers every contest, and lacks {listed(absent)}.")
    entry = min(entries.values(), key=lambda each: each.number)
    _correct_ballot(entry, event, data.marks)
    second = ballot_set.second_readings[data.draw]
    second.marks, second.readers = current.marks_on(data.draw), data.readers
    audit.entries[event.number] = entry


def _correct_seed(audit: Audit, entry: RoundEntry, event: Event, data: Correction) -> None:
    current, old = entry.round, entry.round.seed
    check_own_dice(current)
    if old is None:
        raise AuditError("That round has no seed yet.", "Give it with ", Action.SEED("DIGITS"), ".")
    if current.touched or current.closed:
        raise seed_stands(current.number)
    if not data.none_pulled:
        raise AuditError(
            "A seed can be corrected only if no ballot was pulled with it.",
            "If that is so, state it with ",
            Field.NONE_PULLED,
            ".",
        )
    if audit.parliament:
        majority.correct_seed(audit, entry, event, data)
        return
    plant_seed(audit, entry.ballot_set, event, data)
    current.replaced_seeds.append(old)


def void(audit: Audit, event: Event, data: Void) -> None:
    entry = _entry_of(audit, data)
    if isinstance(entry, HandCount):
        if entry.area is None:
            entry.ballot_set.hand_counts[entry.contest] = None
        else:
            del entry.ballot_set.area_counts[entry.contest][entry.area]
        entry.ballot_set.recounts.setdefault(entry.contest, []).append(event)
    elif isinstance(entry, TallyEntry | BallotEntry):
        _void_reading(entry, event)
    else:
        raise AuditError(
            "A round and its seed cannot be voided.",
            "Before the dice, use ",
            Action.CANCEL,
            ". For a mistyped seed, give the right one with ",
            Action.CORRECT(entry.number),
            ".",
        )
    entry.voided = True


def _void_reading(entry: TallyEntry | BallotEntry, event: Event) -> None:
    current, ballot_set = entry.round, entry.ballot_set
    if current is not ballot_set.rounds[-1]:
        raise AuditError(
            f"Entry {entry.number} is in round {current.number}, and only the last round can be "
            "reopened.",
            "Give the right counts in place of ",
            Field.VOID,
            ".",
        )
    if current.closed:
        current.before_reopening = {name: ballot_set.sample(name) for name in current.contests}
    if isinstance(entry, TallyEntry):
        _note_change(entry, entry.contest, sum(entry.counts.values()), event)
        recording.count_in(entry, -1)
    else:
        for name in list(entry.marks):
            _note_change(entry, name, 1, event)
            recording.take_marks(entry, name)
    recording.note_progress(current, event)

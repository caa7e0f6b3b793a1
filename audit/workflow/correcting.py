"""Putting an entry right, while keeping the old one."""

from collections.abc import Collection, Sequence

from msgspec import structs

from audit.advice import Action, Field
from audit.contests.contest import Contest
from audit.contests.marks import MISSING, UNDECIDED, BatchCount, Read
from audit.errors import AuditError
from audit.findings.conflicts import contests_in_conflict, tallies_in_doubt
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry, Entry, HandCount, RoundEntry, TallyEntry
from audit.ledger.event_parts import TallyLine
from audit.ledger.room import Paper
from audit.ledger.rounds import Round
from audit.ledger.rules.finding import find_entry
from audit.ledger.rules.hand_counts import count_from
from audit.ledger.rules.recording import lines_from
from audit.workflow import majority
from audit.workflow.areas import boards_in
from audit.workflow.audit_file import AuditFile
from audit.workflow.batches import count_of
from audit.workflow.counts import Given, count_given, counts_given, marks_given
from audit.workflow.recording import across_contests
from audit.workflow.seeding import digits_of, hand_out, roaming_boards, seed_event
from audit.workflow.tally_checks import check_stands_alone, without_missing


def _tally(entry: TallyEntry, given: Given, size: int | None) -> tuple[TallyLine, ...]:
    contest, current = entry.ballot_set.contests[entry.contest], entry.round
    old = sum(entry.counts.values())
    counts = counts_given(contest, given)
    if not current.piles:
        counts = without_missing(current, counts, old)
    if size is not None and size != current.size + counts.total() - old:
        raise AuditError(
            f"These counts do not make a round of {size:,}.", "Check them and ", Field.SIZE, "."
        )
    if counts.total() != old and current.closed and not current.committed and size is None:
        check_stands_alone(contest, counts)
    return lines_from(counts)


def _one_ballot(entry: BallotEntry, contest: str | None, given: Given) -> dict[str, Read]:
    readings = [(name, count) for name, count in given if count]
    if len(readings) != 1 or readings[0][1] != 1:
        raise AuditError(
            f"Entry {entry.number} is one ballot.",
            "Give its one reading, such as blank or Ash+Birch.",
        )
    reading = readings[0][0]
    if contest is None and reading in (MISSING, (MISSING,)):
        contest = next(iter(entry.marks))
    chosen = _contest_meant(entry, contest)
    return _with_the_rest(entry, chosen, marks_given(chosen, reading))


def _contest_meant(entry: BallotEntry, contest: str | None) -> Contest:
    if contest is None and len(entry.marks) == 1:
        contest = next(iter(entry.marks))
    return entry.ballot_set.find_contest(contest)


def _with_the_rest(entry: BallotEntry, contest: Contest, read: Read) -> dict[str, Read]:
    marks = {contest.name: read}
    if (MISSING,) in entry.marks.values() and read != (MISSING,):
        # It has turned up. Until its other contests are read, they count as before.
        marks = dict.fromkeys(entry.marks, (UNDECIDED,)) | marks
    return across_contests(entry.round, marks, entry.board)


def _mixed_before(entry: BallotEntry, contest: Contest) -> Sequence[int]:
    """Batches that were counted together stay so, or the whole count would pass for one's own."""
    old = entry.round.marks_on(entry.draw).get(contest.name)
    return old.mixed_with if isinstance(old, BatchCount) else ()


def _check_size(current: Round, size: int) -> None:
    if not current.committed and size in current.entered.values():
        raise AuditError(
            "That size equals what is entered so far, so it would close the round early.",
            "Void its tallies, correct the size, then enter all its ballots.",
        )


def check_changes(entry: Entry, data: events.Correction) -> None:
    """The same values again are worth logging only to uphold them against a board's reading."""
    ballot_set = entry.ballot_set
    if isinstance(entry, HandCount):
        same = count_from(ballot_set.contests[entry.contest], data) == entry.count
    elif isinstance(entry, TallyEntry):
        doubted = tallies_in_doubt(ballot_set, entry.round, entry.board)
        same = data.counts == lines_from(entry.counts) and all(
            each is not entry for each, _ in doubted
        )
    elif isinstance(entry, BallotEntry):
        desk = ballot_set.room.desk(ballot_set.number, entry.round.number, entry.board)
        disputed = contests_in_conflict(
            entry.round, entry.draw, desk.papers.get(entry.draw, Paper())
        )
        same = (data.marks or {}).items() <= entry.round.marks_on(
            entry.draw
        ).items() and not disputed
    else:
        same = isinstance(entry, RoundEntry) and data.size == entry.round.size
    if same:
        raise AuditError("The entry already has these values, so there is nothing to correct.")


def correct(
    file: AuditFile,
    number: int,
    reason: str,
    given: Given = (),
    *,
    size: int | None = None,
    ballots: int | None = None,
    mixed_with: Sequence[str] = (),
    contest: str | None = None,
    by: str | None = None,
) -> Event:
    """Give a tally, a ballot or a hand count its right values, or an uncommitted round its size."""
    with file.writing(by) as writer:
        entry = find_entry(writer.audit, number)
        data = events.Correction(entry=number, reason=reason)
        named = contest and entry.ballot_set.find_contest(contest).name
        if named and isinstance(entry, TallyEntry | HandCount) and named != entry.contest:
            raise AuditError(
                f"Entry {number} is for {entry.contest}.",
                "Look for the right one in ",
                Action.LOG,
                ".",
            )
        if isinstance(entry, TallyEntry):
            data.counts = _tally(entry, given, size)
        elif isinstance(entry, BallotEntry) and entry.ballot_set.whole_batches:
            chosen = _contest_meant(entry, contest)
            pull = writer.pulls(entry.ballot_set, entry.round)[entry.draw]
            mixed = mixed_with or _mixed_before(entry, chosen)
            count = count_of(
                writer,
                entry.ballot_set,
                pull,
                chosen,
                given,
                papers=ballots,
                mixed_with=mixed,
            )
            data.marks = _with_the_rest(entry, chosen, count)
        elif isinstance(entry, BallotEntry):
            data.marks = _one_ballot(entry, contest, given)
        elif isinstance(entry, HandCount):
            if ballots is None and entry.count.stated:
                ballots = entry.count.ballots + entry.count.lost
            totals = count_given(entry.ballot_set.contests[entry.contest], given, ballots)
            data = events.Correction(entry=number, reason=reason, **vars(totals))
        elif isinstance(entry, RoundEntry) and size is not None and not given:
            _check_size(entry.round, size)
            data.size = size
        else:
            raise AuditError(
                f"Entry {number} is a round or its seed.",
                "Give the right ",
                Field.SEED,
                ", or look for another entry in ",
                Action.LOG,
                ".",
            )
        check_changes(entry, data)
        return writer.log(data)


def correct_seed(
    file: AuditFile,
    number: int,
    reason: str,
    seed: str,
    *,
    none_pulled: bool,
    by: str | None = None,
) -> Event:
    with file.writing(by) as writer:
        entry = find_entry(writer.audit, number)
        if type(entry) is not RoundEntry:
            raise AuditError(
                f"Entry {number} is not a seed.", "Look for the right one in ", Action.LOG, "."
            )
        if digits_of(seed) == entry.round.seed:
            raise AuditError(
                "That is the seed that was used before, so there is nothing to correct."
            )
        if parliament := writer.audit.parliament:
            picked = majority.seed_event(writer, parliament.rounds[entry.round.number - 1], seed)
            values = {key: value for key, value in structs.asdict(picked).items() if key != "round"}
            return writer.log(
                events.Correction(entry=number, reason=reason, none_pulled=none_pulled, **values)
            )
        # One roll of the dice may have filled several sets' rounds, and was mistyped in them all.
        old, own = entry.round.seed, entry.ballot_set
        others = [
            each
            for each in writer.audit.sets
            if each is not own
            and old
            and any(read.seed == old and not read.repeats for read in each.rounds)
        ]
        rounds = {own: entry.round} | {
            each: next(read for read in each.rounds if read.seed == old) for each in others
        }
        roaming = roaming_boards(list(rounds))
        had = {area: boards_in(writer.audit, area) for area in writer.audit.areas.values()}
        for place, (ballot_set, current) in enumerate(rounds.items()):
            new = seed_event(writer, ballot_set, seed, shared=place > 0)
            values = {
                name: value
                for name, value in structs.asdict(new).items()
                if name not in ("set", "round")
            }
            corrected = current.opening.number if place else number
            writer.log(
                events.Correction(entry=corrected, reason=reason, none_pulled=none_pulled, **values)
            )
        hand_out(writer, list(rounds), roaming, had=had)
        return writer.logged[0]


def void(file: AuditFile, number: int, reason: str, *, by: str | None = None) -> Event:
    with file.writing(by) as writer:
        return writer.log(events.Void(entry=number, reason=reason))


def undo(
    file: AuditFile,
    set_name: str,
    board: int | None,
    *,
    by: str | None = None,
    among: Collection[int] | None = None,
) -> Event:
    """Void one's own latest entry that stands in the last round, and return that entry's event.

    Two people may work under one name, so a caller may give its own entries as `among`.
    """
    with file.writing(by) as writer:
        audit = writer.audit
        rounds = audit.find_set(set_name).rounds
        for number, entry in reversed(audit.entries.items()):
            if not isinstance(entry, TallyEntry | BallotEntry) or number != entry.number:
                continue
            stands = not entry.voided and (isinstance(entry, TallyEntry) or entry.marks)
            own = audit.events[number - 1].by == writer.by and (among is None or number in among)
            if stands and own and entry.round is rounds[-1] and board in (None, entry.board):
                writer.log(events.Void(entry=number, reason="Undone at the prompt"))
                return audit.events[number - 1]
        raise AuditError("Nothing of yours in this round is left to undo.")

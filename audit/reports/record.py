"""What the report tells of the log: the steps, the corrections and the ballots that were lost."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from audit.contests.marks import MISSING, UNDECIDED, BatchCount, Read
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry, HandCount, RoundEntry, TallyEntry
from audit.ledger.pulling import Pulls, place_of
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.numerals import plural

_MILESTONES = (
    *(events.OpenSetUp, events.Upload, events.MatchContest),
    *(events.SetUp, events.OpenRound, events.Seed, events.Cancel, events.Tally),
    *(events.SetUpMajority, *events.MAJORITY_ROUND_STEPS),
    *(events.StartHandCount, events.HandCountTotals, events.ReadAgain, events.SecondRead),
)


class Amendment(NamedTuple):
    event: Event  # A correction, a void, or a second reading that differs.
    before: Event  # What held the values until then.


class Milestone(NamedTuple):
    event: Event
    fate: str  # What a later entry did to it. Empty if it stands.


class LostBallots(NamedTuple):
    ballot_set: BallotSet
    round: Round
    place: str
    what: str


def _changed_it(audit: Audit, data: events.SecondRead) -> bool:
    second = audit.sets[data.set - 1].second_readings[data.draw]
    return second.first != second.marks


def amendments(audit: Audit) -> Iterator[Amendment]:
    latest: dict[int, Event] = {}  # By the number of the entry's first event.
    for event in audit.events:
        if isinstance(event.data, events.Seed) and event.number in audit.entries:
            latest[audit.entries[event.number].number] = event
        elif isinstance(event.data, events.Change):
            # A round whose size was corrected may since have been dropped, with its entry.
            entry = audit.entries.get(event.data.entry)
            first = entry.number if entry else event.data.entry
            yield Amendment(event, latest.get(first, audit.events[first - 1]))
            latest[first] = event
        elif isinstance(event.data, events.SecondRead) and _changed_it(audit, event.data):
            first = audit.entries[event.number].number
            yield Amendment(event, latest.get(first, audit.events[first - 1]))
            latest[first] = event


def _is_milestone(audit: Audit, event: Event) -> bool:
    if isinstance(event.data, events.Change):
        entry = audit.entries.get(event.data.entry)
        return isinstance(entry, HandCount | TallyEntry) or type(entry) is RoundEntry
    return isinstance(event.data, _MILESTONES)


def _replaced_at_set_up(audit: Audit) -> Iterator[Amendment]:
    """An area's upload takes the place of its last, and so does a new match for a name."""
    latest: dict[tuple[str, str], Event] = {}
    for event in audit.events:
        if isinstance(event.data, events.Upload):
            subject = event.kind, event.data.area
        elif isinstance(event.data, events.MatchContest):
            subject = event.kind, event.data.name
        else:
            continue
        if subject in latest:
            yield Amendment(event, latest[subject])
        latest[subject] = event


def milestones(audit: Audit) -> Iterator[Milestone]:
    fates = {
        before.number: f"{'Voided' if isinstance(event.data, events.Void) else 'Replaced'} by "
        f"entry {event.number}"
        for event, before in (*amendments(audit), *_replaced_at_set_up(audit))
    }
    for event in audit.events:
        if isinstance(event.data, events.OpenRound) and event.number not in audit.entries:
            yield Milestone(event, "Dropped before any ballot was chosen")
        elif _is_milestone(audit, event):
            yield Milestone(event, fates.get(event.number, ""))


def input_files(audit: Audit) -> dict[tuple[str, str, str], list[BallotSet]]:
    """Return the sets that each file served, by its name, its use and its SHA-256."""
    files: dict[tuple[str, str, str], list[BallotSet]] = {}
    for ballot_set in audit.sets:
        for each in ballot_set.set_up.inputs:
            files.setdefault((each.name, each.role, each.sha256), []).append(ballot_set)
    return files


def set_up_notes(audit: Audit) -> dict[str, list[BallotSet]]:
    notes: dict[str, list[BallotSet]] = {}
    for ballot_set in audit.sets:
        for note in ballot_set.set_up.notes:
            notes.setdefault(note, []).append(ballot_set)
    return notes


def _reasons(audit: Audit) -> dict[tuple[int, str], str]:
    """Return the latest reason for a change, by a ballot's entry and the contest."""
    reasons: dict[tuple[int, str], str] = {}
    for event in audit.events:
        if isinstance(event.data, events.Correction) and event.data.marks:
            entry = audit.entries[event.data.entry]
            reasons |= {(entry.number, name): event.data.reason for name in event.data.marks}
        elif isinstance(event.data, events.SecondRead):
            entry = audit.entries[event.number]
            reasons |= {(entry.number, name): "by a second reading" for name in event.data.marks}
    return reasons


def undecided_in_batches(read: Round, contest: str) -> int:
    """Count the papers on which boards could not agree, in the batches that they counted."""
    counts = (read.marks_on(draw).get(contest) for draw in read.sample_draws)
    return sum(each.undecided for each in counts if isinstance(each, BatchCount))


def _what_was_lost(contest: str, marks: Read) -> str:
    if marks == (MISSING,):
        return "Not found"
    if marks == (UNDECIDED,):
        return f"Undecided in {contest}"
    if isinstance(marks, BatchCount) and marks.undecided:
        return f"{plural(marks.undecided, 'ballot')} undecided in {contest}"
    return ""


def _lost_in(
    audit: Audit, entries: Mapping[str, BallotEntry], reasons: Mapping[tuple[int, str], str]
) -> str:
    found = []
    for contest, entry in entries.items():
        what = _what_was_lost(contest, entry.marks[contest])
        if not what:
            continue
        logged = audit.events[entry.number - 1].data
        note = logged.note if isinstance(logged, events.Ballot) else ""
        why = reasons.get((entry.number, contest), note)
        found.append(f"{what}: {why}" if why else what)
    return "; ".join(dict.fromkeys(found))


def _may_have_lost(ballot_set: BallotSet, read: Round) -> bool:
    """Most rounds have lost nothing, and their ballots need not be gone through."""
    lost = any(counts[MISSING,] or counts[UNDECIDED,] for counts in read.counts.values())
    return read.closed and (lost or bool(read.missing) or ballot_set.whole_batches)


def _lost_one_by_one(audit: Audit, pulls: Pulls) -> Iterator[LostBallots]:
    reasons = _reasons(audit)
    for ballot_set in audit.sets:
        for read in (each for each in ballot_set.rounds if _may_have_lost(ballot_set, each)):
            for pull in pulls.get((ballot_set.number, read.number), ()):
                if pull.draw not in read.sample_draws:
                    continue  # An extra ballot counts against nobody.
                if not pull.board:
                    yield LostBallots(ballot_set, read, f"Draw {pull.draw}", "Not in the manifest")
                elif what := _lost_in(audit, read.ballots.get(pull.draw, {}), reasons):
                    place = ", ".join(filter(None, (pull.area, place_of(pull))))
                    yield LostBallots(ballot_set, read, f"Draw {pull.draw}: {place}", what)
            if read.seed is None:
                for draw, entries in read.ballots.items():
                    if what := _lost_in(audit, entries, reasons):
                        yield LostBallots(ballot_set, read, f"Ballot {draw}", what)


def _lost_in_tallies(tallies: Iterable[TallyEntry]) -> Iterator[LostBallots]:
    for tally in tallies:
        for outcome, words in ((MISSING, "not found"), (UNDECIDED, "undecided")):
            count = tally.counts.get((outcome,), 0)
            if count and tally.round.closed and not tally.voided:
                place = f"Tally of {tally.contest}, entry {tally.number}"
                yield LostBallots(tally.ballot_set, tally.round, place, f"{count:,} {words}")


def lost_ballots(audit: Audit, pulls: Pulls, tallies: Iterable[TallyEntry]) -> list[LostBallots]:
    """Return what was not found or stayed undecided in closed rounds, each with its place."""
    lost = [*_lost_one_by_one(audit, pulls), *_lost_in_tallies(tallies)]
    return sorted(lost, key=lambda each: (each.ballot_set.number, each.round.number))

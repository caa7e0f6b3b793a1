"""The log in words."""

from collections.abc import Iterable, Mapping

from audit.contests.contest import UNNAMED
from audit.contests.marks import NEXT, Read, show_counts, show_marks
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry
from audit.ledger.event_parts import TallyLine
from audit.ledger.state import Audit
from audit.names import listed
from audit.numerals import plural
from audit.wording.outcomes import claim_of

_SETTINGS = {"double_entry": "Double entry", "observers": "The observers' page"}


def _tally(lines: Iterable[TallyLine]) -> str:
    return show_counts({line.marks: line.ballots for line in lines})


def _named(joining: str, contest: str) -> str:
    """A contest that was given no name is alone in its set, and needs none."""
    return "" if contest == UNNAMED else f"{joining}{contest}"


def _marks(marks: Mapping[str, Read], note: str = "") -> str:
    shown = "; ".join(f"{name}: {show_marks(each)}" for name, each in marks.items())
    if list(marks) == [UNNAMED]:
        shown = show_marks(marks[UNNAMED])
    return f"{shown} ({note})" if note else shown


def _count(data: events.HandCountTotals | events.Correction) -> str:
    rest = {"blank": data.blank, "unused": data.unused}
    totals = [*(data.votes or {}).items(), *((name, n) for name, n in rest.items() if n)]
    if any(NEXT in name for name, _ in totals):  # Most rankings are on no ballot.
        totals = [(ranking, count) for ranking, count in totals if count]
    votes = ", ".join(f"{name} {count:,}" for name, count in totals)
    lost = f", and {data.lost:,} not found or undecided" if data.lost else ""
    return f"{votes}, on {plural(data.ballots or 0, 'ballot')}{lost}"


def _new_values(data: events.Correction) -> str:
    if data.counts is not None:
        return _tally(data.counts)
    if data.marks is not None:
        return _marks(data.marks)
    if data.votes is not None:
        return _count(data)
    if data.seed is not None:
        return f"seed {data.seed} (no ballot had been pulled)"
    return f"size {data.size or 0:,}"


def _of_round(data: events.InRound) -> str:
    match data:
        case events.OpenRound(repeats=int(earlier)):
            return f"reads the ballots of round {earlier} for {listed(data.contests)}"
        case events.OpenRound():
            size = plural(data.size, "draw" if data.lottery else "ballot")
            if data.committed:
                return f"fixed at {size}"
            return f"opened with {size}, a size that was not fixed beforehand"
        case events.Seed():
            return f"seeded with {data.seed}"
        case events.RevealRecords():
            return "closed, so what the count said of its ballots was added to the log"
        case events.ShareOut():
            if data.boards:
                return f"shared out among {plural(len(data.boards), 'board')}, each in its own area"
            return f"shared out among the boards as {listed(f'{n:,}' for n in data.shares)}"
        case events.Cancel():
            return "cancelled (no ballot had been chosen)" if data.none_pulled else "cancelled"
    raise TypeError(data)


def _of_board(data: events.AtBoard) -> str:
    board = f"Round {data.round}, board {data.board}"
    match data:
        case events.Ballot():
            return f"{board}, draw {data.draw}: {_marks(data.marks, data.note)}"
        case events.Tally():
            return f"{board}{_named(', ', data.contest)}: {_tally(data.counts)}"
        case events.Member():
            return f"{board}: member {data.member} is {data.name}"
        case events.MemberReading():
            marks = _marks(data.marks, data.note)
            return f"{board}, member {data.member} read draw {data.draw} as {marks}"
        case events.Signature():
            return f"{board}: member {data.member} signed"
        case events.SignedOff():
            return f"{board} signed off by {listed(data.members)}"
    raise TypeError(data)


def describe(event: Event) -> str:
    match data := event.data:
        case events.AtBoard():
            return _of_board(data)
        case events.InRound():
            return f"Round {data.round} {_of_round(data)}"
        case events.SetUp():
            return f"Set up{_named(' ', data.name)}, with {plural(len(data.contests), 'contest')}"
        case events.SetUpMajority():
            return f"Set up the audit of whether {claim_of(data)}"
        case events.OpenMajorityRound():
            seats = plural(len(data.lotteries), "seat")
            return f"Round {data.round} fixed at {plural(data.size, 'ballot')}, from {seats}"
        case events.SeedMajority():
            return f"Round {data.round} seeded with {data.seed}"
        case events.CancelMajorityRound():
            return f"Round {data.round} cancelled"
        case events.Correction():
            return f"Entry {data.entry} corrected to {_new_values(data)}. Reason: {data.reason}"
        case events.Void():
            return f"Entry {data.entry} voided. Reason: {data.reason}"
        case events.StartHandCount():
            return f"Hand count{_named(' of ', data.contest)} started"
        case events.HandCountTotals():
            where = f" in {data.area}" if data.area else ""
            return f"Hand count{_named(' of ', data.contest)}{where}: {_count(data)}"
        case events.OpenSetUp():
            return (
                f"Set-up of {data.audit} opened, for the files of {plural(len(data.areas), 'area')}"
            )
        case events.Upload():
            return f"{data.area} uploaded {listed(each.name for each in data.inputs)}"
        case events.MatchContest():
            return f'"{data.name}" matched to {data.contest or "no contest"}'
        case events.Cause():
            return f"Cause of the difference on draw {data.draw}: {data.cause}"
        case events.ReadAgain():
            return f"Draw {data.draw} sent for a second reading"
        case events.SecondRead():
            return f"Draw {data.draw} read again by {listed(data.readers)}: {_marks(data.marks)}"
        case events.Withheld():
            return "Withheld until its round has closed"
        case events.Setting():
            return f"{_SETTINGS[data.setting]} turned {'on' if data.on else 'off'}"
    raise TypeError(data)


def describe_in(audit: Audit, event: Event) -> str:
    """Describe an entry, and say which set of ballots it is for if there are several."""
    ballot_set = audit.set_of(event) if len(audit.sets) > 1 else None
    return f"{ballot_set.title}: {describe(event)}" if ballot_set else describe(event)


def about_draw(audit: Audit, draw: int) -> list[Event]:
    """Return the events that enter, correct or void the ballot with this draw number."""

    def drawn(data: events.Data) -> int | None:
        if isinstance(data, events.Change):
            entry = audit.entries[data.entry]
            return entry.draw if isinstance(entry, BallotEntry) else None
        return (
            data.draw
            if isinstance(data, events.Ballot | events.MemberReading | events.OfDraw)
            else None
        )

    return [event for event in audit.events if drawn(event.data) == draw]

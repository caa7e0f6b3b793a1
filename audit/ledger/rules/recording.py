"""The rules of recording: no ballot twice, none left out, and no round past its size."""

from collections import Counter
from collections.abc import Iterable, Mapping

from audit.advice import Action, Field
from audit.contests.contest import Contest
from audit.contests.marks import MISSING, UNDECIDED, BatchCount, Marks, Read, tidy_marks
from audit.errors import AuditError
from audit.ledger.chain import Event, shared_marks
from audit.ledger.entries import BallotEntry, TallyEntry
from audit.ledger.event_parts import TallyLine
from audit.ledger.events import AtBoard, Ballot, Tally
from audit.ledger.rounds import Counts, Round, Way
from audit.ledger.rules.comparing import check_batch_count, check_mixed
from audit.ledger.rules.finding import current_round, set_of
from audit.ledger.state import Audit, BallotSet

_BOARDS_NAMED = 5


def lines_from(counts: Counts) -> tuple[TallyLine, ...]:
    return tuple(TallyLine(marks=marks, ballots=n) for marks, n in sorted(counts.items()) if n)


def counts_from(contest: Contest, lines: Iterable[TallyLine]) -> Counter[Marks]:
    counts: Counter[Marks] = Counter()
    for line in lines:
        counts[tidy_marks(contest, line.marks)] += line.ballots
    if not counts:
        raise AuditError("The tally holds no ballots.", "Give the counts.")
    return counts


def marks_from(ballot_set: BallotSet, current: Round, given: Mapping[str, Read]) -> dict[str, Read]:
    """Return one ballot's marks by contest."""
    marks: dict[str, Read] = {}
    for name, each in given.items():
        _check_read(current, name)
        contest = ballot_set.contests[name]
        if isinstance(each, BatchCount):
            check_batch_count(ballot_set, contest, each)
            marks[name] = each
        elif ballot_set.whole_batches and each not in ((MISSING,), (UNDECIDED,)):
            raise AuditError("This audit counts whole batches.", "Give a count for each candidate.")
        else:
            marks[name] = tidy_marks(contest, each)
    if not marks:
        raise AuditError("Nothing is entered for the ballot.")
    return marks


def round_to_fill(ballot_set: BallotSet, data: AtBoard) -> Round:
    current = current_round(ballot_set, data)
    if current.seed is None and ballot_set.seeded:
        raise AuditError(
            f"Round {current.number} waits for its dice.",
            "Roll them, and give the digits with ",
            Action.SEED("DIGITS"),
            ".",
        )
    if data.board not in current.boards:
        raise AuditError(
            f"There is no board {data.board}: round {current.number} has {_boards_of(current)}.",
            "Check the number on the tally sheet.",
        )
    return current


def _boards_of(current: Round) -> str:
    if not current.area_boards:
        return str(len(current.boards))
    shown = ", ".join(map(str, current.area_boards[:_BOARDS_NAMED]))
    return f"boards {shown}" if len(current.area_boards) <= _BOARDS_NAMED else f"boards {shown}, …"


def _check_read(current: Round, contest: str) -> None:
    if contest not in current.counts:
        raise AuditError(
            f"Round {current.number} does not read {contest}.",
            "Name it with ",
            Field.CONTEST,
            " when you open the next round.",
        )


def _pile_name(current: Round, board: int) -> str:
    return f"Board {board}'s share" if current.piles else f"Round {current.number}"


def check_one_way(current: Round, contest: str, board: int, way: Way) -> None:
    other: Way = "ballot" if way == "tally" else "tally"
    if current.by_pile[contest, board, other]:
        raise AuditError(
            f"{_pile_name(current, board)} is being entered by {other}, and a {way} as well "
            f"could count a ballot twice. Go on by {other}, or void those entries."
        )


def check_fit(entry: TallyEntry, counts: Counts, *, replacing: int = 0) -> None:
    """Refuse a tally that its share of the round has no room for."""
    current, total = entry.round, sum(counts.values())
    share, name = current.pile(entry.board), _pile_name(current, entry.board)
    left = share - current.entered_by(entry.contest, entry.board) + replacing
    check_one_way(current, entry.contest, entry.board, "tally")
    if not left:
        taken = (e for e in entry.ballot_set.tallies if e.round is current and not e.voided)
        earlier = max(
            e.number for e in taken if (e.contest, e.board) == (entry.contest, entry.board)
        )
        raise AuditError(
            f"{name} is already entered for {entry.contest}, in entry {earlier}.",
            "To change it, use ",
            Action.CORRECT(earlier),
            ".",
        )
    if entry.ballot_set.contests[entry.contest].votes_allowed > 1 and total != share:
        raise AuditError(
            f"{name} is {share:,} ballots, and the tally adds up to {total:,}. Count whole "
            "ballots by their combination of votes, as in Ash+Birch=12, with blanks and overvotes."
        )
    if total > left or (total < left and (current.piles or current.closed)):
        raise AuditError(
            f"{name} has {left:,} ballots to enter here, and the tally adds up to {total:,}. "
            "Check it against the sheet: blanks, overvotes and ballots not found count too."
        )


def count_in(entry: TallyEntry, sign: int) -> None:
    """Add a tally to its round, or with a sign of -1 take it out."""
    for marks, count in entry.counts.items():
        _add(entry, entry.contest, marks, sign * count, "tally")


def _add(entry: TallyEntry | BallotEntry, contest: str, marks: Read, count: int, way: Way) -> None:
    current = entry.round
    current.touched_boards.add(entry.board)
    extra = isinstance(entry, BallotEntry) and entry.draw - current.first_draw >= current.size
    if not (extra or isinstance(marks, BatchCount)):
        current.counts[contest][marks] += count
    current.entered[contest] += count
    current.by_pile[contest, entry.board, way] += count


def note_progress(current: Round, event: Event) -> None:
    current.touched = True
    current.settle(event)


def _check_not_found(entry: TallyEntry) -> None:
    current, board = entry.round, entry.board
    if current.entered_by(entry.contest, board) + sum(entry.counts.values()) < current.pile(board):
        return
    lost = Counter({entry.contest: entry.counts.get((MISSING,), 0)})
    for other in entry.ballot_set.tallies:
        if other.round is current and other.board == board and not other.voided:
            lost[other.contest] += other.counts.get((MISSING,), 0)
    for name, count in lost.items():
        done = current.entered_by(name, board) == current.pile(board)
        if done and count != lost[entry.contest]:
            raise AuditError(
                f"A ballot not found is not found in every contest, but {name} has {count:,} and "
                f"{entry.contest} would have {lost[entry.contest]:,}. Check both sheets."
            )


def check_tallies_taken(ballot_set: BallotSet) -> None:
    if ballot_set.whole_batches:
        raise AuditError(
            "This audit compares each batch with its own totals.",
            "Say which batch was counted, with ",
            Field.BATCH("NAME"),
            ".",
        )
    if ballot_set.compares:
        raise AuditError(
            "This audit compares each ballot with what the count said of it, so a tally will "
            "not do.",
            "Enter the ballots one by one, or fill in the list from ",
            Action.PULL_LIST("FILE"),
            ".",
        )


def _check_no_extras(ballot_set: BallotSet, current: Round, board: int) -> None:
    """In a tally, an extra ballot could not be kept out of the risk."""
    parts = map(ballot_set.area_at, current.extras)
    if any(not current.area_boards or (part and part.area.has_board(board)) for part in parts):
        raise AuditError(
            "This share may hold an extra ballot, which a tally cannot keep apart.",
            "Enter its ballots one by one.",
        )


def record_tally(audit: Audit, event: Event, data: Tally) -> None:
    ballot_set = set_of(audit, data)
    check_tallies_taken(ballot_set)
    current = round_to_fill(ballot_set, data)
    _check_read(current, data.contest)
    _check_no_extras(ballot_set, current, data.board)
    entry = TallyEntry(
        number=event.number,
        ballot_set=ballot_set,
        round=current,
        contest=data.contest,
        board=data.board,
        counts=counts_from(ballot_set.contests[data.contest], data.counts),
    )
    check_fit(entry, entry.counts)
    if len(current.contests) > 1:
        _check_not_found(entry)
    count_in(entry, +1)
    ballot_set.tallies.append(entry)
    audit.entries[event.number] = entry
    note_progress(current, event)


def check_found_or_not(current: Round, marks: Mapping[str, Read], board: int | None = None) -> None:
    """Refuse a ballot that would be found in one contest and not in another.

    A tally does not say which ballot was lost, so its count is reconciled when the round closes.
    """
    if (MISSING,) in marks.values() and any(
        marks.get(name) != (MISSING,) for name in current.by_ballot(board)
    ):
        raise AuditError(
            "A ballot not found is not found in every contest, and this one has marks.",
            "If they were entered in error, change that entry with ",
            Action.CORRECT,
            ".",
        )


def check_is_pulled(current: Round, draw: int) -> None:
    if draw not in current.draws or draw in current.missing:
        raise AuditError(f"Draw {draw} is not a ballot to pull in round {current.number}.")


def record_ballot(audit: Audit, event: Event, data: Ballot) -> None:
    ballot_set = set_of(audit, data)
    current = round_to_fill(ballot_set, data)
    draw, board = data.draw, data.board
    marks = marks_from(ballot_set, current, data.marks)
    check_is_pulled(current, draw)
    if ballot_set.whole_batches:
        check_mixed(current, draw, marks)
    standing = current.ballots.get(draw, {})
    check_found_or_not(current, current.marks_on(draw) | marks if standing else marks, board)
    for name in marks:
        if name in standing:
            raise AuditError(
                f"Draw {draw} is already entered, in entry {standing[name].number}.",
                "To change it, use ",
                Action.CORRECT(standing[name].number),
                ".",
            )
        if ballot_set.tallies:
            check_one_way(current, name, board, "ballot")
    entry = BallotEntry(
        number=event.number, ballot_set=ballot_set, round=current, draw=draw, board=board, marks={}
    )
    put_marks(entry, marks)
    audit.entries[event.number] = entry
    note_progress(current, event)


def put_marks(entry: BallotEntry, marks: Mapping[str, Read]) -> None:
    """Make these the ballot's readings, in place of any that stand in the same contests."""
    standing = entry.round.ballots.setdefault(entry.draw, {})
    for name, each in marks.items():
        if name in standing:
            take_marks(standing[name], name)
        _add(entry, name, each, +1, "ballot")
        if isinstance(each, BatchCount):  # Batches counted together are compared together.
            entry.round.unrevealed |= set(each.mixed_with) - entry.ballot_set.records.keys()
        standing[name] = entry
    entry.marks = shared_marks(*{**entry.marks, **marks}.items())


def take_marks(entry: BallotEntry, contest: str) -> None:
    _add(entry, contest, entry.marks[contest], -1, "ballot")
    entry.marks = {name: each for name, each in entry.marks.items() if name != contest}
    del entry.round.ballots[entry.draw][contest]

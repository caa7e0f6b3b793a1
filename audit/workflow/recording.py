"""Entering what the boards read: a tally, or one ballot."""

from collections import Counter
from collections.abc import Mapping, Sequence

from audit.contests.contest import Contest
from audit.contests.marks import MISSING, Marks, by_votes, show_counts
from audit.errors import AuditError
from audit.ledger.chain import Event
from audit.ledger.rules.recording import counts_data, marks_data
from audit.ledger.state import BallotSet, Round
from audit.names import listed
from audit.readers.amounts import parse_counts
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.drawing import where


def check_stands_alone(contest: Contest, counts: Counter[Marks]) -> None:
    """Refuse a tally that sets its round's size, unless it plainly holds the whole round."""
    if contest.votes_allowed > 1:
        raise AuditError(
            "Votes could pass for ballots here, so say how many ballots were read, with --size N. "
            "Count whole ballots by their combination of votes, as in Ash+Birch=12."
        )
    if absent := [name for name in contest.names if (name,) not in counts]:
        raise AuditError(
            f"Half a tally could confirm a wrong result. Give a count for {listed(absent)} too, "
            "even if it is 0, or state the round's --size to enter it in parts."
        )


def without_missing(current: Round, counts: Counter[Marks], room: int) -> Counter[Marks]:
    """Draws past the manifest's end count by themselves: take them out of a tally that has them."""
    missing = len(current.missing)
    if missing and counts[MISSING,] >= missing and counts.total() == room + missing:
        return counts - Counter({(MISSING,): missing})
    return counts


def _check_not_repeated(ballot_set: BallotSet, contest: Contest, counts: Counter[Marks]) -> None:
    """Compare by votes, and with whole rounds too: the same ballots may be typed another way."""
    name, votes = contest.name, by_votes(contest, counts)
    earlier = [
        *(
            (f"Entry {e.number}", e.counts)
            for e in ballot_set.tallies
            if e.contest == name and not e.voided
        ),
        *((f"Round {r.number}", r.counts[name]) for r in ballot_set.rounds_read(name)),
    ]
    for which, other in earlier:
        if by_votes(contest, other) == votes:
            raise AuditError(
                f"{which} is the same tally ({show_counts(other)}). If these really are other "
                "ballots, add --again."
            )


def record_tally(
    file: AuditFile,
    typed: Sequence[str],
    *,
    contest: str | None = None,
    board: int | None = None,
    size: int | None = None,
    again: bool = False,
    set_name: str | None = None,
    by: str | None = None,
) -> Event:
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name, contest)
        current = ballot_set.open_round
        if contest is None and current and len(current.awaited) == 1:
            contest = current.awaited[0]
        chosen = ballot_set.find_contest(contest)
        counts = parse_counts(chosen, typed)
        if current is None:
            current = _own_round(writer, ballot_set, chosen, counts, size)
        elif size not in (None, current.size):
            raise AuditError(
                f"Round {current.number} is open, and its size is {current.size:,}, not {size:,}. "
                "Leave out --size, and enter its ballots first."
            )
        if current.piles and board is None:
            raise AuditError(
                f"Round {current.number} has {len(current.piles)} boards. "
                "Say whose tally this is, with --board K."
            )
        if not current.piles:
            room = current.to_pull - current.entered[chosen.name]
            counts = without_missing(current, counts, room)
            if not again:
                _check_not_repeated(ballot_set, chosen, counts)
        return writer.log(
            "tally",
            **where(ballot_set, current),
            contest=chosen.name,
            board=1 if board is None else board,
            counts=counts_data(counts),
        )


def _own_round(
    writer: Writer,
    ballot_set: BallotSet,
    contest: Contest,
    counts: Counter[Marks],
    size: int | None,
) -> Round:
    if contest.uncontested:
        raise AuditError(f"{contest.name} is uncontested, so there is nothing to record.")
    if size is None and not ballot_set.seeded:
        check_stands_alone(contest, counts)
    writer.log(
        "round",
        set=ballot_set.number,
        round=len(ballot_set.rounds) + 1,
        size=counts.total() if size is None else size,
        committed=False,
        contests=[contest.name],
    )
    return ballot_set.rounds[-1]


def round_to_enter(ballot_set: BallotSet) -> Round:
    if ballot_set.open_round is None:
        raise AuditError("No round is open. `audit status` says what is next.")
    return ballot_set.open_round


def across_contests(
    current: Round, marks: Mapping[str, Marks], board: int | None = None
) -> dict[str, Marks]:
    """A ballot not found is not found in every contest, whatever else was written down."""
    if (MISSING,) in marks.values():
        return dict.fromkeys([*marks, *current.by_ballot(board)], (MISSING,))
    return dict(marks)


def log_ballot(
    writer: Writer, ballot_set: BallotSet, draw: int, marks: Mapping[str, Marks], note: str = ""
) -> Event:
    """Enter one ballot of the open round, for some or all of its contests."""
    current = round_to_enter(ballot_set)
    pull = writer.pulls(ballot_set, current).get(draw)
    if current.piles and current.seed is None:
        raise AuditError("Without a pull list, each board's ballots are entered as a tally.")
    board = pull.board if pull and pull.board else 1
    if (MISSING,) in marks.values():
        lost = {name for name, each in current.marks_on(draw).items() if each == (MISSING,)}
        marks = {
            n: m
            for n, m in across_contests(current, marks, board).items()
            if n in marks or n not in lost
        }
    return writer.log(
        "ballot",
        **where(ballot_set, current),
        draw=draw,
        board=board,
        marks=marks_data(marks),
        **({"note": note} if note else {}),
    )


def record_ballot(
    file: AuditFile,
    draw: int,
    marks: Mapping[str, Marks],
    *,
    note: str = "",
    set_name: str | None = None,
    by: str | None = None,
) -> Event:
    with file.writing(by) as writer:
        return log_ballot(writer, writer.audit.find_set(set_name), draw, marks, note)

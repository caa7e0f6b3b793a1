"""Entering what the boards read: a tally, or one ballot."""

from collections import Counter
from collections.abc import Mapping

from audit.advice import Action, Field
from audit.contests.contest import Contest
from audit.contests.marks import MISSING, Marks, Read
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.areas import BOARDS_TO_AN_AREA, Area
from audit.ledger.chain import Event
from audit.ledger.pulling import check_same_ballot
from audit.ledger.rounds import Round
from audit.ledger.rules.recording import check_tallies_taken, lines_from
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.counts import Given, counts_given
from audit.workflow.tally_checks import (
    check_fits_readings,
    check_not_repeated,
    check_own_ballots,
    check_stands_alone,
    without_missing,
)


def area_board(ballot_set: BallotSet, current: Round, area: Area, board: int | None) -> int | None:
    """Return the board that an area means: by its own number there, or as its only one."""
    if area.name not in ballot_set.areas:
        raise AuditError(f"{ballot_set.name} has no ballots in {area.name}.")
    if not current.area_boards:
        if len(ballot_set.areas) > 1 and current.seed:
            raise AuditError(
                f"The boards of round {current.number} do not stay in their areas.",
                "Leave out ",
                Field.AREA,
                ".",
            )
        return board
    own = [each for each in current.area_boards if area.has_board(each)]
    meant = [each for each in own if board in (None, each, each % BOARDS_TO_AN_AREA)]
    if len(meant) != 1:
        raise AuditError(
            f"In round {current.number}, {area.name} has "
            + (f"boards {listed(map(str, own))}." if own else "no ballots."),
            *(("Say which, with ", Field.BOARD("K"), ".") if own else ()),
        )
    return meant[0]


def record_tally(
    file: AuditFile,
    given: Given,
    *,
    contest: str | None = None,
    board: int | None = None,
    size: int | None = None,
    again: bool = False,
    set_name: str | None = None,
    area: str | None = None,
    by: str | None = None,
) -> Event:
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name, contest, area)
        check_tallies_taken(ballot_set)
        current = ballot_set.open_round
        if contest is None and current and len(current.awaited) == 1:
            contest = current.awaited[0]
        chosen = ballot_set.find_contest(contest)
        counts = counts_given(chosen, given)
        if current is None:
            current = _own_round(writer, ballot_set, chosen, counts, size)
        elif size not in (None, current.size):
            raise AuditError(
                f"Round {current.number} is open, and its size is {current.size:,}, not {size:,}.",
                "Leave out ",
                Field.SIZE,
                ", and enter its ballots first.",
            )
        if area is not None:
            board = area_board(ballot_set, current, writer.audit.find_area(area), board)
        elif board is None and len(current.area_boards) == 1:
            board = current.area_boards[0]
        if current.piles and board is None:
            raise AuditError(
                f"Round {current.number} has {len(current.piles)} boards.",
                "Say whose tally this is, with ",
                Field.BOARD("K"),
                ".",
            )
        if board and board in current.boards and counts.total() > current.pile(board):
            check_own_ballots(writer, ballot_set, current, board, counts.total())
        if not current.piles:
            room = current.to_pull - current.entered[chosen.name]
            counts = without_missing(current, counts, room)
            if not again:
                check_not_repeated(ballot_set, chosen, counts)
        event = writer.log(
            events.Tally(
                set=ballot_set.number,
                round=current.number,
                contest=chosen.name,
                board=1 if board is None else board,
                counts=lines_from(counts),
            )
        )
        # After the ledger's checks, so that a tally of the wrong size is refused as that.
        check_fits_readings(ballot_set, current, chosen, board or 1, counts)
        return event


def _own_round(
    writer: Writer,
    ballot_set: BallotSet,
    contest: Contest,
    counts: Counter[Marks],
    size: int | None,
) -> Round:
    if contest.uncontested:
        raise AuditError(f"{contest.title} is uncontested, so there is nothing to record.")
    if size is None and not ballot_set.seeded:
        check_stands_alone(contest, counts)
    writer.log(
        events.OpenRound(
            set=ballot_set.number,
            round=len(ballot_set.rounds) + 1,
            size=counts.total() if size is None else size,
            committed=False,
            contests=(contest.name,),
        )
    )
    return ballot_set.rounds[-1]


def round_to_enter(ballot_set: BallotSet) -> Round:
    if ballot_set.open_round is None:
        raise AuditError("No round is open.", "For the next step, see ", Action.STATUS, ".")
    return ballot_set.open_round


def check_found_in_all(marks: Mapping[str, Read]) -> None:
    marked = [name for name, each in marks.items() if each != (MISSING,)]
    if marked and len(marked) < len(marks):
        raise AuditError(
            f"A ballot not found is not found in every contest, but {marked[0]} has a reading.",
            "Enter the marks or not found, whichever is true.",
        )


def across_contests(
    current: Round, marks: Mapping[str, Read], board: int | None = None
) -> dict[str, Read]:
    """A ballot not found is not found in every contest."""
    check_found_in_all(marks)
    if (MISSING,) in marks.values():
        return dict.fromkeys([*marks, *current.by_ballot(board)], (MISSING,))
    return dict(marks)


def log_ballot(
    writer: Writer, ballot_set: BallotSet, draw: int, marks: Mapping[str, Read], note: str = ""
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
        events.Ballot(
            set=ballot_set.number,
            round=current.number,
            draw=draw,
            board=board,
            marks=dict(marks),
            note=note,
        )
    )


def record_ballot(
    file: AuditFile,
    draw: int,
    marks: Mapping[str, Read],
    *,
    number: int | None = None,
    note: str = "",
    set_name: str | None = None,
    by: str | None = None,
) -> Event:
    """Enter one ballot. `number` is its place in the manifest, as the reader's pull list had it."""
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name)
        if number is not None:
            check_same_ballot(writer.pulls(ballot_set, round_to_enter(ballot_set)), draw, number)
        return log_ballot(writer, ballot_set, draw, marks, note)

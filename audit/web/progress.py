"""How far boards have got, and where their readings disagree."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from audit.contests.marks import Read
from audit.findings.areas import own_boards
from audit.findings.conflicts import tallies_in_doubt
from audit.ledger.areas import Area
from audit.ledger.entries import TallyEntry
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.workflow.areas import open_rounds
from audit.workflow.audit_file import View
from audit.workflow.board_lists import BoardList, list_of
from audit.workflow.differences import Disagreement, disagreements_in
from audit.workflow.piles import BoardInRound, Pile, pile_of


class BoardProgress(NamedTuple):
    pile: Pile
    size: int
    done: int
    state: str
    read_by: Mapping[str, int] = {}  # By member, while one of them is ahead.


class Disputes(NamedTuple):
    ballots: list[tuple[Pile, Disagreement]]
    tallies: list[tuple[TallyEntry, Counter[Read]]]  # Each with what was read on screen.


def _read_by(listed: BoardList) -> dict[str, int]:
    """A ballot is done only when both have read it, which would hide one member's whole day."""
    ballots = list(listed.ballots())
    counts = {
        name: sum(not ballot.awaits(member) for ballot in ballots)
        for member, name in sorted(listed.names.items())
    }
    done = sum(ballot.settled for ballot in ballots)
    return counts if any(count > done for count in counts.values()) else {}


def progress_of(pile: Pile) -> BoardProgress:
    current, size = pile.round, pile.round.pile(pile.board)
    by_contest = [current.entered_by(name, pile.board) for name in current.awaited]
    entered = min(by_contest, default=size)
    if entered == size:
        return BoardProgress(pile, size, size, "Signed off" if pile.sign_off else "Entered")
    if pile.desk.papers and not pile.finished:
        left = pile.unsettled
        state = "Reading" if left else "To sign off"
        read_by = _read_by(BoardList(pile.board, None, [pile]))
        return BoardProgress(pile, size, size - left, state, read_by)
    return BoardProgress(pile, size, entered, "Being entered" if any(by_contest) else "Not started")


def _progress_over(listed: BoardList) -> BoardProgress:
    """A ballot that two sets drew counts once."""
    parts = [progress_of(pile) for pile in listed.piles]
    if len(parts) == 1:
        return parts[0]
    size, states = len(listed), {each.state for each in parts}
    done = size if listed.finished else size - listed.unsettled
    if listed.finished:
        state = "Signed off" if "Signed off" in states else "Entered"
    elif states & {"Reading", "To sign off"}:
        state = "Reading" if done < size else "To sign off"
    else:
        state = "Not started" if states == {"Not started"} else "Being entered"
    return BoardProgress(listed.piles[0], size, done, state, _read_by(listed))


def progress_in(view: View, area: Area) -> list[BoardProgress]:
    """Return a row for each of the area's boards. Its pile is that of the board's first set."""
    places: dict[int, BoardInRound] = {}
    for ballot_set, current in open_rounds(view.audit, area):
        for board in own_boards(area, ballot_set, current):
            places.setdefault(board, BoardInRound(ballot_set.number, current.number, board))
    return [_progress_over(list_of(view, places[board])) for board in sorted(places)]


def piles_of(view: View, ballot_set: BallotSet, read: Round, boards: Iterable[int]) -> list[Pile]:
    return [pile_of(view, BoardInRound(ballot_set.number, read.number, each)) for each in boards]


def disputes_in(piles: Sequence[Pile]) -> Disputes:
    on_screen = [pile for pile in piles if pile.desk.papers]
    ballots = [(pile, found) for pile in on_screen for found in disagreements_in(pile)]
    tallies = [
        doubt
        for pile in on_screen
        for doubt in tallies_in_doubt(pile.ballot_set, pile.round, pile.board)
    ]
    return Disputes(sorted(ballots, key=lambda pair: pair[1].kind), tallies)

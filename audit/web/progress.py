"""How far boards have got, and where their readings disagree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from audit.contests.marks import Read
from audit.findings.conflicts import tallies_in_doubt
from audit.ledger.entries import TallyEntry
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.workflow.audit_file import View
from audit.workflow.differences import Disagreement, disagreements_in
from audit.workflow.piles import BoardInRound, Pile, pile_of


class BoardProgress(NamedTuple):
    pile: Pile
    size: int
    done: int
    state: str


class Disputes(NamedTuple):
    ballots: list[tuple[Pile, Disagreement]]
    tallies: list[tuple[TallyEntry, Counter[Read]]]  # Each with what was read on screen.


def progress_of(pile: Pile) -> BoardProgress:
    current, size = pile.round, pile.round.pile(pile.board)
    by_contest = [current.entered_by(name, pile.board) for name in current.awaited]
    entered = min(by_contest, default=size)
    if entered == size:
        return BoardProgress(pile, size, size, "Signed off" if pile.sign_off else "Entered")
    if pile.desk.papers and not pile.finished:
        left = pile.unsettled
        return BoardProgress(pile, size, size - left, "Reading" if left else "To sign off")
    return BoardProgress(pile, size, entered, "Being entered" if any(by_contest) else "Not started")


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

"""The administrator's view of where the audit has got to."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint
from flask.typing import ResponseReturnValue

from audit.contests.marks import Marks
from audit.findings.conflicts import tallies_in_doubt
from audit.findings.figures import Figures, figures_of
from audit.ledger.entries import TallyEntry
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.reports.contest_view import ContestView
from audit.web.pages import go_to, numbered, page
from audit.web.site import site
from audit.wording.outcomes import ballots_of
from audit.wording.verdicts import label_of
from audit.workflow.audit_file import View
from audit.workflow.boards import BoardInRound, Pile, pile_of
from audit.workflow.differences import Disagreement, disagreements_in
from audit.workflow.next_steps import next_step

pages = Blueprint("overview", __name__)


class BoardProgress(NamedTuple):
    pile: Pile
    size: int
    done: int
    state: str


def _progress(pile: Pile) -> BoardProgress:
    current, size = pile.round, pile.round.pile(pile.board)
    entered = min((current.entered_by(name, pile.board) for name in current.awaited), default=size)
    if entered == size:
        return BoardProgress(pile, size, size, "Signed off" if pile.sign_off else "Entered")
    if not pile.desk.papers or pile.finished:
        state = "Being entered" if entered else "Signed in" if pile.desk.names else "Not started"
        return BoardProgress(pile, size, entered, state)
    left = pile.unsettled
    return BoardProgress(pile, size, size - left, "Reading" if left else "To sign off")


def _piles(view: View, ballot_set: BallotSet, read: Round) -> list[Pile]:
    return [
        pile_of(view, BoardInRound(ballot_set.number, read.number, board)) for board in read.boards
    ]


@pages.get("/audit")
def audit() -> ResponseReturnValue:
    with site().file.reading() as view:
        held = view.audit
        if len(held.sets) == 1:
            return go_to("overview.ballots", number=1)
        rows = []
        for each in held.sets:
            figures = figures_of(each)
            verdicts = Counter(label_of(one) for one in figures if one.target)
            rows.append((each, verdicts, next_step(each, figures).name))
        return page("sets.html", audit=held, rows=rows)


@pages.get("/sets/<int:number>")
def ballots(number: int) -> ResponseReturnValue:
    with site().file.reading():
        with site().file.reading() as view:
            ballot_set = numbered(view.audit.sets, number)
            current = ballot_set.open_round
            piles = {read: _piles(view, ballot_set, read) for read in ballot_set.rounds}
        differences: list[tuple[Pile, Disagreement]] = []
        doubts: list[tuple[TallyEntry, Counter[Marks]]] = []
        for pile in (pile for each in piles.values() for pile in each):
            differences += ((pile, found) for found in disagreements_in(pile))
            doubts += tallies_in_doubt(pile.ballot_set, pile.round, pile.board)
        figures = figures_of(ballot_set)
        return page(
            "ballots.html",
            audit=view.audit,
            ballot_set=ballot_set,
            words=ballots_of(ballot_set),
            step=next_step(ballot_set, figures).name,
            views=[ContestView(each) for each in figures],
            places={name: i for i, name in enumerate(ballot_set.contests, 1)},
            progress=[_progress(pile) for pile in piles[current]] if current else [],
            differences=sorted(differences, key=lambda pair: pair[1].kind),
            doubts=doubts,
            loopback=site().shared_url is None,
        )


@pages.get("/sets/<int:number>/contests/<int:place>")
def contest(number: int, place: int) -> ResponseReturnValue:
    with site().file.reading() as view:
        held = view.audit
        ballot_set = numbered(held.sets, number)
        figures = Figures(ballot_set, numbered(list(ballot_set.contests.values()), place))
        shown = ContestView(figures)
        return page("contest.html", audit=held, ballot_set=ballot_set, view=shown, place=place)

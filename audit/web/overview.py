"""The administrator's view of where the audit has got to."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint
from flask.typing import ResponseReturnValue

from audit.findings.conflicts import tallies_in_doubt
from audit.findings.figures import Figures, figures_of
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.reports.contest_view import ContestView
from audit.web.differences import placed_differences
from audit.web.pages import contest_at, go_to, numbered, page, places_of
from audit.web.site import site
from audit.wording.flags import flags_of
from audit.wording.outcomes import ballots_of
from audit.wording.verdicts import label_of
from audit.workflow.audit_file import View
from audit.workflow.differences import disagreements_in
from audit.workflow.next_steps import next_step
from audit.workflow.piles import BoardInRound, Pile, pile_of

pages = Blueprint("overview", __name__)


class BoardProgress(NamedTuple):
    pile: Pile
    size: int
    done: int
    state: str


class SetSummary(NamedTuple):
    ballot_set: BallotSet
    verdicts: Counter[str]  # Of its targets.
    flags: list[tuple[str, str]]  # Each with its contest.
    step: str


def _progress(pile: Pile) -> BoardProgress:
    current, size = pile.round, pile.round.pile(pile.board)
    by_contest = [current.entered_by(name, pile.board) for name in current.awaited]
    entered = min(by_contest, default=size)
    if entered == size:
        return BoardProgress(pile, size, size, "Signed off" if pile.sign_off else "Entered")
    if pile.desk.papers and not pile.finished:
        left = pile.unsettled
        return BoardProgress(pile, size, size - left, "Reading" if left else "To sign off")
    return BoardProgress(pile, size, entered, "Being entered" if any(by_contest) else "Not started")


def _piles(view: View, ballot_set: BallotSet, read: Round) -> list[Pile]:
    return [
        pile_of(view, BoardInRound(ballot_set.number, read.number, board)) for board in read.boards
    ]


def _summary(ballot_set: BallotSet) -> SetSummary:
    figures = figures_of(ballot_set)
    targets = [each for each in figures if each.target]
    return SetSummary(
        ballot_set,
        Counter(map(label_of, targets)),
        [(each.contest.name, flag) for each in targets for flag in flags_of(each)],
        next_step(ballot_set, figures).name,
    )


@pages.get("/audit")
def audit() -> ResponseReturnValue:
    with site().file.snapshot() as view:
        if len(view.audit.sets) == 1:
            return go_to("overview.ballots", number=1)
        return page("sets.html", audit=view.audit, rows=list(map(_summary, view.audit.sets)))


@pages.get("/sets/<int:number>")
def ballots(number: int) -> ResponseReturnValue:
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        current = ballot_set.open_round
        piles = [pile for read in ballot_set.rounds for pile in _piles(view, ballot_set, read)]
        disagreements = [(pile, found) for pile in piles for found in disagreements_in(pile)]
        figures = figures_of(ballot_set)
        return page(
            "ballots.html",
            audit=view.audit,
            ballot_set=ballot_set,
            words=ballots_of(ballot_set),
            step=next_step(ballot_set, figures).name,
            views=[ContestView(each) for each in figures],
            places=places_of(ballot_set),
            progress=[_progress(pile) for pile in piles if pile.round is current],
            disagreements=sorted(disagreements, key=lambda pair: pair[1].kind),
            doubts=[
                doubt
                for pile in piles
                for doubt in tallies_in_doubt(ballot_set, pile.round, pile.board)
            ],
            differences=placed_differences(view, figures),
            loopback=site().shared_url is None,
        )


@pages.get("/sets/<int:number>/contests/<int:place>")
def contest(number: int, place: int) -> ResponseReturnValue:
    with site().file.snapshot() as view:
        ballot_set, chosen = contest_at(view.audit, number, place)
        shown = ContestView(Figures(ballot_set, chosen))
        return page("contest.html", audit=view.audit, ballot_set=ballot_set, view=shown)

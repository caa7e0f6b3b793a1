"""The administrator's view of where the audit has got to."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from audit.findings.areas import area_progress
from audit.findings.figures import Figures, figures_of
from audit.ledger.state import BallotSet
from audit.reports.contest_view import ContestView
from audit.web.differences import placed_differences
from audit.web.endings import is_being_read_again, is_disputed
from audit.web.pages import contest_at, go_to, numbered, page, places_of
from audit.web.progress import disputes_in, piles_of, progress_of
from audit.web.site import site
from audit.wording.flags import flags_of
from audit.wording.outcomes import ballots_of
from audit.wording.verdicts import label_of
from audit.workflow import sign_ins
from audit.workflow.audit_file import View
from audit.workflow.next_steps import next_step

pages = Blueprint("overview", __name__)


class SetSummary(NamedTuple):
    ballot_set: BallotSet
    verdicts: Counter[str]  # Of its targets.
    flags: list[tuple[str, str]]  # Each with its contest.
    step: str


def _summary(ballot_set: BallotSet) -> SetSummary:
    figures = figures_of(ballot_set)
    targets = [each for each in figures if each.target]
    return SetSummary(
        ballot_set,
        Counter(map(label_of, targets)),
        [(each.contest.name, flag) for each in targets for flag in flags_of(each)],
        next_step(ballot_set, figures).name,
    )


def _by_area(view: View) -> ResponseReturnValue:
    """One table of contests and one of areas."""
    audit = view.audit
    figures = {each: figures_of(each) for each in audit.sets}
    steps = {each: next_step(each, figures[each]).name for each in audit.sets}
    return page(
        "state.html",
        audit=audit,
        steps=steps,
        views=[ContestView(each) for own in figures.values() for each in own],
        places={each: places_of(each) for each in audit.sets},
        areas=area_progress(audit, view.all_pulls()),
        rereading=[each for each in audit.sets if is_being_read_again(each)],
        disputed=[each for each in audit.sets if steps[each] == "REPORT" and is_disputed(each)],
        invitations=sign_ins.invitations(site().file),
    )


@pages.get("/audit")
def audit() -> ResponseReturnValue:
    with site().file.snapshot() as view:
        if not view.audit.sets:
            return go_to("preparation.areas")
        if len(view.audit.areas) > 1:
            return _by_area(view)
        if len(view.audit.sets) == 1:
            return go_to("overview.ballots", number=1, saved=request.args.get("saved"))
        return page("sets.html", audit=view.audit, rows=list(map(_summary, view.audit.sets)))


@pages.get("/sets/<int:number>")
def ballots(number: int) -> ResponseReturnValue:
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        current = ballot_set.open_round
        piles = [
            pile
            for read in ballot_set.rounds
            for pile in piles_of(view, ballot_set, read, read.boards)
        ]
        figures = figures_of(ballot_set)
        return page(
            "ballots.html",
            audit=view.audit,
            ballot_set=ballot_set,
            words=ballots_of(ballot_set),
            step=next_step(ballot_set, figures).name,
            views=[ContestView(each) for each in figures],
            places=places_of(ballot_set),
            progress=[progress_of(pile) for pile in piles if pile.round is current],
            disputes=disputes_in(piles),
            differences=placed_differences(view, figures),
            loopback=site().shared_url is None,
        )


@pages.get("/sets/<int:number>/contests/<int:place>")
def contest(number: int, place: int) -> ResponseReturnValue:
    with site().file.snapshot() as view:
        ballot_set, chosen = contest_at(view.audit, number, place)
        shown = ContestView(Figures(ballot_set, chosen))
        return page("contest.html", audit=view.audit, ballot_set=ballot_set, view=shown)

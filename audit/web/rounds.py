"""Planning a round, rolling its dice, and printing the boards' papers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.findings.figures import Figures, figures_of
from audit.findings.plans import CHANCES, USUAL_CHANCE, plan_for
from audit.findings.workload import BALLOTS_PER_BOARD_HOUR
from audit.ledger.rules.drawing import SEED_DIGITS, check_room
from audit.readers.amounts import parse_whole
from audit.reports.paperwork import render_papers
from audit.reports.prospects import prospect_of
from audit.reports.sheets import pull_list_csv
from audit.web.downloads import attachment, document
from audit.web.pages import (
    BOTH,
    go_to,
    hidden_number,
    in_set,
    numbered,
    official,
    page,
    posted,
    refusing,
    typed,
    typed_count,
    unless_since,
)
from audit.web.site import site
from audit.web.slips import board_slips
from audit.workflow import sign_ins
from audit.workflow.drawing import cancel_round, draw

_MOST_CHARTS = 3

pages = Blueprint("rounds", __name__, url_prefix="/sets/<int:number>")


class Size(NamedTuple):
    ballots: int
    chance: float  # For the target that is least likely to finish.
    hours: float
    chosen: bool


def _sizes(targets: Sequence[Figures], own: int | None) -> list[Size]:
    needs = {wanted: [each.planner.size_for(wanted) for each in targets] for wanted in CHANCES}
    found = {wanted: max(filter(None, each)) for wanted, each in needs.items() if all(each)}
    chosen = own or found.get(USUAL_CHANCE) or max(found.values(), default=None)
    return [
        Size(
            n,
            min(each.planner.basis_chance(n) for each in targets),
            n / BALLOTS_PER_BOARD_HOUR,
            n == chosen,
        )
        for n in sorted({*found.values(), *([own] if own else [])})
    ]


@pages.route("/plan", methods=BOTH)
def plan(number: int) -> ResponseReturnValue:
    if posted():
        with refusing(), unless_since(in_set(number, "round")) as audit:
            ballot_set = numbered(audit.sets, number)
            names = list(ballot_set.contests)
            also = [numbered(names, place) for place in request.form.getlist("also", type=int)]
            size = typed_count("size", "Size")
            draw(site().file, size=size, contests=also, set_name=ballot_set.name, by=official())
            return go_to("rounds.dice", number=number)
    with site().file.reading() as view:
        audit = view.audit
        ballot_set = numbered(audit.sets, number)
        if ballot_set.open_round:
            return go_to("overview.ballots", number=number)
        every, own = figures_of(ballot_set), None
        targets = [f for f in every if f.target and f.verdict == "continue" and not f.unreconciled]
        if targets and request.args.get("size"):
            with refusing():
                size = parse_whole(request.args["size"], "Size")
                check_room(size, min(each.left for each in targets))
                own = size
        targets.sort(key=lambda each: -(each.planner.size_for(USUAL_CHANCE) or each.left))
        return page(
            "plan.html",
            audit=audit,
            ballot_set=ballot_set,
            places={name: i for i, name in enumerate(ballot_set.contests, 1)},
            targets=targets,
            prospects=[
                replace(prospect, plan=plan_for(each, sizes=[own])) if own else prospect
                for each in targets[:_MOST_CHARTS]
                if (prospect := prospect_of(each))
            ],
            sizes=_sizes(targets, own) if targets else [],
            confirmed=[f for f in every if f.verdict == "confirmed" and not f.counting_by_hand],
        )


@pages.route("/dice", methods=BOTH)
def dice(number: int) -> ResponseReturnValue:
    if posted():
        # A seed that was rolled for one size must never reach a round of another.
        with refusing(), unless_since(in_set(number, "round", "cancel", "seed")) as audit:
            name = numbered(audit.sets, number).name
            if "cancel" in request.form:
                stated = "none-pulled" in request.form
                cancel_round(site().file, none_pulled=stated, set_name=name, by=official())
                return go_to("overview.ballots", number=number, saved=len(audit.events))
            boards = typed_count("boards", "Boards")
            draw(site().file, seed=typed("seed"), boards=boards, set_name=name, by=official())
            return go_to("rounds.dice", number=number)
    with site().file.reading() as view:
        audit = view.audit
        ballot_set = numbered(audit.sets, number)
        current = ballot_set.open_round
        if current is None or (current.seed is None and ballot_set.unseeded):
            return go_to("overview.ballots", number=number)
        before = ballot_set.rounds[max(current.number - 2, 0)]
        return page(
            "dice.html",
            audit=audit,
            ballot_set=ballot_set,
            round=current,
            boards=len(before.boards),
            digits=SEED_DIGITS,
            large=current.size >= ballot_set.ballots_left(current.contests[0]),
        )


@pages.route("/boards", methods=BOTH)
def boards(number: int) -> ResponseReturnValue:
    """Sharing the round out afresh, and withdrawing a board's passphrases."""
    if posted():
        with refusing(), unless_since(in_set(number, "round", "boards")) as audit:
            ballot_set = numbered(audit.sets, number)
            if (current := ballot_set.open_round) is None:
                raise AuditError("The round has closed.")
            if "revoke" in request.form:
                board = numbered(current.boards, hidden_number("revoke"))
                sign_ins.revoke(site().file, ballot_set=number, round=current.number, board=board)
                return go_to("rounds.boards", number=number, revoked=board)
            wanted = typed_count("boards", "Boards")
            draw(site().file, boards=wanted, set_name=ballot_set.name, by=official())
            return go_to("overview.ballots", number=number, saved=len(audit.events))
    with site().file.reading() as view:
        audit = view.audit
        ballot_set = numbered(audit.sets, number)
        if ballot_set.open_round is None:
            return go_to("overview.ballots", number=number)
        return page("boards.html", audit=audit, ballot_set=ballot_set, round=ballot_set.open_round)


@pages.route("/rounds/<int:round_number>/papers", methods=BOTH)
def papers(number: int, round_number: int) -> ResponseReturnValue:
    """Asked for by a form, the papers carry new passphrases: old ones cannot be shown again."""
    file = site().file
    with file.reading():
        with file.reading() as view:
            ballot_set = numbered(view.audit.sets, number)
            current = numbered(ballot_set.rounds, round_number)
            pulls = list(view.pulls(ballot_set, current).values())
        slips = {}
        if posted() and pulls and not current.closed:
            one = request.form.get("board", type=int)
            wanted = [board for board in current.boards if one in (None, board)]
            issued = sign_ins.issue_to_boards(file, number, round_number, wanted)
            slips = {board: board_slips(board, phrases) for board, phrases in issued.items()}
            if one is not None:
                return page("slips.html", audit=view.audit, ballot_set=ballot_set, slips=slips)
        return document(render_papers(view.audit, ballot_set, current, pulls, slips))


@pages.get("/rounds/<int:round_number>/pull-list.csv")
def pull_list(number: int, round_number: int) -> ResponseReturnValue:
    with site().file.reading() as view:
        ballot_set = numbered(view.audit.sets, number)
        current = numbered(ballot_set.rounds, round_number)
        if current.seed is None:
            abort(404)
        content = pull_list_csv(ballot_set, current, list(view.pulls(ballot_set, current).values()))
    return attachment(content, f"pull-list-{number}-{round_number}.csv")

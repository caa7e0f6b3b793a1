"""Rolling a round's dice, sharing it out, and printing the boards' papers."""

from collections.abc import Mapping
from pathlib import Path

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from audit.errors import AuditError
from audit.ledger.rounds import Round
from audit.ledger.rules.drawing import SEED_DIGITS
from audit.ledger.state import BallotSet
from audit.reports.paperwork import render_papers
from audit.web.downloads import attachment, document
from audit.web.pages import (
    BOTH,
    check_sure,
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
    typed_count_if_any,
    unless_since,
)
from audit.web.progress import piles_of, progress_of
from audit.web.site import site
from audit.web.slips import board_slips
from audit.workflow import sign_ins
from audit.workflow.drawing import advice_on, cancel_round, draw
from audit.workflow.papers import paper_for
from audit.workflow.seeding import stays_in_areas

pages = Blueprint("rounds", __name__, url_prefix="/sets/<int:number>")


def seed_may_change(current: Round) -> bool:
    """Whether to offer the correction of a mistyped seed."""
    stands = current.touched or current.closed or current.repeats or current.replaced_seeds
    return current.seed is not None and not stands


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
            by_area = stays_in_areas(numbered(audit.sets, number))
            draw(
                site().file,
                seed=typed("seed"),
                boards=None if by_area else typed_count("boards", "Boards"),
                boards_per_area=typed_count_if_any("boards-per-area", "Boards in each area"),
                set_name=name,
                by=official(),
            )
            return go_to("rounds.dice", number=number)
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        current = ballot_set.open_round
        if current is None or current.repeats or ballot_set.unseeded:
            return go_to("overview.ballots", number=number)
        before = ballot_set.rounds[max(current.number - 2, 0)]
        return page(
            "dice.html",
            audit=view.audit,
            ballot_set=ballot_set,
            round=current,
            boards=len(before.boards),
            digits=SEED_DIGITS,
            advice=advice_on(ballot_set, current),
            correctable=seed_may_change(current),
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
                if (board := hidden_number("revoke")) not in current.boards:
                    abort(404)
                check_sure(f"board {board} must sign out")
                sign_ins.revoke_board(site().file, number, current, board)
                return go_to("rounds.boards", number=number, revoked=board)
            wanted = typed_count("boards", "Boards")
            draw(site().file, boards=wanted, set_name=ballot_set.name, by=official())
            return go_to("overview.ballots", number=number, saved=len(audit.events))
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        if (current := ballot_set.open_round) is None:
            return go_to("overview.ballots", number=number)
        if current.area_boards:  # Each area runs its own.
            return go_to("overview.audit")
        progress = list(map(progress_of, piles_of(view, ballot_set, current, current.boards)))
        return page(
            "boards.html", audit=view.audit, ballot_set=ballot_set, round=current, progress=progress
        )


def _new_slips(ballot_set: BallotSet, current: Round, only: int | None) -> Mapping[int, Markup]:
    wanted = [board for board in current.boards if only in (None, board)]
    issued = sign_ins.issue_to_boards(site().file, ballot_set.number, current.number, wanted)
    return {
        board: board_slips(ballot_set, current, board, passphrases)
        for board, passphrases in issued.items()
    }


@pages.route("/rounds/<int:round_number>/papers", methods=BOTH)
def papers(number: int, round_number: int) -> ResponseReturnValue:
    """Asked for by a form, the papers carry new passphrases: old ones cannot be shown again."""
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        current = numbered(ballot_set.rounds, round_number)
        pulls = list(view.pulls(ballot_set, current).values())
        slips: Mapping[int, Markup] = {}
        if posted() and pulls and not current.closed:
            only = request.form.get("board", type=int)
            slips = _new_slips(ballot_set, current, only)
            if only is not None:
                return page("slips.html", audit=view.audit, ballot_set=ballot_set, slips=slips)
        return document(render_papers(view.audit, ballot_set, current, pulls, slips))


@pages.get("/rounds/<int:round_number>/pull-list.<any(csv, xlsx):suffix>")
def pull_list(number: int, round_number: int, suffix: str) -> ResponseReturnValue:
    name = f"pull-list-{number}-{round_number}.{suffix}"
    with site().file.snapshot() as view:
        ballot_set = numbered(view.audit.sets, number)
        current = numbered(ballot_set.rounds, round_number)
        if current.seed is None:
            abort(404)
        pulls = list(view.pulls(ballot_set, current).values())
        return attachment(paper_for(Path(name), view.audit, ballot_set, current, pulls), name)

"""Fixing the size of a majority's round, and rolling its dice."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from audit.findings.majority import MajorityFigures
from audit.findings.majority_plans import next_plan
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.majority import NationalRound
from audit.ledger.rules.drawing import SEED_DIGITS, check_room
from audit.ledger.state import Audit
from audit.readers.amounts import parse_whole
from audit.web.majority import own_parliament
from audit.web.pages import (
    BOTH,
    check_sure,
    go_to,
    official,
    page,
    posted,
    refusing,
    typed,
    typed_count,
    unless_since,
)
from audit.web.plans import size_sent
from audit.web.site import site
from audit.wording.outcomes import NUMBER_THE_BUNDLES
from audit.workflow.majority import cancel_majority_round, draw_majority

_FINDINGS = (events.StartHandCount, events.HandCountTotals, events.Change, events.SecondRead)

pages = Blueprint("majority_rounds", __name__, url_prefix="/majority")


def _moves_a_round(_: Audit, event: Event) -> bool:
    return isinstance(event.data, events.MAJORITY_ROUND_STEPS)


def _changes_the_plan(_: Audit, event: Event) -> bool:
    return isinstance(event.data, (*events.MAJORITY_ROUND_STEPS, *_FINDINGS))


def national_seed_may_change(current: NationalRound) -> bool:
    """Whether to offer the correction of a mistyped seed."""
    return current.seed is not None and not (current.touched or current.replaced_seeds)


def _fix() -> ResponseReturnValue:
    if "show" in request.form:
        return go_to("majority_rounds.plan", size=typed_count("another", "Another size"))
    with unless_since(_changes_the_plan) as audit:
        own_parliament(audit)
        draw_majority(site().file, size=size_sent(), by=official())
    return go_to("majority_rounds.dice")


@pages.route("/plan", methods=BOTH)
def plan() -> ResponseReturnValue:
    if posted():
        with refusing():
            return _fix()
    with site().file.snapshot() as view:
        figures = MajorityFigures(own_parliament(view.audit))
        if figures.parliament.open_round or not figures.can_draw:
            return go_to("majority.overview")
        usual = next_plan(figures)
        offers, chosen = {each.size: each for each in usual.options}, figures.planner.usual_size
        if request.args.get("size"):
            with refusing():
                size = parse_whole(request.args["size"], "Size") or chosen
                check_room(size, figures.planner.left)
                offers[size], chosen = next_plan(figures, sizes=[size]).options[0], size
        return page(
            "majority_plan.html",
            audit=view.audit,
            parliament=figures.parliament,
            plan=usual,
            offers=[offers[size] for size in sorted(offers)],
            chosen=chosen,
        )


@pages.route("/dice", methods=BOTH)
def dice() -> ResponseReturnValue:
    if posted():
        # A seed that was rolled for one size must never reach a round of another.
        with refusing(), unless_since(_moves_a_round) as audit:
            seats = own_parliament(audit).seats
            if "cancel" in request.form:
                cancel_majority_round(site().file, by=official())
                return go_to("majority.overview", saved=len(audit.events))
            if any(seat.has_made_bundles for seat in seats):
                check_sure("every seat has numbered its bundles")
            draw_majority(site().file, seed=typed("seed"), by=official())
            return go_to("majority_rounds.dice")
    with site().file.snapshot() as view:
        parliament = own_parliament(view.audit)
        if (current := parliament.open_round) is None:
            return go_to("majority.overview")
        has_bundles = any(seat.has_made_bundles for seat in parliament.seats)
        return page(
            "majority_dice.html",
            audit=view.audit,
            round=current,
            digits=SEED_DIGITS,
            bundles=NUMBER_THE_BUNDLES if has_bundles else "",
            correctable=national_seed_may_change(current),
        )

"""Choosing the size of the next round."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.findings.figures import Figures, figures_of
from audit.findings.planning import NO_BASIS, plan_for, usual_chance
from audit.findings.plans import CHANCES
from audit.findings.sizing import NextRound, least_chance, next_round, size_for_all
from audit.findings.workload import board_hours
from audit.ledger.rules.drawing import check_room
from audit.ledger.state import BallotSet
from audit.readers.amounts import parse_whole
from audit.reports.contest_view import ContestView
from audit.reports.prospects import prospect_of
from audit.web.pages import (
    BOTH,
    go_to,
    in_set,
    numbered,
    official,
    page,
    places_of,
    posted,
    refusing,
    saved,
    typed,
    typed_count,
    typed_count_if_any,
    unless_since,
)
from audit.web.site import site
from audit.workflow.drawing import draw

_MOST_CHARTS = 3

pages = Blueprint("plans", __name__, url_prefix="/sets/<int:number>")


class OfferedSize(NamedTuple):
    """The chances are those of the target that is least likely to finish."""

    size: int
    chance: float
    misread_chance: float | None  # In a comparison.
    ballots: int  # Expected in the batches, where those are drawn.
    hours: float


def _offer(targets: Sequence[Figures], size: int) -> OfferedSize:
    chance = least_chance(targets, size)
    if not targets[0].ballot_set.compares:
        return OfferedSize(size, chance, None, size, board_hours(size))
    options = [plan_for(each, chances=(), sizes=[size]).options[0] for each in targets]
    most_work = max(options, key=lambda option: option.hours)
    if_misread = min(option.misread_chance or 0 for option in options)
    return OfferedSize(size, chance, if_misread, most_work.ballots, most_work.hours)


def _choice(targets: Sequence[Figures], own: int | None) -> dict[str, object]:
    """Return the sizes on offer, the one that is ticked, and the neediest targets' plans."""
    if not targets:
        return {"sizes": [], "chosen": None, "plans": [], "prospects": []}
    usual = min(usual_chance(each.planner) for each in targets)
    found = {
        chance: size for chance in {*CHANCES, usual} if (size := size_for_all(targets, chance))
    }
    chosen = own or found.get(usual) or max(found.values(), default=None)
    sizes = {*found.values(), own} if own else set(found.values())
    by_need = sorted(targets, key=lambda each: -(size_for_all([each], usual) or each.left))
    plans = {each: plan_for(each, sizes=[own] if own else []) for each in by_need[:_MOST_CHARTS]}
    return {
        "sizes": [_offer(targets, size) for size in sorted(sizes)],
        "chosen": chosen,
        "plans": plans.values(),
        "prospects": [
            # The form itself asks for a first size.
            replace(prospect, plan=plan, notes=[n for n in prospect.notes if n != NO_BASIS])
            for each, plan in plans.items()
            if (prospect := prospect_of(each))
        ],
    }


def _asked(ballot_set: BallotSet) -> list[str]:
    """Return the confirmed contests that are ticked, to be read as well."""
    names = list(ballot_set.contests)
    return [numbered(names, place) for place in request.values.getlist("also", type=int)]


def _repeat(ballot_set: BallotSet) -> NextRound | None:
    """Return the next round, if it must read the ballots of one that a contest skipped."""
    if any(map(ballot_set.skipped, ballot_set.contests)):
        with suppress(AuditError):  # Then the official must give a size, so it is no repeat.
            chosen = next_round(ballot_set, _asked(ballot_set), None, None)
            return chosen if chosen.repeats else None
    return None


def size_sent() -> int:
    if not typed("another"):
        return typed_count("size", "Size")
    another = typed_count("another", "Another size")
    if typed("size") not in ("", typed("offered"), str(another)):
        raise AuditError(
            f"You chose a size of {typed('size')}, and also typed {another:,}.",
            "Choose one size, or type one.",
        )
    return another


def _fix(number: int) -> ResponseReturnValue:
    also = request.form.getlist("also", type=int)
    if "show" in request.form:
        size = typed_count("another", "Another size")
        return go_to("plans.plan", number=number, size=size, also=also)
    with site().file.snapshot() as view:
        repeat = _repeat(numbered(view.audit.sets, number))
    if repeat and "repeat" not in request.form:
        return go_to("plans.plan", number=number, also=also)
    with unless_since(in_set(number, "round")) as audit:
        ballot_set = numbered(audit.sets, number)
        drawn = draw(
            site().file,
            size=size_sent(),
            boards=typed_count_if_any("boards", "Boards") if repeat else None,
            every_area="every-area" in request.form,
            contests=_asked(ballot_set),
            set_name=ballot_set.name,
            by=official(),
        )
    return saved(number, drawn.round.opening) if repeat else go_to("rounds.dice", number=number)


@pages.route("/plan", methods=BOTH)
def plan(number: int) -> ResponseReturnValue:
    if posted():
        with refusing():
            return _fix(number)
    with site().file.snapshot() as view:
        audit, ballot_set = view.audit, numbered(view.audit.sets, number)
        if ballot_set.open_round:
            return go_to("overview.ballots", number=number)
        if repeat := _repeat(ballot_set):
            return page("plan_repeat.html", audit=audit, ballot_set=ballot_set, repeat=repeat)
        every, own = figures_of(ballot_set), None
        targets = [f for f in every if f.target and f.verdict == "continue" and not f.unreconciled]
        if targets and request.args.get("size"):
            with refusing():
                size = parse_whole(request.args["size"], "Size")
                check_room(size, min(each.left for each in targets))
                own = size
        return page(
            "plan.html",
            audit=audit,
            ballot_set=ballot_set,
            places=places_of(ballot_set),
            targets=targets,
            confirmed=[
                ContestView(f) for f in every if f.verdict == "confirmed" and not f.counting_by_hand
            ],
            **_choice(targets, own),
        )

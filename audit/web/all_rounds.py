"""Fixing a round in every set that needs one, and filling them all from one roll of the dice."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from audit.errors import AuditError
from audit.findings.plans import CHANCES
from audit.findings.sizing import NextRound, next_round
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.rounds import Round
from audit.ledger.rules.drawing import SEED_DIGITS
from audit.ledger.state import Audit, BallotSet
from audit.web.pages import (
    BOTH,
    go_to,
    official,
    page,
    posted,
    refusing,
    typed,
    typed_count_if_any,
    unless_since,
)
from audit.web.rounds import seed_may_change
from audit.web.site import site
from audit.workflow.all_sets import draw_all, needs_round, waiting_for_dice
from audit.workflow.drawing import advice_on

pages = Blueprint("all_rounds", __name__)


class ProposedRound(NamedTuple):
    ballot_set: BallotSet
    round: NextRound | None
    obstacle: AuditError | None = None


def _moves_a_round(_: Audit, event: Event) -> bool:
    return isinstance(event.data, events.OpenRound | events.Cancel | events.Seed)


def _chance_asked() -> float | None:
    """Return None for each design's usual chance."""
    chance = request.values.get("chance", type=float)
    return chance if chance in (None, *CHANCES) else abort(400)


def _proposals(audit: Audit, chance: float | None) -> Iterator[ProposedRound]:
    for ballot_set in filter(needs_round, audit.sets):
        try:
            yield ProposedRound(ballot_set, next_round(ballot_set, (), None, chance))
        except AuditError as error:
            yield ProposedRound(ballot_set, None, error)


@pages.route("/plan", methods=BOTH)
def plan() -> ResponseReturnValue:
    chance = _chance_asked()
    if posted():
        with refusing(), unless_since(_moves_a_round):
            draw_all(
                site().file, chance=chance, every_area="every-area" in request.form, by=official()
            )
            return go_to("all_rounds.dice")
    with site().file.snapshot() as view:
        if not (proposals := list(_proposals(view.audit, chance))):
            return go_to("overview.audit")
        return page(
            "plan_all.html", audit=view.audit, proposals=proposals, chance=chance, chances=CHANCES
        )


def _last_rolled(audit: Audit) -> list[tuple[BallotSet, Round]]:
    """Return the open rounds that the latest roll of the dice filled."""
    rounds = [(each, each.open_round) for each in audit.sets if each.open_round]
    rolled = [(current.seeding.number, current.seed) for _, current in rounds if current.seeding]
    if not rolled:
        return []
    return [(each, current) for each, current in rounds if current.seed == max(rolled)[1]]


@pages.route("/dice", methods=BOTH)
def dice() -> ResponseReturnValue:
    if posted():
        # A seed that was rolled for these sizes must never reach a round that was fixed later.
        with refusing(), unless_since(_moves_a_round):
            boards = typed_count_if_any("boards-per-area", "Boards in each area")
            draw_all(site().file, seed=typed("seed"), boards_per_area=boards, by=official())
            return go_to("all_rounds.dice")
    with site().file.snapshot() as view:
        audit = view.audit
        waiting = [(each, each.rounds[-1]) for each in waiting_for_dice(audit)]
        if not (rounds := waiting or _last_rolled(audit)):
            return go_to("overview.audit")
        return page(
            "dice_all.html",
            audit=audit,
            rounds=rounds,
            last=max((current for _, current in rounds), key=lambda each: each.opening.number),
            digits=SEED_DIGITS,
            advice_on=advice_on,
            correctable=all(seed_may_change(current) for _, current in rounds),
        )

"""Where an audit has got to, so that every interface points the same way."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from audit.ledger.state import Audit, BallotSet

if TYPE_CHECKING:
    from audit.findings.figures import Figures


class Step(Enum):
    FIX_SIZE = auto()
    ROLL_DICE = auto()
    DICE_OR_OWN_MEANS = auto()  # The first round of an audit with no manifest.
    ENTER = auto()
    RECONCILE = auto()
    HAND_COUNT = auto()
    REPORT = auto()


def step_in_round(ballot_set: BallotSet) -> Step | None:
    current = ballot_set.open_round
    if current is None:
        return None
    if current.seed or ballot_set.unseeded or not current.committed:
        return Step.ENTER
    return Step.ROLL_DICE if ballot_set.seeded else Step.DICE_OR_OWN_MEANS


def next_step(ballot_set: BallotSet, figures: Sequence["Figures"]) -> Step:
    if step := step_in_round(ballot_set):
        return step
    if any(each.unreconciled and not each.counting_by_hand for each in figures):
        return Step.RECONCILE
    verdicts = {each.verdict for each in figures if each.target or each.counting_by_hand}
    if "continue" in verdicts:
        return Step.FIX_SIZE
    return Step.HAND_COUNT if "hand-count" in verdicts else Step.REPORT


def goes_by_area(audit: Audit) -> bool:
    """Whether several sets go through their rounds together, with one list for each area."""
    return len(audit.sets) > 1 and all(each.areas and each.seeded for each in audit.sets)


def step_in_any_round(audit: Audit) -> tuple[BallotSet, Step] | None:
    """Return the first thing that an open round needs. Dice come first: they hold boards up."""
    steps = [(each, step) for each in audit.sets if (step := step_in_round(each))]
    return min(steps, key=lambda found: found[1] is Step.ENTER, default=None)


def step_for_all(audit: Audit, known: Sequence["Figures"] = ()) -> tuple[BallotSet, Step]:
    """Return the whole audit's next step, and a set that needs it. `known` saves working twice."""
    if found := step_in_any_round(audit):
        return found
    from audit.findings.figures import figures_of  # Only between rounds is NumPy needed.

    figures: dict[BallotSet, list[Figures]] = {each: [] for each in audit.sets}
    for each in known:
        figures[each.ballot_set].append(each)
    steps = (
        (each, next_step(each, own if len(own) == len(each.contests) else figures_of(each)))
        for each, own in figures.items()
    )
    order = (Step.RECONCILE, Step.FIX_SIZE, Step.HAND_COUNT, Step.REPORT)
    return min(steps, key=lambda found: order.index(found[1]))

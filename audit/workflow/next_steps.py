"""Where an audit has got to, so that every interface points the same way."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from audit.ledger.state import BallotSet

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

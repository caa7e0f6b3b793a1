"""The next step, in whichever kind of audit this is."""

from audit.cli.majority_draws import say_majority_next
from audit.cli.pulls import ANY_SHEET
from audit.cli.steps import say_step
from audit.ledger.state import Audit, BallotSet
from audit.workflow.next_steps import goes_by_area, step_in_any_round, step_in_round


def say_next(audit: Audit, ballot_set: BallotSet, sheet: str = ANY_SHEET) -> None:
    if audit.parliament:
        say_majority_next(audit, sheet)
        return
    if step := step_in_round(ballot_set):
        say_step(audit, ballot_set, step, sheet)
        return
    if goes_by_area(audit) and (other := step_in_any_round(audit)):
        say_step(audit, *other, sheet)
        return
    from audit.cli.display import say_next_by_figures  # Only between rounds is NumPy needed.

    say_next_by_figures(audit, ballot_set)

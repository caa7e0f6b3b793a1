"""A round's pull list, in the form that a file's name asks for."""

from collections.abc import Sequence
from pathlib import Path

from audit.advice import Action, Field
from audit.errors import AuditError
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.reports.sheets import pull_list_csv, pull_list_workbook
from audit.workflow.outputs import is_page, is_workbook


def paper_for(
    output: Path, audit: Audit, ballot_set: BallotSet, current: Round, pulls: Sequence[Pull]
) -> bytes:
    if current.seed is None:
        raise AuditError(
            "There is no pull list until the round has its seed.",
            "Fix the size without ",
            Field.OUTPUT,
            ", roll the dice, then give it with ",
            Action.SEED("DIGITS"),
            ". For an earlier round's list, give ",
            Field.ROUND("N"),
            ".",
        )
    if is_page(output):
        from audit.reports.paperwork import render_papers  # A table does without the templates.

        return render_papers(audit, ballot_set, current, pulls).encode()
    if is_workbook(output):
        return pull_list_workbook(ballot_set, current, pulls)
    return pull_list_csv(ballot_set, current, pulls)

"""The parties that a set-up offers for a majority, and what its check page shows."""

from typing import NamedTuple

from markupsafe import Markup

from audit.advice import Field
from audit.errors import AuditError
from audit.findings.majority import MajorityFigures
from audit.findings.majority_plans import next_plan
from audit.findings.plans import Plan
from audit.ledger.majority import Parliament
from audit.reports.seat_chart import seat_chart
from audit.workflow.setting_up import Request, contests_in
from audit.workflow.setting_up.chamber import seats_by_party


class MajorityShown(NamedTuple):
    figures: MajorityFigures
    chart: Markup
    plan: Plan


def parties_offered(request: Request) -> dict[str, int]:
    """Return the parties that won seats, with how many, from the largest down."""
    parties = seats_by_party(contests_in(request)) if request.files.results else {}
    if sum(parties.values()) < 2:
        raise AuditError(
            "A majority needs the results of every seat, with each candidate’s party.",
            "Choose them under ",
            Field.RESULTS,
            ".",
        )
    return parties


def majority_shown(parliament: Parliament) -> MajorityShown:
    figures = MajorityFigures(parliament)
    return MajorityShown(figures, seat_chart(figures), next_plan(figures))

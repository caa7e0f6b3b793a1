"""Planning the next round of an audit."""

from collections.abc import Callable, Sequence
from pathlib import Path

from audit.advice import Field
from audit.errors import AuditError
from audit.findings.figures import Figures
from audit.findings.majority import MajorityFigures
from audit.findings.majority_plans import next_plan
from audit.findings.planning import done_plan, plan_for
from audit.findings.plans import Plan
from audit.ledger.majority import Parliament
from audit.ledger.rules.drawing import check_room
from audit.reports.sheets import plans_csv
from audit.stats.stopping_rule import StoppingRule
from audit.wording.verdicts import label_of
from audit.workflow.assumptions import ONE_CONTEST, parse_assumptions
from audit.workflow.outputs import is_page, write_output


def plan_audit(
    chosen: Sequence[Figures],
    chances: Sequence[float],
    sizes: Sequence[int] = (),
    assume: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
    *,
    in_full: bool = True,
) -> list[Plan]:
    if assume and len(chosen) > 1:
        raise AuditError(*ONE_CONTEST)
    plans = []
    for done, figures in enumerate(chosen):
        if progress:
            progress(done, len(chosen))
        if figures.verdict in ("confirmed", "uncontested"):
            plans.append(done_plan(figures.contest, chances, sizes, f"{label_of(figures)}."))
            continue
        if figures.verdict == "continue":
            check_room(max(sizes, default=0), figures.left)
        shares = parse_assumptions(figures.contest, assume)
        plans.append(plan_for(figures, chances, sizes, shares, in_full=in_full))
    return plans


def plan_next_majority_round(
    parliament: Parliament,
    chances: Sequence[float],
    sizes: Sequence[int],
    assume: Sequence[str] = (),
) -> Plan:
    if assume:
        raise AuditError("A majority is planned from its count.", "Leave out ", Field.ASSUME, ".")
    return next_plan(MajorityFigures(parliament), chances, sizes)


def write_plans(plans: Sequence[Plan], rule: StoppingRule, output: Path) -> None:
    if not is_page(output):
        write_output(output, plans_csv(plans))
        return
    from audit.reports.plan_page import render_plans

    write_output(output, render_plans(plans, rule))

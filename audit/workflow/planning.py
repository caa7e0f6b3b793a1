"""Planning the next round of an audit, or the first rounds of a whole election."""

from collections.abc import Callable, Sequence
from pathlib import Path

from audit.advice import Advice
from audit.errors import AuditError
from audit.findings.figures import Figures
from audit.findings.plans import Plan, done_plan, make_plan, plan_for
from audit.ledger.rules.drawing import check_room
from audit.ledger.rules.setting_up import check_contest
from audit.readers.amounts import parse_whole
from audit.readers.results import ReportedContest
from audit.reports.sheets import plans_csv
from audit.stats.polling.planning.planner import Planner
from audit.stats.stopping_rule import StoppingRule
from audit.wording.verdicts import label_of
from audit.workflow import contests
from audit.workflow.outputs import is_page, write_output
from audit.workflow.setting_up import Request, contests_in

_ONE_CONTEST = "--assume is for one contest. Name it with --contest."


def plan_audit(
    chosen: Sequence[Figures],
    chances: Sequence[float],
    sizes: Sequence[int] = (),
    assume: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> list[Plan]:
    if assume and len(chosen) > 1:
        raise AuditError(_ONE_CONTEST)
    plans = []
    for done, figures in enumerate(chosen):
        if progress:
            progress(done, len(chosen))
        if figures.verdict in ("confirmed", "uncontested"):
            plans.append(done_plan(figures.contest, chances, sizes, f"{label_of(figures)}."))
            continue
        if figures.verdict == "continue":
            check_room(max(sizes, default=0), figures.left)
        shares = contests.parse_assumptions(figures.contest, assume)
        plans.append(plan_for(figures, chances, sizes, shares))
    return plans


def plan_election(
    request: Request,
    chances: Sequence[float],
    sizes: Sequence[int] = (),
    assume: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> list[Plan]:
    """Plan each contest in a results file by itself, with no audit file."""
    rule = contests.parse_rule(request.risk_limit, request.method)
    reported = contests_in(request)
    chosen = contests.pick_contests(reported, request.contests) or reported
    if assume and len(chosen) > 1:
        raise AuditError(_ONE_CONTEST)
    rules = contests.rules_for(chosen, request.seats, request.votes_allowed, request.thresholds)
    given = parse_whole(request.ballots, "--ballots") if request.ballots else None

    def plan(each: ReportedContest) -> Plan:
        ballots = given or each.ballots or each.votes_total
        try:
            contest = contests.build_contest(each, ballots, rules)
            check_contest(contest, rule)
        except AuditError as error:
            why = Advice(error.cause.removeprefix(f"{each.name}: "), " ", error.cure)
            return Plan(name=each.name, ballots=ballots, advice="unusable", notes=(why,))
        if contest.uncontested:
            return done_plan(contest, chances, sizes, "Uncontested.")
        if contest.reported_tie:
            note = "No sample can confirm a result that is exactly on the line."
            return Plan(name=each.name, ballots=ballots, advice="hand-count", notes=(Advice(note),))
        shares = contests.parse_assumptions(contest, assume) or None
        planner = Planner(contest, (), rule, assume=shares)
        fitting = list(dict.fromkeys(min(size, ballots) for size in sizes))
        return make_plan(contest, planner, chances, fitting, with_posterior=False)

    plans = []
    for done, each in enumerate(chosen):
        if progress:
            progress(done, len(chosen))
        plans.append(plan(each))
    return plans


def write_plans(plans: Sequence[Plan], rule: StoppingRule, output: Path) -> None:
    if not is_page(output):
        write_output(output, plans_csv(plans))
        return
    from audit.reports.plan_page import render_plans

    write_output(output, render_plans(plans, rule))

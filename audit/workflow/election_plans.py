"""Planning the first rounds of a whole election, with no audit file."""

from collections.abc import Callable, Sequence

from audit.advice import Advice
from audit.errors import AuditError
from audit.findings.plans import Plan, done_plan, make_plan
from audit.ledger.rules.setting_up import check_contest
from audit.readers.results import ReportedContest
from audit.stats.polling.planning.planner import Planner
from audit.stats.stopping_rule import StoppingRule
from audit.workflow.assumptions import ONE_CONTEST, parse_assumptions
from audit.workflow.setting_up import Request, contests_in
from audit.workflow.setting_up.building import build_contest
from audit.workflow.setting_up.choosing import pick_contests
from audit.workflow.setting_up.drafting import terms_of


def rule_of(request: Request) -> StoppingRule:
    limit, method = terms_of(request.terms)
    return StoppingRule(limit=float(limit), method=method)


def plan_election(
    request: Request,
    chances: Sequence[float],
    sizes: Sequence[int] = (),
    assume: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> list[Plan]:
    """Plan each contest in a results file by itself, with no audit file."""
    rule = rule_of(request)
    reported = contests_in(request)
    chosen = pick_contests(reported, request.contests.targets) or reported
    if assume and len(chosen) > 1:
        raise AuditError(*ONE_CONTEST)

    def plan(each: ReportedContest) -> Plan:
        ballots = request.paper.ballots or each.area_ballots or each.votes_total
        try:
            if each.refusal:
                raise each.refusal
            contest = build_contest(each, ballots, request.contests)
            check_contest(contest, rule)
        except AuditError as error:
            why = Advice(error.cause.removeprefix(f"{each.name}: "), " ", error.cure)
            return Plan(name=each.name, ballots=ballots, advice="unusable", notes=(why,))
        if contest.uncontested:
            return done_plan(contest, chances, sizes, "Uncontested.")
        if contest.reported_tie:
            note = "No sample can confirm a result that is exactly on the line."
            return Plan(name=each.name, ballots=ballots, advice="hand-count", notes=(Advice(note),))
        shares = parse_assumptions(contest, assume) or None
        planner = Planner(contest, (), rule, assume=shares)
        fitting = list(dict.fromkeys(min(size, ballots) for size in sizes))
        return make_plan(contest, planner, chances, fitting, with_posterior=False)

    plans = []
    for done, each in enumerate(chosen):
        if progress:
            progress(done, len(chosen))
        plans.append(plan(each))
    return plans

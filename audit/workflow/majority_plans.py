"""Planning the audit of a majority from its results, with no audit file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from audit.advice import Advice, Field
from audit.contests.coalition import claims_needed
from audit.contests.contest import Contest
from audit.findings.majority import MajorityFigures
from audit.findings.majority_plans import majority_plan, next_plan
from audit.findings.plans import Plan
from audit.ledger.rules.setting_up import check_contest
from audit.stats.comparison.kinds import leftover
from audit.stats.comparison.units import ContestUnits, Units
from audit.stats.majority.planning import MajorityPlanner
from audit.stats.majority.risk import Majority, Seat
from audit.stats.majority.stock import SeatStock
from audit.wording.majority import reported_seats
from audit.workflow.setting_up import answered, prepare
from audit.workflow.setting_up.building import build_contest
from audit.workflow.setting_up.choosing import Chosen, check_usable, choose, read_results
from audit.workflow.setting_up.comparing.designs import sorted_units
from audit.workflow.setting_up.methods import method_of
from audit.workflow.setting_up.parties import WhichParty
from audit.workflow.setting_up.request import OnProgress, Request


def plan_majority(
    request: Request,
    chances: Sequence[float] = (),
    sizes: Sequence[int] = (),
    progress: OnProgress | None = None,
) -> Plan:
    results, notes = read_results(request), []
    while True:
        try:
            chosen = choose(request, results)
            break
        except WhichParty as question:
            widest = question.answers[0]
            notes.append(f"{question.cause} This plan is for them all.")
            request = answered(request, widest.given)
    if request.files.manifests or request.has_count_files or request.contests.ranked:
        parliament = prepare(request, progress=progress).ballot_set.parliament
        assert parliament is not None
        plan = next_plan(MajorityFigures(parliament), chances, sizes)
        plan = replace(plan, notes=(Advice(reported_seats(parliament.set_up)), *plan.notes))
    else:
        plan = _from_totals(request, chosen, chances, sizes)
    return replace(plan, notes=(*map(Advice, notes), *plan.notes))


def _contests(request: Request, chosen: Chosen) -> Iterator[Contest]:
    """Only a plan may rest on the votes, where nothing gives the ballots cast."""
    rule = method_of(request).rule
    for reported in chosen.targets:
        check_usable(reported, request.contests)
        ballots = reported.area_ballots or reported.votes_total
        contest = build_contest(reported, ballots, request.contests)
        check_contest(contest, rule)
        yield contest


def _one_pool(contest: Contest) -> Units:
    pool = leftover(contest, contest.reported or {}, contest.ballots)
    return Units([ContestUnits([pool], np.arange(1))], np.array([contest.ballots]))


def _from_totals(
    request: Request, chosen: Chosen, chances: Sequence[float], sizes: Sequence[int]
) -> Plan:
    assert chosen.chamber is not None
    method, is_sorted = method_of(request), request.paper.is_sorted
    held = {contest.name: contest for contest in _contests(request, chosen)}
    set_up, seats, stocks = chosen.chamber.logged(held, {}), [], []
    for name, contest in held.items():
        units = sorted_units(contest) if is_sorted else _one_pool(contest)
        places = claims_needed(contest, set_up.partners.get(name, ()))
        claims = [contest.claims[place] for place in places]
        seats.append(Seat(claims, units.leads(0, claims)))
        stocks.append(SeatStock(contest, units, (), places))
    majority = Majority(
        seats=seats, needed=set_up.needed - len(set_up.unopposed), limit=float(method.limit)
    )
    planner = MajorityPlanner(majority, stocks, float(method.error_rate))
    to_count = [stocks[place].contest.name for place in planner.to_count]
    ballots = sum(contest.ballots for contest in held.values())
    plan = majority_plan(chosen.chamber.name, ballots, planner, to_count, chances, sizes)
    notes = [Advice(reported_seats(set_up)), *plan.notes]
    if not is_sorted:
        notes.append(
            Advice(
                "This plan knows only each seat's totals. If the papers are sorted by candidate, "
                "far fewer will do: add ",
                Field.SORTED,
                ".",
            )
        )
    return replace(plan, notes=tuple(notes))

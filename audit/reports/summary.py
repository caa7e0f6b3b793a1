"""The figures as JSON, for scripts and for the evidence."""

import json
from collections.abc import Sequence

from audit.contests.contest import Contest
from audit.contests.counts import CountOutcome
from audit.contests.party_list import seats_of
from audit.findings.areas import AreaProgress
from audit.findings.figures import Figures, all_figures
from audit.findings.majority import MajorityFigures
from audit.findings.plans import Plan, totals_of
from audit.ledger.chain import Event, fingerprint
from audit.ledger.majority import NationalRound
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.reports.json_objects import Json
from audit.reports.majority_summary import majority_summary
from audit.stats.population import standing
from audit.wording.flags import flags_of
from audit.wording.outcomes import margin_of, rule_of
from audit.wording.verdicts import verdict_of


def _round_summary(current: Round | NationalRound | None) -> Json | None:
    if current is None:
        return None
    return {
        "number": current.number,
        "size": current.size,
        "recorded": current.recorded,
        "seed": current.seed,
    }


def set_summary(ballot_set: BallotSet) -> Json:
    return {
        "name": ballot_set.name,
        "ballots": ballot_set.ballots,
        "manifest_ballots": ballot_set.manifest_ballots,
        "ballots_cast": ballot_set.ballots_cast,
        "batches": ballot_set.batches,
        "risk_limit": ballot_set.rule.limit,
        "method": ballot_set.rule.method,
        "open_round": _round_summary(ballot_set.open_round),
    }


def verdict_summary(figures: Figures) -> Json:
    """Return what decides a contest. None of it is simulated, so anyone can work it out again."""
    return {
        "name": figures.contest.name,
        "set": figures.ballot_set.name,
        "target": figures.target,
        "ballots": figures.contest.ballots,
        "sampled": figures.sampled,
        "winners": list(figures.contest.winners),
        "verdict": figures.verdict,
        "risk": figures.risk,
        "risk_by_round": list(figures.assessment.by_round),
    }


def _polled_estimates(figures: Figures) -> Json:
    beliefs, reported = figures.beliefs, figures.contest.reported
    return {
        "upset_probability": beliefs.upset_probability,
        "upset_is_bound": beliefs.upset_is_bound,
        "candidates": [
            {
                "name": name,
                "reported": reported and reported[name],
                "sampled": total.sampled,
                "mean": total.mean,
                "low": total.low,
                "high": total.high,
                "win_probability": total.win_probability,
            }
            for name, total in beliefs.totals.items()
        ],
    }


def _compared_estimates(figures: Figures) -> Json:
    """A winner's estimate is of the cards recorded for them, and so is a floor on their total."""
    contest, found, candidates = figures.contest, figures.comparison, []
    for name in standing(contest, figures.votes_read):
        posterior = figures.recorded_posteriors.get(name)
        low, high = posterior.interval(0.95) if posterior else (None, None)
        candidates.append(
            {
                "name": name,
                "reported": contest.reported and contest.reported[name],
                "sampled": figures.votes_read[name],
                "mean": posterior.mean() if posterior else None,
                "low": low,
                "high": high,
                "win_probability": None,
            }
        )
    return {
        "differences": found.differences._asdict() if found else {"over": 0, "under": 0},
        "upset_probability": None,
        "upset_is_bound": None,
        "candidates": candidates,
    }


def _contest_summary(figures: Figures) -> Json:
    contest, count = figures.contest, figures.full_count
    margin = margin_of(contest)
    estimate = _compared_estimates if figures.ballot_set.compares else _polled_estimates
    estimates = estimate(figures)
    return verdict_summary(figures) | {
        "statement": verdict_of(figures),
        "flags": flags_of(figures),
        "rule": rule_of(contest),
        "seats": contest.seats,
        "margin": None if margin is None else float(margin),
        "hand_count": figures.hand_count and dict(figures.hand_count.votes),
        "winners_by_count": list(count.result.winners) if count and count.result else None,
        "differences": None,
        **(_as_counted(estimates, count) if count else estimates),
        **_by_kind(contest),
    }


def _as_counted(estimates: Json, count: CountOutcome) -> Json:
    """A count of every ballot leaves no chance to estimate. It decides, or else it cannot say."""
    result, upset = count.result, None
    if count.confirmed or count.overturned:
        upset = float(not count.confirmed)
    candidates = [
        each | {"win_probability": float(each["name"] in result.winners) if result else None}
        for each in estimates["candidates"]
    ]
    return estimates | {
        "upset_probability": upset,
        "upset_is_bound": False,
        "candidates": candidates,
    }


def _by_kind(contest: Contest) -> Json:
    """Return a ranked contest's smallest lead, or a party list's seats by party."""
    if contest.rule.ranked:
        return {"lead": int(margin_of(contest) or 0)}
    seats = seats_of(contest)
    return {} if seats is None else {"seats": seats}


def status_summary(audit: Audit, figures: list[Figures] | None = None) -> Json:
    """Return the status of these contests, by default all. Totals span their sets of ballots."""
    figures = figures or all_figures(audit)
    sets = [set_summary(each) for each in dict.fromkeys(f.ballot_set for f in figures)]
    if audit.parliament:
        contests = [majority_summary(MajorityFigures(audit.parliament))]
        open_round = _round_summary(audit.parliament.open_round)
    else:
        contests = list(map(_contest_summary, figures))
        open_round = next(filter(None, (each["open_round"] for each in sets)), None)
    return {
        "name": audit.name,
        "fingerprint": fingerprint(audit.head),
        "ballots": sum(each["ballots"] for each in sets),
        "batches": sum(each["batches"] for each in sets),
        "risk_limit": max((each["risk_limit"] for each in sets), default=None),
        "open_round": open_round,
        "sets": sets,
        "contests": contests,
    }


def _plan_summary(plan: Plan) -> Json:
    return {
        "name": plan.name,
        **({"advised_size": plan.advised.size} if plan.advised else {}),
        "ballots": plan.ballots,
        "advice": plan.advice,
        "basis": plan.basis,
        "notes": list(map(str, plan.notes)),
        "rounds": [
            vars(option) | {"ballots": option.ballots, "board_hours": option.hours}
            for option in plan.options
        ],
        **(_by_kind(plan.contest) if plan.contest else {}),
    }


def plans_summary(plans: Sequence[Plan]) -> Json:
    return {"contests": [_plan_summary(plan) for plan in plans], "totals": vars(totals_of(plans))}


def event_summary(event: Event) -> Json:
    return {
        "number": event.number,
        "at": event.at,
        "by": event.by,
        "kind": event.kind,
        "data": json.loads(event.text),
        "hash": event.hash,
    }


def area_summary(progress: AreaProgress) -> Json:
    return {
        "name": progress.area.name,
        "ballots": progress.ballots,
        "read": progress.read,
        "to_read": progress.to_read,
        "entered": progress.entered,
        "hand_counts_awaited": list(progress.counts_awaited),
        "late": progress.late,
    }


def areas_summary(audit: Audit, progress: Sequence[AreaProgress]) -> Json:
    """While the set-up is open, an area is late until it has given a manifest."""
    if audit.sets or audit.preparation is None:
        return {"frozen": True, "areas": list(map(area_summary, progress))}
    late = audit.preparation.late
    areas = [{"name": name, "late": name in late} for name in audit.preparation.opening.areas]
    return {"frozen": False, "areas": areas}

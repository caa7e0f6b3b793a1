"""The figures as JSON, for scripts and for the evidence."""

import json
from collections.abc import Sequence

from audit.findings.figures import Figures, all_figures
from audit.findings.plans import Plan, totals_of
from audit.ledger.chain import Event, fingerprint
from audit.ledger.state import Audit, BallotSet
from audit.reports.json_objects import Json
from audit.wording.flags import flags_of
from audit.wording.outcomes import margin_of, rule_of
from audit.wording.verdicts import verdict_of


def set_summary(ballot_set: BallotSet) -> Json:
    current = ballot_set.open_round
    return {
        "name": ballot_set.name,
        "ballots": ballot_set.ballots,
        "manifest_ballots": ballot_set.manifest_ballots,
        "ballots_cast": ballot_set.ballots_cast,
        "batches": ballot_set.batches,
        "risk_limit": ballot_set.rule.limit,
        "method": ballot_set.rule.method,
        "open_round": current
        and {
            "number": current.number,
            "size": current.size,
            "recorded": current.recorded,
            "seed": current.seed,
        },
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


def _contest_summary(figures: Figures) -> Json:
    contest, beliefs = figures.contest, figures.beliefs
    margin = margin_of(contest)
    return verdict_summary(figures) | {
        "statement": verdict_of(figures),
        "flags": flags_of(figures),
        "rule": rule_of(contest),
        "seats": contest.seats,
        "margin": None if margin is None else float(margin),
        "upset_probability": beliefs.upset_probability,
        "upset_is_bound": beliefs.upset_is_bound,
        "hand_count": figures.hand_count and dict(figures.hand_count.votes),
        "candidates": [
            {
                "name": name,
                "reported": contest.reported and contest.reported[name],
                "sampled": total.sampled,
                "mean": total.mean,
                "low": total.low,
                "high": total.high,
                "win_probability": total.win_probability,
            }
            for name, total in beliefs.totals.items()
        ],
    }


def status_summary(audit: Audit, figures: list[Figures] | None = None) -> Json:
    """Return the status of these contests, by default all. Totals span their sets of ballots."""
    figures = figures or all_figures(audit)
    sets = [set_summary(each) for each in dict.fromkeys(f.ballot_set for f in figures)]
    return {
        "name": audit.name,
        "fingerprint": fingerprint(audit.head),
        "ballots": sum(each["ballots"] for each in sets),
        "batches": sum(each["batches"] for each in sets),
        "risk_limit": max(each["risk_limit"] for each in sets),
        "open_round": next(filter(None, (each["open_round"] for each in sets)), None),
        "sets": sets,
        "contests": [_contest_summary(each) for each in figures],
    }


def _plan_summary(plan: Plan) -> Json:
    return {
        "name": plan.name,
        "ballots": plan.ballots,
        "advice": plan.advice,
        "basis": plan.basis,
        "notes": list(map(str, plan.notes)),
        "rounds": [vars(option) for option in plan.options],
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

"""The verdict as format 1 gave it. It is frozen, and decides nothing today.

Evidence in that format is checked against it, and `status` says where today's verdict differs.
It differs in three ways: a claim kept the least risk of all its looks; a contest with no more
candidates than seats was uncontested, whatever its write-ins; and rounds counted after one that
the contest had skipped.
"""

from dataclasses import dataclass
from itertools import accumulate

from audit.contests.claims import Claim
from audit.contests.contest import Contest, RoundTally
from audit.contests.marks import MISSING
from audit.findings.figures import Figures
from audit.findings.verdict import Verdict
from audit.stats.polling.looks import looks_at
from audit.stats.polling.risk import polling_test
from audit.stats.stopping_rule import StoppingRule


@dataclass(frozen=True, kw_only=True)
class Format1Verdict:
    verdict: Verdict
    risk: float | None
    by_round: list[float]
    sampled: int


def _history(
    claim: Claim, contest: Contest, tallies: list[RoundTally], rule: StoppingRule
) -> list[float]:
    looks, history = looks_at(claim, tallies), [1.0] * len(tallies)
    if claim.testable:
        history = list(
            accumulate(polling_test(claim, contest.ballots, rule).look_risks(looks), min)
        )
    if sum(tally.size for tally in tallies) == contest.ballots:
        holds = claim.holds(sum(look.w for look in looks), sum(look.l for look in looks))
        history[-1] = 0.0 if holds else 1.0
    return history


def format_1_verdict(figures: Figures) -> Format1Verdict:
    ballot_set, contest = figures.ballot_set, figures.contest
    rounds = [each for each in ballot_set.rounds if each.has_read(contest.name)]
    tallies = [ballot_set.read_in(each, contest.name).tally for each in rounds]
    sampled = sum(each.size for each in rounds)
    if len(contest.candidates) <= contest.seats:
        return Format1Verdict(
            verdict="uncontested", risk=None, by_round=[0.0] * len(rounds), sampled=sampled
        )
    histories = (_history(claim, contest, tallies, ballot_set.rule) for claim in contest.claims)
    by_round = [max(risks) for risks in zip(*histories, strict=True)]
    unreconciled = any(
        each.counts[contest.name][MISSING,] < counts[MISSING,]
        for each in rounds
        for counts in each.counts.values()
    )
    risk = by_round[-1] if by_round and not (unreconciled or contest.reported_tie) else 1.0
    verdict: Verdict = "continue"
    if figures.counting_by_hand:
        verdict, risk = figures.verdict, 0.0 if figures.verdict == "confirmed" else 1.0
    elif risk <= ballot_set.rule.limit:
        verdict = "confirmed"
    elif not unreconciled and sampled == contest.ballots:
        verdict = "not-confirmed"
    elif not unreconciled and (contest.reported_tie or not figures.left):
        verdict = "hand-count"
    return Format1Verdict(verdict=verdict, risk=risk, by_round=by_round, sampled=sampled)

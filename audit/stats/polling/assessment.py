"""May the audit stop? The risk of a contest, from its claims.

Each claim is tested by itself (risk.py), and the contest's risk is the largest of theirs. Once
every ballot has been read, the count alone decides.
"""

from collections.abc import Sequence

from audit.contests.contest import Contest, RoundTally
from audit.errors import AuditError
from audit.stats.assessment import Assessment
from audit.stats.polling.looks import looks_at_each
from audit.stats.polling.risk import polling_test
from audit.stats.stopping_rule import StoppingRule


def assess(contest: Contest, rounds: Sequence[RoundTally], rule: StoppingRule) -> Assessment:
    """Return the contest's risk after these closed rounds.

    If the reported outcome is wrong, the chance that the risk ever falls to the limit is at most
    that limit, however each round's size is chosen from the ballots read before it. An uncontested
    contest has no claims, and so no risk.
    """
    complete = unread_ballots(contest, rounds) == 0 and bool(rounds)
    claims = () if contest.uncontested else contest.claims
    worst = [0.0] * (len(rounds) + 1)  # The risk before any round, then after each.
    risks, leads, stuck = [], [], False
    for claim, looks in zip(claims, looks_at_each(claims, rounds), strict=True):
        history = [1.0] * len(worst)
        if claim.testable:
            test = polling_test(claim, contest.ballots, rule)
            history[1:] = test.risks(looks)
            stuck |= history[-1] > rule.limit and test.stuck(looks)
        if complete:
            w, l = sum(look.w for look in looks), sum(look.l for look in looks)
            history[-1] = 0.0 if claim.holds(w, l) else 1.0
            leads.append(w - claim.share * (w + l))
        risks.append((claim, history[-1]))
        worst = list(map(max, worst, history))
    return Assessment(
        risk=worst[-1],
        by_round=tuple(worst[1:]),
        claims=tuple(risks),
        confirmed=worst[-1] <= rule.limit,
        withdrawn=min(worst) <= rule.limit < worst[-1],
        complete=complete,
        tied=bool(leads) and min(leads) == 0,
        stuck=stuck and not complete,
    )


def unread_ballots(contest: Contest, rounds: Sequence[RoundTally]) -> int:
    counts = [count for tally in rounds for count in tally.counts.values()]
    if min(counts, default=0) < 0:
        raise AuditError(f"{contest.name}: a count of ballots is negative.", "Check the tallies.")
    drawn = sum(counts)
    if drawn > contest.ballots:
        raise AuditError(
            f"{contest.name}: the rounds hold {drawn:,} ballots, but there are only "
            f"{contest.ballots:,}.",
            "Check the tallies.",
        )
    return contest.ballots - drawn

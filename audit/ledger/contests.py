"""A contest as the log holds it."""

from fractions import Fraction

from audit.contests.contest import Candidate, Contest
from audit.contests.counting_rule import CountingRule
from audit.contests.most_votes import MostVotes
from audit.contests.threshold import Threshold
from audit.contests.two_way import TwoWay, prior_of
from audit.ledger.events import LoggedCandidate, LoggedContest


def fraction_text(share: Fraction) -> str:
    return f"{share.numerator}/{share.denominator}"


def logged_contest(contest: Contest, *, target: bool) -> LoggedContest:
    line = contest.rule.line(contest)
    if isinstance(contest.rule, TwoWay) and contest.rule.threshold is None:
        line = None
    alpha, beta = prior_of(contest)
    return LoggedContest(
        name=contest.name,
        target=target,
        candidates=tuple(
            LoggedCandidate(
                name=c.name, reported=c.reported, party=c.party, aliases=c.aliases, lump=c.lump
            )
            for c in contest.candidates
        ),
        seats=contest.seats,
        votes_allowed=contest.votes_allowed,
        two_way=isinstance(contest.rule, TwoWay),
        threshold=fraction_text(line[1]) if line else None,
        proposal=line[0] if line else None,
        write_ins=contest.write_ins,
        prior=(repr(float(alpha)), repr(float(beta))),
    )


def _rule(logged: LoggedContest) -> CountingRule:
    share = None if logged.threshold is None else Fraction(logged.threshold)
    if logged.two_way:
        return TwoWay(share, (float(logged.prior[0]), float(logged.prior[1])))
    return MostVotes() if share is None else Threshold(share, logged.proposal or "")


def contest_from(logged: LoggedContest, ballots: int) -> Contest:
    return Contest(
        name=logged.name,
        ballots=ballots,
        candidates=tuple(
            Candidate(
                name=c.name, reported=c.reported, party=c.party, aliases=c.aliases, lump=c.lump
            )
            for c in logged.candidates
        ),
        rule=_rule(logged),
        seats=logged.seats,
        votes_allowed=logged.votes_allowed,
        write_ins=logged.write_ins,
    )

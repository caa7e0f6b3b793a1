"""A contest as the log holds it."""

from fractions import Fraction

from audit.contests.contest import Candidate, Contest
from audit.contests.counting_rule import CountingRule
from audit.contests.eliminations import CountRound
from audit.contests.instant_runoff import InstantRunoff, Overlap
from audit.contests.most_votes import MostVotes
from audit.contests.party_list import Divisors, PartyList
from audit.contests.ranked_claims import NeverOutBefore, NotNextOut, RankedClaim
from audit.contests.runoff import Runoff
from audit.contests.threshold import Threshold
from audit.contests.two_way import TwoWay, prior_of
from audit.errors import AuditError
from audit.ledger.event_parts import (
    LoggedCandidate,
    LoggedContest,
    LoggedList,
    LoggedRanked,
    LoggedRankedClaim,
)


def fraction_text(share: Fraction) -> str:
    return f"{share.numerator}/{share.denominator}"


def logged_contest(contest: Contest, *, target: bool) -> LoggedContest:
    line = contest.rule.line(contest)
    if isinstance(contest.rule, TwoWay) and contest.rule.threshold is None:
        line = None
    rule, (alpha, beta) = contest.rule, prior_of(contest)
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
        runoff=isinstance(rule, Runoff),
        party_list=_logged_list(rule) if isinstance(rule, PartyList) else None,
        ranked=_logged_ranked(rule) if isinstance(rule, InstantRunoff) else None,
    )


def _logged_list(rule: PartyList) -> LoggedList:
    return LoggedList(
        divisors=rule.divisors.method,
        first_divisor=fraction_text(rule.divisors.first),
        minimum=None if rule.minimum is None else fraction_text(rule.minimum),
    )


def _logged_ranked(rule: InstantRunoff) -> LoggedRanked:
    return LoggedRanked(
        rules=rule.cleaning,
        rounds=tuple(each.votes for each in rule.rounds),
        claims=tuple(
            LoggedRankedClaim(
                winner=claim.ahead,
                loser=claim.behind,
                among=tuple(sorted(claim.among)) if isinstance(claim, NotNextOut) else None,
                reported=claim.reported or (0, 0),
            )
            for claim in rule.chosen
        ),
        closest=rule.overlap.claims,
        sides=rule.overlap.ballots,
    )


def _list_rule(logged: LoggedList) -> PartyList:
    minimum = None if logged.minimum is None else Fraction(logged.minimum)
    return PartyList(Divisors(logged.divisors, Fraction(logged.first_divisor)), minimum)


def _ranked_claim(logged: LoggedRankedClaim) -> RankedClaim:
    winner, loser = frozenset({logged.winner}), frozenset({logged.loser})
    if logged.among is None:
        return NeverOutBefore(winner=winner, loser=loser, reported=logged.reported)
    among = frozenset(logged.among)
    return NotNextOut(winner=winner, loser=loser, reported=logged.reported, among=among)


def _ranked_rule(logged: LoggedRanked) -> InstantRunoff:
    return InstantRunoff(
        logged.rules,
        tuple(map(CountRound, logged.rounds)),
        tuple(map(_ranked_claim, logged.claims)),
        Overlap(logged.closest, logged.sides),
    )


def _rule(logged: LoggedContest) -> CountingRule:
    has_a_line = logged.two_way or logged.threshold is not None
    if sum(map(bool, (has_a_line, logged.runoff, logged.party_list, logged.ranked))) > 1:
        raise AuditError(f"{logged.name} has more than one counting rule.")
    if logged.runoff:
        return Runoff()
    if logged.party_list:
        return _list_rule(logged.party_list)
    if logged.ranked:
        return _ranked_rule(logged.ranked)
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

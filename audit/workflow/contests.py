"""From what an official typed or uploaded to the contests that are audited."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from audit.advice import Field
from audit.contests.claims import HALF
from audit.contests.contest import OTHER, WRITE_IN, Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.contests.threshold import Threshold
from audit.contests.two_way import FLAT_PRIOR, TwoWay
from audit.contests.words import find_candidate, outcome_called
from audit.errors import AuditError
from audit.ledger.rules.setting_up import check_limit
from audit.names import listed, pick
from audit.readers.amounts import parse_share, parse_whole, split_pair
from audit.readers.results import ReportedContest
from audit.readers.results.candidates import person
from audit.readers.tables.columns import words
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule

_FOR = {"yes", "for", "approve", "approved", "agree", "aye", "in favour", "in favor", "yea"}
_AGAINST = {"no", "against", "reject", "rejected", "disagree", "nay"}
_TOO_MANY_TO_NAME = 4


def pick_contests(
    reported: Sequence[ReportedContest], typed: Sequence[str]
) -> list[ReportedContest]:
    by_name = {each.name: each for each in reported}
    aliases = {each.name: each.aliases for each in reported}
    return [by_name[name] for name in dict.fromkeys(pick(t, aliases, "contest") for t in typed)]


def check_same_ballots(chosen: Sequence[ReportedContest]) -> None:
    areas = list(dict.fromkeys(each.area for each in chosen if each.area))
    if len(areas) > 1:
        more = [f"{len(areas) - 3:,} more"] if len(areas) > _TOO_MANY_TO_NAME else areas[3:]
        raise AuditError(
            f"These contests are on different ballots ({listed(areas[:3] + more)}), so they "
            "cannot share a sample. Choose one area's with --contest, and bring in each further "
            "area with `audit add`."
        )


def _typed(name: str, votes: int | None) -> Candidate:
    aliases = tuple(dict.fromkeys(each for each in person(name).aliases if each != name))
    return Candidate(name=name, reported=votes, aliases=aliases)


def typed_contest(name: str, winners: Sequence[str], totals: Sequence[str]) -> ReportedContest:
    """Return the contest given by --winner and --reported."""
    pairs = [split_pair(text, "NAME=VOTES") for text in totals]
    votes = [(who, parse_whole(count, f"--reported {who}")) for who, count in pairs]
    people = [_typed(who, n) for who, n in votes if outcome_called(who) != WRITE_IN]
    if not votes and len(winners) > 1:
        raise AuditError("Several winners need everyone's totals. Give each with --reported.")
    return ReportedContest(
        name=name,
        aliases=(),
        area="",
        candidates=tuple(people if votes else [_typed(winners[0].strip(), None)]),
        write_ins=sum(n for who, n in votes if outcome_called(who) == WRITE_IN),
        seats=None,
        votes_allowed=None,
        ballots=None,
        votes_total=sum(n for _, n in votes),
        problem=None,
    )


@dataclass(frozen=True)
class Rules:
    """--seats, --votes-allowed and --threshold, by contest."""

    seats: Mapping[str, str]
    votes_allowed: Mapping[str, str]
    thresholds: Mapping[str, str]


def rules_for(
    chosen: Sequence[ReportedContest],
    seats: Sequence[str],
    votes_allowed: Sequence[str],
    thresholds: Sequence[str],
) -> Rules:
    def by_contest(texts: Sequence[str], option: str) -> dict[str, str]:
        general = {text for text in texts if "=" not in text}
        if len(general) > 1:
            raise AuditError(f"{option} is given twice. Write each as CONTEST=VALUE.")
        values = {each.name: value for value in general for each in chosen}
        for text in texts:
            if text not in general:
                name, value = split_pair(text, "CONTEST=VALUE")
                values[pick_contests(chosen, [name])[0].name] = value
        return values

    return Rules(
        by_contest(seats, "--seats"),
        by_contest(votes_allowed, "--votes-allowed"),
        by_contest(thresholds, "--threshold"),
    )


def _at_least_one(text: str | None, option: str) -> int | None:
    if text is not None and not parse_whole(text, option):
        raise AuditError(f"{option} must be at least 1.")
    return None if text is None else parse_whole(text, option)


def build_contest(
    reported: ReportedContest,
    ballots: int,
    rules: Rules,
    *,
    two_way: bool = False,
    winners: Sequence[str] = (),
) -> Contest:
    """Return the contest. Any `winners` named must be the ones that its totals give."""
    name, candidates = reported.name, reported.candidates
    if reported.problem:
        raise AuditError(f"{name}: {reported.problem}")
    seats = _at_least_one(rules.seats.get(name), "--seats") or reported.seats or 1
    allowed = _at_least_one(rules.votes_allowed.get(name), "--votes-allowed")
    if two_way:
        votes = candidates[0].reported
        rest = None if votes is None else max(ballots - votes, 0)
        candidates = (*candidates, Candidate(name=OTHER, reported=rest))
    contest = Contest(
        name=name,
        ballots=ballots,
        candidates=candidates,
        seats=seats,
        votes_allowed=allowed or reported.votes_allowed or seats,
        rule=TwoWay() if two_way else MostVotes(),
        write_ins=0 if two_way else reported.write_ins,
    )
    named = {find_candidate(contest, typed) for typed in winners}
    if name in rules.thresholds:
        share, _, side = rules.thresholds[name].partition(" for ")
        threshold = parse_share(share, "--threshold")
        proposal = find_candidate(contest, side) if side else _proposal(contest, threshold)
        if two_way and proposal == OTHER:
            raise AuditError(f"{name}: one name alone takes one seat. List all the candidates.")
        rule = TwoWay(threshold) if two_way else Threshold(threshold, proposal)
        contest = replace(contest, rule=rule)
    if not named <= set(contest.winners):
        raise AuditError(
            f"{name}: by the reported totals the winning side is {listed(contest.winners)}, not "
            f"{listed(sorted(named))}. Check the totals, or leave out --winner."
        )
    return contest


def with_prior(contest: Contest, prior: tuple[float, float]) -> Contest:
    if isinstance(contest.rule, TwoWay):
        return replace(contest, rule=replace(contest.rule, prior=prior))
    if prior != FLAT_PRIOR:
        raise AuditError(
            f"{contest.name}: a prior is for two-way contests, which name one candidate alone.",
            "Leave out ",
            Field.PRIOR,
            " and ",
            Field.FORECAST,
            ". They never change the risk.",
        )
    return contest


def _proposal(contest: Contest, threshold: Fraction) -> str:
    """Return who needs the threshold. The wrong side would turn a failure into a win."""

    def saying(answers: set[str]) -> list[str]:
        ends = {name: words(name).split() or [""] for name in contest.names}
        return [n for n, w in ends.items() if answers & {w[0], w[-1], " ".join(w[:2])}]

    yes, no, votes = saying(_FOR), saying(_AGAINST), contest.reported or {}
    if isinstance(contest.rule, TwoWay) or len(contest.names) == 1:
        return contest.names[0]
    if len(yes) == 1 and yes != no:
        return yes[0]
    # A leader past a line at half or above wins, whichever side the line was drawn for.
    leader = contest.winners[0]
    if not no and threshold >= HALF and votes[leader] > threshold * sum(votes.values()):
        return leader
    raise AuditError(
        f"{contest.name}: it is not clear which choice needs the share to pass. Name it with the "
        f'share, as in --threshold "{threshold} for {leader}".'
    )


def parse_limit(typed: str | None) -> Fraction:
    check_limit(limit := parse_share(typed or str(StoppingRule().limit), "--risk-limit"))
    return limit


def parse_method(typed: str | None) -> str:
    return pick(typed or StoppingRule().method, dict.fromkeys(METHOD_NAMES, ()), "method")


def parse_rule(risk_limit: str | None, method: str | None) -> StoppingRule:
    return StoppingRule(limit=float(parse_limit(risk_limit)), method=parse_method(method))

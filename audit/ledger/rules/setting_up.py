"""The set-up event: what is frozen about a set of ballots, and what makes it sound."""

from fractions import Fraction

from audit import limits
from audit.contests.contest import Candidate, Contest
from audit.contests.counting_rule import CountingRule
from audit.contests.marks import OUTCOMES
from audit.contests.most_votes import MostVotes
from audit.contests.threshold import Threshold
from audit.contests.two_way import TwoWay, prior_of
from audit.errors import AuditError
from audit.ledger.chain import Data, Event, whole
from audit.ledger.manifest import PLACES
from audit.ledger.state import Audit, BallotSet
from audit.names import fold
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule

HIGHEST_LIMIT = Fraction(1, 4)
LOWEST_LIMIT = Fraction(1, 10**9)


def contest_data(contest: Contest, *, target: bool) -> Data:
    """Return a contest as it is logged. Fractions are text, since the log holds no floats."""
    line = contest.rule.line(contest)
    if isinstance(contest.rule, TwoWay) and contest.rule.threshold is None:
        line = None
    return {
        "name": contest.name,
        "target": target,
        "candidates": [
            {
                "name": c.name,
                "reported": c.reported,
                "party": c.party,
                "aliases": list(c.aliases),
                "lump": c.lump,
            }
            for c in contest.candidates
        ],
        "seats": contest.seats,
        "votes_allowed": contest.votes_allowed,
        "two_way": isinstance(contest.rule, TwoWay),
        "threshold": fraction_text(line[1]) if line else None,
        "proposal": line and line[0],
        "write_ins": contest.write_ins,
        "prior": [repr(float(weight)) for weight in prior_of(contest)],
    }


def _contest(data: Data, ballots: int) -> Contest:
    candidates = tuple(
        Candidate(
            name=str(c["name"]),
            reported=None if c["reported"] is None else whole(c["reported"]),
            party=str(c["party"]),
            aliases=tuple(map(str, c["aliases"])),
            lump=bool(c["lump"]),
        )
        for c in data["candidates"]
    )
    alpha, beta = map(float, data["prior"])
    share = None if data["threshold"] is None else _fraction(data["threshold"])
    rule: CountingRule = MostVotes()
    if data["two_way"]:
        rule = TwoWay(share, (alpha, beta))
    elif share is not None:
        rule = Threshold(share, data["proposal"])
    return Contest(
        name=str(data["name"]),
        ballots=ballots,
        candidates=candidates,
        seats=whole(data["seats"], 1),
        votes_allowed=whole(data["votes_allowed"], 1),
        rule=rule,
        write_ins=whole(data["write_ins"]),
    )


def fraction_text(share: Fraction) -> str:
    return f"{share.numerator}/{share.denominator}"


def _fraction(text: str) -> Fraction:
    above, below = text.split("/")  # Fraction(text) would also take "1e999999999".
    return Fraction(int(above), int(below))


def check_limit(limit: Fraction) -> None:
    if not LOWEST_LIMIT <= limit <= HIGHEST_LIMIT:
        raise AuditError(
            f"A risk limit of {float(limit * 100):g}% is out of range. "
            "Give one above 0 and at most 25%, such as 5%."
        )


def check_contest(contest: Contest, rule: StoppingRule) -> None:
    _check_names(contest)
    if contest.reported is not None:
        _check_votes(contest)
    elif not isinstance(contest.rule, TwoWay) or rule.method != StoppingRule().method:
        raise AuditError(
            f"{contest.name}: the {rule.method} method needs the reported totals. "
            "Give them with --reported or --results."
        )
    try:
        contest.rule.check(contest)
    except AuditError as error:
        raise error.at(contest.name) from error


def _check_names(contest: Contest) -> None:
    limits.CANDIDATES.check(len(contest.candidates), contest.name)
    if not contest.name.strip() or not contest.candidates:
        raise AuditError("A contest needs a name and at least one candidate.")
    taken = {fold(outcome) for outcome in OUTCOMES} | {""}
    for name in contest.names:
        if fold(name) in taken:
            raise AuditError(
                f'{contest.name}: "{name}" is empty, given twice, or the word for an outcome. '
                "Give each candidate a name of their own."
            )
        taken.add(fold(name))


def _check_votes(contest: Contest) -> None:
    reported = contest.reported or {}
    where, ballots, votes = contest.name, contest.ballots, sum(reported.values())
    people = [c.reported or 0 for c in contest.candidates if not c.lump]
    if votes > ballots * contest.votes_allowed or max(people, default=0) > ballots:
        raise AuditError(
            f"{where}: {votes:,} votes cannot come from {ballots:,} ballots with "
            f"{contest.votes_allowed} allowed on each. Check the totals and the number of "
            "ballots, and give --seats or --votes-allowed if a voter may mark several."
        )


def set_up(audit: Audit, event: Event) -> None:
    data = event.data
    name, limit = str(data["name"]), _fraction(data["risk_limit"])
    if data["set"] != len(audit.sets) + 1 or data["method"] not in METHOD_NAMES:
        raise AuditError("The set-up names an unknown method, or is out of order.")
    if not all(isinstance(data[key], str) for key in ("audit", "version")):
        raise AuditError("The set-up does not name the audit and the program's version.")
    if not set(data["places"]) <= set(PLACES):
        raise AuditError("The set-up names a kind of place that no batch has.")
    if any(fold(each.name) == fold(name) for each in audit.sets):
        raise AuditError(f'There is already a set of ballots "{name}". Name this one with --set.')
    check_limit(limit)
    rule = StoppingRule(limit=float(limit), method=data["method"])
    listed, cast = data["manifest_ballots"], data["ballots_cast"]
    ballots = max(whole(count) for count in (listed, cast, 0) if count is not None)
    if not ballots or listed == 0:
        raise AuditError(
            "There are no ballots to sample. Give --manifest, or --ballots with the number cast: "
            "votes alone do not say how many there are."
        )
    limits.BALLOTS.check(ballots, name)
    limits.CONTESTS.check(len(data["contests"]) + sum(len(s.contests) for s in audit.sets), name)
    contests = {each["name"]: _contest(each, ballots) for each in data["contests"]}
    if not contests or len({fold(name) for name in contests}) < len(data["contests"]):
        raise AuditError("Each contest needs a name of its own.")
    for contest in contests.values():
        check_contest(contest, rule)
    audit.sets.append(
        BallotSet(
            number=data["set"],
            name=name,
            rule=rule,
            ballots=ballots,
            manifest_ballots=listed,
            ballots_cast=cast,
            batches=whole(data["batches"], 1),
            contests=contests,
            targets=frozenset(each["name"] for each in data["contests"] if each["target"]),
            setting_up=event,
            room=audit.room,
        )
    )

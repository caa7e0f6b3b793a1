"""The set-up event: what is frozen about a set of ballots, and what makes it sound."""

from fractions import Fraction

from audit import limits
from audit.advice import Field
from audit.contests.contest import Contest
from audit.contests.marks import OUTCOMES
from audit.contests.two_way import TwoWay
from audit.contests.words import OUTCOME_WORDS
from audit.errors import AuditError
from audit.ledger.chain import Event
from audit.ledger.contests import contest_from
from audit.ledger.events import FORMAT, SetUp
from audit.ledger.rules.areas import check_areas, note_shared_areas, parts_of
from audit.ledger.rules.comparing import check_basis
from audit.ledger.state import Audit, BallotSet
from audit.names import fold
from audit.stats.comparison.risk import ACCOUNTS
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule

HIGHEST_LIMIT = Fraction(1, 4)
LOWEST_LIMIT = Fraction(1, 10**9)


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
            f"{contest.name}: the {rule.method} method needs the reported totals.",
            "Give them with ",
            Field.REPORTED,
            " or ",
            Field.RESULTS,
            ".",
        )
    try:
        contest.rule.check(contest)
    except AuditError as error:
        raise error.at(contest.name) from error


def is_sure_spelling(name: str) -> bool:
    return any(fold(name) == fold(words.sure) for words in OUTCOME_WORDS.values())


def check_spellings(contest: Contest) -> None:
    """Leave every outcome a spelling of its own. A set-up of format 1 was not held to this."""
    for name in filter(is_sure_spelling, contest.names):
        raise AuditError(
            f'{contest.name}: "{name}" is the word for an outcome, and never for a candidate.',
            "Give that choice a longer name.",
        )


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
            f"{contest.votes_allowed} allowed on each.",
            "Check the totals and the number of ballots. If a voter may mark several, give ",
            Field.SEATS,
            " or ",
            Field.VOTES_ALLOWED,
            ".",
        )


def set_up(audit: Audit, event: Event, data: SetUp) -> None:
    if data.set != len(audit.sets) + 1 or data.method not in (*METHOD_NAMES, *ACCOUNTS):
        raise AuditError("The set-up names an unknown method, or is out of order.")
    if data.format > FORMAT:
        raise AuditError(f"The set-up is in format {data.format}, of a later release.")
    if audit.index.has_name(data.name):
        raise AuditError(
            f'There is already a set of ballots "{data.name}".',
            "Name this one with ",
            Field.SET,
            ".",
        )
    check_limit(limit := Fraction(data.risk_limit))
    rule = StoppingRule(limit=float(limit), method=data.method)
    ballots = max(data.manifest_ballots or 0, data.ballots_cast or 0)
    if not ballots:
        raise no_ballots()
    limits.BALLOTS.check(ballots, data.name)
    limits.CONTESTS.check(len(data.contests) + audit.index.contests, data.name)
    contests = {each.name: contest_from(each, ballots) for each in data.contests}
    if not contests or len({fold(name) for name in contests}) < len(data.contests):
        raise AuditError("Each contest needs a name of its own.")
    for contest in contests.values():
        check_contest(contest, rule)
        if data.format > 1:
            check_spellings(contest)
    check_basis(data, contests)
    check_areas(audit, data)
    audit.add_set(
        BallotSet(
            set_up=data,
            setting_up=event,
            rule=rule,
            ballots=ballots,
            contests=contests,
            targets=frozenset(each.name for each in data.contests if each.target),
            room=audit.room,
            shelf=audit.shelf,
            all_sets=audit.sets,
            areas=parts_of(audit, data),
        )
    )
    note_shared_areas(audit)


def no_ballots() -> AuditError:
    return AuditError(
        "There are no ballots to sample, and votes alone do not say how many there are.",
        "Give ",
        Field.MANIFEST,
        ", or the number cast with ",
        Field.BALLOTS,
        ".",
    )

"""The refusals that format 2 added.

They hold for every new entry, and for the whole of a log that began in format 2. They are kept
apart because a log that began in format 1 may break them, and must still open.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from audit.advice import Action, Field
from audit.contests.contest import Contest
from audit.contests.counts import Count, CountOutcome, narrowest_lead
from audit.contests.marks import BLANK
from audit.contests.words import spelling
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.entries import BallotEntry, Entry, HandCount, RoundEntry, TallyEntry
from audit.ledger.event_parts import LoggedInput
from audit.ledger.rules.drawing import SEED_DIGITS
from audit.ledger.rules.finding import contest_of, find_entry, set_of
from audit.ledger.rules.hand_counts import count_from
from audit.ledger.state import Audit, BallotSet
from audit.numerals import plural

_DIFFERENT_DIGITS = 5  # Twenty rolls give fewer about twice in a million times.
_FEW_BALLOTS = 10
_LARGE_SURPLUS, _IMPOSSIBLE_SURPLUS = Fraction(1, 100), Fraction(1, 2)  # Of the ballots expected.


def check_format_2(audit: Audit, data: events.Data) -> None:
    if isinstance(data, events.Ballot):  # Nearly every entry of a long log.
        return
    match data:
        case events.SetUp() | events.Upload():
            _check_one_role(data.inputs)
        case events.OpenRound(repeats=None):
            _check_none_skipped(set_of(audit, data), data)
        case events.Seed():
            check_dice(data.seed)
        case events.HandCountTotals():
            _check_count(set_of(audit, data), data.contest, data.area, data)
        case events.Correction():
            _check_correction(find_entry(audit, data.entry), data)
        case events.Void():
            _check_void(find_entry(audit, data.entry))


def _check_one_role(inputs: Sequence[LoggedInput]) -> None:
    secret = {each.sha256 for each in inputs if each.role in events.SECRET_INPUTS}
    for each in inputs:
        if each.sha256 in secret and each.role not in events.SECRET_INPUTS:
            raise AuditError(
                f"{each.name} holds the count's votes by ballot or by batch, and is also given as "
                f"the {each.role}, which the evidence publishes.",
                "Give it only once. A manifest needs a file of its own, made without the count. "
                "The results may be left out.",
            )


def _check_none_skipped(ballot_set: BallotSet, data: events.OpenRound) -> None:
    for name in data.contests:
        if skipped := ballot_set.skipped(name):
            raise AuditError(
                f"{name} skipped round {skipped[0].number}, and must have those ballots read for "
                "it before any others."
            )


def check_dice(seed: str) -> None:
    if seed.isdigit() and len(seed) >= SEED_DIGITS and len(set(seed)) < _DIFFERENT_DIGITS:
        raise AuditError(
            f"{seed} has fewer than {_DIFFERENT_DIGITS} different digits, which dice would not "
            "give. Anyone could have known such a seed beforehand.",
            "Roll a ten-sided die in public, and give the digits that it shows.",
        )


def _check_correction(entry: Entry, data: events.Correction) -> None:
    if isinstance(entry, HandCount):
        _check_count(entry.ballot_set, entry.contest, entry.area, data)
    elif isinstance(entry, RoundEntry) and data.seed is not None:
        if entry.round.replaced_seeds:
            raise AuditError(
                f"Round {entry.round.number}'s seed has been corrected once, so that seed stands. "
                "Otherwise someone could try seeds until they liked the ballots.",
                "Finish the round with the ballots that it picked.",
            )
        check_dice(data.seed)


def _check_void(entry: Entry) -> None:
    if not isinstance(entry, TallyEntry | BallotEntry):
        return
    if entry.round.closed and not entry.ballot_set.seeded:
        raise AuditError(
            f"Round {entry.round.number} has closed, and no dice say which ballots it held. To "
            "enter it afresh would give the contest a second try.",
            "Give the right values with ",
            Action.CORRECT(entry.number),
            ".",
        )


def _check_count(
    ballot_set: BallotSet,
    name: str,
    area: str | None,
    data: events.HandCountTotals | events.Correction,
) -> None:
    contest = contest_of(ballot_set, name)
    count = count_from(contest, data)
    if area is None:
        outcome = CountOutcome(contest, count)
        _check_accounted_for(outcome)
        _check_not_confirmed_by_surplus(outcome)
    elif area in ballot_set.areas:
        _check_exact(replace(contest, ballots=ballot_set.areas[area].ballots), count, area)
        entered = ballot_set.area_counts.get(contest.name, {})
        counts = {each: entry.count for each, entry in entered.items()} | {area: count}
        if whole := ballot_set.count_of_all_areas(counts):
            _check_not_confirmed_by_surplus(CountOutcome(contest, whole))


def _check_exact(contest: Contest, count: Count, area: str) -> None:
    """What could change the outcome is unknown until the last area is in, so all must add up."""
    outcome, counted = CountOutcome(contest, count), count.ballots + count.lost
    if outcome.unexplained:
        raise AuditError(
            f"The totals of {area} do not add up to the {counted:,} ballots counted.",
            "Check each total, and ",
            Field.BALLOTS,
            ". Give any write-ins, blanks and unused votes too.",
        )
    _check_surplus(outcome, could_decide=True)


def _explained_lead(outcome: CountOutcome) -> Fraction:
    """Return the narrowest lead on the ballots that the totals account for."""
    contest, count = outcome.contest, outcome.count
    totals = contest.rule.with_blanks(contest, count.votes, count.ballots - outcome.unexplained)
    return narrowest_lead(contest, totals)


def _gap_decides(outcome: CountOutcome) -> bool:
    if not (gap := outcome.unexplained):
        return False
    lead = _explained_lead(outcome)
    changes_winner = gap >= lead
    changes_verdict = lead - gap <= outcome.not_found < lead
    return changes_winner or changes_verdict


def _check_accounted_for(outcome: CountOutcome) -> None:
    """A digit dropped or doubled in a hand count must never decide it."""
    contest, count = outcome.contest, outcome.count
    gap, counted = outcome.unexplained, count.ballots + count.lost
    if gap < 0:
        raise AuditError(
            f"The totals and blanks need more than the {counted:,} ballots counted.",
            "Check them, and ",
            Field.BALLOTS,
            ".",
        )
    if _gap_decides(outcome):
        unused = ", and the votes not used on partly marked ballots as unused"
        raise AuditError(
            f"The totals leave {plural(gap, 'vote')} unexplained on the {counted:,} ballots "
            "counted, which is enough to change the outcome.",
            "Check each total, and ",
            Field.BALLOTS,
            ". Give any write-ins too, and the ballots with no valid vote as ",
            spelling(contest, (BLANK,)),
            unused if contest.votes_allowed > 1 else "",
            ".",
        )
    # A digit too many swells the lead as much as the surplus, so a large surplus is asked about
    # whatever the lead.
    large = _surplus_is_over(_LARGE_SURPLUS, outcome)
    _check_surplus(outcome, could_decide=large or _surplus_decides(outcome))


def _surplus_decides(outcome: CountOutcome) -> bool:
    if not outcome.surplus or outcome.result is None:
        return False
    # Past a threshold, a vote for one side weighs more than one for the other.
    claims = outcome.contest.claims
    weight = max(max(c.share / (1 - c.share), (1 - c.share) / c.share) for c in claims)
    return outcome.surplus * weight >= _explained_lead(outcome)


def _check_not_confirmed_by_surplus(outcome: CountOutcome) -> None:
    """The number of papers may be only the totals' sum. A true recount finds just a few more."""
    if (
        _surplus_is_over(_LARGE_SURPLUS, outcome)
        and _surplus_decides(outcome)
        and outcome.confirmed
    ):
        raise AuditError(
            f"The count has {outcome.surplus:,} ballots more than the {outcome.contest.ballots:,} "
            "that there are, and without those the winner could have lost.",
            "Look for a stack that was counted twice, or a mistyped total. If there really are so "
            "many, the audit was set up on the wrong ballots: start a new one.",
        )


def _surplus_is_over(share: Fraction, outcome: CountOutcome) -> bool:
    return outcome.surplus > _FEW_BALLOTS and outcome.surplus > share * outcome.contest.ballots


def _check_surplus(outcome: CountOutcome, *, could_decide: bool) -> None:
    """No refusal here gives the totals' sum, which a hurried official would simply type back."""
    expected = outcome.contest.ballots
    if _surplus_is_over(_IMPOSSIBLE_SURPLUS, outcome):
        raise AuditError(
            f"The count has far more ballots than the {expected:,} that there are.",
            "Check each total for a digit too many. If there really are so many, the audit was set "
            "up on the wrong ballots: start a new one.",
        )
    if outcome.surplus and could_decide and not outcome.count.stated:
        raise AuditError(
            f"The totals add up to more than the {expected:,} ballots that there are, and the "
            "difference could decide the result.",
            "Check each total. If they are right, count the papers themselves, and state their "
            "number with ",
            Field.BALLOTS("N"),
            ".",
        )

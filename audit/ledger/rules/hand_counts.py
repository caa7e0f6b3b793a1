"""The rules of a full hand count. What it shows is in audit/contests/counts.py."""

from audit import limits
from audit.advice import Action, Field
from audit.contests.contest import Contest
from audit.contests.counts import Count
from audit.errors import AuditError
from audit.ledger.chain import Event
from audit.ledger.entries import HandCount
from audit.ledger.events import Correction, HandCountTotals, StartHandCount
from audit.ledger.rules.drawing import drop_round
from audit.ledger.rules.finding import contest_of, set_of
from audit.ledger.state import Audit
from audit.names import listed


def start_hand_count(audit: Audit, event: Event, data: StartHandCount) -> None:
    ballot_set = set_of(audit, data)
    contest = contest_of(ballot_set, data.contest)
    if contest.name in ballot_set.hand_counts:
        raise AuditError(
            f"The hand count of {contest.title} has started.",
            "Enter its totals with ",
            Action.HAND_COUNT,
            ".",
        )
    ballot_set.hand_counts[contest.name] = None
    if current := ballot_set.open_round:
        current.waived.add(contest.name)
        current.settle(event)
        if current.closed and current.seed is None and not current.touched:
            drop_round(audit, ballot_set)


def count_from(contest: Contest, data: HandCountTotals | Correction) -> Count:
    votes, counted = data.votes, data.ballots
    if votes is None or counted is None or data.lost is None or data.stated is None:
        raise AuditError("A hand count gives its votes and its ballots.")
    limits.BALLOTS.check(counted, "The hand count")
    if absent := [name for name in contest.names if name not in votes]:
        raise AuditError(f"Give a total for {listed(absent)} too, even if it is 0.")
    if not contest.rule.knows(contest, votes):
        raise AuditError(f"The hand count names a choice that is not in {contest.title}.")
    most = max((n for name, n in votes.items() if name not in contest.lumps), default=0)
    if sum(votes.values()) > counted * contest.votes_allowed or most > counted:
        raise AuditError(
            f"{sum(votes.values()):,} votes cannot come from {counted:,} ballots with "
            f"{contest.votes_allowed} allowed on each.",
            "Check the totals and ",
            Field.BALLOTS,
            ".",
        )
    return Count(
        votes=votes,
        ballots=counted,
        lost=data.lost,
        blank=data.blank,
        unused=data.unused,
        stated=data.stated,
    )


def enter_hand_count(audit: Audit, event: Event, data: HandCountTotals) -> None:
    ballot_set = set_of(audit, data)
    contest = contest_of(ballot_set, data.contest)
    if contest.name not in ballot_set.hand_counts:
        raise AuditError(f"The hand count of {contest.title} has not started.")
    if data.area is not None and data.area not in ballot_set.areas:
        raise AuditError(f"{contest.title} is not a contest of {data.area}.")
    by_area = ballot_set.area_counts.get(contest.name, {})
    # The whole count and an area's part of it would count the same ballots twice.
    clashing = by_area.get(data.area) if data.area else next(iter(by_area.values()), None)
    if earlier := ballot_set.hand_counts[contest.name] or clashing:
        where = f" in {earlier.area}" if earlier.area else ""
        raise AuditError(
            f"The hand count of {contest.title}{where} is in entry {earlier.number}.",
            "To change it, use ",
            Action.CORRECT(earlier.number),
            ".",
        )
    audit.entries[event.number] = entry = HandCount(
        number=event.number,
        ballot_set=ballot_set,
        contest=contest.name,
        count=count_from(contest, data),
        area=data.area,
    )
    if data.area is None:
        ballot_set.hand_counts[contest.name] = entry
    else:
        ballot_set.area_counts.setdefault(contest.name, {})[data.area] = entry

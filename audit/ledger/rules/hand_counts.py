"""The rules of a full hand count, and what it shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from audit import limits
from audit.contests.contest import OTHER, WRITE_IN, Contest
from audit.contests.two_way import TwoWay
from audit.errors import AuditError
from audit.ledger.chain import Data, Event, whole
from audit.ledger.rules.drawing import drop_round, set_of
from audit.ledger.state import Audit, HandCount
from audit.names import listed


def start_hand_count(audit: Audit, event: Event) -> None:
    ballot_set = set_of(audit, event.data)
    contest = ballot_set.contests[event.data["contest"]]
    if contest.uncontested:
        raise AuditError(f"{contest.name} is uncontested, so there is nothing to count.")
    if contest.name in ballot_set.hand_counts:
        raise AuditError(
            f"The hand count of {contest.name} has started. Enter its totals with "
            "`audit hand-count NAME=VOTES … --ballots COUNTED`."
        )
    ballot_set.hand_counts[contest.name] = None
    if current := ballot_set.open_round:
        current.waived.add(contest.name)
        current.settle(event)
        if current.closed and current.seed is None and not current.touched:
            drop_round(audit, ballot_set)


def totals_from(contest: Contest, data: Data) -> tuple[dict[str, int], int, int]:
    """Return the votes by candidate, the ballots counted, and those not found or undecided."""
    votes = {name: whole(count) for name, count in data["votes"].items()}
    counted = whole(data["ballots"], 1)
    limits.BALLOTS.check(counted, "The hand count")
    if absent := [name for name in contest.names if name not in votes]:
        raise AuditError(f"Give a total for {listed(absent)} too, even if it is 0.")
    if votes.keys() - set(contest.choices):
        raise AuditError(f"The hand count names a choice that is not in {contest.name}.")
    most = max(votes[c.name] for c in contest.candidates if not c.lump)
    if sum(votes.values()) > counted * contest.votes_allowed or most > counted:
        raise AuditError(
            f"{sum(votes.values()):,} votes cannot come from {counted:,} ballots with "
            f"{contest.votes_allowed} allowed on each. Check the totals and --ballots."
        )
    return votes, counted, whole(data["lost"])


def enter_hand_count(audit: Audit, event: Event) -> None:
    ballot_set = set_of(audit, event.data)
    name = event.data["contest"]
    if earlier := ballot_set.hand_counts[name]:
        raise AuditError(
            f"The hand count of {name} is in entry {earlier.number}. "
            f"To change it, use `audit correct {earlier.number}`."
        )
    votes, counted, lost = totals_from(ballot_set.contests[name], event.data)
    audit.entries[event.number] = ballot_set.hand_counts[name] = HandCount(
        number=event.number,
        ballot_set=ballot_set,
        contest=name,
        votes=votes,
        counted=counted,
        lost=lost,
        stated=bool(event.data["stated"]),
    )


@dataclass(frozen=True, kw_only=True)
class CountOutcome:
    confirmed: bool
    tied: bool  # Nothing is lost, but a claim lands exactly on its line.
    overturned: bool  # A claim fails even without the ballots not found.
    unclear: bool  # A lump, or the write-ins together, may hide a winner.
    spare: Fraction  # How many of the winners' ballots could go before a claim would fail.
    not_found: int
    votes: Mapping[str, int]


def judge(contest: Contest, count: HandCount) -> CountOutcome:
    """Return what the count shows. Ballots short of N count against every claim."""
    not_found = max(contest.ballots - count.counted, count.lost)
    votes = dict(count.votes)
    if isinstance(contest.rule, TwoWay):
        votes[OTHER] = count.counted - votes[contest.names[0]]
    groups = {WRITE_IN, *(candidate.name for candidate in contest.candidates if candidate.lump)}
    claims, leads, overturned, unclear = contest.claims, [], False, False
    for claim in claims:
        # A ballot with votes for both sides adds to both totals, which leaves the lead as it is.
        w, l = (sum(votes.get(name, 0) for name in side) for side in (claim.winner, claim.loser))
        leads.append(w - (l + not_found) * claim.share / (1 - claim.share))
        if not contest.rule.line(contest) and claim.loser <= groups:
            unclear |= w <= l
        else:
            overturned |= w < claim.share * (w + l)
    return CountOutcome(
        # A reported tie names no winner to confirm, whichever way the count goes.
        confirmed=min(leads) > 0 and all(claim.testable for claim in claims),
        tied=min(leads) == 0,
        overturned=overturned,
        unclear=unclear,
        spare=min(leads),
        not_found=not_found,
        votes=votes,
    )

"""What was set up, in words: each contest's rule and reported outcome, and the ballots."""

from fractions import Fraction

from audit.contests.claims import HALF, claims_of
from audit.contests.contest import Contest
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.numerals import plural


def show_share(share: Fraction | None) -> str:
    if share is None or share == HALF:
        return "half"
    return f"{float(share * 100):g}%" if (share * 1000).denominator == 1 else str(share)


def outcome_of(contest: Contest) -> str:
    """Name the rule and the winners: "Ash and Birch take the 2 seats"."""
    share, winners, reported = show_share(contest.threshold), contest.winners, contest.reported
    if contest.two_way:
        return f"{winners[0]} has more than {share} of all the ballots"
    tied = [claim for claim in claims_of(contest) if not claim.testable]
    if contest.threshold is not None and not contest.uncontested:
        if tied:
            return f"{contest.proposal} has exactly {share} of the valid votes"
        side = "passes, with more" if contest.passed else "fails, with less"
        return f"{contest.proposal} {side} than {share} of the valid votes"
    if tied and reported:
        level = [name for name in contest.names if reported[name] == reported[winners[-1]]]
        return f"{listed(level)} tie{' for the last seat' if contest.seats > 1 else ''}"
    if contest.seats == 1:
        return f"{winners[0]} wins{'' if contest.uncontested else ', with the most votes'}"
    seats = f"the {contest.seats}" if len(winners) == contest.seats else f"{len(winners)} of the"
    return f"{listed(winners)} take{'s' if len(winners) == 1 else ''} {seats} seats"


def rule_of(contest: Contest) -> str:
    share = show_share(contest.threshold)
    if contest.two_way:
        return (
            f"Two-way: {contest.names[0]} needs more than {share} of all the ballots, and every "
            "other ballot counts as Other."
        )
    if contest.threshold is not None:
        return f"{contest.proposal} needs more than {share} of the valid votes."
    return (
        f"Most votes win: {plural(contest.seats, 'seat')}, and "
        f"{plural(contest.votes_allowed, 'vote')} allowed on a ballot."
    )


def margin_of(contest: Contest) -> Fraction | None:
    """Return the narrowest reported lead in votes; with a threshold, the distance from it."""
    leads = [
        (claim.reported[0] - claim.share * sum(claim.reported)) * (1 if contest.threshold else 2)
        for claim in claims_of(contest)
        if claim.reported is not None
    ]
    return min(leads, default=None)


def show_margin(contest: Contest) -> str:
    margin = margin_of(contest)
    if margin is None:
        return ""
    return f"{plural(round(margin), 'vote')} ({float(margin / contest.ballots):.2%} of the ballots)"


def ballots_of(ballot_set: BallotSet) -> str:
    """Say how many ballots there are, with any difference between manifest and results."""
    manifest, cast = ballot_set.manifest_ballots, ballot_set.ballots_cast
    ballots = plural(ballot_set.ballots, "ballot")
    if manifest is None:
        return f"{ballots}, with no manifest."
    batches = plural(ballot_set.batches, "batch", "batches")
    if cast is None or cast == manifest:
        return f"{ballots} in {batches}."
    both = f"{ballots}. The manifest lists {manifest:,} in {batches}, and {cast:,} were cast"
    if cast > manifest:
        return f"{both}: the {cast - manifest:,} missing from it count as not found when drawn."
    return f"{both}: the sample is drawn from all that it lists."

"""Whether a seat went to one of several parties. It does not matter to which."""

from collections.abc import Collection

from audit.contests.contest import Contest
from audit.contests.counts import CountOutcome
from audit.contests.most_votes import MostVotes


def claims_needed(contest: Contest, partners: Collection[str]) -> list[int]:
    """Return the places of the claims that keep a seat with its winner, or with a partner.

    Where most votes win, a winner who beats everyone else can lose only to a partner. In a ranked
    count a partner's votes pass on to others, so every claim is needed.
    """
    excused = set(partners) if isinstance(contest.rule, MostVotes) else set()
    return [place for place, claim in enumerate(contest.claims) if not claim.loser <= excused]


def shows_a_win(count: CountOutcome, partners: Collection[str]) -> bool:
    """Whether a full count gives the seat to its reported winner or a partner, for sure."""
    contest = count.contest
    ours = {*contest.winners, *partners}
    if not isinstance(contest.rule, MostVotes):
        return count.confirmed or bool(count.result and set(count.result.winners) <= ours)
    best = max(votes for name, votes in count.votes.items() if name in ours)
    rival = max((votes for name, votes in count.votes.items() if name not in ours), default=0)
    return best > rival + count.not_found

"""How often ballots are misread or lost. This guides plans and stakes, and never enters a risk."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audit.contests.claims import Claim, Side
from audit.contests.contest import NO_VOTE, NOT_FOUND, Contest, Votes
from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.kinds import BatchRead, Card, CardRead, Pool, WholeBatch
from audit.stats.comparison.scores import side_score
from audit.stats.probability.numerics import Floats
from audit.stats.sides import Kinds

DEFAULT_ERROR_RATE = 0.001  # About what Colorado's audits find.

_PRIOR_BALLOTS = 100  # The rate expected beforehand counts for as much as this many ballots read.
_SHARED_ERRORS = 100  # It takes about this many errors to show that they favour one side.


@dataclass(frozen=True, kw_only=True)
class ErrorRates:
    winners: float = 0  # Of misreading, among the cards recorded for a winning side.
    others: float = 0  # Among all other ballots.
    lost: float = 0  # Of a ballot not being found.
    found_any: bool = False

    def misread(self, contest: Contest, votes: Votes) -> float:
        if self.winners == self.others:  # To tell a ballot's side may take every claim.
            return self.others
        return self.winners if _for_a_winner(contest, votes) else self.others


def error_rates(comparison: Comparison, expected: float) -> ErrorRates:
    """Return the expected rate of misreading, updated by what the closed rounds found."""
    # Ballots compared, and those misread: first the winners' cards, then the others.
    compared, misread = np.zeros(2), np.zeros(2)
    sought = lost = 0
    for _, kind, read in comparison.draws:
        match kind, read:
            case ((Card() | Pool()), CardRead(votes=votes)) if votes == NOT_FOUND:
                sought, lost = sought + 1, lost + 1
            case Pool(), _:
                sought += 1
            case Card(votes=recorded), CardRead(votes=votes):
                place = 0 if _for_a_winner(comparison.contest, recorded) else 1
                sought += 1
                compared[place] += 1
                misread[place] += votes != recorded
            case WholeBatch() as batch, BatchRead(mixed_with=()) as count:
                short = max(batch.ballots - count.ballots, 0) + count.undecided
                sought, lost = sought + batch.ballots, lost + min(short, batch.ballots)
                compared[1] += batch.ballots
                misread[1] += min(_votes_gained(batch, count), batch.ballots)
    rate = (expected * _PRIOR_BALLOTS + misread.sum()) / (_PRIOR_BALLOTS + compared.sum())
    by_side = rate * (_SHARED_ERRORS + misread) / (_SHARED_ERRORS + rate * compared)
    winners, others = np.minimum(by_side, 1).tolist()
    return ErrorRates(
        winners=winners,
        others=others,
        lost=lost / (_PRIOR_BALLOTS + sought),
        found_any=bool(lost or misread.any()),
    )


def readings(contest: Contest) -> list[Votes]:
    """Return what a misread ballot may turn out to be, and last of all a ballot not found."""
    return [*(frozenset({name}) for name in contest.names), NO_VOTE, NOT_FOUND]


def reading_chances(contest: Contest, rates: ErrorRates, ballots: Sequence[Votes]) -> Floats:
    """Return, for each ballot, the chance that it is wrongly read as each of the `readings`.

    A misread ballot takes another choice, or no vote, at random.
    """
    choices = readings(contest)[:-1]
    chances = np.full((len(ballots), len(choices) + 1), rates.lost)
    for row, votes in zip(chances, ballots, strict=True):
        others = np.array([choice != votes for choice in choices])
        row[:-1] = others * (1 - rates.lost) * rates.misread(contest, votes) / others.sum()
    return chances


def ballot_scores(claims: Sequence[Claim], ballots: Sequence[Votes]) -> Floats:
    """Return each ballot's score, with a column for each claim."""
    kinds, scores = Kinds(ballots), np.zeros((len(ballots), len(claims)))
    for column, claim in zip(scores.T, claims, strict=True):
        ours, theirs = kinds.sides(claim)
        column[ours], column[theirs] = side_score(claim, Side.WINNER), side_score(claim, Side.LOSER)
    return scores


def _for_a_winner(contest: Contest, votes: Votes) -> bool:
    return any(claim.side(votes) is Side.WINNER for claim in contest.claims)


def _votes_gained(batch: WholeBatch, count: BatchRead) -> int:
    """Return the fewest misread ballots that explain a batch's count."""
    reported = dict(batch.totals)
    gained = sum(max(votes - reported.get(name, 0), 0) for name, votes in count.totals)
    short = max(batch.ballots - count.ballots, 0) + count.undecided
    dropped = sum(reported.values()) - sum(votes for _, votes in count.totals) - short
    return gained + max(dropped, 0)

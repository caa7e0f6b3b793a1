"""A unit's score, room and overstatement for one claim, in exact arithmetic.

A claim with share p/q scores a ballot q − p if it is the winning side's, −p if it is the losing
side's, and otherwise 0. The claim is true when the scores of all the ballots add up to more than 0.
"""

from fractions import Fraction

from audit.contests.claims import Claim, Side
from audit.stats.comparison.kinds import (
    BatchRead,
    Card,
    CardRead,
    FrozenTotals,
    Outside,
    Pool,
    UnitKind,
    UnitRead,
    Unrecorded,
    WholeBatch,
)
from audit.stats.comparison.risk import Exact


def side_score(claim: Claim, side: Side) -> int:
    if side is Side.WINNER:
        return claim.share.denominator - claim.share.numerator
    return floor_score(claim) if side is Side.LOSER else 0


def floor_score(claim: Claim) -> int:
    """Return the least that one ballot can score."""
    return -claim.share.numerator


def ballots_in(kind: UnitKind) -> int:
    """Return the unit's ballots that have a part in the contest."""
    if isinstance(kind, WholeBatch | Unrecorded):
        return kind.ballots
    return 0 if isinstance(kind, Outside) else 1


def reported_score(claim: Claim, kind: UnitKind) -> Exact:
    match kind:
        case Card():
            return side_score(claim, claim.side(kind.votes))
        case Pool():
            return Fraction(_possible_score(claim, kind), kind.ballots)
        case WholeBatch():
            return _possible_score(claim, kind)
        case Unrecorded() | Outside():
            return floor_score(claim) * ballots_in(kind)


def room(claim: Claim, kind: UnitKind) -> Exact:
    """Return the most by which the unit's report can overstate its score."""
    return reported_score(claim, kind) - floor_score(claim) * ballots_in(kind)


def variance(claim: Claim, kind: UnitKind) -> Exact:
    """Return the variance of the scores in a card's pool, and 0 for any other unit."""
    if not isinstance(kind, Pool):
        return 0
    w, l = claim.in_totals(dict(kind.totals))
    squares = w * side_score(claim, Side.WINNER) ** 2 + l * floor_score(claim) ** 2
    return max(Fraction(squares, kind.ballots) - reported_score(claim, kind) ** 2, Fraction(0))


def overstatement(claim: Claim, kind: UnitKind, read: UnitRead | None) -> Exact:
    """Return the reported score less the score read from the paper. It never exceeds the room."""
    match kind, read:
        case Outside(), _:
            return 0
        case ((WholeBatch() | Unrecorded()) as batch, BatchRead() as count):
            return _batch_overstatement(claim, batch, count)
        case ((Card(counted=True) | Unrecorded(counted=True)), CardRead(lacks_contest=True)):
            # One of the counted cards is then somewhere else, and may be the losing side's.
            return room(claim, kind)
        case ((Card() | Pool() | Unrecorded(ballots=1)), CardRead(votes=votes)):
            return reported_score(claim, kind) - side_score(claim, claim.side(votes))
    raise ValueError(f"{read} is not a reading of {kind}")


def _batch_overstatement(claim: Claim, batch: WholeBatch | Unrecorded, read: BatchRead) -> Exact:
    together = (batch, *read.mixed_with)
    short = max(sum(each.ballots for each in together) - read.ballots, 0)
    counted = _total_score(claim, read.totals) + floor_score(claim) * (short + read.undecided)
    reported = sum(reported_score(claim, each) for each in together)
    # A batch that gained votes may have gained them from another, so it earns no credit.
    return min(max(reported - counted, 0), room(claim, batch))


def _total_score(claim: Claim, totals: FrozenTotals) -> int:
    w, l = claim.in_totals(dict(totals))
    p, q = claim.share.as_integer_ratio()
    return w * (q - p) - l * p


def _possible_score(claim: Claim, group: Pool | WholeBatch) -> int:
    """Return the score of a group's totals, kept to what its ballots could score."""
    p, q = claim.share.as_integer_ratio()
    return min(max(_total_score(claim, group.totals), -p * group.ballots), (q - p) * group.ballots)

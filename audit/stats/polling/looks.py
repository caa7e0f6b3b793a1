"""A sample as looks at each claim: one at the end of each round."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.contests.claims import Claim
from audit.contests.contest import RoundTally


@dataclass(frozen=True, kw_only=True)
class Look:
    """What one round brought to a claim. These are the round's own counts, not running totals."""

    w: int
    l: int
    neither: int = 0
    committed: bool = True


def looks_at(claim: Claim, rounds: Sequence[RoundTally]) -> list[Look]:
    looks = []
    for tally in rounds:
        w, l = claim.sides(tally.counts)
        looks.append(Look(w=w, l=l, neither=tally.size - w - l, committed=tally.committed))
    return looks

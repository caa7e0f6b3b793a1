"""What a next round must do for each claim: settle it, or leave it standing."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor, isclose, sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from audit.contests.claims import Claim
from audit.stats.mixture import Mixture
from audit.stats.polling.looks import Look, Seen
from audit.stats.polling.planning.boundary import sketch, trace
from audit.stats.polling.planning.crossing import crossing
from audit.stats.polling.risk import PollingTest
from audit.stats.probability.numerics import Floats
from audit.stats.probability.trials import SEED
from audit.stats.probability.urn import REMOVE, Urn

Cap = Callable[[Floats], Floats]  # From the winner's count to the most that the loser may get.

_SAFE = 3.3  # Standard deviations against both sides at once, which makes a 1 in 500,000 chance.
_MOST_CLAIMS = 500


class ClaimStanding(NamedTuple):
    """A claim before the round. It has a test only while it is open and a sample could end that."""

    claim: Claim
    seen: Seen
    settled: bool
    test: PollingTest | None


class Hurdle(NamedTuple):
    """All that decides one claim's chance in a round. Claims that share it are worked out once.

    With a test, the round must bring the risk down to the limit. Without one, it need only leave
    w > f·n: so it is for a claim that is already settled, and for every claim in a full count.
    """

    ours: float  # The weight of the winning side's ballots among the unread.
    theirs: float
    total: float
    step: int
    share: Fraction
    seen: Seen
    test: PollingTest | None

    def urn(self, weight: float) -> Urn:
        return Urn(weight, max(0.0, self.total - weight), self.step)

    @property
    def f(self) -> float:
        return self.share.numerator / self.share.denominator

    @property
    def two_way(self) -> bool:
        """Whether every unread ballot is on one side or the other."""
        return isclose(self.ours + self.theirs, self.total, rel_tol=1e-12)

    def lead(self, size: int) -> tuple[float, float]:
        """Return the mean and standard deviation of the round's w − f·(w + l)."""
        f = self.f
        mean = (self.ours * (1 - f) - self.theirs * f) / self.total
        square = (self.ours * (1 - f) ** 2 + self.theirs * f**2) / self.total
        # As many independent draws as would spread the same: each adds a variance of 1/4.
        draws = 4 * self.urn(self.total / 2).variance(size)
        return size * mean, sqrt(max(0.0, square - mean**2) * draws)

    def ease(self, size: int) -> float:
        """Return the lead expected after the round, in standard deviations."""
        mean, spread = self.lead(size)
        w, l, _ = self.seen
        return (w - self.f * (w + l) + mean) / (spread + 0.5)

    def safe(self, size: int) -> bool:
        """Whether it is cleared even by a round that goes very badly for the claim."""
        if self.test and self.ease(size) < _SAFE:
            return False
        w = self.urn(self.ours).window(size, _SAFE)[0]
        l = min(self.urn(self.theirs).window(size, _SAFE)[1], size - w)
        if self.test is None:
            return w >= self._least_to_lead(w + l)
        look = Look(w=w, l=l, neither=size - w - l, committed=False)
        return self.test.look_risk(self.seen, look) <= self.test.limit

    def least(self, size: int, committed: bool) -> int:
        """Return the winner's least count, in a round whose ballots are all the pair's."""
        if self.test is None:
            return self._least_to_lead(size)
        return ceil(crossing(self.test, self.seen, size, size, committed=committed))

    def cap(self, size: int, committed: bool, *, roughly: bool = False) -> Cap:
        """Return the loser's cap. `roughly` is for one claim among very many."""
        if self.test is None:
            w, l, _ = self.seen
            f, whole = self.share.as_integer_ratio()
            return lambda wins: np.ceil((w + wins) * (whole - f) / f) - 1 - l
        pairs = self.urn(self.ours + self.theirs)
        if roughly and (rough := sketch(self.test, self.seen, size, pairs, committed=committed)):
            return rough.most_against
        lead = self.lead(size)
        return trace(self.test, self.seen, size, pairs, lead, committed=committed).most_against

    def _least_to_lead(self, pair: int) -> int:
        w, l, _ = self.seen
        return floor(self.share * (w + l + pair)) + 1 - w


def closest_by_report(standings: Sequence[ClaimStanding], unread: int) -> list[int]:
    """Return the places of the claims that `hurdles_of` would keep, if the report is right."""

    def ease(place: int) -> tuple[bool, float]:
        claim, seen, _, test = standings[place]
        w, l = claim.reported or (0, 0)
        ours, theirs = max(w - seen.w, 0), max(l - seen.l, 0)
        total = max(unread, ours + theirs, 1)
        hurdle = Hurdle(ours, theirs, total, REMOVE, claim.share, seen, test)
        return test is not None, hurdle.ease(unread // 2)  # No sample settles one without a test.

    kept = []
    for settled in (False, True):
        places = [place for place, each in enumerate(standings) if each.settled == settled]
        kept += sorted(places, key=ease)[:_MOST_CLAIMS]
    return sorted(kept)


def hurdles_of(
    standings: Sequence[ClaimStanding], mixture: Mixture, unread: int
) -> dict[Hurdle, list[Claim]]:
    """Group the claims by hurdle. Of very many, keep the closest open ones and settled ones."""
    hurdles: dict[Hurdle, list[Claim]] = {}
    for settled in (False, True):
        found = []
        for claim, seen, _, test in (each for each in standings if each.settled == settled):
            ours, theirs = map(mixture.weight, mixture.kinds.sides(claim))
            hurdle = Hurdle(ours, theirs, mixture.total, mixture.step, claim.share, seen, test)
            found.append((hurdle, claim))
        if len(found) > _MOST_CLAIMS:
            Random(SEED).shuffle(found)  # So that claims with equal leads are not all one winner's.
            # A round of all the unread ballots has no spread, so rank on one of half of them.
            found.sort(key=lambda both: both[0].ease(unread // 2))
        for hurdle, claim in found[:_MOST_CLAIMS]:
            hurdles.setdefault(hurdle, []).append(claim)
    return hurdles

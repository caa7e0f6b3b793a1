"""The chance that a next round settles every open claim of a contest."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from math import ceil, floor, isclose, sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from audit.contests.claims import Claim
from audit.stats.mixture import Mixture, averages
from audit.stats.polling.looks import Look
from audit.stats.polling.planning.boundary import crossing, trace
from audit.stats.polling.risk import PollingTest, Seen
from audit.stats.probability.fourier import Race, Rival
from audit.stats.probability.numerics import Floats
from audit.stats.probability.urn import REMOVE, Urn

_SAFE = 3.3  # Standard deviations against both sides at once, which makes a 1 in 500,000 chance.
_SIMULATION_ERROR = 0.0014
_MOST_CLAIMS = 500


class Standing(NamedTuple):
    """A claim before the round. It has a test only while a sample could still settle it."""

    claim: Claim
    seen: Seen
    settled: bool
    test: PollingTest | None


class _Hurdle(NamedTuple):
    """What decides a claim's chance in the round. Claims that share it are worked out once."""

    ours: float
    theirs: float
    share: Fraction
    seen: Seen
    test: PollingTest | None


class Outlook:
    """The chances for rounds of any size, if the unread ballots are such a mixture."""

    def __init__(self, standings: Sequence[Standing], mixture: Mixture, unread: int) -> None:
        self._mixture, self._unread = mixture, unread
        self._every = self._closest(standings)
        self._open = self._closest([standing for standing in standings if not standing.settled])
        self._chances: dict[tuple[int, bool], float] = {}

    def _closest(self, standings: Sequence[Standing]) -> list[tuple[Claim, _Hurdle]]:
        """Keep the claims of a contest with very many to those with the least expected lead."""
        if len(standings) > _MOST_CLAIMS:
            weight, rate = cache(self._mixture.weight), self._unread / (self._mixture.total or 1)

            def lead(standing: Standing) -> tuple[bool, float]:
                claim, (w, l, _), _, test = standing
                return bool(test), w - l + rate * (weight(claim.winner) - weight(claim.loser))

            # Shuffled, so that claims with equal leads are not all one winner's.
            shuffled = Random(0).sample(standings, len(standings))
            standings = sorted(shuffled, key=lead)[:_MOST_CLAIMS]
        return [(standing.claim, self._hurdle(standing)) for standing in standings]

    def _hurdle(self, standing: Standing) -> _Hurdle:
        claim, weight = standing.claim, self._mixture.weight
        ours, theirs = weight(claim.winner, claim.loser), weight(claim.loser, claim.winner)
        return _Hurdle(ours, theirs, claim.share, standing.seen, standing.test)

    def chance(self, size: int, committed: bool) -> float:
        if (size, committed) not in self._chances:
            self._chances[size, committed] = self._chance(size, committed)
        return self._chances[size, committed]

    def _chance(self, size: int, committed: bool) -> float:
        full = size == self._unread  # Then the count decides, and settled claims must hold too.
        claims = self._every if full else self._open
        if not full and claims and (not size or any(h.test is None for _, h in claims)):
            return 0.0
        if not (size and self._is_two_way(claims)):  # That case is exact, however near certain.
            hurdles = {h for h in {h for _, h in claims} if not self._safe(h, size, full)}
            claims = sorted(
                (both for both in claims if both[1] in hurdles),
                key=lambda both: self._ease(both[1], size),
            )
        if not claims:
            return 1.0
        tightest = claims[0][1]
        if size and self._is_two_way(claims):
            least = self._least(tightest, size, committed)
            return Urn(tightest.ours, tightest.theirs, self._mixture.step).at_least(size, least)
        if full and (not size or self._mixture.step == REMOVE):
            return 0.0  # Nothing is left to chance, and a claim fails.
        mixture = self._mixture.restricted(
            name for claim, _ in claims for name in claim.winner | claim.loser
        )
        if len(claims) == 1 or (mixture.single_votes and len({c.winner for c, _ in claims}) == 1):
            copies = Counter(hurdle for _, hurdle in claims)
            rivals = [Rival(h.theirs, self._cap(h, size, committed), n) for h, n in copies.items()]
            return self._race(size, tightest.ours, rivals)
        return self._simulate(claims, mixture, size, committed)

    def _is_two_way(self, claims: Sequence[tuple[Claim, _Hurdle]]) -> bool:
        return len(claims) == 1 and isclose(
            claims[0][1].ours + claims[0][1].theirs, self._mixture.total, rel_tol=1e-12
        )

    def _simulate(
        self, claims: Sequence[tuple[Claim, _Hurdle]], mixture: Mixture, size: int, committed: bool
    ) -> float:
        """Return the chance for claims of several winners, the tightest claim being the first."""
        cap, tightest = cache(partial(self._cap, size=size, committed=committed)), claims[0][1]
        alone = self._race(size, tightest.ours, [Rival(tightest.theirs, cap(tightest))])
        ours = np.array([mixture.marks(claim.winner, claim.loser) for claim, _ in claims], float)
        theirs = np.array([mixture.marks(claim.loser, claim.winner) for claim, _ in claims], float)

        def outcomes(counts: Floats) -> Floats:
            sides = zip(claims, ours @ counts, theirs @ counts, strict=True)
            met = (l <= cap(hurdle)(w) for (_, hurdle), w, l in sides)
            every = first = next(met)
            while every.any() and (another := next(met, None)) is not None:
                every = every & another
            return np.array([every, first & ~every], dtype=np.float64)

        # Count the rounds that stop, or those that the other claims take away from the tightest:
        # whichever are rarer, since they need fewer trials.
        batches = map(outcomes, mixture.batches(size, width=len(claims)))
        stopped, spoilt = averages(batches, _SIMULATION_ERROR, until=np.min).tolist()
        return float(stopped if stopped <= spoilt else max(0.0, alone - spoilt))

    def _race(self, size: int, leader: float, rivals: Sequence[Rival]) -> float:
        weights = [leader, *(r.weight for r in rivals for _ in range(min(r.copies, 2)))]
        return Race(self._mixture.total, self._mixture.step, size, weights).chance(leader, rivals)

    def _safe(self, hurdle: _Hurdle, size: int, full: bool) -> bool:
        """Whether the claim is settled even by a round that goes very badly for it."""
        w = self._mixture.urn(hurdle.ours).window(size, _SAFE)[0]
        l = min(self._mixture.urn(hurdle.theirs).window(size, _SAFE)[1], size - w)
        seen, test = hurdle.seen, hurdle.test
        if full or test is None:
            return seen.w + w > hurdle.share * (seen.w + seen.l + w + l)
        look = Look(w=w, l=l, neither=size - w - l, committed=False)
        return test.look_risk(seen, look) <= test.limit

    def _lead(self, hurdle: _Hurdle, size: int) -> tuple[float, float]:
        """Return the mean and standard deviation of the round's w − f·(w + l)."""
        f, total = float(hurdle.share), self._mixture.total
        if not size:
            return 0.0, 0.0
        mean = (hurdle.ours * (1 - f) - hurdle.theirs * f) / total
        square = (hurdle.ours * (1 - f) ** 2 + hurdle.theirs * f**2) / total
        draws = 4 * self._mixture.urn(total / 2).variance(size)
        return size * mean, sqrt(max(0.0, square - mean**2) * draws)

    def _ease(self, hurdle: _Hurdle, size: int) -> float:
        mean, spread = self._lead(hurdle, size)
        w, l, _ = hurdle.seen
        return (w - float(hurdle.share) * (w + l) + mean) / (spread + 0.5)

    def _least(self, hurdle: _Hurdle, size: int, committed: bool) -> int:
        """Return the winner's least count, in a round whose ballots are all the pair's."""
        w, l, _ = hurdle.seen
        if size == self._unread or hurdle.test is None:
            return floor(hurdle.share * (w + l + size)) + 1 - w
        return ceil(crossing(hurdle.test, hurdle.seen, size, size, committed=committed))

    def _cap(self, hurdle: _Hurdle, size: int, committed: bool) -> Callable[[Floats], Floats]:
        w, l, _ = hurdle.seen
        if size == self._unread or hurdle.test is None:
            f, whole = hurdle.share.as_integer_ratio()
            return lambda wins: np.ceil((w + wins) * (whole - f) / f) - 1 - l
        pairs, lead = self._mixture.urn(hurdle.ours + hurdle.theirs), self._lead(hurdle, size)
        return trace(hurdle.test, hurdle.seen, size, pairs, lead, committed=committed).most_against

    def rough_size(self) -> float:
        """Return a size at which the open claims' leads start to show."""
        sizes = [1.0]
        for hurdle in {hurdle for _, hurdle in self._open}:
            f = float(hurdle.share)
            lead = hurdle.ours * (1 - f) - hurdle.theirs * f
            pair = (hurdle.ours + hurdle.theirs) * self._mixture.total
            sizes.append(9 * f * (1 - f) * pair / lead**2 if lead > 0 else 100.0)
        return max(sizes)

    def period(self, size: int) -> int:
        """Return every how many ballots the chance's sawtooth repeats, or 0 if it is smoothed away.

        It is smoothed when the number of the pair's ballots in a round varies enough.
        """
        hurdle = min((hurdle for _, hurdle in self._open), key=lambda h: self._ease(h, size))
        pairs = self._mixture.urn(hurdle.ours + hurdle.theirs)
        return hurdle.share.denominator if pairs.variance(size) < 2 + size / 20 else 0

    @property
    def pair_only(self) -> bool:
        """Whether the ballots are of just two kinds, which makes chances exact and quick."""
        return len(self._mixture.weights) <= 2

"""The chance that a contest stands confirmed after a next round.

The round must settle every open claim, and turn against no settled one. Claims that are all but
safe are set aside, and the chance for the rest is found in the best way that they allow:

- one claim that every ballot bears on: an exact tail;
- one winning side against rivals that share no ballot: a sum (probability/fourier.py);
- anything else: seeded trials.

Ballots that the manifest lacks count against every claim. How many of them a round draws is
hypergeometric under any belief about the others, so each way averages over that number.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from math import floor, sqrt

import numpy as np

from audit.contests.claims import Claim
from audit.contests.contest import NOT_FOUND, Votes
from audit.stats.mixture import Mixture
from audit.stats.polling.planning.hurdles import Cap, ClaimStanding, Hurdle, hurdles_of
from audit.stats.polling.planning.trial_rounds import TrialRounds
from audit.stats.probability.fourier import Rival, chance_within_caps
from audit.stats.probability.numerics import Floats
from audit.stats.probability.urn import REMOVE, Urn

_EXACT_REACH = 9.0  # Standard deviations of the missing ballots that an exact chance follows,
_SUM_REACH = 3.8  # and that a sum follows.
_MANY_HURDLES = 30  # With more, each weighs so little that its boundary need only be sketched.
_HOPELESS = 0.0002  # With less chance for one claim, the others hardly matter.
_SWAMPED = 15  # Leads so many times more spread than the number missing need only its mean.
_FINEST_STEPS = 60  # To a standard deviation. Even a sheer drop then costs under 0.004.


class Outlook:
    """The chances for rounds of any size, under one belief about the unread ballots.

    `missing` of the `unread` ballots are not in the manifest. The others come from an urn with
    these `weights` and this `step`.
    """

    def __init__(
        self,
        standings: Sequence[ClaimStanding],
        weights: Mapping[Votes, float],
        step: int,
        *,
        unread: int,
        missing: int,
    ) -> None:
        self._unread, self._missing = unread, Urn(missing, unread - missing, REMOVE)
        self._settled = all(each.settled for each in standings)
        self._needs_full_count = any(not each.settled and not each.test for each in standings)
        # `_all` has the missing ballots as one more kind. That is exact for known ballots. For
        # a posterior it overstates the spread, which does no harm in choosing what to work out.
        if missing == unread:
            self._found = self._all = Mixture({NOT_FOUND: unread}, REMOVE)
        else:
            self._found = Mixture(weights, step)
            weight = missing * self._found.total / (unread - missing) if step != REMOVE else missing
            self._all = Mixture({**weights, NOT_FOUND: weight}, step)
        self._claims = hurdles_of(standings, self._all, unread) if unread else {}
        self.chance = cache(self._chance)

    def _chance(self, size: int, committed: bool) -> float:
        if not size:
            return float(self._settled)
        if self._needs_full_count and size < self._unread:
            return 0.0
        claims = self._in_doubt(size)
        if not claims:
            return 1.0
        roughly = len(claims) > _MANY_HURDLES
        cap = cache(partial(Hurdle.cap, size=size, committed=committed, roughly=roughly))
        if _two_way(claims):
            ((hurdle, (claim,)),) = claims.items()
            return self._tail(claim, hurdle, size, hurdle.least(size, committed))
        if size == self._unread and self._all.step == REMOVE:
            return 0.0  # Nothing is left to chance, and a claim fails.
        hardest = next(iter(claims))
        alone = cache(lambda: self._sum({hardest: claims[hardest][:1]}, size, cap))
        if hardest.ease(size) < 0 and alone() < _HOPELESS:
            return alone()
        if self._one_against_rivals([claim for alike in claims.values() for claim in alike]):
            return self._sum(claims, size, cap)
        return TrialRounds(claims, self._found, self._missing, size).chance(cap, alone())

    def _in_doubt(self, size: int) -> dict[Hurdle, list[Claim]]:
        """Return the hurdles that the round might not clear, the hardest first."""
        claims = self._claims
        if size == self._unread:  # The count alone decides.
            claims = {}
            for hurdle, alike in self._claims.items():
                claims.setdefault(hurdle._replace(test=None), []).extend(alike)
        if _two_way(claims):  # Its chance is exact, however near certain.
            return claims
        doubtful = [hurdle for hurdle in claims if not hurdle.safe(size)]
        return {hurdle: claims[hurdle] for hurdle in sorted(doubtful, key=lambda h: h.ease(size))}

    def _tail(self, claim: Claim, hurdle: Hurdle, size: int, least: int) -> float:
        """Return the exact chance that the winning side gets `least` ballots or more."""
        if hurdle.step == REMOVE or not self._missing.ours:
            return Urn(hurdle.ours, hurdle.theirs, hurdle.step).at_least(size, least)
        fewest, most = self._missing.window(size, _EXACT_REACH)
        chances = np.exp(self._missing.log_run(size, fewest, most))
        ours, theirs = map(self._found.weight, self._found.kinds.sides(claim))
        tails = Urn(ours, theirs, hurdle.step).at_least_by_draws(size - most, size - fewest, least)
        return min(1.0, float(chances[::-1] @ tails / chances.sum()))

    def _one_against_rivals(self, claims: Sequence[Claim]) -> bool:
        """Whether the claims have one winning side, and no ballot is on two losing sides."""
        if len(claims) == 1:
            return True
        ours, theirs = zip(*map(self._found.kinds.sides, claims), strict=True)
        return bool((ours == ours[0]).all() and np.sum(theirs, axis=0).max() <= 1)

    def _sum(
        self, claims: Mapping[Hurdle, list[Claim]], size: int, cap: Callable[[Hurdle], Cap]
    ) -> float:
        hardest = next(iter(claims))
        alone = len(claims) == len(claims[hardest]) == 1
        if not self._missing.ours or (alone and hardest.step == REMOVE):
            rivals = [Rival(h.theirs, cap(h), len(alike)) for h, alike in claims.items()]
            return chance_within_caps(hardest.urn(hardest.ours), size, rivals)
        found = {h: self._among_found(h, alike[0]) for h, alike in claims.items()}
        leader = found[hardest].urn(found[hardest].ours)

        def given(missing: int) -> float:
            rivals = [
                Rival(found[h].theirs, partial(_lowered, cap(h), missing), len(alike))
                for h, alike in claims.items()
            ]
            return chance_within_caps(leader, size - missing, rivals)

        # The chance moves smoothly with the number missing, so a step may be as long as the
        # spread of that number, or of the leads among the other ballots if that is less.
        others = round(size - self._missing.mean(size))
        spread = sqrt(self._missing.variance(size))
        narrowest = min(hurdle.lead(others)[1] for hurdle in found.values())
        if narrowest > _SWAMPED * max(spread, _SWAMPED):
            return given(size - others)
        stride = min(spread, narrowest)
        fewest, most = self._missing.window(size, _SUM_REACH)
        numbers = np.arange(fewest, most + 1, max(1, floor(max(stride, spread / _FINEST_STEPS))))
        chances = np.exp(self._missing.log_pmf(size, numbers.astype(np.float64)))
        return float(np.average(list(map(given, numbers.tolist())), weights=chances))

    def _among_found(self, hurdle: Hurdle, claim: Claim) -> Hurdle:
        ours, theirs = map(self._found.weight, self._found.kinds.sides(claim))
        return hurdle._replace(ours=ours, theirs=theirs, total=self._found.total)

    def rough_size(self) -> float:
        """Return a size at which the open claims' leads are three standard deviations."""
        sizes = [1.0]
        for hurdle in self._open:
            f = float(hurdle.share)
            lead = hurdle.ours * (1 - f) - hurdle.theirs * f
            pair = (hurdle.ours + hurdle.theirs) * hurdle.total
            # With no lead there is no such size, and any start will do.
            sizes.append(9 * f * (1 - f) * pair / lead**2 if lead > 0 else 100.0)
        return max(sizes)

    def period(self, size: int) -> int:
        """Return every how many ballots the chance's sawtooth repeats, or 0 if it is smoothed away.

        It shows only if most ballots are the pair's, and their number in a round varies little.
        """
        hurdle = min(self._open, key=lambda h: h.ease(size))
        pairs = hurdle.urn(hurdle.ours + hurdle.theirs)
        # Its teeth are about √size long, so a spread of a quarter of that blurs them.
        steady = pairs.variance(size) < 2 + size / 20 and 2 * pairs.mean(size) > size
        return hurdle.share.denominator if steady else 0

    @property
    def _open(self) -> list[Hurdle]:
        return [hurdle for hurdle in self._claims if hurdle.test or self._needs_full_count]

    @property
    def pair_only(self) -> bool:
        """Whether the ballots are of just two kinds, which makes chances exact and quick."""
        return len(self._all.weights) <= 2 or _two_way(self._claims)


def _two_way(claims: Mapping[Hurdle, list[Claim]]) -> bool:
    return len(claims) == 1 and all(h.two_way and len(alike) == 1 for h, alike in claims.items())


def _lowered(cap: Cap, by: int, wins: Floats) -> Floats:
    return cap(wins) - by

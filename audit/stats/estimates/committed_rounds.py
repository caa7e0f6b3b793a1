"""Audits by committed rounds, each sized as a plan would size it, from seeded trials."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, sqrt

import numpy as np

from audit.contests.contest import Contest, RoundTally
from audit.stats.estimates.endings import Progress, Simulation, mean_ballots, summary
from audit.stats.polling.looks import Seen
from audit.stats.polling.planning.crossing import crossing
from audit.stats.polling.planning.planner import Planner
from audit.stats.polling.risk import polling_test
from audit.stats.probability.trials import SEED
from audit.stats.probability.urn import REMOVE, Urn
from audit.stats.stopping_rule import StoppingRule

MOST_ROUNDS = 30  # A simulated audit then reads all that it may.

_TRIALS_AT_A_TIME = 10
_FEWEST_TRIALS = 30
_USUAL_TRIALS = 300  # Before small errors are believed.
_MOST_TRIALS = 5_000
_MOST_PLANS = 800  # Sizing rounds is what takes the time, so it limits the trials.
_CHANCE_ERROR = 0.002  # The standard error wanted of the chance of confirming,
_BALLOTS_ERROR = 0.005  # and of the mean ballots, as a part of that mean.
_SLIGHT = 0.02  # An audit with less chance than this of going on is left to stop at random.


class CommittedRounds:
    """Audits by committed rounds. One that goes on is planned by its totals alone."""

    def __init__(
        self, contest: Contest, true: int, rule: StoppingRule, chance: float, most: int
    ) -> None:
        self._contest, self._rule, self._chance, self._most = contest, rule, chance, most
        self._test = polling_test(contest.claims[0], contest.ballots, rule)
        self._truth = Urn(true, contest.ballots - true, REMOVE)
        self._random = np.random.default_rng(SEED)
        self._assume = None
        if not contest.reported:
            self._assume = {contest.names[0]: Fraction(true, contest.ballots)}
        self.sizes: dict[Seen, int] = {}

    def trial(self) -> dict[int, float]:
        """Return one audit's chance of confirming at each of its rounds.

        A round's exact chance of stopping is set aside and the audit goes on as if it had not,
        which takes far fewer trials than letting it stop.
        """
        stops: dict[int, float] = {}
        seen, going = Seen(), 1.0
        while going and seen.drawn < self._most:
            size = self._size(seen) if len(stops) < MOST_ROUNDS else self._most - seen.drawn
            drawn, unread = seen.drawn + size, self._truth.after(seen.w, seen.l)
            least = drawn // 2 + 1 - seen.w
            if drawn < self._contest.ballots:
                least = ceil(crossing(self._test, seen, size, size, committed=True))
            stop, wins = unread.at_least(size, least), self._draw(unread, size)
            if drawn < self._most and (min(going, 1 - stop) < _SLIGHT):
                stop = float(wins >= least)
            while wins >= least and stop < 1 and drawn < self._most:
                wins = self._draw(unread, size)
            stops[drawn], going = going * stop, going * (1 - stop)
            seen = Seen(seen.w + wins, seen.l + size - wins, drawn)
        return stops

    def _draw(self, unread: Urn, size: int) -> int:
        return int(unread.sample(self._random, size, 1)[0])

    def _size(self, seen: Seen) -> int:
        if seen not in self.sizes:
            winner, other = (frozenset({name}) for name in self._contest.names)
            so_far = RoundTally({winner: seen.w, other: seen.l}, committed=False)
            planner = Planner(self._contest, [so_far], self._rule, assume=self._assume)
            size = planner.size_for(self._chance)
            if not size or planner.advice(size) == "hand-count":
                size = self._most
            self.sizes[seen] = min(size, self._most - seen.drawn)
        return self.sizes[seen]


def take_rounds(rounds: CommittedRounds, most: int, progress: Progress) -> Simulation:
    sums: defaultdict[int, float] = defaultdict(float)
    ends: list[tuple[float, float]] = []
    done, shown = 0.0, 0
    while done < 1:
        for _ in range(_TRIALS_AT_A_TIME):
            trial = rounds.trial()
            ends.append((sum(trial.values()), mean_ballots(trial, most)))
            for drawn, chance in trial.items():
                sums[drawn] += chance
        trials = len(ends)
        error, mean_error = (np.std(ends, axis=0, ddof=1) / sqrt(trials)).tolist()
        # The part of the work that is done: errors shrink as the root of the trials.
        too_wide = max(error / _CHANCE_ERROR, mean_error / (_BALLOTS_ERROR * np.mean(ends, 0)[1]))
        precise = min(1 / max(too_wide, 1) ** 2, trials / _USUAL_TRIALS)
        spent = max(trials / _MOST_TRIALS, len(rounds.sizes) / _MOST_PLANS)
        done = min(max(precise, spent), trials / _FEWEST_TRIALS, 1.0)
        shown = max(shown, floor(100 * done))
        progress(shown, 100)
    stops = {drawn: sums[drawn] / trials for drawn in sorted(sums)}
    return replace(
        summary(stops, most),
        # Trials that all end alike rule out only what happens more than about once in so many.
        standard_error=round(error, 12) or 1 / trials,
        mean_ballots_error=round(mean_error, 6),
        trials=trials,
    )

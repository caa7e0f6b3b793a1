"""What a rule would do in a two-way contest whose true result is known."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate
from math import ceil, floor, sqrt

import numpy as np

from audit.contests.contest import OTHER, Candidate, Contest, RoundTally
from audit.contests.two_way import TwoWay
from audit.errors import AuditError
from audit.limits import BALLOTS
from audit.stats.estimates.posterior import Posterior
from audit.stats.polling.looks import Seen
from audit.stats.polling.planning.crossing import crossing
from audit.stats.polling.planning.planner import Planner
from audit.stats.polling.risk import polling_test
from audit.stats.probability.numerics import Floats, first_reaching
from audit.stats.probability.urn import REMOVE, REPLACE, Urn
from audit.stats.stopping_rule import StoppingRule

POSTERIOR_RULE = "posterior"  # Stop when an upset looks unlikely. It does not limit the risk.
MOST_LOOKS = 100_000
MOST_ROUNDS = 30  # A simulated audit then reads all that it may.

Progress = Callable[[int, int], None]  # Told the steps done, and the most that there can be.

_WINNER = "Winner"
_SEED = 2020
_TRIALS_AT_A_TIME = 10
_MOST_PLANS = 800  # Sizing rounds is what takes the time, so it limits the trials.
_CURVE_POINTS = 400
_Z = 7.0  # Standard deviations of the count that are followed.


@dataclass(frozen=True, kw_only=True)
class Simulation:
    confirm_chance: float  # By a sample, or by a full count that bears the winner out.
    mean_ballots: float  # An audit that never confirms counts as reading the most allowed.
    curve: tuple[tuple[int, float], ...]  # Ballots read, and the chance of confirming by then.
    trials: int = 0  # 0 for an exact answer.
    standard_error: float = 0.0  # Of `confirm_chance`.
    mean_ballots_error: float = 0.0  # The standard error of `mean_ballots`.


def simulate(
    ballots: int,
    true_share: Fraction | float,
    *,
    reported_share: Fraction | float | None = None,
    method: str = "beta-binomial",
    limit: float = 0.05,
    upset: float = 0.05,
    prior: tuple[float, float] = (1.0, 1.0),
    every: int | None = None,
    chance: float | None = None,
    most: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Simulation:
    """Return how likely an audit is to confirm, and how many ballots it reads.

    Shares are the reported winner's, of all ballots. With `every`, the audit looks after each so
    many ballots without committing, and the answer is exact. Otherwise it takes committed rounds
    with the `chance` (90% unless given) of finishing if the reported share is right, or the true
    share if none is reported. It counts every ballot once a plan advises that, and the answer comes
    from seeded trials. It gives up after `most` ballots.

    The method "posterior" stops when the chance of an upset, from `prior`, is under `upset`. It
    looks after every ballot unless told otherwise.
    """
    BALLOTS.check(ballots, "The simulation")
    counts = {"ballots": ballots, "ballots between looks": every, "ballots to read": most}
    for what, count in counts.items():
        if count is not None and count < 1:
            raise AuditError(f"The number of {what} must be 1 or more, not {count}.")
    if chance is not None and (every is not None or method == POSTERIOR_RULE):
        raise AuditError(
            "Rounds sized by a chance go with neither looks every so many ballots nor the "
            "posterior rule. Leave one out."
        )
    true = _votes(true_share, ballots)
    reported = None if reported_share is None else _votes(reported_share, ballots)
    if reported is not None and 2 * reported <= ballots:
        raise AuditError("The reported winner must have more than half. Raise the reported share.")
    most = min(most or ballots, ballots)
    if method == POSTERIOR_RULE:
        return _look_often(
            ballots, true, _posterior_rule(ballots, upset, prior), every or 1, most, progress
        )
    candidates = (
        Candidate(name=_WINNER, reported=reported),
        Candidate(name=OTHER, reported=None if reported is None else ballots - reported),
    )
    contest = Contest(name="The simulation", ballots=ballots, candidates=candidates, rule=TwoWay())
    rule = StoppingRule(limit, method)
    if every is None:
        if reported is None and 2 * true <= ballots:
            raise AuditError(
                "Rounds are sized for a winner with more than half. Give a reported share, "
                "or look after every so many ballots."
            )
        rounds = _Rounds(contest, true, rule, 0.9 if chance is None else chance, most)
        return _take_rounds(rounds, most, progress)
    test = polling_test(contest.claims[0], ballots, rule)

    def least(drawn: int) -> int:
        return ceil(crossing(test, Seen(), drawn, drawn, committed=False))

    return _look_often(ballots, true, least, every, most, progress)


def _votes(share: Fraction | float, ballots: int) -> int:
    if not 0 <= share <= 1:
        raise AuditError(f"A share is from 0% to 100%, such as 55%, not {float(share):.0%}.")
    return ceil(Fraction(str(share)) * ballots - Fraction(1, 2))  # So that 50% is never a win.


def _posterior_rule(ballots: int, upset: float, prior: tuple[float, float]) -> Callable[[int], int]:
    """Return a function from the ballots drawn to the winner's least count that stops."""
    if not 0 < upset < 1:
        raise AuditError(f"The chance of an upset must be between 0% and 100%, not {upset:.0%}.")
    start, lead = Posterior(ballots, prior=prior), 0.0

    def least(drawn: int) -> int:
        nonlocal lead

        def margin(seen: int) -> float:
            # An upset exactly as likely as the threshold does not stop, whatever the rounding.
            return upset * (1 - 1e-10) - start.update(drawn, seen).cdf(ballots / 2)

        count = first_reaching(margin, 0, drawn, drawn / 2 + lead)
        lead = count - drawn / 2
        return count

    return least


def _look_often(
    ballots: int, true: int, least: Callable[[int], int], every: int, most: int, progress: Progress
) -> Simulation:
    """Follow the chance of each count among the audits still going, from look to look.

    The counts move by a convolution, as if drawn with replacement. All orders of the same ballots
    are equally likely either way, so one factor for each count then corrects its chance.
    """
    looks = -(-most // every)
    too_long = AuditError(
        f"The simulation: past the limit of {MOST_LOOKS:,} looks. "
        "Look less often, or read fewer ballots at most."
    )
    if looks > MOST_LOOKS and 2 * true <= ballots:
        raise too_long
    truth, replaced = Urn(true, ballots - true, REMOVE), Urn(true, ballots - true, REPLACE)
    going, first, drawn, stops = np.ones(1), 0, 0, {}
    for look in range(1, looks + 1):
        if look > MOST_LOOKS:
            raise too_long
        size = min(every, most - drawn)
        drawn += size
        low, high = replaced.window(size, _Z)
        going, first = _convolve(going, np.exp(replaced.log_run(size, low, high))), first + low
        low, high = truth.window(drawn, _Z)
        low, high = max(low, first), min(high, first + len(going) - 1)
        if low > high:
            break
        going, first = going[low - first : high - first + 1], low
        chances = going * np.exp(
            truth.log_run(drawn, low, high) - replaced.log_run(drawn, low, high)
        )
        kept = max(0, (ballots // 2 + 1 if drawn == ballots else least(drawn)) - first)
        stops[drawn], going = float(chances[kept:].sum()), going[:kept]
        progress(look, looks)
        if chances[:kept].sum() < 1e-11:
            break
    progress(looks, looks)
    return _summary(stops, most)


def _convolve(one: Floats, other: Floats) -> Floats:
    if min(len(one), len(other)) < 200:
        return np.convolve(one, other).astype(np.float64)
    length = len(one) + len(other) - 1
    padded = 1 << length.bit_length()
    both = np.fft.irfft(np.fft.rfft(one, padded) * np.fft.rfft(other, padded))
    return both[:length].clip(min=0)


class _Rounds:
    """Audits by committed rounds. One that goes on is planned by its totals alone."""

    def __init__(
        self, contest: Contest, true: int, rule: StoppingRule, chance: float, most: int
    ) -> None:
        self._contest, self._rule, self._chance, self._most = contest, rule, chance, most
        self._test = polling_test(contest.claims[0], contest.ballots, rule)
        self._truth = Urn(true, contest.ballots - true, REMOVE)
        self._random = np.random.default_rng(_SEED)
        self._assume = None if contest.reported else {_WINNER: Fraction(true, contest.ballots)}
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
            if drawn < self._most and (going < 0.02 or stop > 0.98):
                stop = float(wins >= least)
            while wins >= least and stop < 1 and drawn < self._most:
                wins = self._draw(unread, size)
            stops[drawn], going = going * stop, going * (1 - stop)
            seen = Seen(seen.w + wins, seen.l + size - wins, drawn)
        return stops

    def _draw(self, unread: Urn, size: int) -> int:
        if not unread.ours or not unread.theirs:
            return size if unread.ours else 0
        return int(self._random.hypergeometric(int(unread.ours), int(unread.theirs), size))

    def _size(self, seen: Seen) -> int:
        if seen not in self.sizes:
            so_far = RoundTally({frozenset({_WINNER}): seen.w, frozenset({OTHER}): seen.l}, False)
            planner = Planner(self._contest, [so_far], self._rule, assume=self._assume)
            size = planner.size_for(self._chance)
            if not size or planner.advice(size) == "hand-count":
                size = self._most
            self.sizes[seen] = min(size, self._most - seen.drawn)
        return self.sizes[seen]


def _take_rounds(rounds: _Rounds, most: int, progress: Progress) -> Simulation:
    sums: defaultdict[int, float] = defaultdict(float)
    ends: list[tuple[float, float]] = []
    done, shown = 0.0, 0
    while done < 1:
        for _ in range(_TRIALS_AT_A_TIME):
            trial = rounds.trial()
            ends.append((sum(trial.values()), _mean_ballots(trial, most)))
            for drawn, chance in trial.items():
                sums[drawn] += chance
        trials = len(ends)
        error, mean_error = (np.std(ends, axis=0, ddof=1) / sqrt(trials)).tolist()
        # Go on until the errors are small or the work is too much, but never on few trials.
        too_wide = max(error / 0.002, mean_error / (0.005 * np.mean(ends, axis=0)[1]), 1e-3)
        done = max(min(too_wide**-2, trials / 300), trials / 5_000, len(rounds.sizes) / _MOST_PLANS)
        done = min(done, trials / 50, 1.0)
        shown = max(shown, floor(100 * done))
        progress(shown, 100)
    stops = {drawn: sums[drawn] / trials for drawn in sorted(sums)}
    summary = _summary(stops, most)
    return replace(
        summary,
        standard_error=round(error, 12),
        mean_ballots_error=round(mean_error, 6),
        trials=trials,
    )


def _mean_ballots(stops: Mapping[int, float], most: int) -> float:
    never = 1 - sum(stops.values())
    # What is left over by rounding is not an audit that read every ballot.
    return sum(drawn * chance for drawn, chance in stops.items()) + (never > 1e-9) * never * most


def _summary(stops: Mapping[int, float], most: int) -> Simulation:
    """`stops` holds the chance of confirming at each number of ballots, in rising order."""
    by_then = (min(1.0, round(chance, 12)) for chance in accumulate(stops.values()))
    curve = [(0, 0.0), *zip(stops, by_then, strict=True)]
    confirms = curve[-1][1]
    if confirms < 1 - 1e-9 and curve[-1][0] < most:
        curve.append((most, confirms))
    # Keep the points at which the curve has moved visibly, either along or up.
    shown, last = [curve[0]], curve[-1]
    for drawn, chance in curve[1:-1]:
        moved = (drawn - shown[-1][0]) / last[0] + (chance - shown[-1][1]) / (last[1] or 1)
        if moved > 2 / _CURVE_POINTS:
            shown.append((drawn, chance))
    return Simulation(
        confirm_chance=confirms, mean_ballots=_mean_ballots(stops, most), curve=(*shown, last)
    )

"""Over how many more rounds to spread an audit with pools.

More rounds take fewer ballots, since a seat is left alone as soon as it reaches the level. But
each round is a roll of the dice and a day's work in many places.
"""

from statistics import NormalDist

from audit.stats.majority.pools import Aim, PoolChooser
from audit.stats.majority.standing import Standing

_USUAL_ROUNDS = 6  # An audit sets out to take at most this many.
_FEWEST_OFFERED = 3  # However late it is, a plan may take this many more.
# One more round is worth it if it saves so many ballots, and this part of the audit's besides.
_LEAST_ROUND_COST, _ROUND_COST = 300, 0.055
_LATE = 0.2  # Running n rounds past the usual costs as much as n² times this many more.
_LAST_ROUNDS = (0.5, 1.1, 1.7, 2.3, 3)  # Standard deviations by which to aim past the goal.
_MISSES = 0.25  # About how often the round that is meant to be the last is not.
_AFTER_A_MISS = 1.5  # What follows then costs about this many rounds.


def best_pace(standing: Standing, pools: PoolChooser) -> Aim:
    """Go from the slowest way to end the audit towards the quickest, for as long as that pays."""
    slowest = max(_USUAL_ROUNDS - standing.rounds, _FEWEST_OFFERED)
    ways = [(rounds, 0.0) for rounds in range(slowest - 1, 1, -1)]
    ways += [(1, deviations) for deviations in _LAST_ROUNDS]
    best = pools.aim(slowest, 0)
    a_round = _LEAST_ROUND_COST + _ROUND_COST * (standing.seats.pool_read.sum() + best.ballots)
    least = best.ballots + a_round * _delay(standing, slowest, 0)
    for rounds, deviations in ways:
        aim = pools.aim(rounds, deviations)
        cost = aim.ballots + a_round * _delay(standing, rounds, deviations)
        if cost >= least:
            break
        best, least = aim, cost
    return best


def _delay(standing: Standing, rounds: int, deviations: float) -> float:
    """Return the cost of this way, in rounds."""
    misses = _MISSES if rounds > 1 else NormalDist().cdf(-deviations)
    late = max(standing.rounds + rounds + misses - _USUAL_ROUNDS, 0)
    return rounds + _AFTER_A_MISS * misses + _LATE * late**2

"""How simulated audits end: the chance of confirming, and the ballots read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import accumulate

Progress = Callable[[int, int], None]  # Told the steps done, and the most that there can be.

_CURVE_POINTS = 400
_ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True)
class Simulation:
    confirm_chance: float  # By a sample, or by a full count that bears the winner out.
    mean_ballots: float  # An audit that never confirms counts as reading the most allowed.
    curve: tuple[tuple[int, float], ...]  # Ballots read, and the chance of confirming by then.
    trials: int = 0  # 0 for an exact answer.
    standard_error: float = 0.0  # Of `confirm_chance`.
    mean_ballots_error: float = 0.0  # The standard error of `mean_ballots`.


def mean_ballots(stops: Mapping[int, float], most: int) -> float:
    never = 1 - sum(stops.values())
    if never < _ROUNDING:  # That is not an audit that read every ballot.
        never = 0.0
    return sum(drawn * chance for drawn, chance in stops.items()) + never * most


def summary(stops: Mapping[int, float], most: int) -> Simulation:
    """`stops` holds the chance of confirming at each number of ballots, in rising order."""
    by_then = (min(1.0, round(chance, 12)) for chance in accumulate(stops.values()))
    curve = [(0, 0.0), *zip(stops, by_then, strict=True)]
    confirms = curve[-1][1]
    if confirms < 1 - _ROUNDING and curve[-1][0] < most:
        curve.append((most, confirms))
    # Keep the points at which the curve has moved visibly, either along or up.
    shown, last = [curve[0]], curve[-1]
    for drawn, chance in curve[1:-1]:
        moved = (drawn - shown[-1][0]) / last[0] + (chance - shown[-1][1]) / (last[1] or 1)
        if moved > 2 / _CURVE_POINTS:
            shown.append((drawn, chance))
    return Simulation(
        confirm_chance=confirms, mean_ballots=mean_ballots(stops, most), curve=(*shown, last)
    )

"""How many of a round's ballots must be the winner's for a claim to be settled.

The counts that settle a claim are all those from some count upward, so one number describes them:
the crossing. This is `PollingTest.look_risk`, solved for the count.
"""

from collections.abc import Callable
from functools import cache
from math import ceil, erfc, floor, inf, log, sqrt

from audit.stats.polling.looks import Seen
from audit.stats.polling.risk import PollingTest
from audit.stats.probability.numerics import first_reaching
from audit.stats.probability.urn import REINFORCE, Urn

_JUST_ABOVE = 1e-6  # Keeps a crossing off a whole count that does not stop.
_NORMAL_FROM = 12  # A variance from which a normal curve, corrected for its shape, may stand in.
_NORMAL_ERROR = 0.1  # The most for z⁴ over 24 times that variance: a bound on a tail's error.
_CLEAR = 4  # Standard deviations.
_FARTHEST = 30  # Standard deviations, past which a normal tail is too small for a float.


def crossing(
    test: PollingTest, before: Seen, pair: int, size: int, *, committed: bool, roughly: bool = False
) -> float:
    """Return c: a round of `size` with `pair` of the pair's ballots stops if c or more are W's.

    Rounded up, c is exact. Its fraction says where between two counts the risk meets the limit,
    which makes it smooth enough to interpolate. It is above `pair` where no count stops.
    `roughly` allows an error of a few thousandths of a standard deviation, and is quicker.
    """
    n = before.w + before.l + pair
    bound = test.bound(n, before.drawn + size)
    unaided = pair + 0.5  # The crossing if no ratio is small enough.
    if bound is not None:
        past_tie = (bound * test.odds[0] + 0.5) / sum(test.odds)
        unaided = min(unaided, past_tie - before.w)
    gate = _gate_opens(test, n) - before.w
    if not test.bet.theirs:
        gate = inf if before.l else max(gate, pair)
    last = ceil(unaided) - 1
    if max(gate, 0) > last:
        return max(unaided, 0.0)
    first = max(0, ceil(gate))
    line, tie = log(test.limit - test.slack), test.tie(bound)
    if committed and test.tails:
        line -= test.log_ratio(tie, before.w, before.l)
        urns = tie.after(before.w, before.l), test.bet.after(before.w, before.l)
        if roughly and (near := _normal_tails_cross(*urns, pair, line)) is not None:
            return unaided if near > last else max(near, gate, 0.0)
        k, part = _tails_cross(*urns, pair, first, last, line)
    else:
        margins: dict[int, float] = {}

        def margin(k: int) -> float:
            if k not in margins:
                margins[k] = line - test.log_ratio(tie, before.w + k, n - before.w - k)
            return margins[k]

        k, part = first_reaching(margin, first, last, first + sqrt(n)), 0.0
        if first < last >= k:
            upper = max(k, first + 1)
            part = margin(k) / (margin(upper) - margin(upper - 1))
    return unaided if k > last else max(k - part, k - 1 + _JUST_ABOVE, gate, 0.0)


def _gate_opens(test: PollingTest, n: int) -> float:
    """Return the real w at which the gate opens, kept on the right side of every whole number."""
    f = test.odds[0] / sum(test.odds)
    root = f * n + (1 - 2 * f + sqrt((1 - 2 * f) ** 2 + 4 * n * f * (1 - f))) / 2
    w = max(floor(f * n), round(root))
    while w <= n and not test.gate(w, n - w):
        w += 1
    return min(max(root, w - 1 + _JUST_ABOVE), w)


def _tails_cross(
    tie: Urn, bet: Urn, pair: int, first: int, last: int, line: float
) -> tuple[int, float]:
    """Return the least count whose log ratio of tails is down to the line, or last + 1.

    With it comes the part of a count that it has to spare.
    """
    # It is nearly always within two standard deviations of the gate, so take those all at once.
    end = min(first + ceil(2 * sqrt(tie.variance(pair))) + 3, last)
    margins = line - tie.log_tails(pair, first, end) + bet.log_tails(pair, first, end)
    if margins[-1] >= 0:
        i = int((margins >= 0).argmax())
        slope = margins[max(i, 1)] - margins[max(i, 1) - 1] if end > first else 0
        return first + i, float(margins[i] / slope) if slope > 0 else 1.0

    @cache
    def margin(k: int) -> float:
        return line - tie.log_tail(pair, k) + bet.log_tail(pair, k)

    # So far out, the tie's log tail is about −z²/2, and the bet's moves little.
    guess = tie.mean(pair) + sqrt(2 * tie.variance(pair) * max(0, -line - bet.log_tail(pair, end)))
    k = first_reaching(margin, end + 1, last, guess)
    return k, margin(k) / (margin(k) - margin(k - 1)) if k <= last else 0.0


def _normal_tails_cross(tie: Urn, bet: Urn, pair: int, line: float) -> float | None:
    """Return about where the log ratio of tails meets the line, or None if that is not safe."""
    mean, steadiness = tie.mean(pair), tie.variance(pair)
    spread, bet_variance = sqrt(steadiness), bet.variance(pair)
    # The bet's shape matters only if it reaches down to where a round might stop.
    if bet.mean(pair) - _CLEAR * sqrt(bet_variance) < mean + _CLEAR * spread:
        steadiness = min(steadiness, bet_variance)
        if bet.step == REINFORCE:
            steadiness = min(steadiness, bet.ours, bet.theirs)
    if steadiness < _NORMAL_FROM or bet_variance < 1:
        return None
    farthest = min(_FARTHEST, (24 * _NORMAL_ERROR * steadiness) ** 0.25)
    tie_tail, bet_tail = _normal_log_tail(tie, pair), _normal_log_tail(bet, pair)

    def margin(z: float) -> float:
        return line - tie_tail(mean + z * spread) + bet_tail(mean + z * spread)

    # Secant steps, from about where a first round stops.
    old, z = 1.7, 2.0
    old_margin = margin(old)
    for _ in range(12):
        if not 0 < z < farthest or (new_margin := margin(z)) == old_margin:
            break
        old, old_margin, z = z, new_margin, z - new_margin * (z - old) / (new_margin - old_margin)
        if abs(z - old) < 0.002:
            return mean + z * spread
    return None


def _normal_log_tail(urn: Urn, draws: int) -> Callable[[float], float]:
    """Return about ln P(the count is at least this), for any real count."""
    variance, part = urn.variance(draws), urn.mean(1)
    # Whole counts stand for the half count each side of them, which spreads them by 1/12.
    centre, spread = urn.mean(draws) + 0.5, sqrt(variance - 1 / 12)
    flatness = (6 * part * (1 - part) - 1) / variance / 24  # From a binomial's kurtosis.
    bend = urn.lean(draws) / spread / 6  # A sixth of the skewness.

    def log_tail(count: float) -> float:
        z = (count - centre) / spread
        # Wilson and Hilferty's cube root, as a series that never turns back.
        z += bend * (1 - z * z) + 5 / 3 * bend * bend * z**3
        z += max(flatness, 0.0) * z * (z * z - 3)
        return log(erfc(z / sqrt(2)) / 2 + 1e-300)  # Never quite 0, so that it has a logarithm.

    return log_tail

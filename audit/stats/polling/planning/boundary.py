"""How many of a round's ballots must be the winner's for a claim to be settled."""

from math import ceil, exp, floor, inf, log, sqrt

import numpy as np

from audit.stats.polling.looks import Seen
from audit.stats.polling.risk import PollingTest
from audit.stats.probability.numerics import Floats, first_reaching
from audit.stats.probability.urn import Urn

_MOST_KNOTS = 129


def crossing(test: PollingTest, before: Seen, pair: int, size: int, *, committed: bool) -> float:
    """Return c: a round of `size` with `pair` of the pair's ballots stops if c or more are W's.

    Rounded up, c is exact. Its fraction says where between two counts the risk meets the limit,
    which makes it smooth enough to interpolate. It is above `pair` where no count stops.
    """
    n = before.w + before.l + pair
    bound = test.bound(n, before.drawn + size)
    unaided = pair + 0.5  # The crossing if no ratio is small enough.
    if bound is not None:
        past_tie = (bound * test.share.numerator + 0.5) / test.share.denominator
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
        k, part = _tails_cross(*urns, pair, first, last, line)
    else:

        def margin(k: int) -> float:
            return line - test.log_ratio(tie, before.w + k, n - before.w - k)

        k, part = first_reaching(margin, first, last, first + sqrt(n)), 0.0
        if first < last >= k:
            upper = max(k, first + 1)
            part = margin(k) / (margin(upper) - margin(upper - 1))
    return unaided if k > last else max(k - part, k - 1 + 1e-6, gate, 0.0)


def _gate_opens(test: PollingTest, n: int) -> float:
    """Return the real w at which the gate opens, kept on the right side of every whole number."""
    f = float(test.share)
    root = f * n + (1 - 2 * f + sqrt((1 - 2 * f) ** 2 + 4 * n * f * (1 - f))) / 2
    w = max(floor(f * n), round(root))
    while w <= n and not test.gate(w, n - w):
        w += 1
    return min(max(root, w - 1 + 1e-6), w)


def _tails_cross(
    tie: Urn, bet: Urn, pair: int, first: int, last: int, line: float
) -> tuple[int, float]:
    """Return the least count whose log ratio of tails is down to the line, or last + 1.

    With it comes the part of a count that it has to spare.
    """
    stride = ceil(2 * sqrt(tie.variance(pair))) + 3
    while True:
        end = min(first + stride, last)
        margins = line - tie.log_tails(pair, first, end) + bet.log_tails(pair, first, end)
        if margins[-1] >= 0:
            i = int((margins >= 0).argmax())
            slope = margins[max(i, 1)] - margins[max(i, 1) - 1] if end > first else 0
            return first + i, float(margins[i] / slope) if slope > 0 else 1.0
        if end == last:
            return last + 1, 0.0
        first = end


class Boundary:
    """A claim's crossing for one size of round, over the likely numbers of the pair's ballots."""

    def __init__(self, pairs: Floats, crossings: Floats, share: float) -> None:
        # Beyond the likely numbers, it runs on parallel to a tie.
        far = 4.0 * pairs[-1] + 1e3
        self._pairs = np.concatenate([[pairs[0] - far], pairs, [pairs[-1] + far]])
        ends = [crossings[0] - share * far], [crossings[-1] + share * far]
        self._crossings = np.maximum.accumulate(np.concatenate([ends[0], crossings, ends[1]]))

    def most_against(self, wins: Floats) -> Floats:
        """Return the most ballots that the loser may get, for each count of the winner's."""
        most: Floats = np.floor(np.interp(wins, self._crossings, self._pairs) + 1e-7) - wins
        return most


def trace(
    test: PollingTest,
    before: Seen,
    size: int,
    pairs: Urn,
    lead: tuple[float, float],
    *,
    committed: bool,
) -> Boundary:
    """Find the crossing at a few counts of the pair's ballots, and more wherever it bends.

    `pairs` yields those counts. `lead` is the mean and standard deviation of the round's
    w − f·(w + l), which say how small an error in the crossing would show in the chance.
    """
    low, high = pairs.window(size, 4.0)
    (mean, spread), share, centre = lead, float(test.share), (low + high) // 2
    if test.slack and spread > 300 * sqrt(centre):
        committed = False  # Far quicker, and what committing gains is lost in so wide a spread.
    knots: dict[int, float] = {}

    def at(pair: int) -> float:
        if pair not in knots:
            knots[pair] = crossing(test, before, pair, size, committed=committed)
        return knots[pair]

    distance = (mean + share * centre - at(centre)) / (spread + 1)
    # About 0.4 over this is the change in the chance when the crossing moves by one ballot.
    grain = spread * exp(min(distance**2 / 3, 3))
    # When few ballots are drawn, or few are left, the crossing moves in jerks.
    jerky = min(size, test.ballots - before.drawn - size) < 40 or grain < 3
    at(low), at(high)
    gaps, error = [(low, high)], 0.0
    for start, end in gaps:
        if end - start > 1 and len(knots) < _MOST_KNOTS:
            middle = (start + end) // 2
            straight = at(start) + (at(end) - at(start)) * (middle - start) / (end - start)
            bend = abs(at(middle) - straight)
            # With the middle known, a quarter of the bend is left.
            if bend > 0.008 * grain or jerky or end - start > max(8, 2 * start, grain / 4):
                gaps += [(start, middle), (middle, end)]
            else:
                error = max(error, bend / 4)
    # In a small round one count can weigh too much to be rounded the wrong way.
    if sqrt(pairs.variance(size)) * grain < 80 and high - low < 1_000:
        known, every = sorted(knots), np.arange(low, high + 1)
        guesses = np.interp(every, known, [knots[pair] for pair in known])
        doubt = 2 * error + 0.1 / (1 + spread)
        for pair in every[np.abs(guesses - guesses.round()) < doubt].tolist():
            at(pair)
    known = sorted(knots)
    crossings = np.array([knots[pair] for pair in known], dtype=np.float64)
    return Boundary(np.array(known, dtype=np.float64), crossings, share)

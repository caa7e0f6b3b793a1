"""How many of a round's ballots must be the winner's for a claim to be settled."""

from math import ceil, floor, inf, log, sqrt

import numpy as np

from audit.stats.numerics import Floats, first_reaching
from audit.stats.polling import PollingTest, Seen
from audit.stats.urn import Urn

_MOST_KNOTS = 70


def crossing(test: PollingTest, before: Seen, pair: int, size: int, *, committed: bool) -> float:
    """Return c: a round of `size` with `pair` of the pair's ballots stops if c or more are W's.

    Rounded up, c is exact. Its fraction says where between two counts the risk meets the limit,
    which makes it smooth enough to interpolate. It is pair + 1 where no count stops.
    """
    n = before.w + before.l + pair
    bound = test.bound(n, before.drawn + size)
    certain = int(min(test.certain_from(bound) - before.w, pair + 1))
    gate = _gate_opens(test, n) - before.w
    if not test.bet.theirs:
        gate = inf if before.l else max(gate, pair)
    if gate > certain - 1 or certain <= 0:
        return max(certain, 0)
    first, last = max(0, ceil(gate)), certain - 1
    line, tie = log(test.limit - test.slack), test.tie(bound)
    if committed and test.tails:
        line -= test.log_ratio(tie, before.w, before.l)
        urns = tie.after(before.w, before.l), test.bet.after(before.w, before.l)
        k, short, spare = _tails_cross(*urns, pair, first, last, line)
    else:

        def margin(k: int) -> float:
            return line - test.log_ratio(tie, before.w + k, n - before.w - k)

        k = first_reaching(margin, first, last, first + sqrt(n))
        short, spare = (-margin(k - 1), margin(k)) if first < k <= last else (inf, 0.0)
    if k == first:
        return max(gate, 0.0)
    return max(k - spare / (short + spare), k - 1 + 1e-6)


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
) -> tuple[int, float, float]:
    """Return the least count whose log ratio of tails is down to the line, or last + 1.

    With it come how far the count before falls short, and how much this one has to spare.
    """
    stride, short = ceil(2 * sqrt(tie.variance(pair))) + 3, inf
    while first <= last:
        end = min(first + stride, last)
        margins = line - tie.log_tails(pair, first, end) + bet.log_tails(pair, first, end)
        if margins[-1] >= 0:
            i = int((margins >= 0).argmax())
            return first + i, -float(margins[i - 1]) if i else short, float(margins[i])
        first, short = end + 1, -float(margins[-1])
    return first, inf, 0.0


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
    test: PollingTest, before: Seen, size: int, pairs: Urn, spread: float, *, committed: bool
) -> Boundary:
    """Find the crossing at a few counts of the pair's ballots, and more wherever it bends.

    `pairs` yields those counts, and `spread` is the standard deviation of the winner's lead: an
    error of a small part of it does not show in the chance of stopping.
    """
    low, high = pairs.window(size, 4.0)
    knots: dict[int, float] = {}

    def at(pair: int) -> float:
        if pair not in knots:
            knots[pair] = crossing(test, before, pair, size, committed=committed)
        return knots[pair]

    at(low), at(high)
    gaps, error = [(low, high)], 0.0
    for start, end in gaps:
        if end - start > 1 and len(knots) < _MOST_KNOTS:
            middle = (start + end) // 2
            straight = at(start) + (at(end) - at(start)) * (middle - start) / (end - start)
            bend = abs(at(middle) - straight)
            # With the middle known, a quarter of the bend is left.
            if bend > 0.008 * spread or end - start > max(8, start / 2):
                gaps += [(start, middle), (middle, end)]
            else:
                error = max(error, bend / 4)
    # In a small round one count can weigh too much to be rounded the wrong way.
    if sqrt(pairs.variance(size)) * spread < 50 and high - low < 1_000:
        known, every = sorted(knots), np.arange(low, high + 1)
        guesses = np.interp(every, known, [knots[pair] for pair in known])
        doubt = 2 * error + 0.1 / (1 + spread)
        for pair in every[np.abs(guesses - guesses.round()) < doubt].tolist():
            at(pair)
    known = sorted(knots)
    crossings = np.array([knots[pair] for pair in known], dtype=np.float64)
    return Boundary(np.array(known, dtype=np.float64), crossings, float(test.share))

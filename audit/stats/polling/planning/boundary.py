"""A claim's boundary in a round: its crossing, for each number of the pair's ballots.

The boundary is smooth enough to be worked out at a few knots and interpolated.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from math import ceil, exp, log, sqrt

import numpy as np

from audit.stats.polling.looks import Seen
from audit.stats.polling.planning.crossing import crossing
from audit.stats.polling.risk import PollingTest
from audit.stats.probability.numerics import Counts, Floats
from audit.stats.probability.urn import Urn

_MOST_KNOTS = 129
_REACH = 4.0  # Standard deviations of the pair's ballots that a boundary covers.
_SMALL_PAIR = 64  # With fewer of the pair's ballots, every count is worked out.
_SKETCH_FROM = 100  # Of the pair's ballots.
_SKETCH_POINTS = np.linspace(0, 1, 17)
_POINTS = 33  # To a boundary, where it is not worth having every count.
_FEW = 40  # With fewer ballots drawn, or fewer left, the crossing moves in jerks.
_BEND = 0.008  # Of the grain. A quarter of it is left over, which is under 0.001 in the chance.
_HEAVY = 80  # Below this, grain times the spread of the pair's ballots, one count weighs 0.002.
_SWAMPED = 300  # A spread of this many times √n, as a weak posterior has, hides the tails' gain.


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
    low, high = pairs.window(size, _REACH)
    (mean, spread), share, centre = lead, test.odds[0] / sum(test.odds), (low + high) // 2
    if test.slack and spread > _SWAMPED * sqrt(centre):
        committed = False  # Far quicker.
    if high < _SMALL_PAIR:
        every = [_least(test, before, pair, size, committed) for pair in range(low, high + 1)]
        return Boundary(np.arange(low, high + 1.0), np.array(every, dtype=np.float64), share)
    exact = partial(crossing, test, before, size=size, committed=committed)
    knots = _Knots(partial(exact, roughly=True), share, before)
    distance = (mean + share * centre - knots[centre]) / (spread + 1)
    # The grain: moving the crossing by one ballot changes the chance by about 0.4 over this.
    grain = spread * exp(min(distance**2 / 3, 3))
    jerky = min(size, test.ballots - before.drawn - size) < _FEW or grain < 3
    error = knots.refine(low, high, 0.0 if jerky else _BEND * grain)
    scatter = sqrt(pairs.variance(size))
    if scatter * grain < _HEAVY and high - low < 1_000:
        # One count can weigh too much to be rounded the wrong way, so work out the near things.
        counts = np.arange(low, high + 1)
        crossings = knots.between(counts)
        doubt = 2 * error + 0.1 / (1 + spread)
        # Further from the mean than this, a count weighs under 0.001.
        heavy = 1 + scatter * sqrt(2 * log(2 * _HEAVY / max(scatter * grain, 0.1)))
        near = np.abs(crossings - crossings.round()) < doubt
        for i in np.flatnonzero(near & (np.abs(counts - pairs.mean(size)) < heavy)).tolist():
            crossings[i] = exact(low + i)
    else:
        counts = np.array(sorted({*knots, *range(low, high, (high - low) // _POINTS + 1)}))
        crossings = knots.between(counts)
    return Boundary(counts.astype(np.float64), crossings, share)


def sketch(
    test: PollingTest, before: Seen, size: int, pairs: Urn, *, committed: bool
) -> Boundary | None:
    """Draw a boundary through two knots, with its lead over a tie straight in √n.

    That will do only for a large round that leaves most ballots unread. Otherwise return None.
    """
    low, high = pairs.window(size, _REACH)
    if low < _SKETCH_FROM or high > 3 * low or 4 * (before.drawn + size) > test.ballots:
        return None
    share, earlier = test.odds[0] / sum(test.odds), before.w + before.l
    step = (high - low) // 8  # About one standard deviation.
    knots = []
    for pair in ((low + high) // 2 - step, (low + high) // 2 + step):
        count = crossing(test, before, pair, size, committed=committed, roughly=True)
        if not step or not 0 < count < pair:
            return None
        knots.append((sqrt(earlier + pair), count - share * pair))
    (near, first), (far, last) = knots
    counts = low + (high - low) * _SKETCH_POINTS
    leads = first + (last - first) / (far - near) * (np.sqrt(earlier + counts) - near)
    return Boundary(counts, share * counts + leads, share)


def _least(test: PollingTest, before: Seen, pair: int, size: int, committed: bool) -> int:
    """Return the crossing, rounded up.

    The round's size bears on it only through the bound, and only downward. So where it is the same
    at the powers of 4 on either side, it holds between them, and one answer serves a whole search.
    """
    smaller = 4 ** ((size.bit_length() - 1) // 2)
    if smaller > _SMALL_PAIR and before.drawn + 4 * smaller < test.ballots // 2:
        least = _remembered_least(test, before, pair, smaller, committed)
        if least == _remembered_least(test, before, pair, 4 * smaller, committed):
            return least
    return _remembered_least(test, before, pair, size, committed)


@lru_cache(maxsize=4_096)
def _remembered_least(
    test: PollingTest, before: Seen, pair: int, size: int, committed: bool
) -> int:
    return ceil(crossing(test, before, pair, size, committed=committed))


class _Knots(dict[int, float]):
    """Crossings by the number of the pair's ballots, each worked out when first asked for.

    Between knots, the crossing's lead over a tie is taken to be straight in √n.
    """

    def __init__(self, work_out: Callable[[int], float], share: float, before: Seen) -> None:
        self._work_out, self._share, self._earlier = work_out, share, before.w + before.l

    def __missing__(self, pair: int) -> float:
        self[pair] = self._work_out(pair)
        return self[pair]

    def refine(self, low: int, high: int, bend_allowed: float) -> float:
        """Halve each gap until its middle is where its ends predict. Return the error left."""
        gaps, error = [(low, high)], 0.0
        for start, end in gaps:
            middle = (start + end) // 2
            first, last = self._lead(start), self._lead(end)
            if end - start < 2 or len(self) >= _MOST_KNOTS:
                continue
            near, mid, far = (sqrt(self._earlier + pair) for pair in (start, middle, end))
            bend = abs(self._lead(middle) - first - (last - first) * (mid - near) / (far - near))
            # Among the smallest counts a middle can be in line by chance.
            if bend >= bend_allowed or end - start > max(8, 2 * start, (high - low) / 4):
                gaps += [(start, middle), (middle, end)]
            else:
                error = max(error, bend / 4)
        return error

    def between(self, counts: Counts) -> Floats:
        known = sorted(self)
        roots = [sqrt(self._earlier + pair) for pair in known]
        leads = np.interp(np.sqrt(self._earlier + counts), roots, list(map(self._lead, known)))
        crossings: Floats = leads + self._share * counts
        return crossings

    def _lead(self, pair: int) -> float:
        return self[pair] - self._share * pair

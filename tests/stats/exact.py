"""A slow, direct reading of docs/polling-method.md, in exact fractions and without the product."""

from fractions import Fraction
from functools import cache
from math import comb, prod


def falling(x, k):
    return prod((x - i for i in range(k)), start=Fraction(1))


def rising(x, k):
    return prod((x + i for i in range(k)), start=Fraction(1))


def urn_sequence(a, b, w, l):
    """B(a + w, b + l) / B(a, b)."""
    return rising(a, w) * rising(b, l) / rising(a + b, w + l)


@cache
def bound(ballots, drawn, n, slack):
    line = slack * urn_sequence(1, 1, n, drawn - n) * falling(ballots, drawn)
    totals = range(ballots - (drawn - n), -1, -1)
    return next(m for m in totals if falling(m, n) * falling(ballots - m, drawn - n) > line)


def claim_risk(ballots, reported, f, limit, method, looks):
    """Each look is (w, l, neither, committed) for one round."""
    p = Fraction(reported[0], sum(reported)) if reported else None
    default = method == "beta-binomial"
    slack = Fraction(str(limit)) / 100 if default else 0

    def bet(w, l):
        if not default:
            return p**w * (1 - p) ** l
        s = 16 * f * (1 - f) / (p - f) ** 2 if reported else 0
        return urn_sequence(1 + s * (p or 0), 1 + s * (1 - (p or 0)), w, l)

    def tie(w, l, u):
        if u is None:
            return f**w * (1 - f) ** l
        return 0 if w > f * u else falling(f * u, w) * falling((1 - f) * u, l) / falling(u, w + l)

    risk, w, l, drawn = Fraction(1), 0, 0, 0
    for k, against, neither, committed in looks:
        w, l, drawn, m = w + k, l + against, drawn + k + against + neither, k + against
        n = w + l
        u = bound(ballots, drawn, n, slack) if default else None
        lead = w > f * n and w * (w - 1) / f + l * (l - 1) / (1 - f) >= n * (n - 1)
        if n and w <= f * n:
            risk = Fraction(1)
        elif (lead or (default and w > f * u)) and bet(w, l):
            tail = range(m - k + 1 if committed and method != "bravo" else 1)
            ties = sum(comb(m, k + j) * tie(w + j, l - j, u) for j in tail)
            risk = min(risk, slack + ties / sum(comb(m, k + j) * bet(w + j, l - j) for j in tail))
    return risk


def splits(total, parts):
    """Every way to share out a total."""
    if parts == 1:
        yield (total,)
        return
    for first in range(total + 1):
        for rest in splits(total - first, parts - 1):
            yield first, *rest


def samples(weights, size, *, reinforced):
    """Every sample with its chance: Dirichlet-multinomial, or else drawn without replacement."""
    product = rising if reinforced else falling
    ways = {
        kind: [product(Fraction(weight), k) / falling(k, k) for k in range(size + 1)]
        for kind, weight in weights.items()
    }
    ways = {kind: list(map(float, row)) for kind, row in ways.items()}
    whole = float(product(Fraction(sum(weights.values())), size) / falling(size, size))
    for split in splits(size, len(weights)):
        counts = dict(zip(weights, split, strict=True))
        if chance := prod(ways[kind][k] for kind, k in counts.items()) / whole:
            yield counts, chance

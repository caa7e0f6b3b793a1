"""How one claim in a pool best closes its gap to a level, over a given number of rounds.

Call g the effort: what a round's ballots would add to the score, on average, at the best stake
for the long run. With a stake that adds G before any ballot goes against it, the score changes by
a nearly normal amount, with mean G − G²/4g and variance G²/2g. Effort costs ρ for each 1, and each
1 by which the score ends below the level costs 1. That is the same problem in every seat, so it is
solved once, backwards from the last round, on a grid of gaps and ρ.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from audit.stats.probability.numerics import Counts, Floats

_GAPS = np.geomspace(0.002, 60, 41)
_RATIOS = np.geomspace(1e-4, 1.2, 34)
_EFFORTS = np.geomspace(0.02, 3000, 42)  # As multiples of the gap.
_BOLDNESS = np.array([0.25, 0.35, 0.5, 0.65, 0.8, 1, 1.25])  # G, as a part of 2·√(gap·g).
_NORMAL = np.linspace(-4.5, 4.5, 37)
_DOUBT = 0.003  # The chance that the seat is wrong after all, in which case G is lost.


class Policy(NamedTuple):
    """Each is by gap and ρ, or for whatever gaps and ρ were looked up."""

    effort: Floats  # In the next round. 0 if the claim is best left as it is.
    gain: Floats  # G, in the next round.
    all_effort: Floats  # The mean, over all the rounds.
    shortfall: Floats  # The mean, at the end.
    squared_shortfall: Floats


def look_up(rounds: int, gaps: Floats, ratios: Floats) -> Policy:
    """Return the best policy for claims with these gaps and these ρ, with so many rounds to go."""
    rows, down = _places(_GAPS, gaps)
    columns, across = _places(_RATIOS, ratios)
    table = _table(rounds)
    corner = rows * len(_RATIOS) + columns
    below = corner + len(_RATIOS)
    upper, lower = table.take(corner, axis=1), table.take(below, axis=1)
    upper += across * (table.take(corner + 1, axis=1) - upper)
    lower += across * (table.take(below + 1, axis=1) - lower)
    found = Policy(*((upper + down * (lower - upper)) * gaps))
    return found._replace(squared_shortfall=found.squared_shortfall * gaps)


@cache
def _table(rounds: int) -> Floats:
    """Return the policy for each 1 of the gap, which changes slowly along the grid."""
    policy, _ = _solved(rounds)
    policy = policy._replace(squared_shortfall=policy.squared_shortfall / _GAPS[:, None])
    return (np.array(policy) / _GAPS[:, None]).reshape(len(policy), -1)


@cache
def _solved(rounds: int) -> tuple[Policy, Floats]:
    """Return the policy, and its loss, with so many rounds to go."""
    gaps = np.broadcast_to(_GAPS[:, None], (len(_GAPS), len(_RATIOS)))
    if not rounds:
        nothing = np.zeros(gaps.shape)
        return Policy(nothing, nothing, nothing, gaps, gaps**2), gaps
    efforts, gains, moves = _moves()
    later, later_loss = _solved(rounds - 1)
    losses = moves @ later_loss + efforts[..., None] * _RATIOS + _DOUBT * gains[..., None]
    best = np.arange(len(_GAPS))[:, None], losses.argmin(axis=1)
    effort, shortfall, squared = (np.einsum("grn,nr->gr", moves[best], each) for each in later[2:])
    policy = Policy(efforts[best], gains[best], efforts[best] + effort, shortfall, squared)
    return policy, losses.min(axis=1)


@cache
def _moves() -> tuple[Floats, Floats, Floats]:
    """Return, by gap and action, the effort, G, and the weight of each gap after the round."""
    gaps = _GAPS[:, None]
    efforts = gaps * np.repeat(_EFFORTS, len(_BOLDNESS))
    gains = 2 * np.tile(_BOLDNESS, len(_EFFORTS)) * np.sqrt(gaps * efforts)
    means, spreads = gains - gains**2 / (4 * efforts), gains / np.sqrt(2 * efforts)
    after = np.maximum((gaps - means)[..., None] - spreads[..., None] * _NORMAL, 0)
    chances = np.exp(-(_NORMAL**2) / 2)
    # Values are taken to be in proportion to the gap between two points, and beyond the ends.
    weights = after * chances / chances.sum()
    rows, down = _places(_GAPS, after)
    rows += len(_GAPS) * np.arange(efforts.size).reshape(*efforts.shape, 1)
    size = efforts.size * len(_GAPS)
    spread_out = np.bincount(rows.ravel(), (weights * (1 - down)).ravel(), size) + np.bincount(
        rows.ravel() + 1, (weights * down).ravel(), size
    )
    moves = spread_out.reshape(*efforts.shape, len(_GAPS)) / _GAPS
    # The first action is to do nothing.
    nothing = np.zeros((len(_GAPS), 1))
    stay = np.eye(len(_GAPS))[:, None]
    return np.hstack([nothing, efforts]), np.hstack([nothing, gains]), np.hstack([stay, moves])


def _places(grid: Floats, values: Floats) -> tuple[Counts, Floats]:
    """Return the point of a geometric grid below each value, and how far it is to the next."""
    places = np.log(values.clip(grid[0], grid[-1]) / grid[0]) / np.log(grid[1] / grid[0])
    below = np.minimum(places.astype(np.int64), len(grid) - 2)
    return below, places - below

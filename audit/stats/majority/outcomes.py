"""What one round may do to the score of each seat that has pools."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from audit.stats.majority.scores import PARTS
from audit.stats.majority.step import StakedRound
from audit.stats.probability.numerics import Counts, Floats

OUTCOMES = 512
NORMAL = np.array([NormalDist().inv_cdf((place + 0.5) / OUTCOMES) for place in range(OUTCOMES)])

_RIVALS = 3  # The closest claims are followed, and the weakest of the others.
_VALUES = 48  # That one count of ballots may take.
# Going through each class's quantiles in these strides covers their combinations evenly.
_LATTICE = np.array([1, 149, 113, 207, 81, 123])
_LEAST_KEPT = 1e-9

_Singles = NDArray[np.float32]


def log_kept(staked: Floats, rates: Floats) -> Floats:
    """Return what a unit adds to a score, given b·e, with the accounts as a further axis.

    That is ln(1 − β·e/t), less what its overstatement takes from V′ for the rest of the round.
    """
    lost = (staked / rates)[..., None] * PARTS
    rest = rates / -np.expm1(-rates) - 1
    kept: Floats = np.log(np.maximum(1 - lost, _LEAST_KEPT)) - lost * rest[..., None]
    return kept


def pool_outcomes(
    step: StakedRound,
    chancy: Counts,
    clean: Floats,
    slack: Floats,
    dice: np.random.Generator,
    misread: bool,
) -> _Singles:
    """Return these seats' scores, by account, seat and outcome.

    `clean` holds the scores if nothing is overstated. `slack` is V′ less the room of the cards
    that stay unread.
    """
    standing, seats = step.standing, step.standing.seats
    ballots, rooms = _classes(step, chancy, misread)
    rates, stakes = step.pool_rates[chancy], step.stakes[chancy]
    drawn = -np.expm1(-rates)
    overstatements = seats.pool_rooms[chancy, None] - rooms
    kept = log_kept(
        stakes[:, None] * overstatements * seats.pool_within[chancy, None], rates[:, None, None]
    )

    expected = ballots * drawn[:, None]
    means = clean[chancy, :, 0] + np.einsum("sj,sjc->sc", expected, kept[..., 0])
    spreads = np.sqrt(np.einsum("sj,sjc->sc", expected, kept[..., 0] ** 2))
    followed = _followed(seats.leads[chancy], means - 2 * spreads, standing.claims[chancy])
    rows = np.arange(len(chancy))[:, None]
    counts = _counts(ballots, drawn, dice)
    by_class = kept.transpose(0, 2, 3, 1)[rows, followed].astype(np.float32)
    scores = by_class.reshape(len(chancy), -1, ballots.shape[1]) @ counts
    scores = scores.reshape(*by_class.shape[:3], OUTCOMES)
    scores += clean[chancy][rows, followed].astype(np.float32)[..., None]
    lowest: _Singles = scores.min(axis=1).transpose(1, 0, 2)

    # A claim is certain once the room read in the pools makes up what its slack lacks.
    lacking = standing.in_pools[chancy, None] * seats.pool_rooms[chancy] - slack[chancy]
    for place in np.flatnonzero(drawn > 1 / 4):
        certain = (counts[place].T @ rooms[place] > lacking[place]).all(axis=1)
        lowest[:, place, certain] = np.inf
    return lowest


def _classes(step: StakedRound, chancy: Counts, misread: bool) -> tuple[Floats, Floats]:
    """Return each seat's ballots and their rooms: its main choices, the rest, and those lost."""
    standing, seats = step.standing, step.standing.seats
    pooled, choices = seats.pooled[chancy], seats.choices[chancy]
    total, lost = pooled.sum(axis=1, keepdims=True), 0.0
    if misread:
        others = (total - pooled) * choices / np.maximum(choices.sum(axis=1, keepdims=True) - 1, 1)
        pooled = pooled + standing.misread_rate * (others - pooled)
        lost = standing.lost_rate
    order = np.argsort(-pooled, axis=1, kind="stable")
    rows = np.arange(len(chancy))[:, None]
    pooled, rooms = pooled[rows, order] * (1 - lost), seats.choice_rooms[chancy][rows, order]
    main = _RIVALS + 1
    rest = pooled[:, main:].sum(axis=1, keepdims=True)
    rest_rooms = np.einsum("sj,sjc->sc", pooled[:, main:], rooms[:, main:])
    rest_rooms = (rest_rooms / np.maximum(rest, _LEAST_KEPT))[:, None]
    ballots, all_rooms = [pooled[:, :main], rest], [rooms[:, :main], rest_rooms]
    if lost:
        ballots.append(total * lost)
        all_rooms.append(np.zeros(rest_rooms.shape))
    return np.hstack(ballots), np.hstack(all_rooms)


def _followed(leads: Floats, low_scores: Floats, claims: NDArray[np.bool_]) -> Counts:
    closest = np.argsort(np.where(claims, leads, np.inf), axis=1, kind="stable")[:, :_RIVALS]
    others = low_scores.copy()
    np.put_along_axis(others, closest, np.inf, axis=1)
    return np.column_stack([closest, others.argmin(axis=1)])


def _counts(ballots: Floats, drawn: Floats, dice: np.random.Generator) -> _Singles:
    """Return the ballots drawn from each class: the quantiles of its binomial."""
    means = (ballots * drawn[:, None])[..., None]
    spreads = np.sqrt(means * (1 - drawn[:, None, None]))
    # Large counts go in strides. Each chance is the last one's, times the ratio between them.
    strides = np.maximum(10 * spreads / _VALUES, 1)
    values = np.maximum(np.rint(means - strides * _VALUES / 2), 0) + strides * np.arange(_VALUES)
    middles = values[..., :-1] + (strides - 1) / 2
    odds = (drawn / np.maximum(1 - drawn, _LEAST_KEPT))[:, None, None]
    ratios = np.maximum(ballots[..., None] - middles, 0) / (middles + 1) * odds
    logs = np.zeros(values.shape)
    logs[..., 1:] = (strides * np.log(np.maximum(ratios, _LEAST_KEPT**2))).cumsum(axis=2)
    below = np.exp(logs - logs.max(axis=2, keepdims=True)).cumsum(axis=2)
    ends = (below / below[..., -1:] * OUTCOMES + dice.random(means.shape)).astype(np.int64)
    repeats = np.diff(ends, axis=2, prepend=0).ravel()
    counts = np.repeat(values.astype(np.float32).ravel(), repeats).reshape(*ballots.shape, -1)
    points = dice.permuted(np.tile(np.arange(OUTCOMES), (len(counts), 1)), axis=1)[:, None]
    lattice = points * _LATTICE[: counts.shape[1], None] + dice.integers(OUTCOMES, size=means.shape)
    return np.take_along_axis(counts, lattice % OUTCOMES, axis=2)

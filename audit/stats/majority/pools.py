"""Choosing a round when some seats have pools, whose scores rise by chance.

At a level τ and a price for falling short of it, each seat chooses by itself, from policy.py.
The level and the price are those that reach the goal with the fewest ballots.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from audit.stats.comparison.position import Flags
from audit.stats.majority.costs import Costs
from audit.stats.majority.levels import Levelling
from audit.stats.majority.policy import Policy, look_up
from audit.stats.majority.standing import Standing
from audit.stats.majority.step import StakedRound, step_for
from audit.stats.probability.numerics import Floats

_LEVELS = np.geomspace(0.7, 5, 7)  # Times the level that would be best if nothing were chance.
_PRICES = np.geomspace(0.5, 400, 9)  # Times the cost of the dearest seat then raised.
_CLOSER = np.linspace(-2 / 3, 2 / 3, 5)  # Steps of one grid, for a closer look.
_LOOKS = 2
_LAST_PRICES = np.append(np.geomspace(0.85, 1.15, 16), np.geomspace(1.2, 3, 8))
_SURE = 3  # Standard deviations by which a claim that needs no gain should still make one.
_CAUTION = (2, 20)  # The least and the most by which the odds that a seat is wrong cut its stake.
_UNSEEN = 0.08  # The spread of what a plan leaves out, such as each seat's other claims.
_ENOUGH_TRUST = 0.7  # Luck takes many right seats part of the way down to this.
_GIVEN_UP = 0.97  # A claim that is expected to keep this much of its gap is left as it is.
_TINY = 1e-9


class Aim(NamedTuple):
    rounds: int
    level: float
    price: float
    ballots: float  # The mean, over all those rounds.


class _Outlook(NamedTuple):
    """Each is by level and price."""

    ballots: Floats
    surplus: Floats  # Of the sum of the d lowest scores over the goal, on average.
    spread: Floats


class PoolChooser:
    def __init__(
        self, standing: Standing, costs: Costs, playing: Flags, goal: float, start: Levelling
    ) -> None:
        self._standing, self._costs, self._goal = standing, costs, goal
        self._open, self._stuck = playing & standing.open, playing & ~standing.open
        self._trust = np.minimum(costs.trust / _ENOUGH_TRUST, 1)
        self._level = start.level
        self._price = float(costs.seats[playing][start.gains > 0].max())

    def aim(self, rounds: int, deviations: float) -> Aim:
        """Return the cheapest aim that passes the goal by so many standard deviations."""

        def solve(outlook: _Outlook) -> tuple[Floats, Floats]:
            surplus = outlook.surplus - deviations * outlook.spread
            return surplus, outlook.ballots

        return self._search(rounds, solve)

    def aim_with(self, size: int) -> Aim:
        """Return the aim that makes one round of this size the most likely to confirm."""

        def solve(outlook: _Outlook) -> tuple[Floats, Floats]:
            doubt = -outlook.surplus / outlook.spread
            return outlook.ballots - size, doubt

        return self._search(1, solve)

    def step(self, aim: Aim) -> StakedRound:
        standing, costs = self._standing, self._costs
        scores = np.where(self._open[:, None], standing.claim_scores, np.inf)
        gaps = np.maximum(aim.level - scores, 0)
        # There is no use in raising a seat's other claims past one that is left as it is.
        given_up = self._policy(aim, gaps).shortfall > _GIVEN_UP * gaps
        levels = np.minimum(np.where(given_up, scores, np.inf).min(axis=1), aim.level)
        gaps = np.maximum(levels[:, None] - scores, 0)
        policy = self._policy(aim, gaps)

        # Beside cards, a pool is worth more ballots and a lower stake.
        boldness = policy.gain / np.maximum(2 * policy.effort, _TINY)
        wanted = policy.effort * np.sqrt(costs.pools * (costs.pools + boldness**2 * costs.cards))
        from_pools = wanted.max(axis=1, keepdims=True)
        more = (from_pools / np.maximum(wanted, _TINY)) ** 0.25
        efforts = from_pools / np.maximum(costs.pools, _TINY)
        nearly_sure = np.minimum(2 * efforts - _SURE * np.sqrt(2 * efforts), gaps + aim.level)
        gains = np.where(costs.pools > 0, np.maximum(policy.gain * more, nearly_sure), gaps)
        stakes = gains / costs.leads / self._caution(aim)[:, None]
        return step_for(standing, stakes, from_pools[:, 0], costs.most_lost)

    def _caution(self, aim: Aim) -> Floats:
        """Return what to divide each seat's stakes by, because it may be wrong.

        A wrong seat's losses stay in the sum for good. Where ballots are cheap, it is better to
        read them for a small stake, and see first.
        """
        costs = self._costs
        cheapness = aim.price / np.maximum(2 * costs.claims.max(axis=1), _TINY)
        odds = (1 - costs.trust) / costs.trust * (self._standing.in_pools > 0)
        caution: Floats = 1 + np.minimum(odds, _CAUTION[1]) * cheapness.clip(*_CAUTION)
        return caution

    def _policy(self, aim: Aim, gaps: Floats) -> Policy:
        costs = self._costs
        return look_up(
            aim.rounds, gaps, _ratios(costs.pools, costs.claims, aim.price * self._trust[:, None])
        )

    def _search(self, rounds: int, solve: Callable[[_Outlook], tuple[Floats, Floats]]) -> Aim:
        """`solve` gives what rises with the price and must reach 0, and what is to be least."""
        levels, prices = self._level * _LEVELS, self._price * _PRICES
        for _ in range(_LOOKS):
            excess, losses = solve(self._outlook(rounds, levels, prices))
            excess = np.maximum.accumulate(excess, axis=1)
            reaching = np.flatnonzero(excess[:, -1] >= 0)
            at_zero = [np.interp(0, excess[row], losses[row]) for row in reaching]
            best = reaching[np.argmin(at_zero)] if at_zero else excess[:, -1].argmax()
            level, price = levels[best], np.exp(np.interp(0, excess[best], np.log(prices)))
            levels = level * (levels[1] / levels[0]) ** _CLOSER
            prices = price * (_PRICES[1] / _PRICES[0]) ** _CLOSER

        # A few seats may all turn at one price, so take one that is seen to be enough.
        prices = price * _LAST_PRICES
        outlook = self._outlook(rounds, np.array([level]), prices)
        enough = solve(outlook)[0][0] >= 0
        place = enough.argmax() if enough.any() else -1
        return Aim(rounds, level, prices[place], outlook.ballots[0, place])

    def _outlook(self, rounds: int, levels: Floats, prices: Floats) -> _Outlook:
        """Each seat is judged by the claim that is dearest to raise to the level."""
        standing, costs, seats = self._standing, self._costs, np.flatnonzero(self._open)
        gaps = np.maximum(levels[:, None, None] - standing.claim_scores[seats], 0)
        dearest = (gaps * costs.claims[seats]).argmax(axis=2)
        gaps = np.take_along_axis(gaps, dearest[..., None], axis=2).transpose(0, 2, 1)
        pools, whole = costs.pools[seats, dearest][:, None], costs.claims[seats, dearest][:, None]
        trust = self._trust[seats]
        worth = prices[:, None] * trust
        policy = look_up(rounds, gaps, _ratios(pools, whole, worth))
        chancy = pools > 0
        shortfall = np.where(chancy, policy.shortfall, gaps * (whole > worth))
        ballots = policy.all_effort * pools + (whole - pools) * np.maximum(gaps - shortfall, 0)
        variance = np.maximum(policy.squared_shortfall - shortfall**2, 0) * chancy
        shortfall += (gaps - shortfall) * (1 - trust)
        stuck = np.maximum(levels[:, None] - standing.seat_scores[self._stuck], 0).sum(axis=1)
        allowed = standing.spare * levels - self._goal - stuck
        return _Outlook(
            ballots.sum(axis=2),
            allowed[:, None] - shortfall.sum(axis=2),
            np.sqrt(variance.sum(axis=2) + _UNSEEN**2),
        )


def _ratios(pools: Floats, whole: Floats, prices: Floats) -> Floats:
    """Return ρ. What the cards cost for each 1 gained comes off the price."""
    left = prices - (whole - pools)
    return np.where(left > 0, pools / np.maximum(left, _TINY), np.inf)

"""What it costs to raise each claim's score, given what the sample says of its seat."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from audit.stats.majority.standing import Standing
from audit.stats.majority.step import MOST_LOST_IN_A_POOL
from audit.stats.probability.numerics import Floats

# The part of a claim's lead that the count may have made up.
_MADE_UP = np.array([0, 0.5, 1, 2])
# The chance of each but the first, beforehand. Small slips can only turn a close seat, so there it
# is higher: by 0.2 at a tie, falling by a factor of e for each half a point of margin. That
# matters only in pools: with records, the first wrong card gives a seat away.
_DOUBT, _CLOSE_DOUBT, _CLOSE = 0.0003, 0.2, 0.005
# The most that one card, as wrong as it can be, may take from an account.
_MOST_LOST = np.array([0.97, 0.9, 0.8, 0.65, 0.5, 0.35])
_LEAST_BELIEVED = 0.05  # Of a lead. A seat that looks wrong is then dear, but can still be staked.
_LEAST_RATE = 1e-4  # No count is taken to be so good that one error proves a seat wrong.
_TINY = 1e-9


@dataclass(frozen=True, kw_only=True)
class Costs:
    """Arrays are by seat, and then by claim. Costs are in ballots, for a gain of 1 in the score."""

    trust: Floats  # By seat: the chance that it is right.
    most_lost: Floats  # By seat.
    leads: Floats  # By claim, as believed.
    cards: Floats  # By claim: the cost if the seat had only its cards.
    pools: Floats  # By claim: the cost if it had only its pools, at the best stake.

    @cached_property
    def claims(self) -> Floats:
        costs: Floats = (np.sqrt(self.pools) + np.sqrt(self.pools + 4 * self.cards)) ** 2 / 4
        return costs

    @cached_property
    def seats(self) -> Floats:
        seats: Floats = self.claims.max(axis=1) / self.trust
        return seats


def find_costs(standing: Standing) -> Costs:
    seats = standing.seats
    leads = np.maximum(seats.leads, _TINY)
    card_room = np.einsum("sk,skc->sc", seats.cards, seats.card_rooms)
    pool_room = standing.in_pools[:, None] * seats.pool_rooms
    # The share of the room that is overstated, if the whole lead is made up.
    whole = np.minimum(leads / np.maximum(card_room + pool_room, _TINY), 1)
    polled = pool_room / np.maximum(card_room + pool_room, _TINY)
    doubts = _DOUBT + _CLOSE_DOUBT * np.exp(-whole / _CLOSE) * polled
    chances = _chances(standing, whole, doubts)
    overstated = chances @ _MADE_UP * whole + standing.lost_rate
    right = np.maximum(chances @ (_MADE_UP < 1), _TINY)
    if_right = chances @ (_MADE_UP * (_MADE_UP < 1)) / right * whole + standing.lost_rate

    # A misread card mostly loses its vote, which is half of the worst that it could do.
    misread = standing.misread_rate if seats.cards_over.any() else 0
    most_lost = _MOST_LOST[:, None, None]
    worst = overstated + misread / seats.choices.sum(axis=1, keepdims=True)
    loss = -(worst * np.log1p(-most_lost) + misread * np.log1p(-most_lost / 2)) / most_lost
    believed = leads - if_right * pool_room - loss * card_room
    pace = np.where(standing.claims, believed * most_lost / np.maximum(card_room, 1), np.inf)
    best = np.where(card_room.any(axis=1), pace.min(axis=2).argmax(axis=0), 0)
    believed = np.maximum(believed[best, np.arange(len(best))], _LEAST_BELIEVED * leads)

    # A card's tickets follow the claim for which it could hide the most.
    wants = (seats.card_rooms / believed[:, None]).max(axis=2)
    together = (seats.cards * wants).sum(axis=1) / _MOST_LOST[best]
    alone = card_room / believed
    pools = 2 * (standing.in_pools[:, None] * seats.pool_spreads / believed) ** 2
    # A pool that is nearly all the winner's is limited by its room, as cards are.
    by_room = np.maximum(pool_room / believed / MOST_LOST_IN_A_POOL - pools, 0)
    return Costs(
        trust=np.where(standing.claims, np.minimum(right, 1), 1).min(axis=1),
        most_lost=_MOST_LOST[best],
        leads=believed,
        cards=alone * (together / np.maximum(alone.max(axis=1), _TINY))[:, None] + by_room,
        pools=pools,
    )


def _chances(standing: Standing, whole: Floats, doubts: Floats) -> Floats:
    """Return, for each claim, how likely each of `_MADE_UP` is after the seat's sample."""
    seats = standing.seats
    rates = whole[..., None] * _MADE_UP + standing.lost_rate
    shifts = rates * seats.pool_rooms[..., None]
    surprise = shifts * (seats.pool_over[..., None] - seats.pool_read[:, None, None] * shifts / 2)
    prior = np.where(_MADE_UP > 0, doubts[..., None], 1 - 3 * doubts[..., None])
    logs = np.log(prior) + surprise / np.maximum(seats.pool_spreads[..., None] ** 2, _LEAST_RATE)
    if seats.cards_read.any():
        rates += max(standing.misread_rate, _LEAST_RATE)
        logs += seats.cards_over[..., None] * np.log(rates)
        logs -= seats.cards_read[:, None, None] * rates
    odds = np.exp(logs - logs.max(axis=2, keepdims=True))
    chances: Floats = odds / odds.sum(axis=2, keepdims=True)
    return chances

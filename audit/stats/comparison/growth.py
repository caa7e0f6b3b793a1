"""The tickets and the stake under which one claim's wealth grows fastest.

Any choice here is safe, and a poor one only costs ballots. With a stake β, the logarithm of an
account grows at each draw by about G/R, where

    G = β·V′ + Σ t·E[ln(1 − β·e/t)]     over the unread units

A pool's term is about −β²σ²/2t. The other units' terms are taken as 0 until an error is found or
expected.
"""

from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from audit.contests.claims import Claim
from audit.stats.comparison.risk import Wealth
from audit.stats.probability.numerics import Counts, Floats

_LEAST_TO_GAIN = 0.5  # In logarithms: an account at the limit still needs a cushion.
_CAUTIONS = np.geomspace(1, 32, 41)  # Tried: tickets over the fewest that the stake allows.
_EVENNESS = np.linspace(0.025, 1, 40)  # Tried: a losing card's tickets over a winning card's.
_STAKE_PARTS = np.geomspace(1, 1 / 64, 64)  # Tried: a stake over the largest allowed.


class Want(NamedTuple):
    """A unit wants max(base + per_room·u, per_spread·σ) tickets, on one scale for all claims."""

    base: float = 0
    per_room: float = 0
    per_spread: float = 0


class Slips(NamedTuple):
    """The ways in which cards are expected to differ from their records."""

    kinds: Counts  # For each way, a place among the claim's kinds.
    cards: Floats  # How many cards are expected to differ in this way.
    overstatements: Floats


@dataclass(frozen=True, kw_only=True)
class Growth:
    """One claim and its unread units. Each array has an entry for each kind of unit."""

    claim: Claim
    wealth: Wealth
    limit: float
    most_lost: float  # c: the largest part of an account that one unit may take.
    counts: Floats
    rooms: Floats
    spreads: Floats
    slips: Slips | None  # None while no errors are allowed for.

    @cached_property
    def lead(self) -> float:
        return float(self.wealth.lead)

    def wants(self, want: Want) -> Floats:
        return np.maximum(want.base + want.per_room * self.rooms, want.per_spread * self.spreads)

    def best_want(self) -> Want:
        if self.slips is not None:
            return self._learned_want(self.slips)
        recorded = self._recorded @ self.rooms / self.most_lost
        per_spread, growth = self._with_pools(np.array(self.lead), np.array(recorded))
        return Want(0, float(1 / self.most_lost / growth), float(per_spread / growth))

    def largest_stake(self, tickets: Floats) -> float:
        """Return the largest stake that these tickets, for each kind, allow."""
        at_risk = (self.rooms > 0) & (self.counts > 0)
        return self.most_lost * float(np.min(tickets[at_risk] / self.rooms[at_risk]))

    def best_stake(self, tickets: Floats) -> float:
        largest = self.largest_stake(tickets)
        noise = float(self.counts @ (self.spreads**2 / tickets))
        if self.slips is None:
            return min(largest, self.lead / noise) if noise else largest
        stakes = largest * _STAKE_PARTS
        staked = np.outer([account.part for account in self.wealth.accounts], stakes)
        own, slips = _gathered(self.slips, tickets)
        held = own / staked[..., None]
        growth = staked * (self.lead + _slips_cost(slips, held)) - staked**2 * noise / 2
        pace = (growth / self._to_gain[:, None]).max(axis=0)
        return float(stakes[pace.argmax()])

    def _learned_want(self, slips: Slips) -> Want:
        """Try tickets of many shapes, each for a stake of 1, and keep the one that ends soonest.

        Evener tickets let the losing side's misread cards pay for the winning side's.
        """
        full_room = self.claim.share.denominator
        caution, evenness = (each.ravel() for each in np.meshgrid(_CAUTIONS, _EVENNESS))
        top = caution * full_room / self.most_lost
        base, per_room = top * evenness, top * (1 - evenness) / full_room
        rooms, slips = _gathered(slips, self.rooms)
        lead = self.lead + _slips_cost(slips, base[:, None] + per_room[:, None] * rooms)
        if lead.max() <= 0:
            # The errors seem to outweigh the lead. Equal tickets show soonest whether they do.
            return Want(base=full_room / self.most_lost / self.lead)
        caution, base, per_room, lead = (each[lead > 0] for each in (caution, base, per_room, lead))
        recorded = base * self._recorded.sum() + per_room * (self._recorded @ self.rooms)
        per_spread, growth = self._with_pools(lead, recorded)
        total = recorded + per_spread * (self.counts @ self.spreads)
        # An account that stakes a part of the whole needs tickets for the whole.
        able = np.outer(caution, [account.part for account in self.wealth.accounts]) >= 1
        to_gain = np.where(able, self._to_gain, np.inf).min(axis=1)
        best = (to_gain * total / growth).argmin()
        return Want(*(float(each[best] / growth[best]) for each in (base, per_room, per_spread)))

    def _with_pools(self, lead: Floats, recorded: Floats) -> tuple[Floats, Floats]:
        """Return the pools' best tickets for each unit of σ, and G, beside the others' tickets."""
        spread = float(self.counts @ self.spreads)
        per_spread = (spread + np.sqrt(spread**2 + 2 * recorded * lead)) / (2 * lead)
        return per_spread, lead - spread / per_spread / 2

    @cached_property
    def _recorded(self) -> Floats:
        return np.where(self.spreads > 0, 0, self.counts)

    @cached_property
    def _to_gain(self) -> Floats:
        """For each account, the logarithm of the growth with which it would confirm the claim."""
        target = -log(self.limit)
        return np.array([max(target - each, _LEAST_TO_GAIN) for each in self.wealth.log_balances])


def _gathered(slips: Slips, by_kind: Floats) -> tuple[Floats, Slips]:
    """Merge the slips of one size whose kinds have the same value, and return those values too."""
    pairs = np.column_stack([by_kind[slips.kinds], slips.overstatements])
    _, first, same = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
    same = same.ravel()
    cards = np.bincount(same, slips.cards).astype(np.float64)
    merged = Slips(slips.kinds[first], cards, slips.overstatements[first])
    return by_kind[merged.kinds], merged


def _slips_cost(slips: Slips, held: Floats) -> Floats:
    """Return Σ t·E[ln(1 − e/t)] for a stake of 1, given t for each slip along the last axis."""
    cost: Floats = (held * np.log1p(-slips.overstatements / held)) @ slips.cards
    return cost

"""Choosing a round's tickets and stakes. Cards get tickets by what they could hide."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from math import ceil, log

import numpy as np

from audit.advice import Field
from audit.errors import AuditError
from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.growth import Growth, Slips, Want
from audit.stats.comparison.kinds import Card, Outside, Pool
from audit.stats.comparison.lottery import Bet, Lottery
from audit.stats.comparison.misreading import (
    DEFAULT_ERROR_RATE,
    ballot_scores,
    error_rates,
    reading_chances,
    readings,
)
from audit.stats.comparison.risk import KAPLAN_MARKOV, WEIGHTED
from audit.stats.comparison.sampler import tickets_by_kind
from audit.stats.comparison.units import Units
from audit.stats.probability.numerics import Floats

_MOST_LOST_TO_A_CARD = 0.97  # Of an account, to one card that is as wrong as it can be.
_INFLATION = Fraction("1.03905")  # Kaplan–Markov's γ, as in Colorado's rules.
_FEWEST_TICKETS = 1000  # Enough that rounding to whole tickets costs nothing.
# Every unit can be drawn: none holds less than the mean divided by this.
_MEAN_OVER_LEAST = {WEIGHTED: 20, KAPLAN_MARKOV: 1000}
_HEAD_START = 1.4
_SIX_DIGITS = Context(prec=6, rounding=ROUND_DOWN)
_HAIR = 1e-9  # More than any error in the floats from which a stake is worked out.

_Claims = dict[tuple[int, int], Growth]  # By the contest's place, and the claim's.


def choose_lottery(
    units: Units,
    comparisons: Sequence[Comparison],
    *,
    targets: Collection[int],
    observed: Collection[int] = (),
    read: Collection[int] = (),
    error_rate: float = DEFAULT_ERROR_RATE,
) -> Lottery:
    """Return the next round's lottery. The open targets set the tickets.

    The round also reads the observed contests, which stake what those tickets allow. Contests are
    given by their places in `comparisons`, and `read` holds the units of earlier rounds.
    """
    method = comparisons[0].method
    places = sorted({*targets, *observed})
    if method == KAPLAN_MARKOV:
        _refuse_pools(units, comparisons, places)
        if not units.whole_batches:
            return _equal_tickets(units, comparisons, places, read)
    claims: _Claims = {}
    for place in places:
        claims |= _open_claims(units, place, comparisons[place], read, error_rate)
    wants = {key: growth.best_want() for key, growth in claims.items() if key[0] in targets}
    unread = units.size - len(read)
    bets = _scaled(units, claims, wants, _FEWEST_TICKETS * _MEAN_OVER_LEAST[method] * unread)

    contests = [comparison.contest for comparison in comparisons]
    by_kind = tickets_by_kind(units, contests, Lottery(1, _arranged(comparisons, bets), 0))
    levels, ranks = units.largest(by_kind)
    counts = units.count_by(ranks, len(levels), read)
    mean = levels @ counts / max(unread, 1)
    least = max(ceil(mean / _MEAN_OVER_LEAST[method]), _FEWEST_TICKETS)
    levels = np.maximum(levels, least)

    # No stake asks for more than the unread units hold, so the stakes leave the total as it is.
    fewest = {
        place: np.maximum(levels[lowest], by_kind[place])
        for place, lowest in zip(places, units.lowest_ranks(places, ranks), strict=True)
    }
    for key, growth in claims.items():
        stake = growth.best_stake(fewest[key[0]].astype(np.float64))
        bets[key] = replace(bets.get(key, Bet()), stake=_rounded_down(stake))
    return Lottery(least, _arranged(comparisons, bets), int(levels @ counts))


def _open_claims(
    units: Units, place: int, comparison: Comparison, read: Collection[int], error_rate: float
) -> _Claims:
    """Return a contest's claims that a bet can still help."""
    contest, reported = comparison.contest, units.contests[place]
    kinds = reported.kinds
    taken = np.bincount(reported.codes[units.runs_of(read)], minlength=len(kinds))
    counts = np.array(units.counts(place), dtype=np.float64) - taken
    rates = error_rates(comparison, error_rate)
    cards = {code: kind.votes for code, kind in enumerate(kinds) if isinstance(kind, Card)}
    learning = bool(cards) and (rates.found_any or _expects_errors(comparison, error_rate))
    if learning:
        expected = reading_chances(contest, rates, list(cards.values())) * counts[list(cards), None]
        as_recorded = ballot_scores(contest.claims, list(cards.values()))
        as_read = ballot_scores(contest.claims, readings(contest))
    claims: _Claims = {}
    for number, (claim, wealth) in enumerate(zip(contest.claims, comparison.wealths, strict=True)):
        if wealth.certain or wealth.lead <= 0:
            continue
        slips = None
        if learning:
            overstatements = as_recorded[:, [number]] - as_read[:, number]
            slips = _slips(list(cards), expected, overstatements)
        scores = reported.alike.under(claim)
        claims[place, number] = Growth(
            claim=claim,
            wealth=wealth,
            limit=comparison.limit,
            most_lost=1 if units.whole_batches else _MOST_LOST_TO_A_CARD,
            counts=counts,
            rooms=scores.room_by_kind(),
            spreads=scores.spread_by_kind(),
            slips=slips,
        )
    return claims


def _expects_errors(comparison: Comparison, error_rate: float) -> bool:
    """Whether the official expects more errors than usual, and enough for a sample to meet one.

    A sample that will probably meet none ends sooner if it is staked as if there were none.
    """
    closeness = [each.unread_room / each.lead for each in comparison.wealths if each.lead > 0]
    draws = -log(comparison.limit) * float(max(closeness, default=0))
    return error_rate > DEFAULT_ERROR_RATE and error_rate * draws >= 1


def _slips(codes: list[int], expected: Floats, overstatements: Floats) -> Slips:
    """Add up the cards expected to differ, given for each kind and each way of reading it."""
    sizes = np.unique(overstatements)
    cards = np.array([(expected * (overstatements == size)).sum(axis=1) for size in sizes])
    by_size, rows = np.nonzero(cards * sizes[:, None])
    return Slips(np.array(codes)[rows], cards[by_size, rows], sizes[by_size])


def _scaled(
    units: Units, claims: _Claims, wants: dict[tuple[int, int], Want], total: int
) -> dict[tuple[int, int], Bet]:
    """Turn wants into tickets, so that the neediest claim alone hands out this total."""
    neediest = 0.0
    for key, want in wants.items():
        inside = [not isinstance(kind, Outside) for kind in units.contests[key[0]].kinds]
        neediest = max(neediest, float(claims[key].wants(want) * inside @ claims[key].counts))
    bets = {}
    for key, want in wants.items():
        scale = total / neediest
        scale *= _head_start(claims[key], scale * want.per_room)
        bets[key] = Bet(Fraction(0), *(_rounded_down(part * scale) for part in want))
    return bets


def _head_start(growth: Growth, per_room: float) -> float:
    """Return how many times its share of the tickets a claim gets.

    With pools, the close claims often finish early. The claim against write-ins costs little, so
    it gets enough not to keep them waiting, unless the least number of tickets gives it that.
    """
    cheap = growth.claim.against_write_ins and growth.spreads.any()
    return _HEAD_START if cheap and _HEAD_START * per_room > _FEWEST_TICKETS else 1


def _equal_tickets(
    units: Units, comparisons: Sequence[Comparison], places: Sequence[int], read: Collection[int]
) -> Lottery:
    bets = {
        (place, number): Bet(stake=1 / (_INFLATION * claim.share.denominator))
        for place in places
        for number, claim in enumerate(comparisons[place].contest.claims)
    }
    return Lottery(1, _arranged(comparisons, bets), units.size - len(read))


def _refuse_pools(units: Units, comparisons: Sequence[Comparison], places: Sequence[int]) -> None:
    for place in places:
        if any(isinstance(kind, Pool) for kind in units.contests[place].kinds):
            raise AuditError(
                f"Some ballots in {comparisons[place].contest.name} are known only by their "
                f"totals, and the {KAPLAN_MARKOV} method needs a record of each one.",
                "Use ",
                Field.METHOD(WEIGHTED),
                ".",
            )


def _arranged(
    comparisons: Sequence[Comparison], bets: dict[tuple[int, int], Bet]
) -> tuple[tuple[Bet, ...], ...]:
    return tuple(
        tuple(bets.get((place, number), Bet()) for number in range(len(each.contest.claims)))
        for place, each in enumerate(comparisons)
    )


def _rounded_down(value: float) -> Fraction:
    return Fraction(_SIX_DIGITS.create_decimal_from_float(value * (1 - _HAIR)))

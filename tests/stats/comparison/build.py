"""Short ways to write units, and an audit that runs on ballots whose truth is known."""

from dataclasses import replace

import numpy as np

from audit.contests.contest import NO_VOTE, NOT_FOUND
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.comparison import ComparedRound, Comparison, DrawnUnit
from audit.stats.comparison.kinds import (
    BatchRead,
    Card,
    CardRead,
    Pool,
    WholeBatch,
    frozen_totals,
)
from audit.stats.comparison.planning import ComparisonPlanner
from audit.stats.comparison.risk import WEIGHTED
from audit.stats.comparison.stock import ticket_groups
from audit.stats.comparison.units import ContestUnits, Units
from tests.stats.build import contest, name

LIMIT = 0.05


def card(votes=""):
    return Card(frozenset(votes))


def paper(votes=""):
    """paper("A"), paper() for no vote, and paper("?") for a card that is not found."""
    return CardRead(NOT_FOUND if votes == "?" else frozenset(votes))


def pool(ballots, **totals):
    return Pool(frozen_totals(totals), ballots)


def batch(ballots, **totals):
    return WholeBatch(frozen_totals(totals), ballots)


def count(ballots, undecided=0, mixed_with=(), **totals):
    return BatchRead(frozen_totals(totals), ballots, undecided, mixed_with)


def in_runs(*runs, undrawn=0):
    """in_runs((card("A"), 30), (card("B"), 20)): one contest."""
    kinds = list(dict.fromkeys(kind for kind, _ in runs))
    places = {kind: place for place, kind in enumerate(kinds)}
    codes = np.array([places[kind] for kind, _ in runs])
    return Units([ContestUnits(kinds, codes, undrawn)], np.array([length for _, length in runs]))


def one_by_one(*columns):
    """Each column lists one contest's kind for every unit."""
    return Units([in_runs(*((kind, 1) for kind in column)).contests[0] for column in columns])


def sorted_bundles(*votes, no_vote=0):
    runs = [(card([name(place)]), total) for place, total in enumerate(votes)]
    return contest(sum(votes) + no_vote, *votes), in_runs(*runs, (Card(NO_VOTE), no_vote))


def begin(race, units, place=0, method=WEIGHTED, limit=LIMIT):
    return Comparison(race, method, limit, units.leads(place, race.claims))


def first_round(race, units, method=WEIGHTED, limit=LIMIT):
    comparison = begin(race, units, 0, method, limit)
    return comparison, choose_lottery(units, [comparison], targets=[0])


def after(comparison, lottery, found, place=0):
    """Close a round that drew these pairs of a kind and a reading."""
    draws = [
        DrawnUnit(lottery.tickets_in(place, comparison.contest, kind), kind, read)
        for kind, read in found
    ]
    closed = ComparedRound(lottery.unread_tickets, lottery.stakes(place), draws)
    return replace(comparison, rounds=(*comparison.rounds, closed))


def planner(comparison, units, lottery=None, read=(), error_rate=0.001):
    lottery = lottery or choose_lottery(units, [comparison], targets=[0], read=read)
    groups = ticket_groups(units, [comparison.contest], lottery, 0, read)
    return ComparisonPlanner(comparison, lottery.stakes(0), groups, error_rate)

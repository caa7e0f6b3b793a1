"""The unread units of one contest as a plan sees them: a few classes, each of like units."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import prod
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from audit.contests.claims import Claim, Side
from audit.contests.contest import NO_VOTE, NOT_FOUND, Contest, Votes
from audit.stats.comparison.alike import AlikeKinds
from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.kinds import Card, CardRead, Outside, Pool, UnitKind, WholeBatch
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.misreading import ErrorRates, ballot_scores, reading_chances, readings
from audit.stats.comparison.sampler import ranked_tickets
from audit.stats.comparison.scores import floor_score
from audit.stats.comparison.units import Units
from audit.stats.probability.numerics import Counts, Floats

_MOST_CLASSES = 64
_WIDTHS = np.geomspace(0.01, 100, 42)  # Of the bands within which units are taken to be alike.
# A batch's miscount is taken to be one of these many standard deviations, with equal chances.
_MISCOUNTS = np.array([NormalDist().inv_cdf((place + 0.5) / 12) for place in range(12)])


class TicketGroup(NamedTuple):
    """Unread units that are alike in one contest, and hold the same tickets."""

    kind: UnitKind
    tickets: int
    units: int


def ticket_groups(
    units: Units,
    contests: Sequence[Contest],
    lottery: Lottery,
    place: int,
    read: Collection[int] = (),
) -> tuple[TicketGroup, ...]:
    """Return all that a plan for one contest needs to know of the units."""
    levels, ranks = ranked_tickets(units, contests, lottery)
    codes, found, counts = units.joint_counts(place, ranks, len(levels), read)
    kinds = [units.contests[place].kinds[code] for code in codes]
    return tuple(map(TicketGroup, kinds, levels[found].tolist(), counts.tolist()))


class Stock(NamedTuple):
    """Each array has a row for each class. Where there is one for each claim, those come last."""

    counts: Counts
    tickets: Floats
    own: Floats  # 1 inside the contest, and 0 outside.
    rooms: Floats
    overstatements: Floats  # If the records are right. Only a pool's cards have any.
    slip_chances: Floats  # Of each way in which the unit may be misread.
    slips: Floats  # What each of those ways adds to the overstatements.


class _Part(NamedTuple):
    """Those units of a group that hold the same votes, if the records are right."""

    group: int  # Its place among the groups.
    votes: Votes
    units: float


def take_stock(
    comparison: Comparison,
    claims: Sequence[Claim],
    groups: Sequence[TicketGroup],
    rates: ErrorRates,
) -> Stock:
    contest = comparison.contest
    parts = list(_parts(comparison, claims, groups))
    kinds = [group.kind for group in groups]
    patterns = {votes: place for place, votes in enumerate(dict.fromkeys(p.votes for p in parts))}
    pattern = np.array([patterns[part.votes] for part in parts])
    of_group = np.array([part.group for part in parts])
    alike = AlikeKinds(kinds)
    own = np.array([not isinstance(kind, Outside) for kind in kinds], dtype=np.float64)[of_group]
    rooms = np.column_stack([alike.under(claim).room_by_kind() for claim in claims])[of_group]
    scores = ballot_scores(claims, list(patterns))[pattern]
    pooled = np.array([isinstance(kind, Pool) for kind in kinds])[of_group]
    reported = rooms + [floor_score(claim) for claim in claims]
    if any(isinstance(kind, WholeBatch) for kind in kinds):
        batches = [kinds[part.group] for part in parts]
        slip_chances, slips = _miscounts(contest, claims, batches, rooms, rates)
    else:
        by_reading = reading_chances(contest, rates, list(patterns))
        different, same = _like_rows(ballot_scores(claims, readings(contest)))
        chances = by_reading @ (same[:, None] == np.arange(len(different)))
        recorded = np.array([isinstance(kind, Card | Pool) for kind in kinds])[of_group]
        slip_chances, slips = chances[pattern] * recorded[:, None], scores[:, None] - different
    stock = Stock(
        counts=np.array([part.units for part in parts]),
        tickets=np.array([group.tickets for group in groups], dtype=np.float64)[of_group],
        own=own,
        rooms=rooms,
        overstatements=(reported - scores) * pooled[:, None],
        slip_chances=slip_chances,
        slips=slips,
    )
    if len(parts) > _MOST_CLASSES:
        ranges = [claim.share.denominator for claim in claims]
        stock = _merged(stock, np.column_stack([own, pooled, scores]), ranges)
    # Rounding the running total keeps the number of units, where a pool splits unevenly.
    whole = np.diff(np.rint(np.cumsum(stock.counts)), prepend=0).astype(np.int64)
    return stock._replace(counts=whole)


def _parts(
    comparison: Comparison, claims: Sequence[Claim], groups: Sequence[TicketGroup]
) -> Iterator[_Part]:
    read: dict[Pool, list[Votes]] = {}
    for _, kind, paper in comparison.draws:
        if isinstance(kind, Pool) and isinstance(paper, CardRead):
            read.setdefault(kind, []).append(paper.votes)
    unread: Counter[UnitKind] = Counter()
    for group in groups:
        unread[group.kind] += group.units
    for place, group in enumerate(groups):
        match group.kind:
            case Card(votes=votes):
                yield _Part(place, votes, group.units)
            case Pool() as pool:
                shares = _unread_shares(pool, unread[pool], read.get(pool, []))
                for votes, share in _ballots(comparison.contest, claims, shares):
                    if share > 0:
                        yield _Part(place, votes, group.units * share)
            case _:
                yield _Part(place, NOT_FOUND, group.units)


def _unread_shares(pool: Pool, unread: int, read: Sequence[Votes]) -> dict[str, float]:
    """Return each name's share of a pool's unread cards, if its totals are right."""
    seen = Counter(name for votes in read for name in votes)
    # Cards that were not found took their share of the votes with them.
    holding = unread + read.count(NOT_FOUND)
    pools = (unread + len(read)) / pool.ballots  # Pools with equal totals are of one kind.
    return {
        name: min(max(votes * pools - seen[name], 0) / holding, 1) for name, votes in pool.totals
    }


def _ballots(
    contest: Contest, claims: Sequence[Claim], shares: dict[str, float]
) -> Iterator[tuple[Votes, float]]:
    """Return the ballots that make up these shares. Several votes are taken as independent."""
    if contest.votes_allowed == 1:
        total = max(sum(shares.values()), 1)
        yield from ((frozenset({name}), share / total) for name, share in shares.items())
        yield NO_VOTE, 1 - sum(shares.values()) / total
        return
    names = [
        name
        for name in shares
        if any(claim.side(frozenset({name})) is not Side.NEITHER for claim in claims)
    ]
    for marked in product((True, False), repeat=len(names)):
        marks = dict(zip(names, marked, strict=True))
        chance = prod(shares[name] if marks[name] else 1 - shares[name] for name in names)
        yield frozenset(name for name in names if marks[name]), chance


def _miscounts(
    contest: Contest,
    claims: Sequence[Claim],
    kinds: Sequence[UnitKind],
    rooms: Floats,
    rates: ErrorRates,
) -> tuple[Floats, Floats]:
    """Return chances and overstatements for batches, whose many small errors add up normally."""
    ballots = np.zeros((len(kinds), len(contest.names) + 1))
    for row, kind in zip(ballots, kinds, strict=True):
        if isinstance(kind, WholeBatch):
            totals = dict(kind.totals)
            votes = [totals.get(name, 0) for name in contest.names]
            row[:] = *votes, max(kind.ballots - sum(votes), 0)
    chances = reading_chances(contest, rates, readings(contest)[:-1])[..., None]
    scores = ballot_scores(claims, readings(contest))
    changes = scores[:-1, None] - scores
    mean = ballots @ (chances * changes).sum(axis=1)
    spread = np.sqrt(ballots @ (chances * changes**2).sum(axis=1))
    slips = np.clip(mean[:, None] + spread[:, None] * _MISCOUNTS[:, None], 0, rooms[:, None])
    return np.full(slips.shape[:2], 1 / len(_MISCOUNTS)), slips


def _merged(stock: Stock, must_match: Floats, ranges: Sequence[int]) -> Stock:
    """Replace nearly equal classes by their mean, which keeps the total of every column."""
    features = np.column_stack([np.log(stock.tickets) / 2, stock.overstatements / ranges])
    features -= features.min(axis=0)

    def classes(width: float) -> Counts:
        return _like_rows(np.column_stack([must_match, np.floor(features / width)]))[1]

    narrowest = bisect_left(_WIDTHS[:-1], True, key=lambda w: classes(w).max() < _MOST_CLASSES)
    same = classes(_WIDTHS[narrowest])
    counts = np.bincount(same, stock.counts)
    weights = (same == np.arange(len(counts))[:, None]) * stock.counts / counts[:, None]
    return Stock(counts, *(np.tensordot(weights, column, 1) for column in stock[1:]))


def _like_rows(table: Floats) -> tuple[Floats, Counts]:
    """Return a table's different rows, and each row's place among them."""
    order = np.lexsort(table.T)
    is_new = np.append(True, np.diff(table[order], axis=0).any(axis=1))
    same = np.empty(len(table), dtype=np.int64)
    same[order] = np.cumsum(is_new) - 1
    return table[order[is_new]], same

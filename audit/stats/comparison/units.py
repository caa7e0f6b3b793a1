"""All the units of a set of ballots, in manifest order, with what was reported of each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from audit.contests.claims import Claim
from audit.stats.comparison.alike import AlikeKinds
from audit.stats.comparison.kinds import Card, Outside, UnitKind, Unrecorded, WholeBatch
from audit.stats.comparison.risk import Lead
from audit.stats.comparison.scores import floor_score
from audit.stats.probability.numerics import Counts

Codes = NDArray[np.integer[Any]]

_CHUNK = 1 << 16  # Runs handled at a time: few enough to stay in the processor's cache.
_SEARCHED = 1 << 17  # Runs with the fewest tickets, which limit the stakes.


@dataclass(frozen=True, eq=False)
class ContestUnits:
    kinds: Sequence[UnitKind]
    codes: Codes  # For each run of units, its kind's place in `kinds`.
    undrawn: int = 0  # Ballots that are reported at the floor and never drawn.

    @cached_property
    def alike(self) -> AlikeKinds:
        return AlikeKinds(self.kinds)


class Units:
    """Units are numbered from 1. A run is a row of units that are alike in every contest.

    `lengths` gives the units in each run. Without it, each run is one unit.
    """

    def __init__(self, contests: Sequence[ContestUnits], lengths: Codes | None = None) -> None:
        self.contests = tuple(contests)
        self.lengths = None if lengths is None else np.asarray(lengths, dtype=np.int64)
        self.runs = len(contests[0].codes if lengths is None else lengths)
        if any(len(contest.codes) != self.runs for contest in contests):
            raise ValueError(f"every contest needs a code for each of the {self.runs} runs")
        self.size = self.runs if self.lengths is None else int(self.lengths.sum())
        self._counts: dict[int, list[int]] = {}

    @cached_property
    def whole_batches(self) -> bool:
        return any(isinstance(kind, WholeBatch) for each in self.contests for kind in each.kinds)

    def counts(self, place: int) -> list[int]:
        """Return the number of units of each of one contest's kinds."""
        if place not in self._counts:
            contest = self.contests[place]
            self._counts[place] = self.count_by(contest.codes, len(contest.kinds)).tolist()
        return self._counts[place]

    def count_by(self, codes: Codes, different: int, read: Collection[int] = ()) -> Counts:
        """Return the unread units that have each code, given a code for each run."""
        counts = np.zeros(different, dtype=np.int64)
        step = max(_CHUNK, different)
        for start in range(0, self.runs, step):
            part = slice(start, start + step)
            lengths = None if self.lengths is None else self.lengths[part]
            counts += np.bincount(codes[part], lengths, different).astype(np.int64)
        return counts - np.bincount(codes[self.runs_of(read)], minlength=different)

    def runs_of(self, numbers: Collection[int]) -> Counts:
        wanted = np.fromiter(numbers, dtype=np.int64, count=len(numbers))
        if np.any((wanted < 1) | (wanted > self.size)):
            raise ValueError(f"units are numbered from 1 to {self.size}")
        return wanted - 1 if self.lengths is None else np.searchsorted(self._ends, wanted)

    def first_units(self, runs: Counts) -> Counts:
        return runs + 1 if self.lengths is None else self._ends[runs] - self.lengths[runs] + 1

    def kinds_of(self, number: int) -> tuple[UnitKind, ...]:
        """Return one unit's kind in each contest."""
        run = self.runs_of([number])[0]
        return tuple(contest.kinds[contest.codes[run]] for contest in self.contests)

    def leads(self, place: int, claims: Sequence[Claim]) -> tuple[Lead, ...]:
        contest = self.contests[place]
        leads = []
        for claim in claims:
            lead, room = contest.alike.under(claim).added_up(self.counts(place))
            leads.append(Lead(lead + contest.undrawn * floor_score(claim), room))
        return tuple(leads)

    def recorded_for(self, place: int, name: str) -> int:
        """Return the cards whose own record has a vote for this candidate."""
        counted = zip(self.contests[place].kinds, self.counts(place), strict=True)
        return sum(n for kind, n in counted if isinstance(kind, Card) and name in kind.votes)

    def with_card_count(self, place: int, cards: int) -> "Units":
        """Return the units as they stand given an independent count of a contest's cards.

        Records that lack the contest leave it. Counted cards that nothing accounts for are
        reported at the floor.
        """
        contest = self.contests[place]
        kinds = [_under_a_count(kind) for kind in contest.kinds]
        counted = zip(kinds, self.counts(place), strict=True)
        placed = sum(
            n for kind, n in counted if isinstance(kind, Card | Unrecorded) and kind.counted
        )
        contests = list(self.contests)
        contests[place] = ContestUnits(kinds, contest.codes, max(contest.undrawn, cards - placed))
        return Units(contests, self.lengths)

    def largest(self, values: Sequence[NDArray[Any]]) -> tuple[NDArray[Any], Codes]:
        """Give each run the largest of its kinds' values, from one array for each contest.

        Return the different values in rising order, and each run's place among them.
        """
        levels = np.unique(np.concatenate(values))
        small = np.min_scalar_type(len(levels))
        tables = [np.searchsorted(levels, each).astype(small) for each in values]
        lowest = max(table.min() for table in tables)
        raising = [
            (table, contest.codes)
            for table, contest in zip(tables, self.contests, strict=True)
            if table.max() > lowest
        ]
        ranks = np.full(self.runs, lowest, dtype=small)
        for start in range(0, self.runs, _CHUNK):
            part = ranks[start : start + _CHUNK]
            for table, codes in raising:
                np.maximum(part, table.take(codes[start : start + _CHUNK]), out=part)
        return levels, ranks

    def lowest_ranks(self, places: Sequence[int], ranks: Codes) -> list[Codes]:
        """Return, for each kind in each of these contests, a rank that none of its runs is below.

        Only the lowest runs are searched. The other runs rank at least as high as any of those.
        """
        lowest = np.argsort(ranks, kind="stable")[:_SEARCHED]
        found = []
        for contest in (self.contests[place] for place in places):
            by_kind = np.full(len(contest.kinds), ranks[lowest[-1]])
            np.minimum.at(by_kind, contest.codes[lowest], ranks[lowest])
            found.append(by_kind)
        return found

    def joint_counts(
        self, place: int, ranks: Codes, levels: int, read: Collection[int] = ()
    ) -> tuple[Counts, Counts, Counts]:
        """Return the kinds and ranks that occur together in unread units, and in how many."""
        contest = self.contests[place]
        pairs = len(contest.kinds) * levels
        codes = contest.codes.astype(np.min_scalar_type(-pairs - 1)) * levels + ranks
        if pairs <= _CHUNK:
            found = np.arange(pairs)
        else:
            found, codes = np.unique(codes, return_inverse=True)
        counts = self.count_by(codes, len(found), read)
        kinds, found_ranks = np.divmod(found[counts > 0], levels)
        return kinds, found_ranks, counts[counts > 0]

    @cached_property
    def _ends(self) -> Counts:
        assert self.lengths is not None
        return np.cumsum(self.lengths)


def _under_a_count(kind: UnitKind) -> UnitKind:
    match kind:
        case Card(lacks_contest=True):
            return Outside()
        case Card() | Unrecorded(ballots=1):
            return replace(kind, counted=True)
    return kind

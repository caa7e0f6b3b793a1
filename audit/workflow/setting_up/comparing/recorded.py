"""What the count said of every unit, in one contest."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.contests.contest import NOT_FOUND, WRITE_IN, Contest
from audit.contests.marks import BLANK
from audit.contests.words import means_anything, parse_marks
from audit.errors import AuditError
from audit.evidence.secrecy import SMALL_BATCH
from audit.readers.batch_totals import BatchTotals, ContestTotals
from audit.readers.results.labels import VOTES, Kind, kind_of
from audit.stats.comparison.kinds import (
    Card,
    Outside,
    Pool,
    UnitKind,
    Unrecorded,
    WholeBatch,
    frozen_totals,
    leftover,
)
from audit.stats.comparison.units import Codes, ContestUnits
from audit.workflow.setting_up.comparing.matching import card_of, match_choices, record_cards
from audit.workflow.setting_up.comparing.places import ELSEWHERE, NOWHERE, RecordPlaces, label_of
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.request import ContestChoice
from audit.workflow.setting_up.sets import outside_its_areas

_REST = 0  # The code of the ballots of which the count says nothing by themselves.


class _Cards(NamedTuple):
    marks: Codes  # For each record.
    kinds: list[int]  # For each of those marks, the code of its kind.


class ContestCount:
    """It starts with nothing known of any ballot, and takes each kind of evidence in turn."""

    def __init__(
        self,
        contest: Contest,
        manifest: Manifest,
        choice: ContestChoice,
        places: RecordPlaces | None,
    ) -> None:
        self.contest, self._manifest, self._choice = contest, manifest, choice
        self._places = places
        self._pools: dict[int, Pool] = {}  # By batch, until `settle_pools`.
        self.totals: Counter[str] = Counter()  # All the count's votes, with a place or without.
        self.unplaced: Counter[str] = Counter()  # Those that are in no named batch.
        self.strays: dict[str, Counter[str]] = {}  # Those left out, by the batch that they name.
        self._kinds: dict[UnitKind | None, int] = {None: _REST}
        self._by_batch = np.full(len(manifest), _REST, np.int32)
        self._cards: _Cards | None = None  # Once the records are added.

    def add_sorted(self) -> None:
        cells, piles = self._manifest.listing.candidates, defaultdict[str, list[int]](list)
        for place, index in enumerate(self._manifest.indexes.tolist()):
            piles[cells[index]].append(place)
        piles.pop("", None)
        for cell, places in piles.items():
            card = self._sorted_for(cell, places[0])
            self._by_batch[places] = self._code(card)
            self.totals.update(dict.fromkeys(card.votes, int(self._manifest.ballots[places].sum())))

    def _sorted_for(self, cell: str, place: int) -> Card:
        if kind_of(cell) is Kind.REJECTED and not means_anything(self.contest, cell):
            return card_of(self.contest, (BLANK,))
        try:
            card = card_of(self.contest, parse_marks(self.contest, cell))
        except AuditError as error:
            raise error.at(self._manifest.where(place)) from error
        if card.votes == NOT_FOUND:
            raise AuditError(
                f'{self._manifest.where(place)}: papers are not counted as "{cell}".',
                "Leave the cell empty if the batch is not sorted.",
            )
        return card

    def add_records(self) -> None:
        places = self._places
        assert places is not None
        recorded = places.records.contests[self.contest.name]
        marks, cards, ours = record_cards(self.contest, recorded, self._choice)
        self._cards = _Cards(marks.codes, [self._code(card) for card in cards])

        def by_batch(chosen: NDArray[np.bool_]) -> dict[int, Counter[str]]:
            return _totals_by_batch(places.records.batch_codes[chosen], marks.codes[chosen], cards)

        has_votes = np.array([bool(card.votes) for card in cards])
        if places.elsewhere.any():
            for batch in by_batch(places.elsewhere & has_votes[marks.codes]):
                raise self._outside(label_of(places.records.batches[batch]))
        for card, count in zip(cards, np.bincount(marks.codes).tolist(), strict=False):
            self.totals.update(dict.fromkeys(card.votes, count))
        for batch, totals in by_batch(places.pooled).items():
            self._pool(int(places.homes[batch]), totals)
        for batch, totals in by_batch(places.strays).items():
            self.strays[label_of(places.records.batches[batch])] = totals
        for totals in by_batch(
            ~(places.placed | places.pooled | places.strays | places.elsewhere)
        ).values():
            self.unplaced.update(totals)
        for name, votes in recorded.summed.items():
            self.totals[ours.get(name, name)] += votes
            self.unplaced[ours.get(name, name)] += votes

    def add_totals(
        self, read: BatchTotals, own: ContestTotals, homes: NDArray[np.int64], *, whole: bool
    ) -> None:
        """Take the totals of the batches that have no records."""
        if own.problem:
            raise AuditError(own.problem)
        ours = match_choices(self.contest, filter(self._is_choice, own.choices), self._choice)
        has_records = self.unrecorded() < self._manifest.ballots
        has_records[list(self._pools)] = True
        for row in np.flatnonzero(own.listed).tolist():
            place, totals = int(homes[row]), Counter[str]()
            for name, votes in zip(own.choices, own.votes[row].tolist(), strict=True):
                if name in ours:
                    totals[ours[name]] += votes
            if place == ELSEWHERE and totals.total():
                raise self._outside(label_of(read.batches[row]))
            if place == ELSEWHERE or (place != NOWHERE and has_records[place]):
                continue
            self.totals.update(totals)
            if place == NOWHERE or not self._manifest.ballots[place]:
                if totals.total():
                    self.strays[label_of(read.batches[row])] = totals
            elif whole:
                ballots = int(self._manifest.ballots[place])
                batch = WholeBatch(frozen_totals(self._as_counted(totals, ballots)), ballots)
                self._by_batch[place] = self._code(batch)
            else:
                self._pool(place, totals)

    def _outside(self, batch: str) -> AuditError:
        return outside_its_areas(self.contest.name, f"The count has votes in {batch}")

    def _is_choice(self, heading: str) -> bool:
        """A column such as "Rejected" is a figure, unless the results have it as a choice."""
        name = self._choice.matched(heading)
        return kind_of(name) in VOTES or means_anything(self.contest, name)

    def unrecorded(self) -> NDArray[np.int64]:
        """Return each batch's ballots that have no record, bundle or totals of their own."""
        ballots = self._manifest.ballots
        left = ballots - self._places.tied if self._cards and self._places else ballots
        floor = [code for kind, code in self._kinds.items() if _is_unknown(kind)]
        return np.where(np.isin(self._by_batch, floor), left, 0)

    def in_rest(self) -> NDArray[np.bool_]:
        """Return whether each batch's unrecorded ballots are among those that `rest` is of."""
        in_rest: NDArray[np.bool_] = np.equal(self._by_batch, _REST)
        return in_rest & ~self._places.untraceable if self._cards and self._places else in_rest

    def rest(self, *, results_are_own: bool) -> Pool | Unrecorded:
        """Return the kind of the ballots that are left: a pool, if their totals are known."""
        ballots = int(self.unrecorded()[self.in_rest()].sum())
        if self.contest.rule.ranked or (results_are_own and not +self.unplaced):
            return Unrecorded()
        left = Counter(self.contest.reported or {})
        left.subtract(self.totals - self.unplaced)
        left[WRITE_IN] = max(left[WRITE_IN], 0)  # Results often leave them out.
        return leftover(self.contest, self._as_counted(left, ballots), ballots)

    def units(self, rest: Pool | Unrecorded, *, by_card: bool, whole: bool) -> ContestUnits:
        """Return a code for each ballot or, unless `by_card`, for each batch that has any."""
        ballots, by_batch = self._manifest.ballots, self._by_batch.copy()
        for place in np.flatnonzero(by_batch == _REST).tolist() if whole else ():
            by_batch[place] = self._code(Unrecorded(int(ballots[place]) or 1))
        kinds = [kind or rest for kind in self._kinds]
        small = by_batch.astype(np.min_scalar_type(len(kinds)))
        codes = np.repeat(small, ballots) if by_card else small[ballots > 0]
        if by_card and self._places and self._cards:
            marks = self._cards.marks[self._places.placed]
            codes[self._places.ballots] = np.array(self._cards.kinds, small.dtype)[marks]
        undrawn = self.contest.ballots - self._manifest.total
        if by_card and self._places and self._places.untraceable.any():
            lost = np.repeat(self._places.untraceable, ballots)
            lost[self._places.ballots] = False
            codes[lost] = len(kinds)
            return ContestUnits([*kinds, Outside()], codes, undrawn + int(lost.sum()))
        return ContestUnits(kinds, codes, undrawn)

    def _code(self, kind: UnitKind) -> int:
        return self._kinds.setdefault(kind, len(self._kinds))

    def _pool(self, place: int, totals: Counter[str]) -> None:
        ballots = int(self._manifest.ballots[place])
        kind = leftover(self.contest, self._as_counted(totals, ballots), ballots)
        if isinstance(kind, Pool):
            self._pools[place] = kind
        else:
            self._by_batch[place] = self._code(kind)

    def settle_pools(self) -> None:
        """Join the small pools into one, because the log shows a drawn ballot's pool's totals."""
        by_size = sorted(self._pools, key=lambda place: self._pools[place].ballots)
        joined, totals, ballots = [], Counter[str](), 0
        for place in by_size:
            pool = self._pools[place]
            if pool.ballots < SMALL_BATCH or 0 < ballots < SMALL_BATCH:
                joined.append(place)
                totals.update(dict(pool.totals))
                ballots += pool.ballots
            else:
                self._by_batch[place] = self._code(pool)
        if joined:
            self._by_batch[joined] = self._code(Pool(frozen_totals(totals), ballots))

    def _as_counted(self, totals: Counter[str], ballots: int) -> Mapping[str, int]:
        votes = {name: totals[name] for name in self.contest.choices}
        # More votes than ballots must not leave a two-way contest's Other below 0.
        return self.contest.rule.with_blanks(self.contest, votes, max(ballots, *votes.values()))


def _is_unknown(kind: UnitKind | None) -> bool:
    return kind is None or isinstance(kind, Unrecorded)


def _totals_by_batch(batches: Codes, codes: Codes, cards: list[Card]) -> dict[int, Counter[str]]:
    pairs, counts = np.unique(batches.astype(np.int64) * len(cards) + codes, return_counts=True)
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
        batch, code = divmod(pair, len(cards))
        totals[batch].update(dict.fromkeys(cards[code].votes, count))
    return totals

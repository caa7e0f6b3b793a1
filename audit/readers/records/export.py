"""One export while it is being read. Every vendor's reader hands its cards to this."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from audit import limits
from audit.errors import AuditError
from audit.names import fold
from audit.readers.records import places
from audit.readers.records.blocks import Block
from audit.readers.records.drafts import REDACTED, REDACTION, ContestSoFar
from audit.readers.records.places import NO_NUMBER, PlaceColumns, Places
from audit.readers.records.result import RecordedBatch, RecordedContest, Records, distinct_marks

# Takes a contest's name in the export, and gives the name to keep it under, or None to skip it.
Keep = Callable[[str], str | None]

_UNNAMED = ("", "", "")
_NO_BATCH = "The records do not say which batch each card is in."
_NO_POSITION = "The records do not say where each card lies in its batch."


class Export:
    def __init__(self, name: str, keep: Keep) -> None:
        self.name = name
        self.cards = 0
        self.unit = "row"  # What the file's own numbering counts.
        self.numbers_are_positions = False  # Otherwise only their order counts.
        self._keep = keep
        self._drafts: list[ContestSoFar] = []
        self._notes: dict[str, None] = {}
        self._batches: dict[tuple[str, str, str], int] = {}  # By tabulator, name and area.
        self._places: list[Places] = []
        self._rows: list[NDArray[np.int32]] = []
        self._run_starts: list[int] = []
        self._run_files: list[str | Sequence[str]] = []

    def choose(self, drafts: Sequence[ContestSoFar]) -> list[ContestSoFar]:
        """Take all the export's contests, and return those that are to be read."""
        if not drafts:
            raise AuditError(f"{self.name} has no contests.", "Check that it is the right export.")
        limits.CONTESTS.check(len(drafts), self.name)
        times = Counter(fold(draft.name) for draft in drafts)
        kept: dict[str, str] = {}
        for draft in drafts:
            is_shared = times[fold(draft.name)] > 1
            own = f"{draft.name} ({draft.label})" if is_shared else draft.name
            name = self._keep(own)
            draft.name = name or own
            if name is None:
                continue
            if fold(name) in kept:
                raise AuditError(
                    f'{self.name}: both "{kept[fold(name)]}" and "{own}" would be read as {name}.',
                    "Choose one of them.",
                )
            kept[fold(name)] = own
            self._drafts.append(draft)
        return self._drafts

    def note(self, sentences: str) -> None:
        self._notes[f"{self.name}: {sentences}"] = None

    def batch_code(self, tabulator: str, name: str, area: str = "") -> int:
        # Elsewhere X stands for something redacted, but a batch may really be called that.
        is_named = name.casefold() == "x" or (name and not REDACTION.fullmatch(name))
        code = self._batches.setdefault(
            (tabulator, name, area) if is_named else _UNNAMED, len(self._batches)
        )
        limits.BATCHES.check(len(self._batches), self.name)
        return code

    def places_in(self, block: Block, columns: PlaceColumns) -> Places:
        batches = block.patterns((columns.tabulator, columns.batch, columns.area))
        codes = np.zeros(len(batches.values), np.int32)
        for index in np.argsort(batches.first):
            codes[index] = self.batch_code(*batches.values[index])
        return Places(
            codes[batches.codes],
            places.card_numbers(block, columns.number),
            places.imprinted_ids(block, columns, self.note),
        )

    def add_block(self, block: Block, found: Places, drafts: Iterable[ContestSoFar]) -> None:
        """Add a card for each row of a CSV file."""
        for draft in drafts:
            if not draft.problem:
                said = block.patterns(draft.columns)
                pairs = zip(said.values, said.first, strict=True)
                codes = np.array([draft.code(cells, self.cards + row) for cells, row in pairs])
                draft.add(self.cards, codes[said.codes])
        self.add_run(block.file, block.rows, found)

    def add_run(self, file: str | Sequence[str], rows: NDArray[np.int32], found: Places) -> None:
        """Add cards whose votes are already in the drafts: from one file, or from a file each."""
        self._run_starts.append(self.cards)
        self._run_files.append(file)
        self._rows.append(rows)
        self._places.append(found)
        self.cards += len(rows)
        limits.CARDS.check(self.cards, self.name)

    def where(self, card: int) -> str:
        run = bisect_right(self._run_starts, card) - 1
        file, index = self._run_files[run], card - self._run_starts[run]
        name = file if isinstance(file, str) else file[index]
        return f"{name}, {self.unit} {self._rows[run][index]}" if self.unit else name

    def finish(self, format_name: str) -> Records:
        if not self.cards:
            raise AuditError(f"{self.name} holds no cards.", "Check that it is the right export.")
        pa.default_memory_pool().release_unused()
        batch_codes = np.concatenate([run.batches for run in self._places])
        numbers = np.concatenate([run.numbers for run in self._places])
        imprinted = pa.chunked_array([run.imprinted for run in self._places], pa.string())
        self._places.clear()
        if _UNNAMED in self._batches:
            numbers[batch_codes == self._batches[_UNNAMED]] = NO_NUMBER
        positions = self._positions(batch_codes, numbers)
        if pair := places.repeated_id(self._within_areas(imprinted, batch_codes)):
            raise self.twice(pair, f'have the imprinted id "{imprinted[pair[0]].as_py()}"')
        pa.default_memory_pool().release_unused()
        untied = np.bincount(batch_codes[numbers == NO_NUMBER], minlength=len(self._batches)) > 0
        positions[untied[batch_codes]] = 0

        contests = [draft.finish(self.name, self.cards, self.where) for draft in self._drafts]
        if any(REDACTED in contest.marks for contest in contests):
            shown = self._shown_cards(contests)
            contests = [self._without_redacted(contest, shown) for contest in contests]
            batch_codes, positions = batch_codes[shown], positions[shown]
            imprinted = imprinted.filter(shown)

        sizes = np.bincount(batch_codes, minlength=len(self._batches))
        batches = [
            RecordedBatch(
                self.name, tabulator, name, size, _reason(name) if is_untied else "", area
            )
            for (tabulator, name, area), size, is_untied in zip(
                self._batches, sizes.tolist(), untied, strict=True
            )
            if size
        ]
        return Records(
            contests={contest.name: contest for contest in contests},
            batches=tuple(batches),
            batch_codes=(np.cumsum(sizes > 0, dtype=np.int32) - 1)[batch_codes],
            positions=positions,
            imprinted=imprinted,
            formats=(format_name,),
            notes=tuple(self._notes),
        )

    def _within_areas(
        self, imprinted: pa.ChunkedArray, batch_codes: NDArray[np.int32]
    ) -> pa.ChunkedArray:
        """Put its area before each id, since every county's scanners print the same ones."""
        areas = [area for _, _, area in self._batches]
        if not any(areas):
            return imprinted
        both = pc.binary_join_element_wise(pa.array(areas).take(batch_codes), imprinted, "\n")
        return pc.if_else(pc.equal(imprinted, ""), "", both)

    def _positions(
        self, batch_codes: NDArray[np.int32], numbers: NDArray[np.int64]
    ) -> NDArray[np.int32]:
        ranks, pair = places.positions_in_batches(batch_codes, numbers)
        if pair:
            _, name, _ = list(self._batches)[batch_codes[pair[0]]]
            raise self.twice(pair, f'have the same place in batch "{name}"')
        return numbers.astype(np.int32) if self.numbers_are_positions else ranks

    def twice(self, pair: tuple[int, int], what: str) -> AuditError:
        first, second = map(self.where, pair)
        return AuditError(
            f"Two records {what}: {first}, and {second}.",
            "One card would count twice. Find out which is right, and export the records again.",
        )

    def _shown_cards(self, contests: Sequence[RecordedContest]) -> NDArray[np.bool]:
        """Mark every card but those on which all the votes are redacted."""
        hidden, legible = np.zeros(self.cards, bool), np.zeros(self.cards, bool)
        for contest in contests:
            is_redacted = np.array([marks == REDACTED for marks in contest.marks])[contest.codes]
            hidden |= is_redacted
            legible |= ~is_redacted & (contest.codes > 0)
        shown = legible | ~hidden
        if left_out := self.cards - np.count_nonzero(shown):
            self.note(f"Cards whose votes are redacted have no record. There are {left_out:,}.")
        return shown

    def _without_redacted(
        self, contest: RecordedContest, shown: NDArray[np.bool]
    ) -> RecordedContest:
        marks, recode = distinct_marks([each or contest.marks[0] for each in contest.marks])
        left = np.array([each == REDACTED for each in contest.marks])[contest.codes] & shown
        if not left.any():
            return replace(contest, marks=marks, codes=recode[contest.codes[shown]])
        problem = (
            f"{self.where(int(np.argmax(left)))}, {contest.name}: the votes are redacted. "
            "Use the export as it was before redaction, or audit the other contests."
        )
        nothing = np.zeros(np.count_nonzero(shown), np.uint8)
        return replace(contest, marks=marks[:1], codes=nothing, problem=problem)


def _reason(batch_name: str) -> str:
    return _NO_POSITION if batch_name else _NO_BATCH

"""Where ES&S's cards lie. The records say so themselves, or separate ballots files do."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from audit.errors import AuditError
from audit.readers.records.blocks import Block
from audit.readers.records.export import Export
from audit.readers.records.places import NO_NUMBER, PlaceColumns, Places, card_numbers, first_repeat
from audit.readers.records.sheets import Heading, RecordSheet

RECORD = "Cast Vote Record"
COLUMNS = (RECORD, "Tabulator CVR", "Machine", "Batch", "BoxNum", "BoxPosition")

_BALLOTS_FILE_ONLY = ("Original Ballot Exception", "Remaining Ballot Exception", "Write-in Type")
_IMPRINTED = re.compile(r"[0-9a-f]{16}", re.I)
# Otherwise the Tabulator CVR is four digits for the tabulator, and six that count its cards.
_TABULATOR_DIGITS, _ALL_DIGITS = 4, 10
_AFTER_COUNTED = 10 ** (_ALL_DIGITS - _TABULATOR_DIGITS)


def is_ballots_file(sheet: RecordSheet, heading: Heading) -> bool:
    only_places = set(map(heading.column, COLUMNS)).issuperset(range(heading.headed))
    titled = sheet.head[0].cells[0] == "Ballots"
    return only_places or titled or any(map(heading.has, _BALLOTS_FILE_ONLY))


class PlaceFinder:
    def __init__(
        self, export: Export, heading: Heading, ballots_files: Sequence[tuple[RecordSheet, Heading]]
    ) -> None:
        self.columns = [heading.column(name) for name in COLUMNS]
        self._export, self._heading = export, heading
        self._listed = _BallotsList(export, ballots_files) if ballots_files else None
        self._records: list[NDArray[np.int64]] = []

    def places(self, block: Block) -> Places:
        records = card_numbers(block, self._heading.column(RECORD))
        self._records.append(records)
        if self._listed:
            return self._listed.places(records)
        return _places(self._export, self._heading, block)

    def finish(self) -> None:
        if self._records and (pair := first_repeat(np.concatenate(self._records))):
            raise self._export.twice(pair, f"have the same {RECORD} number")


class _BallotsList:
    """The rows of the ballots files, to be looked up by the number of their record."""

    def __init__(self, export: Export, files: Sequence[tuple[RecordSheet, Heading]]) -> None:
        # The first entry is the place of any card that is not listed.
        nowhere = np.array([NO_NUMBER], np.int64)
        no_batch = np.array([export.batch_code("", "")], np.int32)
        runs, records = [Places(no_batch, nowhere, pa.array([""]))], [nowhere]
        for sheet, heading in files:
            number = heading.column(RECORD)
            # The last row is a total, which may be short.
            for rows in sheet.blocks(heading, map(heading.column, COLUMNS), least=0):
                block = rows.only(rows[number].passing(lambda cell: cell[:1].isdecimal()))
                if len(block):
                    records.append(card_numbers(block, number))
                    runs.append(_places(export, heading, block))
        numbers = np.concatenate(records)
        if pair := first_repeat(numbers):
            raise AuditError(
                f"The ballots files beside {export.name} list {RECORD} {numbers[pair[0]]} twice.",
                "Give each ballots file once, and keep each county's files in a folder of its own.",
            )
        self._order = np.argsort(numbers)
        self._sorted = numbers[self._order]
        self._batches = np.concatenate([run.batches for run in runs])
        self._numbers = np.concatenate([run.numbers for run in runs])
        self._imprinted = pa.concat_arrays([run.imprinted for run in runs])

    def places(self, records: NDArray[np.int64]) -> Places:
        nearest = np.searchsorted(self._sorted, records).clip(max=len(self._sorted) - 1)
        rows = np.where(self._sorted[nearest] == records, self._order[nearest], 0)
        return Places(self._batches[rows], self._numbers[rows], self._imprinted.take(rows))


def _places(export: Export, heading: Heading, block: Block) -> Places:
    record, scan, machine, batch, box, position = map(heading.column, COLUMNS)
    batch = box if batch is None else batch
    if scan is None or position is not None:
        return export.places_in(block, PlaceColumns(machine, batch, position, None))
    batches, numbers, imprinted = [], card_numbers(block, record), []
    for index in range(len(block)):
        cell, tabulator = block[scan].at(index), block[machine].at(index)
        if _IMPRINTED.fullmatch(cell):
            export.note(
                "The export gives imprinted ids but no positions, so the cards of a batch are "
                "numbered in the order of their records. Find each card by its imprinted id."
            )
            numbers[index] += _AFTER_COUNTED
            imprinted.append(cell)
        elif cell.isdecimal() and len(cell) <= _ALL_DIGITS:
            digits = cell.zfill(_ALL_DIGITS)  # Spreadsheets drop the leading zeros.
            tabulator = tabulator or digits[:_TABULATOR_DIGITS]
            numbers[index] = int(digits[_TABULATOR_DIGITS:])
            imprinted.append("")
        elif not cell:
            numbers[index] = NO_NUMBER
            imprinted.append("")
        else:
            raise AuditError(
                f'{block.where(index)}: the Tabulator CVR "{cell}" is neither 10 digits nor an '
                "imprinted id of 16 characters.",
                "A spreadsheet may have changed it. Give the file as it was exported.",
            )
        batches.append(export.batch_code(tabulator, block[batch].at(index)))
    return Places(np.array(batches, np.int32), numbers, pa.array(imprinted, pa.string()))

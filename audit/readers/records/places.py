"""Where each card lies: its batch, its position and its imprinted id."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from audit.errors import AuditError
from audit.readers.records.blocks import Block
from audit.readers.records.drafts import REDACTION
from audit.readers.tables import parse_count

NO_NUMBER = -1

# What a spreadsheet makes of an id such as 5-1-7, and of one with many digits.
_DATE = r"\d\d?[/.]\d\d?[/.](\d\d){1,2}|(19|20)\d\d-\d\d-\d\d|\d\d?-\d\d?-(19|20)\d\d"
_CHANGED_ID = rf"^({_DATE})( 0?0:00(:00)?)?$|^\d[.,]\d+E\+\d+$"
_CENTURY = 100


class Places(NamedTuple):
    """The places of a run of cards."""

    batches: NDArray[np.int32]  # Codes, given out by the export.
    numbers: NDArray[np.int64]  # They put a batch's cards in order, and may have gaps.
    imprinted: pa.Array


class PlaceColumns(NamedTuple):
    """The columns of a CSV file that tie a card to paper. It may lack any of them."""

    tabulator: int | None
    batch: int | None
    number: int | None
    imprinted: int | None
    area: int | None = None


def card_number(cell: str, where: str) -> int:
    if len(cell) < 10 and cell.isdecimal():
        return int(cell)
    if not cell or REDACTION.fullmatch(cell):
        return NO_NUMBER
    try:
        return parse_count(cell, "")
    except AuditError as error:
        raise AuditError(
            f'{where}: "{cell}" is not the number of a card.',
            "Correct the row, or export the records again.",
        ) from error


def card_numbers(block: Block, column: int | None) -> NDArray[np.int64]:
    numbers = block.patterns([column])
    pairs = zip(numbers.values, numbers.first, strict=True)
    found = [card_number(cell, block.where(first)) for (cell,), first in pairs]
    return np.array(found, np.int64)[numbers.codes]


def imprinted_ids(block: Block, columns: PlaceColumns, note: Callable[[str], None]) -> pa.Array:
    """Return the ids, with any that a spreadsheet has changed put back or else left out."""
    ids = block[columns.imprinted].text()
    hidden = pc.match_substring_regex(ids, f"^({REDACTION.pattern})$", ignore_case=True)
    ids = pc.if_else(hidden, "", ids)
    changed = pc.indices_nonzero(pc.match_substring_regex(ids, _CHANGED_ID)).to_pylist()
    if not changed:
        return ids
    mended = ids.to_pylist()
    parts = [block[column] for column in (columns.tabulator, columns.batch, columns.number)]
    for index in changed:
        written = mended[index]
        mended[index] = _mended(written, [cells.at(index) for cells in parts])
        if not mended[index]:
            note(
                "A spreadsheet has turned imprinted ids into dates or rounded numbers. Those are "
                "left out, so boards cannot check them. The original export would have them."
            )
        elif mended[index] != written:
            note(
                "A spreadsheet has turned imprinted ids into dates. They are put back from each "
                "card's tabulator, batch and number."
            )
    return pa.array(mended, pa.string())


def _mended(written: str, place: list[str]) -> str:
    if not all(part.isdecimal() and len(part) < 10 for part in place):
        return ""
    expected = [int(part) for part in place]
    found = [int(part) for part in re.findall(r"\d+", written)[:3]]
    if found == expected and "-" in written:
        return written
    # Spreadsheets add a century, and put day, month and year in the order of their country.
    if sorted(part % _CENTURY for part in found) == sorted(part % _CENTURY for part in expected):
        return "-".join(place)
    return ""


def positions_in_batches(
    batches: NDArray[np.int32], numbers: NDArray[np.int64]
) -> tuple[NDArray[np.int32], tuple[int, int] | None]:
    """Return each card's rank in its batch, and two cards with one number if there are any."""
    order = np.lexsort((numbers, batches))
    batches, numbers = batches[order], numbers[order]
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(1, len(order) + 1) - np.searchsorted(batches, batches)
    same = (batches[1:] == batches[:-1]) & (numbers[1:] == numbers[:-1])
    return ranks, _first_pair(order, same & (numbers[1:] != NO_NUMBER))


def first_repeat(numbers: NDArray[np.int64]) -> tuple[int, int] | None:
    return positions_in_batches(np.zeros(len(numbers), np.int32), numbers)[1]


def repeated_id(ids: pa.ChunkedArray) -> tuple[int, int] | None:
    """Return two cards that have one imprinted id, if there are any."""
    order = pc.sort_indices(ids)
    in_order = ids.take(order)
    same = pc.and_(pc.equal(in_order[1:], in_order[:-1]), pc.not_equal(in_order[1:], ""))
    return _first_pair(np.asarray(order), np.asarray(same, bool))


def _first_pair(order: NDArray[np.integer], same: NDArray[np.bool]) -> tuple[int, int] | None:
    earlier, later = order[:-1][same], order[1:][same]
    if not len(later):
        return None
    first = np.argmin(later)
    return int(earlier[first]), int(later[first])

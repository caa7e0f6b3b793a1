"""Reading a pull list that boards have filled in."""

from dataclasses import dataclass

from audit.cells import unshield
from audit.ledger.manifest import PLACES
from audit.ledger.pulling import BATCH, BOARD, DRAW, EXPORTED, POSITION
from audit.names import fold
from audit.readers.sources import Source
from audit.readers.tables import read_rows


@dataclass(frozen=True, slots=True)
class FilledRow:
    row: int  # As a spreadsheet numbers it.
    draw: str
    position: str  # Empty if the column was left out.
    board: str
    cells: list[str]  # In step with FilledList.columns.


@dataclass(frozen=True)
class FilledList:
    columns: list[str]  # Those that may hold readings.
    rows: list[FilledRow]


_PLACES = set(map(fold, (*EXPORTED, *PLACES, BATCH)))


def read_pull_list(source: Source) -> FilledList:
    table = read_rows(source, lambda cells: fold(DRAW) in map(fold, cells))
    keys = [fold(cell) for cell in table.header]
    # The first of each name is ours, so a contest may be called "Draw" too.
    draw, position, board = (
        keys.index(fold(name)) if fold(name) in keys else None for name in (DRAW, POSITION, BOARD)
    )
    ours = {draw, position, board}
    ours |= {i for i, key in enumerate(keys[:board]) if key in _PLACES}
    others = [i for i in range(len(keys)) if i not in ours]
    rows = [
        FilledRow(
            row,
            "" if draw is None else cells[draw],
            "" if position is None else cells[position],
            "" if board is None else cells[board],
            [unshield(cells[i]) for i in others],
        )
        for row, cells in table.rows
    ]
    return FilledList([unshield(table.header[i]) for i in others], rows)

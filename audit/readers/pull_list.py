"""Reading a pull list that boards have filled in."""

from dataclasses import dataclass

from audit.cells import unshield
from audit.ledger.manifest import PLACES
from audit.ledger.pulling import AREA, BATCH, BOARD, DRAW, EXPORTED, IMPRINTED, POSITION
from audit.names import fold
from audit.readers.sources import Source
from audit.readers.tables import read_rows


@dataclass(frozen=True, slots=True)
class FilledRow:
    row: int  # As a spreadsheet numbers it.
    draw: str
    position: str  # Empty if the column was left out.
    board: str
    batch: str
    area: str
    cells: list[str]  # In step with FilledList.columns.


@dataclass(frozen=True)
class FilledList:
    columns: list[str]  # Those that may hold readings.
    rows: list[FilledRow]


_OURS = (DRAW, POSITION, BOARD, BATCH, AREA)
_PLACES = set(map(fold, (*EXPORTED, *PLACES, BATCH, IMPRINTED, AREA)))


def read_pull_list(source: Source) -> FilledList:
    table = read_rows(source, lambda cells: fold(DRAW) in map(fold, cells))
    keys = [fold(cell) for cell in table.header]
    # Ours come first, so a contest may be called "Draw" too.
    end = keys.index(fold(BOARD)) + 1 if fold(BOARD) in keys else len(keys)
    places = [keys.index(fold(name)) if fold(name) in keys else None for name in _OURS]
    if fold(AREA) not in keys[:end]:
        places[-1] = None
    ours = {*places, *(i for i, key in enumerate(keys[:end]) if key in _PLACES)}
    others = [i for i in range(len(keys)) if i not in ours]
    rows = []
    for row, cells in table.rows:
        draw, position, board, batch, area = (
            "" if i is None else unshield(cells[i]) for i in places
        )
        rows.append(
            FilledRow(row, draw, position, board, batch, area, [unshield(cells[i]) for i in others])
        )
    return FilledList([unshield(table.header[i]) for i in others], rows)

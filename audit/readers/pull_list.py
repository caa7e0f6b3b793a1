"""Reading a pull list that boards have filled in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from sys import intern
from typing import TypeVar

from audit.cells import unshield
from audit.ledger.manifest import PLACES
from audit.ledger.pulling import AREA, BATCH, BOARD, DRAW, EXPORTED, IMPRINTED, POSITION
from audit.names import fold
from audit.readers.sources import Source
from audit.readers.tables import hold_rows, open_table

T = TypeVar("T")
_PLACES = (AREA, *map(str.title, PLACES))


@dataclass(frozen=True, slots=True)
class FilledRow:
    """What a row says. Where the list lacks a column, its cell is empty."""

    row: int  # As a spreadsheet numbers it.
    draw: str
    position: str  # A list of whole batches has none.
    board: str
    cells: list[str]  # In step with FilledList.columns.
    batch: str
    imprinted: str
    places: Mapping[str, str]  # By heading: those of Area, Container and so on that the list has.

    @property
    def area(self) -> str:
        return self.places.get(AREA, "")


@dataclass(frozen=True)
class FilledList:
    columns: list[str]  # Those that may hold readings.
    rows: list[FilledRow]


def used_up(rows: list[T]) -> Iterator[T]:
    """Yield a long list's rows and empty it, so that what is made of them can take their memory."""
    rows.reverse()
    while rows:
        yield rows.pop()


def read_pull_list(source: Source) -> FilledList:
    table = open_table(source, lambda cells: fold(DRAW) in map(fold, cells))
    listed = hold_rows(table)
    ours = _our_columns(table.header)
    others = [index for index in range(table.width) if index not in ours.values()]
    places = {heading: ours[heading] for heading in _PLACES if heading in ours}
    labelling = [ours[heading] for heading in (*_PLACES, BATCH, IMPRINTED) if heading in ours]
    # A column that the list lacks is read from an empty cell at the end of the row.
    draw, position, board, batch, imprinted = (
        ours.get(heading, table.width) for heading in (DRAW, POSITION, BOARD, BATCH, IMPRINTED)
    )
    rows = []
    # A long list repeats itself, so its rows share one copy of each place and of each word.
    known_places: dict[tuple[str, ...], dict[str, str]] = {}
    for row in used_up(listed):
        table.show_labels(row, labelling)
        number, cells = row
        cells.append("")
        place = tuple(unshield(cells[index]) for index in places.values())
        if place not in known_places:
            known_places[place] = dict(zip(places, place, strict=True))
        readings = map(cells.__getitem__, others)
        rows.append(
            FilledRow(
                number,
                cells[draw],
                intern(cells[position]),
                cells[board],
                [intern(unshield(cell)) if cell else "" for cell in readings],
                intern(unshield(cells[batch])),
                unshield(cells[imprinted]),
                known_places[place],
            )
        )
    return FilledList([unshield(table.header[index]) for index in others], rows)


def _our_columns(header: list[str]) -> dict[str, int]:
    """Find the columns that say which ballot a row is about.

    A contest may have the name of one of them. Ours is the first, and a place precedes the board.
    """
    keys = [fold(cell) for cell in header]
    anywhere = (DRAW, POSITION, BOARD, BATCH, IMPRINTED)
    ours = {name: keys.index(fold(name)) for name in anywhere if fold(name) in keys}
    leading = keys[: ours.get(BOARD)]
    for name in (*EXPORTED, *_PLACES):
        if fold(name) in leading:
            ours[name] = leading.index(fold(name))
    return ours

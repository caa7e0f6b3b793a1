"""A ranked contest as a grid like the ballot's: a box for each candidate at each rank."""

from functools import lru_cache
from typing import NamedTuple

from audit.contests.contest import OTHER, WRITE_IN, Contest
from audit.contests.marks import INVALID_WRITE_IN, OVERVOTE

# No digits: they choose the rank. The other letters are the keys of outcomes.
_KEYS = "cdefghjklmopqrstvxz,.;-="
_RANKS_IN_A_LINE = 10  # As many as fit across a phone. Every grid offers at least these.


class GridRow(NamedTuple):
    mark: str
    label: str
    hint: str = ""
    key: str = ""


class Grid(NamedTuple):
    rows: tuple[GridRow, ...]
    rare_rows: tuple[GridRow, ...]  # These are folded away,
    ranks: range
    later_ranks: range  # and so are these.

    @property
    def all_ranks(self) -> range:
        return range(1, self.later_ranks.stop)

    def value(self, row: GridRow, rank: int) -> int:
        """Return the number that a box sends."""
        return (*self.rows, *self.rare_rows).index(row) * len(self.all_ranks) + rank - 1

    @property
    def cells(self) -> list[tuple[str, int]]:
        """Each box's mark and rank, in the order of their numbers."""
        return [(row.mark, n) for row in (*self.rows, *self.rare_rows) for n in self.all_ranks]


@lru_cache(maxsize=1024)
def grid_of(contest: Contest) -> Grid:
    rows = [
        GridRow(
            each.name,
            each.name,
            "any other candidate" if each.lump or each.name == OTHER else each.party,
            _KEYS[place : place + 1],
        )
        for place, each in enumerate(contest.in_order)
    ]
    rows.append(GridRow(WRITE_IN, "Write-in", "if it is valid", "w"))
    rare_rows = (
        GridRow(INVALID_WRITE_IN, "Invalid write-in", key="i"),
        GridRow(OVERVOTE, "Two marks that share a row", "such as two write-ins: tick this alone"),
    )
    shown, most = sorted((len(rows), _RANKS_IN_A_LINE))
    return Grid(tuple(rows), rare_rows, range(1, shown + 1), range(shown + 1, most + 1))

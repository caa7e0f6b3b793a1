"""The plain CSV: a card's place, and a column for each contest, filled in as a pull list is."""

from collections import Counter

import numpy as np

from audit.contests.marks import ABSENT, NEXT, Marks
from audit.errors import AuditError
from audit.readers.records.drafts import ContestSoFar
from audit.readers.records.export import Export
from audit.readers.records.places import PlaceColumns
from audit.readers.records.rank_columns import rank_in
from audit.readers.records.result import TYPED
from audit.readers.records.sheets import Heading, RecordSheet

HEADINGS = ("Batch Name", "Ballot Number")
_AREAS = ("Area", "County", "Jurisdiction", "Constituency", "Ward")
_NOT_CONTESTS = (
    *HEADINGS,
    *_AREAS,
    *("Tabulator", "Imprinted ID"),
    *("Draw", "Manifest", "Container", "Location", "Audit Board"),  # A pull list's.
)


class PlainCsv:
    format_name = "plain CSV"

    def __init__(self, sheet: RecordSheet, heading: Heading) -> None:
        self.name, self.files = sheet.file.name, [sheet.file]
        self._sheet, self._heading = sheet, heading

    def contests(self) -> list[ContestSoFar]:
        others = {self._heading.column(name) for name in _NOT_CONTESTS}
        return [
            ContestSoFar(name=name, label=f"column {at + 1}", meaning=_as_typed, columns=[at])
            for at, name in enumerate(self._heading.cells)
            if name and at not in others
        ]

    def read(self, export: Export) -> None:
        drafts = export.choose(self.contests())
        names = ("Tabulator", *HEADINGS, "Imprinted ID")
        places = PlaceColumns(*map(self._heading.column, names))
        places = places._replace(area=self._heading.column(*_AREAS))
        self._spoil_ranks(drafts)
        export.numbers_are_positions = True
        columns = [*places, *(draft.columns[0] for draft in drafts)]
        for block in self._sheet.blocks(self._heading, columns):
            found = export.places_in(block, places)
            unplaced = (found.numbers < 1) | ~block[places.batch].passing(bool)
            if unplaced.any():
                raise AuditError(
                    f"{block.where(int(np.argmax(unplaced)))} does not say where its ballot is.",
                    "Give every row a Batch Name, and a Ballot Number from 1 up.",
                )
            export.add_block(block, found, drafts)
        for draft in drafts:
            draft.ranked = any(NEXT in cell for (cell,) in draft.said)

    def _spoil_ranks(self, drafts: list[ContestSoFar]) -> None:
        """A column for each rank must not pass for contests that the most votes win."""
        titles = Counter(found[0] for found in map(rank_in, self._heading.cells) if found)
        for draft in drafts:
            heading = self._heading.cells[draft.columns[0]]
            if (found := rank_in(heading)) and titles[found[0]] > 1:
                draft.spoil(
                    f'{self.name}: "{heading}" looks like one rank of a ranked contest. Give the '
                    f"contest one column, with each ballot's whole ranking, as in Ash{NEXT}Birch. "
                    "If it is a contest of its own, give it another heading."
                )


def _as_typed(draft: ContestSoFar, cells: Marks) -> Marks:
    if not cells[0]:
        raise AuditError(
            "the cell is empty.",
            f'Write the vote, "no-mark" if there is none, or "{ABSENT}" if the contest is not on '
            "this ballot.",
        )
    return (TYPED, *cells)

"""Dominion's CSV export: four rows of headings, then a row for each card."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from audit.contests.contest import WRITE_IN
from audit.errors import AuditError
from audit.readers.records import ovals
from audit.readers.records.blocks import Block
from audit.readers.records.drafts import ContestSoFar, choice_name
from audit.readers.records.export import Export
from audit.readers.records.places import PlaceColumns
from audit.readers.records.result import RecordedChoice
from audit.readers.records.sheets import Heading, RecordSheet
from audit.readers.tables import parse_count

_CONTEST = re.compile(
    r"(?P<name>.+?) ?\((?:Vote For ?= ?(?P<votes>\d{1,3})"
    r"|Number of positions ?= ?(?P<seats>\d{1,3}), ?Number of ranks ?= ?(?P<ranks>\d{1,3}))\)",
    re.I,
)
_RANKED_CHOICE = re.compile(r"(.*?) ?\((\d{1,3})\)")
_SUMMED = re.compile(r"redact|aggregat", re.I)


def fits(sheet: RecordSheet) -> bool:
    return _headings(sheet) is not None


class DominionCsv:
    format_name = "Dominion CSV"

    def __init__(self, sheet: RecordSheet) -> None:
        headings = _headings(sheet)
        if headings is None or len(headings) < 3:
            raise AuditError(
                f"{sheet.file.name} lacks some of Dominion's four rows of headings.",
                "Export the records again.",
            )
        self.name, self.files, self._sheet = sheet.file.name, [sheet.file], sheet
        self._contests, self._choices, self._ids = headings

    def contests(self) -> list[ContestSoFar]:
        cells = self._contests.cells[: self._contests.headed]
        first = next(column for column, cell in enumerate(cells) if cell)
        groups = groupby(range(first, len(cells)), key=cells.__getitem__)
        return [self._contest(heading, list(columns)) for heading, columns in groups]

    def read(self, export: Export) -> None:
        drafts = export.choose(self.contests())
        ids = self._ids
        if not ids.cells[0] or ids.cells[0].isdecimal():
            raise AuditError(
                f"{self.name}, row {ids.row} should hold headings such as CvrNumber and BatchId.",
                "Export the records again.",
            )
        places = PlaceColumns(
            tabulator=ids.column("TabulatorNum", "TabulatorId"),
            batch=ids.column("BatchId"),
            number=ids.column("RecordId"),
            imprinted=ids.column("ImprintedId", "UniqueVotingIdentifier"),
        )
        columns = [0, *places, *(column for draft in drafts for column in draft.columns)]
        for rows in self._sheet.blocks(ids, columns, most=self._contests.headed):
            block = ovals.with_plain_votes(self._cards(export, rows, places, drafts), drafts)
            if len(block):
                export.add_block(block, export.places_in(block, places), drafts)

    def _contest(self, heading: str, columns: list[int]) -> ContestSoFar:
        label = f"column {columns[0] + 1}"
        found = _CONTEST.fullmatch(heading)
        if not heading or self._choices.headed > self._contests.headed:
            raise AuditError(
                f"{self.name}, row {self._contests.row}: some choices have no contest above them.",
                "Export the records again.",
            )
        draft = ContestSoFar(
            name=found["name"] if found else heading,
            label=label,
            meaning=ovals.oval_marks,
            columns=columns,
        )
        if found:
            draft.votes_allowed = int(found["votes"] or found["seats"])
            draft.ranked = int(found["ranks"] or 0) > 0
        else:
            draft.spoil(
                f'{self.name}, row {self._contests.row}: "{heading}" does not end as a contest '
                'does, in "(Vote For=1)". Export the records again.'
            )
        draft.choices = list(self._choices_in(draft))
        return draft

    def _choices_in(self, draft: ContestSoFar) -> Iterator[RecordedChoice]:
        after_write_in_line = False
        for column in draft.columns:
            name = _cell(self._choices, column)
            if draft.ranked and (ranked := _RANKED_CHOICE.fullmatch(name)):
                name = ranked[1]
                draft.ranks.append(int(ranked[2]))
            elif draft.ranked:
                draft.spoil(
                    f'{self.name}, row {self._choices.row}: "{name}" does not end in its rank, as '
                    '"Ash(2)" does. Export the records again.'
                )
            name = choice_name(name)
            yield RecordedChoice(name, _cell(self._ids, column), after_write_in_line)
            after_write_in_line |= name == WRITE_IN and not draft.ranked

    def _cards(
        self, export: Export, block: Block, places: PlaceColumns, drafts: Sequence[ContestSoFar]
    ) -> Block:
        """Return the rows that are cards. Add up those in which a county has summed several."""
        batches = block[places.batch]
        unplaced = batches.passing(lambda cell: not cell or _SUMMED.search(cell))
        if not unplaced.any():
            return block
        summed = unplaced & block[0].passing(_SUMMED.search)
        stray = unplaced & ~summed & ~block[0].passing(str.isdecimal)
        if stray.any():
            raise AuditError(
                f"{block.where(int(np.argmax(stray)))} is not a card: it has no number or batch.",
                "If it is a total or a note, delete it. Otherwise export the records again.",
            )
        if summed.any():
            # The summed cards are still in their batches, in the gaps between the numbers.
            export.numbers_are_positions = True
            export.note("Some rows are redacted sums of several cards, which have no records.")
            sums = block.only(summed)
            for draft in drafts:
                _add_sums(sums, draft)
        return block.only(~summed)


def _add_sums(block: Block, draft: ContestSoFar) -> None:
    for column, choice in zip(draft.columns, draft.choices, strict=True):
        for index in np.flatnonzero(block[column].passing(bool)).tolist():
            try:
                draft.summed[choice.name] += parse_count(
                    block[column].at(index), block.where(index)
                )
            except AuditError as error:
                draft.spoil(str(error))


def _headings(sheet: RecordSheet) -> list[Heading] | None:
    """Return the rows of contests, of choices, and of ids and parties."""
    for index, row in enumerate(sheet.head):
        if not row.cells[0] and any(map(_CONTEST.fullmatch, row.cells)):
            return sheet.head[index : index + 3]
    return None


def _cell(row: Heading, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""

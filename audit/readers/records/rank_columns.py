"""Rankings with a column for each rank that holds a name, as RCTab and ES&S write them."""

import re
from collections import defaultdict

from audit.contests.marks import OVERVOTE, Marks
from audit.errors import AuditError
from audit.readers.rankings.ballots import title_from
from audit.readers.records.drafts import (
    REDACTED,
    REDACTION,
    ContestSoFar,
    choice_name,
    ranked_marks,
)
from audit.readers.records.export import Export
from audit.readers.records.places import PlaceColumns
from audit.readers.records.result import RecordedChoice
from audit.readers.records.sheets import Heading, RecordSheet

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_RANK = re.compile(
    rf"\b(?:(\d{{1,3}})(?:st|nd|rd|th)|({'|'.join(_ORDINALS)})) choice\b"
    r"|\b(?:choice|rank) ?#?(\d{1,3})\b(?: of \d+)?",
    re.I,
)
_SKIPPED = ("", "undervote", "skipped")


def rank_in(heading: str) -> tuple[str, int] | None:
    """Return the contest and the rank in a heading such as "Mayor 2nd Choice"."""
    found = _RANK.search(heading)
    if not found:
        return None
    rank = _ORDINALS.index(found[2].casefold()) + 1 if found[2] else int(found[1] or found[3])
    return " ".join(_RANK.sub(" ", heading, count=1).split()).strip(" -:,"), rank


def check_ranks(draft: ContestSoFar, file: str) -> None:
    if len(draft.ranks) < 2 or sorted(draft.ranks) != list(range(1, len(draft.ranks) + 1)):
        draft.spoil(
            f"{file}: {draft.name} looks ranked, and does not have one column for each rank from "
            "the first on. Correct its headings."
        )


def heading_in(sheet: RecordSheet) -> Heading | None:
    return next((row for row in sheet.head if sum(map(bool, map(rank_in, row.cells))) > 1), None)


class RankColumns:
    """Such a file holds only the cards of its own contest, so it cannot give their positions."""

    format_name = "RCTab"

    def __init__(self, sheet: RecordSheet, heading: Heading) -> None:
        self.name, self.files = sheet.file.name, [sheet.file]
        self._sheet, self._heading = sheet, heading

    def contests(self) -> list[ContestSoFar]:
        columns: dict[str, dict[int, int]] = defaultdict(dict)
        for column, cell in enumerate(self._heading.cells):
            if found := rank_in(cell):
                columns[found[0] or title_from(self.name)][column] = found[1]
        return [
            ContestSoFar(
                name=name,
                label=f"column {min(ranks) + 1}",
                meaning=_marks,
                columns=list(ranks),
                ranks=list(ranks.values()),
                ranked=True,
            )
            for name, ranks in columns.items()
        ]

    def read(self, export: Export) -> None:
        drafts, column = export.choose(self.contests()), self._heading.column
        places = PlaceColumns(column("Tabulator Id"), column("Batch Id"), None, None)
        contest_ids: set[str] = set()
        wanted = [0, column("Contest Id"), *places, *(c for draft in drafts for c in draft.columns)]
        for block in self._sheet.blocks(self._heading, wanted):
            contest_ids.update(block[column("Contest Id")].values)
            export.add_block(block, export.places_in(block, places), drafts)
        if len(contest_ids - {""}) > 1:
            raise AuditError(
                f"{self.name} has more than one Contest Id.", "Give each contest a file of its own."
            )
        for draft in drafts:
            check_ranks(draft, self.name)
            cells = sorted({cell for said in draft.said for cell in said})
            names = (_name(cell) for cell in cells if not REDACTION.fullmatch(cell))
            draft.choices = [RecordedChoice(name) for name in names if name not in ("", OVERVOTE)]


def _name(cell: str) -> str:
    if cell.casefold() in _SKIPPED:
        return ""
    return OVERVOTE if cell.casefold() == OVERVOTE else choice_name(cell)


def _marks(draft: ContestSoFar, cells: tuple[str, ...]) -> Marks:
    if any(map(REDACTION.fullmatch, cells)):
        return REDACTED
    marked = zip(draft.ranks, map(_name, cells), strict=True)
    return ranked_marks((rank, name) for rank, name in marked if name)

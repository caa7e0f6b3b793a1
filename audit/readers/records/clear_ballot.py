"""Clear Ballot's exports: one CSV that names its choices, or an older one with side files."""

import re
from collections.abc import Iterator, Sequence

from audit.errors import AuditError
from audit.readers.records import ovals
from audit.readers.records.blocks import Block
from audit.readers.records.drafts import ContestSoFar, choice_name
from audit.readers.records.export import Export
from audit.readers.records.files import InputFile
from audit.readers.records.places import PlaceColumns
from audit.readers.records.result import RecordedChoice
from audit.readers.records.sheets import Heading, RecordSheet

SIDE_FILES = re.compile(r"(.*\.)?(choices|contests|parties|precincts)\.csv", re.I)

_CHOICE = re.compile(r"Choice_(\d+)_\d+", re.I)
_NAMED_CHOICE = re.compile(
    r"Choice_\d+_\d+:(?P<contest>.*?)(:(?P<rank>\d{1,3}))?:Vote For (?P<votes>\d{1,3})"
    r":(?P<name>.*):(?P<party>[^:]*)",
    re.I,
)
_BOX, _NUMBER = -1, -2  # Columns made from the two halves of a BallotID, such as AB-001+10003.


def heading_in(sheet: RecordSheet) -> Heading | None:
    return next((row for row in sheet.head if any(map(_CHOICE.match, row.cells))), None)


class ClearBallotCsv:
    format_name = "Clear Ballot"

    def __init__(
        self, sheet: RecordSheet, heading: Heading, side_files: Sequence[InputFile]
    ) -> None:
        self.name, self.files = sheet.file.name, [sheet.file]
        self._sheet, self._heading, self._side_files = sheet, heading, side_files

    def contests(self) -> list[ContestSoFar]:
        cells = {at: cell for at, cell in enumerate(self._heading.cells) if _CHOICE.match(cell)}
        if all(map(_CHOICE.fullmatch, cells.values())):
            return self._from_side_files(cells)
        return self._from_headings(cells)

    def read(self, export: Export) -> None:
        drafts = export.choose(self.contests())
        names = ("ScanComputerName", "BoxID", "BoxPosition", "BallotID")
        written = PlaceColumns(*map(self._heading.column, names))
        columns = [*written, *(column for draft in drafts for column in draft.columns)]
        for rows in self._sheet.blocks(self._heading, [0, *columns]):
            block, places = ovals.with_plain_votes(rows, drafts), written
            if written.batch is None:
                block = _with_boxes(block, written.imprinted)
                places = written._replace(batch=_BOX, number=_NUMBER)
            export.add_block(block, export.places_in(block, places), drafts)

    def _from_headings(self, cells: dict[int, str]) -> list[ContestSoFar]:
        drafts: dict[tuple[str, str], ContestSoFar] = {}
        for column, cell in cells.items():
            found = _NAMED_CHOICE.fullmatch(cell)
            if not found:
                raise AuditError(
                    f'{self.name}, row {self._heading.row}: the heading "{cell}" does not give '
                    'a contest, "Vote For" a number, a choice and a party.',
                    "Export the records again.",
                )
            first = _draft(found["contest"].strip(), f"column {column + 1}")
            draft = drafts.setdefault((found["contest"], found["votes"]), first)
            draft.votes_allowed = int(found["votes"])
            draft.ranked |= bool(found["rank"])
            draft.ranks.append(int(found["rank"] or 1))
            draft.columns.append(column)
            name = choice_name(found["name"].strip())
            draft.choices.append(RecordedChoice(name, found["party"].strip()))
        return list(drafts.values())

    def _from_side_files(self, cells: dict[int, str]) -> list[ContestSoFar]:
        contests = self._side_rows("contests", "ContestID", "ContestName")
        drafts = {number: _draft(name, f"contest {number}") for number, name in contests}
        listed = self._side_rows("choices", "ChoiceID", "ContestID", "ChoiceName")
        choices = {number: (contest, name) for number, contest, name in listed}
        for column, cell in cells.items():
            contest, name = choices.get(cell.split("_")[1], ("", ""))
            if contest not in drafts:
                raise AuditError(
                    f'{self.name}: the files of choices and contests do not list "{cell}".',
                    "Give the files of one export, and no others.",
                )
            drafts[contest].columns.append(column)
            drafts[contest].choices.append(RecordedChoice(choice_name(name)))
        return [draft for draft in drafts.values() if draft.columns]

    def _side_rows(self, kind: str, *names: str) -> Iterator[tuple[str, ...]]:
        wanted = re.sub(r"(?i)(cvr)?\.\w+$", f"{kind}.csv", self.name)
        files = [file for file in self._side_files if file.name.casefold() == wanted.casefold()]
        sheet = RecordSheet(files[0]) if files else None
        heading = sheet.heading(*names) if sheet else None
        if sheet is None or heading is None:
            raise AuditError(
                f"{self.name} takes its names from {wanted}, with the columns {', '.join(names)}.",
                "Give the whole export: its zip, or its folder.",
            )
        columns = [heading.column(name) for name in names]
        for block in sheet.blocks(heading, columns):
            yield from block.patterns(columns).values


def _draft(name: str, label: str) -> ContestSoFar:
    return ContestSoFar(name=name, label=label, meaning=ovals.oval_marks)


def _with_boxes(block: Block, ballot_id: int | None) -> Block:
    ids = block[ballot_id]
    boxes = ids.respelled(lambda cell: cell.rpartition("+")[0])
    numbers = ids.respelled(lambda cell: cell.rpartition("+")[2] if "+" in cell else "")
    return Block(block.file, block.rows, {**block.columns, _BOX: boxes, _NUMBER: numbers})

"""Hart's export: an XML file for each card, and perhaps a CSV of scanners and imprinted ids."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from audit.contests.contest import WRITE_IN
from audit.contests.marks import BLANK, OVERVOTE, Marks
from audit.errors import AuditError
from audit.names import fold
from audit.readers.records.cards import RecordedCard, add_cards
from audit.readers.records.documents import Element, small_xml, tag
from audit.readers.records.drafts import ContestSoFar, choice_name, ranked_marks
from audit.readers.records.export import Export
from audit.readers.records.files import InputFile
from audit.readers.records.places import card_number
from audit.readers.records.result import RecordedChoice
from audit.readers.records.sheets import Heading, RecordSheet, tidy

SCAN_HEADINGS = ("CvrId", "Workstation", "UniqueIdentifier")

_POSITIONS = re.compile(r"[01]{2,}")  # In a ranked contest, 010 is a second preference.


class Scan(NamedTuple):
    tabulator: str
    imprinted: str


class _Options(NamedTuple):
    marked: tuple[tuple[str, str], ...]  # Each one's name and value.
    outcome: str


def read_scans(sheets: Sequence[tuple[RecordSheet, Heading]]) -> dict[str, Scan]:
    """Read the scanned ballot information, which has a row for each side of a card."""
    scans: dict[str, Scan] = {}
    for sheet, heading in sheets:
        columns = [heading.column(name) for name in SCAN_HEADINGS]
        for block in sheet.blocks(heading, columns):
            rows = block.patterns(columns)
            for (guid, *cells), first in zip(rows.values, rows.first, strict=True):
                if guid and scans.setdefault(guid.casefold(), Scan(*cells)) != Scan(*cells):
                    raise AuditError(
                        f"{block.where(first)}: card {guid} has another scanner or id elsewhere.",
                        "Give only the scanned ballot information that goes with these records.",
                    )
    return scans


class HartXml:
    format_name = "Hart"

    def __init__(
        self, name: str, files: Sequence[InputFile], scans: Mapping[str, Scan], tabulator: str
    ) -> None:
        self.name, self.files, self._scans = name, files, scans
        self._unlisted = Scan(tabulator, "")
        self._drafts: dict[str, ContestSoFar] = {}

    def contests(self) -> list[ContestSoFar]:
        """Go through the cards, since nothing else lists the contests."""
        for file in self.files:
            self._card(file)
        return list(self._drafts.values())

    def read(self, export: Export) -> None:
        export.unit = ""
        add_cards(export, map(self._card, self.files))
        for draft in export.choose(list(self._drafts.values())):
            # Some cards have a name without its line breaks. The longest spelling has them all.
            names = sorted({name for said in draft.said for name, _ in said.marked})
            spellings = {fold(name): name for name in sorted(names, key=len)}
            draft.choices = [RecordedChoice(name) for name in sorted(spellings.values())]
            values = (value for said in draft.said for _, value in said.marked)
            draft.ranked = any(map(_POSITIONS.fullmatch, values))

    def _card(self, file: InputFile) -> RecordedCard:
        card = _children(small_xml(file))
        if "Contests" not in card:
            raise AuditError(f"{file.name} has no list of contests.", "Export the records again.")
        says: dict[ContestSoFar, _Options] = {}
        for element in card["Contests"]:
            contest = _children(element)
            draft = self._draft(_text(contest, "Name"), _text(contest, "Id"))
            if draft in says:
                draft.spoil(f"{file.name} has {draft.name} twice. Export the records again.")
            says[draft] = _Options(tuple(sorted(_marked(contest))), _outcome(contest))
        scan = self._scans.get(_text(card, "CvrGuid").casefold(), self._unlisted)
        number = card_number(_text(card, "BatchSequence"), file.name)
        batch = _text(card, "BatchNumber")
        return RecordedCard(file.name, 1, scan.tabulator, batch, number, scan.imprinted, says)

    def _draft(self, name: str, guid: str) -> ContestSoFar:
        key = guid or name
        if key not in self._drafts:
            self._drafts[key] = ContestSoFar(name=name or guid, label=guid, meaning=_marks)
        draft = self._drafts[key]
        if len(name) > len(draft.name):
            draft.name = name
        return draft


def _marked(contest: Mapping[str, Element]) -> Iterator[tuple[str, str]]:
    for element in contest.get("Options", ()):
        option = _children(element)
        name, value = choice_name(_text(option, "Name")), _text(option, "Value")
        if "WriteInData" in option:
            if _text(_children(option["WriteInData"]), "WriteInDataStatus") != "Rejected":
                yield name or WRITE_IN, value
        elif option:
            yield name, value


def _outcome(contest: Mapping[str, Element]) -> str:
    def is_set(flag: str) -> bool:
        return flag in contest and _text(contest, flag).casefold() != "false"

    if is_set("Overvoted"):
        return OVERVOTE
    # In an open primary, marks in more than one party's contests count for nobody.
    return BLANK if is_set("InvalidVote") else ""


def _marks(draft: ContestSoFar, said: _Options) -> Marks:
    spellings = {fold(choice.name): choice.name for choice in draft.choices}
    if draft.ranked and said.marked and said.outcome != BLANK:
        return ranked_marks(
            (rank, spellings[fold(name)]) for name, value in said.marked for rank in _ranks(value)
        )
    if said.outcome:
        return (said.outcome,)
    for name, value in said.marked:
        if value not in ("0", "1"):
            raise AuditError(f'the mark for "{name}" has the value "{value}", not 1.')
    return draft.marks_for(spellings[fold(name)] for name, value in said.marked if value == "1")


def _ranks(value: str) -> list[int]:
    if not value or value.strip("01"):
        raise AuditError(f'a mark has the value "{value}", not one such as 010.')
    return [rank for rank, digit in enumerate(value, 1) if digit == "1"]


def _children(element: Element) -> dict[str, Element]:
    return {tag(child): child for child in element}


def _text(children: Mapping[str, Element], name: str) -> str:
    return tidy(children[name].text or "") if name in children else ""

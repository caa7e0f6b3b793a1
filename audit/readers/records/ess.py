"""ES&S's export: a row for each card, and a column for each seat that holds the name voted for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise

from audit.contests.contest import WRITE_IN
from audit.contests.marks import ABSENT, OVERVOTE, Marks
from audit.errors import AuditError
from audit.readers.records import ess_ballots
from audit.readers.records.blocks import Block
from audit.readers.records.drafts import (
    REDACTED,
    REDACTION,
    ContestSoFar,
    choice_name,
    ranked_marks,
)
from audit.readers.records.export import Export
from audit.readers.records.rank_columns import check_ranks, rank_in
from audit.readers.records.result import RecordedChoice
from audit.readers.records.sheets import Heading, RecordSheet

_NOT_CONTESTS = (
    *ess_ballots.COLUMNS,
    *("Precinct", "Precinct ID", "Ballot Style", "Style", "Ballot Status", "Serial Number"),
    *("Election ID", "Audit Number", "Reporting Group", "Poll Place", "Poll Place ID"),
)
_NO_HEADING = re.compile(r"(Unnamed: \d+)?")  # A further seat of the contest before.
_CODED = re.compile(r"(.+?) \(((?:CND)?\d+)\)")
_NOBODY = re.compile(rf"{WRITE_IN}|none of ", re.I)
_VOTE, _UNDERVOTE = "vote", "undervote"
# Seats are on the same cards, are overvoted together, and have their votes before their undervotes.
_LIKE_SEATS = {(_VOTE, _UNDERVOTE), *((kind, kind) for kind in ("", _VOTE, _UNDERVOTE, OVERVOTE))}
_ANSWERS_TO_A_QUESTION = 2


class EssCsv:
    format_name = "ES&S"

    def __init__(
        self,
        sheet: RecordSheet,
        heading: Heading,
        ballots_files: Sequence[tuple[RecordSheet, Heading]],
    ) -> None:
        self.name, self.files = sheet.file.name, [sheet.file]
        self._sheet, self._heading, self._ballots_files = sheet, heading, ballots_files

    def contests(self) -> list[ContestSoFar]:
        others = [self._heading.column(name) for name in _NOT_CONTESTS]
        first = max(column for column in others if column is not None) + 1
        drafts: list[ContestSoFar] = []
        ranked: dict[str, ContestSoFar] = {}  # Each has a headed column for every rank.
        for column, cell in enumerate(self._heading.cells[first:], first):
            coded = _CODED.fullmatch(cell)
            name, label = coded.groups() if coded else (cell, f"column {column + 1}")
            if found := rank_in(name):
                name = found[0] or name
                if found[0] not in ranked:
                    ranked[found[0]] = ContestSoFar(
                        name=name, label=label, meaning=_marks, ranked=True
                    )
                    drafts.append(ranked[found[0]])
                ranked[found[0]].ranks.append(found[1])
                ranked[found[0]].columns.append(column)
            elif not _NO_HEADING.fullmatch(cell):
                drafts.append(
                    ContestSoFar(name=name, label=label, meaning=_marks, columns=[column])
                )
            elif drafts and not drafts[-1].ranked:
                drafts[-1].columns.append(column)
        return drafts

    def read(self, export: Export) -> None:
        contests = self.contests()
        alike: dict[str, _Family] = defaultdict(_Family)
        for draft in contests:
            alike[re.sub(r"\d+", "", draft.name)].drafts.append(draft)
        wanted = set(export.choose(contests))
        families = [family for family in alike.values() if wanted.intersection(family.drafts)]
        drafts = [draft for family in families for draft in family.drafts]

        finder = ess_ballots.PlaceFinder(export, self._heading, self._ballots_files)
        columns = [*finder.columns, *(column for draft in drafts for column in draft.columns)]
        least, most = self._heading.headed, len(self._heading.cells)
        for block in self._sheet.blocks(self._heading, columns, least=least, most=most):
            export.add_block(block, finder.places(block), drafts)
            for family in families:
                family.watch(block)
        finder.finish()

        for draft in drafts:
            self._learn_choices(draft)
        for family in families:
            family.check_separate(self.name)

    def _learn_choices(self, draft: ContestSoFar) -> None:
        """The export lists no choices, so they are those that somebody voted for."""
        cells = sorted({cell for said in draft.said for cell in said if _is_vote(cell)})
        draft.choices = [RecordedChoice(_name(cell)) for cell in cells]
        if draft.ranked:
            check_ranks(draft, self.name)
            return
        # A column that is empty throughout comes of a stray comma, and is no seat.
        filled = (sum(map(bool, said)) for said in draft.said)
        draft.votes_allowed = max(filled, default=0) or None


class _Family:
    """Contests whose headings differ only in a number. They may really be one contest's seats."""

    def __init__(self) -> None:
        self.drafts: list[ContestSoFar] = []
        # For each two neighbours, the ways in which a card has them filled in.
        self._seen: dict[tuple[ContestSoFar, ContestSoFar], set[tuple[str, ...]]] = defaultdict(set)

    def watch(self, block: Block) -> None:
        for first, second in pairwise(self.drafts):
            said = block.patterns((first.columns[-1], second.columns[0])).values
            self._seen[first, second].update(tuple(map(_kind, cells)) for cells in said)

    def check_separate(self, file: str) -> None:
        if any(self._are_like_seats(*pair) for pair in combinations(self.drafts, 2)):
            for draft in self.drafts:
                draft.spoil(
                    f'{file}: the columns from "{self.drafts[0].name}" to "{self.drafts[-1].name}" '
                    "are filled in like the seats or the ranks of one contest. If they are its "
                    "seats, empty all its headings but the first. If they are separate contests, "
                    "make their headings differ by more than a number."
                )

    def _are_like_seats(self, first: ContestSoFar, second: ContestSoFar) -> bool:
        if _candidates(first) & _candidates(second):
            return len(_candidates(first) | _candidates(second)) > _ANSWERS_TO_A_QUESTION
        seen = self._seen.get((first, second), set())
        return (_UNDERVOTE, _UNDERVOTE) in seen and seen <= _LIKE_SEATS


def _kind(cell: str) -> str:
    return _VOTE if _is_vote(cell) else cell.casefold()


def _candidates(draft: ContestSoFar) -> set[str]:
    return {choice.name for choice in draft.choices if not _NOBODY.match(choice.name)}


def _marks(draft: ContestSoFar, cells: tuple[str, ...]) -> Marks:
    filled = [cell for cell in cells if cell]
    if not filled:
        return (ABSENT,)
    if any(map(REDACTION.fullmatch, filled)):
        return REDACTED
    if draft.ranked:
        return _ranking(draft, cells)
    if any(cell.casefold() == OVERVOTE for cell in filled):
        return (OVERVOTE,)
    if len(filled) != draft.votes_allowed:
        raise _partly_empty("seats")
    return draft.marks_for(_name(cell) for cell in filled if _is_vote(cell))


def _ranking(draft: ContestSoFar, cells: tuple[str, ...]) -> Marks:
    if not all(cells):
        raise _partly_empty("ranks")
    return ranked_marks(
        (rank, _name(cell) if _is_vote(cell) else OVERVOTE)
        for rank, cell in zip(draft.ranks, cells, strict=True)
        if _kind(cell) != _UNDERVOTE
    )


def _partly_empty(what: str) -> AuditError:
    return AuditError(
        f"the cells of some {what} are empty, and others are filled in.",
        'If an empty cell held the picture of a write-in, write "Write-in" in it.',
    )


def _is_vote(cell: str) -> bool:
    return cell.casefold() not in ("", _UNDERVOTE, OVERVOTE) and not REDACTION.fullmatch(cell)


def _name(cell: str) -> str:
    coded = _CODED.fullmatch(cell)
    return choice_name(coded[1] if coded else cell)

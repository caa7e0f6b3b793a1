"""Contests with a column for each choice: 1 for a mark, 0 for none, empty if not on the card."""

import re
from collections.abc import Sequence

from audit.contests.contest import WRITE_IN
from audit.contests.marks import ABSENT, Marks
from audit.errors import AuditError
from audit.readers.records.blocks import Block
from audit.readers.records.drafts import REDACTED, REDACTION, ContestSoFar, ranked_marks

# Dominion can add how much of the oval was filled, as in "1 (97%)". Spreadsheets add decimals.
_VOTES = re.compile(r"(\d\d?)(?:[.,]0+| ?\(\d+ ?%\))?")


def oval_marks(draft: ContestSoFar, cells: tuple[str, ...]) -> Marks:
    if not any(cells):
        return (ABSENT,)
    if any(map(REDACTION.fullmatch, cells)):
        return REDACTED
    names = []
    for choice, cell in zip(draft.choices, cells, strict=True):
        if not cell:
            raise AuditError(f'the cell for "{choice.name}" is empty, and others are filled in.')
        # One column may stand for several write-in lines.
        most = (draft.votes_allowed or 1) if choice.name == WRITE_IN else 1
        if not _VOTES.fullmatch(cell) or int(cell) > most:
            raise AuditError(f'the cell for "{choice.name}" holds "{cell}", not 0 or 1.')
        names += [choice.name] * int(cell)
    if draft.ranked:
        ovals = zip(draft.ranks, draft.choices, map(int, cells), strict=True)
        return ranked_marks((rank, choice.name) for rank, choice, filled in ovals if filled)
    return draft.marks_for(names)


def with_plain_votes(block: Block, drafts: Sequence[ContestSoFar]) -> Block:
    """Spell each number of votes in one way, so that cards that say the same are found alike."""
    columns = dict(block.columns)
    for column in (column for draft in drafts for column in draft.columns):
        cells = columns[column]
        if not {"", "0", "1"}.issuperset(cells.values):
            columns[column] = cells.respelled(_plain)
    return Block(block.file, block.rows, columns)


def _plain(cell: str) -> str:
    votes = _VOTES.fullmatch(cell)
    return votes[1] if votes else cell

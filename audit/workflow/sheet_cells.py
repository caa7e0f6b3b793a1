"""The cells of a filled-in pull list, as readings."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from audit.advice import Action
from audit.contests.marks import MISSING, Read
from audit.contests.words import outcome_called, parse_marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.sheet_columns import MIXED_WITH, PAPERS, ballot_columns, count_columns
from audit.ledger.state import BallotSet
from audit.names import fold, listed
from audit.readers.pull_list import FilledList, FilledRow
from audit.readers.tables import parse_count
from audit.workflow.audit_file import Writer
from audit.workflow.batches import count_of

_NUMBER = re.compile(r"\d+")


def _headings(ballot_set: BallotSet) -> list[str]:
    if not ballot_set.whole_batches:
        return list(ballot_columns(ballot_set, ballot_set.contests).values())
    return [
        *(each.heading for each in count_columns(ballot_set, ballot_set.contests)),
        PAPERS,
        MIXED_WITH,
    ]


def column_places(filled: FilledList, sets: Sequence[BallotSet], file: str) -> dict[str, int]:
    """Return the places of the list's columns that hold readings, by heading."""
    wanted = {fold(heading): heading for each in sets for heading in _headings(each)}
    places = [(wanted[fold(c)], i) for i, c in enumerate(filled.columns) if fold(c) in wanted]
    if not places or len(dict(places)) < len(places):
        raise AuditError(
            f"{file} needs one column for each reading, under its heading "
            f"({listed(list(wanted.values())[:5])}).",
            "Use the list from ",
            Action.PULL_LIST("FILE"),
            ".",
        )
    return dict(places)


class BallotCells:
    """A row for each ballot, and a column for each contest."""

    def __init__(self, writer: Writer, ballot_set: BallotSet, places: Mapping[str, int]) -> None:
        headings = ballot_columns(ballot_set, ballot_set.contests)
        self.columns = {name: places[each] for name, each in headings.items() if each in places}
        self._parse = cache(lambda name, cell: parse_marks(ballot_set.contests[name], cell))

    def read(self, row: FilledRow, current: Round, pull: Pull) -> dict[str, Read]:
        if row.position and parse_count(row.position, "Ballot Number") != pull.position:
            raise _another_list(
                f"Draw {pull.draw} is ballot {pull.position} of its batch, not {row.position}."
            )
        if _is_another_id(row.imprinted, pull.imprinted):
            raise AuditError(
                f"Draw {pull.draw} is the card with {pull.imprinted} on it, not {row.imprinted}.",
                "Read that card, and put its id back in the list. If it cannot be found, enter "
                "not-found.",
            )
        cells = ((name, row.cells[i]) for name, i in self.columns.items())
        return {name: self._parse(name, cell) for name, cell in cells if cell}


class BatchCells:
    """A row for each batch, and a column for each candidate and outcome."""

    def __init__(self, writer: Writer, ballot_set: BallotSet, places: Mapping[str, int]) -> None:
        self._writer, self._ballot_set = writer, ballot_set
        self._counts = count_columns(ballot_set, ballot_set.contests)
        self.columns = {name: places[name] for name in _headings(ballot_set) if name in places}

    def read(self, row: FilledRow, current: Round, pull: Pull) -> dict[str, Read]:
        # A spreadsheet drops the zeros from 007.
        if row.batch and fold(row.batch).lstrip("0") != fold(pull.batch.name).lstrip("0"):
            raise _another_list(
                f'Draw {pull.draw} is batch "{pull.batch.name}", not "{row.batch}".'
            )
        cells = {heading: row.cells[i] for heading, i in self.columns.items() if row.cells[i]}
        mixed_with = [name.strip() for name in cells.pop(MIXED_WITH, "").split(";") if name.strip()]
        if cells and all(outcome_called(cell) == MISSING for cell in cells.values()):
            return dict.fromkeys(current.contests, (MISSING,))
        papers = parse_count(cells[PAPERS], PAPERS) if PAPERS in cells else None
        given: dict[str, list[tuple[str, int]]] = {}
        for heading, contest, word in self._counts:
            if heading in cells:
                given.setdefault(contest, []).append((word, parse_count(cells[heading], heading)))
        return {
            name: count_of(
                self._writer,
                self._ballot_set,
                pull,
                self._ballot_set.contests[name],
                counts,
                papers=papers,
                mixed_with=mixed_with,
            )
            for name, counts in given.items()
        }


def _is_another_id(written: str, drawn: str) -> bool:
    """An id that a spreadsheet made into a date has another shape, or the same last digits."""
    same_shape = _NUMBER.sub("0", written) == _NUMBER.sub("0", drawn)
    ours, theirs = (sorted(n[-2:].zfill(2) for n in _NUMBER.findall(i)) for i in (drawn, written))
    return same_shape and ours != theirs


def _another_list(cause: str) -> AuditError:
    return AuditError(
        f"{cause} The list is for another audit or seed, or a spreadsheet changed it.",
        "Check it against a new list from ",
        Action.PULL_LIST("FILE.xlsx"),
        ".",
    )

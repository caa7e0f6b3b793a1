"""The numbers in a results table, each with what it counts, whether the table is long or wide."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.candidates import NOBODY, Person, is_party, person
from audit.readers.results.labels import CHOICES, Kind, kind_of, says_elected, totalled
from audit.readers.results.layout import Layout

_NOTHING = frozenset({"", "n/a", "na"})
_DASHES = frozenset("-–—")  # How accounting formats show 0.
_UNOPPOSED = re.compile(r"(elected )?(unopposed|uncontested)", re.I)
_ELECTED = re.compile(r"(?<!not)(?<!re)(?<!be)[ (-]{1,3}elected\)?$", re.I)
_NOTE = re.compile(r"(source|notes?|printed|generated|exported|page|end of)\b|[*#©]", re.I)
_DETAILS = (Kind.WRITE_IN_DETAIL, Kind.REJECTED_DETAIL)


class Line(NamedTuple):
    kind: Kind
    who: Person  # Empty unless several lines of one kind may be added up.
    votes: int
    elected: bool = False
    repeats: bool = False  # From a column, which says the same beside each candidate.


def row_lines(layout: Layout, row: int, cells: list[str]) -> list[Line]:
    if sum(map(bool, cells)) == 1 and _NOTE.match(max(cells)):
        return []
    lines = list(_column_lines(layout, row, cells))
    if layout.votes is None:
        return lines
    own = _long_line(layout, row, cells, layout.votes)
    if own is None:
        return []
    parts = (_long_line(layout, row, cells, column) for column in layout.more_votes)
    return [own._replace(votes=own.votes + sum(part.votes for part in parts if part)), *lines]


def _column_lines(layout: Layout, row: int, cells: list[str]) -> Iterator[Line]:
    leaders = [fold(cells[index]) for index in layout.texts.get("leader", ())]
    for index, kind in layout.figures.items():
        count = _figure(layout, kind, cells[index], row, index)
        if count is None:
            continue
        heading = layout.table.header[index]
        who = _column_person(heading) if kind in CHOICES or kind in _DETAILS else NOBODY
        leads = kind is Kind.CANDIDATE and fold(who.name) in leaders
        yield Line(kind, who, count, leads, repeats=kind not in CHOICES)


@lru_cache(maxsize=4096)
def _column_person(heading: str) -> Person:
    return person(re.sub(r"(?i)^votes[ _](for[ _])?(?=\S)|(?<=\S)[ _]\(?votes\)?$", "", heading))


def _figure(layout: Layout, kind: Kind, cell: str, row: int, column: int) -> int | None:
    if cell.lower() in _NOTHING or kind is Kind.UNUSED:
        return None
    if cell in _DASHES:
        return 0 if kind in CHOICES or kind is Kind.REJECTED else None
    try:
        return layout.table.count(cell, row, column)
    except AuditError:
        if kind in (Kind.TURNOUT, Kind.MAJORITY):  # As often a percentage as a count.
            return None
        raise


def _long_line(layout: Layout, row: int, cells: list[str], column: int) -> Line | None:
    whole, first, surname, known = (
        layout.text(cells, meaning) for meaning in ("candidate", "first", "surname", "known")
    )
    cell = cells[column]
    mark = layout.text(cells, "elected")
    elected = says_elected(mark)
    if _ELECTED.search(whole) or _ELECTED.search(cell):
        whole, cell, elected = _ELECTED.sub("", whole), _ELECTED.sub("", cell), True
    parties = tuple(cells[index] for index in layout.texts.get("party", ()))
    who = person(whole, first, surname, known, parties)
    kind = kind_of(who.name) if who.name else _unnamed_kind(layout, row, cells, cell)
    if kind is Kind.CANDIDATE or (kind is Kind.BLANK and is_party(who.party)):  # A real surname.
        if elected is None:
            raise AuditError(
                f'{layout.table.where(row)}: "{mark}" does not say whether {who.name} was elected. '
                "Write Yes or No, or pass over the column with --column ignore=HEADER."
            )
        unopposed = _UNOPPOSED.fullmatch(cell)
        return Line(
            Kind.CANDIDATE, who, 0 if unopposed else layout.table.count(cell, row, column), elected
        )
    count = _figure(layout, kind, cell, row, column)
    if count is None:
        return None
    return Line(kind, who if kind is Kind.LUMP or kind in _DETAILS else NOBODY, count)


def _unnamed_kind(layout: Layout, row: int, cells: list[str], votes: str) -> Kind:
    """Look for the label of a row such as "Ballots cast" in the other columns."""
    if not votes:
        return Kind.UNUSED
    for label in (layout.text(cells, "office"), cells[0]):
        if kind_of(label) not in CHOICES:
            return kind_of(label)
    if any(totalled(cells[index]) is not None for index in layout.places):
        return Kind.TOTAL
    raise AuditError(
        f"{layout.table.where(row)} has votes but no candidate. "
        'Name the candidate or, if the row is a sum, label it "Total".'
    )

"""A hand count's totals from a spreadsheet, with a row for each ranking or choice."""

from pathlib import Path

from audit.cells import unshield
from audit.contests.contest import Contest
from audit.contests.marks import Marks, show_marks
from audit.contests.words import parse_marks
from audit.errors import AuditError
from audit.ledger.sheet_columns import UNUSED
from audit.names import fold
from audit.readers.sources import load_sources
from audit.readers.tables import NoHeader, Table, read_rows
from audit.workflow.counts import Given

_MARKS = ("ranking", "choice", "candidate", "party")
_COUNTS = ("ballots", "votes", "count")
_FORM = "It needs one column headed Ranking or Choice, and one headed Ballots."


def _columns(header: list[str], headings: tuple[str, ...]) -> list[int]:
    return [place for place, cell in enumerate(header) if fold(cell) in headings]


def _is_header(cells: list[str]) -> bool:
    return len(_columns(cells, _MARKS)) == len(_columns(cells, _COUNTS)) == 1


def _table(path: Path) -> Table:
    source, *more = load_sources([path])
    if more:
        raise AuditError(f"{path} holds several files.", "Give the one that has the totals.")
    try:
        return read_rows(source, _is_header)
    except NoHeader as error:
        raise AuditError(f"{source.name} has no table of totals.", _FORM) from error


def totals_in(path: Path, contest: Contest) -> Given:
    table = _table(path)
    (named,), (counted,) = _columns(table.header, _MARKS), _columns(table.header, _COUNTS)
    totals: dict[str | Marks, int] = {}
    for row, cells in table.rows:
        if not cells[named] and not cells[counted]:
            continue
        words, count = unshield(cells[named]), table.count(cells[counted], row, counted)
        try:
            key = words if fold(words) in (UNUSED, "unused") else parse_marks(contest, words)
            if key in totals:
                shown = key if isinstance(key, str) else show_marks(key)
                raise AuditError(f'"{shown}" is counted twice.', "Add them up in one row.")
        except AuditError as error:
            raise error.at(table.where(row)) from error
        totals[key] = count
    if not totals:
        raise AuditError(f"{table.source_name} has no totals under its headings.", _FORM)
    return list(totals.items())

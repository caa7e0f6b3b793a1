"""Each batch's votes for each candidate, laid out as Arlo takes them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from audit import limits
from audit.advice import Field
from audit.contests.contest import WRITE_IN
from audit.contests.words import outcome_called
from audit.errors import AuditError
from audit.names import fold
from audit.readers.sources import Source
from audit.readers.tables import NoHeader, Table, read_rows
from audit.readers.tables.columns import words

_BETWEEN = " - "  # The contest and the candidate, in a heading. Either may hold it as well.
_BATCH = {"batch name", "batch", "batch id", "batch number"}
_STAND_INS = {"box", "precinct"}  # With no column of batches, a first one of these names them.
_TABULATOR = {"tabulator", "tabulator id", "scanner"}
_AREA = {"county", "area", "ward", "constituency", "jurisdiction"}
_PLACES = {"container", "location", "precinct", *_AREA}
_COUNTS = {"number of ballots", "ballots", "ballots cast", "cards"}
_SUMS = {"total", "totals", "grand total", "subtotal", "total votes", "total ballots"}
_REMARKS = {"remark", "remarks", "note", "notes", "comment", "comments"}


@dataclass(frozen=True)
class TotalledBatch:
    file: str  # Counties use the same names for their batches.
    row: int
    tabulator: str
    name: str
    area: str = ""  # Where one file holds several counties.


@dataclass(frozen=True, kw_only=True, eq=False)
class ContestTotals:
    name: str  # Empty where the headings give only candidates.
    choices: tuple[str, ...]
    votes: NDArray[np.int64]  # A row for each batch, and a column for each choice.
    listed: NDArray[np.bool]  # For each batch, whether its file gives it totals in this contest.
    problem: str = ""  # Why the contest cannot be audited.


@dataclass(frozen=True)
class BatchTotals:
    batches: tuple[TotalledBatch, ...]
    contests: dict[str, ContestTotals]


@dataclass
class _Gathered:
    """One contest's totals, from the files so far."""

    name: str
    choices: dict[str, str] = field(default_factory=dict)  # By folded name.
    # For each file: its batches that have totals, its choices, and their votes.
    parts: list[tuple[list[int], list[str], list[list[int]]]] = field(default_factory=list)
    problem: str = ""


def read_batch_totals(sources: Sequence[Source], contests: Sequence[str] = ()) -> BatchTotals:
    """Read every file. Any `contests` that are known settle where a heading's contest ends."""
    batches: list[TotalledBatch] = []
    gathered: dict[str, _Gathered] = {}
    for source in sources:
        table = _table_in(source)
        listed = _batches(table)
        for name, columns in _contest_columns(table, contests).items():
            contest = gathered.setdefault(fold(name), _Gathered(name))
            try:
                _gather(contest, table, columns, len(batches))
            except AuditError as error:
                contest.problem = contest.problem or str(error)
        batches += listed
        limits.BATCHES.check(len(batches), source.name)
        limits.CONTESTS.check(len(gathered), source.name)
    totals = [_totals(contest, len(batches)) for contest in gathered.values()]
    return BatchTotals(tuple(batches), {contest.name: contest for contest in totals})


def _table_in(source: Source) -> Table:
    with suppress(NoHeader):
        return read_rows(source, lambda cells: any(words(cell) in _BATCH for cell in cells))
    try:
        table = read_rows(source, _starts_with_stand_in)
    except NoHeader as error:
        raise AuditError(
            f"{source.name} has no column of batches that can be recognised.",
            'Head that column "Batch Name", and give each candidate a column of votes.',
        ) from error
    return replace(table, header=["Batch Name", *table.header[1:]])


def _starts_with_stand_in(cells: list[str]) -> bool:
    return any(cells[1:]) and words(cells[0]) in _STAND_INS


def _cells(table: Table, headings: set[str]) -> list[str]:
    found = [index for index, cell in enumerate(table.header) if words(cell) in headings]
    return table.column(found[0]) if found else [""] * len(table.rows)


def _batches(table: Table) -> list[TotalledBatch]:
    if any(words(cell) == "ballot number" for cell in table.header):
        raise AuditError(
            f"{table.source_name} has a row for each ballot, not for each batch.",
            *("Give it as ", Field.RECORDS, "."),
        )
    if not table.rows:
        raise AuditError(
            f"{table.source_name} lists no batches.", "Check that it is the right file."
        )
    batches: dict[tuple[str, ...], TotalledBatch] = {}
    columns = (_cells(table, headings) for headings in (_AREA, _TABULATOR, _BATCH))
    for (row, _), area, tabulator, name in zip(table.rows, *columns, strict=True):
        if not name or words(name) in _SUMS:
            raise AuditError(
                f"{table.where(row)} has no batch name, or is a total.",
                "Name the batch or, if the row is a total or a note, delete it.",
            )
        batch = TotalledBatch(table.source_name, row, tabulator, name, area)
        key = tuple(" ".join(each.casefold().split()) for each in (area, tabulator, name))
        first = batches.setdefault(key, batch)
        if first is not batch:
            raise AuditError(
                f'{table.where(row)}: batch "{name}" is already in row {first.row}.',
                "Delete one of the rows, or give each batch a name of its own.",
            )
    return list(batches.values())


def _contest_columns(table: Table, known: Sequence[str]) -> dict[str, dict[int, str]]:
    """Return each contest's candidates, by column."""
    headings = {}
    for index, cell in enumerate(table.header):
        if not cell and any(table.column(index)):
            raise AuditError(
                f"{table.source_name}: column {index + 1} is filled in, but has no heading.",
                "Give it the candidate's name, or delete it.",
            )
        if _holds_remarks(table, index):
            continue
        if cell and words(cell) not in _BATCH | _TABULATOR | _PLACES | _COUNTS | _SUMS:
            headings[index] = " ".join(cell.split())
    if not headings:
        raise AuditError(
            f"{table.source_name} has no column of votes.",
            'Give each candidate a column, headed like "Mayor - Ash".',
        )
    names = {fold(name) for name in known}
    splits = {index: _split(heading, names) for index, heading in headings.items()}
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for index, (contest, candidate) in splits.items():
        if words(candidate) not in _SUMS | _COUNTS:
            found[contest][index] = candidate
    _refuse_doubt(table, found, names)
    return found


def _holds_remarks(table: Table, index: int) -> bool:
    """A cell with digits and no letters could be the votes of a candidate of that name."""
    if words(table.header[index].rpartition(_BETWEEN)[2]) not in _REMARKS:
        return False
    with_digits = (cell for cell in table.column(index) if any(map(str.isdigit, cell)))
    return all(any(map(str.isalpha, cell)) for cell in with_digits)


def _split(heading: str, known: set[str]) -> tuple[str, str]:
    """Split after the longest contest that is known, or else at the last dash."""
    parts = heading.split(_BETWEEN)
    cuts = range(len(parts) - 1, 0, -1)
    cut = next((at for at in cuts if fold(_BETWEEN.join(parts[:at])) in known), len(parts) - 1)
    return _BETWEEN.join(parts[:cut]), _BETWEEN.join(parts[cut:])


def _refuse_doubt(table: Table, found: dict[str, dict[int, str]], known: set[str]) -> None:
    """A dash in a candidate's name would make a contest of that one, and so hide a rival."""
    lone = [name for name in found if name and len(found[name]) == 1 and fold(name) not in known]
    shorter = [name.rpartition(_BETWEEN)[0] for name in lone]
    for name, start in zip(lone, shorter, strict=True):
        if start in found or (start and shorter.count(start) > 1):
            heading = table.header[next(iter(found[name]))]
            raise AuditError(
                f'{table.source_name}: "{heading}" could be in a contest of its own, "{name}", '
                "or the dash could be part of a candidate's name.",
                *("Name the contest with ", Field.CONTEST, ", or take the dash out of the name."),
            )


def _gather(contest: _Gathered, table: Table, columns: dict[int, str], first_batch: int) -> None:
    choices: dict[int, str] = {}
    for index, heading in columns.items():
        outcome = outcome_called(heading) or outcome_called(heading.lower().removesuffix("s"))
        if outcome not in (None, WRITE_IN):
            raise AuditError(
                f'{table.source_name}: "{table.header[index]}" could be a candidate, or ballots '
                "that count for nobody.",
                "Give a candidate's full name, or else delete the column.",
            )
        name = outcome or heading
        if fold(name) in choices.values():
            raise AuditError(
                f'{table.source_name} has two columns for "{table.header[index]}".',
                "Delete or rename one of them.",
            )
        choices[index] = fold(name)
        contest.choices.setdefault(fold(name), name)
    limits.CANDIDATES.check(len(contest.choices), table.source_name)
    batches, votes = [], []
    for batch, (row, cells) in enumerate(table.rows, first_batch):
        if any(cells[index] for index in choices):
            batches.append(batch)
            votes.append([table.count(cells[index], row, index) for index in choices])
    contest.parts.append((batches, list(choices.values()), votes))


def _totals(contest: _Gathered, batches: int) -> ContestTotals:
    columns = {key: column for column, key in enumerate(contest.choices)}
    votes, listed = np.zeros((batches, len(columns)), np.int64), np.zeros(batches, bool)
    for rows, keys, counts in contest.parts:
        if rows:
            votes[np.ix_(rows, [columns[key] for key in keys])] = counts
            listed[rows] = True
    return ContestTotals(
        name=contest.name,
        choices=tuple(contest.choices.values()),
        votes=votes,
        listed=listed,
        problem=contest.problem,
    )

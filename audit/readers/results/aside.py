"""An account, in plain words, of all that was not read as a candidate's votes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from audit.names import listed
from audit.readers.results.figures import ContestFigures
from audit.readers.results.grouping import ContestRows, Gathered
from audit.readers.results.headings import Holds
from audit.readers.results.labels import NOT_NEEDED, Kind
from audit.readers.results.layout import Layout
from audit.readers.results.lines import ResultRow, votes_in
from audit.readers.results.meanings import other_figures
from audit.readers.results.reported import SetAside
from audit.readers.tables.columns import one_line

_ROWS_NAMED = 10


def unused_columns(layout: Layout) -> Iterator[SetAside]:
    unused = {
        *layout.columns(Holds.UNKNOWN, Holds.UNUSED, Holds.RANKED, Holds.SHARE_NEEDED),
        *layout.figure_columns(*NOT_NEEDED),
    }
    plain = []
    for index in sorted(unused):
        heading = one_line(layout.table.header[index])
        name = f'"{heading}"' if heading else f"number {index + 1}"
        added = _column_total(layout, index)
        if added:
            text = f"{layout.file}: column {name} was not used. Its numbers add up to {added:,}."
            yield SetAside(text, votes=added)
        else:
            plain.append(name)
    if plain:
        yield SetAside(f"{layout.file}: these columns were not used: {listed(plain)}.")


def _column_total(layout: Layout, index: int) -> int:
    """Add up a column that may hold votes. Any other, such as one of codes, gives 0."""
    may_be_votes = layout.holds[index] is Holds.UNKNOWN or index in layout.given
    if not (may_be_votes or layout.figures.get(index) is Kind.MODE):
        return 0
    digits = (cell.replace(",", "") for cell in layout.table.column(index))
    return sum(int(cell) for cell in digits if cell.isdecimal() and len(cell) < 11)


def of_no_contest(gathered: Gathered) -> Iterator[SetAside]:
    for contest in gathered.contests.values():
        if not contest.has_candidates:
            yield _dropped(contest)
    for layout in gathered.outdone:
        yield SetAside(
            f"{layout.file}: its votes were not used where a file has them by candidate."
        )
    area_rows = [row for rows in gathered.area_rows.values() for row in rows]
    yield from _by_label(area_rows, "read as a figure for the whole area")
    yield from _by_label(gathered.left_over, "passed over, as belonging to no one contest")


def rows_without_numbers(rows: Sequence[ResultRow]) -> Iterator[SetAside]:
    if rows:
        yield SetAside(f"{_rows(rows)}: passed over, with no count to read.")


def _by_label(rows: Sequence[ResultRow], reason: str) -> Iterator[SetAside]:
    """Account for rows that belong to no one contest, by file and by label."""
    by_label: dict[tuple[str, str], list[ResultRow]] = defaultdict(list)
    for row in rows:
        label = row.lines[0].who.name if row.lines and not row.layout.is_wide else ""
        by_label[row.layout.file, label].append(row)
    for (_, label), own in by_label.items():
        count = sum(row.lines[0].votes for row in own) if label else votes_in(own)
        what = f'"{label}", {count:,}' if label else f"{count:,} votes"
        yield SetAside(f"{_rows(own)} ({what}): {reason}.", votes=count)


def _dropped(contest: ContestRows) -> SetAside:
    votes = votes_in(contest.rows)
    return SetAside(
        f'{_rows(contest.rows)}: "{contest.title.name}" names no candidate, so it was dropped, '
        f"with {votes:,} votes.",
        votes=votes,
    )


def within_contest(contest: ContestFigures, lists: int) -> Iterator[SetAside]:
    name = contest.name
    for line in other_figures(contest.sums):
        if line.votes and line.kind is not Kind.LUMP:  # A lump is listed with the candidates.
            text = f'{name}: "{line.who.name}" ({line.votes:,}) was read as {line.kind.value}.'
            yield SetAside(text, name, line.votes)
    if totals := [total for _, total in contest.sums.totals]:
        votes = sum(sum(total.choices().values()) for total in totals)
        rows = _rows([total.first_row for total in totals])
        text = f"{name}: the totals at {rows} ({votes:,} votes) were checked, and not added again."
        yield SetAside(text, name, votes)
    if lists > 1:
        text = f"{name}: its candidates are listed {lists} times, and the lists were added up."
        yield SetAside(text, name)


def _rows(rows: Sequence[ResultRow]) -> str:
    """Return "r.csv, rows 4 and 9"."""
    if len(rows) == 1:
        return rows[0].where
    file = rows[0].layout.file
    numbers = [str(row.number) for row in rows[:_ROWS_NAMED] if row.layout.file == file]
    if len(numbers) < len(rows):
        numbers.append(f"{len(rows) - len(numbers):,} more")
    return f"{file}, rows {listed(numbers)}"

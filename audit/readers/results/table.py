"""Stage 1: the table in a results file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from audit.errors import AuditError, Question
from audit.names import fold
from audit.readers.results import clarity
from audit.readers.results.headings import NAMES, Holds, meaning_of
from audit.readers.results.labels import Kind, yes_or_no
from audit.readers.results.layout import OTHER_ROLES, Layout, lay_out
from audit.readers.sources import Source
from audit.readers.tables import Table, read_whole
from audit.readers.tables.columns import RESULT_ROLES, Columns, column_answer, is_all_headings
from audit.readers.tables.finding import find_tables

SHEET = "Sheet"  # The heading of the column that is added where several sheets are read.


def results_tables(sources: Sequence[Source], columns: Columns) -> list[Table]:
    return [table for source in sources for table in tables_in(source, columns)]


def tables_in(source: Source, columns: Columns) -> list[Table]:
    """Return the file's table, or the one on each of its sheets."""
    if clarity.is_detail(source):
        tables = [clarity.read_detail(source)]
    else:
        found = find_tables(
            source,
            columns,
            lambda cells: _is_long_header(cells, columns),
            lambda cells: _is_wide_header(cells, columns),
        )
        tables = list(map(read_whole, found))
    if not tables[0].rows:
        raise AuditError(
            f"{source.name} has headings but no results.", "Check that it is complete."
        )
    return list(map(_with_sheet_column, tables)) if len(tables) > 1 else tables


def _with_sheet_column(table: Table) -> Table:
    rows = [(number, [*cells, table.sheet]) for number, cells in table.rows]
    return replace(table, header=[*table.header, SHEET], rows=rows)


def with_sheets_settled(tables: Sequence[Table], columns: Columns) -> Columns:
    """Return the columns' roles, with that of the sheets. Ask if the sheets do not show it."""
    sheets = [table for table in tables if table.sheet]
    if not sheets or columns.roles_in([SHEET], RESULT_ROLES):
        return columns
    if _each_elects_its_own([lay_out(sheet, columns) for sheet in sheets]):
        return Columns((*columns.pairs, ("contest", SHEET)))
    raise Question(
        f"{sheets[0].source_name} has results on several sheets, such as "
        f'"{sheets[0].sheet}" and "{sheets[1].sheet}". If you need only one of them, save it '
        "as a file of its own.",
        [
            column_answer("Each is an area with its own contest", "contest", SHEET),
            column_answer("Each is a contest, on the same ballots", "office", SHEET),
            column_answer("They are parts, to be added up", "precinct", SHEET),
        ],
    )


def _each_elects_its_own(sheets: list[Layout]) -> bool:
    """Whether every sheet marks someone as elected, and none of those is on another sheet."""
    listed: Counter[tuple[str, ...]] = Counter()
    winners = []
    for sheet in sheets:
        names, marks = sheet.columns(*NAMES), sheet.columns(Holds.ELECTED)
        is_elected = {
            tuple(fold(cells[index]) for index in names): any(yes_or_no(cells[i]) for i in marks)
            for _, cells in sheet.table.rows
        }
        listed.update(is_elected.keys())
        winners.append([name for name, elected in is_elected.items() if elected])
    return all(winners) and all(listed[name] == 1 for own in winners for name in own)


def _is_long_header(cells: list[str], columns: Columns) -> bool:
    given = {OTHER_ROLES.get(role) for role in columns.roles_in(cells, RESULT_ROLES).values()}
    meanings = [meaning_of(cell) for cell in cells]
    held = given | {holds for holds, _ in meanings}
    has_votes = Holds.VOTES in held or (Holds.FIGURE, Kind.TOTAL) in meanings
    return has_votes and not held.isdisjoint({Holds.CANDIDATE, Holds.SURNAME, Holds.PARTY})


def _is_wide_header(cells: list[str], columns: Columns) -> bool:
    """A title may fill two cells, so two headings must be known ones. Three may be any."""
    if not is_all_headings(cells):
        return False
    filled = [cell for cell in cells if cell]
    all_known = all(meaning_of(cell)[0] not in (Holds.UNKNOWN, Holds.UNUSED) for cell in filled)
    return len(filled) > 2 or all_known or bool(columns.roles_in(cells, RESULT_ROLES))

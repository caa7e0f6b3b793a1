"""Stage 1: the table in a results file."""

from audit.errors import AuditError
from audit.readers.results import clarity
from audit.readers.results.headings import Holds, meaning_of
from audit.readers.results.labels import Kind
from audit.readers.results.layout import OTHER_ROLES
from audit.readers.sources import Source
from audit.readers.tables import Table
from audit.readers.tables.columns import RESULT_ROLES, Columns, find_table, is_all_headings


def results_table(source: Source, columns: Columns) -> Table:
    if clarity.is_detail(source):
        table = clarity.read_detail(source)
    else:
        table = find_table(
            source,
            lambda cells: _is_long_header(cells, columns),
            lambda cells: _is_wide_header(cells, columns),
        )
    if not table.rows:
        raise AuditError(
            f"{source.name} has headings but no results.", "Check that it is complete."
        )
    return table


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

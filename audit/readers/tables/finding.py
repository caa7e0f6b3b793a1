"""Finding a table's headings, and asking where they are if none can be recognised."""

from contextlib import suppress
from itertools import islice

from audit.errors import Answer, AuditError, Question
from audit.readers.sources import Source
from audit.readers.tables import HeaderTest, NoHeader, OpenTable, Row, open_tables
from audit.readers.tables.columns import Columns, headings_given, is_all_headings
from audit.readers.tables.counts import is_number
from audit.readers.tables.rows import NO_HEADINGS, has_figures, no_header, quote

_ROWS_OFFERED = 4


def find_tables(source: Source, columns: Columns, *tests: HeaderTest) -> list[OpenTable]:
    """Open a file at the row that the official gave, or by the surest test that finds a header.

    Failing all, any row of several headings will do, so that the official can be asked about them.
    """
    heading_row = columns.heading_row(source.name)
    for test in (*tests, is_all_headings):
        with suppress(NoHeader):
            tables = open_tables(source, test, heading_row)
            for table in tables if heading_row is None else ():
                _ask_if_headings_are_counts(table, columns)
            return tables
    raise _where_are_the_headings(source)


def _ask_if_headings_are_counts(table: OpenTable, columns: Columns) -> None:
    """To name a column by its first count would lose that row's batch or candidate."""
    named = (heading for role, heading in columns.pairs if role in ("ballots", "votes"))
    if any(is_number(heading) and heading in table.header for heading in named):
        file, row = table.source_name, table.header_row
        raise Question(
            f'{table.where(row)} has a number in place of a heading: "{quote(table.header)}".',
            [
                Answer(
                    "The file has no headings, and its columns go by their letters",
                    headings_given(file, NO_HEADINGS),
                ),
                Answer("Those are the headings", headings_given(file, row)),
            ],
        )


def first_rows(source: Source, most: int) -> list[Row]:
    """Return the first filled rows as they stand, whatever they hold."""
    table = open_tables(source, has_figures, NO_HEADINGS)[0]
    return list(islice((row for row in table.below if any(row[1])), most))


def _where_are_the_headings(source: Source) -> AuditError:
    """With no row of figures anywhere, this raises NoHeader: the file holds no table."""
    rows = first_rows(source, _ROWS_OFFERED)
    in_a_row = (
        Answer(f'They are in row {number}, "{quote(cells)}"', headings_given(source.name, number))
        for number, cells in rows[:-1]
    )
    none = Answer("It has no headings", headings_given(source.name, NO_HEADINGS))
    return Question(no_header(source.name).cause, [none, *in_a_row])

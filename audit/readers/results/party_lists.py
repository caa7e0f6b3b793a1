"""What the columns of results mean, once it is known that party lists share the seats.

The same parties stand everywhere, so names cannot tell a district from a part of one. And a file
often gives the seats that each party won, beside the seats to fill.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from audit.errors import Question
from audit.readers.results.answers import Answers
from audit.readers.results.headings import PLACES, Holds
from audit.readers.results.layout import Layout, lay_out
from audit.readers.results.table import results_tables
from audit.readers.sources import Source
from audit.readers.tables.columns import Columns, column_answer, words


def with_list_columns(sources: Sequence[Source], answers: Answers) -> Answers:
    columns = Columns(answers.columns)
    layouts = (lay_out(table, columns) for table in results_tables(sources, columns))
    found = [pair for layout in layouts for pair in _roles(layout)]
    return replace(answers, columns=(*answers.columns, *found))


def _roles(layout: Layout) -> Iterator[tuple[str, str]]:
    header, seats = layout.table.header, _seats_to_fill(layout)
    if seats is not None:
        yield "seats", header[seats]
    if layout.columns(Holds.OFFICE, Holds.CONTEST, Holds.CONSTITUENCY):
        return
    for index in layout.columns(Holds.DISTRICT, Holds.WARD):
        places = layout.table.column(index)
        if index in layout.given or len(set(places)) < 2:
            continue
        pairs = (
            set() if seats is None else set(zip(places, layout.table.column(seats), strict=True))
        )
        if len(pairs) == len(set(places)) and len({count for _, count in pairs}) > 1:
            yield "contest", header[index]  # Each has a number of seats of its own.
            return
        raise Question(
            f'{layout.file}: Column "{header[index]}" names several places.',
            [
                column_answer("Each shares out its own seats", "contest", header[index]),
                column_answer("They are parts, to be added up", "precinct", header[index]),
            ],
        )


def _seats_to_fill(layout: Layout) -> int | None:
    """Return the one column of seats that is the same for every party in a place."""
    table, places = layout.table, layout.columns(Holds.OFFICE, *PLACES)
    keys = [tuple(cells[index] for index in places) for _, cells in table.rows]
    found = [
        index
        for index, heading in enumerate(table.header)
        if "seats" in words(heading).split()
        and layout.given.get(index, "seats") == "seats"
        and all(cell.isdecimal() and int(cell[:9]) for cell in table.column(index))
        and len(set(zip(keys, table.column(index), strict=True))) == len(set(keys))
    ]
    given = [index for index, role in layout.given.items() if role == "seats"]
    candidates = given or found
    return candidates[0] if len(candidates) == 1 else None

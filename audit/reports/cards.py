"""Table rows that can stand alone on a phone, where the row of headings is not shown."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from audit.reports.text import text

# Users' text is escaped, so only the templates' own cells match.
_CELL = re.compile(r"<t[dh]\b")


def with_headings(rows: Markup, headings: Sequence[str]) -> Markup:
    """Give each cell its column's heading, for the stylesheet to show above it."""
    labels = [text(heading.removeprefix("#").strip()) for heading in headings if heading]

    def labelled(row: str) -> str:
        left = iter(labels)
        return _CELL.sub(lambda cell: f'{cell[0]} data-heading="{next(left)}"', row)

    return Markup("<tr".join(map(labelled, str(rows).split("<tr"))))

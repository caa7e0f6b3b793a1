"""Files that have no votes, but give the seats or the ballots of the contests in the others."""

from collections import defaultdict

from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.grouping import ContestRows, Gathered, part_of
from audit.readers.results.headings import PLACES, SEAT_PLACES, Holds
from audit.readers.results.labels import Kind
from audit.readers.results.layout import Layout
from audit.readers.results.lines import ResultRow


def join(rows: list[ResultRow], contests: list[ContestRows], gathered: Gathered) -> None:
    """Match one file's rows to the contests, by the column that names most of them."""
    layout = rows[0].layout
    known: dict[str, list[ContestRows]] = defaultdict(list)
    for contest in contests:
        title = contest.title
        for name in {fold(text) for text in (title.name, title.area, *title.aliases) if text}:
            known[name].append(contest)
    texts = [i for i, holds in layout.holds.items() if holds not in (Holds.FIGURE, Holds.UNUSED)]
    matches = {i: len(known.keys() & {fold(row.cells[i]) for row in rows}) for i in texts}
    if not any(matches.values()):
        _join_to_area(rows, contests, gathered, texts)
        return
    column = max(matches, key=matches.__getitem__)
    _set_parts(rows, [index for index in layout.columns(*PLACES) if index != column])
    strays = []
    for row in rows:
        targets = known.get(fold(row.cells[column]), [])
        for contest in targets:
            contest.joined.append(row)
        if not targets:
            strays.append(row)
    gathered.left_over += strays
    if strays or layout.figure_columns(Kind.SEATS):
        _fault_the_unmatched(layout, contests)


def _fault_the_unmatched(layout: Layout, contests: list[ContestRows]) -> None:
    """A contest that the file leaves out or misspells would pass for one of a single seat."""
    for contest in contests:
        if not any(row.layout is layout for row in contest.joined):
            cure = "Add one, or spell the name the same way in both files."
            contest.faults.append(AuditError(f"{layout.file} has no row for it.", cure))


def _join_to_area(
    rows: list[ResultRow], contests: list[ContestRows], gathered: Gathered, texts: list[int]
) -> None:
    """Take rows that name no contest as the whole area's, unless they may be of another place."""
    layout = rows[0].layout
    areas = {fold(contest.title.area) for contest in contests}
    votes_have_parts = any(row.part for contest in contests for row in contest.rows)
    names_other_places = layout.columns(*SEAT_PLACES, Holds.UNKNOWN) and not votes_have_parts
    if len(areas) > 1 or layout.columns(Holds.OFFICE) or names_other_places:
        raise layout.doubt("contest", texts, "No column names the contests of the other results.")
    _set_parts(rows, layout.columns(*PLACES))
    if len(contests) == 1:
        contests[0].joined += rows
    else:
        gathered.area_rows[areas.pop()] += rows


def _set_parts(rows: list[ResultRow], columns: list[int]) -> None:
    for row in rows:
        row.part = part_of(row, columns)

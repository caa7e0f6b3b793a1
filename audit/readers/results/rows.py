"""Stage 5: the rows of a table, with the gaps and slips in their place names mended."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter

from audit import limits
from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.answers import Answers
from audit.readers.results.candidates import Person, is_misspelling, is_one_slip
from audit.readers.results.headings import PLACES, SEAT_PLACES, Holds
from audit.readers.results.labels import totalled
from audit.readers.results.layout import Layout
from audit.readers.results.lines import LineReader, ResultRow, is_figure_office, votes_in

_SPECIAL = {"true": "special", "false": "regular"}  # In the MIT Election Lab's column.
_FAR_FEWER = 0.25  # Of the other precincts' votes. A total that is merely wrong has more.


def read_lines(layout: Layout, answers: Answers) -> tuple[list[ResultRow], list[ResultRow]]:
    """Return the rows that have numbers, and those that have none."""
    _refuse_too_many_contests(layout)
    reader = LineReader(layout, answers)
    rows, notes = [], []
    for number, cells in layout.table.rows:
        row = reader.read(number, cells)
        if row.lines or row.fault:
            rows.append(row)
        else:
            notes.append(row)
    _rename_places(layout, rows, answers)
    for index in layout.columns(Holds.PRECINCT):
        _rename_small_totals(layout, rows, index)
    _mark_totals(layout, rows)
    for index in layout.columns(Holds.OFFICE, *PLACES):
        if not layout.is_wide:
            _fill_down(rows, index)
        for row in rows:
            # District "15.0" comes from a program that saw a number.
            row.cells[index] = row.cells[index].removesuffix(".0")
    for index in layout.columns(Holds.OFFICE, *SEAT_PLACES):
        _mend_stops(rows, index)
    _mend_spellings(layout, rows)
    elsewhere = _of_other_districts(layout, rows)
    notes += (row for row in rows if row.number in elsewhere)
    return [row for row in rows if row.number not in elsewhere], notes


def _of_other_districts(layout: Layout, rows: list[ResultRow]) -> set[int]:
    """Return the empty rows that a precinct has for districts other than the one it votes in."""
    districts, precincts = layout.columns(Holds.DISTRICT), layout.columns(Holds.PRECINCT)
    if layout.is_wide or not districts or not any(row.fault for row in rows):
        return set()
    offices = layout.columns(Holds.OFFICE)
    contest_of = itemgetter(*offices, *districts)
    counted = {contest_of(row.cells) for row in rows if not row.has_no_count}
    places = [index for index in layout.columns(*PLACES) if index not in districts]
    numbers: set[int] = set()
    for precinct in grouped(rows, [*offices, *places]):
        if precinct[0].text(precincts) and votes_in(precinct):
            for own in grouped(precinct, districts):
                if all(row.has_no_count for row in own) and contest_of(own[0].cells) in counted:
                    numbers.update(row.number for row in own)
    return numbers


def _refuse_too_many_contests(layout: Layout) -> None:
    """Count the contests that plainly have names, before the slower work on each row."""
    columns = layout.columns(Holds.OFFICE, Holds.CONTEST, Holds.CONSTITUENCY)
    places = layout.columns(*PLACES)
    if not columns and len(places) == 1 and _has_too_many_names_for_one_contest(layout):
        columns = places
    for index in columns:
        names: set[str] = set()
        for name in set(layout.table.column(index)):
            if name and not is_figure_office(name) and totalled(name) is None:
                names.add(fold(name))
                limits.CONTESTS.check(len(names), layout.file)


def _has_too_many_names_for_one_contest(layout: Layout) -> bool:
    names = (set(layout.table.column(i)) for i in layout.columns(Holds.CANDIDATE, Holds.SURNAME))
    return any(len(each) > limits.CANDIDATES.most for each in names)


def _rename_places(layout: Layout, rows: list[ResultRow], answers: Answers) -> None:
    """Label the places that the official has called totals, and put a program's words plainly."""
    totals = {label for label, meaning in answers.treatments().items() if meaning == "total"}
    for index in layout.columns(*PLACES) if totals else ():
        for row in rows:
            if fold(row.cells[index]) in totals:
                row.cells[index] = "Total"
    for index in layout.columns(Holds.DISTRICT):
        for row in rows:
            if row.cells[index] == "NA":  # How R writes an empty cell.
                row.cells[index] = ""
    for index in layout.columns(Holds.ELECTION):
        if fold(layout.table.header[index]) == "special":
            for row in rows:
                cell = row.cells[index]
                row.cells[index] = _SPECIAL.get(cell.lower(), cell)


def _rename_small_totals(layout: Layout, rows: list[ResultRow], index: int) -> None:
    """A precinct may be called "Countywide" or "SUM". Its votes show that it is no total."""
    names = {row.cells[index] for row in rows}
    loose = {name for name in names if totalled(name) == "" and "total" not in fold(name)}
    wider = layout.columns(Holds.OFFICE, Holds.AREA, Holds.ELECTION, *SEAT_PLACES)
    for group in grouped(rows, wider) if loose else ():
        own = [row for row in group if row.cells[index] in loose]
        people = {name for row in own for name in row.names}
        precincts = [
            row
            for row in group
            if row.cells[index] and totalled(row.cells[index]) is None and people & set(row.names)
        ]
        if votes_in(own) < _FAR_FEWER * votes_in(precincts):
            for row in own:
                row.cells[index] += " precinct"


def _mark_totals(layout: Layout, rows: list[ResultRow]) -> None:
    # A mode called "Total" is all the votes of one place, and has no parts under it.
    columns = [index for index in layout.columns(*PLACES) if layout.holds[index] is not Holds.MODE]
    if layout.holds.get(0) in (Holds.UNKNOWN, Holds.UNUSED, Holds.CONTEST_ID):
        columns.append(0)
    for index in columns:
        names = {row.cells[index] for row in rows}
        totals = {name for name in names if totalled(name) is not None}
        for row in rows:
            if row.cells[index] in totals:
                row.is_total = True


def _fill_down(rows: list[ResultRow], index: int) -> None:
    """Spread a name that is written only on the first of its rows."""
    names = [row.cells[index] for row in rows]
    is_written_twice = any(name and name == below for name, below in pairwise(names))
    if names and names[0] and not is_written_twice:
        layout = rows[0].layout
        is_part = layout.holds[index] in (Holds.AREA, Holds.PRECINCT)
        finer = [other for other in layout.columns(Holds.PRECINCT, Holds.MODE) if other != index]
        for above, row in pairwise(rows):
            # The same label again, with no place, is the total of the rows above.
            is_total = is_part and _label(row) == _label(above) and not row.text(finer)
            if not row.cells[index] and not is_total:
                row.cells[index] = above.cells[index]


def _label(row: ResultRow) -> list[Person]:
    return [line.who for line in row.lines[:1]]


def _mend_stops(rows: list[ResultRow], index: int) -> None:
    """Spell "U.S. House" and "U.S House" alike, in the commoner way."""
    usual: dict[tuple[str, ...], str] = {}
    spellings = {}
    for name, _ in Counter(row.cells[index] for row in rows).most_common():
        spellings[name] = usual.setdefault(tuple(name.casefold().replace(".", " ").split()), name)
    for row in rows:
        row.cells[index] = spellings[row.cells[index]]


def _mend_spellings(layout: Layout, rows: list[ResultRow]) -> None:
    """Where a contest's ID shows that one row has misspelt its name, go by the other rows."""
    ids = layout.columns(Holds.CONTEST_ID)
    if not ids:
        return
    contests = [group for group in grouped(rows, ids) if group[0].text(ids)]
    for index in layout.columns(*SEAT_PLACES) or layout.columns(Holds.OFFICE):
        uses = Counter(row.cells[index] for row in rows)
        for contest in contests:
            usual = Counter(row.cells[index] for row in contest).most_common(1)[0][0]
            odd = [row for row in contest if row.cells[index] != usual]
            if len(odd) != 1 or len(contest) < 3:  # Of two rows, either may be the wrong one.
                continue
            name = odd[0].cells[index]
            if uses[name] == 1 and is_misspelling(name, usual):
                odd[0].cells[index] = usual


def mark_strays(rows: list[ResultRow], columns: Sequence[int]) -> None:
    """Fault a contest whose name is misspelt in some rows, which would take a candidate out."""
    rows = [row for row in rows if len(row.names) == 1]
    for index in columns:
        uses = Counter(fold(row.cells[index]) for row in rows)
        for above, row in pairwise(rows):
            one, other = above.cells[index], row.cells[index]
            # Two wards may have like names, but each has rows of its own. Two offices hardly do.
            is_office = row.layout.holds[index] is Holds.OFFICE
            is_suspect = one != other and (is_office or 1 in (uses[fold(one)], uses[fold(other)]))
            if is_suspect and is_one_slip(one, other):
                _fault_both(above, row, index)
        # For a lone row inside a contest, a looser likeness is enough.
        for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
            name, usual = row.cells[index], above.cells[index]
            is_alone_inside = usual == below.cells[index] and uses[fold(name)] == 1
            if is_alone_inside and (not name or is_misspelling(name, usual)):
                _fault_both(above, row, index)


def _fault_both(above: ResultRow, row: ResultRow, index: int) -> None:
    above.fault = row.fault = AuditError(
        f'{row.where} has "{row.cells[index]}" under a row of "{above.cells[index]}".',
        "Spell them the same way or, if they are two contests, make their names differ more.",
    )


def grouped(rows: Sequence[ResultRow], columns: Sequence[int]) -> list[list[ResultRow]]:
    """Return the rows that agree in these columns, in the order of the file."""
    groups = defaultdict(list)
    for row in rows:
        groups[tuple([fold(row.cells[index]) for index in columns])].append(row)
    return list(groups.values())

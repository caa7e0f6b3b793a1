"""Which columns divide an office's rows into contests. Its other places are parts, to add up."""

import re
from collections import Counter
from statistics import fmean

from audit import limits
from audit.errors import Question
from audit.readers.results.candidates import is_party, name_key
from audit.readers.results.headings import NAMES, PLACES, SEAT_PLACES, Holds
from audit.readers.results.labels import CHOICES, is_answer, totalled
from audit.readers.results.layout import Layout
from audit.readers.results.lines import ResultRow
from audit.readers.results.rows import grouped
from audit.readers.tables.columns import column_answer

Split = list[list[ResultRow]]  # One group of rows, as a column divides it.

# Parts of a contest have the same candidates. Separate contests may share a few names by chance,
# and more is allowed for that where the column's heading suggests separate contests.
_SHARED_BETWEEN_SEATS = 0.5
_SHARED_BETWEEN_AREAS = 0.2
_MOST = 0.5
_NUMBER_OR_MARK = re.compile(r"[\W\d]*|yes|no|y|n|true|false", re.I)


def dividing_columns(layout: Layout, rows: list[ResultRow], constant: set[int]) -> list[int]:
    """Return the columns for one office. Those in `constant` are the same all through the file."""
    key: list[int] = []
    groups = [rows]
    for index in sorted(layout.columns(*PLACES), key=lambda i: PLACES.index(layout.holds[i])):
        holds = layout.holds[index]
        if holds in (Holds.PRECINCT, Holds.MODE):
            continue
        if holds is Holds.CONTEST:
            divides = True
        elif splits := _splits(groups, index):
            divides = _are_separate_contests(layout, holds, splits)
        else:
            divides = not key and _names_a_lone_contest(layout, rows[0], index, constant)
        if divides:
            key.append(index)
            groups = grouped(rows, key)
            limits.CONTESTS.check(len(groups), layout.file)
    for index in layout.columns(Holds.CONTEST_ID):  # Two wards may share a name, or have none.
        splits = _splits(groups, index)
        is_only_place = not layout.columns(Holds.OFFICE, *PLACES)
        has_rivals = _share_contested(splits) >= (_MOST if is_only_place else 1)
        if has_rivals and _are_separate_contests(layout, Holds.WARD, splits):
            key.append(index)
            groups = grouped(rows, key)
    _ask_about_unknown_columns(layout, rows, key)
    return key


def _splits(groups: list[list[ResultRow]], index: int) -> list[Split]:
    splits = (grouped(group, [index]) for group in groups)
    return [split for split in splits if len(split) > 1]


def _names_in(rows: list[ResultRow]) -> list[str]:
    return [name for row in rows for name in row.names]


def _share_contested(splits: list[Split]) -> float:
    """A code that gives every candidate a group of their own is no contest's."""
    contested = [len(_names_in(rows)) > 1 for split in splits for rows in split]
    return fmean(contested) if contested else 0


def _names_a_lone_contest(layout: Layout, row: ResultRow, index: int, constant: set[int]) -> bool:
    """A place that divides nothing may still name the only ward, or an office's only district."""
    holds, name = layout.holds[index], row.cells[index]
    if holds not in SEAT_PLACES or not name or totalled(name) is not None:
        return False
    return holds is Holds.DISTRICT or index in constant or not layout.columns(Holds.OFFICE)


def _are_separate_contests(layout: Layout, holds: Holds, splits: list[Split]) -> bool:
    if holds is Holds.ELECTION:
        return True
    if holds not in SEAT_PLACES:
        return _share_standing_twice(splits) <= _SHARED_BETWEEN_AREAS
    if _share_standing_twice(splits) <= _SHARED_BETWEEN_SEATS:
        return True
    # The same names stand everywhere. That is one contest, unless each place elects its own.
    names = {name for split in splits for rows in split for name in _names_in(rows)}
    if layout.columns(Holds.CONTEST) or all(map(is_answer, names)):
        return False
    return holds in (Holds.CONSTITUENCY, Holds.STATE) or any(map(is_party, names))


def _share_standing_twice(splits: list[Split]) -> float:
    """Of all the candidates in all the places, the share that also stand in another."""
    candidacies = repeated = 0
    for split in splits:
        places: Counter[str] = Counter()
        for rows in split:
            places.update(set(map(name_key, _names_in(rows))))
        candidacies += places.total()
        repeated += sum(count for count in places.values() if count > 1)
    return repeated / candidacies


def _ask_about_unknown_columns(layout: Layout, rows: list[ResultRow], key: list[int]) -> None:
    """Ask about a column of unknown meaning that may tell contests or parts apart."""
    has_places = bool(key or layout.columns(Holds.OFFICE, *PLACES))
    first_name = min(layout.columns(*NAMES) or layout.figures)
    suspects = layout.columns(Holds.UNKNOWN)
    if not has_places:  # Then even a column of codes may be all that names them.
        codes = set(layout.columns(Holds.UNUSED)) - layout.settled
        suspects += sorted(index for index in codes if index < first_name)
    if not suspects:
        return
    for place in grouped(rows, [*key, *layout.columns(*PLACES)]):
        for index in suspects:
            if _may_divide(place, index, comes_first=index < first_name, has_places=has_places):
                heading = layout.labels[index]
                raise Question(
                    f'{layout.file}: Column "{heading}" may divide the rows into contests.',
                    [
                        column_answer("It names areas with their own contests", "contest", heading),
                        column_answer("It names contests on the same ballots", "office", heading),
                        column_answer("It names parts, to be added up", "precinct", heading),
                        column_answer("It does not matter", "ignore", heading),
                    ],
                )


def _may_divide(rows: list[ResultRow], index: int, *, comes_first: bool, has_places: bool) -> bool:
    """Whether a column looks like the name of a place, in rows that are otherwise of one place."""
    cells = [row.cells[index] for row in rows]
    if len(set(cells)) == 1:
        return False
    has_words = not all(map(_NUMBER_OR_MARK.fullmatch, cells))
    if not (comes_first or has_words):
        return False
    people = [line.who for row in rows for line in row.lines if line.kind in CHOICES]
    listed_again = [who for who, uses in Counter(people).items() if uses > 1]
    if listed_again and (comes_first or len(listed_again) >= _MOST * len(set(people))):
        return _tells_apart(rows, index)  # A few, though, may be namesakes.
    makes_groups = all(cells) and len(set(cells)) < len(cells)
    return makes_groups and (comes_first or not has_places)


def _tells_apart(rows: list[ResultRow], index: int) -> bool:
    """Whether a column differs between two rows of one candidate."""
    labelled = {(name, row.cells[index]) for row in rows for name in row.names}
    return len(labelled) > len(set(_names_in(rows)))

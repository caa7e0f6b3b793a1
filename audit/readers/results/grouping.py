"""Stage 6: which contest each row belongs to, and which part of it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from audit import limits
from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.dividing import dividing_columns
from audit.readers.results.headings import PLACES, Holds
from audit.readers.results.labels import CHOICES, VOTES, kind_of, totalled
from audit.readers.results.layout import Layout
from audit.readers.results.lines import Part, ResultRow, votes_in
from audit.readers.results.rows import mark_strays
from audit.readers.tables.columns import one_line, words

MODE = "mode"  # The heading, in a Part, of how its votes were cast.


class Title(NamedTuple):
    name: str  # Empty for figures that are the whole area's, such as its ballots cast.
    area: str
    office: str = ""
    district: str = ""
    aliases: tuple[str, ...] = ()


@dataclass
class ContestRows:
    """The rows that speak of one contest."""

    title: Title
    rows: list[ResultRow] = field(default_factory=list)
    joined: list[ResultRow] = field(default_factory=list)  # From files that have no votes.
    unplaced: list[ResultRow] = field(default_factory=list)  # Dropped, but perhaps its own.
    faults: list[AuditError] = field(default_factory=list)

    @property
    def layout(self) -> Layout:
        return self.rows[0].layout

    @property
    def has_candidates(self) -> bool:
        return any(row.names for row in self.rows)


class Gathered:
    """The rows of all the files, sorted by what they speak of."""

    def __init__(self) -> None:
        self.contests: dict[tuple[str, str], ContestRows] = {}
        self.area_rows: dict[str, list[ResultRow]] = defaultdict(list)  # By folded area.
        self.left_over: list[ResultRow] = []  # Such as a total of several contests.
        self.outdone: list[Layout] = []  # Wide tables whose votes a long one gives better.

    def add(self, layout: Layout, rows: list[ResultRow]) -> None:
        titled = _titled(layout, rows)
        named = {(t.name, t.area): t for t, row in titled if t and t.name and row.names}
        only = next(iter(named.values())) if len(named) == 1 else None
        for title, row in titled:
            if row.names and not (title and title.name) and not row.is_total:
                # Its votes may belong to any contest, so none can be trusted.
                raise AuditError(f"{row.where} does not say which contest it is in.", "Fill it in.")
            if title and title.name:
                self._add_to_contest(title, row)
            elif only:
                self._add_to_contest(only, row)
            elif title and not row.names:
                self.area_rows[fold(title.area)].append(row)
            else:
                self.left_over.append(row)

    def with_candidates(self) -> list[ContestRows]:
        """Return the contests that are kept, each with the dropped rows that may be its own."""
        kept = []
        unplaced: dict[tuple[str, str], list[ResultRow]] = defaultdict(list)
        for contest in self.contests.values():
            if contest.has_candidates:
                kept.append(contest)
            elif not contest.title.district:
                unplaced[fold(contest.title.office), fold(contest.title.area)] += contest.rows
        of_no_office = chain(self.left_over, *self.area_rows.values())
        anyones = [row for row in of_no_office if not row.is_total and votes_in([row])]
        for contest in kept:
            own = unplaced[fold(contest.title.office), fold(contest.title.area)]
            contest.unplaced = own + anyones
        return kept

    def _add_to_contest(self, title: Title, row: ResultRow) -> None:
        key = (fold(title.name), fold(title.area))
        if key not in self.contests:
            self.contests[key] = ContestRows(title, [row])
            limits.CONTESTS.check(len(self.contests), row.layout.file)
            return
        contest = self.contests[key]
        if row.layout.is_wide and not contest.layout.is_wide:
            row.lines = [
                line._replace(assumed=False) for line in row.lines if line.kind not in VOTES
            ]
            if not any(layout is row.layout for layout in self.outdone):
                self.outdone.append(row.layout)
        contest.rows.append(row)


def _titled(layout: Layout, rows: list[ResultRow]) -> list[tuple[Title | None, ResultRow]]:
    """Give each row its part, and its title if it is of one area."""
    office_columns = layout.columns(Holds.OFFICE)
    offices = [_office(row, office_columns) for row in rows]
    keys = _keys_by_office(layout, rows, offices)
    areas = _area_columns(layout, list(keys.values()))
    mark_strays(rows, [*office_columns, *set().union(*keys.values())])
    places, ids = layout.columns(*PLACES), layout.columns(Holds.CONTEST_ID)
    titles: dict[tuple[str, ...], Title | None] = {}
    parts: dict[tuple[str, ...], Part] = {}
    titled = []
    for office, row in zip(offices, rows, strict=True):
        key = keys.get(fold(office), areas)
        contest = (office, row.text(ids), *[row.cells[index] for index in key])
        if contest not in titles:
            titles[contest] = _title(row, office, key, areas, one_office=len(keys) == 1)
        place = (office, *[row.cells[index] for index in places])
        if place not in parts:
            parts[place] = part_of(row, [index for index in places if index not in key])
        row.part = parts[place]
        titled.append((titles[contest], row))
    return titled


def _office(row: ResultRow, columns: list[int]) -> str:
    office = one_line(" ".join([row.cells[index] for index in columns]))
    return office if kind_of(office) in CHOICES or row.names else ""


def _keys_by_office(
    layout: Layout, rows: list[ResultRow], offices: list[str]
) -> dict[str, list[int]]:
    """Return the columns that divide each office into contests."""
    by_office: dict[str, list[ResultRow]] = defaultdict(list)
    for office, row in zip(offices, rows, strict=True):
        if row.names:
            by_office[fold(office)].append(row)
    limits.CONTESTS.check(len(by_office), layout.file)
    constant = {i for i in layout.columns(*PLACES) if len({row.cells[i] for row in rows}) == 1}
    keys = {}
    for office, own in by_office.items():
        details = [row for row in own if not row.is_total]
        is_grand_total = not office and not details and len(by_office) > 1
        if not is_grand_total:
            keys[office] = dividing_columns(layout, details or own, constant)
    return keys


def _area_columns(layout: Layout, keys: list[list[int]]) -> list[int]:
    """Return the places that divide every office, and so have ballots of their own."""
    shared = [index for index in keys[0] if all(index in key for key in keys)]
    if len(keys) == 1:
        return shared
    # The House's District 1 is not the Senate's.
    return [index for index in shared if layout.holds[index] is not Holds.DISTRICT]


def part_of(row: ResultRow, columns: Sequence[int]) -> Part:
    part = set()
    for index in columns:
        total = totalled(row.cells[index])
        name = words(row.cells[index]) if total is None else total
        is_mode = row.layout.holds[index] is Holds.MODE
        if name:
            part.add((MODE if is_mode else words(row.layout.table.header[index]), name))
    return frozenset(part)


def _title(
    row: ResultRow, office: str, key: list[int], areas: list[int], one_office: bool
) -> Title | None:
    layout = row.layout
    places = {index: _place_name(row, index) for index in key}
    is_total = any(totalled(row.cells[index]) is not None for index in areas)
    if is_total or not all(places[index] for index in areas):
        return None
    area = ", ".join(places[index] for index in areas)
    if layout.columns(Holds.OFFICE) and not office:
        return Title("", area)
    where = ", ".join(filter(None, places.values()))
    short = one_line(" ".join([office, *(row.cells[index] for index in key)]))
    if one_office and where and not where.startswith("District "):
        name = where
    elif office:
        name = short
    else:
        name = where or PurePosixPath(layout.file).stem
    district = ", ".join(row.cells[i] for i in key if i not in areas and row.cells[i])
    bare = re.sub(r"(?i) (ward|constituency|division)$", "", where)
    code = row.text(layout.columns(Holds.CONTEST_ID))
    in_each_language = where.split("/")
    others = (short, f"{office} {where}", office, where, code, bare, *in_each_language)
    aliases = map(one_line, others)
    return Title(one_line(name), area, office, district, tuple(filter(None, aliases)))


def _place_name(row: ResultRow, index: int) -> str:
    """Return "Ward 7" for a 7 under the heading "Ward number"."""
    name = one_line(row.cells[index])
    if not name.isdecimal():
        return name
    heading = re.sub(r" (id|code|number|no)$", "", words(row.layout.table.header[index]))
    return f"{heading.title()} {name}"

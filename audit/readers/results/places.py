"""Which contest each row of a results table belongs to, and which part of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from audit import limits
from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.candidates import is_party, name_key
from audit.readers.results.entries import Entry, grouped, has_total, refuse_strays
from audit.readers.results.labels import CHOICES, is_answer, kind_of, totalled
from audit.readers.results.layout import PLACES, SEATS, Layout
from audit.readers.tables.columns import words


class Title(NamedTuple):
    name: str  # Empty for figures that are the whole area's, such as its ballots cast.
    area: str
    aliases: tuple[str, ...] = ()


def place(layout: Layout, entries: list[Entry]) -> Iterator[tuple[Title, Entry]]:
    """Give each row its contest. The places that do not tell contests apart are their parts."""
    offices: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.names:
            offices[fold(_office(layout, entry))].append(entry)
    limits.CONTESTS.check(len(offices), layout.table.source_name)
    constant = {i for i in layout.places if len({entry.cells[i] for entry in entries}) == 1}
    keys = {}
    for office, rows in offices.items():
        details = [entry for entry in rows if not entry.is_total]
        if details or office or len(offices) == 1:
            keys[office] = _key_columns(layout, details or rows, constant)
    areas = [
        index
        for index in next(iter(keys.values()), [])
        if all(index in key for key in keys.values())
        and (len(keys) == 1 or layout.places.get(index) != "district")
    ]
    refuse_strays(entries, [*layout.texts.get("office", ()), *set().union(*keys.values())])
    titled = []
    for entry in entries:
        key = keys.get(fold(_office(layout, entry)), areas)
        title = _title(layout, entry, key, areas, one_office=len(keys) == 1)
        titled.append((title, with_part(layout, entry, key)))
    contests = {title[:2]: title for title, entry in titled if entry.names and title.name}
    only = next(iter(contests.values())) if len(contests) == 1 else None
    for title, entry in _with_copies_apart(layout, titled):
        if entry.names and not title.name and not entry.is_total:
            raise AuditError(f"{entry.where} does not say which contest it is in. Fill that in.")
        if title.name or only or not (entry.names or has_total(entry.cells, areas)):
            yield only or title, entry


def _with_copies_apart(
    layout: Layout, titled: list[tuple[Title, Entry]]
) -> Iterator[tuple[Title, Entry]]:
    """Where a bare list gives all of a contest's candidates again, take that as a further part.

    Tabulators do this when two counties space one contest's name differently.
    """
    bare = not (layout.places or layout.unknown or layout.unused or layout.figures)
    votes: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    copies = []
    for title, entry in titled:
        counts = votes[fold(title.name)][fold(" ".join(entry.names))]
        copies.append(len(counts))
        counts.append(entry.lines[0].votes)
    whole = {
        name
        for name, slate in votes.items()
        if len(slate) > 1
        and len(set(map(len, slate.values()))) == 1
        and 1 < len(each := list(zip(*slate.values(), strict=True))) == len(set(each))
    }
    for (title, entry), copy in zip(titled, copies, strict=True):
        if bare and "office" in layout.texts and fold(title.name) in whole:
            entry = entry._replace(part=frozenset({("copy", str(copy))}))
        yield title, entry


def with_part(layout: Layout, entry: Entry, key: Sequence[int]) -> Entry:
    part = set()
    for index, meaning in layout.places.items():
        total = totalled(entry.cells[index])
        name = words(entry.cells[index]) if total is None else total
        if name and index not in key:
            heading = "mode" if meaning == "mode" else words(layout.table.header[index])
            part.add((heading, name))
    return entry._replace(part=frozenset(part))


def _office(layout: Layout, entry: Entry) -> str:
    office = " ".join(" ".join(entry.cells[i] for i in layout.texts.get("office", ())).split())
    return office if entry.names or kind_of(office) in CHOICES else ""


def _key_columns(layout: Layout, rows: list[Entry], constant: set[int]) -> list[int]:
    """Return the places that divide one office's rows into contests."""
    order = list(PLACES)
    given = "contest" in layout.places.values()
    key: list[int] = []
    groups = [rows]
    for index in sorted(layout.places, key=lambda i: order.index(layout.places[i])):
        meaning = layout.places[index]
        splits = [split for group in groups if len(split := grouped(group, [index])) > 1]
        if meaning == "contest":
            divides = True
        elif splits:
            divides = _has_own_contests(meaning, splits, given)
        else:  # The place still names a lone contest, or the only district of an office.
            name = rows[0].cells[index]
            divides = bool(not key and meaning in SEATS and name and totalled(name) is None)
            if meaning != "district" and "office" in layout.texts:
                divides = divides and index in constant
        if divides:
            key.append(index)
            groups = grouped(rows, key)
            limits.CONTESTS.check(len(groups), layout.table.source_name)
    for index in layout.texts.get("id", ()):  # Two wards may share a name, or have none.
        splits = [split for group in groups if len(split := grouped(group, [index])) > 1]
        pieces = [[name for e in piece for name in e.names] for split in splits for piece in split]
        if pieces and min(map(len, pieces)) > 1 and _has_own_contests("ward", splits, given):
            key.append(index)
            groups = grouped(rows, key)
    _refuse_unknown_divisions(layout, grouped(rows, [*key, *layout.places]))
    return key


def _has_own_contests(meaning: str, splits: list[list[list[Entry]]], given: bool) -> bool:
    """The same people or answers standing in every place show that the places are parts."""
    if meaning in ("election", "precinct", "mode"):
        return meaning == "election"
    places: Counter[tuple[int, str]] = Counter()
    for number, split in enumerate(splits):
        for rows in split:
            places.update({(number, name_key(name)) for entry in rows for name in entry.names})
    shared = sum(count for count in places.values() if count > 1) / places.total()
    if shared <= (0.5 if meaning in SEATS else 0.2):
        return True
    names = {name for split in splits for rows in split for entry in rows for name in entry.names}
    if given or meaning not in SEATS or all(map(is_answer, names)):
        return False
    return meaning in ("constituency", "state") or any(map(is_party, names))


def _refuse_unknown_divisions(layout: Layout, groups: list[list[Entry]]) -> None:
    """Ask about a column of unknown meaning that sorts one place's rows into groups."""
    placed = layout.places or "office" in layout.texts
    names = [i for m in ("candidate", "surname", "party") for i in layout.texts.get(m, ())]
    names_at = min(names or layout.figures)
    for index in (*layout.unknown, *(i for i in layout.unused if i < names_at and not placed)):
        for group in groups:
            cells = [entry.cells[index] for entry in group]
            if len(set(cells)) == 1:
                continue
            people = [line.who for entry in group for line in entry.lines if line.kind in CHOICES]
            is_text = not all(re.fullmatch(r"[\W\d]*|yes|no|y|n", c, re.I) for c in cells)
            leads = index < names_at
            repeats = len(set(people)) < len(people) and (leads or is_text)
            sorts = all(cells) and len(set(cells)) < len(cells)
            if repeats or (sorts and (leads or (is_text and not placed))):
                raise layout.doubt(
                    "contest",
                    [index],
                    f'Column "{layout.table.header[index]}" may divide the rows into contests. '
                    "If it holds parts of one contest, to be added up, give it the role precinct; "
                    "if it does not matter, the role ignore.",
                )


def _title(
    layout: Layout, entry: Entry, key: list[int], areas: list[int], one_office: bool
) -> Title:
    office = _office(layout, entry)
    places = {index: " ".join(entry.cells[index].split()) for index in key}
    for index, name in places.items():
        if name.isdecimal():
            heading = re.sub(r" (id|code|number|no)$", "", words(layout.table.header[index]))
            places[index] = f"{heading.title()} {name}"
    area = ", ".join(places[index] for index in areas)
    if has_total(entry.cells, key) or not all(places[index] for index in areas):
        return Title("", "")
    if "office" in layout.texts and not office:
        return Title("", area)
    where = ", ".join(filter(None, places.values()))
    short = " ".join(filter(None, (office, *(entry.cells[index] for index in key))))
    aliases = [short, f"{office} {where}", office, where, layout.text(entry.cells, "id")]
    aliases.append(re.sub(r"(?i) (ward|constituency|division)$", "", where))
    if one_office and where and not where.startswith("District "):
        name = where
    else:
        name = short if office else where or PurePosixPath(entry.file).stem
    return Title(" ".join(name.split()), area, tuple(filter(None, map(str.strip, aliases))))

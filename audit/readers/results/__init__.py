"""Reported results: long or wide, whole or by precinct, in one file or several."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from audit import limits
from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.answers import Answers, parse_treat
from audit.readers.results.contest import Reading
from audit.readers.results.entries import Entry, Part, read_entries
from audit.readers.results.labels import CHOICES, Kind
from audit.readers.results.layout import SEATS, SPLIT, Layout, read_layout
from audit.readers.results.places import Title, place, with_part
from audit.readers.results.reported import BallotCount, ReportedContest, Results, SetAside
from audit.readers.results.tally import Tally
from audit.readers.sources import Source
from audit.readers.tables.columns import RESULT_ROLES, Columns

__all__ = [
    "Answers",
    "BallotCount",
    "ReportedContest",
    "Results",
    "SetAside",
    "parse_treat",
    "read_reported",
    "read_results",
    "read_totals",
]


@dataclass
class _Found:
    """The rows that speak of one contest."""

    title: Title
    wide: bool
    entries: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_reported(sources: Sequence[Source], answers: Answers) -> Results:
    return Results(tuple(read_results(sources, Columns(answers.columns))), ())


def read_totals(name: str, totals: Sequence[tuple[str, int]], answers: Answers) -> Results:
    """Read typed totals as the rows of a file are read."""
    text = io.StringIO()
    csv.writer(text).writerows([("Contest", "Candidate", "Votes"), *((name, *t) for t in totals)])
    return read_reported([Source("The totals", text.getvalue().encode())], answers)


def read_results(sources: Sequence[Source], columns: Columns) -> list[ReportedContest]:
    """Return the contests in the order of the files. A file with no votes adds to the others."""
    layouts = [read_layout(source, columns) for source in sources]
    columns.check_found([layout.table.header for layout in layouts], RESULT_ROLES)
    found: dict[tuple[str, str], _Found] = {}
    area_rows: dict[str, list[Entry]] = defaultdict(list)
    extras = []
    # Rows of candidates come first: they say more than a column for each party.
    for layout in sorted(layouts, key=lambda layout: layout.votes is None):
        entries = read_entries(layout)
        if any(entry.names for entry in entries):
            _gather(layout, entries, found, area_rows)
        else:
            extras.append((layout, entries))
    contests = [c for c in found.values() if any(entry.names for entry in c.entries)]
    useless = [layout for layout, entries in extras if not entries] if contests else layouts
    if useless:
        raise useless[0].doubt("votes", (), f"No candidate's votes were found. {SPLIT}")
    for layout, entries in extras:
        _join(layout, entries, contests, area_rows)
    return _reported(contests, area_rows)


def _gather(
    layout: Layout,
    entries: list[Entry],
    found: dict[tuple[str, str], _Found],
    area_rows: dict[str, list[Entry]],
) -> None:
    wide = layout.votes is None
    for title, entry in place(layout, entries):
        if not title.name:
            area_rows[fold(title.area)].append(entry)
            continue
        key = (fold(title.name), fold(title.area))
        if key not in found:
            found[key] = _Found(title, wide)
            limits.CONTESTS.check(len(found), entry.file)
        if wide and not found[key].wide:
            entry = entry._replace(lines=[n for n in entry.lines if n.kind not in CHOICES])
        found[key].entries.append(entry)


def _join(
    layout: Layout, entries: list[Entry], contests: list[_Found], area_rows: dict[str, list[Entry]]
) -> None:
    """Match a file of seats or ballots to the contests, by the column that names most of them."""
    known: dict[str, list[_Found]] = defaultdict(list)
    for contest in contests:
        name, area, aliases = contest.title
        for key in {fold(text) for text in (name, area, *aliases) if text}:
            known[key].append(contest)
    texts = [*layout.places, *layout.unknown, *(i for c in layout.texts.values() for i in c)]
    matches = {i: len(known.keys() & {fold(e.cells[i]) for e in entries}) for i in texts}
    if not any(matches.values()):
        _join_unnamed(layout, entries, contests, area_rows, texts)
        return
    column = max(matches, key=matches.__getitem__)
    unmatched = {id(contest): contest for contest in contests}
    strays = []
    for entry in entries:
        targets = known.get(fold(entry.cells[column]), [])
        for contest in targets:
            contest.entries.append(_as_extra(layout, entry, [column]))
            unmatched.pop(id(contest), None)
        if not targets:
            strays.append(entry)
    if strays or Kind.SEATS in layout.figures.values():
        for contest in unmatched.values():  # It would pass for a contest of one seat.
            contest.problems.append(
                f"{layout.table.source_name} has no row for it. Add one, or spell it the same way."
            )


def _join_unnamed(
    layout: Layout,
    entries: list[Entry],
    contests: list[_Found],
    area_rows: dict[str, list[Entry]],
    texts: list[int],
) -> None:
    """Take rows that name no contest as the whole area's, unless they are of some other place."""
    by_place = any(entry.part for contest in contests for entry in contest.entries)
    names_seats = not set(layout.places.values()).isdisjoint(SEATS) or layout.unknown
    areas = {fold(contest.title.area) for contest in contests}
    if "office" in layout.texts or len(areas) > 1 or (names_seats and not by_place):
        raise layout.doubt("contest", texts, "No column names the contests of the other results.")
    rows = contests[0].entries if len(contests) == 1 else area_rows[areas.pop()]
    rows += [_as_extra(layout, entry, []) for entry in entries]


def _as_extra(layout: Layout, entry: Entry, key: list[int]) -> Entry:
    return with_part(layout, entry, key)._replace(is_extra=True)


def _reported(contests: list[_Found], area_rows: dict[str, list[Entry]]) -> list[ReportedContest]:
    readings = [
        Reading(c.title.name, Tally(c.entries), c.wide, len(contests) > 1) for c in contests
    ]
    in_area: dict[str, list[Reading]] = defaultdict(list)
    for contest, reading in zip(contests, readings, strict=True):
        in_area[fold(contest.title.area)].append(reading)
    ballots = {
        reading: count
        for area, members in in_area.items()
        for reading, count in zip(members, _ballots(members, area_rows[area]), strict=True)
    }
    reported = []
    for contest, reading, name in zip(contests, readings, _names(contests), strict=True):
        problem = next(iter(contest.problems), None) or next(reading.problems(ballots[reading]), "")
        aliases = {fold(alias): alias for alias in (contest.title.name, *contest.title.aliases)}
        reported.append(
            ReportedContest(
                name=name,
                aliases=tuple(alias for key, alias in aliases.items() if key != fold(name)),
                area=contest.title.area,
                candidates=reading.candidates(),
                write_ins=reading.write_ins,
                seats=reading.seats,
                votes_allowed=reading.votes_allowed,
                ballots=ballots[reading],
                votes_total=reading.valid,
                problem=f"{contest.entries[0].file}, {name}: {problem}" if problem else None,
                refusal=AuditError(problem).at(f"{contest.entries[0].file}, {name}")
                if problem
                else None,
                area_ballots=ballots[reading],
                cast=BallotCount(own, "the ballots cast", True)
                if (own := sum(reading.ballots_by_part().values()))
                else None,
                rejected=reading.rejected,
            )
        )
    return reported


def _ballots(readings: list[Reading], area_rows: list[Entry]) -> Iterable[int | None]:
    """Yield the ballots cast for each contest of one area: the whole area's, where it is known."""
    area = Tally(area_rows)
    whole = area.by_part(Kind.BALLOTS) or area.by_part(Kind.VERIFIED)
    own = [reading.ballots_by_part() for reading in readings]
    by_place: Counter[Part] = Counter()
    for parts in own:
        for part in filter(None, parts):
            by_place[part] = max(by_place[part], parts[part])
    stated, in_all_places = sum(whole.values()), by_place.total()
    for reading, parts in zip(readings, own, strict=True):
        reading.tally.problems += area.problems[:1]
        places = reading.tally.parts.keys()
        if whole and (places <= whole.keys() or places.isdisjoint(whole)):
            yield stated
        elif parts:
            yield in_all_places if all(parts) else sum(parts.values())
        else:  # Undervotes tell only of ballots that carry the contest, so it must be alone.
            yield reading.ballots_by_undervotes() if len(readings) == 1 else None


def _names(contests: list[_Found]) -> list[str]:
    uses = Counter(fold(contest.title.name) for contest in contests)
    names: dict[str, str] = {}
    for name, area, _ in (contest.title for contest in contests):
        if uses[fold(name)] > 1 and area:
            name = f"{name}, {area}"
        while fold(name) in names:
            name = f"{name} ({len(names) + 1})"
        names[fold(name)] = name
    return list(names.values())

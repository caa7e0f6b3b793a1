"""From each contest's rows to the contest as reported, with its first problem."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from audit.errors import AuditError
from audit.names import fold
from audit.readers.results import aside
from audit.readers.results.answers import REPEATED_PLACES, Answers
from audit.readers.results.ballots import Cast, ballots_cast
from audit.readers.results.checks import Surroundings, problems
from audit.readers.results.figures import ContestFigures
from audit.readers.results.grouping import ContestRows
from audit.readers.results.headings import Holds
from audit.readers.results.labels import Kind, totalled
from audit.readers.results.lines import ResultRow
from audit.readers.results.meanings import bare_cast, customary_labels
from audit.readers.results.parts import ordinary_parts
from audit.readers.results.primaries import party_in
from audit.readers.results.questions import usual_votes
from audit.readers.results.repeats import separate_places, separate_repeats
from audit.readers.results.reported import ReportedContest, Results
from audit.readers.results.sums import Sums
from audit.readers.results.titles import speaks_of_share_needed

_SEATS_WON = re.compile("seat|mandat", re.I)


def report(
    contests: list[ContestRows], area_rows: dict[str, list[ResultRow]], answers: Answers
) -> Results:
    if answers.meaning(REPEATED_PLACES) == "total":
        for rows in (*(contest.rows for contest in contests), *area_rows.values()):
            separate_places(rows)
    lists = [separate_repeats(contest) for contest in contests]
    all_figures = [
        ContestFigures(contest, name, answers, is_alone=len(contests) == 1)
        for contest, name in zip(contests, _unique_names(contests), strict=True)
    ]
    by_area: dict[str, list[ContestFigures]] = defaultdict(list)
    for figures in all_figures:
        by_area[fold(figures.contest.title.area)].append(figures)
    customary = customary_labels(all_figures)
    reported = {
        contest.name: contest
        for area, members in by_area.items()
        for contest in _in_one_area(members, area_rows.get(area, []), customary, answers)
    }
    set_aside = [
        item
        for figures, count in zip(all_figures, lists, strict=True)
        for item in aside.within_contest(figures, count)
    ]
    return Results(tuple(reported[figures.name] for figures in all_figures), tuple(set_aside))


def _in_one_area(
    contests: list[ContestFigures], shared: list[ResultRow], customary: set[str], answers: Answers
) -> Iterator[ReportedContest]:
    area, area_fault = Sums(shared), _first_fault(shared)
    usual = usual_votes(contests) if len(contests) > 1 else {}
    ordinary = ordinary_parts(contests) if len(contests) > 1 else set()
    has_districts = any(each.contest.title.district for each in contests)
    for figures, cast in zip(contests, ballots_cast(contests, area), strict=True):
        contest = figures.contest
        figures.sums.problems += area.problems
        ballots = cast.own.number if cast.own else cast.in_area
        own_usual = usual.get(party_in(contest.title.office), {})
        around = Surroundings(ballots, own_usual, ordinary, customary, has_districts)
        refusal = None
        if fault := _first_fault([*contest.rows, *contest.joined]) or area_fault:
            refusal = fault.at(figures.name)  # It names its own file and row.
        elif problem := next(problems(figures, around, answers), None):
            refusal = problem.at(f"{contest.layout.file}, {figures.name}")
        yield _reported(figures, cast, customary, refusal)


def _first_fault(rows: list[ResultRow]) -> AuditError | None:
    return next((row.fault for row in rows if row.fault), None)


def _reported(
    figures: ContestFigures, cast: Cast, customary: set[str], refusal: AuditError | None
) -> ReportedContest:
    title = figures.contest.title
    aliases = {fold(alias): alias for alias in (title.name, *title.aliases)}
    return ReportedContest(
        name=figures.name,
        aliases=tuple(alias for key, alias in aliases.items() if key != fold(figures.name)),
        area=title.area,
        district=title.district,
        county_votes=tuple(_votes_by(Holds.AREA, figures).items()),
        precinct_votes=tuple(_votes_by(Holds.PRECINCT, figures).items()),
        candidates=figures.candidates(),
        elected=tuple(who.name for who in figures.ranked if who in figures.sums.elected),
        seats_won=_seats_won(figures.contest),
        write_ins=figures.write_ins,
        votes_total=figures.valid,
        seats=figures.seats,
        votes_allowed=figures.votes_allowed,
        cast=cast.own,
        area_ballots=cast.in_area,
        rejected=figures.rejected,
        blank=figures.blank,
        overvotes=figures.overvotes,
        undervotes=figures.undervotes,
        share_notes=_share_notes(figures.contest),
        bare_cast=bare_cast(figures, customary),
        refusal=refusal,
    )


def _share_notes(contest: ContestRows) -> tuple[str, ...]:
    rows = [*contest.rows, *contest.joined]
    notes: list[str] = []
    for layout in {id(row.layout): row.layout for row in rows}.values():
        notes += filter(speaks_of_share_needed, layout.table.text_outside)
        for index in layout.columns(Holds.SHARE_NEEDED, Holds.UNKNOWN, Holds.UNUSED):
            if index in layout.given:
                continue
            cells = {row.cells[index] for row in rows if row.layout is layout} - {""}
            if layout.holds[index] is not Holds.SHARE_NEEDED:
                cells = set(filter(speaks_of_share_needed, cells))
            notes += (f"{layout.table.header[index]}: {cell}" for cell in sorted(cells))
    return tuple(notes)


def _seats_won(contest: ContestRows) -> tuple[tuple[tuple[str, int], ...], ...]:
    """Return each party's seats, by every unused column that speaks of seats."""
    by_column: dict[str, dict[str, int]] = defaultdict(dict)
    for row in contest.rows:
        parties = [line.who.name for line in row.lines if line.kind is Kind.CANDIDATE]
        for index in row.layout.columns(Holds.UNKNOWN, Holds.UNUSED) if len(parties) == 1 else ():
            heading, cell = row.layout.table.header[index], row.cells[index]
            is_seats = _SEATS_WON.search(heading) and index not in row.layout.given
            if is_seats and cell.isdecimal() and len(cell) < 5:
                by_column[heading][parties[0]] = int(cell)
    return tuple(tuple(column.items()) for column in by_column.values())


def _votes_by(place: Holds, figures: ContestFigures) -> Counter[str]:
    """Return the candidates' votes by place, from the column that names the most such places."""
    by_column: dict[str, Counter[str]] = defaultdict(Counter)
    for part in figures.sums.parts.values():
        row = part.first_row
        votes = sum(count for (kind, _), count in part.counts.items() if kind is Kind.CANDIDATE)
        for index in row.layout.columns(place):
            name = row.cells[index]
            if name and totalled(name) is None:
                by_column[fold(row.layout.table.header[index])][name] += votes
    return max(by_column.values(), key=len, default=Counter())


def _unique_names(contests: list[ContestRows]) -> list[str]:
    uses = Counter(fold(contest.title.name) for contest in contests)
    names: dict[str, str] = {}
    for contest in contests:
        name, area = contest.title.name, contest.title.area
        if uses[fold(name)] > 1 and area:
            name = f"{name}, {area}"
        while fold(name) in names:
            name = f"{name} ({len(names) + 1})"
        names[fold(name)] = name
    return list(names.values())

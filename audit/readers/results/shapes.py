"""Stage 3: where the votes are. A long table has a row for each candidate, a wide one a column."""

from itertools import pairwise

from audit.advice import Field
from audit.errors import Answer, Question
from audit.names import fold
from audit.readers.results.answers import Answers
from audit.readers.results.candidates import is_party
from audit.readers.results.headings import NAMES, PLACES, Holds, is_code_or_share, meaning_of
from audit.readers.results.labels import TOTALS, VOTES, Kind, is_answer, kind_as_told, kind_of
from audit.readers.results.layout import FIGURE_ROLES, Layout
from audit.readers.results.ranked import ranked_file
from audit.readers.tables.columns import column_answer

ADD_UP = "If the votes are split over several columns, choose them all: they are added up."


def find_votes(layout: Layout, answers: Answers) -> None:
    if _is_long(layout):
        _settle_long(layout)
    else:
        _settle_wide(layout, answers)
    _settle_rival_figures(layout)


def _unexplained_counts(layout: Layout) -> list[int]:
    columns = sorted([*layout.columns(Holds.UNKNOWN), *layout.figure_columns(Kind.MODE)])
    return [index for index in columns if layout.has_a_number(index)]


def _is_long(layout: Layout) -> bool:
    if "votes" in layout.given.values():
        return True
    counts = _unexplained_counts(layout)
    party_columns = [index for index in counts if is_party(layout.table.header[index])]
    candidate_columns = list(filter(layout.is_mostly_numbers, layout.columns(Holds.CANDIDATE)))
    if len(party_columns) > 1 or len(candidate_columns) > 1:
        return False
    if layout.columns(Holds.VOTES):
        return True
    has_names = not all(map(layout.is_mostly_numbers, layout.columns(*NAMES)))
    counts += layout.figure_columns(Kind.TOTAL, Kind.CAST) + layout.columns(Holds.RANKED)
    return has_names and bool(counts)


def _settle_long(layout: Layout) -> None:
    if not layout.columns(*NAMES):
        raise layout.doubt("candidate")
    counts = _unexplained_counts(layout)
    votes = layout.columns(Holds.VOTES) or layout.figure_columns(Kind.TOTAL, Kind.CAST)
    if "votes" in layout.given.values():
        # Choosing a column headed Votes says that it is the whole. Choosing "Machine" does not.
        is_whole = any(_is_headed_votes(layout.table.header[index]) for index in votes)
        layout.votes, layout.spare_counts = votes, [] if is_whole else counts
    elif votes and not layout.differ(votes):
        layout.votes, layout.spare_counts = votes[:1], counts
    elif ranked := layout.columns(Holds.RANKED):
        raise ranked_file(f'Column "{layout.table.header[ranked[0]]}"', layout.file)
    else:
        cause = f"No one column is plainly each candidate's votes. {ADD_UP}"
        raise layout.doubt("votes", sorted([*votes, *counts]), cause, several=True)
    if layout.differ(layout.columns(Holds.CANDIDATE)):
        raise layout.doubt("candidate", layout.columns(Holds.CANDIDATE))
    # Beside a candidate, a column of write-ins or "others" is not the contest's figure.
    for index in (*votes, *layout.figure_columns(*VOTES)):
        layout.take(index, Holds.VOTES if index in layout.votes else Holds.UNUSED)


def _is_headed_votes(heading: str) -> bool:
    holds, kind = meaning_of(heading)
    return holds is Holds.VOTES or kind in TOTALS


def _settle_wide(layout: Layout, answers: Answers) -> None:
    """Take each column of numbers that means nothing else as a candidate's."""
    header = layout.table.header
    for index in layout.columns(Holds.VOTES):
        layout.take_figure(index, Kind.TOTAL)
    for index in layout.columns(Holds.WRITE_IN_MARK):
        layout.take_figure(index, Kind.WRITE_INS)
    _take_treated(layout, answers)
    named = [
        i for i, role in layout.given.items() if role == "candidate" and layout.has_a_number(i)
    ]
    found = named or list(filter(layout.has_a_number, layout.columns(Holds.UNKNOWN)))
    if found and not named:
        _ask_about_lone_column(layout, found)
        _ask_about_odd_columns(layout, found)
    for index in found:
        kind = kind_of(header[index])
        layout.take_figure(index, kind if kind in VOTES else Kind.CANDIDATE)
    for index in filter(layout.is_mostly_numbers, layout.columns(Holds.UNKNOWN)):
        layout.take(index, Holds.UNUSED)
    if layout.figure_columns(Kind.CANDIDATE):
        layout.spare_counts = [index for index in layout.holds if _may_be_votes(layout, index)]


def _take_treated(layout: Layout, answers: Answers) -> None:
    treatments = answers.treatments()
    for index in list(layout.holds):
        heading = layout.table.header[index]
        treatment = treatments.get(fold(heading))
        if treatment is None:
            continue
        layout.settled.add(index)
        # A column of ward numbers counts nothing, but must still tell the wards apart.
        if treatment != "ignore" or layout.holds[index] in (Holds.FIGURE, Holds.UNKNOWN):
            layout.take_figure(index, kind_as_told(heading, treatment))


def _may_be_votes(layout: Layout, index: int) -> bool:
    """Whether this may be the column of a candidate called Ward or Post."""
    if index in layout.figures or index in layout.settled:
        return False
    names_the_rows = index == 0 and len(layout.table.rows) > 1
    if names_the_rows or is_code_or_share(layout.table.header[index]):
        return False
    return layout.is_mostly_numbers(index)


def _ask_about_lone_column(layout: Layout, found: list[int]) -> None:
    heading = layout.table.header[found[0]]
    if len(found) > 1 or layout.figure_columns(*VOTES) or is_answer(heading):
        return
    votes = "votes" if layout.columns(Holds.UNKNOWN) != found else "candidate"
    raise Question(
        f'{layout.file}: It is not clear what column "{heading}" counts.',
        [
            column_answer("Votes", votes, heading),
            column_answer("Ballots cast", "ballots-cast", heading),
            column_answer("Seats", "seats", heading),
        ],
    )


def _ask_about_odd_columns(layout: Layout, found: list[int]) -> None:
    """Ask about a column that is out of place among the candidates', or does not look like one."""
    header = layout.table.header
    unknown = layout.columns(Holds.UNKNOWN)
    odd = [index for index in unknown if found[0] < index < found[-1] and index not in found]
    odd += [index for index in found if not header[index]]
    odd += [index for index in layout.holds if _may_be_named_like_a_place(layout, index, found[0])]
    if _runs_on(layout.table.column(found[0])):
        odd.append(found[0])
    if not odd:
        return
    heading = header[odd[0]]
    if not heading:
        cause = (
            f"Column {odd[0] + 1} has no heading. Give it one, or choose every candidate's column."
        )
        raise layout.doubt("candidate", found, cause, several=True)
    raise Question(
        f'{layout.file}: It is not clear whether column "{heading}" holds votes.',
        [
            column_answer("It names the precincts, to be added up", "precinct", heading),
            column_answer("It names areas, each with its own contest", "contest", heading),
            Answer("It is a candidate's votes", Field.TREAT(f"{heading}=candidate")),
            column_answer("It does not matter", "ignore", heading),
        ],
    )


def _may_be_named_like_a_place(layout: Layout, index: int, first_candidate: int) -> bool:
    """A candidate may be called Ward or State, and must not divide the others into contests."""
    if index == 0 or index in layout.settled or fold(layout.table.header[index]) == "precinct":
        return False
    holds = layout.holds[index]
    if index > first_candidate:  # Places usually come first.
        return holds in (Holds.OFFICE, Holds.LEADER, *PLACES) and layout.has_a_number(index)
    always_divides = holds in (Holds.OFFICE, Holds.ELECTION, Holds.CONSTITUENCY, Holds.STATE)
    return always_divides and layout.is_mostly_numbers(index)


def _runs_on(cells: list[str]) -> bool:
    """Whether these go 1, 2 or 7, 8, 9, as the numbers of precincts do."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return steps == {1} and (len(numbers) > 2 or numbers[0] == 1)


def _settle_rival_figures(layout: Layout) -> None:
    """Ask about two columns that disagree on one figure, unless a surer one makes it needless."""
    for kind, surer in ((Kind.TOTAL, Kind.VALID), (Kind.VERIFIED, Kind.BALLOTS)):
        if layout.figure_columns(surer):
            for index in layout.figure_columns(kind):
                layout.take_figure(index, Kind.UNUSED)
    stand_ins = [("valid", Kind.TOTAL), ("ballots-cast", Kind.VERIFIED)]
    for role, kind in (*FIGURE_ROLES.items(), *stand_ins):
        if layout.differ(layout.figure_columns(kind)):
            raise layout.doubt(role, layout.figure_columns(kind))

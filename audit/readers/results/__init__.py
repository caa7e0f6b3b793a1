"""Reported results: long or wide, whole or by precinct, in one file or several.

Each stage has a file, and hands its work to the next:

     1. table     finds the table in a file
     2. layout    says what each column holds, by the words in `headings`
     3. shapes    finds the votes: in a row for each candidate, or in a column
     4. lines     reads each row's numbers and says what they count, by the words in `labels`
     5. rows      mends gaps and slips in the names of places
     6. grouping  sorts the rows into contests, and their parts
     7. sums      adds up each contest's parts
     8. figures   takes its votes and seats from those sums
     9. ballots   finds its ballots cast
    10. checks    refuses it, or asks, if anything that could change the outcome is in doubt

A doubt about a whole file is raised. One about a contest is kept as that contest's `refusal`.
"""

from collections.abc import Sequence

from audit import limits
from audit.advice import Field
from audit.errors import AuditError, Question
from audit.readers.results import aside
from audit.readers.results.answers import Answers, parse_treat
from audit.readers.results.grouping import ContestRows, Gathered
from audit.readers.results.joining import join
from audit.readers.results.layout import Layout, lay_out
from audit.readers.results.meanings import take_paired_answers
from audit.readers.results.primaries import is_party_primary, split_by_party
from audit.readers.results.ranked import ANY_RANKING, ranked_title, says_ranked, titles_of
from audit.readers.results.reported import BallotCount, ReportedContest, Results, SetAside
from audit.readers.results.reporting import report
from audit.readers.results.rows import read_lines
from audit.readers.results.shapes import ADD_UP, find_votes
from audit.readers.results.spellings import mend_names
from audit.readers.results.table import results_tables, with_sheets_settled
from audit.readers.sources import Source
from audit.readers.tables import Table
from audit.readers.tables.columns import RESULT_ROLES, Columns

__all__ = [
    "Answers",
    "BallotCount",
    "ReportedContest",
    "Results",
    "SetAside",
    "parse_treat",
    "read_reported",
    "read_totals",
]


def read_reported(sources: Sequence[Source], answers: Answers) -> Results:
    """Return the contests in the order of the files. A file with no votes adds to the others."""
    columns = Columns(answers.columns)
    tables = results_tables(sources, columns)
    columns.check_found([table.header for table in tables], RESULT_ROLES)
    columns = with_sheets_settled(tables, columns)
    try:
        return _read([lay_out(table, columns) for table in tables], answers)
    except Question:
        _refuse_if_ranked(tables, answers)  # No answer would make its totals name the winner.
        raise


def _refuse_if_ranked(tables: list[Table], answers: Answers) -> None:
    if answers.has_rankings or answers.needing_half or answers.passes_over(ANY_RANKING):
        return
    for table in tables:
        for sign in filter(None, map(says_ranked, titles_of(table))):
            raise ranked_title(sign, ANY_RANKING).at(table.source_name)


def read_totals(name: str, totals: Sequence[tuple[str, int]], answers: Answers) -> Results:
    """Read one contest's typed totals, with the same meanings and checks as the rows of a file."""
    rows = [(row, [name, label, str(count)]) for row, (label, count) in enumerate(totals, 1)]
    table = Table("The totals", ["Contest", "Candidate", "Votes"], rows)
    return _read([lay_out(table, Columns())], answers)


def _read(layouts: list[Layout], answers: Answers) -> Results:
    gathered = Gathered()
    set_aside: list[SetAside] = []
    without_votes = []
    for layout in layouts:
        find_votes(layout, answers)
        set_aside += map(SetAside, layout.table.set_aside)
        set_aside += aside.unused_columns(layout)
    # Rows of candidates come first: they say more than a column for each party.
    for layout in sorted(layouts, key=lambda layout: layout.is_wide):
        rows, notes = read_lines(layout, answers)
        set_aside += aside.rows_without_numbers(notes)
        if not rows and layout.table.sheet:
            continue  # A form that was left empty. The notes say so.
        if not rows:
            raise _no_votes(layout)
        if any(row.names for row in rows):
            gathered.add(layout, rows)
        else:
            without_votes.append(rows)
    contests = _contests(gathered, answers)
    if layouts and not contests:
        raise _no_votes(layouts[0])
    for rows in without_votes:
        join(rows, contests, gathered)
    results = report(contests, gathered.area_rows, answers)
    return Results(
        results.contests, (*set_aside, *aside.of_no_contest(gathered), *results.set_aside)
    )


def _contests(gathered: Gathered, answers: Answers) -> list[ContestRows]:
    contests = []
    for contest in gathered.with_candidates():
        take_paired_answers(contest)
        mend_names(contest.rows)
        if answers.primary or (answers.primary is None and is_party_primary(contest)):
            by_party, rest = split_by_party(contest)
            contests += by_party
            gathered.left_over += rest
        else:
            contests.append(contest)
    limits.CONTESTS.check(len(contests), "The results")
    return contests


def _no_votes(layout: Layout) -> AuditError:
    if layout.is_wide:
        numbers = list(filter(layout.has_a_number, layout.holds))
        cause = f"No candidate's votes were found. {ADD_UP}"
        return layout.doubt("votes", numbers, cause, several=True)
    return AuditError(
        f"{layout.file}: No candidate is named.",
        "Give each candidate's votes. If a label is a candidate's name, say so with ",
        Field.TREAT,
        ".",
    )

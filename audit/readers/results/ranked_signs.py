"""Signs that a contest is ranked, so that its totals must never be audited as most votes."""

from collections.abc import Iterator

from audit.advice import Advice, Field, joined
from audit.errors import AuditError
from audit.readers.results.answers import Answers, given_for
from audit.readers.results.figures import ContestFigures
from audit.readers.results.headings import Holds
from audit.readers.results.labels import Kind
from audit.readers.results.primaries import state_of
from audit.readers.results.ranked import (
    ANY_RANKING,
    if_not_ranked,
    needs_rankings,
    ranked_count,
    ranked_title,
    says_first_preferences,
    says_ranked,
    titles_of,
)
from audit.readers.tables.columns import one_line, words

_STATES_THAT_RANK = {"alaska": "Alaska", "ak": "Alaska", "maine": "Maine", "me": "Maine"}


def ranked_signs(contest: ContestFigures, answers: Answers) -> Iterator[AuditError]:
    label = f"ranking in {contest.name}"
    if not (answers.passes_over(label) or answers.passes_over(ANY_RANKING)):
        yield from _in_titles(contest, answers, label)
        yield from _in_its_place(contest, label)
    yield from _in_the_table(contest)


def _has_majority(contest: ContestFigures) -> bool:
    return 2 * max(contest.votes.values(), default=0) > contest.valid


def _in_titles(contest: ContestFigures, answers: Answers, label: str) -> Iterator[AuditError]:
    title = contest.contest.title
    titles = [title.name, title.office, *titles_of(contest.contest.layout.table)]
    sign = next(filter(None, map(says_ranked, titles)), None)
    if sign is None:
        return
    outright = Advice()
    if any(map(says_first_preferences, titles)) and _has_majority(contest) and contest.marks == 1:
        needing_half = [(name, True) for name in answers.needing_half]
        if given_for(needing_half, contest.name, (title.name, *title.aliases)):
            return
        outright = Advice(
            f" Or audit that {contest.ranked[0].name} has over half of the first preferences, "
            "which wins outright: give ",
            Field.THRESHOLD(f"{contest.name}=1/2"),
            ", and have the boards read each ballot's highest preference.",
        )
    yield ranked_title(sign, label, outright)


def _in_its_place(contest: ContestFigures, label: str) -> Iterator[AuditError]:
    """Where ballots are often ranked, results do not say so. With no majority, that matters."""
    if _has_majority(contest) or len(contest.votes) < 3 or contest.marks > 1:
        return
    if place := _place_that_ranks(contest):
        cause = f"nobody has over half of the votes, and {place} counts many contests by ranking."
        yield needs_rankings(cause, if_not_ranked(label))


def _place_that_ranks(contest: ContestFigures) -> str | None:
    layout, rows = contest.contest.layout, contest.contest.rows
    if any("informal" in words(line.who.name).split() for row in rows for line in row.lines):
        return "Australia"  # Its word for a rejected ballot.
    states = (words(rows[0].text(layout.columns(Holds.STATE))), state_of(contest.contest))
    return next(filter(None, map(_STATES_THAT_RANK.get, states)), None)


def _in_the_table(contest: ContestFigures) -> Iterator[AuditError]:
    layout, rows = contest.contest.layout, contest.contest.rows
    columns = [
        layout.labels[index]
        for index in layout.columns(Holds.RANKED)
        if {row.cells[index] for row in rows if row.layout is layout} - {"", "0"}
    ]
    if columns:
        ignored = [Advice(Field.COLUMN(f"ignore={one_line(each)}")) for each in columns]
        way_out = Advice(" If it is not ranked, give ", joined(ignored, " and "), ".")
        yield ranked_count(f'Column "{columns[0]}"', way_out)
    for row in rows:
        for line in row.lines:
            if line.kind is Kind.RANKED:
                yield ranked_count(f'"{line.who.name}"')

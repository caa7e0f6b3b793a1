"""The boards' papers for a round. They never show the risk, or anything that the count said."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

from markupsafe import Markup

from audit.contests.contest import OTHER, WRITE_IN, Contest
from audit.contests.marks import (
    ABSENT,
    BLANK,
    INVALID_WRITE_IN,
    MISSING,
    OUTCOMES,
    OVERVOTE,
    UNDECIDED,
)
from audit.contests.words import spelling
from audit.ledger.pulling import NO_BOARD, Pull, Pulls, place_of
from audit.ledger.rounds import Round
from audit.ledger.sheet_columns import UNUSED
from audit.ledger.state import Audit, BallotSet
from audit.reports.pages import render

_MOST_COMBINATIONS = 10  # Printed ready. With more, boards write in those that they meet.
_EMPTY_LINES = 32  # With the outcomes, two sheets.
_CONTESTS_ON_A_SHEET = 4  # Columns to write in, beside where the ballot is.
_HINTS = {
    WRITE_IN: "a valid vote for nobody listed",
    INVALID_WRITE_IN: "a write-in that counts for nobody",
    BLANK: "no mark in this contest",
    OVERVOTE: "more marks than allowed",
    ABSENT: "the contest is not on this ballot",
    UNDECIDED: "the board cannot agree",
    MISSING: "never take another in its place",
}


class CountingSheet(NamedTuple):
    contest: str
    votes_allowed: int
    names: Sequence[str]
    lines: Sequence[tuple[str, str]]  # What is counted on each, and a hint.


def _choices(contest: Contest) -> list[tuple[str, str]]:
    hints = {candidate.name: candidate.party for candidate in contest.candidates}
    if WRITE_IN not in contest.choices:
        hints[OTHER] = "any other candidate"
    return [(candidate.name, hints[candidate.name]) for candidate in contest.in_order]


def _outcomes(contest: Contest, outcomes: Sequence[str]) -> list[tuple[str, str]]:
    return [(spelling(contest, (outcome,)), _HINTS[outcome]) for outcome in outcomes]


def _sheet(contest: Contest, lines: Sequence[tuple[str, str]]) -> CountingSheet:
    names = [candidate.name for candidate in contest.in_order]
    return CountingSheet(contest.name, contest.votes_allowed, names, lines)


def _tally_sheet(contest: Contest) -> CountingSheet:
    """A line for each way in which a whole ballot can be marked."""
    lines = _choices(contest)
    if contest.votes_allowed > 1:
        names = [name for name, _ in lines]
        sizes = range(1, min(contest.votes_allowed, len(names)) + 1)
        lines = [("", "")] * _EMPTY_LINES
        if sum(comb(len(names), size) for size in sizes) <= _MOST_COMBINATIONS:
            ready = [marks for size in sizes for marks in combinations(names, size)]
            lines = [*((spelling(contest, marks), "") for marks in ready), ("", "")]
    return _sheet(contest, lines + _outcomes(contest, OUTCOMES))


def _tick_sheet(contest: Contest) -> CountingSheet:
    """A line for each mark that one ballot can have."""
    return _sheet(contest, _choices(contest) + _outcomes(contest, OUTCOMES))


def _stack_sheet(contest: Contest) -> CountingSheet:
    """A line for each stack that a batch is sorted into."""
    lines = _choices(contest) + _outcomes(contest, (BLANK, OVERVOTE, WRITE_IN, UNDECIDED))
    if contest.votes_allowed > 1:
        lines.append((UNUSED, "votes not used, on papers with some marks"))
    return _sheet(contest, lines)


def _written_in(ballot_set: BallotSet, contests: Sequence[str]) -> list[Sequence[str]]:
    """Return the contests that have a column on each copy of the pull list."""
    many = len(contests) > _CONTESTS_ON_A_SHEET
    if ballot_set.whole_batches or (many and not ballot_set.compares):
        return [()]  # They have sheets of their own.
    starts = range(0, len(contests), _CONTESTS_ON_A_SHEET)
    return [contests[start : start + _CONTESTS_ON_A_SHEET] for start in starts]


def _word_for(outcome: str, contests: Sequence[Contest]) -> str:
    """Return a word for an outcome that means nothing else in any of the contests."""
    words = {spelling(contest, (outcome,)) for contest in contests}
    return min(words - {outcome}, default=outcome)


def render_papers(
    audit: Audit,
    ballot_set: BallotSet,
    current: Round,
    pulls: Sequence[Pull],
    sign_ins: Mapping[int, Markup] | None = None,
) -> str:
    """Return the page to print. `sign_ins` is HTML for each board's front sheet."""
    by_board: dict[int, list[Pull]] = {board: [] for board in (NO_BOARD, *current.boards)}
    for pull in pulls:
        by_board[pull.board].append(pull)
    contests = [ballot_set.contests[name] for name in current.awaited]
    sheet_for = _tick_sheet if ballot_set.compares else _tally_sheet
    if ballot_set.whole_batches:
        sheet_for = _stack_sheet
    return render(
        "papers.html",
        audit=audit,
        ballot_set=ballot_set,
        round=current,
        unlisted=by_board.pop(NO_BOARD),
        by_board=by_board,
        places=ballot_set.places,
        sheets=[sheet_for(contest) for contest in contests],
        written_in=_written_in(ballot_set, current.awaited),
        undecided=_word_for(UNDECIDED, contests),
        sign_ins=sign_ins or {},
        place_of=place_of,
    )


def render_second_readings(audit: Audit, ballot_set: BallotSet, pulls: Pulls) -> str:
    """Return a sheet for each draw that waits to be read again. It shows no earlier reading."""
    sheet_for = _stack_sheet if ballot_set.whole_batches else _tick_sheet
    asked = {draw for draw, each in ballot_set.second_readings.items() if each.marks is None}
    waiting = [
        (pull, [sheet_for(ballot_set.contests[name]) for name in each.marks_on(pull.draw)])
        for each in ballot_set.rounds
        for pull in pulls[ballot_set.number, each.number]
        if pull.draw in asked
    ]
    return render(
        "second_readings.html",
        audit=audit,
        ballot_set=ballot_set,
        waiting=waiting,
        place_of=place_of,
    )

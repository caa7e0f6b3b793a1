"""What a board may write down in one contest, for each way of counting it on paper."""

from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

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
from audit.ledger.sheet_columns import UNUSED

_MOST_COMBINATIONS = 10  # Printed ready. With more, boards write in those that they meet.
_MOST_EMPTY_LINES = 32
_MOST_RANKS = 10  # Columns of a grid. Any later rank is written as a number.
_HINTS = {
    WRITE_IN: "a valid vote for nobody listed",
    INVALID_WRITE_IN: "a write-in that counts for nobody",
    BLANK: "no mark in this contest",
    OVERVOTE: "more marks than allowed",
    ABSENT: "the contest is not on this ballot",
    UNDECIDED: "the board cannot agree",
    MISSING: "the ballot is not there",
}


class CountingSheet(NamedTuple):
    contest: str
    title: str
    votes_allowed: int
    names: Sequence[str]
    lines: Sequence[tuple[str, str]]  # What is counted on each, and a hint.
    ranks: int  # Of a ranked contest's grid. Any other has none.
    grid_rows: Sequence[str]
    alone: Sequence[str]  # The outcomes that take the place of a ranking.
    more_ranks: bool  # Whether a ballot could have more ranks than the grid has columns.


def _choices(contest: Contest) -> list[tuple[str, str]]:
    hints = {candidate.name: candidate.party for candidate in contest.candidates}
    if WRITE_IN not in contest.choices:
        hints[OTHER] = "any other candidate"
    return [(candidate.name, hints[candidate.name]) for candidate in contest.in_order]


def _outcomes(contest: Contest, outcomes: Sequence[str]) -> list[tuple[str, str]]:
    return [(spelling(contest, (outcome,)), _HINTS[outcome]) for outcome in outcomes]


def _sheet(contest: Contest, lines: Sequence[tuple[str, str]]) -> CountingSheet:
    names = [candidate.name for candidate in contest.in_order]
    ranks = len(names) + bool(contest.write_ins) if contest.rule.ranked else 0
    return CountingSheet(
        contest=contest.name,
        title=contest.title,
        votes_allowed=contest.votes_allowed,
        names=names,
        lines=lines,
        ranks=min(ranks, _MOST_RANKS),
        grid_rows=[*names, spelling(contest, (WRITE_IN,))],
        alone=[word for word, _ in _outcomes(contest, (BLANK, ABSENT, UNDECIDED, MISSING))],
        more_ranks=ranks > _MOST_RANKS,
    )


def tally_sheet(contest: Contest, ballots: int) -> CountingSheet:
    """A line for each way in which a whole ballot can be marked."""
    lines = _choices(contest)
    empty = [("", "")] * min(ballots, _MOST_EMPTY_LINES)
    if contest.rule.ranked:
        lines = empty
    elif contest.votes_allowed > 1:
        names = [name for name, _ in lines]
        sizes = range(1, min(contest.votes_allowed, len(names)) + 1)
        lines = empty
        if sum(comb(len(names), size) for size in sizes) <= _MOST_COMBINATIONS:
            ready = [marks for size in sizes for marks in combinations(names, size)]
            lines = [*((spelling(contest, marks), "") for marks in ready), ("", "")]
    return _sheet(contest, lines + _outcomes(contest, OUTCOMES))


def tick_sheet(contest: Contest) -> CountingSheet:
    """A line for each mark that one ballot can have."""
    return _sheet(contest, _choices(contest) + _outcomes(contest, OUTCOMES))


def stack_sheet(contest: Contest) -> CountingSheet:
    """A line for each stack that a batch is sorted into."""
    lines = _choices(contest) + _outcomes(contest, (BLANK, OVERVOTE, WRITE_IN, UNDECIDED))
    if contest.votes_allowed > 1:
        lines.append((UNUSED, "votes not used, on ballots with some marks"))
    return _sheet(contest, lines)


def outcome_words(contests: Sequence[Contest]) -> list[tuple[str, str]]:
    """Return the words for anything but a vote for a candidate, each with its meaning."""
    return [(word_for(outcome, contests), _HINTS[outcome]) for outcome in OUTCOMES]


def word_for(outcome: str, contests: Sequence[Contest]) -> str:
    """Return a word for an outcome that means nothing else in any of the contests."""
    words = {spelling(contest, (outcome,)) for contest in contests}
    return min(words - {outcome}, default=outcome)

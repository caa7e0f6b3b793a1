"""The boards' papers for a round. They never show reported totals or the risk."""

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
from audit.ledger.pulling import NO_BOARD, Pull, place_of
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.reports.pages import render

_MOST_COMBINATIONS = 10  # Printed ready. With more, boards write in those that they meet.
_EMPTY_LINES = 32  # With the outcomes, two sheets.
_HINTS = {
    WRITE_IN: "a valid vote for nobody listed",
    INVALID_WRITE_IN: "a write-in that counts for nobody",
    BLANK: "no mark in this contest",
    OVERVOTE: "more marks than allowed",
    ABSENT: "the contest is not on this ballot",
    UNDECIDED: "the board cannot agree",
    MISSING: "never take another in its place",
}


class TallySheet(NamedTuple):
    contest: str
    votes_allowed: int
    names: Sequence[str]
    lines: Sequence[tuple[str, str]]  # What is counted on each, and a hint.


def _tally_sheet(contest: Contest) -> TallySheet:
    names = [candidate.name for candidate in contest.in_order]
    hints = {candidate.name: candidate.party for candidate in contest.candidates}
    if WRITE_IN not in contest.choices:
        hints[OTHER] = "any other candidate"
    lines = [(name, hints[name]) for name in names]
    if contest.votes_allowed > 1:
        sizes = range(1, min(contest.votes_allowed, len(names)) + 1)
        lines = [("", "")] * _EMPTY_LINES
        if sum(comb(len(names), size) for size in sizes) <= _MOST_COMBINATIONS:
            ready = [marks for size in sizes for marks in combinations(names, size)]
            lines = [*((spelling(contest, marks), "") for marks in ready), ("", "")]
    lines += [(spelling(contest, (outcome,)), _HINTS[outcome]) for outcome in OUTCOMES]
    return TallySheet(contest.name, contest.votes_allowed, names, lines)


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
    return render(
        "papers.html",
        audit=audit,
        ballot_set=ballot_set,
        round=current,
        unlisted=by_board.pop(NO_BOARD),
        by_board=by_board,
        places=ballot_set.places,
        sheets=[_tally_sheet(contest) for contest in contests],
        undecided=_word_for(UNDECIDED, contests),
        sign_ins=sign_ins or {},
        place_of=place_of,
    )

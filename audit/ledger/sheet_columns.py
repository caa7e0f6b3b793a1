"""The columns of a pull list that boards fill in."""

from collections.abc import Iterable
from typing import NamedTuple

from audit.contests.contest import WRITE_IN
from audit.contests.marks import BLANK, OVERVOTE, UNDECIDED
from audit.contests.words import spelling
from audit.ledger.state import BallotSet

UNUSED = "unused-votes"  # Votes not used on partly marked ballots.
PAPERS = "Papers Counted"  # A board's own count of the papers in a batch.
MIXED_WITH = "Mixed With"  # Batches found mixed in, with semicolons between them.
VOTE = "Vote"  # The seats of a majority share one column, so that one list can serve them all.


def ballot_columns(ballot_set: BallotSet, contests: Iterable[str]) -> dict[str, str]:
    """Return the heading of each contest's column, where single ballots are read."""
    return {name: VOTE if ballot_set.parliament else name for name in contests}


class CountColumn(NamedTuple):
    heading: str
    contest: str
    word: str  # What is counted in it.


def count_columns(ballot_set: BallotSet, contests: Iterable[str]) -> list[CountColumn]:
    """Return a batch audit's columns: one for each candidate and outcome of each contest."""
    columns = []
    for name in contests:
        contest = ballot_set.contests[name]
        words = [candidate.name for candidate in contest.in_order]
        words += [spelling(contest, (each,)) for each in (BLANK, OVERVOTE, WRITE_IN, UNDECIDED)]
        if contest.votes_allowed > 1:
            words.append(UNUSED)
        several = len(ballot_set.contests) > 1 or ballot_set.shares_areas
        columns += [
            CountColumn(f"{name} - {word}" if several else word, name, word) for word in words
        ]
    return columns

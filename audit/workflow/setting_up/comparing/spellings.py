"""One candidate under two names, where several counties' own files give the result."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from audit.advice import Field
from audit.contests.marks import NEXT, OUTCOMES
from audit.errors import Answer, Question
from audit.names import fold
from audit.readers.batch_totals import BatchTotals, ContestTotals
from audit.workflow.setting_up.request import ContestChoice

if TYPE_CHECKING:
    from audit.readers.records.result import RecordedContest, Records

CardFiles = NDArray[np.int64] | None  # A number for each card's file. None if there is one file.
VotesByFile = dict[str, Counter[object]]  # By candidate.


def file_of_each_card(records: "Records") -> CardFiles:
    names, files = np.unique([batch.file for batch in records.batches], return_inverse=True)
    return files[records.batch_codes] if len(names) > 1 else None


def marks_by_file(recorded: "RecordedContest", files: CardFiles) -> VotesByFile:
    found: VotesByFile = defaultdict(Counter)
    if files is not None:
        kinds = len(recorded.marks)
        cards = np.bincount(files * kinds + recorded.codes)
        for pair in np.flatnonzero(cards).tolist():
            file, code = divmod(pair, kinds)
            for name in set(recorded.marks[code]) - {NEXT, *OUTCOMES}:
                found[name][file] += int(cards[pair])
    return found


def totals_by_file(read: BatchTotals, totals: ContestTotals) -> VotesByFile:
    found: VotesByFile = defaultdict(Counter)
    files = [batch.file for batch in read.batches]
    if len(set(files)) > 1:
        for name, column in zip(totals.choices, totals.votes.T, strict=True):
            for row in np.flatnonzero(column).tolist():
                found[name][files[row]] += int(column[row])
    return found


def two_spellings(contest: str, by_file: VotesByFile, choice: ContestChoice) -> Question | None:
    """Ask about two names that no file has together, if as one they would lead or come second."""
    votes: VotesByFile = defaultdict(Counter)
    for name, own in by_file.items():
        votes[choice.matched(name)].update(own)
    totals = {name: own.total() for name, own in votes.items()}
    second = sorted([0, 0, *totals.values()])[-2]
    stated = {fold(theirs) for theirs, ours in choice.matches if fold(theirs) == fold(ours)}
    for one, other in combinations(sorted(totals, key=totals.__getitem__, reverse=True), 2):
        matters = totals[one] + totals[other] >= second and fold(other) not in stated
        if matters and votes[one].keys().isdisjoint(votes[other]):
            return Question(
                f'{contest}: no file has votes for both "{one}" and "{other}".',
                [
                    Answer("They are one candidate", Field.MATCH(f"{other}={one}")),
                    Answer("They are two", Field.MATCH(f"{other}={other}")),
                ],
            )
    return None

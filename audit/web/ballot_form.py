"""One ballot as a form: a box for every mark that could be on it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from flask import request

from audit.contests.contest import OTHER, WRITE_IN, Contest
from audit.contests.marks import (
    ABSENT,
    BLANK,
    INVALID_WRITE_IN,
    MISSING,
    UNDECIDED,
    Marks,
    Read,
    marks_from,
    ranks_in,
    tidy_marks,
)
from audit.errors import AuditError
from audit.ledger.state import BallotSet
from audit.web.ranking_form import Grid, grid_of

_KEYS = "1234567890cdefghjklmopqrstvxz"  # For candidates. The other letters are taken below.
_MOST_REPEATS = 5
_NOT_FOUND = ("not-found", 0)  # Its tick, which is for the whole ballot.


class MarkBox(NamedTuple):
    mark: str
    label: str
    hint: str = ""
    key: str = ""
    group: str = "marks"  # Or "alone", which goes with no other, or "rare", which is folded away.
    rank: int = 1


_ALONE = (
    MarkBox(BLANK, "No mark", key="b", group="alone"),
    MarkBox(ABSENT, "Not on this ballot", key="a", group="alone"),
    MarkBox(UNDECIDED, "Cannot tell", "add a note", key="u", group="alone"),
)


class ContestBoxes(NamedTuple):
    field: str
    contest: Contest
    boxes: Sequence[MarkBox]

    @property
    def grid(self) -> Grid | None:
        return grid_of(self.contest) if self.contest.rule.ranked else None


@lru_cache(maxsize=1024)
def _boxes(contest: Contest) -> list[MarkBox]:
    if contest.rule.ranked:
        cells = grid_of(contest).cells
        return [*(MarkBox(mark, mark, group="grid", rank=rank) for mark, rank in cells), *_ALONE]
    people = contest.in_order
    groups = [c.name for c in people if c.lump or c.name == OTHER]
    boxes = [
        MarkBox(
            c.name, c.name, "any other candidate" if c.name in groups else c.party, _KEYS[i : i + 1]
        )
        for i, c in enumerate(people)
    ]
    boxes += [
        MarkBox(WRITE_IN, "Write-in", "if it is valid", "w"),
        *_ALONE,
        MarkBox(INVALID_WRITE_IN, "Invalid write-in", key="i", group="rare"),
    ]
    # One more than is allowed, so that an overvote of these alone can be entered as it is.
    repeats = range(2, min(contest.votes_allowed, _MOST_REPEATS) + 2)
    return boxes + [
        MarkBox(mark, f"{label}, mark {n}", group="rare")
        for mark, label in ((WRITE_IN, "Write-in"), *((name, name) for name in groups))
        for n in repeats
    ]


def questions(ballot_set: BallotSet, names: Sequence[str]) -> list[ContestBoxes]:
    """Boxes are sent by number, since a browser may alter a name's spaces and line ends."""
    prefix = f"set-{ballot_set.number}-contest" if ballot_set.shares_areas else "contest"
    return [
        ContestBoxes(f"{prefix}-{number}", contest, _boxes(contest))
        for number, contest in enumerate(ballot_set.contests.values(), 1)
        if contest.name in names
    ]


def _marks_ticked(question: ContestBoxes, ticked: set[tuple[str, int]]) -> Marks:
    contest = question.contest
    boxes = [box for i, box in enumerate(question.boxes) if (question.field, i) in ticked]
    if len(boxes) > 1 and contest.rule.ranked and any(box in _ALONE for box in boxes):
        alone = next(box.label for box in boxes if box in _ALONE)
        raise AuditError(
            f"“{alone}” is ticked in {contest.name}, and so is another box.",
            "Untick whichever is not true.",
        )
    last = max((box.rank for box in boxes), default=0)
    ranks = ([box.mark for box in boxes if box.rank == rank] for rank in range(1, last + 1))
    return tidy_marks(contest, marks_from(ranks))


def marks_sent(asked: Sequence[ContestBoxes]) -> dict[str, Marks]:
    ticked = ticks_sent(asked)
    if _NOT_FOUND in ticked:
        if len(ticked) > 1:
            raise AuditError(
                "“Ballot not found” is ticked, and so are marks.", "Untick whichever is not true."
            )
        return {each.contest.name: (MISSING,) for each in asked}
    return {each.contest.name: _marks_ticked(each, ticked) for each in asked}


def ticks_sent(asked: Sequence[ContestBoxes]) -> set[tuple[str, int]]:
    ticks = {(q.field, i) for q in asked for i in request.form.getlist(q.field, type=int)}
    return ticks | ({_NOT_FOUND} if "not-found" in request.form else set())


def _ticks_showing(question: ContestBoxes, marks: Marks) -> set[tuple[str, int]]:
    """Marks that the boxes cannot show in full are not shown: a part would pass for the whole."""
    left = [(mark, rank) for rank, each in enumerate(ranks_in(marks), 1) for mark in each]
    ticks = set()
    for i, box in enumerate(question.boxes):
        if (box.mark, box.rank) in left:
            left.remove((box.mark, box.rank))
            ticks.add((question.field, i))
    return set() if left else ticks


def ticks_for(asked: Sequence[ContestBoxes], marks: Mapping[str, Read]) -> set[tuple[str, int]]:
    ticks = {_NOT_FOUND} if (MISSING,) in marks.values() else set()
    for each in asked:
        if isinstance(read := marks.get(each.contest.name), tuple):
            ticks |= _ticks_showing(each, read)
    return ticks

"""What a board sees on a ballot, and which votes that makes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated

from msgspec import Meta, Struct

from audit import limits
from audit.contests.contest import NOT_FOUND, OTHER, WRITE_IN, Contest, Votes
from audit.errors import AuditError
from audit.names import listed
from audit.numerals import plural

# The marks in one contest on one ballot, as entered: candidates' names, or one outcome.
# On a ranked ballot NEXT parts the ranks, so ("Ash", NEXT, NEXT, "Cedar") skips the second.
Marks = tuple[str, ...]
_Papers = Annotated[int, Meta(ge=0, le=limits.BALLOTS.most * limits.CANDIDATES.most)]


class BatchCount(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A board's count of one contest in a whole batch. The log holds it as it stands."""

    votes: tuple[tuple[str, _Papers], ...]  # Sorted by name, without those who have none.
    ballots: _Papers  # The board's own count of papers.
    blank: _Papers = 0  # Papers with no valid vote.
    undecided: _Papers = 0
    unused: _Papers = 0  # Votes not used on partly marked papers.
    # Other batches that were found mixed in and are counted here too, by their numbers as units.
    mixed_with: tuple[Annotated[int, Meta(ge=1)], ...] = ()


# What was read in one contest from what was drawn. A batch that was not found, or whose counters
# could not agree, has that outcome as its marks.
Read = Marks | BatchCount

BLANK, OVERVOTE, ABSENT = "blank", "overvote", "absent"
MISSING, UNDECIDED = "not-found", "undecided"
INVALID_WRITE_IN = "invalid-write-in"

NEXT = ">"

OUTCOMES = (BLANK, OVERVOTE, WRITE_IN, INVALID_WRITE_IN, ABSENT, MISSING, UNDECIDED)
_ALONE = frozenset({BLANK, OVERVOTE, ABSENT, MISSING, UNDECIDED})


def ranks_in(marks: Iterable[str]) -> list[Marks]:
    """Return the marks in each rank of a ballot."""
    ranks: list[Marks] = [()]
    for mark in marks:
        if mark == NEXT:
            ranks.append(())
        else:
            ranks[-1] += (mark,)
    return ranks


def marks_from(ranks: Iterable[Iterable[str]]) -> Marks:
    """Return a ballot's marks, given those in each rank. Empty ranks at the end are left off."""
    marks = [mark for rank in ranks for mark in (*sorted(rank), NEXT)]
    while marks and marks[-1] == NEXT:
        marks.pop()
    return tuple(marks)


def tidy_marks(contest: Contest, names: Iterable[str]) -> Marks:
    """Check one ballot's marks, and put them in the one order in which they are logged."""
    marks = tuple(names)
    if not contest.rule.ranked or NEXT not in marks:
        return _tidy_rank(contest, marks)
    limits.CANDIDATES.check(marks.count(NEXT), f"The ranks in {contest.name}")
    if whole := {ABSENT, MISSING, UNDECIDED}.intersection(marks):
        raise AuditError(
            f'"{min(whole)}" is said of a whole ballot, not of one rank.',
            "Enter it alone, or enter the marks.",
        )
    ranks = [_tidy_rank(contest, rank) if rank else () for rank in ranks_in(marks)]
    if not any(ranks):
        raise _nothing_entered(contest)
    return marks_from(() if rank == (BLANK,) else rank for rank in ranks) or (BLANK,)


def _nothing_entered(contest: Contest) -> AuditError:
    return AuditError(f"Nothing is entered for {contest.title}. For no mark, enter {BLANK}.")


def _tidy_rank(contest: Contest, names: Marks) -> Marks:
    marks = tuple(sorted(names))
    for mark in marks:
        if mark not in contest.names and mark not in OUTCOMES:
            raise AuditError(f'"{mark}" is not a choice in {contest.title}.')
    if len(marks) == 1:
        return marks
    if not marks:
        raise _nothing_entered(contest)
    if MISSING in marks:
        raise AuditError(
            f"A ballot that was not found has no marks, but {contest.title} has some.",
            "Enter the marks or not found, whichever is true.",
        )
    if alone := _ALONE.intersection(marks):
        raise AuditError(
            f'"{min(alone)}" cannot go with other marks ({listed(marks)}). '
            "Enter the marks alone: too many are counted as an overvote."
        )
    for mark, times in Counter(marks).items():
        if times > 1 and mark not in {INVALID_WRITE_IN, OTHER, *contest.lumps}:
            raise AuditError(f'"{mark}" is given twice on one ballot. Give each mark once.')
    return marks


def is_overvote(contest: Contest, marks: Marks) -> bool:
    if contest.rule.ranked and NEXT in marks:
        return False  # Whether any of it counts is for the place's rules to say.
    valid = len(marks) - marks.count(INVALID_WRITE_IN)
    return marks == (OVERVOTE,) or valid > contest.votes_allowed


def votes_on(contest: Contest, marks: Marks) -> Votes:
    if marks in ((MISSING,), (UNDECIDED,)):
        return NOT_FOUND
    return contest.rule.vote_on(contest, marks)


def by_votes(contest: Contest, counts: Mapping[Marks, int]) -> Counter[Votes]:
    """Count ballots by their valid votes, in an order that owes nothing to the entries'."""
    votes: Counter[Votes] = Counter()
    for marks, count in sorted(counts.items()):
        votes[votes_on(contest, marks)] += count
    return +votes


def show_marks(marks: Iterable[str] | BatchCount) -> str:
    if not isinstance(marks, BatchCount):
        ranks = ranks_in(marks)
        return NEXT.join(map("+".join, ranks)) if len(ranks) > 1 else " + ".join(ranks[0])
    rest = {BLANK: marks.blank, UNDECIDED: marks.undecided, "unused": marks.unused}
    counts = ", ".join(f"{name} {n:,}" for name, n in (*marks.votes, *rest.items()) if n)
    mixed = ", with the batches that it was mixed with" if marks.mixed_with else ""
    return f"{counts or 'nothing'}, on {plural(marks.ballots, 'paper')}{mixed}"


def show_counts(counts: Mapping[Marks, int]) -> str:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{show_marks(marks)} {count:,}" for marks, count in ranked if count)

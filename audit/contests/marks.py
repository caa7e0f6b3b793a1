"""What a board sees on a ballot, and which votes that makes."""

from collections import Counter
from collections.abc import Iterable, Mapping

from audit.contests.contest import NO_VOTE, NOT_FOUND, OTHER, WRITE_IN, Contest, Votes
from audit.errors import AuditError
from audit.names import fold, listed, pick

# The marks in one contest on one ballot, as entered: candidates' names, or one outcome.
Marks = tuple[str, ...]

BLANK, OVERVOTE, ABSENT = "blank", "overvote", "absent"
MISSING, UNDECIDED = "not-found", "undecided"
INVALID_WRITE_IN = "invalid-write-in"

# Each outcome, with the other words that boards use for it.
OUTCOMES: Mapping[str, tuple[str, ...]] = {
    BLANK: ("undervote", "under-vote", "no vote", "unmarked"),
    OVERVOTE: ("over-vote",),
    WRITE_IN: ("write in", "write-ins", "write_in"),
    INVALID_WRITE_IN: ("invalid write-in",),
    ABSENT: ("not on ballot", "contest not on ballot"),
    MISSING: ("not found", "not_found", "ballot not found"),
    UNDECIDED: (),
}
_ALONE = frozenset({BLANK, OVERVOTE, ABSENT, MISSING, UNDECIDED})


def choices_in(contest: Contest) -> dict[str, tuple[str, ...]]:
    """Return all that may be entered for a contest, each with its other spellings."""
    people = {c.name: (*c.aliases, c.party, c.name.split()[-1]) for c in contest.candidates}
    return people | dict(OUTCOMES)


def parse_marks(contest: Contest, typed: str) -> Marks:
    """Read "Ash", "ash + birch" or "blank"."""
    choices = choices_in(contest)
    known = {fold(word) for name, others in choices.items() for word in (name, *others)}
    parts, names = typed.split("+"), []
    while parts:
        # A name may itself hold a plus sign, so the longest run that is a name comes first.
        runs = range(min(len(parts), 8), 0, -1)
        run = next((n for n in runs if fold("+".join(parts[:n])) in known), 1)
        names.append(pick("+".join(parts[:run]).strip(), choices, f"choice in {contest.name}"))
        parts = parts[run:]
    return tidy_marks(contest, names)


def tidy_marks(contest: Contest, names: Iterable[str]) -> Marks:
    """Check one ballot's marks, and put them in the one order in which they are logged."""
    marks = tuple(sorted(names))
    for mark in marks:
        if mark not in contest.names and mark not in OUTCOMES:
            raise AuditError(f'"{mark}" is not a choice in {contest.name}.')
    if len(marks) == 1:
        return marks
    if not marks:
        raise AuditError(f"Nothing is entered for {contest.name}. For no mark, enter {BLANK}.")
    if MISSING in marks:
        return (MISSING,)
    if alone := _ALONE.intersection(marks):
        raise AuditError(
            f'"{min(alone)}" cannot go with other marks ({listed(marks)}). '
            "Enter the marks alone: too many are counted as an overvote."
        )
    lumps = {candidate.name for candidate in contest.candidates if candidate.lump}
    for mark, times in Counter(marks).items():
        if times > 1 and mark not in {WRITE_IN, INVALID_WRITE_IN, OTHER, *lumps}:
            raise AuditError(f'"{mark}" is given twice on one ballot. Give each mark once.')
    return marks


def is_overvote(contest: Contest, marks: Marks) -> bool:
    valid = len(marks) - marks.count(INVALID_WRITE_IN)
    return marks == (OVERVOTE,) or valid > contest.votes_allowed


def votes_on(contest: Contest, marks: Marks) -> Votes:
    if marks in ((MISSING,), (UNDECIDED,)):
        return NOT_FOUND
    votes = frozenset(marks) - {BLANK, ABSENT, INVALID_WRITE_IN}
    if is_overvote(contest, marks):
        votes = NO_VOTE
    if contest.two_way and contest.names[0] not in votes:
        return frozenset({OTHER})
    return votes


def by_votes(contest: Contest, counts: Mapping[Marks, int]) -> Counter[Votes]:
    """Count ballots by their valid votes, in an order that owes nothing to the entries'."""
    votes: Counter[Votes] = Counter()
    for marks, count in sorted(counts.items()):
        votes[votes_on(contest, marks)] += count
    return +votes


def show_marks(marks: Iterable[str]) -> str:
    return " + ".join(marks)


def show_counts(counts: Mapping[Marks, int]) -> str:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{show_marks(marks)} {count:,}" for marks, count in ranked if count)

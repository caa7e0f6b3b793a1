"""Counts as officials give them: each under a word, or under marks that a form already knows."""

from collections import Counter
from collections.abc import Sequence
from numbers import Integral

from audit.contests.contest import Contest
from audit.contests.marks import Marks, show_marks, tidy_marks
from audit.contests.words import parse_marks
from audit.errors import AuditError

Given = Sequence[tuple[str | Marks, int]]


def marks_given(contest: Contest, given: str | Marks) -> Marks:
    return parse_marks(contest, given) if isinstance(given, str) else tidy_marks(contest, given)


def counts_given(contest: Contest, given: Given) -> Counter[Marks]:
    """Return the counts by marks. One of 0 is kept, to show that the name was not forgotten."""
    counts: Counter[Marks] = Counter()
    for name, count in given:
        marks = marks_given(contest, name)
        if marks in counts:
            raise AuditError(
                f'"{show_marks(marks)}" is counted twice.', "Add the counts up, and give it once."
            )
        counts[marks] = whole_number(count, show_marks(marks))
    if not counts.total():
        raise AuditError(
            "The tally holds no ballots.",
            f"Give a count for {contest.names[0]} and each of the others.",
        )
    return counts


def whole_number(count: object, what: str) -> int:
    """Python's callers may pass anything, and NumPy's integers are welcome."""
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < 0:
        raise AuditError(f"{what}: {count!r} is not a count.", "Give a whole number, 0 or more.")
    return int(count)

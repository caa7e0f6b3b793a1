"""Counts as officials give them: each under a word, or under marks that a form already knows."""

from collections import Counter
from collections.abc import Sequence
from numbers import Integral

from audit.advice import Field
from audit.contests.contest import Contest
from audit.contests.counts import Count
from audit.contests.marks import (
    INVALID_WRITE_IN,
    MISSING,
    NEXT,
    UNDECIDED,
    Marks,
    show_marks,
    tidy_marks,
    votes_on,
)
from audit.contests.unlisted import telling_invalid_votes
from audit.contests.words import means_anything, parse_marks
from audit.errors import AuditError
from audit.ledger.sheet_columns import UNUSED
from audit.names import fold

Given = Sequence[tuple[str | Marks, int]]
_FEW_BALLOTS = 10  # Too few to show a pattern.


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
    _check_none_left_out(contest, counts)
    if contest.rule.ranked:
        _check_whole_rankings(contest, counts)
    return counts


def _check_none_left_out(contest: Contest, counts: Counter[Marks]) -> None:
    if invalid := telling_invalid_votes(contest, counts):
        raise AuditError(
            f"The {invalid:,} invalid write-ins are enough to change who wins {contest.title}.",
            "If they are votes for someone on the ballot paper, set the audit up again with that "
            "candidate. If they really count for nobody, leave them out: a ballot with no other "
            "mark is blank.",
        )


def _check_whole_rankings(contest: Contest, counts: Counter[Marks]) -> None:
    """First choices alone decide nothing, unless one has over half of all the ballots."""
    firsts = [n for marks, n in counts.items() if marks[0] in contest.names]
    has_majority = 2 * max(firsts, default=0) > max(counts.total(), contest.ballots)
    if has_majority or sum(firsts) < _FEW_BALLOTS or any(NEXT in marks for marks in counts):
        return
    example = NEXT.join(contest.names[:2])
    raise AuditError(
        f"{contest.title} is ranked, and these look like first choices alone.",
        f"Count each ranking as a stack of its own, as in {example}. If no ballot has a second "
        f"choice, say so by giving {example} a count of 0.",
    )


def whole_number(count: object, what: str) -> int:
    """Python's callers may pass anything, and NumPy's integers are welcome."""
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < 0:
        raise AuditError(f"{what}: {count!r} is not a count.", "Give a whole number, 0 or more.")
    return int(count)


def _is_unused(contest: Contest, name: str | Marks) -> bool:
    if not isinstance(name, str) or fold(name) not in (UNUSED, "unused"):
        return False
    if fold(name) != UNUSED and means_anything(contest, name):
        raise AuditError(
            f'"{name}" could be a candidate, or the votes that were not used.',
            f'Write the candidate\'s full name, or "{UNUSED}".',
        )
    return True


def count_given(contest: Contest, given: Given, ballots: int | None) -> Count:
    """Return a count of whole stacks. `ballots` includes any entered as not found or undecided."""
    unused = sum(whole_number(n, UNUSED) for name, n in given if _is_unused(contest, name))
    counts = counts_given(contest, [each for each in given if not _is_unused(contest, each[0])])
    lost = counts.pop((MISSING,), 0) + counts.pop((UNDECIDED,), 0)
    several = contest.votes_allowed > 1
    if several and ballots is None:
        raise AuditError(
            "Votes do not say how many ballots were counted.",
            "Give that with ",
            Field.BALLOTS("N"),
            ".",
        )
    if several:
        unused += counts.pop((INVALID_WRITE_IN,), 0)
    elif unused:
        raise AuditError(f"{contest.title} has one vote on a ballot.", "Give unused ones as blank.")
    read = counts.total() if ballots is None else ballots - lost
    if read < (1 if several else counts.total()):
        raise AuditError(
            f"The totals add up to {counts.total() + lost:,}, more than the {read + lost:,} "
            "ballots counted.",
            "Check both.",
        )
    votes = Counter({name: 0 for marks in counts for name in marks if name in contest.names})
    # Blanks alone must not pass for the total of Other, which may have been forgotten.
    forgotten = {name for name in contest.names if name not in votes}
    blank = 0
    for marks, count in counts.items():
        named = votes_on(contest, marks)
        votes.update(contest.rule.totals_from({named - forgotten: count}))
        blank += 0 if named else count
    by_whole_ballots = any(len(marks) > 1 for marks in counts) and counts.total() == read
    if several and by_whole_ballots and not unused:
        unused = (read - blank) * contest.votes_allowed - votes.total()
    return Count(
        votes=dict(votes),
        ballots=read,
        lost=lost,
        blank=blank,
        unused=unused,
        stated=ballots is not None,
    )

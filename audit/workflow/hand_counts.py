"""Starting a full hand count, and entering its totals."""

from collections import Counter

from audit.advice import Field
from audit.contests.contest import WRITE_IN, Contest
from audit.contests.counts import Count
from audit.contests.marks import INVALID_WRITE_IN, MISSING, UNDECIDED, Marks, votes_on
from audit.contests.words import means_anything
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.names import fold
from audit.workflow.audit_file import AuditFile
from audit.workflow.counts import Given, counts_given, whole_number

UNUSED = "unused-votes"  # Votes not used on partly marked ballots. "unused" will mostly do.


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
    """Return a hand count's totals. `ballots` includes any entered as not found or undecided."""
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
        raise AuditError(f"{contest.name} has one vote on a ballot.", "Give unused ones as blank.")
    read = counts.total() if ballots is None else ballots - lost
    if read < (1 if several else counts.total()):
        raise AuditError(
            f"The totals add up to {counts.total() + lost:,}, more than the {read + lost:,} "
            "ballots counted.",
            "Check both.",
        )
    votes = Counter({name: 0 for marks in counts for name in marks if name in contest.names})
    blank = 0
    for marks, count in counts.items():
        named = votes_on(contest, marks)
        # Blanks alone must not pass for the total of Other, which may have been forgotten.
        votes.update({name: count for name in named if name in votes or name == WRITE_IN})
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


def hand_count(
    file: AuditFile,
    totals: Given = (),
    *,
    ballots: int | None = None,
    contest: str | None = None,
    set_name: str | None = None,
    by: str | None = None,
) -> Event:
    """Start the count if it has not started, and enter any totals."""
    if not totals and ballots is not None:
        raise AuditError("There are no totals.", "Give the votes as well as ", Field.BALLOTS, ".")
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name, contest)
        chosen = ballot_set.find_contest(contest)
        if not totals or chosen.name not in ballot_set.hand_counts:
            writer.log(events.StartHandCount(set=ballot_set.number, contest=chosen.name))
        if totals:
            count = count_given(chosen, totals, ballots)
            writer.log(
                events.HandCountTotals(set=ballot_set.number, contest=chosen.name, **vars(count))
            )
        return writer.logged[-1]

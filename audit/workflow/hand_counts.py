"""Starting a full hand count, and entering its totals."""

from collections import Counter
from collections.abc import Sequence

from audit.errors import AuditError
from audit.ledger.events import Data, Event
from audit.ledger.marks import MISSING, UNDECIDED, votes_on
from audit.names import listed
from audit.stats.contest import Contest
from audit.workflow.amounts import parse_counts
from audit.workflow.audit_file import AuditFile


def totals_data(contest: Contest, typed: Sequence[str], ballots: int | None) -> Data:
    """Read a hand count's totals. Ballots not found or undecided are left out of those counted."""
    counts = parse_counts(contest, typed)
    if absent := [name for name in contest.names if not any(name in marks for marks in counts)]:
        raise AuditError(f"Give a total for {listed(absent)} too, even if it is 0.")
    lost = counts.pop((MISSING,), 0) + counts.pop((UNDECIDED,), 0)
    if ballots is None and contest.votes_allowed > 1:
        raise AuditError("Say how many ballots were counted, with --ballots N.")
    if ballots is not None and contest.votes_allowed == 1 and counts.total() > ballots:
        raise AuditError(
            f"The totals add up to {counts.total():,}, more than the {ballots:,} ballots counted. "
            "Check both."
        )
    votes = Counter(dict.fromkeys(contest.names, 0))
    for marks, count in counts.items():
        votes.update(dict.fromkeys(votes_on(contest, marks), count))
    counted = counts.total() if ballots is None else ballots
    if lost:  # Whether or not --ballots included them, they must count against the result.
        counted = min(counted, max(contest.ballots, counted) - lost)
    return {"votes": dict(votes), "ballots": counted}


def hand_count(
    file: AuditFile,
    typed: Sequence[str] = (),
    *,
    ballots: int | None = None,
    contest: str | None = None,
    set_name: str | None = None,
    by: str | None = None,
) -> Event:
    """Start the count if it has not started, and enter any totals."""
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name, contest)
        chosen = ballot_set.find_contest(contest)
        which = {"set": ballot_set.number, "contest": chosen.name}
        if not typed and ballots is not None:
            raise AuditError("--ballots goes with the totals. Give those too, as NAME=VOTES.")
        if not typed or chosen.name not in ballot_set.hand_counts:
            writer.log("hand-count-start", **which)
        if typed:
            writer.log("hand-count", **which, **totals_data(chosen, typed, ballots))
        return writer.audit.events[-1]

"""Starting a full hand count, and entering its totals."""

from collections import Counter
from collections.abc import Sequence

from audit.contests.contest import WRITE_IN, Contest
from audit.contests.marks import MISSING, UNDECIDED, votes_on
from audit.errors import AuditError
from audit.ledger.chain import Data, Event
from audit.ledger.rules.hand_counts import judge
from audit.ledger.state import Audit, HandCount
from audit.readers.amounts import parse_counts
from audit.workflow.audit_file import AuditFile


def totals_data(contest: Contest, typed: Sequence[str], ballots: int | None) -> Data:
    """Read a hand count's totals. `ballots` includes any entered as not found or undecided."""
    counts = parse_counts(contest, typed)
    lost = counts.pop((MISSING,), 0) + counts.pop((UNDECIDED,), 0)
    if ballots is None and contest.votes_allowed > 1:
        raise AuditError("Say how many ballots were counted, with --ballots N.")
    if ballots is not None and lost + counts.total() * (contest.votes_allowed == 1) > ballots:
        raise AuditError(
            f"The totals add up to {counts.total() + lost:,}, more than the {ballots:,} ballots "
            "counted. Check both."
        )
    votes = Counter({name: 0 for marks in counts for name in marks if name in contest.names})
    for marks, count in counts.items():
        named = votes_on(contest, marks)
        # Blanks alone must not pass for the total of Other, which may have been forgotten.
        votes.update({name: count for name in named if name in votes or name == WRITE_IN})
    counted = counts.total() if ballots is None else ballots - lost
    return {"votes": dict(votes), "ballots": counted, "lost": lost, "stated": ballots is not None}


def check_surplus(audit: Audit, event: Event) -> None:
    """A digit too many can make a winner, so a surplus that decides must be stated."""
    count = audit.entries[event.number]
    if isinstance(count, HandCount) and not count.stated:
        contest = count.ballot_set.contests[count.contest]
        outcome = judge(contest, count)
        if outcome.confirmed and count.counted - contest.ballots >= outcome.spare:
            raise AuditError(
                f"The totals add up to {count.counted:,} ballots, but there are "
                f"{contest.ballots:,}, and the difference decides the result. Check them. If "
                "they are right, state the number counted with --ballots N."
            )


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
            event = writer.log("hand-count", **which, **totals_data(chosen, typed, ballots))
            check_surplus(writer.audit, event)
        return writer.audit.events[-1]

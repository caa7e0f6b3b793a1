"""Where readings of the same paper disagree, and the administrator's ruling on a ballot."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from audit.errors import AuditError
from audit.ledger.events import Event
from audit.ledger.marks import UNDECIDED, Marks
from audit.ledger.pulling import Pull
from audit.ledger.room import Paper
from audit.ledger.state import TallyEntry
from audit.workflow.audit_file import AuditFile
from audit.workflow.boards import Share
from audit.workflow.recording import across_contests, log_ballot


class Difference(NamedTuple):
    """`returned`: with the board again. `conflict`: its reading is not what was entered."""

    kind: Literal["returned", "undecided", "conflict"]
    pull: Pull
    paper: Paper


def _corrected(share: Share, draw: int, paper: Paper) -> bool:
    """Whether the ballot was corrected after the board last read it, which settles the matter."""
    audit, entries = share.audit, share.round.ballots[draw].values()
    later = audit.events[paper.readings[-1].number :]
    return any(e.kind == "correction" and audit.entries[e.number] in entries for e in later)


def differences_in(share: Share) -> Iterator[Difference]:
    for pull in share.pulls:
        if pull.draw not in share.desk.papers:
            continue
        paper, stored = share.paper(pull.draw), share.round.marks_on(pull.draw)
        outcome = paper.outcome or {}
        if any(
            (UNDECIDED,) != marks != stored.get(name, marks) for name, marks in outcome.items()
        ) and not _corrected(share, pull.draw, paper):
            yield Difference("conflict", pull, paper)
        elif (UNDECIDED,) in {**outcome, **stored}.values():
            yield Difference("undecided", pull, paper)
        elif pull.draw in share.desk.returned and not share.entered(pull.draw):
            yield Difference("returned", pull, paper)


def tallies_in_doubt(share: Share) -> Iterator[tuple[TallyEntry, Counter[Marks]]]:
    """Yield each tally that has no room for what the board read on screen, with those readings."""
    outcomes = [paper.outcome for paper in share.desk.papers.values() if paper.outcome]
    own = {
        tally.contest: tally
        for tally in share.ballot_set.tallies
        if tally.round is share.round and tally.board == share.board and not tally.voided
    }
    for name, tally in own.items():
        read = Counter(outcome[name] for outcome in outcomes if name in outcome)
        whole = Counter(tally.counts) if share.round.shares else share.round.counts[name]
        if read - whole:
            yield tally, read


def rule_on_ballot(
    file: AuditFile,
    set_name: str,
    draw: int,
    marks: Mapping[str, Marks],
    reason: str,
    *,
    by: str | None = None,
) -> Event:
    """Enter a ballot in the board's place, or correct it if it is entered already."""
    reason = " ".join(reason.split())
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name)
        current = next(each for each in ballot_set.rounds if draw in each.draws)
        if entries := current.ballots.get(draw):
            return writer.log(
                "correction",
                entry=min(entry.number for entry in entries.values()),
                reason=reason,
                marks={name: list(m) for name, m in across_contests(current, marks).items()},
            )
        if not reason:
            raise AuditError("Say why, under Reason: observers will read it.")
        return log_ballot(writer, ballot_set, draw, marks, reason)

"""Where readings of the same paper disagree, and the administrator's ruling on a ballot."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from audit.advice import Field
from audit.contests.marks import UNDECIDED, Read
from audit.errors import AuditError
from audit.findings.conflicts import contests_in_conflict
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.pulling import Pull
from audit.ledger.room import Paper
from audit.workflow.audit_file import AuditFile
from audit.workflow.correcting import check_changes
from audit.workflow.piles import Pile
from audit.workflow.recording import across_contests, log_ballot


class Disagreement(NamedTuple):
    """`returned`: with the board again. `conflict`: its reading is not what was entered."""

    kind: Literal["returned", "undecided", "conflict"]
    pull: Pull
    paper: Paper


def disagreements_in(pile: Pile) -> Iterator[Disagreement]:
    for pull in pile.pulls:
        if pull.draw not in pile.desk.papers:
            continue
        paper, stored = pile.paper(pull.draw), pile.round.marks_on(pull.draw)
        outcome = paper.outcome or {}
        if contests_in_conflict(pile.round, pull.draw, paper):
            yield Disagreement("conflict", pull, paper)
        elif (UNDECIDED,) in {**outcome, **stored}.values():
            yield Disagreement("undecided", pull, paper)
        elif pull.draw in pile.desk.returned and not pile.entered(pull.draw):
            yield Disagreement("returned", pull, paper)


def rule_on_ballot(
    file: AuditFile,
    set_name: str,
    draw: int,
    marks: Mapping[str, Read],
    reason: str,
    *,
    by: str | None = None,
) -> Event:
    """Enter a ballot in the board's place, or correct it if it is entered already."""
    reason = " ".join(reason.split())
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name)
        current = ballot_set.round_of(draw)
        if current and (entries := current.ballots.get(draw)):
            entry = min(entries.values(), key=lambda entry: entry.number)
            marks = across_contests(current, marks, entry.board)
            data = events.Correction(entry=entry.number, reason=reason, marks=marks)
            check_changes(entry, data)
            return writer.log(data)
        if not reason:
            raise AuditError(
                "No reason is given.", "Say why, with ", Field.REASON, ": observers will read it."
            )
        return log_ballot(writer, ballot_set, draw, marks, reason)

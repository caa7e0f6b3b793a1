"""Where readings of the same paper disagree, and the administrator's ruling on a ballot."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from audit.contests.marks import UNDECIDED, Read
from audit.errors import AuditError
from audit.findings.conflicts import contests_in_conflict
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.pulling import Pull
from audit.ledger.room import Paper
from audit.ledger.rounds import Round
from audit.ledger.rules.correcting import no_reason
from audit.ledger.state import BallotSet
from audit.workflow.areas import SetDraw
from audit.workflow.audit_file import AuditFile, View, Writer
from audit.workflow.board_lists import marks_in, read_together
from audit.workflow.correcting import check_changes
from audit.workflow.piles import Pile
from audit.workflow.recording import across_contests, check_found_in_all, log_ballot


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


def twins_of(view: View, ballot_set: BallotSet, read: Round, draw: int) -> list[SetDraw]:
    """Return other sets' draws of the same ballot, in the rounds that were read with this one."""
    pull = view.pulls(ballot_set, read).get(draw)
    if pull is None or not pull.area:
        return []
    return [
        SetDraw(other, current, twin)
        for other in view.audit.sets_in(view.audit.areas[pull.area])
        for current in other.rounds
        if other is not ballot_set
        and read_together(read, current)
        and (twin := view.by_place(other, current).get((pull.area, pull.in_area)))
        and twin.position == pull.position
    ]


def _rule(
    writer: Writer, ballot_set: BallotSet, draw: int, marks: Mapping[str, Read], reason: str
) -> AuditError | None:
    """Log one set's part of a ruling. If that would change nothing, return the refusal."""
    current = ballot_set.round_of(draw)
    if current and (entries := current.ballots.get(draw)):
        entry = min(entries.values(), key=lambda entry: entry.number)
        marks = across_contests(current, marks, entry.board)
        data = events.Correction(entry=entry.number, reason=reason, marks=marks)
        try:
            check_changes(entry, data)
        except AuditError as unchanged:
            return unchanged
        writer.log(data)
    elif reason:
        log_ballot(writer, ballot_set, draw, marks, reason)
    else:
        raise no_reason()
    return None


def rule_on_ballot(
    file: AuditFile,
    set_name: str,
    draw: int,
    marks: Mapping[str, Read],
    reason: str,
    *,
    by: str | None = None,
) -> Event:
    """Enter a ballot in the board's place, or correct it, for every set that drew it."""
    reason = " ".join(reason.split())
    check_found_in_all(marks)
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name)
        read = ballot_set.round_of(draw)
        twins = twins_of(writer, ballot_set, read, draw) if read else []
        parts = [(ballot_set, draw, marks)]
        if read and twins:
            parts = [(ballot_set, draw, marks_in(read, marks))]
            parts += [(t.ballot_set, t.pull.draw, marks_in(t.round, marks)) for t in twins]
        # A set whose board gave a tally has no part in it.
        refusals = [_rule(writer, each, number, own, reason) for each, number, own in parts if own]
        if not writer.logged:
            raise next(filter(None, refusals), AuditError(f"Nothing is entered for draw {draw}."))
        return writer.logged[0]

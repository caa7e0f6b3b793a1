"""Starting a full hand count, and entering its totals."""

from audit.advice import Field
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.workflow.audit_file import AuditFile
from audit.workflow.counts import Given, count_given


def hand_count(
    file: AuditFile,
    totals: Given = (),
    *,
    ballots: int | None = None,
    contest: str | None = None,
    set_name: str | None = None,
    area: str | None = None,
    by: str | None = None,
) -> Event:
    """Start the count if it has not started, and enter any totals."""
    if not totals and ballots is not None:
        raise AuditError("There are no totals.", "Give the votes as well as ", Field.BALLOTS, ".")
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name, contest, area)
        chosen = ballot_set.find_contest(contest)
        if not totals or chosen.name not in ballot_set.hand_counts:
            writer.log(events.StartHandCount(set=ballot_set.number, contest=chosen.name))
        if totals:
            count = count_given(chosen, totals, ballots)
            part = writer.audit.find_area(area).name if area else None
            part = (
                None if list(ballot_set.areas) == [part] else part
            )  # A ward's count is the whole.
            writer.log(
                events.HandCountTotals(
                    set=ballot_set.number, contest=chosen.name, area=part, **vars(count)
                )
            )
        return writer.logged[-1]

"""What observers may see while the audit is still going on."""

from contextlib import AbstractContextManager

from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.state import Audit
from audit.workflow.audit_file import AuditFile, View

_WITH_MARKS = (events.MemberReading, events.Ballot, events.Tally)
_STEPS = (
    *(events.OpenSetUp, events.SetUp, events.OpenRound, events.Seed, events.Cancel),
    *(events.StartHandCount, events.HandCountTotals),
)
_STEPS_ONCE_PUBLIC = (events.SignedOff, events.Change, events.Records, events.OfDraw)


def public_length(audit: Audit) -> int:
    """Return how much of the log gives away no mark of a round that has yet to close.

    The chain allows no gaps, so all that follows the first such mark waits with it. A round that
    a void reopens stays public, so what observers have once seen is never taken back.
    """
    unclosed = {
        (each.number, each.open_round.number): each.open_round.opening.number
        for each in audit.sets
        if each.open_round and not each.open_round.ever_closed
    }
    for event in audit.events[min(unclosed.values(), default=len(audit.events)) :]:
        if isinstance(event.data, _WITH_MARKS) and (event.data.set, event.data.round) in unclosed:
            return event.number - 1
    return len(audit.events)


def public_steps(audit: Audit) -> list[Event]:
    """Return the steps whose fingerprints observers note."""
    end = public_length(audit)
    return [
        event
        for event in audit.events
        if isinstance(event.data, _STEPS)
        or (isinstance(event.data, _STEPS_ONCE_PUBLIC) and event.number <= end)
    ]


def public_view(file: AuditFile) -> AbstractContextManager[View]:
    """Return the audit as far as it is public. The observers' page and evidence both show this."""
    return file.snapshot(public_length)

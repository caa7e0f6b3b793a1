"""What observers may see while the audit is still going on."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from audit.ledger import events
from audit.ledger.chain import Event, placeholder
from audit.ledger.rules.withholding import unclosed_rounds
from audit.ledger.state import Audit
from audit.workflow.audit_file import AuditFile, View

# A signature gives away no mark, but cannot be checked without the readings that it is for.
_WITH_MARKS = (
    *(events.MemberReading, events.Ballot, events.Tally),
    *(events.Signature, events.SignedOff),
)
_STEPS = (
    *(events.OpenSetUp, events.SetUp, events.OpenRound, events.Seed, events.Cancel),
    *(events.SetUpMajority, *events.MAJORITY_ROUND_STEPS),
    *(events.StartHandCount, events.HandCountTotals),
    *(events.SignedOff, events.Change, events.RevealRecords, events.OfDraw),
)


def _secret_in(audit: Audit) -> Callable[[Event], bool]:
    """Return the test of whether an entry gives away a mark of a round that has never closed."""
    unclosed = unclosed_rounds(audit)

    def is_secret(event: Event) -> bool:
        data = event.data
        while isinstance(data, events.Change):
            data = audit.events[data.entry - 1].data
        return isinstance(data, _WITH_MARKS) and (data.set, data.round) in unclosed

    return is_secret


def public_length(audit: Audit) -> int:
    """Return the number of the last public entry. The public log changes only when this does."""
    is_secret = _secret_in(audit)
    return next(event.number for event in reversed(audit.events) if not is_secret(event))


def public_log(audit: Audit) -> list[Event]:
    """Return the log up to its last public entry, with a placeholder for each withheld one."""
    is_secret = _secret_in(audit)
    return [
        placeholder(event.number, event.hash) if is_secret(event) else event
        for event in audit.events[: public_length(audit)]
    ]


def public_steps(public: Audit) -> list[Event]:
    """Return the steps whose fingerprints observers note."""
    is_secret = _secret_in(public)
    steps = (event for event in public.events if isinstance(event.data, _STEPS))
    return [event for event in steps if not is_secret(event)]


def public_view(file: AuditFile) -> AbstractContextManager[View]:
    """Return the audit as far as it is public. The observers' page and evidence both show this."""
    return file.snapshot(public_log)

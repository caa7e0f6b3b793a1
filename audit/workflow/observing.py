"""What observers may see while the audit is still going on."""

from audit.evidence.writing import evidence_files
from audit.ledger.chain import Event
from audit.ledger.redrawing import redraw
from audit.ledger.replay import replay
from audit.ledger.state import Audit
from audit.storage import records
from audit.workflow.audit_file import AuditFile

_WITH_MARKS = ("reading", "ballot", "tally")
_STEPS = ("set-up", "round", "seed", "cancel", "hand-count-start", "hand-count")


def public_length(audit: Audit) -> int:
    """Return how much of the log gives away no mark of a round that is still open.

    The chain allows no gaps, so all that follows the first such mark waits with it.
    """
    rounds = {each.number: each.open_round for each in audit.sets if each.open_round}
    start = min((each.opening.number for each in rounds.values()), default=len(audit.events))
    for event in audit.events[start:]:
        current = rounds.get(event.data["set"]) if event.kind in _WITH_MARKS else None
        if current and current.number == event.data["round"]:
            return event.number - 1
    return len(audit.events)


def public_steps(audit: Audit) -> list[Event]:
    """Return the steps whose fingerprints observers note."""
    end = public_length(audit)
    return [
        event
        for event in audit.events
        if event.kind in _STEPS
        or (event.kind in ("sign-off", "correction", "void") and event.number <= end)
    ]


def public_evidence(file: AuditFile) -> dict[str, bytes]:
    """Return the evidence as it stood before any open round's first mark. It verifies."""
    with file.reading() as view:
        events = view.audit.events[: public_length(view.audit)]
        batches = records.read_batches(view.connection)
        inputs = records.read_inputs(view.connection)
    # A copy of its own, so that no board waits while it is written out.
    audit = Audit()
    replay(audit, events)
    batches = {each.number: batches[each.number] for each in audit.sets}
    return evidence_files(audit, redraw(audit, batches), batches, inputs)

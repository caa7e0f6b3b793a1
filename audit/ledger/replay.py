"""Applying events. Writing, opening and verifying an audit all pass through these same rules."""

from collections.abc import Callable, Iterable, Mapping

from audit.errors import AuditError, Mismatch
from audit.ledger.chain import Event
from audit.ledger.rules import correcting, drawing, hand_counts, recording, setting_up
from audit.ledger.rules import room as room_rules
from audit.ledger.state import Audit

# Each rule checks all that it must before it changes anything, so a refusal leaves no trace.
RULES: Mapping[str, Callable[[Audit, Event], None]] = {
    "set-up": setting_up.set_up,
    "round": drawing.open_round,
    "seed": drawing.seed_round,
    "boards": drawing.share_out,
    "cancel": drawing.cancel_round,
    "tally": recording.record_tally,
    "ballot": recording.record_ballot,
    "correction": correcting.correct,
    "void": correcting.void,
    "hand-count-start": hand_counts.start_hand_count,
    "hand-count": hand_counts.enter_hand_count,
    **room_rules.RULES,
}
# What data of the wrong shape raises.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


def apply(audit: Audit, event: Event) -> None:
    RULES[event.kind](audit, event)
    audit.events.append(event)


def replay(audit: Audit, events: Iterable[Event]) -> None:
    """Apply events from a file, trusting none of them."""
    try:
        for event in events:
            if event.number != len(audit.events) + 1:
                raise AuditError("Entries are numbered in order, from 1.")
            apply(audit, event)
    except Mismatch:
        raise
    except (AuditError, *MALFORMED) as error:
        cause = f"breaks a rule. {error}" if isinstance(error, AuditError) else "is malformed."
        raise Mismatch(f"Entry {len(audit.events) + 1} of the log {cause}") from error

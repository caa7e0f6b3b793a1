"""Applying events. Writing, opening and verifying an audit all pass through these same rules."""

from collections.abc import Callable, Iterable, Mapping

from audit.errors import AuditError, Mismatch
from audit.ledger import correcting, drawing, hand_counts, recording, room, setting_up
from audit.ledger.events import Event, Link, opened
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
    **room.RULES,
}
# What data of the wrong shape raises.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


def apply(audit: Audit, event: Event) -> None:
    RULES[event.kind](audit, event)
    audit.events.append(event)


def replay(audit: Audit, links: Iterable[Link]) -> None:
    """Apply stored events, trusting none of them."""
    for link in links:
        number = len(audit.events) + 1
        if link.number != number:
            raise Mismatch(f"Entry {number} of the log is missing or out of place.")
        try:
            apply(audit, opened(link, audit.head))
        except Mismatch:
            raise
        except AuditError as error:
            raise Mismatch(f"Entry {number} of the log breaks a rule. {error}") from error
        except MALFORMED as error:
            raise Mismatch(f"Entry {number} of the log is not a well-formed event.") from error

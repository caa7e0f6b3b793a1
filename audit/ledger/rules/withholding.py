"""The rules of a public copy of the log, which lacks the marks of rounds that never closed."""

from audit.errors import AuditError, Mismatch
from audit.ledger.chain import Event
from audit.ledger.events import Withheld
from audit.ledger.state import Audit


def unclosed_rounds(audit: Audit) -> dict[tuple[int, int], int]:
    """Return the entry that opened each round that has never closed, by set and round.

    A round that a void reopens stays public, so what observers have once seen is never taken back.
    """
    return {
        (each.number, each.open_round.number): each.open_round.opening.number
        for each in audit.sets
        if each.open_round and not each.open_round.ever_closed
    }


def withhold(audit: Audit, event: Event, data: Withheld) -> None:
    if not audit.sets:
        raise AuditError("Nothing is withheld before the set-up.")
    audit.withheld.append(event.number)


def check_withheld(audit: Audit) -> None:
    """Refuse a whole log's gaps, unless a round that is still being read could explain them."""
    if not audit.withheld:
        return
    first = audit.withheld[0]
    if not any(opening < first for opening in unclosed_rounds(audit).values()):
        raise Mismatch(
            f"Entry {first} of the log is withheld, but every round that was open then has closed. "
            "It could hide a correction.",
            "Ask the officials for the whole evidence.",
        )
    if audit.withheld[-1] == len(audit.events):
        raise Mismatch("The log ends with a withheld entry, so its fingerprint cannot be checked.")

"""What must be said of a copy of the log that has gaps."""

from audit.ledger.state import Audit
from audit.numerals import plural


def provisional(audit: Audit) -> list[str]:
    """Return what stands beside every verdict of such a copy."""
    if not audit.withheld:
        return []
    return ["This verdict is not final: it comes from a copy of the log with entries withheld."]


def withheld_note(audit: Audit) -> str:
    entries = plural(len(audit.withheld), "entry", "entries")
    return (
        f"This copy of the log withholds {entries}, while boards are still reading. A withheld "
        "entry could be a correction, so no verdict here is final. Note the last fingerprint, and "
        "check it against the final evidence, which withholds nothing."
    )

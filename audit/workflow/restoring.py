"""Loading an audit file into an empty database, or into a new file."""

from pathlib import Path

from audit.advice import Field
from audit.errors import AuditError
from audit.ledger.state import Audit
from audit.storage.locations import Location, store_at
from audit.workflow.verifying import verify_file


def restore(backup: Path, target: Location) -> Audit:
    """Return the audit as the target then holds it. The backup is only read."""
    if target.exists():
        raise AuditError(
            f"{target} is in use, and is never overwritten.",
            *("Name an empty database or a new file with ", Field.DB, "."),
        )
    if not backup.is_file():
        raise AuditError(f"There is no audit file at {backup}.", "Check the backup's name.")
    held = verify_file(backup).audit
    store_at(target).create_from(store_at(backup))
    return verify_file(target, [held.head]).audit

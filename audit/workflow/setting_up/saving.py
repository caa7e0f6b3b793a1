"""Freezing a set-up: in a new audit file, or as a further set of ballots in one."""

from pathlib import Path

from msgspec import structs

from audit.advice import Action, Field
from audit.errors import AuditError
from audit.ledger.state import Audit, BallotSet
from audit.storage.locations import Location, store_at
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.setting_up.drafting import Draft
from audit.workflow.setting_up.second_try import check_first_try


def check_new(path: Location) -> None:
    if path.exists():
        taken = "already exists" if isinstance(path, Path) else "is not empty"
        raise AuditError(
            f"{path} {taken}, and is never overwritten.",
            "Name a new file or database with ",
            Field.DB,
            ", or use ",
            Action.ADD,
            " to bring further ballots into that audit.",
        )


def start_audit(path: Location, draft: Draft, by: str | None = None) -> AuditFile:
    check_new(path)
    with store_at(path).creating() as transaction:
        writer = Writer(Audit(), transaction, by, {})
        save(writer, draft)
        writer.save()
    return AuditFile(path)


def add_ballots(file: AuditFile, draft: Draft, by: str | None = None) -> BallotSet:
    with file.writing(by) as writer:
        writer.audit.check_frozen()
        # Someone else may have added the same contest since this draft was checked.
        for each in draft.sets:
            check_first_try(writer.audit, each.read, each.data)
        return save(writer, draft)


def save(writer: Writer, draft: Draft) -> BallotSet:
    """Log every set of the draft, and return the first."""
    earlier = len(writer.audit.sets)
    for number, each in enumerate(draft.sets, earlier + 1):
        writer.log(structs.replace(each.data, set=number))
        writer.transaction.add_batches(number, each.batches, each.data.batches_sha256)
        for blob in each.blobs.values():
            writer.transaction.add_blob(blob)
    if draft.majority:
        writer.log(draft.majority)
    writer.transaction.add_inputs(draft.inputs)
    return writer.audit.sets[earlier]

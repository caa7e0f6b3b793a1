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
        _save(writer, draft)
        writer.save()
    return AuditFile(path)


def add_ballots(file: AuditFile, draft: Draft, by: str | None = None) -> BallotSet:
    with file.writing(by) as writer:
        # Someone else may have added the same contest since this draft was checked.
        check_first_try(writer.audit, draft.read, draft.data)
        return _save(writer, draft)


def _save(writer: Writer, draft: Draft) -> BallotSet:
    number = len(writer.audit.sets) + 1
    writer.log(structs.replace(draft.data, set=number))
    writer.transaction.add_batches(number, draft.batches, draft.data.batches_sha256)
    writer.transaction.add_inputs(draft.inputs)
    for blob in draft.blobs.values():
        writer.transaction.add_blob(blob)
    return writer.audit.sets[-1]

"""What the administrator does about a difference: note its cause, or have it read again."""

from collections.abc import Mapping, Sequence

from audit.contests.marks import Read
from audit.ledger import events
from audit.ledger.chain import Event
from audit.names import listed
from audit.workflow.audit_file import AuditFile
from audit.workflow.recording import across_contests


def note_cause(
    file: AuditFile, draw: int, cause: str, *, set_name: str | None = None, by: str | None = None
) -> Event:
    with file.writing(by) as writer:
        number = writer.audit.find_set(set_name).number
        return writer.log(events.Cause(set=number, draw=draw, cause=" ".join(cause.split())))


def order_second_reading(
    file: AuditFile, draw: int, *, set_name: str | None = None, by: str | None = None
) -> Event:
    with file.writing(by) as writer:
        return writer.log(events.ReadAgain(set=writer.audit.find_set(set_name).number, draw=draw))


def enter_second_reading(
    file: AuditFile,
    draw: int,
    marks: Mapping[str, Read],
    readers: Sequence[str],
    *,
    set_name: str | None = None,
) -> Event:
    """Enter what new readers saw. It stands, and where it differs it is a correction."""
    names = tuple(" ".join(name.split()) for name in readers)
    with file.writing(listed(names)) as writer:
        ballot_set = writer.audit.find_set(set_name)
        if read := ballot_set.round_of(draw):
            marks = across_contests(read, marks)
        return writer.log(
            events.SecondRead(set=ballot_set.number, draw=draw, marks=dict(marks), readers=names)
        )

"""The rules of the audit room: who reads for a board, what each saw, and signing for it."""

from audit.contests.marks import MISSING, UNDECIDED
from audit.errors import AuditError
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry
from audit.ledger.events import (
    AtBoard,
    ByMember,
    Member,
    MemberReading,
    Setting,
    Signature,
    SignedOff,
)
from audit.ledger.room import BoardDesk, MemberMarks, Paper, SignOff
from audit.ledger.rounds import Round
from audit.ledger.rules.finding import set_of
from audit.ledger.rules.recording import (
    check_found_or_not,
    check_is_pulled,
    marks_from,
    round_to_fill,
)
from audit.ledger.state import Audit
from audit.names import fold

LONGEST_NAME = 80
LONGEST_NOTE = 500


def _key(data: AtBoard) -> tuple[int, int, int]:
    return data.set, data.round, data.board


def _seat(audit: Audit, data: ByMember) -> tuple[Round, BoardDesk, int]:
    """Return the open round, the board's desk and the member that an event names."""
    current = round_to_fill(set_of(audit, data), data)
    if current.seed is None:
        raise AuditError("A board reads on screen only from a pull list. Roll the dice first.")
    return current, audit.room.desk(*_key(data)), data.member


def change_setting(audit: Audit, event: Event, data: Setting) -> None:
    if not (audit.sets or audit.preparation):
        raise AuditError("A log begins with a set-up.")
    setattr(audit.room, data.setting, data.on)


def seat_member(audit: Audit, event: Event, data: Member) -> None:
    _, desk, member = _seat(audit, data)
    name = data.name
    if not 0 < len(name.strip()) <= LONGEST_NAME:
        raise AuditError(f"Give your name, in at most {LONGEST_NAME} letters.")
    if any(fold(name) == fold(other) for seat, other in desk.names.items() if seat != member):
        raise AuditError("The other member has that name. Give your own, in full.")
    desk.names[member] = name
    desk.signed.discard(member)
    audit.room.desks[_key(data)] = desk


def add_reading(audit: Audit, event: Event, data: MemberReading) -> None:
    current, desk, member = _seat(audit, data)
    draw, note = data.draw, data.note
    if member not in desk.names:
        raise AuditError("A member gives their name before reading a ballot.")
    check_is_pulled(current, draw)
    if len(note.strip()) > LONGEST_NOTE:
        raise AuditError(f"The note is too long. Keep it to {LONGEST_NOTE} letters.")
    marks = marks_from(set_of(audit, data), current, data.marks)
    check_found_or_not(current, marks)
    if not marks.keys() >= set(current.awaited):
        raise AuditError("A reading covers every contest of its round.")
    desk.readers = audit.room.readers_at(desk)
    paper = desk.papers.setdefault(draw, Paper())
    if paper.signed and audit.format > 1:  # It was voided, and is read as if for the first time.
        paper.differences, paper.differing = 0, ()
    awaited = {name: marks[name] for name in current.awaited}
    paper.add(MemberMarks(event.number, member, awaited, note), desk.readers)
    if paper.differing and paper.outcome is None:
        desk.returned.add(draw)
    else:
        desk.returned.discard(draw)
    desk.read_by[member, desk.names[member]] = None
    desk.latest = event.number
    desk.signed.clear()
    current.touched = True


def sign(audit: Audit, event: Event, data: Signature) -> None:
    _, desk, member = _seat(audit, data)
    if member not in desk.unsigned:
        raise AuditError("That member has nothing to sign for.")
    desk.signed.add(member)
    desk.last_signature = event.number


def _check_as_read(paper: Paper, entry: BallotEntry) -> None:
    for name, marks in entry.marks.items():
        as_lost = paper.not_found and marks in ((MISSING,), (UNDECIDED,))
        if not as_lost and marks != (paper.outcome or {}).get(name):
            raise AuditError(f"Entry {entry.number} is not what the board read.")


def sign_off(audit: Audit, event: Event, data: SignedOff) -> None:
    """This follows the board's entries, so that its fingerprint vouches for them."""
    set_number, round_number, board = key = _key(data)
    rounds, desk = set_of(audit, data).rounds, audit.room.desk(*key)
    members = list(data.members)
    if not rounds or rounds[-1].number != round_number or not desk.read_by or desk.unsigned:
        raise AuditError("A board signs off its round once all who read for it have signed.")
    last = rounds[-1]
    if members != desk.signers and not (audit.format == 1 and members == _names_used(desk)):
        raise AuditError("A sign-off names the members who read for the board.")
    if any(last.entered_by(name, board) != last.pile(board) for name in last.awaited):
        raise AuditError(
            f"Part of board {board}'s share is being entered by tally, and is not complete. "
            "Ask the administrator to finish or void that tally."
        )
    for number in range(desk.last_signature + 1, event.number):
        if isinstance(entry := audit.entries.get(number), BallotEntry):
            _check_as_read(desk.papers.get(entry.draw, Paper()), entry)
    for paper in desk.papers.values():
        paper.signed = True
    desk.read_by, desk.signed, desk.returned = {}, set(), set()
    audit.room.sign_offs.append(
        SignOff(
            set=set_number, round=round_number, board=board, members=tuple(members), at=event.at
        )
    )


def _names_used(desk: BoardDesk) -> list[str]:
    """A sign-off of format 1 lists every name under which a ballot was read."""
    return list(dict.fromkeys(name for _, name in sorted(desk.read_by)))

"""The hash chain that binds each event to all before it. See docs/evidence-format.md."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from sys import intern
from typing import NamedTuple

import msgspec

from audit.contests.marks import Read
from audit.errors import AuditError, Mismatch
from audit.ledger.events import KINDS, Ballot, Data, MemberReading, Withheld

START = "0" * 64  # What the first event is chained to.
# 128 bits: with 64, a cheat could prepare two logs that share a fingerprint on a laptop.
FINGERPRINT_DIGITS = 32

# An event as it is stored: number, at, by, kind, its data as canonical text, and its hash.
Link = tuple[int, str, str, str, str, str]


class Event(NamedTuple):
    number: int  # From 1.
    at: str  # UTC, ISO 8601.
    by: str
    data: Data
    text: str  # The data as it was logged. The hash is over this, so no new field can change it.
    hash: str

    @property
    def kind(self) -> str:
        return self.data.kind


class _Line(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    at: str
    by: str
    data: msgspec.Raw
    kind: str
    number: int
    previous: str


_SORTED = msgspec.json.Encoder(order="sorted")
_IN_ORDER = msgspec.json.Encoder()  # For a line, whose keys are already sorted.
_LINES = msgspec.json.Decoder(_Line)
_DECODERS = {kind: msgspec.json.Decoder(shape) for kind, shape in KINDS.items()}
_PLACEHOLDER = re.compile(rb'\{"hash":"([0-9a-f]{64})","number":([1-9][0-9]{0,15})\}')
_WITHHELD = Withheld()
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def canonical(value: object) -> bytes:
    """Return the one way to write a value: JSON in UTF-8, with sorted keys and no spaces."""
    try:
        return _SORTED.encode(value)
    except (TypeError, UnicodeError) as error:
        raise _not_logged(error) from error


def _not_logged(error: Exception) -> AuditError:
    return AuditError(f"That cannot be logged ({error}).", "Check the names and counts.")


def _line(number: int, at: str, by: str, kind: str, text: str, previous: str) -> bytes:
    return _IN_ORDER.encode(_Line(at, by, msgspec.Raw(text), kind, number, previous))


def placeholder(number: int, digest: str) -> Event:
    """Return what stands for a withheld entry. The next entry is chained to its hash."""
    return Event(number, "", "", _WITHHELD, "", digest)


def lines_of(events: Iterable[Event]) -> Iterator[bytes]:
    """Yield each event's canonical form: what is hashed, and what the exported log holds."""
    previous = START
    for event in events:
        if isinstance(event.data, Withheld):
            yield canonical({"hash": event.hash, "number": event.number})
        else:
            yield _line(event.number, event.at, event.by, event.kind, event.text, previous)
        previous = event.hash


def chained(number: int, at: str, by: str, data: Data, previous: str) -> Event:
    """Return a new event. Its data is read back from its text, as every later reader will do."""
    text = canonical(data).decode()
    try:
        read_back = _DECODERS[data.kind].decode(text)
        digest = sha256(_line(number, at, by, data.kind, text, previous)).hexdigest()
    except (msgspec.ValidationError, UnicodeError) as error:
        raise _not_logged(error) from error
    return _compact(number, at, by, read_back, text, digest)


def link_of(event: Event) -> Link:
    return event.number, event.at, event.by, event.kind, event.text, event.hash


@lru_cache(maxsize=4096)
def shared_marks(*marks: tuple[str, Read]) -> dict[str, Read]:
    """Most ballots of a long log are marked alike, and one copy of their marks serves them all.

    So what this returns is never changed.
    """
    return dict(marks)


def _event(number: int, at: str, by: str, kind: str, text: str, digest: str) -> Event:
    if kind not in _DECODERS:
        raise Mismatch(f"Entry {number} of the log is of no known kind.")
    try:
        data = _DECODERS[kind].decode(text)
    except _UNREADABLE as error:
        raise Mismatch(f"Entry {number} of the log is malformed: {error}.") from error
    return _compact(number, at, by, data, text, digest)


def _compact(number: int, at: str, by: str, data: Data, text: str, digest: str) -> Event:
    if isinstance(data, Ballot | MemberReading):
        data.marks = shared_marks(*data.marks.items())
    return Event(number, intern(at), intern(by), data, text, digest)


def from_links(links: Iterable[Link], previous: str) -> Iterator[Event]:
    """Yield stored events, each once it is shown to follow the last unchanged."""
    for number, at, by, kind, text, digest in links:
        if sha256(_line(number, at, by, kind, text, previous)).hexdigest() != digest:
            raise Mismatch(
                f"Entry {number} of the log does not match its fingerprint: it was changed, "
                "or the one before it was removed."
            )
        previous = digest
        yield _event(number, at, by, kind, text, digest)


def from_lines(lines: Iterable[bytes]) -> Iterator[Event]:
    """Yield exported events, each once it is shown to follow the last unchanged."""
    previous = START
    for number, line in enumerate(lines, 1):
        if withheld := _PLACEHOLDER.fullmatch(line):
            previous = withheld[1].decode()
            yield placeholder(int(withheld[2]), previous)
            continue
        try:
            fields = _LINES.decode(line)
            # Only the canonical form will do, or two verifiers could read one line differently.
            text = canonical(msgspec.json.decode(fields.data)).decode()
        except _UNREADABLE as error:
            raise Mismatch(f"Line {number} of the log is malformed: {error}.") from error
        if line != _line(number, fields.at, fields.by, fields.kind, text, previous):
            raise Mismatch(
                f"Line {number} of the log does not follow from the line before it: one of the "
                "two was changed or moved, or a line was dropped or added."
            )
        previous = sha256(line).hexdigest()
        yield _event(number, fields.at, fields.by, fields.kind, text, previous)


def fingerprint(digest: str) -> str:
    """Return the start of a hash in groups, to read aloud."""
    return " ".join(digest[i : i + 4] for i in range(0, FINGERPRINT_DIGITS, 4))


def parse_fingerprint(typed: str) -> str:
    digits = re.sub(r"[\s-]", "", typed).lower()
    if not re.fullmatch(f"[0-9a-f]{{{FINGERPRINT_DIGITS},64}}", digits):
        raise AuditError(
            f'"{typed}" is not a fingerprint.', "Give all eight groups of four, in quotes."
        )
    return digits

"""Events, and the hash chain that binds each to all before it. See docs/evidence-format.md."""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from sys import intern
from typing import Any, NamedTuple

import orjson

from audit.errors import AuditError, Mismatch

Data = dict[str, Any]
START = "0" * 64  # What the first event is chained to.
# 128 bits: with 64, a cheat could prepare two logs that share a fingerprint on a laptop.
FINGERPRINT_DIGITS = 32


def canonical(value: object) -> bytes:
    """Return the one way to write a value: JSON in UTF-8, with sorted keys and no spaces."""
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except TypeError as error:
        raise AuditError(f"That cannot be logged ({error}). Check the names and counts.") from error


# An event as it is stored: the fields of an Event, with its data as canonical text.
Link = tuple[int, str, str, str, str, str]


class Event(NamedTuple):
    number: int  # From 1.
    at: str  # UTC, ISO 8601.
    by: str
    kind: str
    data: Data
    hash: str


def line_of(number: int, at: str, by: str, kind: str, data: object, previous: str) -> bytes:
    """Return an event's canonical form: what is hashed, and what the exported log holds."""
    return canonical(
        {"at": at, "by": by, "data": data, "kind": kind, "number": number, "previous": previous}
    )


def chained(number: int, at: str, by: str, kind: str, data: Data, previous: str) -> Event:
    digest = sha256(line_of(number, at, by, kind, data, previous)).hexdigest()
    return Event(number, at, by, kind, data, digest)


def link_of(event: Event) -> Link:
    return event.number, event.at, event.by, event.kind, canonical(event.data).decode(), event.hash


def from_links(links: Iterable[Link], previous: str) -> Iterator[Event]:
    """Yield stored events, each once it is shown to follow the last unchanged."""
    for number, at, by, kind, text, digest in links:
        if (
            sha256(line_of(number, at, by, kind, orjson.Fragment(text), previous)).hexdigest()
            != digest
        ):
            raise Mismatch(
                f"Entry {number} of the log does not match its fingerprint: it was changed, "
                "or the one before it was removed."
            )
        previous = digest
        yield Event(number, intern(at), intern(by), intern(kind), orjson.loads(text), digest)


def from_lines(lines: Iterable[bytes]) -> Iterator[Event]:
    """Yield exported events, each once it is shown to follow the last unchanged."""
    previous = START
    for number, line in enumerate(lines, 1):
        fields = orjson.loads(line)
        at, by, kind = intern(fields["at"]), intern(fields["by"]), intern(fields["kind"])
        if line != line_of(number, at, by, kind, fields["data"], previous):
            raise Mismatch(
                f"Line {number} of the log does not follow from the line before it: one of the "
                "two was changed or moved, or a line was dropped or added."
            )
        previous = sha256(line).hexdigest()
        yield Event(number, at, by, kind, fields["data"], previous)


def fingerprint(digest: str) -> str:
    """Return the start of a hash in groups, to read aloud."""
    return " ".join(digest[i : i + 4] for i in range(0, FINGERPRINT_DIGITS, 4))


def parse_fingerprint(typed: str) -> str:
    digits = re.sub(r"[\s-]", "", typed).lower()
    if not re.fullmatch(f"[0-9a-f]{{{FINGERPRINT_DIGITS},64}}", digits):
        raise AuditError(
            f'"{typed}" is not a fingerprint. Give all eight groups of four, in quotes.'
        )
    return digits


def whole(value: object, least: int = 0) -> int:
    """Return a count from an event. A log handed to `verify` may hold anything."""
    if type(value) is not int or value < least:
        raise AuditError(f"{value!r} is not a whole number of at least {least}.")
    return value

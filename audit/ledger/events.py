"""Events, and the hash chain that binds each to all before it. See docs/evidence-format.md."""

import json
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from audit.errors import AuditError, Mismatch

Data = dict[str, Any]
START = "0" * 64  # What the first event is chained to.
# 128 bits: with 64, a cheat could prepare two logs that share a fingerprint on a laptop.
FINGERPRINT_DIGITS = 32

canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


class Link(NamedTuple):
    """An event as it is stored, with its data still in canonical text."""

    number: int  # From 1.
    at: str  # UTC, ISO 8601.
    by: str
    kind: str
    data: str
    hash: str


class Event(NamedTuple):
    number: int
    at: str
    by: str
    kind: str
    data: Data
    hash: str


def line_of(link: Link, previous: str) -> str:
    """Return the canonical form: the text that is hashed, and that the exported log holds."""
    return (
        f'{{"at":{canonical(link.at)},"by":{canonical(link.by)},"data":{link.data},'
        f'"kind":{canonical(link.kind)},"number":{link.number},"previous":"{previous}"}}'
    )


def hash_of(link: Link, previous: str) -> str:
    return sha256(line_of(link, previous).encode()).hexdigest()


def link_of(event: Event) -> Link:
    return Link(event.number, event.at, event.by, event.kind, canonical(event.data), event.hash)


def from_links(links: Iterable[Link], previous: str) -> Iterator[Event]:
    """Yield stored events, each once it is shown to follow the last unchanged."""
    for link in links:
        if hash_of(link, previous) != link.hash:
            raise Mismatch(
                f"Entry {link.number} of the log does not match its fingerprint: it was changed, "
                "or the one before it was removed."
            )
        previous = link.hash
        yield Event(link.number, link.at, link.by, link.kind, json.loads(link.data), previous)


def from_lines(lines: Iterable[bytes]) -> Iterator[Event]:
    """Yield exported events, each once it is shown to follow the last unchanged."""
    previous = START
    for number, line in enumerate(lines, 1):
        fields = json.loads(text := line.decode("ascii"))
        if canonical(fields) != text or len(fields) != len(Link._fields):
            raise Mismatch(f"Line {number} of the log is not in the canonical form.")
        if fields["previous"] != previous:
            raise Mismatch(
                f"Line {number} of the log is not chained to the line before it: one of the two "
                "was changed or moved, or a line was dropped or added."
            )
        previous = sha256(line).hexdigest()
        at, by = str(fields["at"]), str(fields["by"])
        yield Event(fields["number"], at, by, fields["kind"], fields["data"], previous)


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

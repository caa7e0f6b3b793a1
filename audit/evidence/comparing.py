"""Holding a file of the evidence to what it should be, and naming the first difference."""

import math
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import zip_longest

from audit.errors import Mismatch
from audit.evidence.exported import CHECKSUMS, Exported
from audit.names import listed

_SHOWN = 200  # Characters of a row or a value.
_LAST_DIGITS = 1e-6  # By this part of itself, another computer's risk may differ.
_MOST_NAMED = 3


def _lines_in(content: Iterable[bytes]) -> Iterator[bytes]:
    unfinished = b""
    for part in content:
        *lines, unfinished = (unfinished + part).split(b"\n")
        yield from (line + b"\n" for line in lines)
    yield unfinished


def check_rows(exported: Exported, name: str, right: Iterable[bytes]) -> None:
    pairs = zip_longest(exported.lines(name), _lines_in(right), fillvalue=b"")
    for row, (has, should) in enumerate(pairs, 1):
        if has != should:
            raise Mismatch(
                f'{name}, row {row}: it has "{_shown(has)}", and should have "{_shown(should)}".'
            )


def _shown(line: bytes) -> str:
    return line[:_SHOWN].decode(errors="replace").strip()


def check_values(place: str, found: object, right: object) -> None:
    """Compare two values of the same shape, as JSON would hold them."""
    if isinstance(right, dict) and isinstance(found, dict) and found.keys() == right.keys():
        for key in right:
            check_values(f"{place}, {key}", found[key], right[key])
    elif isinstance(right, list) and isinstance(found, list) and len(found) == len(right):
        for i, pair in enumerate(zip(found, right, strict=True), 1):
            check_values(f"{place} {i}", *pair)
    elif not _same(found, right):
        raise Mismatch(
            f"{place}: it has {str(found)[:_SHOWN]}, and should have {str(right)[:_SHOWN]}."
        )


def _same(found: object, right: object) -> bool:
    if isinstance(found, float) and isinstance(right, float):
        return math.isclose(found, right, rel_tol=_LAST_DIGITS)
    return found == right


def stated_checksums(exported: Exported) -> dict[str, str]:
    lines = (line.decode(errors="replace").rstrip("\r\n") for line in exported.lines(CHECKSUMS))
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}


def _sha256_with(exported: Exported, name: str, line_end: bytes) -> str:
    digest = sha256()
    for line in exported.lines(name):
        digest.update(line.rstrip(b"\r\n") + line_end if line.endswith(b"\n") else line)
    return digest.hexdigest()


def check_line_ends(exported: Exported) -> None:
    """Refuse files that would match their checksums if their line ends were changed back."""
    if CHECKSUMS not in exported.files:
        return
    changed = [
        name
        for name, digest in stated_checksums(exported).items()
        if name in exported.files
        and exported.sha256(name) != digest
        and any(_sha256_with(exported, name, end) == digest for end in (b"\n", b"\r\n"))
    ]
    if any(line.endswith(b"\r\n") for line in exported.lines(CHECKSUMS)):
        changed.append(CHECKSUMS)
    if len(changed) > _MOST_NAMED + 1:
        changed[_MOST_NAMED:] = [f"{len(changed) - _MOST_NAMED} more files"]
    if changed:
        raise Mismatch(
            f"The line ends of {listed(changed)} were changed after the export. Git, a text editor "
            "or a file transfer can do that by itself, but such a copy cannot be checked.",
            "Get a copy with its bytes unchanged, such as a zip.",
        )

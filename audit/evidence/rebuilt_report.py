"""Holding a published report to one made again from the log.

The two must be the same, byte for byte, except in the estimates. Some of those are simulated, so
another computer or another NumPy may give other last digits. They never decide anything, and the
page encloses each in a pair of comments. Even there only numbers may differ, and only a little.
"""

import math
import re
from collections.abc import Callable, Iterable
from hashlib import sha256

from audit.errors import Mismatch
from audit.evidence.exported import REPORT, Exported

_BOUNDARY = re.compile(rb"<!--/?estimate-->")
_NUMBER = re.compile(rb"((?:below |above )?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?%?)")
_PAIR = re.compile(rb"(?<=\.[0-9]),")  # The comma between the coordinates of a point.
# A slightly longer axis may get other ticks, and move a label to the other side of its line.
_TICKS = re.compile(
    rb'(?:<line class="axis" x1="([0-9.]+%)" y1="[0-9.]+" x2="\1" y2="[0-9.]+"/>'
    rb'<text class="tick(?: spare)?" x="\1" y="[0-9.]+" dx="0" text-anchor="middle">'
    rb"[0-9,.]{1,13}m?</text>){1,12}"
)
_SIDE = re.compile(rb'dx="-?7" text-anchor="(?:start|end)"')

# Twice what the figures themselves promise, since both computers may be out.
_POINTS = 2  # Of a percentage.
_PART = 0.04  # Of a round's size, and so of a place along its chart.
_BALLOTS = 6  # Of a small round's size. Also pixels.
_LEAST_ESTIMATE = 10  # A smaller whole number is that of a round, or part of a name.


def _near(found: bytes, right: bytes) -> bool:
    if found == right:
        return True
    has, should = (float(re.sub(rb"[^0-9.]", b"", each)) for each in (found, right))
    if found.endswith(b"%") or right.endswith(b"%"):
        return found[-1] == right[-1] and math.isclose(has, should, rel_tol=_PART, abs_tol=_POINTS)
    if b"." not in right and should < _LEAST_ESTIMATE:
        return False
    return math.isclose(has, should, rel_tol=_PART, abs_tol=_BALLOTS)


def _words_and_numbers(estimate: bytes) -> tuple[list[bytes], list[bytes]]:
    parts = _NUMBER.split(_PAIR.sub(b" ", _SIDE.sub(b"", _TICKS.sub(b"", estimate, count=2))))
    return parts[::2], parts[1::2]


def _same_estimate(found: bytes, right: bytes) -> bool:
    (words, numbers), (right_words, right_numbers) = map(_words_and_numbers, (found, right))
    return words == right_words and all(map(_near, numbers, right_numbers))


def _words_in(line: bytes) -> str:
    words = re.sub(r"<[^>]*>", " ", line.decode(errors="replace")).split()
    return " ".join(words)[:200]


def _differs(found: bytes, right: bytes) -> Mismatch:
    pairs = zip(found.split(b"\n"), right.split(b"\n"), strict=False)
    has, should = next((map(_words_in, pair) for pair in pairs if pair[0] != pair[1]), ("", ""))
    where = f' It shows "{has}" where it should show "{should}".' if has != should else ""
    return Mismatch(f"{REPORT} is not the report that the log gives.{where}")


def check_report(exported: Exported, rebuild: Callable[[], Iterable[bytes]]) -> bool:
    """Return whether the report is the same to the last digit. Refuse one that is another."""
    digest = sha256()
    for part in rebuild():
        digest.update(part)
    if digest.hexdigest() == exported.sha256(REPORT):
        return True
    found, right = exported.whole(REPORT), b"".join(rebuild())
    if _BOUNDARY.findall(found) != _BOUNDARY.findall(right):
        raise _differs(found, right)
    pairs = zip(_BOUNDARY.split(found), _BOUNDARY.split(right), strict=True)
    for place, (has, should) in enumerate(pairs):
        is_estimate = place % 2 == 1
        if has != should and not (is_estimate and _same_estimate(has, should)):
            raise _differs(has, should)
    return False

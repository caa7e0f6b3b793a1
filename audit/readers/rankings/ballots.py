"""What every file of rankings holds, and the checks that all of them need."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from audit import limits
from audit.errors import AuditError

AGAIN = "Correct it, or get the file again."


class RankedRace(NamedTuple):
    name: str
    candidates: Mapping[str, str]  # Names, by what stands for them in the rankings.
    parties: Mapping[str, str] | None = None
    seats: int | None = None
    winner: str = ""  # As the file declares it.


Ranks = tuple[tuple[str, ...], ...]  # For each rank, what stands for those marked in it.


class RankedLine(NamedTuple):
    row: int
    ballots: int
    ranks: Mapping[int, Ranks]  # By the contest's place in the file.


class RankedFile(NamedTuple):
    contests: Sequence[RankedRace]
    lines: Sequence[RankedLine]
    unit: str = "line"  # What the lines' numbers count.


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        if line := line.strip():
            yield number, line


def whole(word: str, where: str) -> int:
    word = word.strip()
    if not (word.isascii() and word.isdecimal() and len(word) <= len(str(limits.BALLOTS.most))):
        raise AuditError(f'{where}: "{word[:40]}" is not a whole number.', AGAIN)
    return int(word)


def one_each(words: Sequence[str]) -> Ranks:
    """Return ranks that hold one mark each. An empty word is a skipped rank."""
    return tuple((word.strip(),) if word.strip() else () for word in words)


def title_from(file: str) -> str:
    """Return a name for a contest that its file does not name."""
    return PurePosixPath(file).name.partition(".")[0] or file

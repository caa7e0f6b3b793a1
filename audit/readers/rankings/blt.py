"""BLT: the numbers of candidates and seats, lines such as "42 2 7 1 0", a 0, names and a title."""

import re
from collections.abc import Collection

from audit.errors import AuditError
from audit.readers.rankings.ballots import (
    AGAIN,
    RankedFile,
    RankedLine,
    RankedRace,
    Ranks,
    filled_lines,
    whole,
)

START = re.compile(r"(#.*\n)*\d+[ \t]+\d+[ \t]*(#.*)?\n")

_BALLOT_ID = re.compile(r"^\([^)]*\)")
# Scottish files give the party too: "Ash" "Tree Party", or the same inside one more pair of quotes.
_NAME = re.compile(r'"*(?P<name>[^"]+?)[\s"]*(?:"(?P<party>[^"]+)"+)?')


def read(file: str, text: str) -> RankedFile:
    rest = (each for each in filled_lines(text) if not each[1].startswith("#"))
    number, first = next(rest)
    size, seats = (whole(word, f"{file}, line {number}") for word in _words(first))
    withdrawn: set[str] = set()
    lines: list[RankedLine] = []
    for number, line in rest:
        words, where = _words(line), f"{file}, line {number}"
        if words == ["0"]:
            break
        if not lines and all(word.startswith("-") for word in words):
            withdrawn.update(word.removeprefix("-") for word in words)
        elif len(words) < 2 or words[-1] != "0":
            raise AuditError(f"{where} does not end in 0, as a ballot's line does.", AGAIN)
        else:
            ranks = _ranks(words[1:-1], withdrawn)
            lines.append(RankedLine(number, whole(words[0], where), {0: ranks}))
    ending = [line for _, line in rest]
    if len(ending) <= size:
        raise AuditError(
            f"{file} should end with a line of just 0, the names of {size:,} candidates, and a "
            "title.",
            "It may be cut off. Get the file again.",
        )
    names, parties = {}, {}
    for key, line in ((str(place), line) for place, line in enumerate(ending[:size], 1)):
        if key not in withdrawn:
            found = _NAME.fullmatch(line)
            names[key] = found["name"] if found else line.strip('"')
            parties[key] = (found["party"] or "") if found else ""
    return RankedFile([RankedRace(ending[size].strip('"'), names, parties, seats)], lines)


def _words(line: str) -> list[str]:
    return _BALLOT_ID.sub("", line.partition("#")[0]).split()


def _ranks(words: list[str], withdrawn: Collection[str]) -> Ranks:
    """A dash is a skipped rank, and "2=3" is two marks in one. The withdrawn leave no gap."""
    return tuple(
        tuple(key for key in word.split("=") if key != "-" and key not in withdrawn)
        for word in words
        if word not in withdrawn
    )

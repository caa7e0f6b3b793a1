"""PrefLib: headings that begin with #, then lines such as "840: 5,4,{1,2}"."""

import re

from audit.errors import AuditError
from audit.readers.rankings.ballots import (
    AGAIN,
    RankedFile,
    RankedLine,
    RankedRace,
    Ranks,
    filled_lines,
    title_from,
    whole,
)

START = re.compile(r"(#.*\n)*?# ?(DATA TYPE|NUMBER ALTERNATIVES|ALTERNATIVE NAME)", re.I)

_NAME = "ALTERNATIVE NAME "
_RANK = re.compile(r"\{([^{}]*)\}|([^,{}]+)")


def read(file: str, text: str) -> RankedFile:
    headings, lines = {}, []
    for number, line in filled_lines(text):
        key, colon, rest = line.partition(":")
        where = f"{file}, line {number}"
        if line.startswith("#"):
            headings[" ".join(key.lstrip("#").upper().split())] = rest.strip()
        elif colon:
            lines.append(RankedLine(number, whole(key, where), {0: _ranks(rest, where)}))
        else:
            raise AuditError(f"{where} is not a count, a colon and a ranking.", AGAIN)
    if headings.get("MODIFICATION TYPE", "").casefold() == "imbued":
        raise AuditError(
            f"{file} has rankings that PrefLib has filled out, so they are not as they were cast.",
            "Give the original, whose name ends in .soi or .toi.",
        )
    ballots = sum(line.ballots for line in lines)
    stated = whole(headings.get("NUMBER VOTERS", str(ballots)), f"{file}, NUMBER VOTERS")
    if stated != ballots:
        raise AuditError(
            f"{file} says that it has {stated:,} ballots, and its lines add up to {ballots:,}.",
            "It may be cut off. Get the file again.",
        )
    names = {k.removeprefix(_NAME): name for k, name in headings.items() if k.startswith(_NAME)}
    return RankedFile([RankedRace(headings.get("TITLE") or title_from(file), names)], lines)


def _ranks(text: str, where: str) -> Ranks:
    text = "".join(text.split())
    if _RANK.sub("", text).strip(",") or text.endswith(","):
        raise AuditError(f"{where}: the ranking is cut off, or has a stray bracket.", AGAIN)
    groups = (tied or single for tied, single in _RANK.findall(text))
    return tuple(tuple(filter(None, group.split(","))) for group in groups)

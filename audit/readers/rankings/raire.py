"""The three formats of the RAIRE programs: a line for each ballot, a profile, and JSON."""

import re
from typing import Annotated

import msgspec

from audit import limits
from audit.errors import AuditError
from audit.readers.rankings.ballots import (
    AGAIN,
    RankedFile,
    RankedLine,
    RankedRace,
    Ranks,
    filled_lines,
    one_each,
    title_from,
    whole,
)

BALLOTS_START = re.compile(r"\d+,*\nContest,", re.I)
PROFILE_START = re.compile(r"(.*\n){1,2}(-\+){2}[-+]*\n")
JSON_START = re.compile(r'\{.*"(num_candidates|prefs)"', re.S)

_PROFILE_LINE = re.compile(r"\((.*)\)\s*:(.*)")


def read_ballots(file: str, text: str) -> RankedFile:
    """Read the number of contests, a line for each, then "contest,ballot,first,second,…"."""
    rows = [(number, line.rstrip(",").split(",")) for number, line in filled_lines(text)]
    size = whole(rows[0][1][0], f"{file}, line {rows[0][0]}")
    listed = rows[1 : size + 1]
    contests = [_contest(cells, f"{file}, line {number}") for number, cells in listed]
    places = {cells[1].strip(): place for place, (_, cells) in enumerate(listed)}
    ballots: dict[str, tuple[int, dict[int, Ranks]]] = {}
    for number, cells in rows[size + 1 :]:
        place = places.get(cells[0].strip())
        if place is None or len(cells) < 2:
            raise AuditError(
                f"{file}, line {number} does not begin with a listed contest and a ballot.", AGAIN
            )
        _, ranks = ballots.setdefault(cells[1].strip(), (number, {}))
        if place in ranks:
            raise AuditError(f'{file}, line {number}: ballot "{cells[1]}" is given twice.', AGAIN)
        ranks[place] = one_each(cells[2:])
    return RankedFile(contests, [RankedLine(row, 1, ranks) for row, ranks in ballots.values()])


def _contest(cells: list[str], where: str) -> RankedRace:
    cells = [cell.strip() for cell in cells]
    size = whole(cells[2], where) if len(cells) > 2 else 0
    names, after = cells[3 : 3 + size], cells[3 + size :]
    if cells[0].casefold() != "contest" or not names or len(names) != size:
        raise AuditError(f"{where} does not list a contest and its candidates.", AGAIN)
    winner = after[1] if len(after) > 1 and after[0] == "winner" else ""
    return RankedRace(f"Contest {cells[1]}", {name: name for name in names}, winner=winner)


def read_profile(file: str, text: str) -> RankedFile:
    """Read the candidates, perhaps their parties, a divider, then "(first,second) : count"."""
    rest = filled_lines(text)
    names = [name.strip() for name in next(rest)[1].split(",")]
    next(line for _, line in rest if line.startswith("-+"))
    lines = []
    for number, line in rest:
        where, found = f"{file}, line {number}", _PROFILE_LINE.fullmatch(line)
        if not found:
            raise AuditError(f"{where} is not a ranking in brackets, a colon and a count.", AGAIN)
        lines.append(RankedLine(number, whole(found[2], where), {0: one_each(found[1].split(","))}))
    return RankedFile([RankedRace(title_from(file), {name: name for name in names})], lines)


class _RaireMetadata(msgspec.Struct):
    candidates: list[str] | None = None
    contest: str = ""


class _RaireVote(msgspec.Struct):
    n: Annotated[int, msgspec.Meta(ge=0, le=limits.BALLOTS.most)]
    prefs: list[int]


class _RaireProblem(msgspec.Struct):
    num_candidates: Annotated[int, msgspec.Meta(ge=1, le=limits.CANDIDATES.most)]
    votes: list[_RaireVote]
    metadata: _RaireMetadata | None = None
    winner: int | None = None


def read_json(file: str, text: str) -> RankedFile:
    try:
        problem = msgspec.json.decode(text, type=_RaireProblem)
    except (msgspec.DecodeError, RecursionError) as error:
        raise AuditError(f"{file} is not laid out as RAIRE's JSON is ({error}).", AGAIN) from error
    metadata = problem.metadata or _RaireMetadata()
    keys = [str(number) for number in range(problem.num_candidates)]
    if metadata.candidates and len(metadata.candidates) != len(keys):
        raise AuditError(f"{file} does not have a name for each of its candidates.", AGAIN)
    race = RankedRace(
        metadata.contest or title_from(file),
        dict(zip(keys, metadata.candidates or keys, strict=True)),
        winner="" if problem.winner is None else str(problem.winner),
    )
    lines = [
        RankedLine(number, vote.n, {0: one_each(list(map(str, vote.prefs)))})
        for number, vote in enumerate(problem.votes, 1)
    ]
    return RankedFile([race], lines, unit="vote")

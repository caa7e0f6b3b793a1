"""The pull list: a round's ballots in the order in which boards fetch them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from audit.errors import AuditError
from audit.ledger.manifest import Batch
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet

# Gives each ballot number its batch, and its position there from 1.
Locate = Callable[[Sequence[int]], Iterable[tuple[Batch, int]]]
NO_BATCH = Batch("", "", "", "", "(not in the manifest)", 0)
NO_BOARD = 0
_DIGITS = re.compile("([0-9]+)")
# The columns by which a filled-in list is read back.
DRAW, BATCH, POSITION, BOARD = "Draw", "Batch Name", "Ballot Number", "Audit Board"
AREA, IMPRINTED = "Area", "Imprinted ID"
EXPORTED = ("Round", "Ballot In Set")  # The evidence's lists have these as well.


class StalePullList(AuditError):
    """A reading was made from a pull list that no longer stands."""


class Pull(NamedTuple):
    """One ballot that a seed picked, and where to find it."""

    draw: int
    number: int  # From 1, down the manifest: of the ballot, or of the whole batch.
    batch: Batch
    position: int  # From 1, at the top of the stack. 0 where the whole batch is counted.
    board: int  # NO_BOARD for a ballot that the manifest lacks.
    imprinted: str = ""  # The id that the scanner printed on it.
    area: str = ""
    in_area: int = 0  # Its number, or its batch's first, down the area's own manifest.


Pulls = Mapping[tuple[int, int], Sequence[Pull]]  # By the numbers of set and round.


def missing_draws(ballot_set: BallotSet, current: Round, numbers: Sequence[int]) -> tuple[int, ...]:
    """Return the draws whose numbers lie past the manifest's end."""
    listed = ballot_set.listed_ballots
    return tuple(draw for draw, n in zip(current.sample_draws, numbers, strict=True) if n > listed)


@lru_cache(maxsize=4096)
def _natural(label: str) -> tuple[str | tuple[int, str], ...]:
    """Return a key that puts Box 2 before Box 10. Digits stay text: a label may hold any number."""
    if label.isascii() and label.isdigit():  # Most batches, and each is seen only once.
        return "", (len(digits := label.lstrip("0")), digits), ""
    parts: list[Any] = _DIGITS.split(label.lower())
    for i in range(1, len(parts), 2):
        parts[i - 1], digits = parts[i - 1].strip(), parts[i].lstrip("0")
        parts[i] = len(digits), digits
    return tuple(parts)


def _batch_order(batch: Batch) -> tuple[Any, ...]:
    return tuple(map(_natural, (batch.container, batch.tabulator, batch.name)))


def area_order(pull: Pull) -> tuple[Any, ...]:
    """Return a pull's place on its area's list. It is the same in every set."""
    start = pull.in_area - max(pull.position - 1, 0)  # Two batches may have the same label.
    return _natural(pull.batch.manifest), _batch_order(pull.batch), start, pull.position


def _in_manifest_order(pulls: list[Pull]) -> list[Pull]:
    stacks: dict[Batch, list[Pull]] = {}
    for pull in pulls:
        stacks.setdefault(pull.batch, []).append(pull)
    manifests = {name: i for i, name in enumerate(dict.fromkeys(b.manifest for b in stacks))}
    order = sorted(stacks, key=lambda batch: (manifests[batch.manifest], _batch_order(batch)))
    return [pull for batch in order for pull in stacks[batch]]


def pull_list(
    ballot_set: BallotSet, current: Round, numbers: Sequence[int], locate: Locate
) -> list[Pull]:
    """Return the round by area, batch and position, with ballots that the manifest lacks last."""
    if current.seed is None:
        return []
    listed, numbers = ballot_set.listed_ballots, [*numbers, *current.extras]
    drawn = sorted(zip(numbers, current.draws, strict=True), key=itemgetter(0))
    found = drawn[: bisect_left(drawn, (listed + 1, 0))]
    firsts = dict(zip(numbers, current.first_ballots, strict=False))  # Of whole batches.
    ballots = [firsts.get(number, number) for number, _ in found]
    imprinted = dict(zip(current.draws, current.imprinted, strict=False))
    pulls = []
    for (number, draw), ballot, (batch, position) in zip(
        found, ballots, locate(ballots), strict=True
    ):
        part = ballot_set.area_at(ballot)
        area = (part.area.name, ballot - part.first + 1) if part else ("", 0)
        pulls.append(
            Pull(draw, number, batch, 0 if firsts else position, 1, imprinted.get(draw, ""), *area)
        )
    if ballot_set.areas:
        pulls.sort(key=lambda pull: (ballot_set.areas[pull.area].first, area_order(pull)))
    else:
        pulls = _in_manifest_order(pulls)
    if current.piles:
        boards = chain.from_iterable(map(repeat, current.boards, current.piles))
        pulls = [
            Pull(*pull[:4], board, *pull[5:]) for pull, board in zip(pulls, boards, strict=True)
        ]
    unlisted = drawn[len(found) :]
    return pulls + [Pull(draw, n, NO_BATCH, n - listed, NO_BOARD) for n, draw in unlisted]


def fair_piles(ballots: int, boards: int, pulls: Sequence[Pull]) -> list[int]:
    """Return about equal shares, cut between batches where that costs little.

    Two boards cannot count down one stack at once.
    """
    breaks = [
        i for i, (a, b) in enumerate(pairwise(pulls), 1) if (a.batch, a.area) != (b.batch, b.area)
    ]
    cuts = [0]
    for board in range(1, boards):
        even = board * ballots // boards
        after = bisect_left(breaks, even)
        near = breaks[max(after - 1, 0) : after + 1]
        best = min(near, key=lambda cut: abs(cut - even), default=even)
        cuts.append(best if abs(best - even) <= ballots / boards / 4 else even)
    return [end - start for start, end in pairwise([*cuts, ballots])]


def _labelled(word: str, name: str) -> str:
    """A name that starts with a word, such as "Bundle 31", says what it is."""
    return name if not name or re.match(r"[^\W\d]{3,} ", name) else f"{word} {name}"


def place_of(pull: Pull) -> str:
    """Say where a ballot is: "Box 3, tabulator 2, batch 7, ballot 17"."""
    place = batch_place(pull.batch)
    return f"{place}, ballot {pull.position}" if pull.position else place


def batch_place(batch: Batch) -> str:
    parts = (
        batch.manifest,
        batch.container,
        _labelled("location", batch.location),
        _labelled("tabulator", batch.tabulator),
        _labelled("batch", batch.name),
    )
    return ", ".join(filter(None, parts))


def check_same_ballot(pulls: Mapping[int, Pull], draw: int, number: int) -> None:
    """Refuse a reading of the ballot that an earlier pull list had under this draw."""
    if draw not in pulls or pulls[draw].number != number:
        raise StalePullList(
            "The seed was corrected, so this is another ballot, and nothing was saved.",
            "Put the old pull list aside, and read the new ballot afresh.",
        )

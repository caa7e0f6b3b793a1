"""Spreadsheets to hand out: pull lists and plans."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

from audit.advice import joined
from audit.cells import shield
from audit.contests.marks import MISSING
from audit.ledger.pulling import BATCH, BOARD, DRAW, POSITION, Pull
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet

if TYPE_CHECKING:
    from audit.findings.plans import Plan

PLAN_HEADER = ("Contest", "Ballots", "Advice", "Round size", "Chance", "Ballots to read", "Note")


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [shield(cell) if type(cell) is str else cell for cell in row]
        for row in chain([header], rows)
    )
    # Excel misreads accents in a file with no byte-order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def place_header(ballot_set: BallotSet) -> list[str]:
    return [*map(str.title, ballot_set.places), BATCH, POSITION, BOARD]


def place_cells(ballot_set: BallotSet) -> Callable[[Pull], tuple[object, ...]]:
    """Return what gives a ballot's cells under `place_header`."""
    cells = attrgetter(*(f"batch.{each}" for each in (*ballot_set.places, "name")), "position")
    return lambda pull: (*cells(pull), pull.board or "")


def pull_list_csv(ballot_set: BallotSet, current: Round, pulls: Sequence[Pull]) -> bytes:
    width, place = len(current.contests), place_cells(ballot_set)
    return as_csv(
        [DRAW, *place_header(ballot_set), *current.contests],
        ([pull.draw, *place(pull), *["" if pull.board else MISSING] * width] for pull in pulls),
    )


def plans_csv(plans: Sequence["Plan"]) -> bytes:
    rows = []
    for plan in plans:
        for option in plan.options or [None]:
            chance = option and (
                option.posterior_chance if option.chance is None else option.chance
            )
            work = plan.ballots if plan.advice == "hand-count" else option and option.size
            size, notes = option and option.size, str(joined(plan.notes))
            rows.append(
                [
                    plan.name,
                    plan.ballots,
                    plan.advice,
                    size,
                    chance and round(chance, 4),
                    work,
                    notes,
                ]
            )
    return as_csv(PLAN_HEADER, rows)

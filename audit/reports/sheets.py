"""Spreadsheets to hand out: pull lists and plans."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from audit.advice import joined
from audit.cells import shield
from audit.contests.marks import MISSING, OUTCOMES
from audit.contests.words import spelling
from audit.ledger.pulling import BATCH, BOARD, DRAW, IMPRINTED, POSITION, Pull
from audit.ledger.rounds import Round
from audit.ledger.sheet_columns import MIXED_WITH, PAPERS, count_columns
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


def _has_ids(ballot_set: BallotSet) -> bool:
    return ballot_set.compares and ballot_set.basis.imprinted_sha256 is not None


def place_header(ballot_set: BallotSet) -> list[str]:
    position = [] if ballot_set.whole_batches else [POSITION]
    imprinted = [IMPRINTED] if _has_ids(ballot_set) else []
    return [*map(str.title, ballot_set.places), BATCH, *position, *imprinted, BOARD]


def place_cells(ballot_set: BallotSet) -> Callable[[Pull], list[object]]:
    """Return what gives a pull's cells under `place_header`."""
    parts, has_ids = (*ballot_set.places, "name"), _has_ids(ballot_set)

    def cells(pull: Pull) -> list[object]:
        row: list[object] = [getattr(pull.batch, part) for part in parts]
        if pull.position:
            row.append(pull.position)
        if has_ids:
            row.append(pull.imprinted)
        return [*row, pull.board or ""]

    return cells


def _pull_list(
    ballot_set: BallotSet, current: Round, pulls: Sequence[Pull]
) -> tuple[list[str], Iterator[list[object]]]:
    readings = list(current.contests)
    if ballot_set.whole_batches:
        readings = [
            *(each.heading for each in count_columns(ballot_set, current)),
            PAPERS,
            MIXED_WITH,
        ]
    place = place_cells(ballot_set)
    empty, lost = [""] * len(readings), [MISSING] * len(readings)
    rows = ([pull.draw, *place(pull), *(empty if pull.board else lost)] for pull in pulls)
    return [DRAW, *place_header(ballot_set), *readings], rows


def pull_list_csv(ballot_set: BallotSet, current: Round, pulls: Sequence[Pull]) -> bytes:
    return as_csv(*_pull_list(ballot_set, current, pulls))


def pull_list_workbook(ballot_set: BallotSet, current: Round, pulls: Sequence[Pull]) -> bytes:
    """Excel leaves a workbook's labels as they are, and offers a list of choices for each mark."""
    from audit.reports.workbook import as_workbook  # A CSV file does without its library.

    header, rows = _pull_list(ballot_set, current, pulls)
    choices = {}
    if not ballot_set.whole_batches:
        for place, name in enumerate(current.contests, len(header) - len(current.contests)):
            contest = ballot_set.contests[name]
            marks = [*(candidate.name for candidate in contest.in_order), *OUTCOMES]
            choices[place] = [spelling(contest, (mark,)) for mark in marks]
    return as_workbook(header, rows, choices)


def plans_csv(plans: Sequence["Plan"]) -> bytes:
    rows = []
    for plan in plans:
        for option in plan.options or [None]:
            chance = option and (
                option.posterior_chance if option.chance is None else option.chance
            )
            work = plan.ballots if plan.advice == "hand-count" else option and option.ballots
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

"""Spreadsheets to hand out: pull lists and plans."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from audit.advice import joined
from audit.cells import shield
from audit.contests.marks import MISSING, OUTCOMES
from audit.contests.words import spelling
from audit.ledger.manifest import PLACES
from audit.ledger.pulling import AREA, BATCH, BOARD, DRAW, IMPRINTED, POSITION, Pull
from audit.ledger.rounds import Round
from audit.ledger.sheet_columns import MIXED_WITH, PAPERS, ballot_columns, count_columns
from audit.ledger.state import BallotSet

if TYPE_CHECKING:
    from audit.findings.plans import Plan

PLAN_HEADER = ("Contest", "Ballots", "Advice", "Round size", "Chance", "Ballots to read", "Note")


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [shield(cell) if cell and type(cell) is str else cell for cell in row]
        for row in chain([header], rows)
    )
    # Excel misreads accents in a file with no byte-order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _has_ids(ballot_set: BallotSet) -> bool:
    return ballot_set.compares and ballot_set.basis.imprinted_sha256 is not None


def _places(sets: Sequence[BallotSet]) -> list[str]:
    return [place for place in PLACES if any(place in each.places for each in sets)]


def place_header(*sets: BallotSet) -> list[str]:
    """Return every heading that any of these sets needs, to say where a ballot is."""
    position = [] if all(each.whole_batches for each in sets) else [POSITION]
    imprinted = [IMPRINTED] if any(map(_has_ids, sets)) else []
    area = [AREA] if any(each.areas for each in sets) else []
    return [*map(str.title, _places(sets)), BATCH, *position, *area, *imprinted, BOARD]


def place_cells(*sets: BallotSet) -> Callable[[Pull], list[object]]:
    """Return what gives a pull's cells under `place_header`."""
    parts, header = (*_places(sets), "name"), place_header(*sets)
    has_position, has_area, has_ids = (each in header for each in (POSITION, AREA, IMPRINTED))

    def cells(pull: Pull) -> list[object]:
        row: list[object] = [getattr(pull.batch, part) for part in parts]
        if has_position:
            row.append(pull.position or "")
        if has_area:
            row.append(pull.area)
        if has_ids:
            row.append(pull.imprinted)
        return [*row, pull.board or ""]

    return cells


class PullSheet(NamedTuple):
    """A pull list to fill in. Every ballot on it is read for the rounds of some of these sets."""

    rounds: Sequence[tuple[BallotSet, Round]]
    pulls: Sequence[Pull]

    @property
    def _sets(self) -> list[BallotSet]:
        return [each for each, _ in self.rounds]

    @property
    def _whole_batches(self) -> bool:
        return all(each.whole_batches for each in self._sets)

    @property
    def readings(self) -> list[str]:
        """The headings of the columns that boards fill in."""
        if not self._whole_batches:
            columns = (ballot_columns(each, read.contests) for each, read in self.rounds)
            return list(dict.fromkeys(heading for own in columns for heading in own.values()))
        counts = (
            column for each, read in self.rounds for column in count_columns(each, read.contests)
        )
        return [*dict.fromkeys(each.heading for each in counts), PAPERS, MIXED_WITH]

    @property
    def header(self) -> list[str]:
        return [DRAW, *place_header(*self._sets), *self.readings]

    def rows(self) -> Iterator[list[object]]:
        place, width = place_cells(*self._sets), len(self.readings)
        for pull in self.pulls:
            yield [pull.draw, *place(pull), *["" if pull.board else MISSING] * width]

    def as_csv(self) -> bytes:
        return as_csv(self.header, self.rows())

    def as_workbook(self) -> bytes:
        """Excel leaves a workbook's labels as they are, and offers the choices for each mark."""
        from audit.reports.workbook import as_workbook  # A CSV file does without its library.

        contests = {
            name: each.contests[name] for each, read in self.rounds for name in read.contests
        }
        choices = {}
        # The seats of a majority share a column, and no one list of choices fits them all.
        if not self._whole_batches and len(contests) == len(self.readings):
            for place, contest in enumerate(contests.values(), len(self.header) - len(contests)):
                marks = [*(candidate.name for candidate in contest.in_order), *OUTCOMES]
                choices[place] = [spelling(contest, (mark,)) for mark in marks]
        return as_workbook(self.header, self.rows(), choices)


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

"""The report's appendix: every sampled ballot, in tables that fit a sheet of paper."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from markupsafe import Markup

from audit.contests.marks import Read, is_overvote, show_marks
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pull, Pulls
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.reports.text import name, text

MOST_UNFOLDED = 1_000  # Rows. Longer lists are folded, and a browser lays out only what is opened.
_COLUMNS_ON_A_SHEET = 8


class BallotTable(NamedTuple):
    places: Sequence[str]  # The headings that say which ballot a row is about.
    contests: Sequence[str]
    rows: Markup


class AppendixPart(NamedTuple):
    ballot_set: BallotSet
    round: Round
    first: int  # The place of its first row in the round's pull list, from 1.
    size: int
    whole: bool  # Whether it is all of that list.
    tables: Sequence[BallotTable]  # The same ballots in each, with as many contests as fit.


class _Rows:
    """Rows are joined here, as a template would take seconds over 50,000 of them."""

    def __init__(self, ballot_set: BallotSet, read: Round) -> None:
        self._set, self._read = ballot_set, read
        self._cell = cache(self._reading)
        self._batch = lru_cache(maxsize=1)(self._batch_cells)  # A batch's ballots come together.

    def _reading(self, contest: str, marks: Read | None, board: int) -> str:
        if marks is None:
            tallied = self._read.tallied(contest, board)
            return f"<td><i>{'in a tally' if tallied else 'not entered'}</i>"
        if not self._read.closed:  # An open round's marks would give away its running risk.
            return "<td><i>entered</i>"
        own = self._set.contests[contest]
        if isinstance(marks, tuple) and len(marks) > 1 and is_overvote(own, marks):
            return f"<td>{text(show_marks(marks))} (overvote)"
        return f"<td>{text(show_marks(marks))}"

    def headings(self) -> list[str]:
        headings = ["Draw", "Area"] if len(self._set.areas) > 1 else ["Draw"]
        headings += [*map(str.title, self._set.places), "Batch"]
        if not self._set.whole_batches:
            headings.append("Position")
        if self._read.imprinted:
            headings.append("Imprinted ID")
        return [*headings, "Board"] if self._read.piles else headings

    def _batch_cells(self, batch: Batch) -> str:
        return "<td>".join(name(getattr(batch, part)) for part in (*self._set.places, "name"))

    def _place(self, pull: Pull) -> str:
        cells = f"{pull.draw}" if pull.draw in self._read.sample_draws else f"{pull.draw} (extra)"
        if len(self._set.areas) > 1:
            cells += f"<td>{name(pull.area)}"
        cells += f"<td>{self._batch(pull.batch)}"
        if pull.position:
            cells += f"<td>{pull.position}"
        if self._read.imprinted:
            cells += f"<td>{name(pull.imprinted)}"
        return f"{cells}<td>{pull.board or '–'}" if self._read.piles else cells

    def table(self, pulls: Sequence[Pull], contests: Sequence[str], *, placed: bool) -> BallotTable:
        rows = []
        for pull in pulls:
            marks = self._read.marks_on(pull.draw)
            readings = "".join([self._cell(n, marks.get(n), pull.board) for n in contests])
            rows.append(f"<tr><td>{self._place(pull) if placed else pull.draw}{readings}\n")
        return BallotTable(self.headings() if placed else ["Draw"], contests, Markup("".join(rows)))


def _tables(rows: _Rows, pulls: Sequence[Pull], contests: Sequence[str]) -> Iterator[BallotTable]:
    beside_places = max(_COLUMNS_ON_A_SHEET - len(rows.headings()), 1)
    yield rows.table(pulls, contests[:beside_places], placed=True)
    beside_draw = _COLUMNS_ON_A_SHEET - 1
    for start in range(beside_places, len(contests), beside_draw):
        yield rows.table(pulls, contests[start : start + beside_draw], placed=False)


def appendix_parts(audit: Audit, pulls: Pulls) -> Iterator[AppendixPart]:
    for ballot_set in audit.sets:
        for read in ballot_set.rounds:
            listed, rows = pulls.get((ballot_set.number, read.number), ()), _Rows(ballot_set, read)
            for start in range(0, len(listed), MOST_UNFOLDED):
                part = listed[start : start + MOST_UNFOLDED]
                tables = list(_tables(rows, part, read.contests))
                yield AppendixPart(
                    ballot_set, read, start + 1, len(part), len(part) == len(listed), tables
                )

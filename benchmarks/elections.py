"""Made-up elections: the files that a count leaves, and the paper that boards then read."""

import csv
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.ledger.sheet_columns import PAPERS, VOTE
from benchmarks.timing import Bench

_BATCH, _BUNDLE = 200, 100  # Ballots in each.
_BLANK = "blank"
_BLANK_SHARE = 0.005
_RANKINGS, _RANKS = 5_000, 3  # A ranked contest's ballots are marked in up to so many ways.
CONTEST = "Mayor"  # The contest, unless each area has its own.
Left = Literal["totals", "bundles", "records", "pools", "batch totals"]  # What the count left.
Options = Mapping[str, object]


@dataclass(frozen=True, kw_only=True)
class Election:
    left: Left
    ballots: int = 50_000  # In each area.
    areas: int = 1
    area_seats: bool = False  # Whether each area has a contest of its own.
    weights: tuple[float, ...] = (46, 42, 12)  # The candidates' support, the winners' first.
    options: Options = field(default_factory=dict)  # Further ones, as `create_audit` takes them.


class _Stack(NamedTuple):
    area: str
    contest: str
    marks: NDArray[np.int16]  # For each ballot, a place in `Paper.markings`.


class Paper:
    """An election's ballots, in batches that are named by number. The count made no mistake."""

    def __init__(self, at: Bench, election: Election) -> None:
        self._at, self.election = at, election
        self._dice = np.random.default_rng(at.dice.getrandbits(64))
        self.names = [f"List {place + 1}" for place in range(len(election.weights))]
        self.markings = [*(self._rankings() if self._is_ranked else self.names), _BLANK]
        self._stacks = [stack for area in range(election.areas) for stack in self._cast(area)]

    @property
    def _is_ranked(self) -> bool:
        return "ranked" in self.election.options

    def _rankings(self) -> list[str]:
        chances = np.array(self.election.weights) / sum(self.election.weights)
        drawn = (self._dice.choice(self.names, _RANKS, False, chances) for _ in range(_RANKINGS))
        return [">".join(each) for each in drawn]

    def _cast(self, number: int) -> Iterator[_Stack]:
        election, area = self.election, f"Area {number + 1}"
        weights = np.ones(_RANKINGS) if self._is_ranked else np.array(election.weights, float)
        if election.area_seats:  # Some seats are safe, and the second list takes one in three.
            weights[int(number % 3 == 2)] = weights.max() * self._dice.uniform(1.05, 2)
        shares = np.append(weights / weights.sum() * (1 - _BLANK_SHARE), _BLANK_SHARE)
        piles = self._dice.multinomial(election.ballots, shares)
        marks = np.repeat(np.arange(len(piles), dtype=np.int16), piles)
        if election.left == "bundles":
            edges = pairwise([0, *np.cumsum(piles)])
            cuts = [cut for start, end in edges for cut in range(start, end, _BUNDLE)]
        else:
            self._dice.shuffle(marks)
            cuts = list(range(0, len(marks), _BATCH))
        contest = area if election.area_seats else CONTEST
        return (_Stack(area, contest, each) for each in np.split(marks, cuts[1:]))

    def _votes(self, marks: NDArray[np.int16]) -> dict[str, int]:
        counts = np.bincount(marks, minlength=len(self.markings)).tolist()
        return dict(zip(self.markings, counts, strict=True))

    def write_files(self) -> Options:
        """Write what the count left, and return the options that set up its audit."""
        left = self.election.left
        options: dict[str, object] = {"manifest": self._write("manifest.csv", self._manifest())}
        if not self._is_ranked:
            options["results"] = self._write("results.csv", self._results())
        if left == "bundles":
            options["sorted"] = True
        # With pools, every other batch has records, and the rest have totals.
        numbered = list(enumerate(self._stacks))
        recorded, totalled = (numbered[::2], numbered[1::2]) if left == "pools" else [numbered] * 2
        if left in ("records", "pools"):
            options["records"] = self._write("records.csv", self._records(recorded))
        if left in ("batch totals", "pools"):
            options["batch_totals"] = self._write("totals.csv", self._batch_totals(totalled))
        return {**options, **self.election.options}

    def _write(self, name: str, rows: Iterator[list[object]]) -> str:
        self._at.write(name, rows)
        return name

    def _manifest(self) -> Iterator[list[object]]:
        is_sorted = self.election.left == "bundles"
        yield ["Area", "Batch Name", "Number of Ballots", *(["Candidate"] if is_sorted else [])]
        for name, stack in enumerate(self._stacks):
            counted_for = [self.markings[stack.marks[0]]] if is_sorted else []
            yield [stack.area, name, len(stack.marks), *counted_for]

    def _results(self) -> Iterator[list[object]]:
        totals: dict[str, Counter[str]] = {}
        for stack in self._stacks:
            totals.setdefault(stack.contest, Counter()).update(self._votes(stack.marks))
        heading = "Constituency" if self.election.area_seats else "Contest"
        yield [heading, "Candidate", "Party", "Votes", "Ballots cast"]
        for contest, votes in totals.items():
            yield from ([contest, name, name, votes[name], votes.total()] for name in self.names)

    def _records(self, stacks: list[tuple[int, _Stack]]) -> Iterator[list[object]]:
        yield ["Area", "Batch Name", "Ballot Number", CONTEST]
        for name, stack in stacks:
            for position, mark in enumerate(stack.marks.tolist(), 1):
                yield [stack.area, name, position, self.markings[mark]]

    def _batch_totals(self, stacks: list[tuple[int, _Stack]]) -> Iterator[list[object]]:
        yield ["Batch Name", *(f"{CONTEST} - {name}" for name in self.names)]
        for name, stack in stacks:
            votes = self._votes(stack.marks)
            yield [name, *(votes[each] for each in self.names)]

    def read(self, row: Mapping[str, str]) -> dict[str, object]:
        """Return the cells that a board fills in, on a row of the pull list."""
        stack = self._stacks[int(row["Batch Name"])]
        if PAPERS not in row:
            column = VOTE if VOTE in row else stack.contest
            return {column: self.markings[stack.marks[int(row["Ballot Number"]) - 1]]}
        return {**self._votes(stack.marks), PAPERS: len(stack.marks)}

    def fill_in(self, pull_list: Path) -> list[dict[str, object]]:
        """Fill in a pull list, and return what was read, row by row."""
        lines = pull_list.read_text(encoding="utf-8-sig").splitlines()
        rows, readings = csv.DictReader(lines), []
        with pull_list.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows.fieldnames or ())
            writer.writeheader()
            for row in rows:
                readings.append(self.read(row))
                writer.writerow(row | readings[-1])
        return readings

"""Whole commands at the program's limits, and refusals past them.

No `status` should take over 4 times the import time, no `plan` over 15, and nothing over 500 MB.
"""

import os
from pathlib import Path

import xlwt

from benchmarks.growth import add_rounds
from benchmarks.timing import Bench, Results, bench

MOST_BATCHES = 2_000_000
LAST_XLS_CELL = 65_535, 255


def _each(at: Bench, what: str, *lines: str) -> Results:
    for line in lines:
        yield f"{what}: {line}"[:62], str(at.time(line))


def _rounds(at: Bench, rounds: int) -> Results:
    add_rounds(at, rounds)
    yield from _each(at, f"{rounds} rounds", "status", "plan", "report")


def _seats(at: Bench) -> Results:
    winners = [60_000 - 400 * place for place in range(9)]
    losers = [winners[-1] - 15_000 - 400 * place for place in range(21)]
    totals = " ".join(f"--reported C{n}={votes}" for n, votes in enumerate(winners + losers))
    at.do(f"init {totals} --seats 9 --ballots 250000")
    yield from _each(at, "9 seats among 30", "status", "plan")
    at.do("draw --size 1000")
    at.do(f"draw --seed {at.seed()} --output pull.csv")
    at.fill_in("pull.csv", {f"C{n}": votes for n, votes in enumerate(winners + losers)})
    at.do("record --file pull.csv")
    yield from _each(at, "9 seats among 30, after a round", "status", "plan")


def _many_seats(at: Bench) -> Results:
    winners = [60_000 - 400 * place for place in range(20)]
    for candidates in (60, 500):
        losers = [37_400 - 20_000 * place // candidates for place in range(candidates - 20)]
        totals = " ".join(f"--reported C{n}={votes}" for n, votes in enumerate(winners + losers))
        given = f"{totals} --seats 20 --ballots 1000000"
        at.do(f"--db {candidates}.db init {given}")
        yield from _each(at, f"20 seats among {candidates}", f"--db {candidates}.db status")


def _contests(at: Bench) -> Results:
    if not (data := os.environ.get("AUDIT_TEST_DATA")):
        yield "Colorado's 723 contests", "not run: set AUDIT_TEST_DATA"
        return
    results = Path(data, "results/us/colorado-2024-tabulate.csv").resolve()
    given = f"--results '{results}' --ballots 3300000"
    yield from _each(at, "723 contests", f"plan {given}", f"init {given}", "status", "plan")
    yield from _each(at, "723 contests", "plan --json")


def _billion(at: Bench) -> Results:
    simulate = "simulate --ballots 1000000000"
    yield from _each(at, "ends", f"{simulate} --true 51% --reported 51%")
    endless = f"{simulate} --true 50% --method posterior"
    yield f"refused: {endless}"[:62], str(at.time(endless, fails=True))


def _batches(at: Bench, batches: int) -> Results:
    at.manifest(100 * batches, batches)
    what = f"{batches:,} batches"
    yield from _each(at, what, f"init --reported A={55 * batches} --manifest m.csv", "draw")
    yield from _each(at, what, f"draw --seed {at.seed()} --output pull.csv")
    at.fill_in("pull.csv", {"A": 0.55, "Other": 0.45})
    yield from _each(at, what, "record --file pull.csv", "status", "report", "export out")
    yield from _each(at, what, "verify out", "verify")


def _entries(at: Bench, entries: int) -> Results:
    at.manifest(5_000_000, 50_000)
    at.do("init --reported A=2525000 --reported B=2475000 --manifest m.csv")
    at.do(f"draw --size {entries}")
    what = f"{entries:,} entries"
    yield from _each(at, what, f"draw --seed {at.seed()} --output pull.csv")
    at.fill_in("pull.csv", {"A": 0.505, "B": 0.495})
    yield from _each(at, what, "record --file pull.csv", "status", "report", "export out")
    yield from _each(at, what, "verify out", "verify")


def _refusals(at: Bench) -> Results:
    rows = "".join(f"Box {n},10\n" for n in range(MOST_BATCHES + 1))
    (at.folder / "batches.csv").write_text(f"Batch,Ballots\n{rows}")
    (at.folder / "line.csv").write_bytes(b"Box 1,10," * (190_000_000 // 9))
    book = xlwt.Workbook()
    book.add_sheet("Batches").write(*LAST_XLS_CELL, "Box 1")
    book.save(at.folder / "far.xls")
    for name, fault in (
        ("batches.csv", "2,000,001 batches"),
        ("line.csv", "a 190 MB line"),
        ("far.xls", "a far cell"),
    ):
        yield f"refused: {fault}", str(at.time(f"init --winner A --manifest {name}", fails=True))


def run(quick: bool) -> Results:
    for case in (_seats, _many_seats, _contests, _billion, _refusals):
        with bench(quick) as at:
            yield from case(at)
    for sized, size in ((_rounds, 200), (_entries, 300_000), (_batches, MOST_BATCHES)):
        with bench(quick) as at:
            yield from sized(at, size // 100 if quick else size)

"""Whole commands, as multiples of the time to import SQLAlchemy's ORM and scipy.special."""

import os
import sys
import zipfile
from pathlib import Path

from benchmarks.timing import SEED, Bench, Results, bench


def _unseeded(at: Bench, ballots: int, reported: bool) -> Results:
    share = at.dice.uniform(0.52, 0.57)
    given = f"--reported A={round(share * ballots)}" if reported else "--winner A"
    at.do(f"init {given} --ballots {ballots}")
    for line in ("record A=104 Other=96", "status", "plan"):
        kind = "reported" if reported else "no totals"
        yield f"{line.split()[0]}: {ballots:,} ballots, {kind}", str(at.time(line))


def _official(at: Bench, ballots: int, batches: int) -> Results:
    lead = at.dice.uniform(0.015, 0.03) if ballots > 10**5 else 0.1
    shares = {"A": 0.44 + lead / 2, "B": 0.44 - lead / 2, "C": 0.11}
    totals = " ".join(f"--reported {name}={int(s * ballots)}" for name, s in shares.items())
    at.manifest(ballots, batches)

    def timed(label: str, line: str, typed: str = "") -> tuple[str, str]:
        return f"{label}: {ballots:,} in {batches:,} batches", str(at.time(line, typed=typed))

    yield timed("init", f"init {totals} --manifest m.csv")
    yield timed("plan", "plan")
    at.do("draw --size 1000")
    yield timed("draw --seed, 1,000", f"draw --seed {at.seed()} --output first.csv")
    yield timed("draw, papers to print", "draw --boards 4 --output papers.html")
    at.do("draw --boards 1")
    yield timed("record, a tally", "record A=440 B=445 C=115")
    yield timed("correct", "correct 6 --reason r A=445 B=440 C=115")
    yield timed("status", "status")
    yield timed("report", "report")
    yield timed("draw, sized for 90%", "draw")
    yield timed("draw --seed, that round", f"draw --seed {at.seed()} --output pull.csv")
    yield timed("session, 200 keys", "session", "1\n" * 200)
    at.fill_in("pull.csv", shares | {"blank": 0.01})
    rows = (at.folder / "pull.csv").read_text().splitlines(keepends=True)
    (at.folder / "pull.csv").write_text("".join([rows[0], *rows[201:]]))
    yield timed(f"record --file, {len(rows) - 201:,}", "record --file pull.csv")
    for line in ("status", "report", "export out", "verify out", "verify", "log", "backup b.db"):
        yield timed(f"then {line}", line)
    yield timed("hand-count", "hand-count")


def _large_sample(at: Bench, size: int) -> Results:
    at.manifest(5_000_000, 50_000)
    at.do("init --reported A=2525000 --reported B=2475000 --manifest m.csv")
    at.do(f"draw --size {size}")
    at.do(f"draw --seed {at.seed()} --output pull.csv")
    at.fill_in("pull.csv", {"A": 0.505, "B": 0.495})
    for line in (
        "record --file pull.csv",
        "status",
        "report",
        "export out",
        "verify out",
        "verify",
    ):
        yield f"{line}: {size:,} sampled ballots", str(at.time(line))


def _without_an_audit(at: Bench) -> Results:
    click = [sys.executable, "-c", "import click"]
    yield "--help, against importing click", str(at.time("--help", baseline=click))
    for line in (
        "demo",
        "forecast --mean 0.524 --sd 0.041 --poll 190/400 --output forecast.html",
        "simulate --ballots 20000 --true 50% --method posterior --max 2000",
        "simulate --ballots 50000 --true 53% --reported 55%",
    ):
        yield line[:60], str(at.time(line))
    with zipfile.ZipFile(at.folder / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("m.csv", b"0" * 201_000_000)
    yield (
        "refusing a zip past the limit",
        str(at.time("init --winner A --manifest big.zip", fails=True)),
    )


def _public_files(at: Bench) -> Results:
    if not (data := os.environ.get("AUDIT_TEST_DATA")):
        yield "the public election files", "not run: set AUDIT_TEST_DATA"
        return
    manifests = Path(data, "manifests/colorado-2024").resolve()
    yield "init: Colorado's 42 manifests", str(at.time(f"init --winner A --manifest '{manifests}'"))
    results = Path(data, "results/uk/HoC-GE2024-results-by-candidate.csv").resolve()
    yield "plan --results: 650 seats", str(at.time(f"plan --results '{results}'"))


def run(quick: bool) -> Results:
    yield "inputs made from the seed", str(SEED)
    for ballots in (1_000,) if quick else (1_000, 50_000, 200_000_000):
        for reported in (False, True):
            with bench(quick) as at:
                yield from _unseeded(at, ballots, reported)
    for size in ((50_000, 500),) if quick else ((50_000, 500), (6_000_000, 60_000)):
        with bench(quick) as at:
            yield from _official(at, *size)
    with bench(quick) as at:
        yield from _large_sample(at, 1_000 if quick else 100_000)
    for part in (_without_an_audit, _public_files):
        with bench(quick) as at:
            yield from part(at)

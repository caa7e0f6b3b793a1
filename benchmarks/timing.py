"""Timing whole commands and single calls."""

import csv
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

AUDIT = str(shutil.which("audit", path=Path(sys.executable).parent))
IMPORTS = [sys.executable, "-c", "import sqlalchemy.orm, scipy.special"]
SEED = int(os.environ.get("AUDIT_BENCHMARK_SEED") or random.randrange(10**6))
RUNS = int(os.environ.get("AUDIT_BENCHMARK_RUNS") or 3)
Results = Iterator[tuple[str, str]]

# A child's peak memory includes its parent's at the fork, so a small process does the forking.
_LAUNCHER = """
import os, signal, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Idle threads spin, which counts as processor time.
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
signal.signal(signal.SIGTERM, lambda *_: os.kill(child, signal.SIGTERM))
_, status, usage = os.wait4(child, 0)
megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
print(usage.ru_utime + usage.ru_stime, megabytes, status, file=sys.stderr)
"""


class Cost(NamedTuple):
    seconds: float  # The processor's.
    megabytes: float
    ratio: float  # To the baseline, timed just before.

    def __str__(self) -> str:
        return f"{self.ratio:5.2f}×  {self.seconds:6.2f} s  {self.megabytes:4.0f} MB"

    def grown_from(self, smaller: "Cost") -> str:
        time, memory = self.seconds / smaller.seconds, self.megabytes / smaller.megabytes
        return f"│ ten times that: {self} │ time grew {time:4.1f}×, memory {memory:3.1f}×"


def _started(words: list[str], folder: Path, output: int) -> "subprocess.Popen[str]":
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *words]
    return subprocess.Popen(launcher, cwd=folder, stdin=PIPE, stdout=output, stderr=PIPE, text=True)


def _launch(words: list[str], folder: Path, typed: str, fails: bool) -> tuple[float, float]:
    _, errors = _started(words, folder, DEVNULL).communicate(typed)
    *_, seconds, megabytes, status = errors.split()
    if bool(int(status)) != fails:
        raise RuntimeError(f"{words}: {errors}")
    return float(seconds), float(megabytes)


class Bench:
    """A folder in which commands are timed, each run from the same starting state."""

    def __init__(self, folder: Path, runs: int) -> None:
        self.folder, self.runs, self.dice = folder, runs, random.Random(SEED)

    def do(self, line: str) -> None:
        _launch([AUDIT, *shlex.split(line)], self.folder, "", False)

    def time(
        self, line: str, *, typed: str = "", fails: bool = False, baseline: list[str] = IMPORTS
    ) -> Cost:
        return self.time_program([AUDIT, *shlex.split(line)], typed, fails, baseline)

    def time_program(
        self, words: list[str], typed: str = "", fails: bool = False, baseline: list[str] = IMPORTS
    ) -> Cost:
        costs = []
        for run in range(self.runs):
            with tempfile.TemporaryDirectory() as scratch:
                last = run == self.runs - 1  # The last run is the one that moves the audit on.
                folder = (
                    self.folder if last else shutil.copytree(self.folder, Path(scratch, "copy"))
                )
                unit, _ = _launch(baseline, folder, "", False)
                seconds, megabytes = _launch(words, folder, typed, fails)
            costs.append((seconds, megabytes, seconds / unit))
        return Cost(*(median(column) for column in zip(*costs, strict=True)))

    def time_server(self, name: str, visit: Callable[[str], None]) -> Cost:
        """Return what it costs to start serving this audit file, and to answer one visit."""
        unit, _ = _launch(IMPORTS, self.folder, "", False)
        server = _started([AUDIT, "--db", name, "serve", "--port", "0"], self.folder, PIPE)
        try:
            visit(next(line.strip() for line in server.stdout or () if "key=" in line))
        finally:
            server.terminate()
            *_, seconds, megabytes, _ = server.communicate()[1].split()
        return Cost(float(seconds), float(megabytes), float(seconds) / unit)

    def seed(self) -> str:
        return "".join(self.dice.choices("0123456789", k=20))

    def write(self, name: str, rows: Iterable[list[object]]) -> None:
        with (self.folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)

    def manifest(self, ballots: int, batches: int) -> None:
        cuts = [0, *sorted(self.dice.sample(range(1, ballots), batches - 1)), ballots]
        rows: list[list[object]] = [
            [f"Box {i // 40}", i % 7, i, cuts[i + 1] - cuts[i]] for i in range(batches)
        ]
        self.write("m.csv", [["Container", "Tabulator", "Batch Name", "Number of Ballots"], *rows])

    def fill_in(self, name: str, shares: dict[str, float], contests: int = 1) -> None:
        with (self.folder / name).open(newline="") as file:
            header, *rows = csv.reader(file)
        names, weights = list(shares), list(shares.values())
        filled = [
            [*row[:-contests], *self.dice.choices(names, weights, k=contests)] for row in rows
        ]
        self.write(name, [list(row) for row in (header, *filled)])


@contextmanager
def bench(quick: bool) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        yield Bench(Path(folder), 1 if quick else RUNS)


def forget() -> None:
    """Empty the program's caches, so that a call is timed as a first call."""
    for name, module in list(sys.modules.items()):
        if name.startswith("audit.stats"):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def seconds_for(call: Callable[[], object]) -> float:
    """Return the median processor time of as many cold calls as fit in half a second."""
    times: list[float] = []
    while sum(times[1:]) < 0.5 and sum(times) < 3 and len(times) < 200:
        forget()
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return median(times[1:] or times)  # The first call may have had to import.

"""Loading cast vote records, against Arlo's reader if AUDIT_ARLO_PYTHON names a Python with it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.exports import write_export
from benchmarks.timing import SEED, Results

CONTESTS = 60

# Each reader has a process of its own, for its peak memory and because their libraries clash.
_OURS = """
from pathlib import Path
from audit.readers.records import read_records
def load(export, manifest):
    return len(read_records([Path(export)], keep={keep}))
"""
# Only its parser is timed. Arlo goes on to add up the votes and store the rows, which takes longer.
_ARLO = """
import csv
from types import SimpleNamespace
from server.api import cvrs
def load(export, manifest):
    rows = list(csv.reader(open(manifest)))[1:]
    batches = [cvrs.Batch(tabulator=row[0], name=row[1]) for row in rows]
    cvrs.retrieve_file_to_buffer = lambda *_: open(export, "rb")
    _, cards = cvrs.parse_dominion_cvrs(SimpleNamespace(cvr_file=None, batches=batches), "")
    return sum(1 for _ in cards)
"""
_MEASURE = """
import resource, sys, time
start = time.process_time()
cards = load(*sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(cards, time.process_time() - start, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""


def _load(python: str, reader: str, files: tuple[Path, Path], cards: int) -> tuple[float, float]:
    """Return the processor's seconds, without the imports, and the peak megabytes."""
    printed = subprocess.check_output([python, "-c", reader + _MEASURE, *files], text=True)
    read, seconds, megabytes = printed.split()[-3:]
    if int(read) != cards:
        raise RuntimeError(f"{python} read {read} cards of {cards}")
    return float(seconds), float(megabytes)


def run(quick: bool) -> Results:
    cards = 20_000 if quick else 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        files = write_export(Path(folder), cards, CONTESTS, SEED)
        size = f"{files[0].stat().st_size / 1e6:.0f} MB"
        yield f"a Dominion CSV of {cards:,} cards and {CONTESTS} contests", size
        ours, megabytes = _load(sys.executable, _OURS.format(keep=None), files, cards)
        yield "every contest", f"{ours:6.2f} s  {megabytes:4.0f} MB"
        one = _OURS.format(keep="{'Contest 1': 'Contest 1'}.get")
        seconds, megabytes = _load(sys.executable, one, files, cards)
        yield "one contest", f"{seconds:6.2f} s  {megabytes:4.0f} MB"
        if python := os.environ.get("AUDIT_ARLO_PYTHON"):
            seconds, megabytes = _load(python, _ARLO, files, cards)
            yield (
                "Arlo's parser",
                f"{seconds:6.2f} s  {megabytes:4.0f} MB  {seconds / ours:.1f}× ours",
            )
        else:
            yield "Arlo's parser", "not run: AUDIT_ARLO_PYTHON is not set"

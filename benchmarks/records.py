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
    records = read_records([Path(export)], keep={keep})
    for contest in records.contests.values():
        contest.totals()
    return len(records)
"""
# Arlo's database is replaced by one that does nothing, so storing the rows is not timed.
_ARLO = """
import csv
from types import SimpleNamespace
from unittest.mock import MagicMock
from server.api import cvrs
for name in ("Jurisdiction", "Session", "db_session", "db_engine", "clear_cvr_ballots", "contests",
             "activity_base", "record_activity"):
    setattr(cvrs, name, MagicMock())
def county(export, manifest):
    cvrs.retrieve_file_to_buffer = lambda *_: open(export, "rb")
    rows = list(csv.reader(open(manifest)))[1:]
    return SimpleNamespace(
        id="", cvr_file=None, cvr_file_type=cvrs.CvrFileType.DOMINION, manifest_num_ballots=0,
        election=SimpleNamespace(audit_type=None),
        batches=[cvrs.Batch(tabulator=row[0], name=row[1]) for row in rows],
    )
"""
_ARLO_TASKS = {
    "Arlo, reading the cards and adding up their votes": """
def load(*files):
    cvrs.Jurisdiction.query.get.return_value = read = county(*files)
    cvrs.process_cvr_file("", "", "", None, lambda *_: None)
    return read.cvr_contests_metadata["Contest 1"]["total_ballots_cast"]
""",
    "Arlo, only splitting the rows, without looking at a vote": """
def load(*files):
    return sum(1 for _ in cvrs.parse_dominion_cvrs(county(*files), "")[1])
""",
}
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
        python = os.environ.get("AUDIT_ARLO_PYTHON")
        if not python:
            yield "Arlo", "not run: AUDIT_ARLO_PYTHON is not set"
            return
        for label, task in _ARLO_TASKS.items():
            seconds, megabytes = _load(python, _ARLO + task, files, cards)
            yield label, f"{seconds:6.2f} s  {megabytes:4.0f} MB  {seconds / ours:.1f}× our time"

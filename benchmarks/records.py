"""Loading cast vote records, beside Arlo's and SHANGRLA's readers.

AUDIT_ARLO_PYTHON names a Python that has Arlo. SHANGRLA is run if it is on PYTHONPATH.
"""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from benchmarks.exports import write_export
from benchmarks.json_exports import write_json_export
from benchmarks.timing import SEED, Results

CONTESTS, CONTESTS_IN_JSON = 60, 15

# Each reader has a process of its own, for its peak memory and because their libraries clash.
_OURS = """
from pathlib import Path
from audit.readers.records import read_records
def load(export, *_):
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
_SHANGRLA = """
from shangrla.core.Audit import CVR
from shangrla.formats.Dominion import Dominion
def load(export):
    records = Dominion.read_cvrs_directory(export)
    CVR.tabulate_votes(records)
    return len(records)
"""
_MEASURE = """
import resource, sys, time
start = time.process_time()
cards = load(*sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(cards, time.process_time() - start, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""


def _load(python: str, reader: str, files: tuple[Path, ...], cards: int) -> tuple[float, float]:
    """Return the processor's seconds, without the imports, and the peak megabytes."""
    printed = subprocess.check_output([python, "-c", reader + _MEASURE, *files], text=True)
    read, seconds, megabytes = printed.split()[-3:]
    if int(read) != cards:
        raise RuntimeError(f"{python} read {read} cards of {cards}")
    return float(seconds), float(megabytes)


def _json(cards: int) -> Results:
    with tempfile.TemporaryDirectory() as folder:
        export = write_json_export(Path(folder), cards, CONTESTS_IN_JSON, SEED)
        size = f"{sum(file.stat().st_size for file in export.iterdir()) / 1e6:.0f} MB"
        yield f"Dominion JSON of {cards:,} cards and {CONTESTS_IN_JSON} contests", size
        ours, megabytes = _load(sys.executable, _OURS.format(keep=None), (export,), cards)
        yield "every contest", f"{ours:6.2f} s  {megabytes:4.0f} MB"
        if not find_spec("shangrla"):
            yield "SHANGRLA", "not run: shangrla not on PYTHONPATH"
            return
        seconds, megabytes = _load(sys.executable, _SHANGRLA, (export,), cards)
        yield "SHANGRLA", f"{seconds:6.2f} s  {megabytes:4.0f} MB  {seconds / ours:.1f}× our time"


def _csv(cards: int) -> Results:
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


def run(quick: bool) -> Results:
    yield from _csv(20_000 if quick else 1_000_000)
    yield from _json(1_000 if quick else 50_000)

"""Whole commands in comparison audits, as multiples of the import time.

No `plan` should take over 15, and no `status` over 4. With 5 million cards, `draw`, `record` and
`status` should each take under 3.
"""

import csv
import os
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.exports import write_export
from benchmarks.timing import Bench, Results, bench

TARGETS = ("Contest 1", "Contest 2", "Contest 3", "Contest 40")
EXPORTS = {
    "Jefferson": "ess/jefferson-co-2015-excerpt.csv",
    "San Francisco": "dominion-json/san-francisco-2024-excerpt.zip",
    "Orange County": "hart/orange-county-test-set.zip",
}
_ID_COLUMN = 4


def _public_files(at: Bench, data: Path) -> Results:
    for county, export in EXPORTS.items():
        records = data / "comparison/cvr" / export
        yield f"plan --records: {county}", str(at.time(f"plan --records '{records}'"))
    totals = data / "comparison/batch-comparison/georgia-2026/candidate_totals.zip"
    files = f"--batch-totals '{totals}' --manifest '{data}/manifests/georgia-2026/manifests.zip'"
    yield "plan --batch-totals: Georgia, in three designs", str(at.time(f"plan {files}"))
    for pull in ("batches", "ballots"):
        at.do(f"--db {pull}.db init {files} --pull {pull}")
        for command in ("plan", "status"):
            yield f"{command}: Georgia, pulling {pull}", str(at.time(f"--db {pull}.db {command}"))


def fill_in(pull_list: Path, export: Path) -> None:
    """Fill in a pull list as boards would, if every record is right."""
    with pull_list.open(newline="", encoding="utf-8-sig") as file:
        rows = {row["Imprinted ID"]: row for row in csv.DictReader(file)}
    with export.open(newline="") as file:
        _, titles, names, _ = csv.reader(islice(file, 4))
        for line in file:
            if row := rows.get(line.split(",", _ID_COLUMN + 1)[_ID_COLUMN]):
                cells = list(zip(titles, names, line.rstrip().split(","), strict=True))
                row.update({contest: _marks(contest, cells) for contest in TARGETS})
    with pull_list.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(next(iter(rows.values()))))
        writer.writeheader()
        writer.writerows(rows.values())


def _marks(contest: str, cells: list[tuple[str, str, str]]) -> str:
    own = {name: cell for title, name, cell in cells if title.startswith(f"{contest} (")}
    if not any(own.values()):
        return "absent"
    return "+".join(name for name, cell in own.items() if cell == "1") or "blank"


def _cards(at: Bench, cards: int) -> Results:
    with tempfile.TemporaryDirectory() as apart:  # Each timed run copies the bench's own folder.
        export, manifest = write_export(Path(apart), cards)
        targets = " ".join(f"--contest '{each}'" for each in TARGETS)
        files = f"--records '{export}' --manifest '{manifest}'"
        at.do(f"--db every.db init {files}")
        yield "draw: all 60 contests", str(at.time("--db every.db draw"))
        (at.folder / "every.db").unlink()
        at.do(f"init {files} {targets}")
        for line in ("plan", "status", "draw"):
            yield f"{line}: {cards:,} cards", str(at.time(line))
        yield "draw --seed", str(at.time(f"draw --seed {at.seed()} --output pull.csv"))
        fill_in(at.folder / "pull.csv", export)
    yield "record --file", str(at.time("record --file pull.csv"))
    yield "status: after the round", str(at.time("status"))


def run(quick: bool) -> Results:
    with bench(quick) as at:
        yield from _cards(at, 10_000 if quick else 5_000_000)
    if not (data := os.environ.get("AUDIT_TEST_DATA")):
        yield "the public election files", "not run: set AUDIT_TEST_DATA"
        return
    with bench(quick) as at:
        yield from _public_files(at, Path(data).resolve())

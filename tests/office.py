"""An election office for tests: a folder, and the `audit` command run in it."""

import csv
import json
import shlex
import shutil
import sys
from pathlib import Path

from click.testing import CliRunner

from audit.cli import main

COMMAND = shutil.which("audit", path=Path(sys.executable).parent)
SEED = "64496045949432238293"
SEEDS = [f"098765{n:014d}" for n in range(1, 60)]
TWO_CONTESTS = """Office,Candidate,Votes
Mayor,Ash,700
Mayor,Birch,250
Levy,Yes,520
Levy,No,430
"""


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


class Office:
    columns = "1000000"  # So that a test can look for a sentence, wherever its lines would break.

    def __init__(self, folder, location=None):
        self.folder = folder
        self.location = location or folder / "audit.db"

    def run(self, line, *more, input=""):
        words = [*shlex.split(line), *map(str, more)]
        runner = CliRunner(env={"COLUMNS": self.columns})
        return runner.invoke(main, words, input=input, catch_exceptions=False)

    def __call__(self, line, *more, input=""):
        result = self.run(line, *more, input=input)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, line, *more):
        return json.loads(self(line, *more, "--json"))

    def contest(self, name=None):
        contests = self.json("status")["contests"]
        return next(each for each in contests if name in (None, each["name"]))

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refused(self, line, *more, saying, input=""):
        """Check that a command fails, says why, and changes no file."""
        before = self.files()
        result = self.run(line, *more, input=input)
        assert result.exit_code != 0, result.output
        assert saying in result.stderr, result.stderr
        assert self.files() == before
        return result.stderr

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def manifest(self, *counts):
        rows = "".join(f"Box {i},{count}\n" for i, count in enumerate(counts, 1))
        self.write("manifest.csv", "Batch Name,Number of Ballots\n" + rows)

    def seeded(self, size, options="", seed=SEED):
        """Open a round and give it its seed. Return the pull list's rows."""
        self(f"draw --size {size}")
        self(f"draw --seed {seed} --output pull-{seed}.csv {options}")
        return read_csv(f"pull-{seed}.csv")

    def record_rows(self, rows):
        write_csv("filled.csv", rows)
        return self.json("record --file filled.csv")

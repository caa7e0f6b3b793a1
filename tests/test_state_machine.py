"""Random walks through the workflow, against a plain list of the readings that stand."""

import random
from collections import Counter
from itertools import count

import pytest

from audit.errors import AuditError
from audit.findings.figures import all_figures
from audit.readers.amounts import parse_counts
from audit.readers.sources import Source
from audit.reports.summary import status_summary
from audit.workflow import correcting, drawing, hand_counts, publishing, recording, setting_up
from audit.workflow.audit_file import AuditFile
from audit.workflow.verifying import verify_file, verify_folder
from tests import stranger

MARKS = ["Ash"] * 7 + ["Birch", "Birch", "blank", "not-found", "write-in", "Ash+Birch"]


def start(path, seeded):
    manifest = Source("m.csv", b"Batch Name,Number of Ballots\nA,150\nB,0\nC,150\n")
    request = setting_up.Request(
        reported=["Ash=190", "Birch=90"],
        ballots="300",
        manifests=[manifest] * seeded,
        contests=["C"],
    )
    return setting_up.start_audit(path, setting_up.prepare(request))


def typed(marks):
    return [f"{name}={n}" for name, n in ({"Ash": 0, "Birch": 0} | Counter(marks)).items()]


class Walk:
    def __init__(self, folder, seed):
        self.dice, self.folder, self.seeded = random.Random(seed), folder, seed % 2
        self.file, self.names = start(folder / "audit.db", self.seeded), count()
        self.rounds = []  # Each: size, committed, seed, and its marks by entry.
        self.by_hand, self.totals = False, None

    def marks(self, size):
        return self.dice.choices(MARKS, k=size)

    def room(self):
        return self.rounds and self.rounds[-1]["size"] - sum(
            map(len, self.rounds[-1]["by"].values())
        )

    def draw(self):
        size, seed = self.dice.randint(1, 14), f"{self.dice.getrandbits(90):030d}"
        if self.room() and size == self.rounds[-1]["size"]:
            return
        drawing.draw(self.file, size=size, contests=["C"])
        if self.seeded:
            drawing.draw(self.file, seed=seed)
        self.rounds.append({"size": size, "committed": True, "seed": seed, "by": {}})

    def tally(self):
        marks = self.marks(self.dice.choice([self.room() or 5, self.dice.randint(1, 9)]))
        event = recording.record_tally(self.file, parse_counts(typed(marks)), again=True)
        if not self.room():
            self.rounds.append({"size": len(marks), "committed": False, "by": {}})
        self.rounds[-1]["by"][event.number] = marks

    def ballot(self):
        draws = self.file.current().sets[0].rounds[-1].draws if self.rounds else [1]
        marks = self.marks(1)
        reading = {"C": tuple(marks[0].split("+"))}
        event = recording.record_ballot(self.file, self.dice.choice(draws), reading)
        self.rounds[-1]["by"][event.number] = marks

    def _some_entry(self):
        standing = [(each, number) for each in self.rounds for number in each["by"]]
        return self.dice.choice(standing or [(None, 1)])

    def correct(self):
        read, number = self._some_entry()
        old = len(read["by"][number]) if read else 1
        closed = read is not (self.rounds or [None])[-1] or not self.room()
        marks = self.marks(old + (self.dice.random() < 0.3))
        correcting.correct(self.file, number, "r", parse_counts(typed(marks)))
        read["by"][number] = marks
        if closed and not read["committed"]:
            read["size"] += len(marks) - old

    def void(self):
        read, number = self._some_entry()
        correcting.void(self.file, number, "r")
        del read["by"][number]

    def hand_count(self):
        totals = typed(self.marks(self.dice.randint(250, 300))) if self.by_hand else []
        hand_counts.hand_count(self.file, parse_counts(totals))
        self.by_hand, self.totals = True, totals

    def reopen(self):
        self.file = AuditFile(self.file.path)

    def fresh(self):
        """Return a new audit that is given only what stands."""
        file = start(self.folder / f"fresh-{next(self.names)}.db", self.seeded)
        for read in self.rounds:
            if read["committed"]:
                drawing.draw(file, size=read["size"], contests=["C"])
            if self.seeded:
                drawing.draw(file, seed=read["seed"])
            if marks := [mark for each in read["by"].values() for mark in each]:
                recording.record_tally(
                    file, parse_counts(typed(marks)), size=read["size"], again=True
                )
        if self.by_hand:
            hand_counts.hand_count(file, parse_counts(self.totals))
        return file


def figures(file):
    (contest,) = status_summary(file.current())["contests"]
    return {key: value for key, value in contest.items() if key not in ("flags", "statement")}


@pytest.mark.parametrize("seed", range(8))
def test_figures_are_those_of_the_entries_that_stand(tmp_path, seed):
    walk, accepted = Walk(tmp_path, seed), Counter()
    moves = ["draw"] * 3 + ["tally"] * 4 + ["ballot", "correct"] * 2 + ["void", "reopen"]
    for step in range(70):
        move = walk.dice.choice(moves + ["hand_count"] * 4 * (step > 58 and seed > 3))
        before = walk.file.path.read_bytes()
        try:
            getattr(walk, move)()
        except AuditError:
            assert walk.file.path.read_bytes() == before
            continue
        accepted[move] += 1
        verified = verify_file(walk.file.path).figures[0]
        assert verified.risk == all_figures(walk.file.current())[0].risk
        assert figures(walk.file) == figures(walk.fresh())
    assert accepted.total() > 20 and len(accepted) >= 5
    publishing.export(walk.file, tmp_path / "evidence")
    assert stranger.verify(tmp_path / "evidence") == verify_folder(tmp_path / "evidence").audit.head

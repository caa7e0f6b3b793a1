"""Keeps an audit of today's format, with every kind of event: `python -m tests.formats`."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from audit.storage.formats import formats
from audit.workflow import boards, publishing
from audit.workflow.audit_file import AuditFile
from audit.workflow.board_lists import list_of
from audit.workflow.piles import BoardInRound
from tests.office import SEEDS, Office
from tests.scenario import play


def _in_the_room(office):
    office("add --reported Yes=70 --reported No=20 --threshold 2/3 --ballots 90 --contest Bond")
    office("draw --set Bond --size 4")
    office(f"draw --set Bond --seed {SEEDS[1]}")
    file, place = AuditFile(Path("audit.db")), BoardInRound(3, 1, 1)
    boards.change_settings(file, observers=True, by="Clerk")
    for member in (1, 2):
        boards.name_member(file, place, member, f"Member {member}")
        with file.writing() as writer:
            work = list_of(writer, place)
            for pull in work.piles[0].pulls:
                boards.log_reading(writer, work, member, pull.draw, {"Bond": ("Yes",)}, after=0)
    boards.sign(file, place, (1, 2), seen=len(file.current().events))
    return file


kept = Path(__file__).resolve().parent / formats()[-1] / "everything"
kept.mkdir(parents=True)  # One that is already kept is never rewritten.
os.environ["AUDIT_BY"] = "Clerk"
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    office = Office(Path(folder))
    play(office)
    publishing.export(_in_the_room(office), Path("final"))
    shutil.make_archive(str(kept / "evidence"), "zip", "final")
    shutil.copy("audit.db", kept)
    (kept / "status.json").write_text(office("status --json"))

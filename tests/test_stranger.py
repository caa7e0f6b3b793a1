"""A verifier that shares no code with the program gets the same draws, risks and verdicts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import stranger
from tests.formats.test_formats import HERE, KEPT
from tests.office import SEEDS
from tests.scenario import play


def agrees(office):
    office("export evidence")
    return stranger.verify(Path("evidence"))


def test_a_stranger_can_verify_on_the_standard_library_alone(office):
    play(office)
    words = [sys.executable, "-I", "-S", stranger.__file__, "evidence"]
    head = json.loads(Path("evidence/summary.json").read_text())["head"]
    assert head in subprocess.run(words, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("set_up", "tally"),
    [
        ("--reported Yes=1400 --reported No=500 --threshold 2/3", "Yes=80 No=17 blank=3"),
        ("--reported Yes=1000 --reported No=900 --threshold 60%", "Yes=45 No=54 write-in=1"),
        ("--reported A=1200 --reported B=700 --method bravo", "A=66 B=33 not-found=1"),
        ("--reported A=1200 --reported B=700 --method providence", "A=62 B=34 absent=4"),
        (
            "--reported A=1500 --reported B=1200 --reported C=600 --seats 2",
            "A+B=55 A+C=15 C=10 A+B+C=20",
        ),
    ],
)
def test_the_stranger_gets_the_same_risk_for_every_kind_of_contest(office, set_up, tally):
    office(f"init --ballots 2000 {set_up}")
    office.seeded(100)
    assert 0 < office.json(f"record {tally}")["contests"][0]["risk"] < 0.5
    assert agrees(office)


@pytest.mark.parametrize("kept", [each for each in KEPT if each.startswith("0002")])
def test_the_stranger_agrees_on_every_kept_audit_exported_today(office, kept):
    shutil.copy(HERE / kept / "audit.db", office.folder)
    assert agrees(office)


def test_the_stranger_follows_a_round_that_a_contest_skipped(shared_sample):
    office = shared_sample
    office.seeded(40)
    office("record --contest Mayor Ash=34 Birch=6")
    office("record --contest Levy Yes=21 No=19")
    office.seeded(50, seed=SEEDS[0])
    office("record --contest Levy Yes=26 No=24")
    office("draw --contest Mayor")
    risk = office.json("record --contest Mayor Ash=5 Birch=45")["contests"][0]["risk"]
    assert risk == 1
    assert agrees(office)
    assert office.json("verify evidence")["draws"] == 90

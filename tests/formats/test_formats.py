"""Audits that earlier releases wrote open with the same figures, and their evidence verifies."""

import json
import shutil
from pathlib import Path

import pytest

from audit.ledger.replay import RULES
from audit.storage.database import formats

KEPT = sorted(Path(__file__).parent.glob("[0-9]*"))


def figures(status):
    for contest in status["contests"]:
        yield from (contest[key] for key in ("name", "ballots", "sampled", "verdict", "risk"))
        for each in contest["candidates"]:
            yield from (each[key] for key in ("name", "reported", "sampled", "mean", "low", "high"))


@pytest.mark.parametrize("kept", KEPT, ids=lambda kept: kept.name)
def test_a_kept_audit_opens_whole(office, kept):
    shutil.copy(kept / "audit.db", office.folder)
    shutil.unpack_archive(kept / "evidence.zip", office.folder / "evidence")
    then, now = json.loads((kept / "status.json").read_text()), office.json("status")
    assert list(figures(now)) == pytest.approx(list(figures(then)))
    for checked in (office.json("verify"), office.json("verify evidence"), now):
        assert checked["fingerprint"] == then["fingerprint"]
    office("report")
    office("draw --set Bond")


def test_todays_format_is_kept_with_every_kind_of_event(office):
    assert KEPT[-1].name == formats()[-1], "Run python -m tests.formats"
    shutil.copy(KEPT[-1] / "audit.db", office.folder)
    assert {entry["kind"] for entry in office.json("log")["entries"]} == set(RULES)

"""Audits that earlier releases wrote open with the same figures, and their evidence verifies.

Each folder holds an audit file, its evidence and its status, as that release wrote them. None is
ever rewritten. Some hold what today's rules would refuse, and these must open too.
"""

import json
import shutil
from pathlib import Path

import pytest

from audit.ledger.events import KINDS
from audit.storage.formats import formats
from audit.wording.verdicts import LABELS

HERE = Path(__file__).parent
KEPT = sorted(path.relative_to(HERE).as_posix() for path in HERE.glob("[0-9]*/*"))

# Verdicts that were wrong when they were given: by kept audit, each contest's verdict today.
CHANGED = {
    "0002/confirmed-then-contradicted": {"Contest": "continue"},
    "0002/skipped-a-round-and-sampled-again": {"Mayor": "continue"},
    "0002/write-ins-as-uncontested": {"Mayor": "continue"},
}


@pytest.fixture(params=KEPT)
def kept(request, office):
    shutil.copy(HERE / request.param / "audit.db", office.folder)
    shutil.unpack_archive(HERE / request.param / "evidence.zip", office.folder / "evidence")
    return request.param


def status_then(kept):
    return json.loads((HERE / kept / "status.json").read_text(encoding="utf-8"))


def figures(contest):
    yield from (contest[key] for key in ("name", "ballots", "sampled", "verdict", "risk"))
    yield from contest["winners"]
    yield from contest["risk_by_round"]
    for each in contest["candidates"]:
        yield from (each[key] for key in ("name", "reported", "sampled", "mean", "low", "high"))


def test_a_kept_audit_gives_the_same_figures(office, kept):
    changed = CHANGED.get(kept, {})
    then, now = status_then(kept)["contests"], office.json("status")["contests"]
    for old, new in zip(then, now, strict=True):
        if old["name"] in changed:
            assert old["verdict"] != new["verdict"] == changed[old["name"]]
            assert (
                f'Under release 0.1.0 the verdict was "{LABELS[old["verdict"]]}", because'
                in new["flags"][-1]
            )
        else:
            assert list(figures(new)) == pytest.approx(list(figures(old)))


def test_a_kept_audit_and_its_evidence_verify_and_are_left_unchanged(office, kept):
    before = office.files()
    for command in ("status", "verify", "verify evidence"):
        assert office.json(command)["fingerprint"] == status_then(kept)["fingerprint"]
    assert office.files() == before


def test_a_kept_audit_can_be_added_to(office, kept):
    if kept.endswith("majority"):  # It takes no other contest.
        office("hand-count --area North")
    else:
        office("add --contest Treasurer --reported Elm=70 --reported Fir=20 --ballots 90")
    office("export later")
    for command in ("verify", "verify later"):
        office(command, "--fingerprint", status_then(kept)["fingerprint"])


def test_todays_format_is_kept_with_every_kind_of_event(office):
    kinds = set()
    for audit in (HERE / formats()[-1]).glob("*/audit.db"):
        shutil.copy(audit, office.folder)
        kinds |= {entry["kind"] for entry in office.json("log")["entries"]}
    assert kinds == set(KINDS), "Run python -m tests.formats"

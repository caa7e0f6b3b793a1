"""A report is vouched for only if the log gives it, and an earlier release's is left alone."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from audit.errors import AuditError, Mismatch
from audit.evidence import format_1
from audit.evidence.encoding import csv_content, json_content
from audit.evidence.formats import RELEASES
from audit.ledger.events import FORMAT
from audit.version import VERSION
from audit.workflow.publishing import export
from tests.contests.build import start
from tests.contests.test_audits import KINDS, marked, read_a_round
from tests.forgeries import read_folder, read_zip, resummed
from tests.formats.test_formats import CHANGED, HERE
from tests.in_memory import verify_files
from tests.office import SEED
from tests.pages import audits


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    export(audits.seats(folder / "audit.db"), folder / "evidence")
    return read_folder(folder / "evidence")


def edited(files, old, new, name="report.html"):
    content = re.sub(old, new, files[name], count=1)
    assert content != files[name]
    return resummed(files | {name: content})


def test_this_release_is_listed_last_with_its_format():
    assert list(RELEASES)[-1] == VERSION
    assert RELEASES[VERSION].number == FORMAT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (rb"Not yet confirmed:", b"Confirmed:"),
        (rb'<p class="spoken">', b'<p class="spoken">Fir wins.</p><p hidden>'),
        (rb"</style>", b'.spoken { display: none } h1::after { content: "Fir wins" }</style>'),
        (rb"<!--estimate-->", b"<!--estimate-->Fir wins"),
        (rb"<!--estimate-->", b"<!--estimate--><!--"),
        (rb'<p class="spoken">', b'<!--estimate-->Fir wins<!--/estimate--><p class="spoken">'),
        (rb'text-anchor="middle">[0-9,]+<', b'text-anchor="middle">Fir wins<'),
        (rb"<dt>Risk limit</dt><dd>5", b"<dt>Risk limit</dt><dd>6"),
        (rb"change the outcome is [^%]*%", b"change the outcome is 77.7%"),
        (rb'"n">1,210', b'"n">1,211'),
    ],
)
def test_a_report_that_shows_anything_else_is_caught(files, old, new):
    with pytest.raises(Mismatch, match=r"report\.html is not the report"):
        verify_files(edited(files, old, new))


def test_the_observers_page_is_made_again_too(files):
    with pytest.raises(Mismatch, match="how-to-check"):
        verify_files(edited(files, b"<h2>", b"<h2>Fir wins. ", "how-to-check.html"))


@pytest.mark.parametrize("version", ["0.1.0", "0.1.9", "0.2.0 ", "0.2.1", "9", ""])
@pytest.mark.parametrize("format", [0, 1, 2, 3])
def test_no_other_release_or_format_excuses_a_false_report(files, version, format):
    summary = json.loads(files["summary.json"]) | {"version": version, "format": format}
    forged = edited(files | {"summary.json": json_content(summary)}, b"Not yet conf", b"Conf")
    with pytest.raises(AuditError):
        verify_files(forged)


def test_evidence_rewritten_whole_in_the_earlier_format_is_caught(files):
    good = verify_files(files)
    tables = format_1.tables(good.audit, good.pulls, {})
    forged = files | {name: b"".join(csv_content(rows)) for name, rows in tables.items()}
    forged["summary.json"] = json_content(format_1.summary(good.audit, good.figures, "0.1.0"))
    with pytest.raises(Mismatch, match="was set up by release"):
        verify_files(resummed(forged))


def test_another_computers_random_numbers_are_no_tampering(files, monkeypatch):
    ours = np.random.default_rng
    monkeypatch.setattr(np.random, "default_rng", lambda *_: ours(2024))
    verified = verify_files(files)
    assert verified.report == "same-but-for-last-digits"
    assert "No verdict or risk rests on them" in verified.notes[0]


def test_an_earlier_releases_report_is_not_vouched_for_and_not_accused(office):
    kept = HERE / "0002/everything/evidence.zip"
    said = office.json("verify", kept)
    assert (said["verified"], said["release"], said["report"]) == (True, "0.1.0", "not-rebuilt")
    assert "not vouched for" in said["notes"][-1]
    assert said["notes"][-1] in office("verify", kept)
    for old, new in ((b'spoken">Confirmed', b'spoken">Not confirmed'), (b"Ash wins", b"Elm wins")):
        with pytest.raises(Mismatch, match="verdicts"):
            verify_files(edited(read_zip(kept), old, new))


@pytest.mark.parametrize("kept", CHANGED)
def test_verify_says_where_todays_verdict_is_not_the_published_one(office, kept):
    said = office.json("verify", HERE / kept / "evidence.zip")
    differing = [each for each in said["contests"] if each["verdict"] != each["published_verdict"]]
    assert {each["name"]: each["verdict"] for each in differing} == CHANGED[kept]
    assert "By today's rules the verdict is" in office("verify", HERE / kept / "evidence.zip")


def test_an_earlier_releases_audit_exported_today_has_its_report_checked(office):
    shutil.copy(HERE / "0002/several-seats/audit.db", office.folder)
    office("export evidence")
    files = read_folder(Path("evidence"))
    assert verify_files(files).report == "same"
    summary = json.loads(files["summary.json"]) | {"version": "0.1.0", "format": 1}
    with pytest.raises(Mismatch):
        verify_files(resummed(files | {"summary.json": json_content(summary)}))


@pytest.mark.parametrize("compared", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_contest_has_evidence_that_verifies(office, kind, compared):
    contest, ballots = KINDS[kind]
    file = start(Path("audit.db"), contest, marked(ballots) if compared else None)
    read_a_round(file, list(marked(ballots).elements()), SEED, size=20)
    if compared and kind == "ranked":
        office.refused("export evidence --records", saying="is ranked")
    office("export evidence --records --already-public")
    said = office.json("verify evidence")
    assert (said["complete"], said["report"]) == (True, "same")

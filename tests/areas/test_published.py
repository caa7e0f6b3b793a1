"""An audit with areas on paper, in its report and in its evidence."""

import io
import json
import re
import zipfile
from hashlib import sha256

import pytest

from audit.errors import Mismatch
from audit.ledger.chain import canonical
from audit.reports.area_papers import render_area_papers
from audit.workflow import correcting, drawing
from audit.workflow.areas import record_errand
from audit.workflow.hand_counts import hand_count
from audit.workflow.observing import public_view
from audit.workflow.publishing import report_of, zipped_evidence
from audit.workflow.verifying import verify
from tests import stranger
from tests.areas.states import COUNTIES, paper
from tests.areas.test_rounds import errands, file, read, rolled  # noqa: F401
from tests.forgeries import events_in, made_to_fit, read_zip, rechained, replayed, with_data
from tests.in_memory import evidence_of, verify_files
from tests.office import SEEDS
from tests.pages.reading import rows, words
from tests.pages.test_papers import papers_of

# ruff: noqa: F811


def area_papers(file, name):
    with file.reading() as view:
        return render_area_papers(view.audit, view.audit.areas[name], view.all_pulls())


def forged(files, kind, **data):
    number = next(
        e["number"] for e in events_in(files) if (e["kind"], e["data"]["set"]) == (kind, 1)
    )
    return made_to_fit(replayed(rechained(files, with_data(number, **data))), files)


def test_an_areas_papers_list_each_ballot_once_with_its_contests(file):
    governor, sheriff = rolled(file, boards_per_area=2)
    page, north = area_papers(file, "North"), errands(file, "North")
    assert rows(page, "Pull list of board 10.") == [
        ["", each.pull.batch.name, str(each.pull.position), str(each.pull.draw)]
        + ["" if name in each.contests else "do not read" for name in ("Governor", "Sheriff")]
        for each in north
    ]
    totals = [row[0] for row in rows(page, "Tally sheet of board 101") if "Total" in row[0]]
    assert totals == [f"Total, which must be {d.round.pile(101)}" for d in (governor, sheriff)]
    assert "South" not in page and page.count('content: "North"') == 3


def test_a_sets_papers_name_each_boards_area_and_tally_no_extra_ballot(file):
    governor, _ = rolled(file, size=2, every_area=True)
    page = papers_of(file)[0]
    assert [row[1] for row in rows(page, "Boards")] == list(COUNTIES)
    for pull in governor.pulls:
        is_extra = pull.draw not in governor.round.sample_draws
        assert bool(rows(page, f"Tally sheet of board {pull.board}")) != is_extra
        assert f"to read in {pull.area}" in words(page)


def test_verify_redraws_the_extras_and_keeps_boards_in_their_areas(file):
    governor, _ = rolled(file, size=2, every_area=True)
    files, drawn = evidence_of(file), governor.round
    assert b",Area," in files["draws-1.csv"] and verify_files(files).draws == 4
    other = [drawn.extras[0] + (1 if drawn.extras[0] % 10 else -1), *drawn.extras[1:]]
    with pytest.raises(Mismatch, match="other extra draws"):
        forged(files, "seed", extras=other)
    with pytest.raises(Mismatch, match="another area's"):
        forged(files, "boards", boards=drawn.area_boards[::-1])
    read(file, *COUNTIES)
    assert verify_files(evidence_of(file)).figures[0].sampled == 2


def evidence_for_observers(file):
    with public_view(file) as view:
        return zipped_evidence(view)


def public_evidence(file):
    return read_zip(io.BytesIO(evidence_for_observers(file)))


def hidden(files, number):
    """Put a placeholder in place of one entry, and make every other file fit."""
    lines = files["log.jsonl"].splitlines()
    lines[number - 1] = canonical({"hash": sha256(lines[number - 1]).hexdigest(), "number": number})
    return made_to_fit(replayed({"log.jsonl": b"\n".join(lines)}), files)


def test_the_report_opens_with_its_contests_and_areas_and_keeps_extras_apart(file):
    governor, _ = rolled(file, size=2, every_area=True)
    read(file, *COUNTIES)
    hand_count(file, [("Ash", 150), ("Birch", 50)], contest="Governor", area="South")
    page = report_of(file)
    assert [row[0] for row in rows(page, "Verdicts")] == ["Governor", "Sheriff"]
    assert [(row[0], row[2], row[4]) for row in rows(page, "Areas")] == [
        ("North", "100", "the hand count of Governor"),
        ("South", "200", "Nothing"),
        ("Isle", "10", "the hand count of Governor"),
    ]
    assert page.index('aria-label="Areas"') < page.index('<h2 id="contest-')
    assert rows(page, "Hand count of Governor")[1] == [
        "South",
        "200",
        "200",
        "0",
        "Ash 150, Birch 50",
    ]
    assert len(rows(page, "Extra ballots")) == page.count("(extra)") == len(governor.round.extras)


def test_an_areas_report_has_nothing_of_another_area(file, office):
    rolled(file)
    lost = errands(file, "South")[0].pull
    (entry,) = record_errand(file, "South", lost.draw, {"Governor": ("Ash",)})
    correcting.void(file, entry.number, "Wrong box")
    record_errand(file, "South", lost.draw, {"Governor": ("not-found",)})
    for each in errands(file, "South")[1:]:
        record_errand(file, "South", each.pull.draw, paper(each.pull))
    drawn = sum(len(each.draws) for each in errands(file, "North"))
    read(file, "North", "Isle")
    hand_count(file, [("Ash", 143), ("Birch", 57)], contest="Governor", area="South")
    office("report --area north --output north.html")
    north, south = (office.folder / "north.html").read_text("utf-8"), report_of(file, "South")
    assert not re.search("South|Isle|Wrong box|Ash 143", words(north))
    assert len(rows(north, "Sampled ballots")) == drawn and "Elm" in words(north)
    assert "Wrong box" in south and "Ash 143" in south and not re.search("North|Sheriff", south)
    assert len(rows(south, "Ballots not found or undecided")) == 1
    assert not rows(north, "Ballots not found or undecided")


def test_a_slow_area_does_not_hold_back_another_sets_evidence(file, office):
    rolled(file)
    first = errands(file, "South")[0].pull
    (entry,) = record_errand(file, "South", first.draw, {"Governor": ("Ash",)})
    correcting.void(file, entry.number, "Wrong box")
    read(file, "North")
    early = public_evidence(file)
    verified = verify_files(early)
    assert [each.verdict for each in verified.figures] == ["continue", "confirmed"]
    assert not verified.complete and "no verdict here is final" in verified.notes[0]
    assert b'"Governor":[' not in early["log.jsonl"] and b"Wrong box" not in early["log.jsonl"]
    assert b"Not the final record" in early["report.html"]
    (office.folder / "early.zip").write_bytes(evidence_for_observers(file))
    assert "no verdict below is final" in office("verify early.zip")
    assert office.json("verify early.zip")["complete"] is False
    assert verify_files(evidence_of(file)).complete  # An ordinary export withholds nothing.
    read(file, "South", "Isle")
    final = verify_files(public_evidence(file), [verified.audit.head])
    assert final.complete and final.noted[0].number == len(verified.audit.events)


def test_a_placeholder_hides_nothing_from_a_final_verdict(file):
    rolled(file)
    read(file, *COUNTIES)
    entry = max(each.number for each in file.current().events if each.kind == "ballot")
    change = correcting.correct(file, entry, "Misread", [("blank", 1)]).number
    with pytest.raises(Mismatch, match="could hide a correction"):
        verify_files(hidden(evidence_of(file), change))
    drawing.draw(file, size=5, set_name="Governor", contests=["Governor"])
    with pytest.raises(Mismatch, match="could hide a correction"):
        verify_files(hidden(evidence_of(file), change))
    change = correcting.correct(file, entry, "Misread again", [("overvote", 1)]).number
    drawing.draw(file, seed=SEEDS[5], set_name="Governor")
    files = hidden(evidence_of(file), change)
    assert not verify_files(files).complete
    assert all("not final" in c["flags"][-1] for c in json.loads(files["summary.json"])["contests"])


def test_a_stranger_follows_areas_extras_withheld_entries_and_hand_counts(file, tmp_path):
    def agrees(name):
        with zipfile.ZipFile(io.BytesIO(evidence_for_observers(file))) as archive:
            archive.extractall(tmp_path / name)
        return stranger.verify(tmp_path / name) == verify(tmp_path / name).audit.head

    rolled(file, size=2, every_area=True)
    read(file, *COUNTIES)
    rolled(file, size=12, boards_per_area=2)
    read(file, "North")
    assert agrees("early")
    read(file, "South", "Isle")
    assert agrees("sampled")
    for area, ballots in COUNTIES.items():
        hand_count(file, [("Ash", ballots - 3), ("Birch", 3)], contest="Governor", area=area)
        assert agrees(area)

"""A comparison's report, and the papers for its boards."""

import re
from pathlib import Path

import pytest

from audit.findings.figures import all_figures
from audit.reports.paperwork import render_second_readings
from audit.stats.estimates.posterior import Posterior
from audit.workflow import correcting, second_readings
from audit.workflow.batches import record_batch
from audit.workflow.publishing import report_of
from tests.comparing import elections
from tests.comparing.test_evidence import AUDITS
from tests.comparing.test_rounds import drawn, read
from tests.pages.reading import rows, words
from tests.pages.test_papers import papers_of


def second_reading_of(file):
    with file.reading() as view:
        return render_second_readings(view.audit, view.audit.sets[0], view.all_pulls())


def test_the_report_says_what_was_compared_and_what_differed(made):
    page = made(AUDITS["records"])[1]
    assert "compared with the scanner's record of it" in words(page)
    found = {row[2]: row for row in rows(page, "Differences in Mayor")}
    assert found["Birch"][1] == "Ash"
    assert "overstated a lead by 2 votes. Cause noted: A fold ran" in found["Birch"][3]
    assert "first read as blank. Elm and Fir read it again, as Ash" in found["Ash"][3]
    assert ["Mayor", "Ash has more votes than Birch.", "200", "198"] in rows(
        page, "Leads by the count"
    )
    assert len(rows(page, "Corrections")) == 1
    assert "Chance of winning" not in page


def test_a_batchs_undecided_ballots_are_listed_with_the_latest_reason(tmp_path):
    file = elections.batch_totals(tmp_path / "audit.db")
    (pull,) = drawn(file, size=1)
    ash, birch = elections.batch_paper(pull.number).values()
    record_batch(file, pull.draw, [("Ash", ash - 1), ("Birch", birch), ("undecided", 1)])
    page = report_of(file)
    assert rows(page, "Ballots not found or undecided")[0][-1] == "1 ballot undecided in Mayor"
    assert rows(page, "Rounds of Mayor")[0][3] == "1"
    (entry,) = (each.number for each in file.current().events if each.kind == "ballot")
    counts = [("Ash", ash - 2), ("Birch", birch), ("undecided", 2)]
    correcting.correct(file, entry, "Another faint cross", counts)
    (row,) = rows(report_of(file), "Ballots not found or undecided")
    assert row[-1] == "2 ballots undecided in Mayor: Another faint cross"


def test_the_risk_is_drawn_ballot_by_ballot(made):
    file, page = made(AUDITS["sorted"])
    chart = page.partition("The risk, draw by draw")[2]
    points = re.search(r'polyline class="solid" points="([^"]+)"', chart)[1].split()
    depths = [float(point.split(",")[1]) for point in points]
    risks = [1, *all_figures(file.current())[0].comparison.by_draw]
    assert len(depths) == len(risks) == 83
    assert [d for _, d in sorted(zip(risks, depths, strict=True))] == sorted(depths, reverse=True)


def test_the_posterior_is_over_the_winners_recorded_ballots(made):
    ((name, *cells),) = rows(made(AUDITS["sorted"])[1], "Recorded ballots in Mayor")
    recorded, seen, agreed, mean = map(int, cells[:4])
    assert (name, recorded, agreed) == ("Ash", 600, seen - 1)
    assert mean == round(agreed + (600 - seen) * (agreed + 1) / (seen + 2))
    assert cells[4] == "{} to {}".format(*Posterior(600, seen, agreed).interval(0.95))


@pytest.mark.parametrize("kind", ["pools", "batches"])
def test_pools_and_batches_have_no_posterior(made, kind):
    assert "posterior" not in made(AUDITS[kind])[1]


def test_the_report_shows_nothing_of_an_open_round(tmp_path):
    file = elections.records(tmp_path / "audit.db")
    pulls = drawn(file, size=9)
    read(file, pulls[:8], elections.recorded_paper, {pulls[0].draw: {"Mayor": ("blank",)}})
    page = report_of(file)
    assert not re.search("blank|ticket|differed", words(page))
    assert {row[-1] for row in rows(page, "Sampled ballots")} == {"entered", "not entered"}


def test_boards_check_imprinted_ids_and_get_no_tally_sheet(tmp_path):
    file = elections.records(tmp_path / "audit.db")
    drawn(file, size=9, contests=["Mayor", "Levy"])
    page, pulls = papers_of(file)
    assert [row[3:] for row in rows(page, "Pull list of board 1")] == [
        [pull.imprinted, str(pull.draw), "", ""] for pull in pulls
    ]
    assert not re.search("tally|ticket|600|400", words(page.partition("</header>")[2]), re.I)


def test_each_batch_has_an_empty_sheet_to_sort_and_stack_on(tmp_path):
    file = elections.batch_totals(tmp_path / "audit.db")
    drawn(file, size=3)
    page = papers_of(file)[0]
    lines = rows(page, "Stacks of Mayor")
    stacks = ["Ash", "Birch", "blank", "overvote", "write-in", "undecided", "All"]
    assert [row[0].split()[0] for row in lines] == stacks * 3
    assert not any(cell for row in lines for cell in row[1:])
    assert not re.search(r"\b(50|35|25)\b|Position|Placeholders", words(page))


def test_a_second_readings_sheet_is_the_same_whatever_was_read_first(tmp_path):
    pages = []
    for mark in ("Birch", "blank"):
        file = elections.records(tmp_path / f"{mark}.db")
        pulls = drawn(file, size=4)
        read(file, pulls, elections.recorded_paper, {pulls[0].draw: {"Mayor": (mark,)}})
        assert "No ballot waits" in second_reading_of(file)
        second_readings.order_second_reading(file, pulls[0].draw)
        pages.append(second_reading_of(file))
    assert pages[0] == pages[1]
    assert pulls[0].imprinted in pages[0] and len(rows(pages[0], "Marks in Levy")) == 9


def test_papers_for_bundles_keep_names_apart_and_say_how_to_record_a_rejected_paper(office):
    office(
        "init --sorted --bundles 50 --ballots 1000",
        "--reported=ASH, A=600",
        "--reported=BIRCH, B=400",
    )
    office.seeded(5)
    office("draw --output papers.html")
    said = words(Path("papers.html").read_text(encoding="utf-8"))
    assert "ASH, A · BIRCH, B" in said
    assert "lacks the official mark. If so, record only blank" in said


def test_papers_for_records_say_nothing_of_rejected_papers(tmp_path):
    file = elections.records(tmp_path / "audit.db")
    drawn(file, size=5)
    assert "official mark" not in papers_of(file)[0]

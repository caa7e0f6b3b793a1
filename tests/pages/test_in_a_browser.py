"""Pages on a phone and on paper."""

from urllib.parse import parse_qs, urlsplit

import pytest

from audit.workflow.publishing import report_of
from tests.browser import PHONE, chromium, overflows, page, violations  # noqa: F401
from tests.comparing.test_evidence import AUDITS
from tests.pages import audits
from tests.pages.printing import codes_on, lost_in_print, printed, text_of, too_wide_for
from tests.pages.specimens import PAGES
from tests.pages.test_papers import papers_of
from tests.web.room import Person, Room, live

# ruff: noqa: F811
PAPERS = ["A4", "Letter"]
UNLIKE_EACH_OTHER = [
    *("forecast", "hostile", "ranked", "comparison", "state", "area", "papers", "ranked papers"),
    *("batch papers", "second reading", "observers", "plan", "election plan"),
    *("polls", "simulation"),
]
# The appendix and the forms to fill in may scroll sideways. Nothing else may.
OFF_SCREEN = """[...document.querySelectorAll('.chart text, table:not(.dense, .form) tbody tr > *')]
  .filter(each => {
    const box = each.getBoundingClientRect();
    return box.left < -1 || box.right > innerWidth + 1;
  }).map(each => each.outerHTML.slice(0, 200))"""


@pytest.mark.parametrize("kind", PAGES)
def test_a_page_fits_a_phone_and_loses_nothing_in_print(page, made, tmp_path, kind):
    page.set_viewport_size(PHONE)
    page.set_content(PAGES[kind](made, tmp_path))
    assert not overflows(page)
    assert page.evaluate(OFF_SCREEN) == []
    for paper in PAPERS:
        assert lost_in_print(page, paper) == []
        assert too_wide_for(page, paper) == []


@pytest.mark.parametrize("kind", UNLIKE_EACH_OTHER)
def test_a_page_is_accessible(page, made, tmp_path, kind):
    page.set_viewport_size(PHONE)
    page.set_content(PAGES[kind](made, tmp_path))
    assert violations(page) == []


def test_a_column_that_falls_off_the_paper_is_noticed(page):
    cells = "".join(f"<td>Commissioner{number}x" for number in range(30))
    page.set_content(f"<table><tr>{cells}</table>")
    lost = lost_in_print(page, "A4")
    assert "Commissioner29x" in lost and "Commissioner0x" not in lost
    assert too_wide_for(page, "A4")


def test_a_phone_shows_the_risk_a_change_and_a_fingerprint_under_their_headings(page, made):
    page.set_viewport_size(PHONE)
    page.set_content(made(audits.corrected)[1])
    for heading, shown in (("Risk", "%"), ("Change", "Ash 94"), ("Fingerprint", " ")):
        cell = page.locator(f'td[data-heading="{heading}"]').last
        assert shown in cell.inner_text()
        assert heading in cell.evaluate("cell => getComputedStyle(cell, '::before').content")


@pytest.mark.parametrize("paper", PAPERS)
def test_no_sheet_is_shared_by_two_boards_or_by_a_list_and_what_is_cut_out(page, tmp_path, paper):
    file = audits.fresh(tmp_path / "audit.db")
    audits.seeded_round(file, 8, boards=2)
    page.set_content(papers_of(file)[0])
    _, *sheets = map(text_of, printed(page, paper))
    parts = [(n, part) for n in (1, 2) for part in ("Pull list", "Tally sheet", "Labels and")]
    for sheet, (board, part) in zip(sheets, parts, strict=True):
        assert part in sheet and f"Board {board}" in sheet and f"Board {3 - board}" not in sheet


def _ballots_224(path):
    file = audits.fresh(path)
    audits.seeded_round(file, 224)
    return file


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize(
    ("kind", "most"), [(_ballots_224, 15), (audits.many_contests, 19), (AUDITS["batches"], 9)]
)
def test_the_papers_are_few_enough_to_print(page, made, kind, most, paper):
    page.set_content(papers_of(made(kind)[0])[0])
    assert len(printed(page, paper)) <= most


def test_a_folded_list_opens_on_screen_and_always_prints(page, tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    audits.seeded_round(file, 1_100)
    page.set_content(report_of(file))
    assert lost_in_print(page, "A4") == []
    listing = [sheet for sheet in map(text_of, printed(page, "A4")) if "not entered" in sheet]
    assert sum(sheet.count("not entered") for sheet in listing) == 1_100
    assert all("Position" in sheet for sheet in listing)
    shown = "[...document.querySelectorAll('.dense tbody tr')].filter(r => r.offsetHeight).length"
    assert page.evaluate(shown) == 0
    page.get_by_text("ballots 1,001 to 1,100").click()
    assert page.evaluate(shown) == 100


@pytest.mark.parametrize("paper", PAPERS)
def test_the_printed_codes_sign_the_members_in(page, tmp_path, paper):
    room = Room(tmp_path / "audit.db")
    room.set_up()
    room.draw(6)
    papers = room.home().press("Print the boards")
    page.set_content(papers.html)
    (sheet,) = (each for each in printed(page, paper) if "Or open" in text_of(each))
    keys = [parse_qs(urlsplit(link).query)["key"][0] for link in codes_on(sheet)]
    assert sorted(keys) == sorted(papers.passphrases) and len(keys) == 2
    assert "Pulled" not in text_of(sheet)
    assert "Board 1" in Person(room).open(f"/sign-in?key={keys[0]}").text


def test_the_served_report_has_a_print_button_that_is_not_printed(page, tmp_path):
    file = audits.two_way(tmp_path / "audit.db")
    with live(file.path, by="Clerk") as server:
        page.goto(server.link)
        page.get_by_role("link", name="Report", exact=True).first.click()
        page.wait_for_url("**/report")
        page.evaluate("() => { window.print = () => document.title = 'Printed'; }")
        page.get_by_role("button", name="Print").click()
        assert page.title() == "Printed"
        assert lost_in_print(page, "A4") == []
        first_sheet = text_of(printed(page, "A4")[0])
        page.close()
    assert "Page 1 of" in first_sheet and "Back to the audit" not in first_sheet

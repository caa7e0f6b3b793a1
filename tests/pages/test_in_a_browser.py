import re
from fractions import Fraction

import pytest

from audit.reports.forecast_page import render_forecast
from audit.reports.observers import render_guide
from audit.reports.plan_page import render_plans
from audit.stats.estimates.forecast import Forecast
from audit.stats.stopping_rule import StoppingRule
from audit.workflow.publishing import report_of
from audit.workflow.simulating import compare_methods, scenario_of
from tests.browser import PHONE, chromium, overflows, page, violations  # noqa: F401
from tests.comparing.test_evidence import AUDITS
from tests.pages import audits
from tests.pages.test_papers import papers_of, plans_of

# ruff: noqa: F811
CUT_OFF = """[...document.querySelectorAll('.chart text, .scroll table')].filter(each => {
  const box = each.getBoundingClientRect();
  return box.left < -1 || box.right > innerWidth + 1;
}).map(each => each.outerHTML.slice(0, 200))"""


def simulation(folder):
    scenario = scenario_of(ballots=5_000, true_share=Fraction(11, 20), every=100)
    compare_methods(scenario, folder / "methods.html", lambda done, total: None)
    return (folder / "methods.html").read_text(encoding="utf-8")


PAGES = {
    **{
        kind.__name__: lambda made, _, kind=kind: made(kind)[1]
        for kind in (
            audits.corrected,
            audits.forecast,
            audits.overturned,
            audits.hostile,
            audits.election,
            audits.many_contests,
        )
    },
    "papers": lambda made, _: papers_of(made(audits.open_round)[0])[0],
    "comparison": lambda made, _: made(AUDITS["records"])[1],
    "batch papers": lambda made, _: papers_of(made(AUDITS["batches"])[0])[0],
    "observers": lambda made, _: render_guide(made(audits.seats)[0].current()),
    "plan": lambda *_: render_plans(plans_of(1), StoppingRule()),
    "election plan": lambda *_: render_plans(plans_of(20), StoppingRule()),
    "polls": lambda *_: render_forecast(Forecast(0.524, 0.041, [(190, 400)])),
    "simulation": lambda _, folder: simulation(folder),
}


@pytest.mark.parametrize("kind", PAGES)
def test_a_page_is_accessible_and_fits_a_phone_and_a_sheet(page, made, tmp_path, kind):
    page.set_viewport_size(PHONE)
    page.set_content(PAGES[kind](made, tmp_path))
    assert violations(page) == []
    assert not overflows(page)
    assert page.evaluate(CUT_OFF.replace(", .scroll table", "")) == []
    # Paper cannot scroll. This is the printed width of A4, which is narrower than Letter.
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 665, "height": 900})
    assert page.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_part_of_the_papers_has_its_own_sheet(page, tmp_path, paper):
    file = audits.fresh(tmp_path / "audit.db")
    audits.seeded_round(file, 8, boards=2)
    page.set_content(papers_of(file)[0])
    # The cover; then for each board its front sheet, pull list, tally and slips.
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1 + 2 * 4


def test_the_papers_for_224_ballots_are_few_enough_to_print(page, tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    audits.seeded_round(file, 224)
    page.set_content(papers_of(file)[0])
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) <= 16


def test_a_folded_list_opens_on_screen_and_always_prints(page, tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    audits.seeded_round(file, 1_100)
    page.set_content(report_of(file))
    shown = "[...document.querySelectorAll('.dense tbody tr')].filter(r => r.offsetHeight).length"
    assert page.evaluate(shown) == 0
    page.get_by_text("ballots 1,001 to 1,100").click()
    assert page.evaluate(shown) == 100
    page.emulate_media(media="print")
    assert page.evaluate(shown) == 1_100

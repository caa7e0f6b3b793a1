"""Every kind of page that can be printed. Each is made from `made` and an empty folder."""

from fractions import Fraction

from audit.findings.differences import differences_of
from audit.findings.figures import all_figures
from audit.reports.area_papers import render_papers_by_area
from audit.reports.forecast_page import render_forecast
from audit.reports.observers import render_guide
from audit.reports.plan_page import render_plans
from audit.stats.estimates.forecast import Forecast
from audit.stats.stopping_rule import StoppingRule
from audit.workflow import majority_demo, second_readings
from audit.workflow.publishing import report_of
from audit.workflow.simulating import compare_methods, scenario_of
from tests.areas import states
from tests.areas import test_rounds as in_areas
from tests.comparing.test_evidence import AUDITS
from tests.contests.test_published import audited
from tests.pages import audits, large
from tests.pages.test_comparisons import second_reading_of
from tests.pages.test_papers import batch_plan, papers_of, plans_of


def state(path):
    file = states.state(path)
    in_areas.rolled(file, size=20, every_area=True)
    in_areas.read(file, *states.COUNTIES)
    return file


def party_list(path):
    return audited(path, "list", compared=True)


def majority(path):
    file = majority_demo.set_up_parliament(path.parent)
    list(majority_demo.play_majority(file))
    return file


def _area_papers(made, _):
    with made(state)[0].reading() as view:
        rounds = [(each, each.rounds[0]) for each in view.audit.sets]
        areas = list(view.audit.areas.values())
        return render_papers_by_area(view.audit, areas, rounds, view.all_pulls())


def _second_reading(kind):
    def page(_, folder):
        file = AUDITS[kind](folder / "audit.db")
        differences = differences_of(all_figures(file.current())[0])
        draw = next(each.draw for each in differences if each.second_reading is None)
        second_readings.order_second_reading(file, draw)
        return second_reading_of(file)

    return page


def _simulation(_, folder):
    scenario = scenario_of(ballots=5_000, true_share=Fraction(11, 20), every=100)
    compare_methods(scenario, folder / "methods.html", lambda done, total: None)
    return (folder / "methods.html").read_text(encoding="utf-8")


def _report(kind):
    return lambda made, _: made(kind)[1]


def _papers(kind):
    return lambda made, _: papers_of(made(kind)[0])[0]


PAGES = {
    "corrected": _report(audits.corrected),
    "forecast": _report(audits.forecast),
    "overturned": _report(audits.overturned),
    "hostile": _report(audits.hostile),
    "election": _report(audits.election),
    "long names": _report(large.long_names),
    "ranked": _report(large.many_rivals),
    "party list": _report(party_list),
    "comparison": _report(AUDITS["records"]),
    "batches": _report(AUDITS["batches"]),
    "state": _report(state),
    "majority": _report(majority),
    "area": lambda made, _: report_of(made(state)[0], "North"),
    "papers": _papers(audits.open_round),
    "papers for 15 contests": _papers(large.long_names),
    "papers with long names": _papers(large.four_long_names),
    "ranked papers": _papers(large.many_rivals),
    "comparison papers": _papers(AUDITS["records"]),
    "batch papers": _papers(AUDITS["batches"]),
    "area papers": _area_papers,
    "second reading": _second_reading("records"),
    "second count": _second_reading("batches"),
    "observers": lambda made, _: render_guide(made(audits.seats)[0].current()),
    "plan": lambda *_: render_plans(plans_of(1), StoppingRule()),
    "batch plan": lambda *_: render_plans([batch_plan()], StoppingRule()),
    "election plan": lambda *_: render_plans(plans_of(20), StoppingRule()),
    "polls": lambda *_: render_forecast(Forecast(0.524, 0.041, [(190, 400)])),
    "simulation": _simulation,
}

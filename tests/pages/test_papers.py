"""The boards' papers, the plan and the observers' page."""

import re
import subprocess

import pytest
from markupsafe import Markup

from audit.contests.marks import OUTCOMES
from audit.contests.words import parse_marks
from audit.findings.plans import Option, Plan
from audit.reports.observers import render_guide
from audit.reports.paperwork import render_papers
from audit.reports.plan_page import render_plans
from audit.stats.stopping_rule import StoppingRule
from audit.workflow.publishing import export
from tests.pages import audits
from tests.pages.reading import rows, words


def papers_of(file, sign_ins=None):
    with file.reading() as view:
        ballot_set = view.audit.sets[0]
        current = ballot_set.rounds[-1]
        pulls = list(view.pulls(ballot_set, current).values())
    return render_papers(view.audit, ballot_set, current, pulls, sign_ins), pulls


def plans_of(count):
    option = Option(size=450, wanted=0.9, chance=0.9012, posterior_chance=None)
    return [
        *(
            Plan(name=f"Ward {i}", ballots=9000, advice="sample", options=(option,))
            for i in range(count)
        ),
        Plan(name="Close", ballots=800, advice="hand-count", options=(option,)),
        Plan(name="Tied", ballots=70, advice="hand-count", notes=("On the line.",)),
        Plan(name="Alone", ballots=70, advice="done", notes=("Uncontested.",)),
        Plan(name="<Broken>", ballots=None, advice="unusable", notes=("Give `--ballots`.",)),
    ]


def test_each_board_gets_its_own_ballots_in_pull_order(made):
    page, pulls = papers_of(made(audits.open_round)[0], {2: Markup("<p>Sign in here</p>")})
    for board in (1, 2):
        own = [pull for pull in pulls if pull.board == board]
        assert [row[1:5] for row in rows(page, f"Pull list of board {board}")] == [
            [pull.batch.container, pull.batch.name, str(pull.position), str(pull.draw)]
            for pull in own
        ]
        assert rows(page, f"Tally sheet of board {board}")[-1][0].endswith(f"must be {len(own)}")
    slips = re.findall(r"<b>Draw (\d+)</b>", page)
    assert sorted(map(int, slips)) == sorted(2 * [pull.draw for pull in pulls])
    assert page.index('class="sheet board-2"') < page.index("<p>Sign in here</p>")


def test_the_papers_hold_no_reported_total_risk_or_order_of_finish(made):
    page = papers_of(made(audits.seats)[0])[0]
    assert not re.search(r"1,?210|1,?138|risk|reported|winner", words(page), re.IGNORECASE)
    assert "Ash, Birch, Cedar, Damson, Elm and Fir" in words(page)
    assert "whole combination" in words(page)
    lines = {row[0].split(" ")[0] for row in rows(page, "Tally sheet of board 1")}
    assert lines > {"", "blank", "overvote", "write-in", "absent", "not-found", "undecided"}


def test_the_tally_sheet_has_the_screens_order_in_words_that_read_back(tmp_path):
    votes = ["Mark Blank=60", "Ash=30", "Elm Undecided=5"]
    file = audits.start(tmp_path / "audit.db", reported=votes, ballots="100")
    audits.seeded_round(file, 10)
    page = papers_of(file)[0]
    (contest,) = file.current().sets[0].contests.values()
    printed = re.findall(r"<tr><td>([^<]+)(?:<small>.*</small>)?</td><td class=\"blank", page)
    assert [parse_marks(contest, each) for each in printed] == [
        (mark,) for mark in ("Ash", "Elm Undecided", "Mark Blank", *OUTCOMES)
    ]
    assert "record cannot-tell, and note why" in words(page)


def test_ballots_that_the_manifest_lacks_go_to_no_board(made):
    page, pulls = papers_of(made(audits.corrected)[0])
    (lacking,) = (pull.draw for pull in pulls if not pull.board)
    assert f"draw {lacking}." in words(page)
    assert str(lacking) not in [row[4] for row in rows(page, "Pull list of board 1")]


def test_an_unseeded_round_gets_tally_sheets_alone(made):
    page = papers_of(made(audits.threshold)[0])[0]
    assert "Total, which must be 400" in page
    assert "Pull list" not in page


@pytest.mark.parametrize("count", [1, 650])
def test_a_plan_adds_up_the_work(count):
    shown = words(render_plans(plans_of(count), StoppingRule()))
    assert f"Ballots to pull {450 * (count + 1):,} Board-hours {20 * (count + 1):,}" in shown
    assert f"Sample {450 * count:,} ballots" in shown
    assert "less work in 2 contests, with 870 ballots" in shown
    assert all(each in shown for each in (f"Ward {count - 1}", "90.1%", "On the line", "<Broken>"))


def test_the_commands_on_the_observers_page_print_what_it_says(made, tmp_path):
    export(made(audits.corrected)[0], tmp_path / "evidence")
    page = (tmp_path / "evidence" / "how-to-check.html").read_text(encoding="utf-8")
    examples = re.findall(r"\$ (.+)\n([^<\n]+)", page)
    assert len(examples) == 3
    for command, printed in examples:
        ran = subprocess.run(command, shell=True, cwd=tmp_path / "evidence", capture_output=True)
        assert ran.stdout.decode().strip() == printed
    named = {row[0].rstrip("/") for row in rows(page, "The files")}
    assert named | {"how-to-check.html"} == {
        path.name for path in (tmp_path / "evidence").iterdir()
    }


def test_observers_are_told_when_there_is_no_draw_to_check(made):
    page = render_guide(made(audits.two_way)[0].current())
    assert "No round of this audit has a seed" in page

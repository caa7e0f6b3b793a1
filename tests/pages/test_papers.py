"""The boards' papers, the plan and the observers' page."""

import re
import subprocess

import pytest
from markupsafe import Markup

from audit.contests.marks import OUTCOMES
from audit.contests.words import parse_marks
from audit.findings.plans import Option, Plan
from audit.ledger.chain import fingerprint
from audit.reports.observers import render_guide
from audit.reports.paperwork import render_papers
from audit.reports.plan_page import render_plans
from audit.stats.stopping_rule import StoppingRule
from audit.workflow.publishing import export
from tests.pages import audits, large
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


def batch_plan():
    options = tuple(
        Option(
            size=size,
            wanted=chance,
            chance=chance,
            posterior_chance=None,
            misread_chance=chance - 0.1,
            batch_ballots=300 * size,
        )
        for size, chance in ((10, 0.5), (20, 0.9))
    )
    return Plan(name="Mayor", ballots=90_000, advice="sample", options=options)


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
    assert f"Ballots to sample {450 * count:,} Time for one board {20 * count:,} hours" in shown
    assert f"you would fetch {450 * (count + 1):,} ballots in all" in shown
    assert f"Sample {450 * count:,} ballots" in shown
    assert "Count 2 contests by hand, which means 870 ballots" in shown
    assert all(each in shown for each in (f"Ward {count - 1}", "90.1%", "On the line", "<Broken>"))


def test_a_plan_gives_one_size_to_a_row_and_a_short_job_in_minutes():
    options = tuple(
        Option(size=size, wanted=chance, chance=chance, posterior_chance=None)
        for size, chance in ((15, 0.5), (22, 0.9))
    )
    page = render_plans(
        [Plan(name="Mayor", ballots=900, advice="sample", options=options)], StoppingRule()
    )
    assert rows(page, "Sizes for Mayor") == [
        ["15", "40 minutes", "50.0%"],
        ["22", "59 minutes", "90.0%"],
    ]
    assert "board-hour" not in page.lower()


def test_a_plan_for_batches_never_takes_a_batch_for_a_ballot():
    page = render_plans([batch_plan()], StoppingRule())
    assert rows(page, "Sizes for Mayor")[1] == ["20", "about 6,000", "12 hours", "90.0%", "80.0%"]
    assert "Ballots in the round" not in page
    assert "Sample 6,000 ballots, by counting 20 whole batches." in words(page)
    listed = rows(render_plans([batch_plan()] * 13, StoppingRule()), "Where to sample")
    assert listed[0] == ["Mayor", "90,000", "6,000 in 20 batches", "6.7%", "90.0%", "12 hours"]


def test_a_board_is_told_to_record_only_where_its_papers_have_room(made):
    one, many = (papers_of(made(kind)[0])[0] for kind in (audits.open_round, audits.many_contests))
    assert "shows on its line of the pull list or on the tally sheet." in words(one)
    assert "shows on the tally sheet." in words(many)


def test_a_long_place_stands_above_its_own_ballots(made):
    page, pulls = papers_of(made(large.four_long_names)[0])
    found = []
    for row in rows(page, "Pull list of board ."):
        if len(row) == 1:
            batch = row[0].rpartition("Batch ")[2]
        else:
            found.append((batch, int(row[1]), int(row[2])))
    assert found == [(pull.batch.name, pull.position, pull.draw) for pull in pulls]


def test_a_grid_has_room_for_ranks_past_its_last_column(made):
    page = papers_of(made(large.many_rivals)[0])[0]
    assert page.count(">Later rank</th>") == page.count('class="ranks"') == 6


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


def test_the_papers_say_which_entry_their_fingerprint_is_of(made):
    file = made(audits.open_round)[0]
    entry = file.current().sets[0].rounds[-1].seeding
    assert f"entry {entry.number} {fingerprint(entry.hash)}" in words(papers_of(file)[0])

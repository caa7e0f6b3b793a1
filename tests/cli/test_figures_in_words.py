"""Figures come with their meaning, and only one is there to be quoted."""

import re

import pytest

from audit.numerals import show_hours
from audit.wording import meanings
from tests.cli.test_prompt import lines
from tests.office import SEED, read_csv
from tests.setting_up.test_areas import wards

ANALYSTS = "For analysts"
TYPED = "init --reported Birch=600 --reported Ash=400 --ballots 1000"


def test_the_risk_is_the_one_figure_to_quote_and_the_posterior_comes_last(unseeded):
    for_officials, for_analysts = unseeded("record Ash=55 Birch=45").split(ANALYSTS)
    assert len(re.findall(r"risk is \d", for_officials + for_analysts)) == 1
    assert meanings.RISK in for_officials and "The next round" in for_officials
    assert not re.search("posterior|upset|interval|winning", for_officials)
    assert "not the figure to quote" in for_analysts and "upset" in for_analysts


def test_a_confirmed_contest_has_no_next_round(unseeded):
    said = unseeded("record Ash=80 Birch=20")
    assert "Confirmed" in said and "next round" not in said


def test_each_round_size_has_its_own_row_with_its_chance(official):
    said = official("plan")
    assert "Each row is a size" in said and " / " not in said
    for each in official.json("plan")["contests"][0]["rounds"]:
        assert re.search(rf"^ +{each['size']} +{each['chance']:.1%} ", said, re.M)


def test_a_plan_speaks_of_the_sample_only_once_there_is_one(unseeded):
    assert "sample so far" not in unseeded("plan")
    unseeded("record Ash=55 Birch=45")
    assert "sample so far" in unseeded("plan")


@pytest.mark.parametrize(
    ("hours", "shown"), [(0.001, "1 minute"), (1, "60 minutes"), (2.4, "2 hours")]
)
def test_work_is_given_in_minutes_or_hours(hours, shown):
    assert show_hours(hours) == shown


def test_no_command_speaks_of_board_hours(office):
    office.write("results.csv", "Candidate,Votes\nAsh,900\nBirch,100\n")
    for line in ("plan --results results.csv --ballots 1000", TYPED, "plan"):
        said = office(line)
        assert "which takes one board" in said and "board-hour" not in said


def test_verify_says_what_it_checked_and_what_it_cannot(official):
    official.seeded(3)
    official("export evidence")
    said = official("verify evidence")
    assert said.startswith("Verified: nothing is wrong with the log's 3 entries.\n")
    assert "The seeds pick the same 3 draws again." in said and "cannot show" in said


def test_the_audits_own_words_are_explained_where_they_first_come(office):
    office.manifest(500, 500)
    said = office("init --reported Ash=600 --reported Birch=400 --manifest manifest.csv")
    assert "the chance that this audit confirms it is at most 5%" in said
    assert meanings.FINGERPRINT in said and "A board is a team" in said
    fixed = office("draw")
    assert "Those digits are the seed" in fixed and "the pull list, which says" in fixed


def test_typed_totals_are_shown_by_their_candidates(office):
    steps = ("plan", "draw --size 2", f"draw --seed {SEED}", "record Ash=1 Birch=1", "hand-count")
    said = office(TYPED) + "".join(map(office, (*steps, "status", "log", "claims", "verify")))
    said += office("session", input=lines("q")) + office.refused("hand-count Oak=1", saying="Oak")
    assert "Ash v Birch" in said  # In the order of the alphabet, which names no winner.
    assert "Contest" not in said


def test_scripts_still_find_typed_totals_under_contest(office):
    office(TYPED)
    office.seeded(2)
    assert office.contest()["name"] == "Contest"
    assert "Contest" in read_csv(f"pull-{SEED}.csv")[0]
    assert office("status --contest Contest") == office("status --contest 'ash v birch'")


def test_with_several_sets_the_log_names_the_set(office):
    office(wards(office, 2))
    office("draw --all --size 5")
    said = office("log")
    assert "Ward 1: Round 1 fixed" in said and "Ward 2: Round 1 fixed" in said


def test_a_correction_that_changes_nothing_is_refused(official):
    official.seeded(3)
    ballot = official.json("record --draw 1 Ash")["entry"]
    official.refused(f"correct {ballot} --reason Same ash", saying="nothing to correct")
    official(f"correct {ballot} --reason Misread --void")
    tally = official.json("record Ash=2 Birch=1")["entry"]
    official.refused(f"correct {tally} --reason Same Birch=1 Ash=2", saying="nothing to correct")
    count = official.json("hand-count Ash=600 Birch=400")["entry"]
    official.refused(f"correct {count} --reason Same Ash=600 Birch=400", saying="nothing to")


def test_a_seed_is_not_corrected_to_itself(official):
    official.seeded(3)
    official.refused(f"correct 3 --reason Same --seed {SEED} --none-pulled", saying="nothing to")


def test_an_explanation_is_given_once_however_many_contests_need_it(shared_sample):
    said = shared_sample("status")
    assert said.count("The next round") == 2 and said.count("Each row is a size") == 1


def test_the_prompt_explains_its_keys_and_why_a_ballot_that_was_read_is_not_lost(shared_sample):
    shared_sample.seeded(2)
    said = shared_sample("session", input=lines("Ash", "not-found", "q"))
    assert "overvote (more marks than are allowed)" in said and "Type tally to enter" in said
    assert "This ballot has been read for Mayor, so it was found." in said
    assert "Your last entry stays saved as Ash." in said


def test_set_up_shows_the_prior_that_it_was_given(office):
    said = office("init --winner Ash --ballots 1000 --prior 30,20")
    assert "starts from a share of 60.0% for Ash (a beta prior of 30 and 20)" in said

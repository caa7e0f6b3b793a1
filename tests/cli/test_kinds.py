"""Rankings, party lists and runoffs at the command line and at the prompt."""

import json
import subprocess
from pathlib import Path

import pytest

from audit.cli.session.keys import Keypad
from audit.contests.marks import show_marks
from audit.errors import AuditError
from tests.cli.test_prompt import lines
from tests.contests import build
from tests.office import COMMAND

RANKINGS = {"Ash": 400, "Birch>Ash": 350, "Cedar>Birch": 250}


@pytest.fixture
def ranked(office):
    build.start(Path("audit.db"), build.ranked(RANKINGS))
    return office


@pytest.mark.parametrize(
    ("typed", "marks"),
    [
        ("2>1>3", "Birch>Ash>Cedar"),
        ("2>>3", "Birch>>Cedar"),
        (">1", ">Ash"),
        ("2 > 3+1 >", "Birch>Ash+Cedar"),
        ("1>1", "Ash>Ash"),
        ("cedar>#", "Cedar>write-in"),
        ("0", "blank"),
    ],
)
def test_keys_give_a_ranking_as_it_is_on_the_paper(typed, marks):
    keypad = Keypad(build.ranked(RANKINGS), ())
    assert (show_marks(keypad.marks_in(typed)), keypad.instant) == (marks, [])


@pytest.mark.parametrize("typed", ["2 1", "21", "2,1", "1>4", ">", "1+", "1>/"])
def test_keys_that_could_mean_something_else_are_refused(typed):
    with pytest.raises(AuditError):
        Keypad(build.ranked(RANKINGS), ()).marks_in(typed)


def test_rankings_are_entered_and_corrected(ranked):
    rows = ranked.seeded(3)
    entry = ranked.json(f"record --draw {rows[0]['Draw']} 'Ash>>Cedar'")["entry"]
    assert "Birch>Ash+Cedar" in ranked(f"correct {entry} --reason Misread 'Birch>Ash+Cedar'")
    ranked.record_rows([rows[1] | {"Mayor": "cedar > birch"}])
    said = ranked("session", input=lines("2>1", "", "q"))
    assert "Birch>Ash  (saved" in said
    assert "1. Ash 400, Birch 350, Cedar 250. Cedar is out." in said
    assert "The reported lead is 100 votes." in said and "Its risk" not in said
    assert "The reported lead is 100 votes. Its risk is" in ranked("claims")


def test_a_ranking_that_the_shell_cut_is_refused(ranked):
    ranked.seeded(3)
    with Path("Birch").open("w") as redirected:
        words = [COMMAND, "record", "--draw", "1", "Ash"]
        run = subprocess.run(words, stdout=redirected, stderr=subprocess.PIPE, check=False)
    assert b"Put quotes round it" in run.stderr
    assert ranked.json("status")["open_round"]["recorded"] == 0


def test_a_ranked_hand_count_comes_from_a_file(ranked):
    ranked.write("count.csv", "Ranking,Ballots\nAsh,400\nBirch>Ash,350\nbirch>ash,250\n")
    ranked.refused("hand-count --file count.csv", saying="count.csv, row 4")
    ranked.write("count.csv", "Ranking,Ballots\nAsh,400\nBirch>Ash,350\nCedar>Ash,250\n")
    counted = ranked.json("hand-count --file count.csv --ballots 1000")
    assert counted["contests"][0]["winners_by_count"] == ["Ash"]
    ranked.write("count.csv", "Ranking,Ballots\nAsh,400\nBirch>Ash,350\nCedar>Birch,250\n")
    ranked(f"correct {counted['entry']} --reason Swapped --file count.csv")
    assert ranked.contest()["verdict"] == "confirmed"


def test_a_ranked_hand_count_at_the_prompt(ranked):
    ranked("hand-count")
    stacks = ("1", 40, "2>1", 350, "3>2", 250, "1", 400, "")
    said = ranked("session", input=lines("", *stacks, 0, "", 1000, "y"))
    assert "2. Birch 600, Ash 400." in said
    assert ranked.contest()["verdict"] == "confirmed"


def test_claims_are_exported_for_other_tools(ranked):
    ranked("claims --output claims.json")
    solution = json.loads(Path("claims.json").read_text(encoding="utf-8"))["solution"]["Ok"]
    assert solution["margin"] == ranked.contest()["lead"]
    assert ranked("claims").count("The reported lead") == len(solution["assertions"])


def test_status_shows_a_lists_seats_and_a_runoffs_claims(office):
    build.start(Path("audit.db"), build.party_list({"Ash": 600, "Birch": 290, "Cedar": 110}, 4))
    said = office("status")
    assert "Ash      600      3" in said and "This one has the smallest lead" in said
    assert "Ash earns its seat number 3 before Birch would earn seat number 2" in office("claims")
    office.refused("claims --json", saying="Choose a ranked contest")
    build.start(Path("runoff.db"), build.runoff({"Ash": 450, "Birch": 350, "Cedar": 200}))
    assert "Birch has more votes than Cedar." in office("--db runoff.db claims")


@pytest.mark.parametrize(("ash", "gap"), [(450, "50 votes below"), (650, "50 votes above")])
def test_a_runoffs_lead_is_measured_from_half_of_the_votes(office, ash, gap):
    build.start(Path("audit.db"), build.runoff({"Ash": ash, "Birch": 350, "Cedar": 200}))
    assert f"The reported total is {gap} that share." in office("claims")

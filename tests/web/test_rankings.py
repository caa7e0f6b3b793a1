"""Ranked ballots on the grid and by the stack, and the pages of runoffs and party lists."""

from collections import Counter

import pytest

from audit.workflow.recording import record_ballot
from tests.contests import build
from tests.web.room import Person, Room

RANKINGS = {"Ash>Birch": 60, "Birch": 25, "Cedar>Ash": 15}


def room_for(folder, contest, records=None):
    build.start(folder / "audit.db", contest, records)
    return Room(folder / "audit.db")


@pytest.fixture
def town(tmp_path):
    room = room_for(tmp_path, build.ranked(RANKINGS))
    room.draw(4)
    return room


@pytest.mark.parametrize(
    ("ticks", "marks", "shown"),
    [
        (["Birch, rank 1"], "Birch", "Birch"),
        (["Ash, rank 2"], ">Ash", "1. skipped, 2. Ash"),
        (["Ash, rank 1", "Ash, rank 2"], "Ash>Ash", "1. Ash , 2. Ash"),
        (
            ["Cedar, rank 1", "Ash, rank 3", "Birch, rank 3", "Write-in, rank 5"],
            "Cedar>>Ash+Birch>>write-in",
            "1. Cedar , 2. skipped, 3. Ash + Birch",
        ),
        (["No mark"], "blank", "blank"),
    ],
)
def test_marks_are_logged_and_listed_as_they_are(town, ticks, marks, shown):
    member, draw = town.member(1, 1), town.draws(1)[0]
    member.read(draw, *ticks)
    assert town.kinds("reading")[0].data.marks == {"Mayor": build.marks(marks)}
    assert f"{draw} {shown}" in member.open("/board").text


def test_the_grid_has_no_default_and_a_refusal_keeps_its_ticks(town):
    member, draw = town.member(1, 1), town.draws(1)[0]
    assert "Nothing is entered for Mayor" in member.read(draw).text
    refused = member.read(draw, "No mark", "Ash, rank 7")
    assert "and so is another box" in refused.text
    assert len(refused.fill("Save")[1]["contest-1"]) == 2
    assert "<details open><summary>Later ranks" in refused.html
    assert not town.kinds("reading")


def test_a_ruling_starts_from_the_whole_ranking_or_from_nothing(town):
    first, second, *_ = town.draws(1)
    record_ballot(town.site.file, first, {"Mayor": build.marks("Ash>overvote>Birch")})
    town.admin.open(f"/sets/1/draws/{first}").press("Save", "Cedar, rank 4", reason="Missed")
    corrected = town.audit.sets[0].rounds[0].marks_on(first)
    assert corrected == {"Mayor": build.marks("Ash>overvote>Birch>Cedar")}
    record_ballot(town.site.file, second, {"Mayor": build.marks("Ash" + ">" * 11 + "Birch")})
    assert "contest-1" not in town.admin.open(f"/sets/1/draws/{second}").fill("Save")[1]


def test_second_readers_use_the_grid(tmp_path):
    records = Counter({build.marks(text): n for text, n in RANKINGS.items()})
    room = room_for(tmp_path, build.ranked(RANKINGS), records)
    room.draw(1)
    room.finish(1, "not found")
    slip = room.home().follow("Draw 1").press("Order a second", "will stand")
    form = Person(room).sign_in(slip.passphrases[0]).follow("Read batch")
    review = form.press("Review", "Ash, rank 1", "Birch, rank 2", name_1="Elm", name_2="Fir")
    assert "You entered 1. Ash , 2. Birch" in review.text
    review.press("Save the reading")
    assert room.audit.sets[0].rounds[0].marks_on(1) == {"Mayor": build.marks("Ash>Birch")}


def test_a_tally_is_by_ranking_and_its_correction_starts_from_it(town):
    form = town.admin.open("/sets/1/contests/1/tally")
    assert "Ash" not in form.count_boxes
    form.press("Save", counts={"blank": 1}, combinations="ash > > birch = 2\nCedar = 1")
    wanted = {build.marks("Ash>>Birch"): 2, ("Cedar",): 1, ("blank",): 1}
    assert town.audit.sets[0].rounds[0].counts["Mayor"] == wanted
    entry = town.admin.open(f"/log/{town.kinds('tally')[0].number}")
    assert "nothing to correct" in entry.press("Save the correction", reason="None").text


def test_a_hand_count_is_by_ranking_and_its_correction_starts_from_it(town):
    town.admin.open("/sets/1/contests/1/hand-count").press("Start", "We will count")
    lines = "Ash > Birch = 40\nBirch = 35\nCedar > Birch = 23"
    form = town.admin.open("/sets/1/contests/1/hand-count")
    form.press("Save", counts={"blank": 2}, combinations=lines, ballots=100)
    assert town.figures[0].full_count.result.winners == ("Birch",)
    entry = town.admin.open("/sets/1/contests/1/hand-count")
    assert "nothing to correct" in entry.press("Save the correction", reason="None").text
    assert town.admin.open("/sets/1/contests/1").status == 200


@pytest.mark.parametrize(
    ("contest", "tick"),
    [
        (build.ranked(RANKINGS), "Ash, rank 1"),
        (build.runoff({"Ash": 45, "Birch": 40, "Cedar": 15}), "Ash"),
        (build.party_list({"Ash": 60, "Birch": 29, "Cedar": 11}, 3), "Ash"),
    ],
    ids=["ranked", "runoff", "party list"],
)
def test_a_contests_page_shows_each_kind(tmp_path, contest, tick):
    room = room_for(tmp_path, contest)
    assert room.admin.open("/sets/1/contests/1").status == 200
    room.draw(2)
    room.finish(1, tick)
    page = room.admin.open("/sets/1/contests/1")
    assert contest.rule.describe(contest) in page.text
    assert "What does the audit check?" in page.text
    assert ("stage by stage" in page.text) == contest.rule.ranked

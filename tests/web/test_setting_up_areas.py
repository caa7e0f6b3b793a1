"""Setting up several areas, and each kind of contest, in the browser without JavaScript."""

from fractions import Fraction

from audit.contests.party_list import seats_of
from audit.web import set_up_reading
from tests.web.room import upload

WARDS = b"Ward,Candidate,Votes\nNorth,Ash,600\nNorth,Birch,380\nSouth,Cedar,900\nSouth,Dale,1050\n"
WARD_BOXES = b"Ward,Batch,Ballots\nNorth,N1,500\nNorth,N2,500\nSouth,S1,1200\nSouth,S2,800\n"
STATE = b"Contest,Candidate,Votes\nGovernor,Ash,1900\nGovernor,Birch,1000\n"
SHERIFF = b"Sheriff,Cedar,700\nSheriff,Dale,250\n"
COUNTY_BOXES = WARD_BOXES.replace(b"Ward", b"County")


def rankings():
    ballots = ["Ash"] * 400 + ["Birch"] * 350 + ["Cedar>Birch"] * 250
    rows = "".join(f"Box,{position},{marks}\n" for position, marks in enumerate(ballots, 1))
    return f"Batch Name,Ballot Number,Mayor\n{rows}".encode()


def test_every_ward_of_a_file_is_set_up_at_once_when_its_areas_are_confirmed(empty):
    page = empty.upload(WARDS, WARD_BOXES).press("Go on", "Target: North", "Target: South")
    assert "2 sets of ballots" in page.text
    assert "Dale wins" in page.text
    page = page.press("Start the audit")
    assert "Check the areas" in page.text
    assert not empty.path.exists()
    page.press("Start the audit", "areas above are right")
    assert [(s.name, s.ballots) for s in empty.audit.sets] == [("North", 1000), ("South", 2000)]


def test_the_areas_in_a_manifest_are_shown_with_their_ballots(empty):
    assert "North 1,000 not given South 2,000" in empty.upload(STATE, COUNTY_BOXES).text


def test_a_contest_is_in_every_area_unless_its_own_are_given(empty):
    page = empty.upload(STATE + SHERIFF, COUNTY_BOXES)
    page = page.press("Go on", "Target: Governor", "Target: Sheriff")
    assert "sets of ballots" not in page.text
    page = page.press("Check again", in_file=upload(b"Contest,Area\nSheriff,North\n"))
    page.press("Start the audit", "areas above are right")
    assert {s.name: s.ballots for s in empty.audit.sets} == {"Governor": 3000, "Sheriff": 1000}


def test_set_up_is_left_open_for_the_areas_files(empty):
    page = empty.upload(STATE, None, areas="North", areas_file=upload(b"Area\nSouth\n"))
    assert "stay open while 2 areas upload" in page.text
    assert "Ash 1,900 Birch 1,000" in page.text
    assert not empty.path.exists()
    assert page.press("Open it to the areas").status == 200
    assert (empty.audit.sets, list(empty.audit.preparation.late)) == ([], ["North", "South"])
    assert "Read the files" not in empty.admin.open("/set-up").text


def test_an_open_set_up_may_leave_the_result_to_the_areas_records(empty):
    page = empty.upload(None, None, areas="North\nnorth", left="records", contest_name="Mayor")
    assert "cannot be told apart" in page.text
    assert "The contest to audit is Mayor" in page.press("Check again", areas="North\nSouth").text


def test_a_runoff(empty):
    page = empty.upload(None, reported="Ash = 450\nBirch = 350\nCedar = 150", runoff_0="yes")
    page.press("Start the audit")
    assert [c.winners for c in empty.audit.sets[0].contests.values()] == [("Ash", "Birch")]


def test_a_party_list(empty):
    page = empty.upload(None, reported="Red = 610\nBlue = 330\nGreen = 40")
    page = page.press("Check again", divisors_0="dhondt", seats_0="6", minimum_0="5%")
    page.press("Start the audit")
    (contest,) = empty.audit.sets[0].contests.values()
    assert (seats_of(contest)["Red"], contest.rule.minimum) == (4, Fraction(1, 20))


def test_the_rules_of_a_ranked_count_are_asked_for(empty, monkeypatch):
    monkeypatch.setattr(set_up_reading, "_PATIENCE_SECONDS", None)
    page = empty.upload(
        None, b"Batch,Ballots\nBox,1000\n", left="records", records=upload(rankings())
    )
    assert "Which is it?" in page.text
    assert not page.fill("Go on")[1].get("doubt")
    page = page.press("Go on", "Maine")
    assert "First choices Ash 400" in page.text
    page.press("Start the audit")
    assert empty.audit.sets[0].contests["Mayor"].winners == ("Birch",)

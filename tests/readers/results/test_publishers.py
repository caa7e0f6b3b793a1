"""Publishers' own layouts, with invented figures."""

import pytest

from audit.errors import AuditError
from audit.readers.results import Answers, read_reported
from tests.readers.files import text_file
from tests.readers.results.reading import ASH_BIRCH, one, read, votes

DETAIL = """<?xml version="1.0"?>
<ElectionResult>
  <VoterTurnout totalVoters="900" ballotsCast="300"/>
  <Contest key="1" text="Board" voteFor="2">
    <VoteType name="regVotersCounty" votes="900"/>
    <VoteType name="Undervotes" votes="11"><Precinct name="1" votes="11"/></VoteType>
    <Choice text="Ash" totalVotes="60"><VoteType name="Mail" votes="60"/></Choice>
    <Choice text="Birch" totalVotes="40"/>
  </Contest>
  <Contest key="2" text="Levy" voteFor="1">
    <Choice text="Yes" totalVotes="2OO"/>
  </Contest>
</ElectionResult>"""


def test_claritys_detail():
    board, levy = read_reported([text_file(DETAIL, "detail.xml")], Answers()).contests
    assert (votes(board), board.seats, board.undervotes) == (ASH_BIRCH, 2, 11)
    assert (board.area_ballots, board.cast, board.refusal) == (300, None, None)
    assert "row 11" in str(levy.refusal)


@pytest.mark.parametrize(
    "text", [DETAIL[:-30], DETAIL.replace("<ElectionResult>", "<!DOCTYPE a><ElectionResult>")]
)
def test_damaged_xml_is_refused(text):
    with pytest.raises(AuditError, match=r"detail.xml, line \d+: the XML is damaged"):
        read_reported([text_file(text, "detail.xml")], Answers())


def test_elections_canadas_polls():
    contest = one(
        "Electoral District Number/Numéro,Electoral District Name_English/Nom,"
        "Electoral District Name_French/Nom,Polling Station Number/Numéro,Void Poll Indicator/Nul,"
        "Rejected Ballots for Polling Station/Rejetés,Electors for Polling Station/Électeurs,"
        "Candidate’s Family Name/Nom,Political Affiliation Name_English/Parti,"
        "Elected Candidate Indicator/Élu,Candidate Poll Votes Count/Votes"
        " / 1,North,Nord,1,N,2,90,Ash,Liberal,Y,50 / 1,North,Nord,1,N,2,90,Birch,Green,N,10"
        " / 1,North,Nord,2,N,3,80,Ash,Liberal,Y,10 / 1,North,Nord,2,N,3,80,Birch,Green,N,30"
    )
    assert (contest.name, votes(contest), contest.cast.number) == ("North", ASH_BIRCH, 105)


def test_mits_precincts():
    (contest,) = read(
        "precinct,office,party_detailed,mode,votes,candidate,magnitude,special,writein"
        " / 1,BALLOTS CAST,,TOTAL,110,,0.0,FALSE,FALSE / 1,BOARD,,TOTAL,60,Ash,2.0,FALSE,FALSE"
        " / 1,BOARD,,TOTAL,40,Birch,2.0,FALSE,FALSE / 1,BOARD,,TOTAL,3,WRITEIN,2.0,FALSE,TRUE"
    )
    assert (votes(contest), contest.seats, contest.write_ins) == (ASH_BIRCH, 2, 3)
    assert (contest.area_ballots, contest.refusal) == (110, None)


def test_one_partys_ballots_cast_are_no_contest_and_no_count_of_all():
    contest = one(
        "office,party,candidate,votes / BALLOTS CAST,DEM,BALLOTS CAST - DEMOCRATIC,48"
        " / Judge,,Ash,60 / Judge,,Birch,40"
    )
    assert (contest.name, contest.area_ballots) == ("Judge", None)


def test_indias_postal_and_machine_votes():
    contest = one(
        "PC Name,Candidate,Party,EVM Votes,Postal Votes,Total Votes,% of Votes"
        " / North,Ash,A,55,5,60,60.0 / North,Birch,B,39,1,40,40.0"
    )
    assert (contest.name, votes(contest)) == ("North", ASH_BIRCH)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("HouseFirstPrefsByCandidate.csv", ""),
        (
            "r.csv",
            "2022 Federal Election House of Representatives First Preferences By Candidate\n",
        ),
    ],
)
def test_australias_first_preferences_are_a_ranked_count(name, title):
    text = title + "DivisionNm,Surname,GivenNm,TotalVotes\nNorth,Ash,Jo,45\nNorth,Birch,Al,40"
    (contest,) = read_reported([text_file(text, name)], Answers()).contests
    assert "ranked count" in str(contest.refusal)

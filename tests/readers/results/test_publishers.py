"""Publishers' own layouts, with invented figures."""

import pytest

from audit.errors import AuditError, Question
from audit.readers.results import Answers, read_reported
from tests.readers.files import text_file, xlsx
from tests.readers.results.reading import (
    ASH_BIRCH,
    SIMPLE,
    answered,
    offered,
    one,
    read,
    refusal,
    votes,
)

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


def test_canadas_wide_polls_with_a_merged_station():
    contest = one(
        "Electoral District Name/Nom,Poll Number,Poll Name,Ash,Birch,Rejected Ballots/Rejetés,"
        "Electors/Électeurs / North/Nord,1,Hall,50,10,2,190"
        " / North/Nord,2,Hall,Merged with No./Fusionné avec le n°1,,,9"
        " / North/Nord,,Group 1/Groupe 1,10,30,3,"
    )
    assert (votes(contest), contest.cast.number) == (ASH_BIRCH, 105)
    assert "Nord" in contest.aliases


def test_a_note_beside_a_count_is_no_merged_station():
    text = "Precinct,Ash,Birch / East,50,10 / West,Merged with East,30"
    assert "not a count" in str(refusal(text))


def test_the_local_government_associations_columns():
    north, south = read(
        "ElectoralAreaURI,ElectoralAreaLabel,CandidateSurname,PoliticalPartyURI,PoliticalPartyLabel,"
        "VotesWon / u1,North,Ash,p1,Red,60 / u1,North,Birch,p2,Blue,40"
        " / u2,South,Cedar,p1,Red,7 / u2,South,Elm,p2,Blue,9"
    )
    assert (north.name, votes(north), north.candidates[0].party) == ("North", ASH_BIRCH, "Red")
    assert (north.refusal, south.refusal) == (None, None)


def test_indias_seats_of_one_name_in_two_states():
    contests = read(
        "CANDIDATE,CONSTITUENCY,No.,TERRITORY,VOTES,TOTAL VOTES POLLED,TOTAL VALID VOTES"
        " / Ash,North,1,East,60,103,100 / Birch,North,2,East,40,103,100"
        " / Cedar,North,1,West,7,17,16 / Elm,North,2,West,9,17,16"
    )
    found = [(each.name, each.cast.number, each.refusal) for each in contests]
    assert found == [("North, East", 103, None), ("North, West", 17, None)]


def test_seats_that_have_only_a_code_and_one_that_is_unopposed():
    contests = read(
        "S.N.,Candidate,Total Votes,Constituency ID / 1,Ash,60,S1 / 2,Birch,40,S1"
        " / 1,Cedar,7,S2 / 2,Elm,9,S2 / 1,Fir,0,S3"
    )
    assert list(map(votes, contests)) == [ASH_BIRCH, {"Cedar": 7, "Elm": 9}, {"Fir": 0}]


def test_none_of_the_above_is_asked_about_only_if_it_leads():
    assert "NOTA" in one(f"{SIMPLE} / None of the Above,5").candidates[-1].aliases
    text = f"{SIMPLE} / NOTA,70"
    assert offered(refusal(text)) == ["treat NOTA=candidate", "treat NOTA=blank"]
    assert votes(one(text, treat=["NOTA=blank"])) == ASH_BIRCH


def test_a_states_total_under_its_last_county():
    text = "County,Precinct,Ash,Birch / East,A,50,10 / West,B,10,30 / West,Total,60,{}"
    assert votes(one(text.format(40))) == ASH_BIRCH
    assert "its parts add up to" in str(refusal(text.format(41)))


def test_a_total_that_is_named_as_a_precinct():
    text = "Precinct,Ash,Birch / East,50,10 / West,10,30 / Oakton,60,40"
    assert offered(refusal(text)) == ["treat Oakton=total", "treat sum in Oakton=ignore"]
    assert votes(one(text, treat=["Oakton=total"])) == ASH_BIRCH
    assert votes(one(text, treat=["sum in Oakton=ignore"])) == {"Ash": 120, "Birch": 80}


def test_a_district_called_na_is_none():
    assert (
        one("office,district,candidate,votes / Mayor,NA,Ash,6 / Mayor,NA,Birch,4").name == "Mayor"
    )


def test_a_share_that_is_needed_at_the_end_of_a_long_title():
    title = "The special election of the school district about its new buildings: 2/3 is required"
    assert one(f"{title} / Choice,Votes / Yes,60 / No,40").share_notes == (title,)


def test_claritys_turnout_is_no_count_if_a_county_sent_none():
    counties = '<County name="Oak" ballotsCast="30"/><County name="Elm" ballotsCast="0"/>'
    turnout = f'<ElectionVoterTurnout ballotsCast="30">{counties}</ElectionVoterTurnout>'
    text = DETAIL.replace('<VoterTurnout totalVoters="900" ballotsCast="300"/>', turnout)
    board, _ = read_reported([text_file(text, "detail.xml")], Answers()).contests
    assert (votes(board), board.area_ballots, board.refusal) == (ASH_BIRCH, None, None)


def test_sheets_that_each_elect_their_own_people_are_contests():
    header = ["Surname", "Votes", "Election result"]
    first = [header, ["Ash", 60, "Elected"], ["Birch", 40]]
    book = xlsx(first, [header, ["Cedar", 7], ["Elm", 9, "Elected"]])
    assert [each.elected for each in read_reported([book], Answers()).contests] == [
        ("Ash",),
        ("Elm",),
    ]
    with pytest.raises(Question, match="several sheets"):  # It may be one list, on two pages.
        read_reported([xlsx(first, [header, ["Cedar", 7], ["Elm", 9]])], Answers())


def test_a_column_that_describes_candidates_does_not_divide_namesakes():
    contest = one(
        "Constituency,Candidate,Category,Party,Votes / Oak,Ash,A,Red,60 / Oak,Birch,B,Blue,40 / "
        "Oak,Cedar,A,IND,3 / Oak,Cedar,B,IND,2"
    )
    assert list(votes(contest).values()) == [60, 40, 3, 2]


def test_votes_by_machine_and_by_post_that_add_up_beside_another_number():
    text = "Seat,Zone,Candidate,EVM Votes,Postal Votes,Total Votes / Oak,7,Ash,10,50,60"
    assert votes(one(f"{text} / Oak,7,Birch,39,1,40")) == ASH_BIRCH


def test_a_workbook_with_a_sheet_for_each_ward():
    header = ["Surname", "Votes recorded", "If candidate was elected, mark with an 'X'"]
    book = xlsx(
        [["Report"], header, ["Ash", 60, "X"], ["Birch", 40]],
        [header, ["Ash", 7], ["Birch", "9 or so", "X"]],
    )
    with pytest.raises(Question, match="several sheets") as caught:
        read_reported([book], Answers())
    apart, _, parts = (answered(Answers(), each.given) for each in caught.value.answers)
    first, second = read_reported([book], apart).contests
    assert (first.name, votes(first), first.seats, first.refusal) == ("Sheet", ASH_BIRCH, 1, None)
    assert 'file.xlsx, sheet "Sheet1", row 3' in str(second.refusal)
    (whole,) = read_reported([book], parts).contests
    assert (votes(whole)["Ash"], bool(whole.refusal)) == (67, True)


def test_a_list_of_winners_and_margins_has_no_votes():
    text = "Constituency,Const. No.,Leading Candidate,Margin / Oak,13,Ash,20 / Elm,8,Birch,5"
    assert "No candidate's votes were found" in str(refusal(text))

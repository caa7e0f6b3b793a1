"""Which contests a file holds, with their areas, seats and ballots."""

import pytest

from audit.readers.results import Answers, read_reported
from tests.readers.files import text_file
from tests.readers.results.reading import (
    ASH_BIRCH,
    SIMPLE,
    offered,
    one,
    read,
    refusal,
    results,
    votes,
)


def test_an_office_on_some_ballots_has_the_whole_areas_count():
    mayor, levy = read(
        "Precinct,Office,Choice,Votes,Ballots / 1,Mayor,Ash,50,70 / 1,Mayor,Birch,10,70"
        " / 2,Mayor,Ash,10,45 / 2,Mayor,Birch,30,45 / 2,Levy,Yes,30,45 / 2,Levy,No,9,45"
    )
    assert (mayor.cast.number, levy.cast.number) == (115, 45)
    assert (mayor.area_ballots, levy.area_ballots, mayor.area, levy.area) == (115, 115, "", "")


@pytest.mark.parametrize(
    ("text", "areas"),
    [
        ("Ward,Name,Votes / N,Ash,6 / S,Cedar,3 / N,Birch,4 / S,Elm,2", {"N": "N", "S": "S"}),
        ("Ward,Name,Votes / N,Ash,6 / ,Birch,4 / S,Cedar,3 / ,Elm,2", {"N": "N", "S": "S"}),
        ("Area,Name,Votes / N,Ash,6 / N,Birch,4 / S,Cedar,3 / S,Elm,2", {"N": "N", "S": "S"}),
        ("Ward,Lab,Con / N,6,4 / S,3,2 / Total,9,6", {"N": "N", "S": "S"}),
        ("ONS ID,Constituency,Lab,Con / E1,N,6,4 / E2,S,3,2 / Total,,9,6", {"N": "N", "S": "S"}),
        ("ONS ID,Region,Lab,Con / E1,N,6,4 / E2,S,3,2", {"E1": "E1", "E2": "E2"}),
        ("Ward,Lab,Con / 1,6,4 / 2,3,2", {"Ward 1": "Ward 1", "Ward 2": "Ward 2"}),
        (
            "Precinct,Office,District,Name,Votes / Total,Governor,Statewide,Ash,6"
            " / Total,House,1,Birch,4 / Total,House,2,Elm,4",
            {"Governor": "", "House 1": "", "House 2": ""},
        ),
        ("Constituency,Yes,No / N,6,4 / S,3,2", {"r0": ""}),
        ("Year,Ash,Birch / 2019,6,4 / 2024,3,2", {n: n for n in ("Year 2019", "Year 2024")}),
        (
            "Position,Name,Votes / Chair,Ash,6 / Chair,Elm,4 / Clerk,Ash,3",
            {"Chair": "", "Clerk": ""},
        ),
        (
            "Council,Ward,Name,Votes / X,N,Ash,6 / X,N,Birch,4 / Y,N,Cedar,3 / Y,N,Elm,2",
            {"N, X": "N, X", "N, Y": "N, Y"},
        ),
        (
            "Ward code,Ward,Name,Votes / A,N,Ash,6 / A,N,Birch,4 / B,N,Cedar,3 / B,N,Elm,2",
            {"N, A": "N, A", "N, B": "N, B"},
        ),
        (
            "office,district,candidate,votes / Mayor,,Ash,6 / Mayor,,Elm,1 / House,7.0,Birch,4",
            {"Mayor": "", "House 7": ""},
        ),
    ],
)
def test_contests_and_their_areas(text, areas):
    assert {contest.name: contest.area for contest in read(text)} == areas


def test_column_says_whether_places_are_contests_or_parts():
    apart = read("Area,Yes,No / N,6,4 / S,3,2", columns=["contest=Area"])
    assert [(c.area, c.votes_total) for c in apart] == [("N", 10), ("S", 5)]
    together = one("Ward,Lab,Con / N,6,4 / S,3,2", columns=["precinct=Ward"])
    assert votes(together) == {"Lab": 9, "Con": 6}


def test_counties_files_add_up():
    header = "County,Office,Candidate,Votes"
    north = f"{header} / N,Mayor,Ash,50 / N,Mayor,Birch,10"
    south = f"{header} / S,Mayor,Ash,10 / S,Mayor,Birch,30"
    assert votes(one(north, south)) == ASH_BIRCH


@pytest.mark.parametrize(
    ("texts", "seats", "allowed"),
    [
        (["Name,Votes,Result / Ash,6,Elected / Birch,5,Elected / Elm,4,Not elected"], 2, None),
        (["Name,Votes / Ash,6 (Elected) / Birch (Elected),5 / Elm,4"], 2, None),
        (["Name,Votes,Seats,Votes allowed / Ash,6,2,1 / Birch,5,2,1 / Elm,4,2,1"], 2, 1),
        (["Race,Name,Votes / Board (Vote for 2),Ash,6 / ,Birch,5 / ,Elm,4"], 2, 2),
        (["Ward,Name,Votes / N,Ash,6 / N,Birch,5 / N,Elm,4", "Name,Seats / n,2 / S,3"], 2, None),
    ],
)
def test_seats(texts, seats, allowed):
    contest = one(*texts)
    assert votes(contest) == {"Ash": 6, "Birch": 5, "Elm": 4}
    assert (contest.seats, contest.votes_allowed) == (seats, allowed)


@pytest.mark.parametrize(
    ("rows", "number", "counted"),
    [
        ("Ballots cast,105 / Rejected ballots,3", 105, True),
        ("Verified ballot papers,106 / Rejected ballots,5", 106, True),
        ("Rejected ballots,5", 105, False),
        ("Undervotes,4 / Overvotes,1", 105, False),
    ],
)
def test_a_count_of_its_own_is_told_from_votes_added_up(rows, number, counted):
    cast = one(f"{SIMPLE} / {rows}").cast
    assert (cast.number, cast.counted) == (number, counted)


def test_the_ballots_that_count_for_nobody_are_kept_apart():
    contest = one(f"{SIMPLE} / Spoilt,1 / Blanks,2 / Over votes,3 / Under votes,4")
    assert (contest.rejected, contest.blank, contest.overvotes, contest.undervotes) == (1, 2, 3, 4)


def test_undervotes_of_zero_do_not_make_the_votes_a_count_of_ballots():
    assert one("Name,Votes,Under votes,Over votes / Ash,60,0,0 / Birch,40,0,0").cast is None


def test_a_contest_in_some_precincts_has_only_their_ballots():
    mayor, levy, ward = read(
        "County,Precinct,Office,District,Name,Votes / A,1,Ballots Cast,,,70 / B,2,Ballots Cast,,,45"
        " / A,1,Mayor,,Ash,50 / A,1,Mayor,,Birch,10 / B,2,Mayor,,Ash,10 / B,2,Mayor,,Birch,30"
        " / B,2,Levy,,Yes,30 / B,2,Levy,,No,9 / A,1,Council,3,Elm,20 / A,1,Council,3,Fir,9"
    )
    assert (mayor.cast.number, levy.cast.number, ward.cast) == (115, 45, None)
    assert (mayor.counties, levy.counties, ward.district) == (("A", "B"), ("B",), "3")
    assert {mayor.area_ballots, levy.area_ballots, ward.area_ballots} == {115}


@pytest.mark.parametrize(
    "text",
    [
        "Name,Votes,Ballots / Ash,60,70 / Birch,40,70 / Elm,30,70",
        "Name,Votes,Ballots,Undervotes / Ash,30,70,80 / Birch,20,70,80 / Elm,10,70,80",
        "Ward,Name,Party,Votes / N,Ash,Lab,6 / N,Birch,Labour,5 / N,Elm,Con,4",
        "Precinct,Race,Name,Votes / 1,Board,Ash,9 / 1,Board,Birch,8 / 1,Board,Elm,3 / 2,Board,Ash,7"
        " / 2,Board,Birch,6 / 2,Board,Elm,5 / 1,Mayor,Fir,11 / 2,Mayor,Fir,10",
    ],
)
def test_a_sign_of_several_seats_is_asked_about(text):
    contest = read(text)[0]
    assert f"seats {contest.name}=2" in offered(contest.refusal)
    contest = read(text, seats=((contest.name.upper(), 2),))[0]
    assert (contest.seats, contest.refusal) == (2, None)


def test_seats_that_nothing_gives_are_not_made_up():
    contest = one("Ward,Name,Party,Votes / N,Ash,Independent,6 / N,Birch,Ind,5 / N,Elm,Con,4")
    assert contest.seats is None


def test_seats_for_one_contest_outrank_those_for_all():
    text = "Ward,Name,Votes / N,Ash,6 / N,Birch,4 / S,Cedar,3 / S,Elm,2"
    assert [c.seats for c in read(text, seats=(("S", 1), ("", 2)))] == [2, 1]


def test_a_file_named_as_a_primary_is_asked_about():
    file = text_file(
        "Office,Party,Name,Votes\nSenate,DEM,Ash,6\nSenate,REP,Elm,4", "may_primary.csv"
    )
    (merged,) = read_reported([file], Answers()).contests
    assert offered(merged.refusal) == ["primary yes", "primary no"]
    assert read_reported([file], Answers(primary=False)).contests[0].refusal is None


def test_a_primary_keeps_each_partys_write_ins_and_the_nonpartisan_contests():
    text = (
        "Office,Party,Name,Votes / Senate,DEM,Ash,6 / Senate,DEM,Write-ins,1 / Senate,REP,Elm,9"
        " / Senate,REP,Write-ins,2 / Judge,NON,Fir,8 / Judge,NON,Birch,7"
    )
    found = [(c.name, c.district, c.write_ins, c.refusal) for c in read(text, primary=True)]
    assert found == [
        ("Senate (DEM)", "DEM", 1, None),
        ("Senate (REP)", "REP", 2, None),
        ("Judge", "", 0, None),
    ]
    unplaced = refusal(text.replace("REP,Write-ins", ",Write-ins"), primary=True)
    assert "row 5 does not say which party" in str(unplaced)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Round 1,Round 2 / Ash,40,55 / Birch,45,45 / Elm,15,0",
        "Round,Name,Votes / 1,Ash,40 / 1,Birch,45 / 1,Elm,15 / 2,Ash,55 / 2,Birch,45",
        "Ward,Name,First preferences / N,Ash,40 / N,Birch,45 / N,Elm,15",
        f"{SIMPLE} / Exhausted ballots,3",
        "Race,Name,Votes / Mayor (Ranked Choice),Ash,40 / Mayor (Ranked Choice),Birch,45",
    ],
)
def test_a_ranked_count_is_never_read_as_most_votes(text):
    assert "shows a ranked count" in str(refusal(text))


def test_a_ranked_contest_leaves_the_others_in_its_file_usable():
    mayor, levy = read(
        "Race,Name,Round 2 Votes,Votes / Mayor,Ash,6,6 / Mayor,Elm,4,4 / Levy,Yes,0,7 / Levy,No,0,3"
    )
    assert "ranked" in str(mayor.refusal)
    assert levy.refusal is None


def test_all_that_is_set_aside_is_listed_with_its_votes():
    found = results(
        "Precinct,Office,Name,Votes,Colour,Late / 1,Registered Voters,,300,, / 1,Mayor,Ash,60,red,2"
        " / 1,Mayor,Birch,40,blue,1 / 1,Mayor,Under Votes,7,, / 1,Clerk,Write-ins,9,,"
        " / Total,Mayor,Ash,60,red, / Total,Mayor,Birch,40,blue, / Source: the town,,,,,"
        " / 1,Levy,Yes,5,,"
    )
    assert [(item.text, item.contest, item.votes) for item in found.set_aside] == [
        ('r0.csv: column "Late" was not used. Its numbers add up to 3.', "", 3),
        ('r0.csv: these columns were not used: "Colour".', "", None),
        ("r0.csv, row 9: passed over, with no count to read.", "", None),
        ('r0.csv, row 6: "Clerk" names no candidate, so it was dropped, with 9 votes.', "", 9),
        ('r0.csv, row 2 ("Registered Voters", 300): read as a figure for the whole area.', "", 300),
        ('Mayor: "Under Votes" (7) was read as undervotes.', "Mayor", 7),
        (
            "Mayor: the totals at r0.csv, row 7 (100 votes) were checked, and not added again.",
            "Mayor",
            100,
        ),
    ]


def test_a_title_above_the_headings_is_listed():
    (title,) = results(f"Mayor, / {SIMPLE}").set_aside
    assert "Mayor" in title.text

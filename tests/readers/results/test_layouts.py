"""One contest's figures, however the file lays them out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.names import pick
from audit.readers.results import Answers, read_reported
from tests.readers.files import xlsx
from tests.readers.results.reading import ASH_BIRCH, SIMPLE, one, read, votes


@pytest.mark.parametrize(
    "text",
    [
        SIMPLE,
        "Name,Total votes,% / Ash,60,60% / Birch,40,40%",
        "Party,Votes cast / Ash,60 / Birch,40",
        "Kandidat;Stimmen;Anteil / Ash;60;60,0 / Birch;40;40,0 / Gesamt;100;100",
        "Mayor, / Declared 3 May, / , / Choice Name,Vote Count / Ash,60 / Birch,40 / Source: town,",
        f"{SIMPLE} / Total,100 / Majority,20 / Electorate,300 / Turnout,33.3%",
        "Position,Candidate,Votes / 1,Ash,60 / 2,Birch,40",
        "Candidate,Election Day,Absentee,Total Votes / Ash,50,10,60 / Birch,30,10,40",
        "Candidate,Precinct 1,Precinct 2,Total / Ash,50,10,60 / Birch,30,10,40",
        "Candidate,Votes / Ash\0,60 / Birch,40",
        "Ash,Birch / 60,40",
        "Votes for Ash,Birch votes,Ash %,Total / 60,40,60,100",
        "Precinct,Ash,Birch / 1,50,10 / 2,10,30",
        "Ward,Ash,Birch,Total / North,50,10,60 / South,10,30,40 / Total,60,40,100",
        "ID,Area,Ash,Birch / 7,North,50,10 / 9,South,10,30 / Total,,60,40",
        "Precinct,Ash,Birch / 1,50,10 / 2,10,30 / ,60,40",
        "Precinct,Ash,Birch / 1,60,- / 2,0,40",
        "County,Precinct,Ash,Birch / A,1,20,5 / A,2,30,5 / A,Total,50,10 / B,1,10,30"
        " / B Total,,10,30 / Grand Total,,60,40",
        "Ward,Candidate,Votes / N,Ash,50 / N,Birch,10 / S,ASH\0,10 / S,Birch.,30",
        "Precinct,Candidate,Votes / 1,Ash,50 / ,Birch,10 / 2,Ash,10 / ,Birch,30",
        "Precinct,Candidate,Party,Votes / 1,Ash,DEM,50 / 1,Birch,,10 / 2,Ash,,10 / 2,Birch,,30",
        "Precinct,Candidate,Votes / 1,Ash,50 / 1,Birch,10 / 2,Ash,10 / 2,Birch,30"
        " / All precincts,Ash,60 / All precincts,Birch,40 / Total,,100",
        "county_name,candidate,mode,candidatevotes,totalvotes / A,Ash,MAIL,20,60"
        " / A,Ash,EARLY,30,60 / A,Birch,MAIL,10,60 / B,Ash,TOTAL,10,40 / B,Birch,TOTAL,30,40",
        "Precinct,Candidate,Votes,Total votes / 1,Ash,50,100 / 1,Birch,10,100 / 2,Ash,10,100"
        " / 2,Birch,30,100",
        "County,Precinct,Ash,Birch / A,Total,50,10 / B,Total,10,30",
        "Ward,Candidate,Votes / All,Ash,60 / All,Birch,40",
        "contest,choice,votes / M,Ash,4 / M,Birch,0 / M ,Birch,40 / M ,Ash,56",
    ],
)
def test_one_result_in_many_layouts(text):
    contest = one(text)
    assert votes(contest) == ASH_BIRCH
    assert (contest.votes_total, contest.area_ballots, contest.write_ins) == (100, None, 0)


@given(
    st.lists(st.lists(st.integers(0, 9999), min_size=3, max_size=3), min_size=1, max_size=5),
    st.booleans(),
)
def test_precincts_add_up_whether_long_or_wide(precincts, wide):
    names = ["Ash", "Birch", "Cedar"]
    totals = [sum(column) for column in zip(*precincts, strict=True)]
    places = [*enumerate(precincts), ("Total", totals)]
    rows = [["Precinct", *names], *([place, *counts] for place, counts in places)]
    if not wide:
        rows = [["Precinct", "Candidate", "Votes"]]
        rows += [[p, *pair] for p, counts in places for pair in zip(names, counts, strict=True)]
    (contest,) = read(" / ".join(",".join(map(str, row)) for row in rows))
    assert votes(contest) == dict(zip(names, totals, strict=True))
    assert contest.refusal is None or not any(totals)


@pytest.mark.parametrize(
    "texts",
    [
        [f"{SIMPLE} / Ballots cast,105"],
        [f"{SIMPLE} / Turnout,105"],
        [f"{SIMPLE} / Votes cast,100 / Rejected,5"],
        [f"{SIMPLE} / Rejected ballots,5 / Total votes,105"],
        [f"{SIMPLE} / Want of an official mark,1 / Unmarked or void for uncertainty,4"],
        [f"{SIMPLE} / Unmarked or wholly void,4 / Voting for both,1 / Total rejected,5"],
        [f"{SIMPLE} / Over Votes,1 / Undervotes,4"],
        ["Candidate,Votes,Ballots Cast / Ash,60,105 / Birch,40,105"],
        ["Ash,Birch,Spoilt / 60,40,5"],
        ["ASH,BIRCH,VALIDVOTES,VERIFIEDBALLOTPAPERS,VOTESCAST / 60,40,100,104,105"],
        ["Precinct,Registered Voters,Times Cast,Ash,Birch / 1,90,62,50,10 / 2,80,43,10,30"],
        [SIMPLE, "Precinct,Ballots cast / 1,100 / 2,5 / Total,105"],
    ],
)
def test_ballots_are_those_cast_else_valid_plus_rejected(texts):
    contest = one(*texts)
    assert (contest.area_ballots, contest.votes_total, len(contest.candidates)) == (105, 100, 2)


@pytest.mark.parametrize(
    "text",
    [
        f"{SIMPLE} / Total votes cast,100",
        f"{SIMPLE} / Overvotes,5",
        f"{SIMPLE} / Cedar,1 / Rejected,5 / Seats,2",
        "Precinct,Ash,Birch,Ballots / 1,50,10,70 / 2,10,30,",
    ],
)
def test_no_ballots_are_made_up(text):
    assert one(text, treat=["Rejected=rejected", "Ballots=ballots"]).area_ballots is None


@pytest.mark.parametrize(
    ("rows", "write_ins"),
    [
        ("Write-ins,5 / Write-In: Elm,3 / Not Assigned,2", 5),
        ("Write-In: Elm,3 / Scattering,2", 5),
        ("WRITE-IN,1 / Write-In: Elm,4", 5),
    ],
)
def test_write_ins_count_once(rows, write_ins):
    contest = one(f"{SIMPLE} / {rows}")
    assert (votes(contest), contest.write_ins) == (ASH_BIRCH, write_ins)


@pytest.mark.parametrize("rows", ["Others,45", "Total valid votes,145", "Other,5 / Total,145"])
def test_votes_that_are_nobodys_make_one_lump(rows):
    contest = one(f"{SIMPLE} / {rows}", treat=["Total=total", "Total valid votes=total"])
    assert [(c.reported, c.lump) for c in contest.candidates][2:] == [(45, True)]
    assert contest.votes_total == 145


def test_no_votes_means_no_candidate_only_for_a_partys_column():
    assert votes(one("Lab,Con,SNP / 6,4,0")) == {"Lab": 6, "Con": 4}
    assert votes(one("Yes votes,No votes / 6,0")) == {"Yes": 6, "No": 0}
    assert votes(one("Ash,Birch / 6,0")) == {"Ash": 6, "Birch": 0}
    assert votes(one("Party,Votes / Lab,6 / Con,0")) == {"Lab": 6, "Con": 0}
    assert votes(one("Candidate,Votes / Ash,6")) == {"Ash": 6}


@pytest.mark.parametrize(
    "name", ["Mark Blank", "Max", "Early", "Minor", "A", "Change UK", "None of the above"]
)
def test_a_name_that_sounds_like_a_figure_is_a_candidate(name):
    assert votes(one(f"{SIMPLE} / {name},7"))[name] == 7
    assert votes(one(f"Ash,Birch,{name} / 60,40,7"))[name] == 7


@pytest.mark.parametrize(
    ("row", "typed"),
    [
        ("Jo Ash,Labour and Co-operative Party", ["ash", "Labour", "lab"]),
        ('"ASH, JO R. JR",DEM', ["Ash", "Democratic"]),
        ("Jo Ash Jr./Al Elm,", ["Ash"]),
        ("Joanna Ash (commonly known as Jo Ash),", ["Jo Ash", "Joanna Ash", "Ash"]),
        ("Jo Ash (Con),", ["Ash", "Conservative"]),
        ("Yes/For,", ["yes", "for"]),
    ],
)
def test_ways_to_type_a_candidate(row, typed):
    contest = one(f"Candidate,Party,Votes / {row},6 / Birch,Green,4")
    aliases = {candidate.name: candidate.aliases for candidate in contest.candidates}
    assert {pick(text, aliases, "candidate") for text in typed} == {contest.candidates[0].name}


def test_a_workbook_of_results():
    book = xlsx([["Mayor"], [], ["Candidate", "Votes"], ["Ash", 60.0], ["Birch", "40"]])
    assert votes(*read_reported([book], Answers()).contests) == ASH_BIRCH

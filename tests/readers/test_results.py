import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.errors import AuditError
from audit.names import pick
from audit.readers.results import read_results
from audit.readers.tables.columns import ColumnDoubt, parse_columns
from tests.readers.files import text_file, xlsx

ASH_BIRCH = {"Ash": 60, "Birch": 40}
SIMPLE = "Candidate,Votes / Ash,60 / Birch,40"


def read(*texts, columns=()):
    """Read files whose rows are written on one line, between slashes."""
    files = [text_file(text.replace(" / ", "\n"), f"r{n}.csv") for n, text in enumerate(texts)]
    return read_results(files, parse_columns(columns))


def one(*texts, columns=()):
    (contest,) = read(*texts, columns=columns)
    assert contest.problem is None
    return contest


def votes(contest):
    return {candidate.name: candidate.reported for candidate in contest.candidates}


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
    assert (contest.votes_total, contest.ballots, contest.write_ins) == (100, None, 0)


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
    assert contest.problem is None or not any(totals)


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
    assert (contest.ballots, contest.votes_total, len(contest.candidates)) == (105, 100, 2)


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
    assert one(text).ballots is None


def test_an_office_on_some_ballots_has_the_whole_areas_count():
    mayor, levy = read(
        "Precinct,Office,Choice,Votes,Ballots / 1,Mayor,Ash,50,70 / 1,Mayor,Birch,10,70"
        " / 2,Mayor,Ash,10,45 / 2,Mayor,Birch,30,45 / 2,Levy,Yes,30,45 / 2,Levy,No,9,45"
    )
    assert (mayor.ballots, levy.ballots, mayor.area, levy.area) == (115, 115, "", "")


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
    contest = one(f"{SIMPLE} / {rows}")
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


@pytest.mark.parametrize(
    ("texts", "problem"),
    [
        ([f"{SIMPLE} / Others,60"], "may hide a winner"),
        ([f"{SIMPLE} / Total,170"], "may hide a winner"),
        ([f"{SIMPLE} / Others,45 / Seats,2"], "may hide a winner"),
        ([f"{SIMPLE} / Write-ins,61"], "may hide a winner"),
        ([f"{SIMPLE} / Total,99"], "100 votes, but its total votes are given as 99"),
        ([f"{SIMPLE} / Total for Mayor,100"], "looks like a total"),
        (["Ash,Birch,Winner / 6,4,Birch"], "mark Birch as elected"),
        ([f"{SIMPLE} / Majority,30"], "majority is given as 30"),
        ([f"{SIMPLE} / Ash,60"], "more than one row"),
        ([f"{SIMPLE} / Ash,7 / Birch,9"], "more than one row"),
        (["Race,Name,Votes / M,Ash,6 / M,Elm,4 / M,Ash,6 / M,Elm,4"], "more than one row"),
        (["Name,Votes,Ballots,Seats / Ash,6,9,1 / Birch,4,9,1"], "10 votes cannot come from 9"),
        (["Name,Votes,Seats / Ash,6,1 / Birch,4,2"], "seats differ"),
        (["Name,Votes,Elected / Ash,6,No / Birch,4,Yes"], "mark Birch as elected"),
        (["First party,Lab,Con / Con,6,4"], "mark Con as elected"),
        (["Name,Party,Votes / Ash,DEM,6 / Elm,REP,5 / Elm,CON,2"], "if that is one person"),
        (["Precinct,Ash,Birch / 1,5,1 / 2,1,3 / Total,6,5"], "row 4 has 5 .* add up to 4"),
        (["Area,Ash,Birch / N,5,1 / S,1,3 / England,6,4"], "row 4 equals all the other parts"),
        (["Precinct,Ash,Birch / 1,5,1 / 2,1,"], 'row 3 has no count for "Birch"'),
        (["Precinct,Name,Votes / 1,Ash,6 / 1,Birch,4 / 2,Elm,3"], "contest=HEADER"),
        (["Precinct,Name,Votes / 1,Ash,6 / 1,Birch,4 / 2,Ash,1 / 2,Brich,4"], "one way"),
        (
            [
                "Race,County,Name,Votes / M,N,Ash,6 / M,N,Elm,4",
                "Race,Precinct,Name,Votes / M,1,Ash,6 / M,1,Elm,4",
            ],
            "two files give the same votes",
        ),
        (["Ward,Name,Votes / N,Ash,6 / S,Elm,4", "Ward,Seats / S,2"], "r1.csv has no row for it"),
    ],
)
def test_figures_that_do_not_hold_together_are_that_contests_problem(texts, problem):
    assert re.search(problem, str(read(*texts)[0].problem))


def test_one_contests_problem_leaves_the_others_usable():
    north, south = read("Seat,Lab,Con,Others / N,6,4,9 / S,6,4,5")
    assert str(north.problem).startswith("r0.csv, N: ")
    assert south.problem is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{SIMPLE} / Elm,-1", "row 4"),
        (f"{SIMPLE} / Elm,1.5", "row 4"),
        (f"{SIMPLE} / Elm,", "row 4.*missing"),
        (f"{SIMPLE} / ,100", "row 4 has votes but no candidate"),
        ("Ash,Birch,Elm / 6,4,2O", "row 2"),
        ("Ash,Birch,Elm / 6,4,#REF!", "row 2"),
        ("Race,Name,Votes / M,Ash,6 / M,Birch,4 / ,Elm,9", "row 4 does not say which contest"),
        ("Ward,Name,Votes / Vesey,Ash,6 / Vesy,Birch,5 / Vesey,Elm,1", 'row 3 has "Vesy"'),
        ("Name,Votes,Elected / Ash,6,Yes / Birch,5,Ja / Elm,1,", 'row 3: "Ja" does not say'),
        ("Candidate,Votes", "no results"),
        ("Candidate,Votes / " + " / ".join(f"C{n},1" for n in range(501)), "500 candidates"),
        ("Race,Name,Votes / " + " / ".join(f"R{n},A,1" for n in range(5001)), "5,000 contests"),
    ],
    ids=lambda text: text[:50],
)
def test_a_bad_file_is_refused(text, message):
    with pytest.raises(AuditError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "role", "choices", "answer"),
    [
        ("Name,First,Final / Ash,5,60 / Birch,9,40", "votes", ["First", "Final"], ["votes=Final"]),
        ("Name,Votes,Count / Ash,5,60 / Birch,9,40", "votes", ["Votes", "Count"], ["votes=Count"]),
        ("Who,Votes / Ash,60 / Birch,40", "candidate", ["Who", "Votes"], ["candidate=Who"]),
        ("Who,Score / Ash,60 / Birch,40", "votes", ["Score"], ["votes=Score", "candidate=Who"]),
        ("Hall,Ash,Birch / N,50,10 / S,10,30", "contest", ["Hall"], ["precinct=Hall"]),
        (
            "Hall,Ash,Birch / 1,50,10 / 2,10,30",
            "candidate",
            ["Hall", "Ash", "Birch"],
            ["precinct=Hall"],
        ),
        (
            "Ash,Birch,Ward / 60,40,7",
            "candidate",
            ["Ash", "Birch", "Ward"],
            ["candidate=Ash", "candidate=Birch"],
        ),
        (
            "Ash,Birch,Votes / 60,40,100",
            "candidate",
            ["Ash", "Birch", "Votes"],
            ["candidate=Ash", "candidate=Birch"],
        ),
        (
            "Ash,Birch,Spoilt,Rejected / 60,40,1,2",
            "rejected",
            ["Spoilt", "Rejected"],
            ["rejected=Rejected"],
        ),
    ],
)
def test_a_doubt_shows_the_choices_and_column_settles_it(text, role, choices, answer):
    with pytest.raises(ColumnDoubt, match=f"{role}=") as caught:
        read(text)
    assert (caught.value.file, caught.value.role, caught.value.choices) == ("r0.csv", role, choices)
    assert votes(one(text, columns=answer)) == ASH_BIRCH


def test_an_unknown_column_that_groups_the_candidates_is_not_passed_over():
    text = "Poll,Name,Votes / N,Ash,6 / N,Birch,4 / S,Cedar,3 / S,Elm,2"
    with pytest.raises(ColumnDoubt, match="contest=Poll"):
        read(text)
    assert [c.area for c in read(text, columns=["contest=Poll"])] == ["N", "S"]
    assert [c.area for c in read(text, columns=["office=Poll"])] == ["", ""]
    assert one(text, columns=["ignore=Poll"]).votes_total == 15


def test_a_workbook_of_results():
    book = xlsx([["Mayor"], [], ["Candidate", "Votes"], ["Ash", 60.0], ["Birch", "40"]])
    assert votes(*read_results([book], parse_columns([]))) == ASH_BIRCH

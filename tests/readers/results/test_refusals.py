"""Results that cannot be right, and columns that are in doubt."""

import re

import pytest

from audit.readers.results.lines import LineReader
from tests.readers.results.reading import ASH_BIRCH, SIMPLE, offered, one, read, refusal, votes


@pytest.mark.parametrize(
    ("texts", "problem"),
    [
        ([f"{SIMPLE} / Others,60"], "may hide a winner"),
        (["Name,Votes,Total votes / Ash,60,170 / Birch,40,170"], "may hide a winner"),
        ([f"{SIMPLE} / Others,45 / Seats,2"], "may hide a winner"),
        ([f"{SIMPLE} / Write-ins,61"], "may hide a winner"),
        ([f"{SIMPLE} / Total,99"], "100 votes, but its total votes are given as 99"),
        ([f"{SIMPLE} / Total for Mayor,100"], "looks like a total"),
        (["Ash,Birch,Winner / 6,4,Birch"], "mark Birch as elected"),
        ([f"{SIMPLE} / Majority,30"], "majority is given as 30"),
        ([f"{SIMPLE} / Ash,60"], "more than one row"),
        ([f"{SIMPLE} / Ash,7 / Birch,9"], "more than one row"),
        (["Race,Name,Votes / M,Ash,6 / M,Elm,4 / M,Ash,6 / M,Elm,4"], "more than one row"),
        (["Race,Name,Votes / M,Ash,6 / M,Elm,4 / M,Ash,3 / M,Elm,9"], "more than one row"),
        (["Name,Votes,Seats / Ash,9,2 / Birch,5,2 / Elm,3,2 / Elm,4,2"], "if that is one person"),
        (["Name,Votes,Ballots,Seats / Ash,6,9,1 / Birch,4,9,1"], "10 votes cannot come from 9"),
        (["Name,Votes,Seats / Ash,6,1 / Birch,4,2"], "seats differ"),
        (["Name,Votes,Elected / Ash,6,No / Birch,4,Yes"], "mark Birch as elected"),
        (["First party,Lab,Con / Con,6,4"], "mark Con as elected"),
        (["Name,Party,Votes / Ash,DEM,6 / Elm,REP,5 / Elm,CON,2"], "if that is one person"),
        (["Precinct,Ash,Birch / 1,5,1 / 2,1,3 / Total,6,5"], "row 4 has 5 .* add up to 4"),
        (["Area,Ash,Birch / N,5,1 / S,1,3 / England,6,4"], "row 4 equals all the other parts"),
        (
            ["Race,District,Name,Votes / H,1,Ash,6 / H,1,Elm,4 / H,,Write-ins,7 / H,2,Fir,9"],
            "row 4 does not say which contest",
        ),
        (["Precinct,Ash,Birch / 1,5,1 / 2,1,"], 'row 3 has no count for "Birch"'),
        (["Precinct,Name,Votes / 1,Ash,6 / 1,Birch,4 / 2,Elm,3"], "never stand in the same place"),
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
    assert re.search(problem, str(read(*texts)[0].refusal))


def test_one_contests_problem_leaves_the_others_usable():
    north, south = read("Seat,Lab,Con,Others / N,6,4,9 / S,6,4,5")
    assert str(north.refusal).startswith("r0.csv, N: ")
    assert south.refusal is None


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
    assert re.search(message, str(refusal(text)))


def test_too_many_contests_are_refused_before_their_rows_are_read(monkeypatch):
    monkeypatch.delattr(LineReader, "read")
    for heading in ("Race", "Constituency", "Ward"):
        text = f"{heading},Name,Votes / " + " / ".join(f"R{n},A{n},1" for n in range(5001))
        assert "5,000 contests" in str(refusal(text))


@pytest.mark.parametrize(
    "rows",
    [
        "S,Cedar,3O,Yes / S,Elm,2,No",
        "S,Cedar,3,Ja / S,Elm,2,No",
        "S,Cedar,3,Yes / S,,2,No",
        "South?,Cedar,3,Yes / South,Elm,2,No / South,Fir,1,No",
        "South,Cedar,3,Yes / Suoth,Elm,2,No",
        "South,Cedar,3,Yes / Soutth,Elm,2,No / South,Fir,1,No",
    ],
)
def test_a_bad_cell_spoils_only_its_own_contest(rows):
    north, *others = read(f"Ward,Name,Votes,Elected / N,Ash,6,Yes / N,Birch,4,No / {rows}")
    assert north.refusal is None
    assert all(re.search(r"r0.csv, row [45]", str(other.refusal)) for other in others)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Name,First,Final / Ash,5,60 / Birch,9,40", ["votes=Final"]),
        ("Name,Votes,Count / Ash,5,60 / Birch,9,40", ["votes=Count"]),
        (
            "Name,Election Day,Absentee / Ash,20,40 / Birch,30,10",
            ["votes=Election Day", "votes=Absentee"],
        ),
        (
            "Name,Votes,Postal votes / Ash,20,40 / Birch,30,10",
            ["votes=Votes", "votes=Postal votes"],
        ),
        ("Name,Votes,Previous / Ash,60,1 / Birch,40,90", ["votes=Votes"]),
        ("Who,Votes / Ash,60 / Birch,40", ["candidate=Who"]),
        ("Who,Score / Ash,60 / Birch,40", ["votes=Score", "candidate=Who"]),
        ("Hall,Ash,Birch / N,50,10 / S,10,30", ["precinct=Hall"]),
        ("Hall,Ash,Birch / 1,50,10 / 2,10,30", ["precinct=Hall"]),
        ("Ash,Birch,Ward / 60,40,7", ["ignore=Ward"]),
        ("Ash,Birch,Votes / 60,40,100", ["candidate=Ash", "candidate=Birch"]),
        ("Ash,Birch,Spoilt,Rejected / 60,40,1,2", ["rejected=Rejected"]),
    ],
)
def test_a_doubt_about_a_column_offers_an_answer_that_settles_it(text, answers):
    assert f"column {answers[0]}" in offered(refusal(text))
    assert votes(one(text, columns=answers)) == ASH_BIRCH


def test_an_unknown_column_that_groups_the_candidates_is_not_passed_over():
    text = "Poll,Name,Votes / N,Ash,6 / N,Birch,4 / S,Cedar,3 / S,Elm,2"
    assert "column contest=Poll" in offered(refusal(text))
    assert [c.area for c in read(text, columns=["contest=Poll"])] == ["N", "S"]
    assert [c.area for c in read(text, columns=["office=Poll"])] == ["", ""]
    assert one(text, columns=["ignore=Poll"]).votes_total == 15


def test_unopposed_neighbours_with_like_names_are_no_slip():
    wards = ["Elm East", "Elm West", "Seat A", "Seat B", "Ward 10", "Ward 11"]
    text = "Ward,Name,Votes / " + " / ".join(f"{ward},C{n},5" for n, ward in enumerate(wards))
    assert [contest.refusal for contest in read(text)] == [None] * 6


def test_an_office_that_one_candidates_rows_misspell_is_not_split():
    text = (
        "County,Office,Name,Votes / N,{0},Ash,50 / S,{0},Ash,10 / N,{1},Birch,10 / S,{1},Birch,30"
    )
    assert votes(one(text.format("U.S. House", "U.S House"))) == ASH_BIRCH
    for contest in read(text.format("Governor", "Govenor")):
        assert 'row 4 has "Govenor" under a row of "Governor"' in str(contest.refusal)

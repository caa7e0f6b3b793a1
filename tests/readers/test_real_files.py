"""Public election files, against figures that were counted from them separately."""

import csv
from collections import Counter
from functools import cache

import pytest

from audit.errors import AuditError
from audit.names import pick
from audit.readers.results import Answers, read_reported
from audit.readers.sources import load_sources
from audit.readers.tables.columns import parse_columns
from tests.readers.files import read_manifests

UK_2024 = "uk/HoC-GE2024-results-by-candidate.csv"
UK_2024_WIDE = "uk/HoC-GE2024-results-by-constituency.csv"
UK_2019 = "uk/HoC-GE2019-results-by-candidate.csv"
EU = "uk/EU-referendum-result-data.csv"
MEDWAY = "uk/medway-2023-results.csv uk/medway-2023-wards.csv"
SUTTON = "uk/Sutton-Town-Council-Election-Results.csv"
CENTRE = "us/20201103__pa__general__centre__precinct.csv"
STATES = "us/2020-president.csv"
COLORADO = "us/colorado-2024-tabulate.csv"


@cache
def results(data, files, *columns):
    sources = load_sources([data / "results" / file for file in files.split()])
    found = read_reported(sources, Answers(columns=parse_columns(columns).pairs))
    return {contest.name: contest for contest in found.contests}


def contest_of(contests, typed):
    return contests[pick(typed, {name: c.aliases for name, c in contests.items()}, "contest")]


def votes_for(contest, typed):
    name = pick(typed, {c.name: c.aliases for c in contest.candidates}, "candidate")
    return next(c.reported for c in contest.candidates if c.name == name)


def manifests(path):
    return read_manifests(load_sources([path]), parse_columns([]))


@pytest.mark.parametrize(
    ("files", "contests", "areas", "votes"),
    [
        (UK_2024, 650, 650, 28_808_662),
        (UK_2019, 650, 650, 32_014_850),
        (EU, 1, 1, 17_410_742 + 16_141_241),
        (MEDWAY, 24, 24, 140_243),
        (SUTTON, 8, 8, 64_196),
        (STATES, 51, 51, 158_528_503),
        (CENTRE, 11, 1, None),
        (COLORADO, 723, 1, None),
    ],
)
def test_whole_files(data, files, contests, areas, votes):
    found = results(data, files).values()
    assert (len(found), len({contest.area for contest in found})) == (contests, areas)
    assert [contest.refusal for contest in found if contest.refusal] == []
    assert votes in (None, sum(contest.votes_total for contest in found))
    for contest in found:
        assert (
            sum(c.reported for c in contest.candidates) + contest.write_ins == contest.votes_total
        )


@pytest.mark.parametrize(
    ("files", "name", "votes", "figures"),
    [
        (UK_2024, "Hendon", {"Pinto-Duschinsky": 15_855, "Con": 15_840}, {"votes_total": 41_256}),
        (UK_2024, "Holborn and St Pancras", {"Keir Starmer": 18_884, "Feinstein": 7_312}, {}),
        (UK_2024, "Yeovil", {"Dance": 23_765, "Fysh": 11_497}, {"votes_total": 48_952}),
        (
            UK_2024,
            "W07000081",
            {"Labour": 17_838},
            {"name": "Aberafan Maesteg", "area_ballots": None},
        ),
        (UK_2024, "Mid Buckinghamshire", {"Con": 20_150, "Greg Smith (Green)": 2_942}, {}),
        (UK_2024_WIDE, "Hendon", {"Labour": 15_855, "Con": 15_840}, {"area_ballots": 41_256 + 190}),
        (UK_2024_WIDE, "Poole", {"Lab": 14_168, "Con": 14_150}, {"refusal": None}),
        (f"{UK_2024_WIDE} {UK_2024}", "Hendon", {"Jogia": 15_840}, {"area_ballots": 41_256 + 190}),
        (UK_2019, "Fermanagh and South Tyrone", {"Gildernew": 21_986, "Elliott": 21_929}, {}),
        (UK_2019, "Bury North", {"Daly": 21_660, "Frith": 21_555}, {"votes_total": 46_841}),
        (MEDWAY, "All Saints", {"Chris Spalding": 295, "Wallace": 252}, {"area_ballots": 965}),
        (MEDWAY, "Cuxton, Halling and Riverside", {"Fearn": 880, "Filmer": 685}, {"seats": 2}),
        (MEDWAY, "Rainham North", {"Anang": 1_124, "Harrison": 1_025}, {"area_ballots": 2_971}),
        (SUTTON, "Four Oaks", {"Horrocks": 1_841, "Ward": 1_567, "Ratcliff": 455}, {"seats": 2}),
        (SUTTON, "Reddicap", {"Ashley-Higgins": 627, "Surti": 618}, {"area_ballots": None}),
        (CENTRE, "President", {"Biden": 40_055, "Trump": 36_372}, {"write_ins": 398}),
        (
            CENTRE,
            "State Treasurer",
            {"Torsella": 36_802, "Garrity": 36_246},
            {"area_ballots": 78_094},
        ),
        (CENTRE, "State House 81", {"Irvin": 5_184, "Kidd": 5_009}, {"area_ballots": 78_094}),
        (STATES, "Georgia", {"Biden": 2_473_633, "Trump": 2_461_854}, {"votes_total": 4_999_960}),
        (STATES, "Arizona", {"Biden": 1_672_143, "Trump": 1_661_686}, {"area_ballots": None}),
        (COLORADO, "State Representative - District 1", {"Mabrey": 22_104, "DeHaan": 12_033}, {}),
        (COLORADO, "Presidential Electors", {"Harris": 1_727_200}, {"votes_total": 3_191_000}),
        (COLORADO, "Amendment 80 (CONSTITUTIONAL)", {"No": 1_546_531, "Yes": 1_504_484}, {}),
    ],
)
def test_single_contests(data, files, name, votes, figures):
    contest = contest_of(results(data, files), name)
    assert {typed: votes_for(contest, typed) for typed in votes} == votes
    assert {figure: getattr(contest, figure) for figure in figures} == figures


def test_namesakes_must_be_told_apart(data):
    with pytest.raises(AuditError, match="more than one candidate"):
        votes_for(results(data, UK_2024)["Mid Buckinghamshire"], "Greg Smith")


def test_the_wide_file_agrees_with_the_long_one(data):
    wide, long = results(data, UK_2024_WIDE), results(data, UK_2024)
    assert {n: c.votes_total for n, c in wide.items()} == {
        n: c.votes_total for n, c in long.items()
    }
    assert sum(contest.area_ballots for contest in wide.values()) == 28_808_662 + 116_063
    refused = {name for name, contest in wide.items() if contest.refusal}
    assert len(refused) == 10  # Eight winners inside the lump, and two lumps above the winner.
    assert refused > {"Birmingham Hall Green and Moseley", "Bradford West", "Islington North"}
    for name in wide.keys() - refused:
        named = (c.reported for c in wide[name].candidates if not c.lump)
        assert max(named) == max(c.reported for c in long[name].candidates)


def test_the_referendum_whole_and_by_area(data):
    (whole,) = results(data, EU).values()
    assert {c.name: c.reported for c in whole.candidates} == {
        "Remain": 16_141_241,
        "Leave": 17_410_742,
    }
    assert whole.cast.number == 33_577_342
    areas = results(data, EU, "contest=Area")
    leads = [votes_for(area, "Leave") - votes_for(area, "Remain") for area in areas.values()]
    assert (len(leads), sum(lead > 0 for lead in leads)) == (382, 263)
    assert [c.reported for c in areas["Moray"].candidates] == [24_114, 23_992]


def test_seats_and_ballots(data):
    medway = results(data, MEDWAY).values()
    assert Counter(ward.seats for ward in medway) == {1: 3, 2: 7, 3: 14}
    assert sum(ward.cast.number for ward in medway) == 57_116
    assert sum(ward.seats for ward in results(data, SUTTON).values()) == 24
    assert sum(len(c.candidates) == 1 for c in results(data, COLORADO).values()) == 107


def test_a_district_has_its_own_ballots(data):
    centre = results(data, CENTRE)
    assert centre["President"].cast == (78_094, "the ballots cast in its precincts", True)
    houses = [contest for contest in centre.values() if contest.name.startswith("State House")]
    assert sum(contest.cast.number for contest in houses) == pytest.approx(78_094, abs=100)


def test_wards_of_several_seats_are_not_read_as_one(data):
    wards = results(data, MEDWAY.split()[0]).values()
    assert sum("how many seats" in str(ward.refusal) for ward in wards) == 7 + 14


def totals(batches):
    return len(batches), sum(batch.ballots for batch in batches)


def test_colorado_2018_manifests(data):
    folder = data / "manifests/colorado-2018"
    hinsdale = manifests(folder / "HinsdaleBallotManifest.csv")
    assert [batch.ballots for batch in hinsdale] == [50] * 22 + [32, 46]
    garfield = manifests(folder / "GarfieldBallotManifest.csv")
    assert totals(garfield) == (980, 48_461)
    assert [batch.name for batch in garfield if not batch.ballots] == ["3", "14", "337", "537"]


def test_colorado_2024_manifests(data):
    batches = manifests(data / "manifests/colorado-2024")
    assert totals(batches) == (42_514, 3_781_777)
    assert all(batch.tabulator for batch in batches)
    with (data / "manifests/colorado-2024-totals.csv").open() as file:
        for row in csv.DictReader(file):
            county = row["file"].removesuffix("BallotManifest.csv")
            own = [batch for batch in batches if batch.manifest == county]
            assert totals(own) == (int(row["batches"]), int(row["ballots"]))


def test_georgia_2026_manifests(data):
    batches = manifests(data / "manifests/georgia-2026/manifests.zip")
    assert totals(batches) == (5_640, 2_081_564)
    assert len({batch.manifest for batch in batches}) == 159
    assert totals([batch for batch in batches if batch.manifest == "FULTON"]) == (455, 227_706)


@pytest.mark.parametrize(
    "file",
    [
        "manifests/colorado-2024-totals.csv",
        "manifests/colorado-2018/HinsdalePullList.csv",
        f"results/{SUTTON}",
    ],
)
def test_other_files_do_not_pass_for_manifests(data, file):
    with pytest.raises(AuditError):
        manifests(data / file)

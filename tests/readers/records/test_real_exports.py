"""Public exports, against figures that were counted from them independently."""

import csv
from collections import Counter
from functools import cache

import pytest

from audit.contests.marks import ranks_in
from audit.readers.batch_totals import read_batch_totals
from audit.readers.records import list_contests, read_records
from audit.readers.sources import load_sources

read = cache(lambda path: read_records([path]))


@pytest.fixture
def export(data):
    return lambda pattern: read(next((data / "comparison/cvr").glob(f"*/{pattern}")))


def contest_in(records, name):
    (contest,) = [each for key, each in records.contests.items() if name in key]
    return contest


def votes_for(totals, name):
    (votes,) = [votes for key, votes in totals.items() if name in key]
    return votes


@pytest.mark.parametrize(
    ("file", "cards", "batches", "contests", "untied"),
    [
        ("arapahoe*CVR*", 165, 5, 83, 0),
        ("chaffee*CVR*", 71, 4, 15, 0),
        ("boulder*", 5, 1, 65, 0),
        ("clear-creek*", 1344, 54, 15, 0),
        ("san-francisco*", 169, 2, 53, 2),
        ("yuma*", 5000, 1, 39, 1),
        ("jefferson*", 100, 1, 58, 0),
        ("orange*", 1000, 102, 159, 0),  # Of 175 names, 16 only lack their line breaks.
        ("kansas*", 50, 1, 1, 0),
        ("bay*", 3562, 6, 8, 0),
        ("nist-example_1.xml", 6, 1, 1, 1),
        ("prototype*", 6, 1, 1, 1),
    ],
)
def test_cards_batches_and_contests(export, file, cards, batches, contests, untied):
    records = export(file)
    assert (len(records), len(records.batches), len(records.contests)) == (cards, batches, contests)
    assert sum(bool(batch.untied) for batch in records.batches) == untied
    spoiled = [each for each in records.contests.values() if each.as_ranked().problem]
    assert file == "jefferson*" or [each.problem for each in spoiled] == []


@pytest.mark.parametrize(
    ("file", "name", "cards", "votes"),
    [
        ("arapahoe*CVR*", "Presidential", 95, {"Clinton": 41, "Trump": 21}),
        ("arapahoe*CVR*", "United States Senator", 95, {"Bennet": 31, "Glenn": 22}),
        ("chaffee*CVR*", "Congress - District 5 - DEM", 17, {"Martinez": 13, "Plowright": 3}),
        ("boulder*", "Presidential", 5, {"Harris": 4, "Trump": 1}),
        ("clear-creek*", "States Senator - REP", 695, {"Glenn": 221, "Graham": 170, "Blaha": 122}),
        ("san-francisco*", "PROPOSITION 2", 44, {"YES": 33, "NO": 8}),
        ("san-francisco*", "MEASURE G", 42, {"YES": 21, "NO": 17}),
        ("yuma*", "Presidential", 5000, {"BIDEN": 2565, "TRUMP": 2354, "JORG": 50, "write-in": 6}),
        ("yuma*", "Representative Dist 4", 1811, {"FERNANDEZ": 1156, "PETEN": 840, "JOHN": 649}),
        ("jefferson*", "MAYOR ARVADA", 36, {"Williams": 21, "Chandler": 13}),
        # Three of Biden's cards and one of Trump's have the name without its line break.
        ("orange*", "PRESIDENT", 508, {"BIDEN": 277 + 3, "TRUMP": 195 + 1, "JORGENSEN": 11}),
        ("orange*", "Proposition 20", 519, {"No": 281, "Yes": 192}),
        ("bay*", "MAYOR (contest 1)", 1444, {"Thompson": 967, "Meer": 356, "Franz": 117}),
        ("bay*", "ABANDON", 2118, {"NO": 1209, "YES": 799}),
        ("nist-example_1.xml", "_C1", 6, {"_C1CS1": 3, "_C1CS2": 1, "write-in": 1}),
    ],
)
def test_votes(export, file, name, cards, votes):
    contest = contest_in(export(file), name)
    assert contest.cards == cards
    assert {name: votes_for(contest.totals(), name) for name in votes} == votes


@pytest.mark.parametrize("county", ["arapahoe", "chaffee"])
def test_dominion_batches_equal_the_manifest(data, export, county):
    with (data / f"comparison/cvr/dominion-csv/{county}-2016-manifest.csv").open() as file:
        manifest = {(row[1], row[2]): int(row[3]) for row in list(csv.reader(file))[1:]}
    records = export(f"{county}*CVR*")
    assert {(each.tabulator, each.name): each.cards for each in records.batches} == manifest


def test_ids_that_became_dates_are_put_back(export):
    records = export("chaffee*CVR*")
    assert records.imprinted[0].as_py() == "5-1-7"
    assert "5-2-32" in records.imprinted.to_pylist()
    assert "" not in records.imprinted.to_pylist()


def test_boulders_summed_rows_are_kept_apart(export):
    summed = contest_in(export("boulder*"), "Presidential").summed
    assert (votes_for(summed, "Harris"), votes_for(summed, "Trump")) == (1163, 645)


def test_overvotes_and_blanks(export):
    counts = contest_in(export("yuma*"), "Presidential").counts()
    assert (counts["overvote",], counts["blank",]) == (14, 11)
    assert contest_in(export("yuma*"), "Representative Dist 4").votes_allowed == 2
    assert sum(each.counts()["overvote",] for each in export("orange*").contests.values()) == 6


def test_numbered_columns_of_one_contest_are_not_taken_for_several(export):
    records = export("jefferson*")
    assert records.positions.tolist() == list(range(1, 101))
    assert "like the seats" in records.contests["CITY COUNCIL MEMBER EDGEWATER 3"].problem
    spoiled = {name[:-2] for name, each in records.contests.items() if each.problem}
    assert spoiled == {
        "CITY COUNCIL MEMBER EDGEWATER",
        "OFFICE CITY COUNCILLOR WESTMINSTER",
    }


def test_ranked_contests(export):
    (kansas,) = export("kansas*").contests.values()
    first = Counter(
        name for marks in kansas.as_ranked().counts().elements() for name in ranks_in(marks)[0]
    )
    assert [votes_for(first, name) for name in ("Klobuchar", "Bennet", "Biden")] == [20, 5, 3]
    (invented,) = export("prototype*").contests.values()
    assert kansas.ranked and invented.ranked
    assert sum(bool(each.cards) for each in export("san-francisco*").contests.values()) == 47


def test_a_ranked_contest_beside_others(data):
    path = data / "ranked/format_samples/boulder_2023_sample.dominion.csv"
    records = read_records([path])
    ranked = [name for name, each in records.contests.items() if each.ranked or each.problem]
    assert ranked == ["City of Boulder Mayoral Candidates"]
    assert records.contests[ranked[0]].as_ranked().counts()
    assert list_contests([path]) == list(records.contests)


def test_marks_that_nists_scanner_left_open_count_within_the_limit(export):
    records = export("nist-example_2.xml")
    assert len(records) == 2
    assert contest_in(records, "Treasurer").counts()["overvote",] == 1
    assert contest_in(records, "Governor").totals()["write-in"] == 1


def test_georgias_batch_totals(data):
    path = data / "comparison/batch-comparison/georgia-2026/candidate_totals.zip"
    totals = read_batch_totals(load_sources([path]))
    assert (len(totals.batches), len({batch.file for batch in totals.batches})) == (5640, 159)
    assert list(totals.contests) == ["US Senate - Rep", "Governor - Dem"]
    votes = Counter()
    for contest in totals.contests.values():
        assert contest.listed.all() and not contest.problem
        votes.update(dict(zip(contest.choices, contest.votes.sum(axis=0), strict=True)))
    expected = {"Bottoms": 608051, "Esteves": 201809, "Collins": 369638, "Dooley": 275528}
    assert {name: votes_for(votes, name) for name in expected} == expected
    assert votes['Earl L. "Buddy" Carter'] == 229221

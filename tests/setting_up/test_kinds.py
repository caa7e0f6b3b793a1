"""Runoffs, party lists and ranked contests, from their files to a verdict."""

import random

import pytest

from audit.contests.marks import show_marks
from audit.readers.records import read_records
from tests.office import SEED, SEEDS, read_csv, write_csv

LINN = "ranked/irv/glasgow_2022_linn.blt"
MADE_UP = {"Ash": 400, "Birch>Cedar": 250, "Cedar>Birch": 350}  # Ash leads, and Cedar wins.


def rankings_in(path):
    (recorded,) = read_records([path]).contests.values()
    return [show_marks(recorded.marks[code]) for code in recorded.codes]


def box(office, rankings, contest="Mayor"):
    """Put the ballots in one box, in an order of its own, and write its manifest and records."""
    papers = random.Random(1).sample(rankings, len(rankings))
    office.manifest(len(papers))
    rows = [
        {"Batch Name": "Box 1", "Ballot Number": n, contest: p} for n, p in enumerate(papers, 1)
    ]
    write_csv("records.csv", rows)
    return papers


def made_up(office):
    return box(office, [ranking for ranking, count in MADE_UP.items() for _ in range(count)])


def read_round(office, paper_of, seed=SEED):
    office("draw")
    office(f"draw --seed {seed} --output {seed}.csv")
    name = office.contest()["name"]
    rows = [row | {name: paper_of(row)} for row in read_csv(f"{seed}.csv")]
    return office.record_rows(rows)["contests"][0]


def at_position(papers):
    return lambda row: papers[int(row["Ballot Number"]) - 1]


@pytest.mark.parametrize("compared", [True, False])
def test_glasgows_linn_ward(office, data, compared):
    papers = box(office, rankings_in(data / LINN))
    records = "records.csv" if compared else data / LINN
    status = office.json("init --manifest manifest.csv --ranked san-francisco --records", records)
    (contest,) = status["contests"]
    assert (contest["winners"], contest["lead"]) == (["John CARSON"], 628)
    assert bool(status["reconciliations"]) == compared
    assert read_round(office, at_position(papers))["verdict"] == "confirmed"
    office("export evidence")
    office("verify evidence")


def test_byron_from_its_dominion_export(office, data):
    path = data / "ranked/irv/nsw_2021_byron_mayor.dominion.csv.zip"
    records = read_records([path])
    places = zip(records.batch_codes.tolist(), records.positions.tolist(), strict=True)
    papers = {
        (records.batches[batch].tabulator, records.batches[batch].name, str(position)): ranking
        for (batch, position), ranking in zip(places, rankings_in(path), strict=True)
    }
    rows = [
        {"Tabulator": b.tabulator, "Batch": b.name, "Ballots": b.cards} for b in records.batches
    ]
    write_csv("manifest.csv", rows)
    office("init --manifest manifest.csv --ranked colorado --records", path)
    contest = read_round(
        office, lambda row: papers[row["Tabulator"], row["Batch Name"], row["Ballot Number"]]
    )
    assert (contest["verdict"], contest["winners"]) == ("confirmed", ["LYON Michael"])
    assert contest["lead"] == 1060


def test_a_wrong_ranked_winner_is_not_confirmed_and_a_hand_count_overturns_it(office):
    # The scanner gave Cedar second choices that the voters gave to Ash.
    papers = [each.replace("Birch>Cedar", "Birch>Ash") for each in made_up(office)]
    office("init --manifest manifest.csv --records records.csv --ranked maine")
    assert office.contest()["winners"] == ["Cedar"]
    assert read_round(office, at_position(papers), SEEDS[0])["risk"] == 1
    office("hand-count Ash=400 'Birch>Ash=250' 'Cedar>Birch=350' blank=0 --ballots 1000")
    assert office.contest()["verdict"] == "not-confirmed"


def test_the_rules_for_rankings_are_asked_for_and_the_declared_winner_is_checked(office):
    made_up(office)
    line = "init --manifest manifest.csv --records records.csv"
    office.refused(line, saying="Mayor=minneapolis")
    office.refused(f"{line} --ranked maine --winner Ash", saying="Cedar wins, not Ash")
    office.refused(f"{line} --ranked maine --seats 2", saying="single transferable vote")
    office.refused(f"{line} --ranked maine --runoff", saying="two counting rules")
    (plan,) = office.json("plan --records records.csv --ranked maine")["contests"]
    assert (plan["advice"], plan["lead"]) == ("sample", 100)


@pytest.mark.parametrize("name", ["results.csv", "first preferences.csv"])
def test_first_preferences_are_never_audited_as_most_votes(office, name):
    made_up(office)
    office.write(name, "Office,Candidate,Votes\nMayor,Ash,400\nMayor,Birch,250\nMayor,Cedar,350\n")
    line = f"init --manifest manifest.csv --results '{name}'"
    office.refused(f"{line} --records records.csv --method bravo", saying="--ranked")
    office.refused(f"{line} --ranked maine", saying="the ranking on every ballot")
    office(f"{line} --records records.csv --ranked maine")
    assert office.contest()["winners"] == ["Cedar"]
    office("verify")


@pytest.mark.parametrize(
    ("file", "rule", "place", "official"),
    [
        ("belgium_2024_chamber", "dhondt --minimum 5%", "constituency", "official_seats"),
        ("norway_2021_storting", "sainte-lague:1.4", "district", "official_district_seats"),
    ],
)
def test_the_official_seats_of_party_lists(office, data, file, rule, place, official):
    path = data / f"ranked/lists/{file}.csv"
    seats, votes = {}, {}
    for row in read_csv(path):
        votes[row[place]] = votes.get(row[place], int(row.get("blank_or_invalid", 0)))
        votes[row[place]] += int(row["votes"])
        if int(row[official]):
            seats.setdefault(row[place], {})[row["party"]] = int(row[official])
    write_csv("m.csv", [{"Area": area, "Batch": 1, "Ballots": n} for area, n in votes.items()])
    contests = office.json(f"init --manifest m.csv --divisors {rule} --results", path)["contests"]
    assert {each["name"]: each["seats"] for each in contests} == seats


def test_a_kind_is_for_its_own_contest(office):
    rows = "Mayor,Ash,44\nMayor,Birch,35\nMayor,Cedar,10\nBoard,Red,62\nBoard,Blue,30\n"
    office.write("results.csv", "Office,Candidate,Votes\n" + rows)
    line = "init --results results.csv --ballots 100 --runoff Mayor=yes --divisors Board=dhondt"
    office.refused(line, saying="how many seats")
    mayor, board = office.json(f"{line} --seats Board=3")["contests"]
    assert (mayor["winners"], board["seats"]) == (["Ash", "Birch"], {"Red": 2, "Blue": 1})
    office("verify")


def test_districts_with_the_same_parties_are_not_added_up_unasked(office):
    office.write("results.csv", "District,Party,Votes\nA,Q,60\nA,Z,30\nB,Q,20\nB,Z,70\n")
    line = "init --results results.csv --ballots 200 --divisors dhondt --seats 3"
    office.refused(line, saying="contest=District")


def test_a_runoff_at_the_prompt(office):
    totals = "Ash\n45\nBirch\n35\nCedar\n15\n"
    office("session", input=f"\nMayor\n{totals}\n\nrunoff\n\n100\n\ny\nq\n")
    assert office.contest()["winners"] == ["Ash", "Birch"]


RANKED = "init --records records.csv --manifest manifest.csv --ranked maine"


def test_the_winner_that_the_results_declare_must_be_the_rankings_winner(office):
    made_up(office)
    rows = (
        "Office,Candidate,Votes,Elected\nMayor,Ash,400,{}\nMayor,Cedar,350,{}\nMayor,Birch,250,No"
    )
    office.write("results.csv", rows.format("Yes", "No"))
    office.refused(f"{RANKED} --results results.csv", saying="Cedar wins, not Ash")
    office.write(
        "last.csv", "Office,Candidate,Votes\nMayor,Ash,510\nMayor,Cedar,490\nMayor,Birch,0"
    )
    office.refused(f"{RANKED} --results last.csv", saying="--winner")
    office.write("results.csv", rows.format("No", "Yes"))
    assert office.json(f"{RANKED} --results results.csv")["contests"][0]["winners"] == ["Cedar"]


def test_first_choices_alone_are_no_count_of_a_ranked_contest(office):
    made_up(office)
    office(f"{RANKED} --method beta-binomial")
    office.refused("record Ash=40 Birch=25 Cedar=35", saying="first choices alone")
    firsts = "hand-count Ash=400 Birch=250 Cedar=350 --ballots 1000"
    office.refused(firsts, saying="first choices alone")
    assert office.json(f"{firsts} 'Ash>Birch=0'")["contests"][0]["winners_by_count"] == ["Ash"]


@pytest.mark.parametrize(
    "cells",
    [
        ["A+ Party", "Birch>Cedar", "Cedar>Birch"],
        ["Ash", "Birch>Cedar", "Cedar>Birch=Ash"],
        ["Ash", "Birch, Cedar", "Cedar, Birch"],
    ],
)
def test_records_alone_never_cut_a_name_in_two_or_run_two_together(office, cells):
    box(office, [cells[0]] * 40 + [cells[1]] * 33 + [cells[2]] * 27)
    office.refused(RANKED if ">" in cells[1] else RANKED.split(" --ranked")[0], saying="--results")


def test_an_outright_winner_is_never_audited_as_one_of_two_who_go_on(office):
    totals = "--reported Ash=400 --reported Birch=330 --reported Cedar=270 --ballots 1000"
    office.refused(f"init {totals} --runoff --winner Ash", saying="go on to a runoff")


def test_the_declared_seats_must_be_those_that_the_rule_gives(office):
    rows = "Party,Votes,Seats Won\nRed,6000,{}\nBlue,3500,{}\nGreen,400,0\n"
    line = "init --results results.csv --ballots 10000 --divisors dhondt --seats 5"
    office.write("results.csv", rows.format(2, 3))
    office.refused(line, saying="gives other seats")
    office(f"--db other.db {line} --column 'ignore=Seats Won'")
    office.write("results.csv", rows.format(3, 2))
    assert office.json(line)["contests"][0]["seats"] == {"Red": 3, "Blue": 2}

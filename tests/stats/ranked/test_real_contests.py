"""Ten real ranked contests, against the values that three other programs agree on."""

import json

import pytest

from audit.contests.instant_runoff import rounds_of
from audit.contests.marks import by_votes
from audit.contests.ranked_claims import suffice
from audit.readers.records import read_records
from audit.reports.raire import raire_json
from tests.contests.build import searched, units_of
from tests.stats.comparison.build import begin, planner

FILES = [
    "aspen_2009_mayor.raire",
    "sf_2007_mayor.txt",
    "alaska_2022_special_house.txt",
    "burlington_2009_mayor.toi",
    "nsw_2021_byron_mayor.dominion.csv.zip",
    "nsw_2021_ballina_mayor.raire.json",
    "glasgow_2022_linn.blt",
    "nsw_2015_lismore.soi",
    "sf_2010_district10.toi",
    "minneapolis_2013_mayor.rctab.csv.zip",
]


def real_contest(data, file):
    (recorded,) = read_records([data / "ranked/irv" / file]).contests.values()
    rules = "minneapolis" if file.startswith("minneapolis") else "san-francisco"
    names, counts = [choice.name for choice in recorded.choices], recorded.as_ranked().counts()
    contest, note = searched(names, counts, rules)
    assert not note
    return contest, counts


@pytest.mark.parametrize("file", FILES)
def test_the_winner_and_the_best_smallest_lead(data, file):
    right = json.loads((data / "ranked/irv/expected.json").read_bytes())[file.partition(".")[0]]
    contest, _ = real_contest(data, file)
    assert (contest.winners, contest.ballots) == ((right["winner"],), right["ballots"])
    assert dict(rounds_of(contest)[-1].votes) == right["final_round"]
    assert suffice(contest.claims, contest.choices, right["winner"])
    exported = raire_json(contest)["solution"]["Ok"]
    assert exported["margin"] == right["margin"]
    assert exported["difficulty"] == pytest.approx(right["difficulty"])


def test_a_hand_count_of_many_candidates_stands_though_some_ballots_are_lost(data):
    contest, counts = real_contest(data, "minneapolis_2013_mayor.rctab.csv.zip")
    totals = contest.rule.totals_from(by_votes(contest, counts))
    assert contest.rule.stands(contest, totals, 3_000)


def test_burlington_takes_at_most_155_ballots(data):
    contest, counts = real_contest(data, "burlington_2009_mayor.toi")
    units = units_of(contest, counts)
    assert planner(begin(contest, units), units).size_for(0.99) <= 155

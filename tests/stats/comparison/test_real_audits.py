"""Real elections: Boulder's and Georgia's audits, and the United Kingdom's seats."""

import csv
from collections import defaultdict

import pytest

from audit.contests.most_votes import MostVotes
from audit.contests.runoff import Runoff
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.kinds import WholeBatch, frozen_totals
from audit.stats.comparison.planning import ComparisonPlanner
from audit.stats.comparison.risk import KAPLAN_MARKOV
from audit.stats.comparison.stock import ticket_groups
from tests.comparing.test_real_audits import zipped_rows
from tests.stats.build import contest, name
from tests.stats.comparison.build import (
    after,
    begin,
    card,
    first_round,
    one_by_one,
    paper,
    planner,
    sorted_bundles,
)

BOULDER = sorted_bundles(47_495, 43_735, no_vote=118_976 - 47_495 - 43_735)


def test_boulder_2020_under_kaplan_markov():
    agrees, differs = (card("A"), paper("A")), (card("A"), paper("B"))
    found = [agrees] * 115 + [differs] + [(card(), paper())] * 313
    comparison = after(*first_round(*BOULDER, KAPLAN_MARKOV, limit=0.04), found)
    assert comparison.risk == pytest.approx(0.03680, abs=5e-6)
    assert comparison.confirmed


def test_boulder_2020_needs_about_half_of_colorados_212_cards():
    race, units = BOULDER
    assert planner(begin(race, units, limit=0.04), units).size_for(0.99) == 113


def test_the_uk_seats_of_2024_by_sorted_bundles(data):
    seats = defaultdict(list)
    with (data / "results/uk/HoC-GE2024-results-by-candidate.csv").open(
        encoding="utf-8-sig"
    ) as file:
        for row in csv.DictReader(file):
            seats[row["ONS ID"]].append(int(row["Votes"]))
    total = 0
    for votes in seats.values():
        race, units = sorted_bundles(*votes)
        total += planner(begin(race, units), units).size_for(0.99)
    assert total == pytest.approx(65_827, rel=0.002)


def test_georgias_governor_primary_of_2026_by_whole_batches(data):
    manifest = dict(zipped_rows(data / "manifests/georgia-2026/manifests.zip"))
    totals = data / "comparison/batch-comparison/georgia-2026/candidate_totals.zip"
    batches, all_votes = [], []
    for key, row in zipped_rows(totals):
        votes = [int(row[header]) for header in sorted(filter(None, row)) if "Governor" in header]
        by_name = frozen_totals({name(place): n for place, n in enumerate(votes)})
        batches.append(
            WholeBatch(by_name, int(manifest[key]["Number of Ballots"].replace(",", "")))
        )
        all_votes.append(votes)
    race, units = contest(2_081_564, *map(sum, zip(*all_votes, strict=True))), one_by_one(batches)
    assert (units.size, max(race.reported.values())) == (5640, 608_051)
    plan = planner(begin(race, units), units)
    size = plan.size_for(plan.default_chance)
    assert size <= 19
    assert plan.ballots(size) == pytest.approx(29_241, rel=0.2)


def test_georgias_senate_runoff_and_governor_together(data):
    manifest = dict(zipped_rows(data / "manifests/georgia-2026/manifests.zip"))
    rows = dict(zipped_rows(data / "comparison/batch-comparison/georgia-2026/candidate_totals.zip"))
    sizes = [int(manifest[key]["Number of Ballots"].replace(",", "")) for key in rows]
    races, columns = [], []
    for office, rule in (("Senate", Runoff()), ("Governor", MostVotes())):
        votes = [
            [int(row[header]) for header in sorted(filter(None, row)) if office in header]
            for row in rows.values()
        ]
        races.append(contest(sum(sizes), *map(sum, zip(*votes, strict=True)), rule=rule))
        totals = (frozen_totals({name(i): n for i, n in enumerate(each)}) for each in votes)
        columns.append(list(map(WholeBatch, totals, sizes)))
    assert [races[0].reported[each] for each in races[0].winners] == [369_638, 275_528]
    units = one_by_one(*columns)
    comparisons = [begin(race, units, place) for place, race in enumerate(races)]
    lottery = choose_lottery(units, comparisons, targets=[0, 1])
    for place, comparison in enumerate(comparisons):
        groups = ticket_groups(units, races, lottery, place)
        plan = ComparisonPlanner(comparison, lottery.stakes(place), groups)
        assert plan.chance(140) >= plan.default_chance

"""Each way in which paper and report can stand to each other."""

from fractions import Fraction as F

import pytest

from audit.contests.contest import NO_VOTE
from audit.stats.comparison.kinds import Card, CardRead, Outside, Unrecorded, leftover
from audit.stats.comparison.posterior import recorded_posterior
from audit.stats.comparison.scores import overstatement, reported_score, room, variance
from audit.stats.estimates.posterior import Posterior
from tests.stats.build import contest
from tests.stats.comparison.build import (
    after,
    batch,
    card,
    count,
    first_round,
    in_runs,
    paper,
    pool,
    sorted_bundles,
)

RACE = contest(100, 50, 30, 10)
A_OVER_B = RACE.claims[0]
TWO_THIRDS = contest(100, 80, 20, threshold=F(2, 3)).claims[0]
LACKING = Card(NO_VOTE, lacks_contest=True)
ABSENT = CardRead(NO_VOTE, lacks_contest=True)


@pytest.mark.parametrize(
    ("claim", "kind", "read", "expected"),
    [
        (A_OVER_B, card("A"), paper("A"), (1, 2, 0)),
        (A_OVER_B, card("A"), paper("B"), (1, 2, 2)),
        (A_OVER_B, card("A"), paper("C"), (1, 2, 1)),
        (A_OVER_B, card("A"), paper("?"), (1, 2, 2)),
        (A_OVER_B, card("A"), ABSENT, (1, 2, 1)),
        (A_OVER_B, card("AB"), paper("B"), (0, 1, 1)),
        (A_OVER_B, card("B"), paper("A"), (-1, 0, -2)),
        (A_OVER_B, card("B"), paper("?"), (-1, 0, 0)),
        (A_OVER_B, LACKING, paper("B"), (0, 1, 1)),
        (A_OVER_B, LACKING, ABSENT, (0, 1, 0)),
        (A_OVER_B, Card(frozenset("A"), counted=True), ABSENT, (1, 2, 2)),
        (A_OVER_B, Card(frozenset("A"), counted=True), paper(), (1, 2, 1)),
        (A_OVER_B, Unrecorded(), paper("A"), (-1, 0, -2)),
        (A_OVER_B, Unrecorded(counted=True), ABSENT, (-1, 0, 0)),
        (A_OVER_B, Outside(), paper("?"), (0, 0, 0)),
        (A_OVER_B, Outside(), None, (0, 0, 0)),
        (A_OVER_B, pool(10, A=5, B=4), paper("A"), (F(1, 10), F(11, 10), F(-9, 10))),
        (A_OVER_B, pool(10, A=5, B=4), paper("?"), (F(1, 10), F(11, 10), F(11, 10))),
        (A_OVER_B, batch(10, A=6, B=3), count(10, A=5, B=4), (3, 13, 2)),
        (A_OVER_B, batch(10, A=6, B=3), count(10, A=8, B=1), (3, 13, 0)),
        (A_OVER_B, batch(10, A=6, B=3), count(8, A=5, B=3), (3, 13, 3)),
        (A_OVER_B, batch(10, A=6, B=3), count(10, undecided=1, A=6, B=3), (3, 13, 1)),
        (A_OVER_B, batch(10, A=6, B=3), count(0), (3, 13, 13)),
        (A_OVER_B, batch(10, A=6, B=3), count(30, B=30), (3, 13, 13)),
        (A_OVER_B, batch(10, B=30), count(10, B=10), (-10, 0, 0)),
        (A_OVER_B, Unrecorded(10), count(10, A=10), (-10, 0, 0)),
        (TWO_THIRDS, card("A"), paper("B"), (1, 3, 3)),
        (TWO_THIRDS, card(), paper("?"), (0, 2, 2)),
        (TWO_THIRDS, batch(10, A=8, B=2), count(9, A=7, B=2), (4, 24, 3)),
    ],
)
def test_score_room_and_overstatement(claim, kind, read, expected):
    found = reported_score(claim, kind), room(claim, kind), overstatement(claim, kind, read)
    assert found == expected


def test_batches_mixed_together_are_each_charged_the_whole_overstatement():
    large, small = batch(20, A=15, B=5), batch(2, A=1, B=1)
    assert overstatement(A_OVER_B, large, count(22, mixed_with=(small,), A=13, B=9)) == 6
    assert overstatement(A_OVER_B, small, count(22, mixed_with=(large,), A=13, B=9)) == 2
    assert overstatement(A_OVER_B, small, count(22, mixed_with=(large,), A=16, B=6)) == 0


@pytest.mark.parametrize(
    ("kind", "read"), [(card("A"), None), (batch(5, A=3), paper("A")), (card("A"), count(1, A=1))]
)
def test_a_unit_without_its_reading_is_never_taken_to_agree(kind, read):
    with pytest.raises(ValueError, match="not a reading"):
        overstatement(A_OVER_B, kind, read)


def test_a_pools_variance_is_that_of_its_scores():
    scores = [1] * 6 + [-2] * 3 + [0]
    mean = F(sum(scores), 10)
    assert variance(TWO_THIRDS, pool(10, A=6, B=3)) == sum((s - mean) ** 2 for s in scores) / 10


@pytest.mark.parametrize("totals", [None, {"A": -1, "B": 3}, {"A": 11}, {"A": 6, "B": 5}])
def test_impossible_leftover_totals_are_reported_at_the_floor(totals):
    assert leftover(RACE, totals, 10) == Unrecorded()
    assert leftover(RACE, {"A": 6, "B": 4, "C": 0}, 10) == pool(10, A=6, B=4)


def test_the_lead_pays_for_ballots_without_records_or_a_place():
    runs = (card("A"), 50), (card("B"), 20), (LACKING, 100), (Unrecorded(), 4), (Outside(), 9)
    units = in_runs(*runs, undrawn=3)
    assert units.leads(0, [A_OVER_B]) == ((30 - 4 - 3, 200),)
    assert units.with_card_count(0, 80).leads(0, [A_OVER_B]) == ((30 - 10, 100),)
    assert units.with_card_count(0, 70).leads(0, [A_OVER_B]) == ((30 - 4 - 3, 100),)


def test_the_posterior_is_over_the_winners_recorded_cards():
    race, units = sorted_bundles(600, 400)
    agree = [(card("A"), paper("A"))] * 30 + [(card("B"), paper("A"))]
    differ = [(card("A"), paper("?")), (card("A"), paper("B"))]
    comparison = after(*first_round(race, units), agree + differ)
    assert recorded_posterior(comparison, "A", units.recorded_for(0, "A")) == Posterior(600, 32, 30)
    pooled = in_runs((pool(10, A=6), 10))
    assert recorded_posterior(comparison, "A", pooled.recorded_for(0, "A")) is None

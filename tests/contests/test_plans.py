"""Plans for each kind of contest, against rounds that are really drawn."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from audit.contests.contest import RoundTally
from audit.contests.marks import by_votes
from audit.errors import AuditError
from audit.stats.comparison.kinds import CardRead
from audit.stats.comparison.sampler import draw_units
from audit.stats.polling.assessment import assess
from audit.stats.polling.planning import hurdles
from audit.stats.polling.planning.planner import Planner
from audit.stats.ranked.overlap import stand_in, unread_sides
from audit.stats.stopping_rule import StoppingRule
from tests.contests.build import marks, party_list, ranked, runoff, units_of
from tests.stats.comparison.build import after, first_round, planner

RULE = StoppingRule()
RANKINGS = {
    "Ash>Birch": 1500,
    "Birch>Cedar>Ash": 1300,
    "Cedar>Ash": 620,
    "Cedar>Birch": 7,
    "Elm>Cedar>Ash": 150,
    "Elm>Birch": 4,
    "blank": 119,
}
TOTALS = {"Ash": 1500, "Birch": 1400, "Cedar": 800}
SEATS = {"Ash": 2300, "Birch": 1300, "Cedar": 100}
KINDS = {
    "ranked": (ranked(RANKINGS), RANKINGS),
    "runoff": (runoff(TOTALS), TOTALS),
    "list": (party_list(SEATS, 3, "dhondt", Fraction(1, 20)), SEATS),
}


def ballots_of(contest, counts):
    return by_votes(contest, {marks(text): n for text, n in counts.items()})


@pytest.mark.parametrize("kind", KINDS)
def test_a_second_polling_round_stops_as_often_as_planned(kind):
    contest, counts = KINDS[kind]
    random, ballots = Random(3), list(ballots_of(contest, counts).elements())
    random.shuffle(ballots)
    first, unread = RoundTally(Counter(ballots[:40]), True), ballots[40:]
    plan = Planner(contest, [first], RULE)
    size = plan.size_for(0.7)
    rounds = (RoundTally(Counter(random.sample(unread, size)), True) for _ in range(600))
    stopped = sum(assess(contest, [first, second], RULE).confirmed for second in rounds)
    assert stopped / 600 == pytest.approx(plan.chance(size), abs=0.05)


@pytest.mark.parametrize("short", [0, 1])
@pytest.mark.parametrize("kind", KINDS)
def test_a_comparison_stops_as_often_as_planned(kind, short):
    contest, counts = KINDS[kind]
    units = units_of(contest, {marks(text): n for text, n in counts.items()})
    comparison, lottery = first_round(contest, units)
    plan = planner(comparison, units, lottery)
    size = plan.size_for(0.5) - short
    stopped = 0
    for seed in range(50):
        drawn = draw_units(str(seed), units, [contest], lottery, size)
        cards = [units.kinds_of(number)[0] for number, _ in drawn]
        stopped += after(comparison, lottery, [(c, CardRead(c.votes)) for c in cards]).confirmed
    assert stopped / 50 == pytest.approx(plan.chance(size), abs=0.1)


def test_the_ballots_that_stand_in_for_rankings_have_every_claims_sides():
    contest, counts = KINDS["ranked"]
    ballots = ballots_of(contest, counts)
    seen = Counter(Random(4).sample(list(ballots.elements()), 500))
    unread = contest.ballots - 500
    every = range(len(contest.claims))
    standing_in = unread_sides(
        contest.claims, contest.rule.overlap, seen, places=every, unread=unread, found=unread
    )
    assert sum(standing_in.values()) == unread
    for place, claim in enumerate(contest.claims):
        assert stand_in(place).sides(standing_in) == claim.sides(ballots - seen)


@pytest.mark.parametrize("drawn", [0, 40, 400])
def test_of_too_many_claims_a_plan_keeps_the_closest(drawn, monkeypatch):
    contest, counts = KINDS["ranked"]
    seen = Counter(Random(5).sample(list(ballots_of(contest, counts).elements()), drawn))
    rounds = [RoundTally(seen, True)] if drawn else []
    monkeypatch.setattr(hurdles, "_MOST_CLAIMS", 2)
    assert len(contest.claims) > 2
    chosen_early = Planner(contest, rounds, RULE).chance(300)
    monkeypatch.setattr(
        "audit.stats.polling.planning.planner.closest_by_report",
        lambda standings, _: range(len(standings)),
    )
    assert chosen_early == pytest.approx(Planner(contest, rounds, RULE).chance(300), abs=0.005)


def test_the_logged_sides_single_out_no_ballot():
    contest = ranked({"Ash": 500, "Birch>Ash": 300, "Cedar>Birch": 250, "Cedar>Ash": 1})
    overlap = contest.rule.overlap
    for column, place in enumerate(overlap.claims):
        logged = sum(n for sides, n in overlap.ballots if sides[column])
        assert not 0 < sum(contest.claims[place].reported) - logged < 10


def test_a_share_cannot_be_assumed_for_a_ranked_contest():
    with pytest.raises(AuditError, match="is ranked"):
        Planner(KINDS["ranked"][0], [], RULE, assume={"Ash": Fraction(1, 2)})

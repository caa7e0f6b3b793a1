import csv
from collections import Counter, defaultdict
from fractions import Fraction
from math import comb, sqrt

import numpy as np
import pytest

import audit
from audit.contests.contest import RoundTally
from audit.contests.two_way import TwoWay
from audit.errors import AuditError
from audit.stats.polling.assessment import assess
from audit.stats.polling.planning.planner import Planner
from audit.stats.population import posterior_weights, reported_population, unread_population
from audit.stats.stopping_rule import StoppingRule
from tests.stats import exact
from tests.stats.build import ALDERSHOT, contest, tally, two_way

RULE = StoppingRule()
TWO_THIRDS = Fraction(2, 3)


def test_known_stopping_chances():
    planner = Planner(two_way(50_000, 27_500), [], RULE)
    assert planner.basis == "reported"
    assert planner.chance(901) == pytest.approx(0.90090181, rel=1e-7)
    assert planner.posterior_chance(901) == pytest.approx(0.47117517, rel=1e-7)


@pytest.mark.parametrize(
    ("ballots", "margin", "default", "providence", "bravo"),
    [
        (50_000, 20, 225, 225, 395),
        (50_000, 10, 901, 892, 1_613),
        (50_000, 5, 3_403, 3_546, 6_482),
        (50_000, 2, 15_755, 22_196, 40_790),
        (50_000, 1, 32_643, 88_658, 163_284),
        (5_000_000, 1, 89_113, 88_658, 163_284),
    ],
)
def test_first_rounds_with_a_90_percent_chance(ballots, margin, default, providence, bravo):
    def size(ballots, method):
        audited = two_way(ballots, ballots * (100 + margin) // 200)
        return Planner(audited, [], StoppingRule(0.05, method)).size_for(0.9)

    assert size(ballots, "beta-binomial") == default
    # The published sizes are for draws with replacement, which a billion ballots come close to.
    assert size(10**9, "providence") == pytest.approx(providence, rel=0.005)
    assert size(10**9, "bravo") == pytest.approx(bravo, rel=0.005)


def test_the_general_election_of_2024(data):
    seats = defaultdict(list)
    with (data / "results/uk/HoC-GE2024-results-by-candidate.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            seats[row["ONS ID"]].append((row["Constituency name"], int(row["Votes"])))
    sizes = {}
    for rows in seats.values():
        names, votes = zip(*rows, strict=True)
        sizes[names[0]] = Planner(contest(sum(votes), *votes), [], RULE).size_for(0.9)
    assert len(sizes) == 650
    assert sum(sizes.values()) == pytest.approx(1_796_151, rel=0.02)
    for seat, size in {"Aldershot": 468, "Banbury": 1_373, "Holborn and St Pancras": 70}.items():
        assert sizes[seat] == pytest.approx(size, rel=0.02)


SMALL = {
    "two-way": (two_way(200, 140), [], RULE, 41),
    "two-way, later": (two_way(60, 40, prior=(2.5, 1.5)), [tally(9, 6, not_found=1)], RULE, 30),
    "two-way, all but certain": (two_way(10**6, 993_437), [], RULE, 18),
    "two-way, all left and all but certain": (
        two_way(20, 20),
        [tally(9)],
        StoppingRule(0.0001),
        11,
    ),
    "two-way, all left": (two_way(30, 18), [tally(6, 6)], RULE, 18),
    "blanks": (contest(1_000, 700, 200), [], RULE, 25),
    "three": (contest(300, 200, 50, 45), [], StoppingRule(0.1), 16),
    "a claim settled": (contest(100, 55, 35, 10), [tally(12, 8, 0)], StoppingRule(0.1), 15),
    "write-ins": (
        contest(100, 60, 10, write_ins=20),
        [tally(3, 0, write_in=2)],
        StoppingRule(0.1),
        14,
    ),
    "nearly all": (contest(20, 10, 6, 3), [], StoppingRule(0.1), 16),
    "all left": (contest(24, 11, 9, 3), [tally(8, 1, 0, not_found=1)], StoppingRule(0.1), 14),
    "passed": (contest(200, 170, 20, threshold=TWO_THIRDS), [], StoppingRule(0.1), 30),
    "failed": (contest(200, 70, 120, threshold=TWO_THIRDS), [tally(2, 2)], StoppingRule(0.1), 21),
    "two seats": (contest(60, 50, 45, 15, seats=2), [tally(1, 0, 1, AB=3)], StoppingRule(0.25), 7),
    "providence": (
        contest(500, 321, 96, 82),
        [tally(1, 1, 1)],
        StoppingRule(0.25, "providence"),
        14,
    ),
    "bravo": (contest(1_000, 700, 290), [], StoppingRule(0.25, "bravo"), 15),
    "a loser with none": (contest(100, 80, 0), [], StoppingRule(0.05, "providence"), 8),
}


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(("audited", "rounds", "rule", "size"), SMALL.values(), ids=SMALL)
def test_chances_equal_those_of_every_possible_round(audited, rounds, rule, size, committed):
    def enumerated(weights, reinforced):
        return sum(
            chance
            for counts, chance in exact.samples(weights, size, reinforced=reinforced)
            if assess(audited, [*rounds, RoundTally(counts, committed)], rule).confirmed
        )

    planner, tolerance = (
        Planner(audited, rounds, rule),
        1e-10 if isinstance(audited.rule, TwoWay) else 0.004,
    )
    if_right = enumerated(unread_population(audited, rounds), False)
    on_evidence = enumerated(posterior_weights(audited, rounds), True)
    assert planner.chance(size, committed=committed) == pytest.approx(if_right, abs=tolerance)
    found = planner.posterior_chance(size, committed=committed)
    assert found == pytest.approx(on_evidence, abs=tolerance)


KINDS = {
    "two-way": (two_way(50_000, 27_500), RULE, tally(104, 96)),
    "many candidates": (ALDERSHOT, RULE, tally(40, 38, 14, 8, 4, 1)),
    "three close": (contest(6_000_000, 2_100_000, 1_950_000, 1_940_000), RULE, tally(99, 98, 97)),
    "most ballots": (contest(3_000, 1_400, 1_290, 200), RULE, tally(300, 290, 30, blank=20)),
    "write-ins": (contest(9_000, 4_000, 500, write_ins=3_300), RULE, tally(40, 5, write_in=38)),
    "three seats": (
        contest(2_971, 1_500, 1_400, 1_380, 1_025, 1_000, 900, seats=3),
        RULE,
        tally(4, ABC=40, DEF=36, DE=4, blank=16),
    ),
    "passed": (contest(20_000, 14_000, 5_000, threshold=TWO_THIRDS), RULE, tally(68, 30)),
    "failed": (contest(20_000, 11_400, 7_600, threshold=TWO_THIRDS), RULE, tally(65, 35)),
    "providence": (ALDERSHOT, StoppingRule(0.1, "providence"), tally(40, 38, 14, 8, 4, 1)),
    "bravo": (contest(8_000, 4_400, 3_300), StoppingRule(0.05, "bravo"), tally(50, 48, blank=3)),
}


@pytest.mark.parametrize("later", [False, True], ids=["first", "later"])
@pytest.mark.parametrize(("audited", "rule", "first"), KINDS.values(), ids=KINDS)
def test_rounds_planned_at_90_percent_finish_that_often(audited, rule, first, later):
    rounds, trials = [first] * later, 1_200
    planner = Planner(audited, rounds, rule)
    size = planner.size_for(0.9)
    unread = Counter(reported_population(audited)) - Counter(first.counts if later else {})
    assert unread.total() == planner.left
    random = np.random.default_rng(4)
    samples = random.multivariate_hypergeometric(list(unread.values()), size, trials).tolist()
    tallies = (RoundTally(dict(zip(unread, counts, strict=True)), True) for counts in samples)
    finished = sum(assess(audited, [*rounds, last], rule).confirmed for last in tallies)
    assert 0.9 <= planner.chance(size) < 0.91
    assert finished / trials == pytest.approx(0.9, abs=3 * sqrt(0.09 / trials))


@pytest.mark.parametrize("chance", [0.5, 0.9])
@pytest.mark.parametrize(
    ("audited", "rounds", "committed"),
    [
        (two_way(1_000, 620), [], True),
        (two_way(1_000, 540), [], True),
        (two_way(9_000, 5_000), [tally(50, 45)], False),
        (two_way(1_000), [tally(112, 88, committed=False)], True),
        (contest(5_000, 2_950, 2_040), [], True),
        (contest(900, 450, 300, 100), [], True),
    ],
)
def test_no_smaller_size_reaches_the_chance(audited, rounds, committed, chance):
    planner = Planner(audited, rounds, RULE)
    size = planner.size_for(chance, committed=committed)
    at = planner.posterior_chance if planner.basis == "posterior" else planner.chance
    smaller = range(
        size - 1 if isinstance(audited.rule, TwoWay) else int(size / 1.02) - 3, size * 2 // 3, -1
    )
    assert at(size, committed=committed) >= chance
    assert all(at(other, committed=committed) < chance for other in smaller)


def test_an_exact_chance_by_hand():
    ways = sum(comb(27_500, w) * comb(22_500, 901 - w) for w in range(477, 902))
    found = Planner(two_way(50_000), [], RULE, assume={"A": Fraction(11, 20)})
    assert (found.basis, found.size_for(0.9) > 901) == ("assumed", True)
    chance = Planner(two_way(50_000, 27_500), [], RULE).chance(901)
    assert chance == pytest.approx(ways / comb(50_000, 901), rel=1e-10)


def test_ballots_not_found_plan_as_the_losers():
    audited, rule = contest(1_000, 600, 400), StoppingRule(0.001)
    missing = Planner(audited, [tally(30, 8, not_found=2)], rule).size_for(0.9)
    assert missing == Planner(audited, [tally(30, 10)], rule).size_for(0.9) > 0


def test_a_loser_with_no_votes_changes_little():
    none, one = (Planner(contest(1_901, 1_000, 900, c), [], RULE).size_for(0.9) for c in (0, 1))
    assert none == pytest.approx(one, rel=0.03)


def test_without_totals_the_posterior_plans_and_may_fall_short():
    planner = Planner(two_way(50_000), [tally(112, 88, committed=False)], RULE)
    assert (planner.basis, planner.chance(500)) == ("posterior", None)
    assert planner.size_for(0.8) < planner.size_for(0.8, committed=False)
    assert planner.size_for(0.99) is None
    assert planner.best() == (49_800, pytest.approx(1 - 0.044822748))


def test_a_reported_tie_needs_a_hand_count():
    planner = Planner(contest(100, 50, 50), [], RULE)
    assert (planner.size_for(0.5), planner.best()[1]) == (None, 0)
    assert planner.advice(None) == "hand-count"


def test_if_the_winner_really_lost_no_size_does_better_than_the_limit():
    planner = Planner(two_way(5_000, 2_750), [], RULE, assume={"A": Fraction(49, 100)})
    size, chance = planner.best()
    assert 0.005 < chance == planner.chance(size) < 0.05
    assert planner.chance(planner.size_for(0.005)) >= 0.005
    assert (planner.size_for(0.5), planner.chance(5_000)) == (None, 0)


def test_a_stuck_method_finishes_only_by_reading_everything():
    planner = Planner(contest(500, 400, 0), [tally(20, 1)], StoppingRule(0.05, "bravo"))
    assert planner.size_for(0.9) == pytest.approx(479, abs=3)
    assert planner.chance(478) == 0


def test_ballots_used_by_other_contests_cap_the_round():
    planner = Planner(two_way(50_000, 27_500), [], RULE, left=500)
    assert (planner.left, planner.size_for(0.5), planner.size_for(0.9)) == (500, 390, None)
    assert planner.best()[0] in (499, 500)
    with pytest.raises(AuditError, match="500 that are left"):
        planner.chance(501)


def test_half_of_the_unread_ballots_is_a_hand_count():
    planner = Planner(two_way(1_100, 600), [tally(50, 50)], RULE)
    assert [planner.advice(size) for size in (499, 500)] == ["sample", "hand-count"]


@pytest.mark.parametrize("rounds", [[tally(60, 10)], [tally(60, 40)]])
def test_a_confirmed_contest_needs_no_more(rounds):
    planner = Planner(contest(100, 70, 30), rounds, RULE)
    assert (planner.size_for(0.9), planner.best(), planner.advice(0)) == (0, (0, 1), "sample")


def test_nothing_is_left_after_a_count_that_fails():
    planner = Planner(contest(100, 70, 30), [tally(40, 60)], RULE)
    assert (planner.size_for(0.9), planner.best()) == (None, (0, 0))
    assert planner.chance(0) == planner.posterior_chance(0) == 0


@pytest.mark.parametrize(
    "audited",
    [
        two_way(10**9, 500_000_001),
        contest(10**9, 400_000_001, 400_000_000, 0),
        contest(10**9, *range(3_000_000, 500_000, -5_000)),
        contest(10**9, 500_000_000, 400_000_000, 399_000_000, 0, seats=2),
    ],
    ids=["a lead of two", "a lead of one", "500 candidates", "two seats"],
)
def test_the_largest_contests_are_planned(audited):
    planner = Planner(audited, [], RULE)
    size = planner.size_for(0.9)
    assert planner.chance(size) >= 0.9 > planner.chance(int(size * 0.98))
    assert 0 < planner.posterior_chance(size) <= 0.501


def test_sizes_rise_with_the_chance_even_where_it_leaps():
    planner = Planner(contest(39_549, 12_178, 12_080, 10_159, 5_132), [], RULE)
    sizes = [planner.size_for(chance) for chance in (0.5, 0.8, 0.9, 0.95)]
    assert sizes == sorted(set(sizes))


def test_a_contest_of_very_many_claims_is_planned_by_the_closest():
    def size(weak_losers):
        votes = *range(60_000, 50_000, -500), 45_000, *[100] * weak_losers
        return Planner(contest(120_000, *votes, seats=20), [], RULE).size_for(0.9)

    assert size(40) == pytest.approx(size(1), rel=0.02)


def test_a_small_round_is_found_a_long_tooth_below_the_next():
    for votes in range(46_000, 50_000, 200):
        ward = audit.contest({"A": votes}, 50_000, threshold="3/4", risk_limit=0.1)
        smallest = next(size for size in range(1, 200) if ward.stopping_chance(size) >= 0.8)
        assert ward.round_size(0.8) == smallest

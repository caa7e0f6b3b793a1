"""Plans when the manifest lacks some ballots, and when a round can unsettle a claim."""

from collections import Counter
from fractions import Fraction
from math import sqrt

import numpy as np
import pytest

from audit.contests.contest import NOT_FOUND, RoundTally
from audit.contests.two_way import TwoWay
from audit.stats.polling.assessment import assess
from audit.stats.polling.planning.planner import Planner
from audit.stats.population import posterior_weights, unread_population
from audit.stats.stopping_rule import StoppingRule
from tests.stats import exact
from tests.stats.build import contest, tally, two_way

LOOSE = StoppingRule(0.2)
TWO_THIRDS = Fraction(2, 3)

SMALL = {  # The contest, its rounds, the ballots missing, and the size.
    "two-way": (two_way(200, 160), [], 20, 25),
    "two-way, later": (two_way(60, 45, prior=(2.5, 1.5)), [tally(5, 3, not_found=1)], 6, 20),
    "two-way, all left": (two_way(30, 22), [tally(6, 6)], 4, 18),
    "two-way, all that is left is missing": (two_way(30, 22), [tally(14, 11)], 5, 5),
    "two-way, settled": (two_way(60, 36), [tally(8, 1)], 0, 30),
    "two-way, settled, some missing": (two_way(60, 36), [tally(8, 1)], 9, 30),
    "three": (contest(100, 70, 15, 10), [], 10, 11),
    "three, mostly missing": (contest(40, 30, 5, 4), [tally(2, 0, 0)], 30, 9),
    "three, all left": (contest(20, 12, 5, 3), [tally(4, 3, 1)], 3, 12),
    "three, one settled": (contest(60, 26, 14, 20), [tally(6, 4, 0)], 0, 16),
    "threshold": (contest(100, 85, 10, threshold=TWO_THIRDS), [], 7, 15),
    "two seats": (contest(60, 55, 50, 8, seats=2), [tally(1, 0, 0, AB=2)], 6, 6),
    "against write-ins": (contest(100, 70, write_ins=25), [], 5, 15),
    "write-ins, failed": (
        contest(100, 30, write_ins=60, threshold=TWO_THIRDS),
        [tally(1, write_in=1, not_found=1)],
        5,
        12,
    ),
}


@pytest.mark.parametrize(("audited", "rounds", "missing", "size"), SMALL.values(), ids=SMALL)
def test_chances_equal_those_of_every_possible_round(audited, rounds, missing, size):
    planner = Planner(audited, rounds, LOOSE, missing=missing)

    def enumerated(weights, reinforced):
        confirms, places = 0, {"missing": missing, "listed": planner.left - missing}
        for split, first in exact.samples(places, size, reinforced=False):
            found = [({}, 1)]
            if split["listed"]:
                found = exact.samples(weights, split["listed"], reinforced=reinforced)
            for counts, second in found:
                last = RoundTally(counts | {NOT_FOUND: split["missing"]}, True)
                confirms += first * second * assess(audited, [*rounds, last], LOOSE).confirmed
        return pytest.approx(confirms, abs=1e-10 if isinstance(audited.rule, TwoWay) else 0.004)

    listed = unread_population(audited, rounds, missing=missing)
    assert sum(listed.values()) == planner.left - missing
    assert planner.chance(size) == enumerated(listed, False)
    assert planner.posterior_chance(size) == enumerated(posterior_weights(audited, rounds), True)


LARGE = {
    "two-way": (two_way(10_000, 6_000), tally(55, 45)),
    "three": (contest(10_000, 4_400, 2_800, 2_700), tally(36, 30, 30)),
    "two seats": (contest(10_000, 5_800, 5_700, 4_100, 4_000, seats=2), tally(AB=55, CD=45)),
}


@pytest.mark.parametrize(("audited", "first"), LARGE.values(), ids=LARGE)
def test_planned_rounds_finish_as_often_as_promised(audited, first):
    rule, missing, trials, random = StoppingRule(), 700, 600, np.random.default_rng(7)
    planner = Planner(audited, [first], rule, missing=missing)
    size = planner.size_for(0.8)
    assert size > 1.5 * Planner(audited, [first], rule).size_for(0.8)

    def finishes(weights, draw):
        absent = random.hypergeometric(missing, planner.left - missing, size)
        drawn = draw(list(weights.values()), size - absent).tolist()
        counts = Counter(dict(zip(weights, drawn, strict=True))) + Counter({NOT_FOUND: absent})
        return assess(audited, [first, RoundTally(counts, True)], rule).confirmed

    def from_posterior(weights, draws):
        return random.multinomial(draws, random.dirichlet(weights))

    listed = unread_population(audited, [first], missing=missing)
    for chance, weights, draw in [
        (planner.chance(size), listed, random.multivariate_hypergeometric),
        (planner.posterior_chance(size), posterior_weights(audited, [first]), from_posterior),
    ]:
        finished = sum(finishes(weights, draw) for _ in range(trials))
        assert finished / trials == pytest.approx(chance, abs=3 * sqrt(0.25 / trials))


def test_a_lead_that_the_missing_ballots_swallow_is_never_promised():
    planner = Planner(two_way(10_000, 5_350), [], StoppingRule(), missing=700)
    assert planner.size_for(0.5) is None
    assert planner.best()[1] < 0.05

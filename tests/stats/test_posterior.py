from fractions import Fraction
from itertools import accumulate
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import betainc

from audit.errors import AuditError
from audit.stats.estimates.posterior import Posterior
from tests.stats.exact import urn_sequence


@pytest.mark.parametrize(
    ("ballots", "drawn", "seen", "prior", "mean", "interval", "upset"),
    [
        (50_000, 200, 112, (1, 1), 27970.416, (24538, 31347), 0.044822748),
        (50_000, 400, 190, (1, 1), 23756.169, (21335, 26189), 0.84211401),
        (41_446, 5_000, 2_600, (1, 1), 21551.629, (21013, 22089), 0.0012872724),
        (101, 50, 30, (1, 1), 60.403846, (51, 70), 0.023573634),
        (50_000, 200, 112, (0.5, 0.5), 27985.134, (24545, 31369), 0.044423651),
        (50_000, 200, 112, (77.5, 70.25), 27249.599, (24627, 29848), 0.046315036),
        (1_000, 10, 0, (1, 1), 82.5, (2, 283), 0.99954319),
    ],
)
def test_known_posteriors(ballots, drawn, seen, prior, mean, interval, upset):
    posterior = Posterior(ballots, drawn, seen, prior)
    assert posterior.mean() == pytest.approx(mean, rel=1e-7)
    assert posterior.interval(0.95) == interval
    assert posterior.cdf(ballots / 2) == pytest.approx(upset, rel=1e-7)
    assert posterior.sf(ballots / 2) == pytest.approx(1 - upset, abs=1e-8)


weights = st.fractions(Fraction(1, 20), 30, max_denominator=20)


@given(st.lists(st.integers(0, 30), min_size=3, max_size=3).map(sorted), weights, weights)
def test_prior_times_hypergeometric_likelihood_is_the_conjugate_posterior(counts, alpha, beta):
    seen, drawn, ballots = counts
    totals = range(ballots + 1)
    prior = [comb(ballots, x) * urn_sequence(alpha, beta, x, ballots - x) for x in totals]
    joint = [prior[x] * comb(x, seen) * comb(ballots - x, drawn - seen) for x in totals]
    bayes = [chance / sum(joint) for chance in joint]
    unread, a, b = ballots - drawn, alpha + seen, beta + drawn - seen
    conjugate = [comb(unread, k) * urn_sequence(a, b, k, unread - k) for k in range(unread + 1)]
    assert bayes == [0] * seen + conjugate + [0] * (drawn - seen)

    posterior = Posterior(ballots, drawn, seen, (float(alpha), float(beta)))
    below = list(accumulate(bayes))
    mean = sum(x * bayes[x] for x in totals)
    assert posterior.pmf(totals) == pytest.approx(np.array(bayes, float), rel=1e-10)
    assert posterior.cdf(totals) == pytest.approx(np.array(below, float), abs=1e-10)
    assert posterior.mean() == pytest.approx(mean)
    assert posterior.std() ** 2 == pytest.approx(sum((x - mean) ** 2 * bayes[x] for x in totals))
    ends = Fraction(1, 40), Fraction(39, 40)
    assert posterior.interval() == tuple(next(x for x in totals if below[x] >= e) for e in ends)


@pytest.mark.parametrize("ballots", [50_000, 200_000_000, 1_000_000_000])
@pytest.mark.parametrize(("drawn", "seen"), [(0, 0), (7, 7), (200, 112), (600, 3)])
@pytest.mark.parametrize("part", [0.001, 0.4, 0.5, 0.99])
def test_tails_equal_the_hypergeometric_tail_at_any_size(ballots, drawn, seen, part):
    total = int(ballots * part)
    marked = range(seen + 1, drawn + 2)
    ways = sum(comb(total + 1, h) * comb(ballots - total, drawn + 1 - h) for h in marked)
    exact = ways / comb(ballots + 1, drawn + 1)
    assert Posterior(ballots, drawn, seen).cdf(total) == pytest.approx(exact, rel=1e-8, abs=1e-300)


@pytest.mark.parametrize("prior", [(0.5, 0.5), (0.05, 3), (77.5, 70.25), (4_000.5, 3_990)])
def test_a_billion_ballots_follow_the_beta(prior):
    shares = np.array([0.01, 0.3, 0.5, 0.51, 0.9])
    cdf = Posterior(10**9, prior=prior).cdf(shares * 10**9)
    assert cdf == pytest.approx(betainc(*prior, shares), abs=2e-6)


def test_updating_round_by_round_is_updating_once():
    assert Posterior(900).update(200, 112).update(100, 41) == Posterior(900, 300, 153)


def test_every_ballot_read_leaves_a_point():
    posterior = Posterior(100, 100, 61)
    assert (posterior.mean(), posterior.std(), posterior.interval()) == (61, 0, (61, 61))
    assert posterior.pmf([60, 61, 61.5, 62]).tolist() == [0, 1, 0, 0]


def test_arrays_keep_their_shape_and_impossible_totals_have_no_chance():
    posterior = Posterior(100, 10, 6)
    assert posterior.cdf([[-np.inf, 5], [96, 1e12]]).tolist() == [[0, 0], [1, 1]]
    assert posterior.pmf(5) == posterior.pmf(97) == 0
    assert isinstance(posterior.pmf(50), float)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: Posterior(10, 11, 0),
        lambda: Posterior(10, 5, 6),
        lambda: Posterior(10, 5, 2.5),
        lambda: Posterior(10, 5, 5).update(2, -1),
        lambda: Posterior(10, prior=(0, 1)),
        lambda: Posterior(10, prior=(1, float("nan"))),
        lambda: Posterior(10).interval(95),
    ],
)
def test_impossible_input_is_refused(attempt):
    with pytest.raises(AuditError):
        attempt()

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from audit.errors import AuditError
from audit.stats.estimates.forecast import Forecast, answers_differ, prior_conflict

FAR_AND_NEAR = [
    (0.524, 0.041, 190, 400),
    (0.02, 0.01, 9, 400),
    (0.02, 0.05, 1, 30),
    (0.524, 0.041, 2, 5),
    (0.524, 0.041, 499_300, 1_000_000),
    (0.524, 0.041, 20_000, 1_000_000),
    (0.524, 0.041, 0, 5),
    (0.1, 0.1, 0, 400),
    (0.9, 0.2, 1_000_000, 1_000_000),
    (0.9, 0.005, 100, 1_000),
    (0.3, 0.000_01, 900, 1_000),
    (0.5, 1, 1, 1),
]


def by_adaptive_quadrature(mean, sd, yes, asked):
    def log_density(share):
        return stats.norm.logpdf(share, mean, sd) + stats.binom.logpmf(yes, asked, share)

    peak = optimize.minimize_scalar(
        lambda share: -log_density(share), bounds=(0, 1), options={"xatol": 1e-12}
    ).x
    reach = 14 * min(sd, 0.5 / asked**0.5)
    low, high = max(0, peak - reach), min(1, peak + reach)

    def moments(start, end):
        def parts(share):
            height = np.exp(log_density(share) - log_density(peak))
            return height * ((share - peak) / reach) ** np.arange(3)

        return integrate.quad_vec(parts, start, end, epsrel=1e-7)[0]

    half = min(max(0.5, low), high)
    below, above = moments(low, half), moments(half, high)
    mass, first, second = below + above
    spread = reach * (second / mass - (first / mass) ** 2) ** 0.5
    return peak + reach * first / mass, spread, above[0] / mass


def test_the_worked_example():
    forecast = Forecast(0.524, 0.041, [(190, 400)])
    normal, exact = forecast.normal, forecast.exact
    found = normal.mean, normal.sd, normal.win_probability, exact.mean, exact.sd
    assert found == pytest.approx((0.488256, 0.021325, 0.290924, 0.488289, 0.021308), abs=5e-7)
    assert not answers_differ(forecast)


@pytest.mark.parametrize(("mean", "sd", "yes", "asked"), FAR_AND_NEAR)
def test_the_exact_answer_agrees_with_adaptive_quadrature(mean, sd, yes, asked):
    exact = Forecast(mean, sd, [(yes, asked)]).exact
    right_mean, right_sd, right_chance = by_adaptive_quadrature(mean, sd, yes, asked)
    assert exact.mean == pytest.approx(right_mean, abs=1e-5 * right_sd)
    assert exact.sd == pytest.approx(right_sd, rel=1e-5)
    assert exact.win_probability == pytest.approx(right_chance, abs=1e-6)


def test_a_poll_of_a_billion_keeps_its_digits():
    yes, asked = 500_010_000, 10**9
    exact, beta = Forecast(0.5, 1, [(yes, asked)]).exact, stats.beta(yes + 1.0, asked - yes + 1.0)
    assert exact.mean == pytest.approx(beta.mean(), abs=1e-11)
    assert exact.sd == pytest.approx(beta.std(), rel=1e-7)
    assert exact.win_probability == pytest.approx(beta.sf(0.5), abs=1e-6)


def test_without_a_poll_the_exact_answer_is_the_prior_cut_to_shares():
    exact, cut = Forecast(0.1, 0.2).exact, stats.truncnorm(-0.5, 4.5, 0.1, 0.2)
    assert (exact.mean, exact.sd) == pytest.approx((cut.mean(), cut.std()), rel=1e-10)
    assert exact.win_probability == pytest.approx(cut.sf(0.5), rel=1e-9)


def test_several_polls_add_their_precisions_and_pool_their_likelihoods():
    polls = [(190, 400), (60, 100)]
    parts = [(Fraction(524, 1000), Fraction(1000, 41) ** 2)]
    parts += [(Fraction(y, n), n / (Fraction(y, n) * (1 - Fraction(y, n)))) for y, n in polls]
    precision = sum(weight for _, weight in parts)
    forecast = Forecast(0.524, 0.041, polls)
    assert forecast.normal.mean == pytest.approx(sum(m * w for m, w in parts) / precision)
    assert forecast.normal.sd**-2 == pytest.approx(precision)
    assert forecast.exact == Forecast(0.524, 0.041, [(250, 500)]).exact


@pytest.mark.parametrize("poll", [(0, 40), (40, 40)])
def test_the_normal_rule_has_no_answer_for_a_unanimous_poll(poll):
    forecast = Forecast(0.5, 0.1, [(19, 40), poll])
    assert forecast.normal is None
    assert answers_differ(forecast)


def test_a_lopsided_poll_and_a_contradicted_prior_are_noticed():
    assert answers_differ(Forecast(0.02, 0.02, [(1, 15)]))
    assert prior_conflict(Forecast(0.5, 0.04, [(65, 100)])) == pytest.approx(0.15 / 0.0041**0.5)


@given(st.floats(0.001, 0.999), st.floats(1e-6, 0.03), st.floats(0, 1), st.integers(1, 10**9))
def test_the_beta_has_the_exact_mean_and_variance(mean, sd, share, asked):
    forecast = Forecast(mean, sd, [(round(share * asked), asked)])
    beta = stats.beta(*forecast.as_beta())
    assert (beta.mean(), beta.std()) == pytest.approx((forecast.exact.mean, forecast.exact.sd))
    assert 0 < forecast.exact.sd <= sd * (1 + 1e-6)


def test_the_plotted_curves_have_an_area_of_one():
    forecast, shares = Forecast(0.4, 0.05, [(0, 12)]), np.linspace(0, 1, 20_001)
    for density in (forecast.density, forecast.likelihood, forecast.prior.normal_density):
        assert np.trapezoid(density(shares), shares) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize(
    "given",
    [
        (0, 0.1),
        (52.4, 0.1),
        (float("nan"), 0.1),
        (0.5, 0),
        (0.5, 4.1),
        (0.5, 0.1, [(500, 400)]),
        (0.5, 0.1, [(0, 0)]),
        (0.5, 0.1, [(-1, 4)]),
        (0.5, 0.1, [(1.5, 4)]),
    ],
)
def test_impossible_forecasts_are_refused(given):
    with pytest.raises(AuditError):
        Forecast(*given)

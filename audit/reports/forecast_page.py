"""A forecast in words, as JSON and as a page."""

from collections.abc import Callable
from dataclasses import asdict

import numpy as np
from markupsafe import Markup

from audit.names import listed
from audit.numerals import show_chance, show_limit
from audit.reports.charts import Curve, DensityRow, density_chart
from audit.reports.json_objects import Json
from audit.reports.pages import render
from audit.reports.svg import Scale
from audit.stats.estimates.forecast import (
    Estimate,
    Floats,
    Forecast,
    Sampled,
    answers_differ,
    prior_conflict,
)

HEADINGS = ("Method", "Mean", "Standard deviation", "Chance above half")
_CONFLICT = 3.0  # Standard deviations.
_REACH = 4.0


def headline(forecast: Forecast) -> str:
    exact = forecast.exact
    return (
        f"The share is {_share(exact.mean, exact)} ± {_share(exact.sd, exact)}, and the chance "
        f"that it is above half is {show_chance(exact.win_probability)}."
    )


def grounds(forecast: Forecast) -> str:
    """Say what went into a forecast."""
    words = f"a forecast of {show_limit(forecast.mean)} ± {show_limit(forecast.sd)}"
    polls = [f"{yes:,} in {asked:,}" for yes, asked in forecast.polls]
    return (
        f"{words} and {'polls' if polls[1:] else 'a poll'} of {listed(polls)}" if polls else words
    )


def _share(value: float, estimate: Estimate) -> str:
    """Show enough places for the standard deviation to have three digits."""
    return f"{value:.{max(2, int(np.ceil(-np.log10(estimate.sd))))}%}"


def answer_rows(forecast: Forecast, stan: Sampled | None) -> list[list[str]]:
    answers = {"Normal": forecast.normal, "Exact": forecast.exact} | (
        {"Stan": stan} if stan else {}
    )
    return [
        [
            method,
            _share(answer.mean, forecast.exact),
            _share(answer.sd, forecast.exact),
            show_chance(answer.win_probability),
        ]
        if answer
        else [method, "no answer", "–", "–"]
        for method, answer in answers.items()
    ]


def comparison(forecast: Forecast) -> str:
    if forecast.normal is None:
        return (
            "The normal rule has no answer, since a poll in which nobody or everybody chose the "
            "candidate has no variance. Use the exact answer."
        )
    if answers_differ(forecast):
        return (
            "The two answers differ enough to matter: the normal rule fits badly a poll that is "
            "small, lopsided or far from the prior. Use the exact answer."
        )
    return "The normal and exact answers agree closely enough for any practical purpose."


def cautions(forecast: Forecast, stan: Sampled | None) -> list[str]:
    notes = []
    if (apart := prior_conflict(forecast)) > _CONFLICT:
        notes.append(
            f"The polling lies {apart:.1f} standard deviations from what the prior expected. One "
            "of them is probably wrong, and the answer is then a compromise that suits neither."
        )
    if stan and not stan.converged:
        notes.append("Stan's chains did not settle, so do not rely on its answer.")
    return notes


def diagnostics(stan: Sampled) -> str:
    repeats = listed(f"{low:,} to {high:,}" for low, high in stan.y_rep)
    return (
        f"Stan: R-hat {stan.r_hat:.3f}, effective sample size {stan.effective_sample_size:,.0f}, "
        f"Monte Carlo error of the mean {stan.standard_error:.2g}, {stan.divergences} divergences. "
        f"Taken again, the polling would find {repeats} (95% interval)."
    )


def forecast_summary(forecast: Forecast, stan: Sampled | None) -> Json:
    return {
        "prior": asdict(forecast.prior),
        "polls": [{"yes": yes, "asked": asked} for yes, asked in forecast.polls],
        "normal": forecast.normal and asdict(forecast.normal),
        "exact": asdict(forecast.exact),
        **({"stan": asdict(stan)} if stan else {}),
        "differ": answers_differ(forecast),
        "notes": [comparison(forecast), *cautions(forecast, stan)],
    }


_Density = tuple[str, str, Estimate, Callable[[Floats], Floats]]  # After the label and the style.


def _chart(title: str, densities: list[_Density], *, to_half: bool) -> Markup:
    spans = [
        (max(0.0, at.mean - _REACH * at.sd), min(1.0, at.mean + _REACH * at.sd))
        for _, _, at, _ in densities
    ]
    ends = [*np.ravel(spans), *([0.49, 0.51] if to_half else [])]
    across = Scale(min(ends), max(ends))
    curves = []
    for (label, style, _, density), span in zip(densities, spans, strict=True):
        shares = np.linspace(*span, 120)
        points = zip(shares.tolist(), density(shares).tolist(), strict=True)
        curves.append(Curve(label, style, list(points)))
    return density_chart(
        [DensityRow("", curves)],
        across,
        title=title,
        description=" ".join(f"{n}: {at.mean:.2%} ± {at.sd:.2%}." for n, _, at, _ in densities),
        caption="Share of the vote",
        line=(0.5, "50%") if across.holds(0.5) else None,
        row_height=170,
        shares=True,
    )


def render_forecast(forecast: Forecast, stan: Sampled | None = None) -> str:
    prior, normal = forecast.prior, forecast.normal
    exact: _Density = ("Posterior (exact)", "solid", forecast.exact, forecast.density)
    updating: list[_Density] = [
        ("Prior", "chain", prior, prior.normal_density),
        ("Likelihood of the polling", "dashed", forecast.polling, forecast.likelihood),
        exact,
    ]
    both = [exact]
    if normal:
        both.append(("Posterior (normal)", "dashed", normal, normal.normal_density))
    return render(
        "forecast.html",
        headline=headline(forecast),
        grounds=grounds(forecast),
        headings=[HEADINGS[0], *(f"#{heading}" for heading in HEADINGS[1:])],
        rows=answer_rows(forecast, stan),
        comparison=comparison(forecast),
        cautions=cautions(forecast, stan),
        diagnostics=diagnostics(stan) if stan else "",
        updating=_chart("Prior, likelihood and posterior", updating, to_half=True),
        both=_chart("The normal answer against the exact one", both, to_half=False),
    )

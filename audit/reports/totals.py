"""The posterior over each candidate's total, as a chart and in words."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from audit.contests.claims import HALF
from audit.contests.contest import WRITE_IN
from audit.contests.two_way import FLAT_PRIOR, TwoWay, prior_of
from audit.findings.figures import Figures
from audit.names import listed
from audit.numerals import plural, show_chance, show_share
from audit.reports.charts import Curve, DensityRow, Pointer, density_chart
from audit.reports.forecast_page import grounds
from audit.reports.svg import Point, Scale
from audit.stats.estimates.beliefs import posteriors
from audit.stats.estimates.forecast import Forecast
from audit.stats.estimates.posterior import Posterior

_ROWS = 8  # In each of the two panels. The table holds every candidate.
_Stage = tuple[str, str, dict[str, Posterior]]  # Label, line style and posteriors.


def has_prior(figures: Figures) -> bool:
    return prior_of(figures.contest) != FLAT_PRIOR or figures.ballot_set.set_up.forecast is not None


def shown_name(name: str) -> str:
    return "Write-ins" if name == WRITE_IN else name


def ranked(figures: Figures) -> list[str]:
    """Return the reported winners, then the rest, each by their estimated total."""
    totals, contest = figures.beliefs.totals, figures.contest
    reported = contest.reported or {}
    return sorted(
        totals, key=lambda n: (n not in contest.winners, -totals[n].mean, -reported.get(n, 0))
    )


def _stages(figures: Figures) -> list[_Stage]:
    """Return the prior where one was given, and up to four rounds from the first to the last."""
    contest, rounds = figures.contest, figures.rounds
    prior = [("Prior", "chain", posteriors(contest, ()))] if has_prior(figures) else []
    styles = ("chain", "dotted", "dashed", "solid")[len(prior) :]
    count = min(len(rounds), len(styles))
    ends = np.linspace(1, len(rounds), count).round().astype(int).tolist()
    return prior + [
        (
            f"After round {rounds[end - 1].number} "
            f"({plural(sum(r.size for r in rounds[:end]), 'ballot')})",
            style,
            posteriors(contest, figures.tallies[:end]),
        )
        for end, style in zip(ends, styles[len(styles) - count :], strict=True)
    ]


def _reach(posterior: Posterior, z: float) -> tuple[int, int]:
    low, high = posterior.urn.window(posterior.unread, z)
    return posterior.seen + low, posterior.seen + high


def density(posterior: Posterior, across: Scale) -> list[Point]:
    low, high = _reach(posterior, 3.8)
    totals = np.unique(np.linspace(max(low, across.low), min(high, across.high), 72).round())
    chances = posterior.pmf(totals)
    # A prior may rise without bound at either end, which would flatten everything else.
    chances = np.minimum(chances, 4 * np.quantile(chances, 0.9))
    return list(zip(totals.tolist(), chances.tolist(), strict=True))


def _winning_line(figures: Figures) -> tuple[list[str], float, str]:
    """Return those whom the line concerns, where it lies, and what it is."""
    contest, totals, names = figures.contest, figures.beliefs.totals, ranked(figures)
    if line := contest.rule.line(contest):
        proposal, share = line
        both = share == HALF and len(contest.names) == 2
        near = [n for n in names if n in contest.names] if both else [proposal]
        whole = (
            "all the ballots"
            if isinstance(contest.rule, TwoWay)
            else "the valid votes, as estimated"
        )
        valid = (
            contest.ballots
            if isinstance(contest.rule, TwoWay)
            else sum(t.mean for t in totals.values())
        )
        return near, round(float(share) * valid, 6), f"{show_share(share)} of {whole}"
    last, first = sorted(names, key=lambda n: -totals[n].mean)[contest.seats - 1 :][:2]
    near = [n for n in names if n in contest.winners or totals[n].high >= totals[first].low]
    # With many seats, keep those on each side of the last one.
    near = near[max(0, contest.seats + 2 - _ROWS) :][:_ROWS]
    between = f"midway between the estimates for {shown_name(last)} and {shown_name(first)}"
    return near, (totals[last].mean + totals[first].mean) / 2, between


def _marks(figures: Figures, name: str) -> list[Pointer]:
    reported = figures.contest.reported
    return [Pointer("Reported", "triangle", reported[name])] if reported else []


def _panel(
    figures: Figures, stages: Sequence[_Stage], names: Sequence[str], line: float | None
) -> Markup:
    each = {name: [stage for stage in stages if name in stage[2]] for name in names}
    ends = [end for n in names for *_, stage in each[n] for end in _reach(stage[n], 3.3)]
    values = [*ends, *(mark.value for name in names for mark in _marks(figures, name))]
    values += [] if line is None else [line]
    margin = max((max(values) - min(values)) / 25, 1)
    most = max(figures.contest.ballots, *values)
    across = Scale(max(min(values) - margin, 0), min(max(values) + margin, most))
    rows = []
    for name in names:
        curves = [Curve(label, style, density(at[name], across)) for label, style, at in each[name]]
        rows.append(DensityRow(shown_name(name), curves, _marks(figures, name)))
    told = (
        f"{shown_name(name)}: "
        + "; ".join(f"{label.lower()}, about {at[name].mean():,.0f}" for label, _, at in each[name])
        + "."
        for name in names
    )
    return density_chart(
        rows,
        across,
        title=f"The likely totals of {listed(map(shown_name, names))}",
        description=" ".join(told),
        caption="Total in a full count" + ("" if line is not None else ", on a scale of its own"),
        line=None if line is None else (line, "Winning line"),
        row_height=38 if line is None else 84 if len(names) < 4 else 64,
        keyed=line is not None,
    )


def totals_chart(figures: Figures) -> Markup:
    """Draw those near the winning line, then the rest. With no round and no prior, nothing."""
    stages = _stages(figures)
    if not stages or figures.contest.uncontested:
        return Markup()
    near, line, _ = _winning_line(figures)
    rest = [name for name in ranked(figures) if name not in near][:_ROWS]
    chart = _panel(figures, stages, near, line)
    return chart + _panel(figures, stages, rest, None) if rest else chart


def chart_meaning(figures: Figures) -> str:
    _, line, what = _winning_line(figures)
    return (
        "Each curve is highest over the totals that are most likely. It gets narrower as more "
        f"ballots are read. The winning line, at {line:,.0f}, is {what}."
    )


def upset_meaning(figures: Figures) -> str:
    assert figures.beliefs.upset_probability is not None
    upset = show_chance(figures.beliefs.upset_probability)
    basis = ["the sample"] if figures.rounds else []
    if has_prior(figures):
        basis.append("the prior")
    return (
        f"These estimates come from {listed(basis)}. By them, each true total has a 95% chance of "
        f"lying in its likely range, and the chance that a full count would change the outcome is "
        f"{upset}. That chance is not the risk, and it cannot confirm an outcome."
    )


def prior_meaning(figures: Figures) -> str:
    if not has_prior(figures):
        return ""
    contest, forecast = figures.contest, figures.ballot_set.set_up.forecast
    alpha, beta = prior_of(contest)
    source = "was given when the audit was set up"
    if forecast:
        polls = [(poll.yes, poll.asked) for poll in forecast.polls]
        source = f"comes from {grounds(Forecast(float(forecast.mean), float(forecast.sd), polls))}"
    return (
        f"The prior is what was expected before any ballot was read. It {source}. It expects "
        f"{contest.names[0]} to have {alpha / (alpha + beta):.1%}, and it counts for as much as a "
        f"sample of {alpha + beta:,.0f} ballots. Statisticians write it Beta({alpha:.5g}, "
        f"{beta:.5g}). It has no part in the risk or the verdict."
    )

"""Simulated audits in words, as JSON, and as a page that compares methods."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from audit.numerals import plural, show_chance, show_limit
from audit.reports.charts import Curve, chance_chart
from audit.reports.json_objects import Json
from audit.reports.pages import render
from audit.reports.svg import Point
from audit.stats.estimates.endings import Simulation
from audit.stats.estimates.simulation import POSTERIOR_RULE

_STYLES = ("solid", "dashed", "dotted", "chain")
NOT_RISK_LIMITING = (
    "The posterior rule does not limit the risk: it can confirm a tie far more often than its "
    "threshold suggests, so no audit is offered with it."
)


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """A two-way contest, and how it is audited. The names are those of `simulate`."""

    ballots: int
    true_share: Fraction
    reported_share: Fraction | None
    method: str
    limit: float
    upset: float
    prior: tuple[float, float]
    every: int | None
    chance: float | None
    most: int | None


@dataclass(frozen=True)
class Run:
    scenario: Scenario
    result: Simulation
    tied: Simulation | None = None  # The same audit, of a contest that is really tied.


def setting_of(scenario: Scenario) -> str:
    true, reported = show_limit(float(scenario.true_share)), scenario.reported_share
    told = "no total reported" if reported is None else f"reported at {show_limit(float(reported))}"
    if scenario.every is None:
        looks = f"takes rounds sized for a {show_limit(scenario.chance or 0)} chance of finishing"
    else:
        looks = f"looks after every {plural(scenario.every, 'ballot').removeprefix('1 ')}"
    return (
        f"Of {plural(scenario.ballots, 'ballot')} the reported winner truly has {true} ({told}). "
        f"The audit {looks}{f', and gives up after {scenario.most:,}' if scenario.most else ''}."
    )


def method_of(scenario: Scenario) -> str:
    if scenario.method == POSTERIOR_RULE:
        return f"posterior rule, upset below {show_limit(scenario.upset)}"
    return f"{scenario.method}, risk limit {show_limit(scenario.limit)}"


def headline(run: Run) -> str:
    result = run.result
    confirming = "confirming" if 2 * run.scenario.true_share > 1 else "wrongly confirming"
    return (
        f"The chance of {confirming} is {show_chance(result.confirm_chance)}, "
        f"and the audit reads {plural(round(result.mean_ballots), 'ballot')} on average."
    )


def accuracy(result: Simulation) -> str:
    if not result.trials:
        return "These figures are exact."
    return (
        f"From {plural(result.trials, 'seeded trial')}: the standard errors are "
        f"{100 * result.standard_error:.2f} percentage points and "
        f"{result.mean_ballots_error:,.1f} ballots."
    )


def simulation_summary(run: Run) -> Json:
    result, reported = run.result, run.scenario.reported_share
    return {
        "method": run.scenario.method,
        "reported": None if reported is None else float(reported),
        "confirm_chance": result.confirm_chance,
        "mean_ballots": result.mean_ballots,
        "standard_error": result.standard_error,
        "mean_ballots_error": result.mean_ballots_error,
        "trials": result.trials,
    }


def _steps(curve: Sequence[Point], end: float) -> list[Point]:
    """An audit stops only at a look, so its chance rises in steps."""
    points = [*(point for point in curve if point[0] <= end)]
    points.append((end, points[-1][1]))
    return [points[0], *(p for (_, y), after in pairwise(points) for p in ((after[0], y), after))]


def render_simulations(runs: Sequence[Run], left_out: Sequence[str] = ()) -> str:
    """Return the page. The first run is the one asked for, and the rest are compared with it."""
    # Leave off the long tail in which almost nothing more happens.
    end = max(
        next((n for n, chance in run.result.curve if chance > 0.99 * run.result.confirm_chance), 0)
        for run in runs
    )
    end = min(
        round(1.1 * end) or runs[0].scenario.ballots, max(r.result.curve[-1][0] for r in runs)
    )
    curves = [
        Curve(run.scenario.method, style, _steps(run.result.curve, end))
        for run, style in zip(runs, _STYLES, strict=False)
    ]
    chart = chance_chart(
        curves,
        title="The chance of having confirmed, by the ballots read",
        description=" ".join(f"{run.scenario.method}: {headline(run)}" for run in runs),
        caption="Ballots read",
    )
    posterior = any(run.scenario.method == POSTERIOR_RULE for run in runs)
    return render(
        "simulation.html",
        runs=runs,
        chart=chart,
        setting=setting_of(runs[0].scenario),
        headline=headline(runs[0]),
        method_of=method_of,
        notes=[*left_out, *[NOT_RISK_LIMITING] * posterior],
    )

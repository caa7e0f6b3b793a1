"""What an audit would do, in a contest whose true result is given."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from audit.advice import Field
from audit.contests.claims import HALF
from audit.errors import AuditError
from audit.findings.plans import USUAL_CHANCE
from audit.ledger.rules.setting_up import check_limit
from audit.reports.simulation_page import Run, Scenario, render_simulations
from audit.stats.estimates.simulation import POSTERIOR_RULE, Progress, simulate
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule
from audit.workflow.outputs import output_file

METHODS = (*METHOD_NAMES, POSTERIOR_RULE)
_PUBLISHED = set(METHOD_NAMES) - {StoppingRule().method}
_USUAL_LIMIT = Fraction(1, 20)
# A tie goes through every look, so past this it is not worked out unasked.
_MOST_TIED_LOOKS = 5_000
_STEPS = 1_000  # Of the progress bar, for each method.


def scenario_of(
    *,
    ballots: int,
    true_share: Fraction,
    reported_share: Fraction | None = None,
    method: str = StoppingRule().method,
    limit: Fraction = _USUAL_LIMIT,
    every: int | None = None,
    chance: float | None = None,
    most: int | None = None,
    upset: Fraction | None = None,
    prior: tuple[float, float] | None = None,
) -> Scenario:
    """Return a scenario, with the usual value for whatever is not given."""
    check_limit(limit)
    if every is None and method == POSTERIOR_RULE:
        every = 1
    return Scenario(
        ballots=ballots,
        true_share=true_share,
        reported_share=reported_share,
        method=method,
        limit=float(limit),
        upset=float(_USUAL_LIMIT if upset is None else upset),
        prior=prior or (1.0, 1.0),
        every=every,
        chance=None if every else chance or USUAL_CHANCE,
        most=most,
    )


def run_scenario(scenario: Scenario, progress: Progress) -> Run:
    if scenario.reported_share is None and (scenario.method in _PUBLISHED or not scenario.every):
        # These cannot do without a reported result, so suppose that it was right.
        if scenario.true_share <= HALF:
            raise AuditError(
                f"{scenario.method if scenario.every else 'Sizing a round'} needs a reported share "
                "above half.",
                "Give one, such as ",
                Field.REPORTED("55%"),
                ".",
            )
        scenario = replace(scenario, reported_share=scenario.true_share)
    return Run(scenario, simulate(**vars(scenario), progress=progress))


def compare_methods(scenario: Scenario, output: Path, progress: Progress) -> list[Run]:
    """Run the scenario by its own method and then by the others, and write the page."""
    others = (
        each for each in (METHODS if scenario.every else METHOD_NAMES) if each != scenario.method
    )
    methods = [scenario.method, *others]
    read = min(scenario.most or scenario.ballots, scenario.ballots)
    tie_is_quick = scenario.every is not None and read / scenario.every <= _MOST_TIED_LOOKS
    runs: list[Run] = []
    left_out = []

    def advance(finished: int, done: int, total: int) -> None:
        progress(finished * _STEPS + done * _STEPS // total, len(methods) * _STEPS)

    with output_file(output) as draft:
        for i, method in enumerate(methods):
            each = replace(scenario, method=method)
            if runs and each.reported_share is None and each.true_share > HALF:
                each = replace(each, reported_share=each.true_share)  # So that like meets like.
            try:
                run = run_scenario(each, partial(advance, i))
            except AuditError as error:
                if method == scenario.method:
                    raise
                left_out.append(f"Left out: {method}. {error.cause}")
                continue
            if tie_is_quick and scenario.true_share != HALF:
                tie = replace(run.scenario, true_share=HALF)
                run = replace(run, tied=simulate(**vars(tie)))
            runs.append(run)
        draft.write_text(render_simulations(runs, left_out), encoding="utf-8")
    return runs

"""What an audit would do, from a scenario as it is typed."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from audit.contests.claims import HALF
from audit.errors import AuditError
from audit.findings.plans import USUAL_CHANCE
from audit.ledger.rules.setting_up import check_limit
from audit.names import pick
from audit.readers.amounts import parse_chance, parse_prior, parse_share
from audit.reports.simulation_page import Run, Scenario, render_simulations
from audit.stats.estimates.simulation import POSTERIOR_RULE, Progress, simulate
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule
from audit.workflow.outputs import output_file

_METHODS = (*METHOD_NAMES, POSTERIOR_RULE)
_PUBLISHED = set(METHOD_NAMES) - {StoppingRule().method}
_MOST_TIED_LOOKS = (
    5_000  # A tie goes through every look, so past this it is not worked out unasked.
)
_STEPS = 1_000  # Of the progress bar, for each method.


def parse_scenario(
    *,
    ballots: int,
    true: str,
    reported: str | None = None,
    method: str = StoppingRule().method,
    risk_limit: str = "5%",
    every: int | None = None,
    chance: str | None = None,
    most: int | None = None,
    upset: str | None = None,
    prior: str | None = None,
) -> Scenario:
    method = pick(method, dict.fromkeys(_METHODS, ()), "method")
    if method != POSTERIOR_RULE and (upset or prior):
        raise AuditError(
            "--upset and --prior belong to --method posterior: no prior changes the other methods."
        )
    if chance and (every or method == POSTERIOR_RULE):
        raise AuditError("--chance goes with neither --every nor --method posterior. Leave it out.")
    limit = parse_share(risk_limit, "--risk-limit")
    check_limit(limit)
    every = every or (1 if method == POSTERIOR_RULE else None)
    return Scenario(
        ballots=ballots,
        true_share=parse_share(true, "--true"),
        reported_share=None if reported is None else parse_share(reported, "--reported"),
        method=method,
        limit=float(limit),
        upset=float(parse_share(upset or "5%", "--upset")),
        prior=(1.0, 1.0) if prior is None else parse_prior(prior),
        every=every,
        chance=None if every else parse_chance(chance) if chance else USUAL_CHANCE,
        most=most,
    )


def run_scenario(scenario: Scenario, progress: Progress) -> Run:
    if scenario.reported_share is None and (scenario.method in _PUBLISHED or not scenario.every):
        # These cannot do without a reported result, so suppose that it was right.
        if scenario.true_share <= HALF:
            raise AuditError(
                f"{scenario.method if scenario.every else 'Sizing a round'} needs a reported share "
                "above half. Give one, such as --reported 55%."
            )
        scenario = replace(scenario, reported_share=scenario.true_share)
    return Run(scenario, simulate(**vars(scenario), progress=progress))


def compare_methods(scenario: Scenario, output: Path, progress: Progress) -> list[Run]:
    """Run the scenario by its own method and then by the others, and write the page."""
    methods = sorted(_METHODS if scenario.every else METHOD_NAMES, key=scenario.method.__ne__)
    looks = (
        scenario.every and min(scenario.most or scenario.ballots, scenario.ballots) / scenario.every
    )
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
                left_out.append(f"Left out: {method}. {error}")
                continue
            if looks and looks <= _MOST_TIED_LOOKS and scenario.true_share != HALF:
                tie = replace(run.scenario, true_share=HALF)
                run = replace(run, tied=simulate(**vars(tie)))
            runs.append(run)
        draft.write_text(render_simulations(runs, left_out), encoding="utf-8")
    return runs

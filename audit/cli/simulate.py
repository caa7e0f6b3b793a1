"""The command that simulates an audit. It needs no audit file."""

from pathlib import Path
from typing import Any

import click

from audit.cli.common import COUNT, FILE, emit_json, json_option, progress, say
from audit.errors import AuditError
from audit.names import pick
from audit.readers.amounts import parse_chance, parse_prior, parse_share
from audit.reports import simulation_page as words
from audit.reports.simulation_page import Scenario
from audit.stats.estimates.simulation import POSTERIOR_RULE
from audit.workflow.simulating import METHODS, compare_methods, run_scenario, scenario_of


def _scenario(
    *,
    true: str,
    reported: str | None,
    method: str,
    risk_limit: str,
    every: int | None,
    chance: str | None,
    upset: str | None,
    prior: str | None,
    **counts: Any,
) -> Scenario:
    method = pick(method, dict.fromkeys(METHODS, ()), "method")
    if method != POSTERIOR_RULE and (upset or prior):
        raise AuditError(
            "--upset and --prior belong to --method posterior: no prior changes the other methods."
        )
    if chance and (every or method == POSTERIOR_RULE):
        raise AuditError("--chance goes with neither --every nor --method posterior. Leave it out.")
    return scenario_of(
        true_share=parse_share(true, "--true"),
        reported_share=None if reported is None else parse_share(reported, "--reported"),
        method=method,
        limit=parse_share(risk_limit, "--risk-limit"),
        upset=parse_share(upset, "--upset") if upset else None,
        prior=None if prior is None else parse_prior(prior),
        every=every,
        chance=parse_chance(chance) if chance else None,
        **counts,
    )


@click.command()
@click.option("--ballots", type=COUNT, required=True, help="How many ballots there are.")
@click.option("--true", metavar="SHARE", required=True, help="The reported winner's true share.")
@click.option(
    "--reported",
    metavar="SHARE",
    help="The share reported. Where one is needed and none is given, it is the true share.",
)
@click.option(
    "--method",
    metavar="METHOD",
    default="beta-binomial",
    show_default=True,
    help="Or providence, bravo, or posterior (which does not limit the risk).",
)
@click.option("--risk-limit", metavar="SHARE", default="5%", show_default=True, help="At most 25%.")
@click.option(
    "--every", type=COUNT, help="Check the risk after every N ballots. The answer is then exact."
)
@click.option(
    "--chance",
    metavar="SHARE",
    help="Or read in rounds, each sized for this chance of finishing.  [default: 90%]",
)
@click.option("--max", "most", type=COUNT, help="Give up after N ballots.")
@click.option(
    "--upset",
    metavar="SHARE",
    help="With --method posterior: stop once an upset is less likely than this.  [default: 5%]",
)
@click.option(
    "--prior", metavar="A,B", help="With --method posterior: its beta prior.  [default: 1,1]"
)
@click.option("--output", type=FILE, help="Write a page that compares all the methods.")
@json_option
def simulate(output: Path | None, as_json: bool, **typed: Any) -> None:
    """Show how often an audit would confirm, and with how many ballots.

    The contest is two-way, and shares are of all the ballots.

    \b
    Example:
      audit simulate --ballots 50000 --true 53% --reported 55%
      audit simulate --ballots 20000 --true 50% --method posterior --max 2000
    """
    scenario = _scenario(**typed)
    with progress("Simulating") as advance:
        if output:
            run, *others = compare_methods(scenario, output, advance)
        else:
            run, others = run_scenario(scenario, advance), []
    if as_json:
        compared = {"others": list(map(words.simulation_summary, others))} if output else {}
        emit_json(words.simulation_summary(run) | compared)
        return
    say(words.setting_of(run.scenario))
    say(f"Method: {words.method_of(run.scenario)}.")
    say(words.headline(run), bold=True)
    say(words.accuracy(run.result))
    if scenario.method == "posterior":
        say(words.NOT_RISK_LIMITING)
    if output:
        say(f"Wrote {output}. Next: open it in a browser, to compare the methods.")
    else:
        say("Next: to compare the methods, add --output methods.html.")

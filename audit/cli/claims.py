"""The command that lists what an audit checks of a contest."""

import json
from pathlib import Path

import click

from audit.cli.common import FILE, contest_option, emit_json, find_set, open_audit, say, set_option
from audit.cli.kinds import say_claims
from audit.cli.next_step import say_next
from audit.cli.shell import command
from audit.findings.figures import Figures
from audit.reports.raire import raire_json
from audit.workflow.outputs import write_output


@click.command()
@contest_option("Which contest.")
@click.option("--output", type=FILE, help="Write a ranked contest's claims in raire-rs's JSON.")
@click.option("--json", "as_json", is_flag=True, help="Print that JSON.")
@set_option
def claims(contest: str | None, output: Path | None, as_json: bool, set_name: str | None) -> None:
    """List the claims that the audit checks, the closest first.

    A claim is a statement such as "Ash has more votes than Birch". If every claim is true, the
    reported outcome is right.

    A ranked contest's claims can be written in the JSON of raire-rs, for other tools to check.

    \b
    Example:
      audit claims --contest Mayor
      audit claims --contest Mayor --output claims.json
    """
    file = open_audit()
    ballot_set = find_set(file, set_name, contest)
    chosen = ballot_set.find_contest(contest)
    if output:
        write_output(output, json.dumps(raire_json(chosen), indent=2))
    if as_json:
        emit_json(raire_json(chosen))
        return
    if output:
        say(f"Wrote the claims of {chosen.title} to {output}.")
    elif chosen.uncontested:
        say(f"{chosen.title} is uncontested, so there is nothing to check.")
    else:
        say(f"The reported outcome of {chosen.title} is right if all of these are true:")
        figures = Figures(ballot_set, chosen)
        by_sample = figures.sampled and not figures.counting_by_hand
        say_claims(chosen, dict(figures.assessment.claims) if by_sample else {})
        if by_sample:
            say(f"The figure to quote is the whole contest's risk, from {command('status')}.")
    say_next(file.current(), ballot_set)

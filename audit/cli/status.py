"""The command that shows where the audit stands."""

from collections.abc import Sequence

import click

from audit.cli.common import contest_option, emit_json, json_option, open_audit, set_option
from audit.cli.display import say_status
from audit.findings.figures import select
from audit.reports.summary import status_summary


@click.command()
@contest_option("Show only this contest.", multiple=True)
@set_option
@json_option
def status(contests: Sequence[str], set_name: str | None, as_json: bool) -> None:
    """Show the verdict and the risk, from closed rounds.

    The risk is the figure to quote. The posterior, below it, is an estimate and decides nothing.

    \b
    Example:
      audit status
    """
    audit = open_audit().current()
    figures = select(audit, contests, set_name)
    if as_json:
        emit_json(status_summary(audit, figures))
    else:
        say_status(audit, figures)

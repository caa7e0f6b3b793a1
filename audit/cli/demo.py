"""The command that shows a whole audit."""

from pathlib import Path

import click

from audit.cli.common import say
from audit.cli.display import say_contest
from audit.cli.understood import say_set_up
from audit.findings.figures import all_figures
from audit.workflow.demo import CREDIT, play_rounds, set_up_demo


@click.command()
def demo() -> None:
    """See a whole audit of a real result, on simulated ballots.

    It writes a new folder under this one, and touches no other audit.

    \b
    Example:
      audit demo
    """
    say(f"{CREDIT} The bundles, dice and ballots here are simulated.")
    say()
    file = set_up_demo(Path())
    say_set_up(file.current().sets[0])
    for drawn in play_rounds(file):
        say(f"Round {drawn.round.number}: {drawn.round.size:,} ballots, seed {drawn.round.seed}.")
        say_contest(all_figures(file.current())[0])
    say(f"Next: open {file.path.with_name('report.html')} in a browser.", bold=True)
    say(f"To check it as an observer would: `audit verify {file.path.with_name('evidence')}`.")

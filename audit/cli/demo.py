"""The command that shows a whole audit."""

from pathlib import Path

import click

from audit.cli.common import say
from audit.cli.display import say_contest
from audit.cli.majority import say_majority, say_majority_set_up
from audit.cli.shell import quote
from audit.cli.understood import say_set_up
from audit.findings.figures import all_figures
from audit.findings.majority import MajorityFigures
from audit.ledger.rules.majority import parliament_of
from audit.workflow import majority_demo
from audit.workflow.audit_file import AuditFile
from audit.workflow.demo import CREDIT, play_rounds, set_up_polling, set_up_sorted


@click.command()
@click.option("--majority", is_flag=True, help="Audit the majority of an invented parliament.")
def demo(majority: bool) -> None:
    """See a whole audit of a real result, on simulated ballots.

    It audits the result twice: by polling, and by comparing papers with their sorted bundles.
    It writes a new folder under this one, and touches no other audit.

    \b
    Example:
      audit demo
      audit demo --majority
    """
    if majority:
        _show_majority()
        return
    say(f"{CREDIT} The bundles, dice and ballots here are simulated.")
    say()
    polling = set_up_polling(Path())
    say_set_up(polling.current().sets[0])
    say("The first way is polling.", bold=True)
    polled = _play(polling)
    say("The second way uses the sorted bundles.", bold=True)
    say(
        "Each bundle says how its papers were counted. So it is enough to check that a few random "
        "papers are in the right bundle."
    )
    bundles = set_up_sorted(polling)
    compared = _play(bundles)
    say(f"Polling took {polled:,} ballots, and the sorted bundles took {compared:,}.")
    first, second = (each.path.with_name("report.html") for each in (polling, bundles))
    say(f"Next: open {first} in a browser, and then {second}.", bold=True)
    _say_how_to_check(polling)


def _show_majority() -> None:
    say(f"{majority_demo.CREDIT} The bundles, dice and ballots are simulated.")
    say()
    file = majority_demo.set_up_parliament(Path())
    parliament = parliament_of(file.current())
    say_majority_set_up(parliament)
    for drawn in majority_demo.play_majority(file):
        say(f"Round {drawn.round.number}: {drawn.round.size:,} ballots, seed {drawn.round.seed}.")
        say_majority(MajorityFigures(parliament))
        say()
    say(f"Next: open {file.path.with_name('report.html')} in a browser.", bold=True)
    _say_how_to_check(file)


def _say_how_to_check(file: AuditFile) -> None:
    evidence = quote(file.path.with_name("evidence"))
    say(f"To check it as an observer would: `audit verify {evidence}`.")


def _play(file: AuditFile) -> int:
    """Show each round, and return how many ballots were read."""
    for drawn in play_rounds(file):
        say(f"Round {drawn.round.number}: {drawn.round.size:,} ballots, seed {drawn.round.seed}.")
        say_contest(all_figures(file.current())[0])
    return all_figures(file.current())[0].sampled

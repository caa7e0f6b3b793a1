"""The command that draws a round."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from audit.cli.common import (
    COUNT,
    FILE,
    by_option,
    contest_option,
    emit_json,
    find_set,
    json_option,
    open_audit,
    say,
    say_table,
    set_option,
    stated,
)
from audit.cli.shell import worded
from audit.cli.steps import IN_FULL, say_fingerprint, say_next, unit_names
from audit.errors import AuditError
from audit.ledger.pulling import Pull, place_of
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.numerals import plural
from audit.readers.amounts import parse_chance
from audit.workflow import drawing
from audit.workflow.audit_file import AuditFile
from audit.workflow.drawing import Drawn
from audit.workflow.outputs import is_page


@click.command()
@click.option("--size", type=COUNT, help="Fix the round at this many ballots, or whole batches.")
@click.option(
    "--chance",
    metavar="SHARE",
    help="Or size it for this chance of finishing.  [default: 90% in a polling audit]",
)
@click.option("--seed", metavar="DIGITS", help="The dice, rolled after the size was fixed.")
@click.option(
    "--output",
    type=FILE,
    help="Write the pull list: a table for .csv, a workbook for .xlsx, papers to print for .html.",
)
@click.option("--boards", type=COUNT, metavar="K", help="Share the ballots among K boards.")
@contest_option("Read this contest too, though it is confirmed.", multiple=True)
@click.option("--round", "round_number", type=COUNT, help="Give an earlier round's list again.")
@click.option("--cancel", is_flag=True, help="Withdraw a round that has no seed and no entries.")
@click.option("--none-pulled", is_flag=True, help="With --cancel: state that no ballot was chosen.")
@set_option
@by_option
@json_option
def draw(
    chance: str | None,
    cancel: bool,
    none_pulled: bool,
    set_name: str | None,
    by: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Fix a round's size; then, with its seed, pick its ballots.

    If the pull list is to be filled in with Excel, write it as a workbook. That keeps batch names
    such as 007 as they are, and offers a list of choices for each mark.

    \b
    Example:
      audit draw --chance 90%
      audit draw --seed 64496045949432238293 --boards 2 --output pull.csv
      audit draw --output pull.xlsx
    """
    file = open_audit()
    ballot_set = find_set(file, set_name, next(iter(given["contests"]), None))
    if cancel:
        if chance or any(given.values()):
            raise AuditError("--cancel goes alone.", "Cancel first, then draw again.")
        _cancel(file, ballot_set, none_pulled, by, as_json)
        return
    wanted = None if chance is None else parse_chance(chance)
    drawn = drawing.draw(file, chance=wanted, set_name=ballot_set.name, by=by, **given)
    if as_json:
        _emit_drawn(file.current(), drawn, advice=worded(drawn.advice) if drawn.advice else "")
    else:
        _say_drawn(file.current(), drawn, given["output"])


def _emit_drawn(audit: Audit, drawn: Drawn, **more: object) -> None:
    from audit.reports.draws import draw_summary  # It needs NumPy, and giving a seed does not.

    emit_json(draw_summary(audit, drawn.ballot_set, drawn.round, drawn.pulls) | more)


def _cancel(
    file: AuditFile, ballot_set: BallotSet, none_pulled: bool, by: str | None, as_json: bool
) -> None:
    if ballot_set.open_round and not ballot_set.seeded and not ballot_set.open_round.touched:
        none_pulled = stated(none_pulled, "Do you state that no ballot was chosen for this round?")
    gone = drawing.cancel_round(file, none_pulled=none_pulled, set_name=ballot_set.name, by=by)
    if as_json:
        drawn = Drawn(ballot_set=ballot_set, round=gone, pulls=[])
        _emit_drawn(file.current(), drawn, cancelled=True)
        return
    say(f"Round {gone.number} is cancelled, and the log says so.")
    say_fingerprint(file.current())
    say_next(file.current(), ballot_set)


def say_pulls(ballot_set: BallotSet, pulls: Sequence[Pull], *, boards: bool = True) -> None:
    columns = {unit_names(ballot_set)[0].capitalize(): [place_of(pull) for pull in pulls]}
    if any(pull.imprinted for pull in pulls):
        columns["Imprinted id"] = [pull.imprinted for pull in pulls]
    columns["Draw"] = [str(pull.draw) for pull in pulls]
    if boards:
        columns["Board"] = [str(pull.board or "-") for pull in pulls]
    say_table(list(columns), list(zip(*columns.values(), strict=True)))


def _say_drawn(audit: Audit, drawn: Drawn, output: Path | None) -> None:
    ballot_set, current, names = drawn.ballot_set, drawn.round, drawn.round.contests
    reads = listed(names) if len(names) <= IN_FULL else plural(len(names), "contest")
    size = plural(current.size, *unit_names(ballot_set))
    say(f"Round {current.number} is fixed at {size}, for {reads}.", bold=True)
    if drawn.advice:
        say(drawn.advice)
    if current.seed:
        say(f"Seed: {current.seed}")
    if ballot_set.whole_batches and drawn.pulls:
        held = plural(sum(pull.batch.ballots for pull in drawn.pulls), "ballot")
        say(f"By the manifest, that is {held} to count.")
    if current.piles:
        say(f"Shares: {', '.join(f'board {b} has {current.pile(b):,}' for b in current.boards)}.")
    if current.missing:
        say(f"Not in the manifest, so already counted as not found: {len(current.missing):,}.")
    if output:
        say(f"Wrote the pull list to {output}.")
    elif drawn.pulls:
        say_pulls(ballot_set, drawn.pulls)
    say_fingerprint(audit)
    say_next(audit, ballot_set, str(output) if output and not is_page(output) else "pull.csv")

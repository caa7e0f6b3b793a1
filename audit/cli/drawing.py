"""The command that draws a round."""

from pathlib import Path
from typing import Any

import click

from audit.advice import Field
from audit.cli.area_draws import draw_in_every_set, show_area
from audit.cli.common import (
    COUNT,
    FILE,
    by_option,
    contest_option,
    emit_json,
    find_set,
    json_option,
    only,
    open_audit,
    say,
    set_option,
    stated,
)
from audit.cli.majority_draws import draw_in_seats
from audit.cli.next_step import say_next
from audit.cli.pulls import not_in_manifest, say_extras, say_pulls, say_shares, sheet_named
from audit.cli.shell import command, worded
from audit.cli.steps import IN_FULL, say_fingerprint
from audit.errors import AuditError
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.numerals import plural
from audit.readers.amounts import parse_chance
from audit.wording.outcomes import units_of
from audit.workflow import drawing
from audit.workflow.audit_file import AuditFile
from audit.workflow.drawing import Drawn
from audit.workflow.outputs import is_page

_WITH_ALL = ("size", "chance", "seed", "output", "boards", "boards_per_area", "every_area")
_WITH_MAJORITY = ("size", "chance", "seed", "output", "boards_per_area", "round_number")
_WITH_AREA = ("area", "output", "boards", "round_number")


@click.command()
@click.option(
    "--all", "every_set", is_flag=True, help="Draw in every set of ballots, with one seed for all."
)
@click.option("--size", type=COUNT, help="Fix the round at this many ballots, or whole batches.")
@click.option(
    "--chance",
    metavar="SHARE",
    help="Or choose the size that has this chance of finishing the audit.  "
    "[default: 90% in a polling audit]",
)
@click.option(
    "--seed", metavar="DIGITS", help="The digits of the dice, rolled after the size was fixed."
)
@click.option(
    "--output",
    type=FILE,
    help="Write the pull list: a table for .csv, a workbook for .xlsx, papers to print for .html.",
)
@click.option("--boards", type=COUNT, metavar="K", help="Share the ballots among K boards.")
@click.option(
    "--boards-per-area",
    type=COUNT,
    metavar="K",
    help="Or share each area's ballots among K boards of its own.",
)
@click.option(
    "--every-area",
    is_flag=True,
    help="When you fix the size: if the dice pick nothing in an area, give it one extra draw.",
)
@click.option(
    "--area", metavar="NAME", help="Give one area's list. With --boards, set its own boards."
)
@contest_option("Read this contest too, though it is confirmed.", multiple=True)
@click.option("--round", "round_number", type=COUNT, help="Give an earlier round's list again.")
@click.option("--cancel", is_flag=True, help="Withdraw a round that has no seed and no entries.")
@click.option("--none-pulled", is_flag=True, help="With --cancel: state that no ballot was chosen.")
@set_option
@by_option
@json_option
def draw(
    every_set: bool,
    area: str | None,
    chance: str | None,
    cancel: bool,
    none_pulled: bool,
    set_name: str | None,
    by: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Fix a round's size. Then give the dice, to pick its ballots.

    Run it twice for each round. The first time fixes how many ballots the round has. Then roll a
    ten-sided die 20 times in public, and give those digits as the seed. The seed picks the
    ballots, and the pull list says where to find them. A board is a team that reads ballots.

    If the pull list is to be filled in with Excel, write it as a workbook. That keeps batch names
    such as 007 as they are, and offers a list of choices for each mark.

    \b
    Example:
      audit draw --chance 90%
      audit draw --seed 64496045949432238293 --boards 2 --output pull.csv
      audit draw --output pull.xlsx

    \b
    With areas:
      audit draw --all
      audit draw --all --seed 64496045949432238293 --boards-per-area 2 --output pull.csv
      audit draw --area North --boards 3 --output north.html
    """
    file = open_audit()
    wanted = None if chance is None else parse_chance(chance)
    options = given | {"chance": wanted, "cancel": cancel, "set_name": set_name, "area": area}
    if file.current().parliament and not area:
        allowed = ("cancel",) if cancel else _WITH_MAJORITY
        taken = only(options, allowed, "--cancel" if cancel else "the audit of a majority")
        draw_in_seats(file, by, as_json, **taken)
        return
    if every_set:
        draw_in_every_set(file, by, as_json, **only(options, _WITH_ALL, "--all"))
        return
    if area:
        taken = only(options, _WITH_AREA, "--area, which gives a list that is already drawn")
        show_area(file, by, as_json, **taken)
        return
    if not (set_name or given["contests"] or cancel):
        _check_one_set(file.current())
    ballot_set = find_set(file, set_name, next(iter(given["contests"]), None))
    if cancel:
        if chance or any(given.values()):
            raise AuditError("--cancel goes alone.", "Cancel first, then draw again.")
        _cancel(file, ballot_set, none_pulled, by, as_json)
        return
    drawn = drawing.draw(file, chance=wanted, set_name=ballot_set.name, by=by, **given)
    if as_json:
        _emit_drawn(file.current(), drawn, advice=worded(drawn.advice) if drawn.advice else "")
    else:
        _say_drawn(file.current(), drawn, given["output"])


def _check_one_set(audit: Audit) -> None:
    if len(audit.sets) > 1:
        raise AuditError(
            f"There are {len(audit.sets):,} sets of ballots.",
            "To draw in them all, add --all. Or name one, as in ",
            Field.SET(audit.sets[0].name),
            ".",
        )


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


def _say_drawn(audit: Audit, drawn: Drawn, output: Path | None) -> None:
    ballot_set, current, names = drawn.ballot_set, drawn.round, drawn.round.contests
    titles = (ballot_set.contests[name].title for name in names)
    reads = listed(titles) if len(names) <= IN_FULL else plural(len(names), "contest")
    size = units_of(ballot_set, current.size)
    say(f"Round {current.number} is fixed at {size}, for {reads}.", bold=True)
    if drawn.advice:
        say(drawn.advice)
    if current.seed:
        say(f"Seed: {current.seed}")
    if ballot_set.whole_batches and drawn.pulls:
        held = plural(sum(pull.batch.ballots for pull in drawn.pulls), "ballot")
        say(f"By the manifest, that is {held} to count.")
    if current.extras:
        say_extras(len(current.extras))
    if current.area_boards:
        say(f"For one area's list, run {command('draw --area NAME --output FILE', any_set=True)}.")
    elif current.piles:
        say_shares({board: current.pile(board) for board in current.boards})
    if current.missing:
        say(not_in_manifest(len(current.missing)))
    if output:
        say(f"Wrote the pull list to {output}.")
    elif drawn.pulls:
        say_pulls(ballot_set, drawn.pulls)
    if drawn.pulls and not current.closed and (output is None or is_page(output)):
        say(f"For a copy of this list to fill in, run {command('draw --output pull.csv')}.")
    say_fingerprint(audit)
    say_next(audit, ballot_set, sheet_named(output))

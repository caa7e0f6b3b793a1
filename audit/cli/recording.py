"""Commands that enter what was read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from audit.cli.common import (
    COUNT,
    FILE,
    by_option,
    contest_option,
    find_set,
    json_option,
    open_audit,
    progress,
    set_option,
)
from audit.cli.entered import say_entered
from audit.cli.readings import batch_counts, marks_typed
from audit.cli.steps import unit_names
from audit.errors import AuditError
from audit.ledger.pulling import place_of
from audit.names import listed
from audit.numerals import plural
from audit.readers.amounts import parse_counts
from audit.wording.history import describe
from audit.workflow import hand_counts
from audit.workflow.audit_file import AuditFile
from audit.workflow.batches import record_batch
from audit.workflow.readings import pull_to_enter, readings_given
from audit.workflow.recording import record_ballot, record_tally


def _only(options: Mapping[str, Any], allowed: Sequence[str], what: str) -> dict[str, Any]:
    """Return the options that this kind of entry takes, and refuse any other that was given."""
    spelt = {each.name: each.opts[0] for each in click.get_current_context().command.params}
    if stray := [spelt[name] for name, given in options.items() if given and name not in allowed]:
        raise AuditError(f"{listed(stray)} cannot go with {what}.", "Leave that out.")
    return {name: options[name] for name in allowed}


@click.command()
@click.argument("words", nargs=-1, metavar="[NAME=COUNT]...")
@click.option("--file", "sheet", type=FILE, help="A pull list with its contest columns filled in.")
@click.option("--draw", type=COUNT, help="Enter one ballot or batch, by its draw number.")
@click.option("--batch", metavar="NAME", help="Enter the count of one whole batch.")
@contest_option("Which contest this is for.")
@click.option("--board", type=COUNT, metavar="K", help="Which board read it.")
@click.option("--size", type=COUNT, help="With no round open: how many ballots this round has.")
@click.option("--again", is_flag=True, help="Other ballots, though an earlier tally was the same.")
@click.option("--ballots", "papers", type=COUNT, help="For a batch: the board's count of papers.")
@click.option(
    "--mixed-with",
    metavar="NAME",
    multiple=True,
    help="For a batch: another that was found mixed with it, and is in this count too.",
)
@click.option("--note", metavar="TEXT", help="For one ballot: what the board wants to say of it.")
@set_option
@by_option
@json_option
def record(
    words: Sequence[str], set_name: str | None, by: str | None, as_json: bool, **options: Any
) -> None:
    """Enter what the boards read: a tally, one ballot, one batch, or a filled-in pull list.

    Join the votes on one ballot with +. Besides names there are blank, overvote, write-in,
    invalid-write-in, absent (the contest is not on the ballot), not-found and undecided.

    A comparison audit takes no tally. Enter each ballot or batch by itself, or use --file.

    \b
    Example:
      audit record Labour=190 Conservative=135 Green=140 blank=2 not-found=1
      audit record Ash+Birch=12 Ash=3 blank=1 --board 2
      audit record --file pull.csv
      audit record --draw 17 Ash
      audit record --draw 18 Mayor=Birch Levy=Yes
      audit record --batch "Box 7" Ash=210 Birch=185 blank=5 --ballots 400
      audit record --batch "Box 9" not-found
    """
    file = open_audit()
    if options["sheet"]:
        if words or any(given for name, given in options.items() if name != "sheet"):
            raise AuditError(
                "A pull list names its own contests and boards.", "Give --file by itself."
            )
        _record_sheet(file, options["sheet"], set_name, by, as_json)
        return
    ballot_set, lines = find_set(file, set_name, options["contest"]), []
    acting: dict[str, Any] = {"set_name": ballot_set.name, "by": by}
    if options["batch"] or (options["draw"] and ballot_set.whole_batches):
        key = "batch" if options["batch"] else "draw"
        given = _only(options, (key, "contest", "papers", "mixed_with"), "a batch's count")
        event = record_batch(file, given.pop(key), batch_counts(words), **given, **acting)
    elif options["draw"]:
        _only(options, ("draw", "contest", "board", "note"), "one ballot")
        pull = pull_to_enter(file, ballot_set, options["draw"], options["board"])
        typed = marks_typed(ballot_set, words, options["contest"])
        marks = readings_given(ballot_set, ballot_set.rounds[-1], typed)
        note = options["note"] or ""
        event = record_ballot(file, options["draw"], marks, note=note, **acting)
        lines.append(f"Entry {event.number}. {describe(event)}")
        if pull:
            imprinted = f", with the imprinted id {pull.imprinted}" if pull.imprinted else ""
            lines.append(f"That is {place_of(pull)}{imprinted}.")
    else:
        given = _only(options, ("contest", "board", "size", "again"), "a tally")
        event = record_tally(file, parse_counts(words), **given, **acting)
    audit = file.current()
    ballot_set = audit.entries[event.number].ballot_set
    say_entered(
        audit, ballot_set, event.number, as_json=as_json, lines=lines, board=options["board"]
    )


def _record_sheet(
    file: AuditFile, sheet: Path, set_name: str | None, by: str | None, as_json: bool
) -> None:
    from audit.workflow.pull_lists import record_file  # One ballot does without the readers.

    if set_name:
        find_set(file, set_name)
    with progress("Recording") as advance:
        entered = record_file(file, sheet, set_name=set_name, by=by, progress=advance)
    lines = [f"Recorded {plural(entered.ballots, *unit_names(entered.ballot_set))} from {sheet}."]
    if entered.skipped:
        lines.append(f"Skipped {entered.skipped:,} that were already stored.")
    if entered.ignored_columns:
        lines.append(f"Not read, as no contest has that name: {listed(entered.ignored_columns)}.")
    say_entered(
        file.current(), entered.ballot_set, entered.last_entry, as_json=as_json, lines=lines
    )


@click.command("hand-count")
@click.argument("totals", nargs=-1, metavar="[NAME=VOTES]...")
@click.option("--ballots", type=COUNT, help="The ballots counted.  [default: the totals' sum]")
@contest_option("Which contest is counted.")
@set_option
@by_option
@json_option
def hand_count(
    totals: Sequence[str], contest: str | None, set_name: str | None, as_json: bool, **given: Any
) -> None:
    """Start a full hand count of a contest, or enter its totals.

    Once it has started, no sample can confirm the contest. Give the ballots with no valid vote as
    blank. Where a ballot has several votes, give those that were not used as unused. Ballots short
    of the audit's total count as not found.

    \b
    Example:
      audit hand-count
      audit hand-count Ash=5012 Birch=4950 blank=38 --ballots 10000
    """
    file = open_audit()
    name = find_set(file, set_name, contest).name
    counts = parse_counts(totals)
    event = hand_counts.hand_count(file, counts, contest=contest, set_name=name, **given)
    audit = file.current()
    say_entered(audit, audit.find_set(name), event.number, as_json=as_json)

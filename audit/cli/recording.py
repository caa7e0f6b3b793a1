"""Commands that enter readings and show where they leave the audit."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from audit.cli.common import (
    COUNT,
    FILE,
    by_option,
    contest_option,
    emit_json,
    json_option,
    open_audit,
    progress,
    say,
    set_option,
    stated,
)
from audit.errors import AuditError
from audit.ledger.entries import BallotEntry
from audit.readers.amounts import parse_counts

if TYPE_CHECKING:
    from audit.ledger.state import Audit, BallotSet

_counts_argument = click.argument("counts", nargs=-1, metavar="[NAME=COUNT]...")


def _say_entered(
    audit: "Audit", ballot_set: "BallotSet", entry: int | None, as_json: bool, *lines: str
) -> None:
    """Show what an entry did. Inside a round that is progress alone, and never the risk."""
    from audit.cli import display
    from audit.wording.history import describe
    from audit.workflow.next_steps import step_in_round

    if as_json:
        from audit.reports.summary import status_summary

        emit_json(status_summary(audit) | {"entry": entry})
        return
    for line in lines or [f"Entry {entry}. {describe(audit.events[(entry or 0) - 1])}"]:
        say(line)
    if ballot_set.open_round and (step := step_in_round(ballot_set)):
        display.say_progress(ballot_set.open_round)
        display.say_fingerprint(audit)
        display.say_step(audit, ballot_set, step)
        return
    from audit.findings.figures import figures_of

    say()
    display.say_status(audit, figures_of(ballot_set))


@click.command()
@_counts_argument
@click.option("--file", "sheet", type=FILE, help="A pull list with its contest columns filled in.")
@contest_option("Which contest the tally is for.")
@click.option("--board", type=COUNT, metavar="K", help="Which board's tally this is.")
@click.option("--size", type=COUNT, help="With no round open: how many ballots this round has.")
@click.option("--again", is_flag=True, help="Other ballots, though an earlier tally was the same.")
@set_option
@by_option
@json_option
def record(
    counts: Sequence[str],
    sheet: Path | None,
    set_name: str | None,
    by: str | None,
    as_json: bool,
    **tally: Any,
) -> None:
    """Enter what the boards read: a tally, or a filled-in pull list.

    Join the votes on one ballot with +. Besides names there are blank, overvote, write-in,
    invalid-write-in, absent (the contest is not on the ballot), not-found and undecided.

    \b
    Example:
      audit record Labour=190 Conservative=135 Green=140 blank=2 not-found=1
      audit record Ash+Birch=12 Ash=3 blank=1 --board 2
      audit record --file pull.csv
    """
    from audit.workflow.recording import record_tally

    file = open_audit()
    if sheet is None:
        event = record_tally(file, parse_counts(counts), set_name=set_name, by=by, **tally)
        audit = file.current()
        _say_entered(audit, audit.entries[event.number].ballot_set, event.number, as_json)
        return
    if counts or any(tally.values()):
        raise AuditError("A pull list names its own contests and boards. Give --file by itself.")
    from audit.names import listed
    from audit.numerals import plural
    from audit.workflow.pull_lists import record_file

    with progress("Recording") as advance:
        entered = record_file(file, sheet, set_name=set_name, by=by, progress=advance)
    lines = [f"Recorded {plural(entered.ballots, 'ballot')} from {sheet}."]
    if entered.skipped:
        lines.append(f"Skipped {entered.skipped:,} that were already stored.")
    if entered.ignored_columns:
        lines.append(f"Not read, as no contest has that name: {listed(entered.ignored_columns)}.")
    _say_entered(file.current(), entered.ballot_set, entered.last_entry, as_json, *lines)


@click.command()
@contest_option("Show only this contest.", multiple=True)
@set_option
@json_option
def status(contests: Sequence[str], set_name: str | None, as_json: bool) -> None:
    """Show the verdict, risk and posterior, from closed rounds.

    \b
    Example:
      audit status
    """
    from audit.cli.display import say_status
    from audit.findings.figures import select
    from audit.reports.summary import status_summary

    audit = open_audit().current()
    figures = select(audit, contests, set_name)
    if as_json:
        emit_json(status_summary(audit, figures))
    else:
        say_status(audit, figures)


@click.command()
@click.argument("entry", type=COUNT, metavar="ENTRY")
@_counts_argument
@click.option("--reason", required=True, metavar="TEXT", help="Why. Observers will read it.")
@click.option("--void", is_flag=True, help="Take the entry out, to enter the same ballots again.")
@click.option("--seed", metavar="DIGITS", help="The right seed, if no ballot has been pulled.")
@click.option("--none-pulled", is_flag=True, help="With --seed: state that no ballot was pulled.")
@contest_option("For a ballot with several contests: which one.")
@click.option("--ballots", type=COUNT, help="For a hand count: the ballots counted.")
@click.option("--size", type=COUNT, help="For a round that was not committed: its right size.")
@by_option
@json_option
def correct(
    entry: int,
    counts: Sequence[str],
    reason: str,
    void: bool,
    seed: str | None,
    none_pulled: bool,
    by: str | None,
    as_json: bool,
    **values: Any,
) -> None:
    """Put an entry right. The old one stays in the log.

    `audit log` lists the entries by number.

    \b
    Example:
      audit correct 3 --reason "Columns swapped" Labour=88 Other=112
      audit correct 41 --reason "Misread" blank
      audit correct 7 --reason "Another board's sheet" --void
    """
    from audit.workflow import correcting

    file = open_audit()
    if sum([void, seed is not None, bool(counts or any(values.values()))]) > 1:
        raise AuditError("Give the right values, --seed or --void, not both.")
    if void:
        event = correcting.void(file, entry, reason, by=by)
    elif seed is not None:
        question = "Do you state that no ballot was pulled with the old seed?"
        none_pulled = stated(none_pulled, question)
        event = correcting.correct_seed(file, entry, reason, seed, none_pulled=none_pulled, by=by)
    else:
        # A ballot's one reading needs no count.
        readings = [text if "=" in text else f"{text}=1" for text in counts]
        is_ballot = isinstance(file.current().entries.get(entry), BallotEntry)
        given = parse_counts(readings if is_ballot else counts)
        event = correcting.correct(file, entry, reason, given, by=by, **values)
    audit = file.current()
    _say_entered(audit, audit.entries[entry].ballot_set, event.number, as_json)


@click.command("hand-count")
@click.argument("totals", nargs=-1, metavar="[NAME=VOTES]...")
@click.option("--ballots", type=COUNT, help="The ballots counted.  [default: the totals' sum]")
@contest_option("Which contest is counted.")
@set_option
@by_option
@json_option
def hand_count(totals: Sequence[str], as_json: bool, **given: Any) -> None:
    """Start a full hand count of a contest, or enter its totals.

    Once it has started, no sample can confirm the contest. Ballots short of the audit's total
    count as not found.

    \b
    Example:
      audit hand-count
      audit hand-count Ash=5012 Birch=4950 --ballots 10000
    """
    from audit.workflow import hand_counts

    file = open_audit()
    event = hand_counts.hand_count(file, parse_counts(totals), **given)
    audit = file.current()
    _say_entered(audit, audit.find_set(given["set_name"], given["contest"]), event.number, as_json)

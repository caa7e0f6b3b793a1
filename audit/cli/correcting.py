"""The command that puts an entry right."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from audit.cli.common import (
    COUNT,
    FILE,
    by_option,
    contest_option,
    json_option,
    open_audit,
    stated,
    work_on,
)
from audit.cli.entered import say_entered
from audit.cli.readings import batch_counts, check_not_redirected
from audit.cli.shell import command
from audit.contests.marks import show_marks
from audit.contests.words import means_anything
from audit.errors import AuditError
from audit.ledger.entries import BallotEntry, Entry, HandCount
from audit.readers.amounts import parse_counts
from audit.wording.history import describe_in
from audit.workflow import correcting
from audit.workflow.count_sheets import totals_in
from audit.workflow.counts import Given
from audit.workflow.shared_ballots import OtherReading, entry_for, same_ballot


def _also_read(other: OtherReading) -> str:
    mend = command(f"correct {other.entry} --reason TEXT ...")
    return (
        f"This ballot is also entered for {other.contest}, as {show_marks(other.read)}, and that "
        f"has not changed. If it is wrong too, run {mend}."
    )


def _right_values(entry: Entry | None, words: Sequence[str], sheet: Path | None) -> Given:
    if sheet:
        if words or not isinstance(entry, HandCount):
            raise AuditError("--file holds all the totals of a hand count, and nothing else.")
        return totals_in(sheet, entry.ballot_set.contests[entry.contest])
    if not isinstance(entry, BallotEntry):
        return parse_counts(words)
    if entry.ballot_set.whole_batches:
        return batch_counts(words)
    given: list[tuple[str, int]] = []
    for word in words:  # A ballot's one reading needs no count.
        is_name = any(means_anything(each, word) for each in entry.ballot_set.contests.values())
        given += [(word, 1)] if is_name or "=" not in word else parse_counts([word])
    return given


@click.command()
@click.argument("entry", type=COUNT, metavar="ENTRY")
@click.argument("words", nargs=-1, metavar="[NAME=COUNT]...")
@click.option("--reason", required=True, metavar="TEXT", help="Why. Observers will read it.")
@click.option("--void", is_flag=True, help="Take the entry out, to enter the same ballots again.")
@click.option("--seed", metavar="DIGITS", help="The right seed, if no ballot has been pulled.")
@click.option("--none-pulled", is_flag=True, help="With --seed: state that no ballot was pulled.")
@contest_option("For a ballot or batch with several contests: which one.")
@click.option("--file", "sheet", type=FILE, help="For a hand count: its right totals.")
@click.option("--ballots", type=COUNT, help="For a hand count or a batch: the ballots counted.")
@click.option(
    "--mixed-with", metavar="NAME", multiple=True, help="For a batch: another counted with it."
)
@click.option(
    "--size", type=COUNT, help="For a round whose size was not fixed beforehand: its right size."
)
@by_option
@json_option
def correct(
    entry: int,
    words: Sequence[str],
    reason: str,
    void: bool,
    sheet: Path | None,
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
      audit correct 42 --reason "Missed a rank" "Ash>Birch"
      audit correct 9 --reason "Counted again" Ash=211 Birch=184 blank=5
      audit correct 7 --reason "Another board's sheet" --void
    """
    file = open_audit()
    if [void, seed is not None, bool(words or sheet or any(values.values()))].count(True) > 1:
        raise AuditError("Give the right values, --seed or --void, not both.")
    audit = file.current()
    check_not_redirected(audit)
    entry = entry_for(file, entry, values["contest"])
    if old := audit.entries.get(entry):
        work_on(audit, old.ballot_set)
    if void:
        event = correcting.void(file, entry, reason, by=by)
    elif seed is not None:
        question = "Do you state that no ballot was pulled with the old seed?"
        none_pulled = stated(none_pulled, question)
        event = correcting.correct_seed(file, entry, reason, seed, none_pulled=none_pulled, by=by)
    else:
        if values["mixed_with"] and not (old and old.ballot_set.whole_batches):
            raise AuditError(f"Entry {entry} is not a batch's count.", "Leave out --mixed-with.")
        event = correcting.correct(
            file, entry, reason, _right_values(old, words, sheet), by=by, **values
        )
    audit, others = file.current(), same_ballot(file, entry)
    lines = [f"Entry {event.number}. {describe_in(audit, event)}", *map(_also_read, others)]
    if seed is not None:
        again = command("draw --output pull.csv")
        lines.append(f"Throw away every list from the old seed. For the new one, run {again}.")
    say_entered(
        audit,
        [audit.entries[entry].ballot_set],
        event.number,
        as_json=as_json,
        lines=lines,
        more={"same_ballot": [{"contest": each.contest, "entry": each.entry} for each in others]},
    )

"""The command that enters what was read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from audit.cli.areas import leave_area_if_done
from audit.cli.common import (
    COUNT,
    FILE,
    area_option,
    by_option,
    contest_option,
    find_area,
    find_set,
    json_option,
    only,
    open_audit,
    progress,
    set_option,
    work_on,
)
from audit.cli.entered import say_entered
from audit.cli.readings import batch_counts, check_not_redirected, marks_typed
from audit.errors import AuditError
from audit.ledger.chain import Event
from audit.ledger.pulling import Pull, place_of
from audit.names import listed
from audit.readers.amounts import parse_counts
from audit.wording.history import describe_in
from audit.wording.outcomes import units_of
from audit.workflow.audit_file import AuditFile
from audit.workflow.batches import record_batch
from audit.workflow.readings import pull_to_enter, readings_given
from audit.workflow.recording import record_ballot, record_tally
from audit.workflow.shared_ballots import draw_in_set, errand_meant, record_on_list


@click.command()
@click.argument("words", nargs=-1, metavar="[NAME=COUNT]...")
@click.option("--file", "sheet", type=FILE, help="A pull list with its contest columns filled in.")
@click.option("--draw", type=COUNT, help="Enter one ballot or batch, by its draw number.")
@click.option("--batch", metavar="NAME", help="Enter the count of one whole batch.")
@contest_option("Which contest this is for.")
@click.option("--board", type=COUNT, metavar="K", help="Which board read it.")
@click.option("--size", type=COUNT, help="With no round open: how many ballots this round has.")
@click.option(
    "--again",
    is_flag=True,
    help="State that these are other ballots, though an earlier tally was the same.",
)
@click.option("--ballots", "papers", type=COUNT, help="For a batch: the board's count of papers.")
@click.option(
    "--mixed-with",
    metavar="NAME",
    multiple=True,
    help="For a batch: another that was found mixed with it, and is in this count too.",
)
@click.option("--note", metavar="TEXT", help="For one ballot: what the board wants to say of it.")
@area_option
@set_option
@by_option
@json_option
def record(
    words: Sequence[str],
    area: str | None,
    set_name: str | None,
    by: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Enter what the boards read: a tally, one ballot, one batch, or a filled-in pull list.

    A tally is the number of ballots for each choice. Join the votes on one ballot with +. In place
    of a name, you can give one of these words:

    \b
      blank             no mark in this contest
      overvote          more marks than are allowed
      write-in          a valid vote for someone who is not listed
      invalid-write-in  a write-in that counts for nobody
      absent            the contest is not on this ballot
      not-found         the ballot could not be found
      undecided         the board could not agree on what it shows

    Write a ranking as "Ash>Birch>Cedar", a skipped rank as "Ash>>Cedar", and two marks in one rank
    as "Ash>Birch+Cedar". The quotes are needed, or the shell takes > for itself.

    A comparison audit takes no tally. Enter each ballot or batch by itself, or use --file.

    \b
    Example:
      audit record Labour=190 Conservative=135 Green=140 blank=2 not-found=1
      audit record Ash+Birch=12 Ash=3 blank=1 --board 2
      audit record --file pull.csv
      audit record --draw 17 Ash
      audit record --draw 18 Mayor=Birch Levy=Yes
      audit record --draw 19 "Ash>Birch"
      audit record --area North --draw 20 Governor=Ash Sheriff=Elm
      audit record --batch "Box 7" Ash=210 Birch=185 blank=5 --ballots 400
      audit record --batch "Box 9" not-found
    """
    file = open_audit()
    check_not_redirected(file.current())
    where = {"set_name": set_name, "area": find_area(file, area), "by": by}
    if options["sheet"]:
        if words or any(given for name, given in options.items() if name != "sheet"):
            raise AuditError(
                "A pull list names its own contests and boards.", "Give --file by itself."
            )
        _record_sheet(file, options["sheet"], as_json, **where)
        return
    if options["draw"] and not options["batch"]:
        events, pull = _record_draw(file, words, options, **where)
    else:
        events, pull = [_record_counts(file, words, options, **where)], None
    audit = file.current()
    lines = [f"Entry {event.number}. {describe_in(audit, event)}" for event in events]
    if pull:
        area_of = f"{pull.area}, " if pull.area else ""
        imprinted = f", with the imprinted id {pull.imprinted}" if pull.imprinted else ""
        lines.append(f"That is {area_of}{place_of(pull)}{imprinted}.")
    lines += leave_area_if_done(file)
    sets = [audit.entries[event.number].ballot_set for event in events]
    say_entered(
        audit, sets, events[-1].number, as_json=as_json, lines=lines, board=options["board"]
    )


def _record_counts(
    file: AuditFile,
    words: Sequence[str],
    options: Mapping[str, Any],
    set_name: str | None,
    area: str | None,
    by: str | None,
) -> Event:
    name = find_set(file, set_name, options["contest"], area).name
    acting: dict[str, Any] = {"set_name": name, "area": area, "by": by}
    if options["batch"] or options["draw"]:
        key = "batch" if options["batch"] else "draw"
        given = only(options, (key, "contest", "papers", "mixed_with"), "a batch's count")
        return record_batch(file, given.pop(key), batch_counts(words), **given, **acting)
    given = only(options, ("contest", "board", "size", "again"), "a tally")
    return record_tally(file, parse_counts(words), **given, **acting)


def _record_draw(
    file: AuditFile,
    words: Sequence[str],
    options: Mapping[str, Any],
    set_name: str | None,
    area: str | None,
    by: str | None,
) -> tuple[list[Event], Pull | None]:
    """Enter one ballot or batch by its number. Return its entries, and the ballot if it is one."""
    contest, board, note = options["contest"], options["board"], options["note"] or ""
    with file.reading() as view:
        ballot_set, draw = draw_in_set(view, options["draw"], set_name, contest, area)
        errand = errand_meant(view, options["draw"], set_name, contest, area)
    work_on(file.current(), ballot_set)
    if ballot_set.whole_batches:
        own = {**options, "draw": draw}
        return [_record_counts(file, words, own, ballot_set.name, area, by)], None
    only(options, ("draw", "contest", "board", "note"), "one ballot")
    if errand:
        typed = marks_typed([each.ballot_set for each in errand.draws], words, contest)
        return record_on_list(file, errand, typed, board=board, note=note, by=by), errand.pull
    pull = pull_to_enter(file, ballot_set, draw, board)
    typed = marks_typed([ballot_set], words, contest)
    marks = readings_given(ballot_set, ballot_set.rounds[-1], typed)
    return [record_ballot(file, draw, marks, note=note, set_name=ballot_set.name, by=by)], pull


def _record_sheet(
    file: AuditFile,
    sheet: Path,
    as_json: bool,
    set_name: str | None,
    area: str | None,
    by: str | None,
) -> None:
    from audit.workflow.pull_lists import record_file  # One ballot does without the readers.

    if set_name:
        find_set(file, set_name)
    with progress("Recording") as advance:
        entered = record_file(file, sheet, set_name=set_name, area=area, by=by, progress=advance)
    lines = [f"Recorded {units_of(entered.ballot_set, entered.ballots)} from {sheet}."]
    if entered.skipped:
        lines.append(f"Skipped {entered.skipped:,} that were already entered.")
    if ignored := listed(entered.ignored_columns):
        lines.append(f"These columns were not read, because no contest has their name: {ignored}.")
    lines += leave_area_if_done(file)
    sets = sorted(entered.sets, key=lambda each: each.number)
    say_entered(file.current(), sets, entered.last_entry, as_json=as_json, lines=lines)

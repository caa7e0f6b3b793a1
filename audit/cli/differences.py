"""The administrator's command for what differed in a comparison."""

from collections.abc import Sequence

import click

from audit.cli.common import (
    COUNT,
    area_option,
    by_option,
    contest_option,
    emit_json,
    find_area,
    find_set,
    json_option,
    open_audit,
    say,
    set_option,
    work_on,
)
from audit.cli.next_step import say_next
from audit.cli.shell import command
from audit.cli.steps import say_fingerprint
from audit.contests.contest import UNNAMED
from audit.errors import AuditError
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.reports.json_objects import Json
from audit.workflow.difference_list import list_differences
from audit.workflow.next_steps import goes_by_area
from audit.workflow.second_readings import note_cause, order_second_reading
from audit.workflow.shared_ballots import draw_in_set


@click.command()
@click.option("--draw", type=COUNT, help="Only the ballot or batch with this draw number.")
@click.option("--cause", metavar="TEXT", help="With --draw: note why it differs.")
@click.option("--read-again", is_flag=True, help="With --draw: send it for a second reading.")
@contest_option("Show only this contest.")
@area_option
@set_option
@by_option
@json_option
def differences(
    draw: int | None,
    cause: str | None,
    read_again: bool,
    contest: str | None,
    area: str | None,
    set_name: str | None,
    by: str | None,
    as_json: bool,
) -> None:
    """Show where the paper differs from the count, once a round has closed.

    This is for the administrator. It shows each ballot's record, which is what the count said of
    it. Boards must never see a record.

    Most differences are a board's slip, or the wrong ballot pulled. So you can send one to be
    pulled and read again, once at most. The second reading stands, and any change is noted
    beside the verdict.

    \b
    Example:
      audit differences
      audit differences --draw 17 --cause "A faint mark"
      audit differences --draw 17 --read-again
    """
    file = open_audit()
    area, name = find_area(file, area), set_name
    if draw:
        with file.reading() as view:
            ballot_set, draw = draw_in_set(view, draw, set_name, contest, area)
        work_on(file.current(), ballot_set)
        name = ballot_set.name
    elif set_name or contest:
        name = find_set(file, set_name, contest, area).name
    if draw is None and (cause is not None or read_again):
        raise AuditError("No ballot is named.", "Give its number, with --draw N.")
    if cause is not None and read_again:
        raise AuditError("--cause and --read-again are two entries.", "Give one at a time.")
    found = list_differences(file, contest=contest, set_name=name, area=area, draw=draw)
    event = None
    if draw and (cause is not None or read_again):
        if not found:
            raise AuditError(
                f"Draw {draw} has no difference in a closed round.",
                f"For those that have, run {command('differences')}.",
            )
        if cause is None:
            event = order_second_reading(file, draw, set_name=name, by=by)
        else:
            event = note_cause(file, draw, cause, set_name=name, by=by)
        found = list_differences(file, contest=contest, set_name=name, draw=draw)
    if as_json:
        emit_json({"differences": found, "entry": event and event.number})
        return
    audit = file.current()
    sets = audit.sets if name is None else [audit.find_set(name)]
    _say_differences(sets, found)
    if event:
        say(f"Saved, entry {event.number}.")
        say_fingerprint(audit)
    if any(each["second_reading"] == "awaited" for each in found):
        say(
            "Next: have it pulled and read by people who have seen neither the record nor the "
            f"first reading. They enter it with {command('second-reading')}."
        )
    elif found and not event:
        which = "--draw N"
        if len(sets) > 1 and area is None:
            which += " --area NAME" if goes_by_area(audit) else " --set NAME"
        noting = command(f"differences {which} --cause TEXT")
        sending = command(f"differences {which} --read-again")
        say("Next: look into each difference.")
        say(f"  - If you know why it differs, note that with {noting}.")
        say(f"  - If a board may have slipped, have it read again with {sending}.")
    else:
        say_next(audit, sets[0])


def _say_differences(sets: Sequence[BallotSet], found: Sequence[Json]) -> None:
    if found:
        say("This list shows what the count said of each ballot. Keep it from the boards.")
    elif any(each.closed for ballot_set in sets for each in ballot_set.rounds):
        say("No difference was found in the closed rounds.")
    else:
        say("No round has closed yet. Differences show once one has.")
    for each in found:
        imprinted = f", imprinted id {each['imprinted']}" if each["imprinted"] else ""
        say()
        place = ", ".join(filter(None, (each["area"], each["place"])))
        which = "" if each["contest"] == UNNAMED else f", {each['contest']}"
        say(f"Draw {each['draw']}{which}: {place}{imprinted}", bold=True)
        say(f"  The count had:   {each['record']}")
        say(f"  The paper shows: {each['read']} (entry {each['entry']})")
        say(f"  {each['effect']}")
        for other in each["same_ballot"]:
            say(
                f"  The same ballot was read for {other['contest']}, in entry {other['entry']}. "
                "A second reading leaves that as it is, so check it too."
            )
        if each["cause"]:
            say(f"  Cause: {each['cause']}")
        if each["second_reading"] == "awaited":
            say("  It has been sent for a second reading.")
        elif each["second_reading"]:
            readers, first = listed(each["second_readers"]), each["first_read"]
            say(f"  The first reading was {first}.")
            say(f"  The second reading, by {readers}, was {each['second_read']}.")
    say()

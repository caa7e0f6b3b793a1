"""The command for second readers. It shows neither the record nor the first reading."""

from collections.abc import Sequence
from pathlib import Path

import click

from audit.cli.common import COUNT, area_option, find_area, find_set, open_audit, say, set_option
from audit.cli.pulls import say_pulls
from audit.cli.readings import check_not_redirected, marks_typed
from audit.cli.session.counting import count_twice
from audit.cli.session.keys import Command, Keypad
from audit.cli.session.terminal import Leave, agree, ask, tell
from audit.cli.steps import say_fingerprint
from audit.contests.contest import Contest
from audit.contests.marks import MISSING, Marks, Read, show_marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull, place_of
from audit.ledger.rounds import Round
from audit.ledger.rules.comparing import check_second_readers
from audit.ledger.state import BallotSet
from audit.workflow.areas import SetDraw
from audit.workflow.audit_file import AuditFile
from audit.workflow.publishing import write_second_reading_sheets
from audit.workflow.readings import (
    awaiting_second_reading,
    mixed_before,
    not_awaited,
    second_reading_given,
)
from audit.workflow.second_readings import enter_second_reading
from audit.workflow.shared_ballots import draw_in_set, other_readings


@click.command("second-reading")
@click.argument("words", nargs=-1, metavar="[MARKS | CONTEST=MARKS ...]")
@click.option("--draw", type=COUNT, help="Only the ballot or batch with this draw number.")
@click.option("--reader", "readers", metavar="NAME", multiple=True, help="Who reads it. Repeat it.")
@click.option("--output", type=Path, help="Write sheets to print, as .html, and enter nothing.")
@area_option
@set_option
def second_reading(
    words: Sequence[str],
    draw: int | None,
    readers: Sequence[str],
    output: Path | None,
    area: str | None,
    set_name: str | None,
) -> None:
    """Enter a ballot or batch that was sent to be read again.

    The readers must have seen neither its record nor its first reading, and this shows neither.
    By itself it lists what to pull, and then asks for the readers' names and for what they see.

    \b
    Example:
      audit second-reading
      audit second-reading --draw 17 --reader Cedar --reader Elm Ash
    """
    file = open_audit()
    check_not_redirected(file.current())
    waiting = _waiting(file, draw, set_name, find_area(file, area))
    if draw and not waiting:
        raise not_awaited(draw)
    if not waiting and not words:
        say("Nothing waits for a second reading.")
        return
    if output and waiting:
        if words or len({each.ballot_set.name for each in waiting}) > 1:
            raise AuditError("Sheets are for one set.", "Give no marks, and name it with --set.")
        write_second_reading_sheets(file, waiting[0].ballot_set.name, output)
        say(f"Wrote the sheets to {output}.")
        return
    if words:
        if not draw or not readers:
            raise AuditError("A reading needs --draw N, and --reader NAME for each who read it.")
        ballot_set, _, pull = waiting[0]
        if ballot_set.whole_batches and list(words) != [MISSING]:
            raise AuditError("A batch is counted twice, at a prompt.", "Leave out the counts.")
        typed = marks_typed([ballot_set], words, None)
        if len(ballot_set.compared) > 1 and typed[0][0] is None:
            raise AuditError(
                "A second reading covers every contest.",
                "Give each with its marks, as in Mayor=Ash Levy=Yes.",
            )
        marks = second_reading_given(file, ballot_set.name, pull.draw, typed)
        _save(file, ballot_set, pull.draw, marks, readers)
    else:
        say("Pull these again:")
        say_pulls(waiting[0].ballot_set, [each.pull for each in waiting], boards=False)
        try:
            _ask_for_each(file, waiting, readers or _ask_readers())
        except (Leave, KeyboardInterrupt):
            say()
            say("The rest still wait for their second reading.")
    say_fingerprint(file.current())
    say("Next: tell the administrator.")


def _waiting(
    file: AuditFile, draw: int | None, set_name: str | None, area: str | None
) -> list[SetDraw]:
    audit = file.current()
    audit.check_frozen()
    sets = [find_set(file, set_name)] if set_name else audit.sets
    if draw:
        with file.reading() as view:
            ballot_set, draw = draw_in_set(view, draw, set_name, None, area)
        sets = [ballot_set]
    return [
        SetDraw(each, current, pull)
        for each in sets
        if each.second_readings
        for current, pull in awaiting_second_reading(file, each.name)
        if draw in (None, pull.draw) and area in (None, pull.area)
    ]


def _save(
    file: AuditFile,
    ballot_set: BallotSet,
    draw: int,
    marks: dict[str, Read],
    readers: Sequence[str],
) -> None:
    event = enter_second_reading(file, draw, marks, readers, set_name=ballot_set.name)
    say(f"Saved the second reading of draw {draw}, as entry {event.number}.")
    with file.reading() as view:
        others = other_readings(view, view.audit.find_set(ballot_set.name), draw)
    for other in others:
        say(f"For the administrator: entry {other.entry} has this ballot too, for {other.contest}.")


def _ask_readers() -> list[str]:
    readers: list[str] = []
    while not readers:
        while name := ask("Another reader (Enter for no more)" if readers else "A reader's name"):
            readers.append(name)
    return readers


def _ask_marks(contest: Contest) -> Marks:
    keypad = Keypad(contest, commands=(Command.QUIT,), at_once=False)
    keypad.say_keys()
    while True:
        try:
            read = keypad.read("Its marks: ")
        except AuditError as error:
            tell(error)
            continue
        if read is Command.QUIT:
            raise Leave
        if not isinstance(read, Command):
            say()
            return read


def _ask_reading(
    file: AuditFile, ballot_set: BallotSet, current: Round, pull: Pull
) -> dict[str, Read]:
    check = f", and does it bear the imprinted id {pull.imprinted}" if pull.imprinted else ""
    if not agree(f"Did you find it{check}?"):
        return dict.fromkeys(current.awaited, (MISSING,))
    contests = [ballot_set.contests[name] for name in current.marks_on(pull.draw)]
    if not ballot_set.whole_batches:
        return {contest.name: _ask_marks(contest) for contest in contests}
    mixed = mixed_before(current, pull.draw)
    if mixed:
        say("It was found mixed with other batches. Count them all together.")
    return {each.name: count_twice(file, ballot_set, pull, each, mixed) for each in contests}


def _ask_for_each(
    file: AuditFile,
    waiting: Sequence[SetDraw],
    readers: Sequence[str],
) -> None:
    for ballot_set, current, pull in waiting:
        check_second_readers(file.current(), ballot_set, pull.draw, readers)
        while True:
            say()
            area = f"{pull.area}, " if pull.area else ""
            say(f"{area}{place_of(pull)} (draw {pull.draw})", bold=True)
            marks = _ask_reading(file, ballot_set, current, pull)
            for name, read in marks.items():
                say(f"  {ballot_set.contests[name].title}: {show_marks(read)}")
            if agree("Is that what you see? There is no third reading."):
                break
        _save(file, ballot_set, pull.draw, marks, readers)

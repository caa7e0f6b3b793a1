"""Asking what became of a drawn batch: counted, mixed with others, or not found."""

from audit.cli.common import say, say_once
from audit.cli.session.counting import count_twice
from audit.cli.session.keys import Command, command_called
from audit.cli.session.terminal import ask
from audit.contests.contest import Contest
from audit.contests.marks import MISSING, Read
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.workflow.audit_file import AuditFile
from audit.workflow.batches import find_mixed
from audit.workflow.readings import mixed_before


def ask_batch(
    file: AuditFile, ballot_set: BallotSet, current: Round, pull: Pull, contest: Contest
) -> Read | Command:
    say_once(
        "If its papers are mixed with those of another batch, type mixed. To enter a pull "
        "list that is already filled in, type file."
    )
    typed = ask("Press Enter to count it, or type not-found, mixed, undo, file or quit").lower()
    if command := command_called(typed, (Command.UNDO, Command.FILE, Command.QUIT)):
        return command
    if typed == MISSING:
        return (MISSING,)
    if typed not in ("", "mixed"):
        return Command.NOTHING
    mixed = _ask_mixed(file, ballot_set.name, pull) if typed else mixed_before(current, pull.draw)
    if mixed:
        say("Count it together with the batches that it is mixed with.")
    return count_twice(file, ballot_set, pull, contest, mixed)


def _ask_mixed(file: AuditFile, set_name: str, pull: Pull) -> list[int]:
    names = []
    while name := ask("A batch that it is mixed with (Enter for no more)"):
        names.append(name)
    with file.reading() as view:
        return list(find_mixed(view, view.audit.find_set(set_name), pull.area, names))

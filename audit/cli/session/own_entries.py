"""What one prompt has entered, and the ways to put the last of it right."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field

from audit.advice import Action
from audit.cli.common import say
from audit.cli.session.keys import Command, Keypad
from audit.cli.session.terminal import Leave, ask, open_line
from audit.contests.contest import Contest
from audit.contests.marks import BLANK, NEXT, BatchCount, Marks, is_overvote, show_marks
from audit.contests.words import spelling
from audit.errors import AuditError
from audit.ledger.entries import BallotEntry, TallyEntry
from audit.readers.amounts import parse_counts
from audit.wording.history import describe
from audit.workflow import correcting
from audit.workflow.audit_file import AuditFile
from audit.workflow.counts import Given

_REASON = "Put right at the prompt"


def say_saved(contest: Contest, marks: Marks, entry: int) -> None:
    over = ", an overvote" if len(marks) > 1 and is_overvote(contest, marks) else ""
    open_line.end(f"{show_marks(marks)}{over}  (saved, entry {entry})")


def ask_tally(contest: Contest) -> Given:
    names = [*(each.name for each in contest.in_order[:2]), spelling(contest, (BLANK,))]
    if contest.rule.ranked:
        names[0] = NEXT.join(names[:2])
    example = shlex.join(f"{name}=N" for name in names)
    say(f"{contest.title}: count ballots, not votes. Put quotes round a name with spaces.")
    try:
        return parse_counts(shlex.split(ask(f"The tally, as in {example} (Enter to go back)")))
    except ValueError as error:
        raise AuditError("A quote is not closed.", "Type the tally again.") from error


@dataclass
class OwnEntries:
    """Two people may work under one name, so a prompt changes only what it entered itself."""

    file: AuditFile
    by: str | None
    numbers: list[int] = field(default_factory=list)
    together: dict[int, Sequence[int]] = field(default_factory=dict)  # Made by the same key.
    just_saved: bool = False  # The last thing that happened was that a ballot was saved.

    def add(self, number: int, others: Sequence[int] = (), *, ballot: bool = False) -> None:
        self.together[number] = others
        self.numbers.append(number)
        self.just_saved = ballot

    def forget(self) -> None:
        self.numbers.clear()
        self.just_saved = False

    def _last(self) -> BallotEntry | TallyEntry:
        entry = self.file.current().entries[self.numbers[-1]] if self.numbers else None
        if not isinstance(entry, BallotEntry | TallyEntry):
            raise AuditError(
                "Nothing that was typed at this prompt is left to undo.",
                "For any other entry, use ",
                Action.CORRECT,
                ".",
            )
        return entry

    def undo(self) -> None:
        entry, self.just_saved = self._last(), False
        if entry.round.closed and not entry.ballot_set.seeded:
            self._enter_again(entry)  # Without dice, a closed round is corrected, never voided.
            return
        for number in (entry.number, *self.together[self.numbers.pop()]):
            set_name = self.file.current().entries[number].ballot_set.name
            undone = correcting.undo(self.file, set_name, None, by=self.by, among=[number])
            say(f"Undone: {describe(undone)}")

    def _enter_again(self, entry: BallotEntry | TallyEntry) -> None:
        say(f"Entry {entry.number} closed the round, so it is corrected. Give what is right.")
        if isinstance(entry, BallotEntry):
            self._correct_ballot(entry, (), "The ballot's marks (Enter leaves it as it is): ")
        elif given := ask_tally(entry.ballot_set.contests[entry.contest]):
            event = correcting.correct(self.file, entry.number, _REASON, given, by=self.by)
            say(f"Saved, entry {event.number}. {describe(event)}")

    def last_marks(self) -> Marks:
        """Return the marks of the ballot that was just saved, or none."""
        entry = self._last() if self.just_saved else None
        read = next(iter(entry.marks.values()), ()) if isinstance(entry, BallotEntry) else ()
        return () if isinstance(read, BatchCount) else read

    def add_mark(self) -> None:
        """In 1+2, the 1 is saved before the + is typed. So the 2 goes on to that same ballot."""
        marks = self.last_marks()
        if not marks or not isinstance(entry := self._last(), BallotEntry):
            raise AuditError("+ joins two marks, and there is no first one.")
        self._correct_ballot(entry, marks, f"On the ballot just saved: {show_marks(marks)} + ")

    def _correct_ballot(self, entry: BallotEntry, kept: Marks, prompt: str) -> None:
        name = next(iter(entry.marks))
        contest = entry.ballot_set.contests[name]
        keypad = Keypad(contest, (Command.QUIT,), at_once=bool(kept))
        read = keypad.read(prompt)
        while read is Command.ONE_MORE_MARK:
            read = keypad.read("")
        if read is Command.QUIT:
            raise Leave
        if isinstance(read, Command):
            say(f"Entry {entry.number} stays as it is.")
            return
        marks = (*kept, *read)
        event = correcting.correct(
            self.file, entry.number, _REASON, [(marks, 1)], contest=name, by=self.by
        )
        say_saved(contest, marks, event.number)

"""Entering a round at the prompt. Neither the risk nor any record is shown here."""

from collections.abc import Iterator
from typing import NamedTuple

from audit.advice import Field, Use
from audit.cli.common import say
from audit.cli.session.batches import ask_batch
from audit.cli.session.counting import ask_whole
from audit.cli.session.keys import JOIN, Command, Keypad, RunOn, command_called, runs_on
from audit.cli.session.own_entries import OwnEntries, ask_tally, say_saved
from audit.cli.session.terminal import (
    BACKSPACE,
    ENTER,
    Leave,
    agree,
    ask,
    path_of,
    read_key_or_words,
    tell,
)
from audit.contests.contest import Contest
from audit.contests.marks import MISSING, UNDECIDED, Read, show_marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull, StalePullList, place_of
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.numerals import plural
from audit.wording.history import describe
from audit.wording.outcomes import unit_names, units_of
from audit.workflow import pull_lists, recording
from audit.workflow.areas import record_errand
from audit.workflow.audit_file import AuditFile

_IN_COMPARING = (Command.UNDO, Command.FILE, Command.HELP, Command.QUIT)
_IN_POLLING = (Command.TALLY, *_IN_COMPARING)


class Turn(NamedTuple):
    """One contest on one ballot or batch."""

    draw: int
    pull: Pull | None  # None where officials pick the ballots by their own means.
    contest: Contest


def where_is(pull: Pull) -> str:
    imprinted = f", id {pull.imprinted}" if pull.imprinted else ""
    return f"{place_of(pull)} (draw {pull.draw}{imprinted})"


class RoundPrompt:
    area: str | None = None  # Whose list it goes down, if not the whole set's.

    def __init__(self, file: AuditFile, set_name: str, board: int | None, by: str | None) -> None:
        self.file, self.set_name, self.board, self.by = file, set_name, board, by
        self.own = OwnEntries(file, by)
        self.keypads: dict[str, Keypad] = {}  # Of the contests whose keys are on the screen.
        self.seed: str | None = None  # Of the pull list that the user holds.

    def _state(self) -> tuple[BallotSet, Round]:
        ballot_set = self.file.current().find_set(self.set_name)
        return ballot_set, ballot_set.rounds[-1]

    def _waiting(self) -> Iterator[Turn]:
        """Yield each reading still to enter, for as long as it is, and the pull list stands."""
        with self.file.reading() as view:
            ballot_set = view.audit.find_set(self.set_name)
            current = ballot_set.rounds[-1]
            pulls = view.pulls(ballot_set, current)
        listed_as = (current.number, current.seed, current.piles)
        for draw in pulls or current.draws:
            board = pulls[draw].board if pulls else 1
            if not board or self.board not in (None, board) or (current.piles and not pulls):
                continue
            for name in current.awaited:
                while name not in current.ballots.get(draw, ()) and not current.tallied(
                    name, board
                ):
                    yield Turn(draw, pulls.get(draw), ballot_set.contests[name])
                    current = self._state()[1]
                    if current.closed or (current.number, current.seed, current.piles) != listed_as:
                        return

    def run(self) -> None:
        """Take entries until the round closes, and its last entry is accepted."""
        self.keypads.clear()
        self.own.forget()
        number, self.seed = self._state()[1].number, self._state()[1].seed
        while (current := self._state()[1]).number == number:
            if current.seed != self.seed:
                self._change_lists(current)
            try:
                if current.closed:
                    say("That completes the round.")
                    unseen = self.board and self._state()[0].compares
                    if self._accepted("to finish" if unseen else "for the result"):
                        return
                elif not self._enter_turns():
                    self._without_ballots()
            except AuditError as error:
                self._tell(error)

    def _tell(self, error: AuditError) -> None:
        say()
        tell(error)
        marks = self.own.last_marks()
        if marks and isinstance(error, RunOn):
            self.own.undo()
            say("Enter that ballot again.")
        elif marks:
            say(f"Your last entry stays saved as {show_marks(marks)}.")

    def _change_lists(self, current: Round) -> None:
        # A question, so that keys typed ahead for the old list are not taken for the new.
        say(f"The seed has changed to {current.seed}. Put any earlier pull list aside.", bold=True)
        if not agree("Do you have the new pull list?"):
            raise Leave
        self.seed = current.seed

    def _accepted(self, then: str) -> bool:
        """The last ballot is as easily mistyped as any, so offer undo before the risk shows."""
        if not self.own.numbers:
            return True
        prompt = f"Press Enter {then}, or Backspace to undo the last entry. "
        typed = read_key_or_words(prompt, [*BACKSPACE, JOIN])
        say()
        if typed == JOIN:
            self.own.add_mark()
        elif typed in BACKSPACE:
            self.own.undo()
        elif command := command_called(typed, (Command.UNDO, Command.QUIT)):
            self._act(command)
        elif runs_on(typed):
            raise RunOn
        elif typed != ENTER:
            raise AuditError("Nothing is left to enter, so that was not saved.")
        return typed == ENTER

    def _enter_turns(self) -> bool:
        """Enter readings until something else is asked for. Return whether there was any."""
        asked = False
        for turn in self._waiting():
            asked, by_batch = True, self._state()[0].whole_batches
            command = self._enter_batch(turn) if by_batch else self._enter_ballot(turn)
            if command:
                self._act(command, turn.contest)
                break
        return asked

    def _heading(self, turn: Turn) -> str:
        (ballot_set, current), place = self._state(), "the next ballot"
        if turn.pull:
            area = f"{turn.pull.area}, " if len(ballot_set.areas) > 1 else ""
            place = area + where_is(turn.pull)
        which = f", {turn.contest.name}" if len(current.awaited) > 1 else ""
        return f"{current.recorded + 1:,}/{current.size:,}  {place}{which}"

    def _keypad(self, turn: Turn) -> Keypad:
        name = turn.contest.name
        if name not in self.keypads:
            compares = self._state()[0].compares
            self.keypads[name] = Keypad(turn.contest, _IN_COMPARING if compares else _IN_POLLING)
            self.keypads[name].say_keys()
            if turn.pull and turn.pull.imprinted:
                say(
                    "  First check that the id printed on the ballot is the one shown. If it is "
                    "not, look for that ballot. If it cannot be found, enter not-found."
                )
        return self.keypads[name]

    def _enter_ballot(self, turn: Turn) -> Command | None:
        read = self._keypad(turn).read(f"{self._heading(turn)}: ")
        if isinstance(read, Command):
            return read
        if read == (MISSING,) and (earlier := self._state()[1].marks_on(turn.draw)):
            raise AuditError(
                f"This ballot has been read for {listed(earlier)}, so it was found.",
                "If that reading was a slip, undo it first.",
            )
        note = ask("\nWhat could the board not agree on") if read == (UNDECIDED,) else ""
        number, *others = self._save(turn, read, note)
        self.own.add(number, others, ballot=True)
        say_saved(turn.contest, read, number)
        return None

    def _enter_batch(self, turn: Turn) -> Command | None:
        (ballot_set, current), pull = self._state(), turn.pull
        assert pull is not None
        say()
        say(self._heading(turn), bold=True)
        read = ask_batch(self.file, ballot_set, current, pull, turn.contest)
        if isinstance(read, Command):
            return read
        number, *others = self._save(turn, read)
        self.own.add(number, others)
        say(f"{show_marks(read)}  (saved, entry {number})")
        return None

    def _save(self, turn: Turn, read: Read, note: str = "") -> list[int]:
        """Return the entries made. A ballot that is not found has one in each set that drew it."""
        if turn.pull and turn.pull.area:
            pull, marks = turn.pull, {turn.contest.name: read}
            events = record_errand(
                self.file, pull.area, turn.draw, marks, number=pull.number, note=note, by=self.by
            )
            return [event.number for event in events]
        event = recording.record_ballot(
            self.file,
            turn.draw,
            {turn.contest.name: read},
            number=turn.pull.number if turn.pull else None,
            note=note,
            set_name=self.set_name,
            by=self.by,
        )
        return [event.number]

    def _without_ballots(self) -> None:
        """What is left is being entered by tally, or belongs to other boards."""
        ballot_set, current = self._state()
        boards = [self.board] if self.board else current.boards
        left = [
            name
            for name in current.awaited
            if any(current.entered_by(name, board) < current.pile(board) for board in boards)
        ]
        if left:
            to_go = plural(current.to_pull - current.entered[left[0]], "ballot")
            say(f"{ballot_set.contests[left[0]].title}: {to_go} still to enter.")
            typed = ask("Type tally, undo or quit", "tally")
            command = command_called(typed, (Command.TALLY, Command.UNDO, Command.QUIT))
            self._act(command or Command.NOTHING, ballot_set.contests[left[0]])
            return
        _, units = unit_names(ballot_set)
        say(f"Board {self.board} has entered all its {units}. The round waits for the others.")
        if self._accepted("to finish"):
            raise Leave

    def _act(self, command: Command, contest: Contest | None = None) -> None:
        say()
        if command is Command.QUIT:
            raise Leave
        if command is Command.UNDO:
            self.own.undo()
        elif command is Command.ONE_MORE_MARK:
            self.own.add_mark()
        elif command is Command.HELP:
            self.keypads.clear()
        elif command is Command.FILE:
            self._enter_file()
        elif command is Command.TALLY and contest:
            self._enter_tally(contest)

    def _enter_file(self) -> None:
        if typed := ask("The filled-in pull list (Enter to go back)"):
            set_name = None if self.area else self.set_name
            entered = pull_lists.record_file(
                self.file, path_of(typed), set_name=set_name, area=self.area, by=self.by
            )
            self.own.forget()  # Or undo would reach back past the file.
            say(f"Saved {units_of(entered.ballot_set, entered.ballots)}.")

    def _has_boards(self) -> bool:
        return len(self._state()[1].piles or ()) > 1

    def _enter_tally(self, contest: Contest) -> None:
        board = self.board
        if board is None and self._has_boards():
            board = ask_whole("Which board")
        given, again = ask_tally(contest), False
        while given:
            if self._state()[1].seed != self.seed:
                raise StalePullList("The seed was corrected, so that tally was not saved.")
            try:
                event = recording.record_tally(
                    self.file,
                    given,
                    contest=contest.name,
                    board=board,
                    again=again,
                    area=self.area,
                    set_name=self.set_name,
                    by=self.by,
                )
            except AuditError as error:
                if Use(Field.AGAIN) not in error.cure.parts:
                    raise
                if not (again := agree(f"{error.cause} Are these other ballots?")):
                    return
            else:
                self.own.add(event.number)
                say(f"Saved, entry {event.number}. {describe(event)}")
                return

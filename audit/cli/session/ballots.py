"""Entering a round at the prompt, one key for each ballot. No risk is shown here."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from audit.cli.common import say
from audit.cli.session.terminal import (
    BACKSPACE,
    ENTER,
    Leave,
    ask,
    path_of,
    read_key_or_words,
    tell,
)
from audit.contests import marks as outcomes
from audit.contests.contest import WRITE_IN, Contest
from audit.contests.marks import Marks, is_overvote, show_marks, tidy_marks
from audit.contests.words import parse_marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull, place_of
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.names import fold, listed
from audit.readers.amounts import parse_counts, parse_whole
from audit.wording.history import describe
from audit.workflow import correcting, pull_lists, recording
from audit.workflow.audit_file import AuditFile

# No letter acts by itself, or typing a name would enter a ballot for each of its letters.
_OUTCOME_KEYS = {
    "0": outcomes.BLANK,
    "*": outcomes.OVERVOTE,
    "+": WRITE_IN,
    "-": outcomes.ABSENT,
    "/": outcomes.MISSING,
    ".": outcomes.UNDECIDED,
}
_ACTIONS = ("undo", "tally", "file", "help", "quit")


def _keys(contest: Contest) -> dict[str, str]:
    return dict(zip("123456789", contest.names, strict=False)) | _OUTCOME_KEYS


def _say_keys(contest: Contest) -> None:
    say()
    say(contest.name, bold=True)
    for key, candidate in zip_longest("123456789"[: len(contest.names)], contest.candidates):
        say(f"  {key or ' '}  {candidate.name}{candidate.party and f' ({candidate.party})'}")
    say("  " + "   ".join(f"{key} {meaning}" for key, meaning in _OUTCOME_KEYS.items()))
    if contest.votes_allowed > 1:
        say("  Press the key of every mark on the ballot, then Enter.")
    say("  Backspace undoes the last entry. You can also type, and end with Enter:")
    say(f"  names joined by +, or {listed(_ACTIONS, 'or')}.")


def _action(contest: Contest, typed: str) -> str | None:
    if typed in BACKSPACE:
        return "undo"
    if fold(typed) in map(fold, contest.names):
        return None
    return next((word for word in _ACTIONS if typed.lower() in (word, word[0])), None)


def _read(contest: Contest, prompt: str) -> Marks | str:
    """Return a ballot's marks, or an action."""
    keys, marks = _keys(contest), list[str]()
    while True:
        typed, prompt = read_key_or_words(prompt, [*keys, *BACKSPACE]), ""
        if action := _action(contest, typed):
            return "again" if marks else action
        if typed in keys:
            marks.append(keys[typed])
            prompt = f"{keys[typed]} + "
            several = contest.votes_allowed > 1 and keys[typed] in (*contest.names, WRITE_IN)
            if not (several and sys.stdin.isatty()):
                return tidy_marks(contest, marks)
        elif typed == ENTER:
            return tidy_marks(contest, marks) if marks else "again"
        elif all(key in keys for key in typed.split()):  # Several marks, from a pipe.
            return tidy_marks(contest, (keys[key] for key in typed.split()))
        else:
            return tidy_marks(contest, [*marks, *parse_marks(contest, typed)])


@dataclass
class Desk:
    file: AuditFile
    set_name: str
    board: int | None
    by: str | None
    shown: set[str] = field(default_factory=set)  # Contests whose keys are on the screen.

    def _state(self) -> tuple[BallotSet, Round]:
        ballot_set = self.file.current().find_set(self.set_name)
        return ballot_set, ballot_set.rounds[-1]

    def _waiting(self) -> Iterator[tuple[int, Pull | None, str]]:
        """Yield each reading still to enter, for as long as it is."""
        with self.file.reading() as view:
            ballot_set = view.audit.find_set(self.set_name)
            number = len(ballot_set.rounds)
            pulls = view.pulls(ballot_set, ballot_set.rounds[-1])
        current = ballot_set.rounds[-1]
        for draw in pulls or current.draws:
            board = pulls[draw].board if pulls else 1
            if not board or self.board not in (None, board) or (current.piles and not pulls):
                continue
            for name in current.awaited:
                while current.number == number and not (
                    current.closed
                    or name in current.ballots.get(draw, ())
                    or current.tallied(name, board)
                ):
                    yield draw, pulls.get(draw), name
                    current = self._state()[1]

    def run(self) -> None:
        """Take entries until the round closes."""
        self.shown.clear()
        while not self._state()[1].closed:
            if not self._enter_ballots():
                self._without_ballots()
        say("That completes the round.")

    def _enter_ballots(self) -> bool:
        asked = False
        for draw, pull, name in self._waiting():
            ballot_set, current = self._state()
            contest, asked = ballot_set.contests[name], True
            if name not in self.shown:
                _say_keys(contest)
                self.shown.add(name)
            place = f"{place_of(pull)} (draw {draw})" if pull else "the next ballot"
            which = f", {name}" if len(current.awaited) > 1 else ""
            try:
                read = _read(
                    contest, f"{current.recorded + 1:,}/{current.size:,}  {place}{which}: "
                )
                if not isinstance(read, str):
                    self._save(draw, contest, read)
                elif read == "again":
                    say()
                elif read == "help":
                    self.shown.remove(name)
                else:
                    self._act(read, name)
                    return True
            except AuditError as error:
                say()
                tell(error)
        return asked

    def _save(self, draw: int, contest: Contest, marks: Marks) -> None:
        note = ask("\nWhat could the board not agree on") if marks == (outcomes.UNDECIDED,) else ""
        event = recording.record_ballot(
            self.file, draw, {contest.name: marks}, note=note, set_name=self.set_name, by=self.by
        )
        over = ", an overvote" if len(marks) > 1 and is_overvote(contest, marks) else ""
        say(f"{show_marks(marks)}{over}  (saved, entry {event.number})")

    def _without_ballots(self) -> None:
        """What is left is being entered by tally, or belongs to other boards."""
        ballot_set, current = self._state()
        boards = [self.board] if self.board else current.boards
        left = [
            name
            for name in current.awaited
            if any(current.entered_by(name, board) < current.pile(board) for board in boards)
        ]
        if not left:
            say(f"Board {self.board} has entered all its ballots. The round waits for the others.")
            raise Leave
        say(
            f"{left[0]}: {current.to_pull - current.entered[left[0]]:,} ballots are still to enter."
        )
        try:
            typed = ask("Type tally, undo or quit", "tally")
            self._act(_action(ballot_set.contests[left[0]], typed) or "", left[0])
        except AuditError as error:
            tell(error)

    def _act(self, action: str, contest: str) -> None:
        say()
        if action == "quit":
            raise Leave
        if action == "undo":
            undone = correcting.undo(self.file, self.set_name, self.board, by=self.by)
            say(f"Undone: {describe(undone)}")
        elif action == "file" and (typed := ask("The filled-in pull list (Enter to go back)")):
            entered = pull_lists.record_file(
                self.file, path_of(typed), set_name=self.set_name, by=self.by
            )
            say(f"Saved {entered.ballots:,} ballots.")
        elif action == "tally":
            self._tally(contest)

    def _tally(self, name: str) -> None:
        ballot_set, current = self._state()
        contest, board = ballot_set.contests[name], self.board
        if current.piles and board is None:
            board = parse_whole(ask("Which board"), "Board")
        say(f"{name}: count ballots, not votes. Put quotes round a name with spaces.")
        example = shlex.join([f"{contest.names[0]}=12", f"{contest.names[-1]}=9", "blank=1"])
        try:
            typed = shlex.split(ask(f"The tally, as in {example} (Enter to go back)"))
        except ValueError as error:
            raise AuditError("A quote is not closed. Type the tally again.") from error
        if typed:
            event = recording.record_tally(
                self.file,
                parse_counts([word for word in typed if word != "--again"]),
                contest=name,
                board=board,
                again="--again" in typed,
                set_name=self.set_name,
                by=self.by,
            )
            say(f"Saved, entry {event.number}. {describe(event)}")

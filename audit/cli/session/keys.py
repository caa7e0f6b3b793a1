"""The keys and words with which one contest on one ballot is entered."""

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from audit.cli.common import say, say_once
from audit.cli.session.terminal import BACKSPACE, ENTER, read_key_or_words, unquoted
from audit.contests import marks as outcomes
from audit.contests.contest import WRITE_IN, Contest
from audit.contests.marks import NEXT, Marks, marks_from, tidy_marks
from audit.contests.words import means_anything, parse_marks, spelling
from audit.errors import AuditError
from audit.names import listed

JOIN = "+"
_OUTCOME_KEYS = {
    "0": outcomes.BLANK,
    "*": outcomes.OVERVOTE,
    "#": WRITE_IN,
    "-": outcomes.ABSENT,
    "/": outcomes.MISSING,
    ".": outcomes.UNDECIDED,
}
_MEANINGS = {
    outcomes.BLANK: "no mark in this contest",
    outcomes.OVERVOTE: "more marks than are allowed",
    WRITE_IN: "a valid vote for someone who is not listed",
    outcomes.ABSENT: "the contest is not on this ballot",
    outcomes.MISSING: "you could not find the ballot",
    outcomes.UNDECIDED: "you cannot agree on what it shows",
}
_BETWEEN_KEYS = re.compile(r"\s*\+\s*|\s+")
_ONLY_NUMBERS = re.compile(r"[\d\s,]+")
_JOINERS = tuple(" ,;&/")  # What people put between two marks, in place of +.


class RunOn(AuditError):
    """The digit that saved a ballot was only the start of what was meant for that ballot."""

    def __init__(self) -> None:
        super().__init__("Only + joins two marks, with no spaces, as in 1+2.")


def runs_on(typed: str) -> bool:
    return len(typed) > 1 and typed.startswith(_JOINERS) and sys.stdin.isatty()


class Command(Enum):
    """Something to do in place of entering a ballot. The value is its word."""

    UNDO = "undo"
    TALLY = "tally"
    FILE = "file"
    HELP = "help"
    QUIT = "quit"
    ONE_MORE_MARK = JOIN  # On the ballot that was just saved.
    NOTHING = ""


_COMMAND_MEANINGS = {
    Command.TALLY: "to enter how many ballots each choice has, for a whole stack at once",
    Command.FILE: "to enter a pull list that is already filled in",
}


def command_called(typed: str, among: Collection[Command]) -> Command | None:
    """Return the command with this word or first letter, with or without a colon before it."""
    word = typed.lower().removeprefix(":")
    return next((each for each in among if word in (each.value, each.value[0])), None)


@dataclass(frozen=True)
class Keypad:
    contest: Contest
    commands: tuple[Command, ...]
    at_once: bool = True  # Whether a digit may enter a ballot without Enter.

    @cached_property
    def keys(self) -> dict[str, str]:
        """The mark that each key makes. No key is also a word for a candidate."""
        contest = self.contest
        numbers = {str(n): each.name for n, each in enumerate(contest.in_order, 1)}
        if any(means_anything(contest, key) for key in numbers):
            numbers = {}
        free = {k: mark for k, mark in _OUTCOME_KEYS.items() if not means_anything(contest, k)}
        return numbers | free

    @cached_property
    def instant(self) -> list[str]:
        """The keys that need no Enter. None may be the start of anything else that is typed.

        So only digits act at once. Otherwise a name would enter a ballot for each of its letters,
        and 1/2 would enter three.
        """
        digits = [key for key in self.keys if key.isdigit()]
        words = (
            word.strip()
            for each in self.contest.candidates
            for word in (each.name, each.name.split()[-1], each.party, *each.aliases)
        )
        starts_more = any(word[:1].isdigit() for word in words) or "10" in digits
        several = self.contest.votes_allowed > 1 or self.contest.rule.ranked
        if starts_more or several or not self.at_once:
            return []
        return digits

    def say_keys(self) -> None:
        contest, key_of = self.contest, {mark: key for key, mark in self.keys.items()}
        say()
        say(contest.title, bold=True)
        for each in contest.in_order:
            party = f" ({each.party})" if each.party else ""
            say(f"  {key_of.get(each.name, ''):>2}  {each.name}{party}")
        for mark, meaning in _MEANINGS.items():
            say(f"  {key_of.get(mark, ''):>2}  {spelling(contest, (mark,))} ({meaning})")
        if contest.rule.ranked:
            say("  Give the first choice, then >, then the second, and so on, as in 2>1>3.")
            say("  Enter just what is on the paper. For a skipped rank, type as in 2>>3.")
            say("  For two marks in one rank, type as in 2>1+3.")
        if self.instant:
            say("  A number saves the ballot at once. End anything else with Enter.")
        else:
            say("  End each ballot with Enter.")
        joining = "" if contest.rule.ranked else " Join the marks on one ballot with +."
        say(f"  You can also type a name.{joining}")
        words = listed(map(self._spelling, self.commands), "or")
        undo = " Backspace undoes your last entry." if Command.UNDO in self.commands else ""
        say(f"  In place of a ballot, type {words}.{undo}")
        for command, meaning in _COMMAND_MEANINGS.items():
            if command in self.commands:
                say_once(f"  Type {self._spelling(command)} {meaning}.")

    def _spelling(self, command: Command) -> str:
        word = command.value
        taken = means_anything(self.contest, word) or means_anything(self.contest, word[0])
        return f":{word}" if taken else word

    def _command(self, typed: str) -> Command | None:
        command = command_called(typed, self.commands)
        if command and means_anything(self.contest, typed):
            (name,) = parse_marks(self.contest, typed)
            raise AuditError(
                f'"{typed}" could be a vote for {name}, or mean {command.value}.',
                f'For the vote, type "{name}" with the quotes. Otherwise type :{command.value}.',
            )
        return command

    def marks_in(self, typed: str) -> Marks:
        """Read one ballot from a line of keys or of names."""
        contest, keys = self.contest, self.keys
        if means_anything(contest, typed):
            return parse_marks(contest, typed)
        if unquoted(typed) != typed:
            return parse_marks(contest, unquoted(typed))
        if contest.rule.ranked:
            ranks = [self._rank(rank.strip()) for rank in typed.split(NEXT)]
            return tidy_marks(contest, marks_from(ranks))
        pressed = _BETWEEN_KEYS.split(typed)
        if contest.votes_allowed > 1 and "10" not in keys and typed.isdigit():
            pressed = list(typed)
        if all(key in keys for key in pressed):
            return tidy_marks(contest, (keys[key] for key in pressed))
        if typed.startswith(JOIN) or typed.endswith(JOIN):
            raise AuditError("+ joins two marks, and one is missing.", "Type the ballot again.")
        return parse_marks(contest, typed)

    def _rank(self, typed: str) -> Marks:
        """Only + joins marks in a rank. A space could as well be meant to part two ranks."""
        pressed = [key.strip() for key in typed.split(JOIN)]
        if not typed:
            return ()
        if all(key in self.keys for key in pressed):
            return tuple(self.keys[key] for key in pressed)
        if _ONLY_NUMBERS.fullmatch(typed) and not means_anything(self.contest, typed):
            raise AuditError(
                f'"{typed}" is not one candidate\'s number.',
                "Put > between the ranks, as in 2>1, and + between two marks in one rank.",
            )
        return parse_marks(self.contest, typed)

    def read(self, prompt: str) -> Marks | Command:
        at_once = [*self.instant, JOIN] if self.instant and sys.stdin.isatty() else []
        typed = read_key_or_words(prompt, [*at_once, *BACKSPACE])
        if typed in BACKSPACE:
            return Command.UNDO
        if typed == ENTER:
            return Command.NOTHING
        if typed == JOIN and at_once:
            return Command.ONE_MORE_MARK
        if self.instant and runs_on(typed):
            raise RunOn
        return self._command(typed.strip()) or self.marks_in(typed.strip())

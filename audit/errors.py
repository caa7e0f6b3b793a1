"""Refusals: bad input, told apart from faults in the program."""

from collections.abc import Sequence
from typing import NamedTuple

from audit.advice import Advice, Part, Use, joined


class AuditError(Exception):
    """A request was refused and nothing changed.

    The cause is plain text. The cure follows it, and may name fields and actions:

        AuditError("Draw 5 is already entered.", "To change it, use ", Action.CORRECT(7), ".")
    """

    def __init__(self, cause: str, *cure: Part | Advice) -> None:
        self.cause, self.cure = cause, Advice(*cure)
        self.message = Advice(cause, " ", self.cure) if cure else Advice(cause)
        super().__init__(str(self.message))

    def at(self, place: str) -> "AuditError":
        """Return the same refusal, with where it arose: a file and row, or a contest."""
        return AuditError(f"{place}: {self.cause}", *self.cure.parts)


class Mismatch(AuditError):
    """The record is not what its own chain, rules or figures say that it should be."""


class Unavailable(AuditError):
    """The store failed. Unless the message says otherwise, what was being saved may be saved."""


class Answer(NamedTuple):
    label: str  # What choosing it says, such as "It is a primary".
    given: Use  # The field to fill in, with its value.


class Question(AuditError):
    """Going on would take a guess. The prompt and the browser ask, and offer these answers."""

    def __init__(self, cause: str, answers: Sequence[Answer], *, several: bool = False) -> None:
        choose = "Choose one or more." if several else "Choose one."
        ways = [
            Advice(each.label.removesuffix("."), ": give ", each.given, ".") for each in answers
        ]
        super().__init__(cause, joined([choose, *ways]))
        self.in_lines = joined([f"{cause} {choose}", *ways], "\n  - ")
        self.answers, self.several = tuple(answers), several

    def at(self, place: str) -> "Question":
        return Question(f"{place}: {self.cause}", self.answers, several=self.several)

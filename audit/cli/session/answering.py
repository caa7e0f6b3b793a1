"""Putting set-up's questions, and the cures of its refusals, to the official."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from audit.advice import Field, Use
from audit.cli.common import say
from audit.cli.session.terminal import ask, ask_until, tell
from audit.errors import AuditError, Question
from audit.workflow.setting_up import Request, answered
from audit.workflow.setting_up.options import FLAGS

T = TypeVar("T")

# The cures that no other question of the interview covers, each as the official would say it.
_CURES = {
    Field.CARDS_PER_BALLOT: "The cards in every ballot",
    Field.CARDS_CAST: "The cards cast",
    Field.WIDER_MANIFEST: "The manifest also holds ballots without the contest",
    Field.VERIFIED: "The valid and rejected papers agree with the verification total",
    Field.MATCH: "A name in the records and the same in the results, as in THEIRS=OURS",
    Field.TREAT: "What a label counts, as in Blank=candidate",
    Field.COLUMN: "What a column holds, as in votes=Total",
    Field.VOTES_ALLOWED: "The votes allowed on a ballot",
}


def choose(labels: Sequence[str], *, several: bool = False) -> list[int]:
    """Return the places of the labels that the official picks."""
    numbers = [str(number) for number in range(1, len(labels) + 1)]
    for number, label in zip(numbers, labels, strict=True):
        say(f"  {number}  {label}")
    while True:
        typed = ask("Their numbers" if several else "Its number").replace(",", " ").split()
        if typed and set(typed) <= set(numbers) and (several or len(typed) == 1):
            return [numbers.index(each) for each in dict.fromkeys(typed)]
        say(f"Give a number from 1 to {len(labels)}, or q to leave.")


def given(request: Request, field: Field, question: str, default: str = "") -> Request:
    """Ask for one option until it can be read. No answer leaves the request as it is."""

    def use(typed: str) -> Request:
        return answered(request, field(typed)) if typed else request

    return ask_until(question, use, default)


def _asked(request: Request, question: Question) -> Request:
    say(question.cause)
    picked = choose([each.label for each in question.answers], several=question.several)
    return answered(request, *(question.answers[place].given for place in picked))


def settled(request: Request, step: Callable[[Request], T]) -> tuple[Request, T]:
    """Take a step, asking whatever it needs. Return the answered request, and the result."""
    while True:
        try:
            return request, step(request)
        except Question as question:
            request = _asked(request, question)


def cured(request: Request, error: AuditError) -> Request | None:
    """Ask a question, or offer the options that a refusal names. Return None if none is taken."""
    if isinstance(error, Question):
        return _asked(request, error)
    tell(error)
    named = [part.what for part in error.cure.parts if isinstance(part, Use)]
    fields = [field for field in _CURES if field in named]
    if not fields:
        return None
    say("What would you like to give?")
    (place,) = choose([*map(_CURES.__getitem__, fields), "Other answers to the first questions"])
    if place == len(fields):
        return None
    field = fields[place]
    return answered(request, Use(field)) if field in FLAGS else given(request, field, _CURES[field])

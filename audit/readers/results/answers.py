"""What the official has said about the results, where the files alone leave a doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from audit.advice import Field
from audit.errors import AuditError
from audit.names import fold, listed, pick
from audit.readers.results.labels import TREATMENTS

Value = TypeVar("Value")
EVERY_CONTEST = ""
# Labels that are in no file, but can be given a meaning as if they were.
PARTY_LINES = "party lines"  # One name under several parties.
REPEATED_PLACES = "repeated places"  # Two precincts of one name.
EMPTY_COUNTS = "empty counts"

Pairs = tuple[tuple[str, str], ...]
ByContest = tuple[tuple[str, int], ...]  # The contest as it was typed, or EVERY_CONTEST.


@dataclass(frozen=True, kw_only=True)
class Answers:
    """Plain values, so that they can be logged, and the files read again in the same way."""

    columns: Pairs = ()  # Roles and headers.
    treat: Pairs = ()  # Labels and TREATMENTS.
    primary: bool | None = None
    seats: ByContest = ()
    votes_allowed: ByContest = ()
    has_rankings: bool = False  # Whether any contest is said to be ranked.
    needing_half: tuple[str, ...] = ()  # The contests whose winner is said to need over half.

    def treatments(self) -> dict[str, str]:
        return {fold(label): treatment for label, treatment in self.treat}

    def meaning(self, label: str) -> str | None:
        return self.treatments().get(fold(label))

    def passes_over(self, label: str) -> bool:
        """Whether the official has said that a sign, such as "ranking in Mayor", means nothing."""
        return self.meaning(label) == "ignore"


def given_for(
    given: Sequence[tuple[str, Value]], name: str, aliases: Sequence[str] = ()
) -> Value | None:
    """Return what was given for a contest by its name, by an alias, or for every contest."""
    values = {fold(contest): value for contest, value in given}
    keys = map(fold, (name, *aliases, EVERY_CONTEST))
    return next((values[key] for key in keys if key in values), None)


def parse_treat(texts: Sequence[str]) -> Pairs:
    """Read texts of the form LABEL=MEANING."""
    meanings: dict[str, tuple[str, str]] = {}
    for text in texts:
        label, _, typed = (part.strip() for part in text.rpartition("="))
        if not label:
            raise AuditError(
                f'"{text}" needs a label and what it counts: {listed(TREATMENTS, "or")}.',
                "For example, give ",
                Field.TREAT("Blank=candidate"),
                ".",
            )
        meaning = pick(typed, dict.fromkeys(TREATMENTS, ()), "meaning")
        if meanings.setdefault(fold(label), (label, meaning))[1] != meaning:
            raise AuditError(f'"{label}" is given two meanings.', "Keep one of them.")
    return tuple(meanings.values())

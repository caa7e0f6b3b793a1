"""What the official has said about the results, where the files alone leave a doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from audit.advice import Field
from audit.errors import AuditError
from audit.names import fold, listed, pick
from audit.readers.results.labels import TREATMENTS

EVERY_CONTEST = ""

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

    def treatments(self) -> dict[str, str]:
        return {fold(label): treatment for label, treatment in self.treat}

    def as_data(self) -> dict[str, Any]:
        """Return the answers as JSON holds them."""
        lists = {
            name: [list(pair) for pair in pairs]
            for name, pairs in asdict(self).items()
            if name != "primary"
        }
        return {**lists, "primary": self.primary}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Answers":
        pairs: dict[str, Any] = {
            name: tuple(map(tuple, lists)) for name, lists in data.items() if name != "primary"
        }
        return cls(**pairs, primary=data["primary"])


def number_for(given: ByContest, name: str, aliases: Sequence[str]) -> int | None:
    """Return the number given for a contest by its name, by an alias, or for every contest."""
    numbers = {fold(contest): number for contest, number in given}
    keys = map(fold, (name, *aliases, EVERY_CONTEST))
    return next((numbers[key] for key in keys if key in numbers), None)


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

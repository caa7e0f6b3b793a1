"""A contest while it is being read: what each card says, and afterwards what that means."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from audit import limits
from audit.contests.contest import WRITE_IN
from audit.contests.marks import ABSENT, BLANK, NEXT, OUTCOMES, OVERVOTE, Marks, marks_from
from audit.errors import AuditError
from audit.readers.records.result import (
    TYPED,
    Codes,
    RecordedChoice,
    RecordedContest,
    distinct_marks,
)

REDACTED: Marks = ()  # The card's votes have been hidden.
REDACTION = re.compile(r"\*+|x+|\W*redacted.*", re.I)

_WRITE_IN_LINE = re.compile(
    r"((un(resolved|qualified|certified|declared)) )?write[- _]?ins?[ (#:]*\d*\)?|UWI", re.I
)
_MOST_READINGS = 500_000  # A column of remarks or times would otherwise fill the memory.
_AGAIN = "Export the records again, or audit the other contests."


@dataclass(kw_only=True, eq=False)
class ContestSoFar:
    name: str
    label: str  # Tells it from another contest of the same name.
    # Turns what a card says, in the vendor's own terms, into marks. It may refuse.
    meaning: Callable[["ContestSoFar", Any], Marks]
    # As the export lists them, with WRITE_IN as the name of each write-in line.
    choices: list[RecordedChoice] = field(default_factory=list)
    votes_allowed: int | None = None
    columns: list[int] = field(default_factory=list)  # In a CSV file.
    ranks: list[int] = field(default_factory=list)  # For each column of a ranked contest.
    ranked: bool = False  # Then `votes_allowed` is the number of seats, as exports give it.
    winner: str = ""
    problem: str = ""
    summed: Counter[str] = field(default_factory=Counter)
    # Each thing that a card says, with its code and the first card to say it. Code 0 is absent.
    said: dict[Any, tuple[int, int]] = field(default_factory=dict)
    _codes: Codes = field(default_factory=lambda: np.zeros(0, np.uint8))  # By card, with room over.

    def code(self, says: Hashable, card: int) -> int:
        return self.said.setdefault(says, (len(self.said) + 1, card))[0]

    def add(self, first_card: int, codes: Codes) -> None:
        if len(self.said) > _MOST_READINGS:
            self.spoil(f"{self.name} is marked in more than {_MOST_READINGS:,} different ways.")
        end, wide_enough = first_card + len(codes), np.min_scalar_type(len(self.said))
        if end > len(self._codes) or wide_enough != self._codes.dtype:
            earlier = self._codes[:first_card]
            self._codes = np.zeros(end + end // 4, wide_enough)
            self._codes[: len(earlier)] = earlier
        self._codes[first_card:end] = codes

    def spoil(self, problem: str) -> None:
        self.problem = self.problem or problem

    def marks_for(self, names: Iterable[str]) -> Marks:
        """Return the marks of a card that has a vote for each of these names."""
        marks = tuple(sorted(names))
        if self.votes_allowed is not None and len(marks) > self.votes_allowed:
            return (OVERVOTE,)
        if twice := _repeated(marks):
            raise AuditError(f'"{twice}" has more than one vote on one card.')
        return marks or (BLANK,)

    def finish(self, file: str, cards: int, where: Callable[[int], str]) -> RecordedContest:
        self._check_choices(file)
        meanings = [(ABSENT,)] if self.problem else self._meanings(where)
        marks, recode = distinct_marks(meanings)
        codes = np.zeros(cards, recode.dtype)
        read, self._codes = self._codes[:cards], np.zeros(0, np.uint8)
        if not self.problem:
            codes[: len(read)] = recode[read]
        typed = [
            (marks, card)
            for marks, (_, card) in zip(meanings[1:], self.said.values(), strict=False)
            if marks[:1] == (TYPED,)
        ]
        return RecordedContest(
            name=self.name,
            choices=tuple(dict.fromkeys(c for c in self.choices if c.name != WRITE_IN)),
            votes_allowed=1 if self.ranked else self.votes_allowed,
            marks=marks,
            codes=codes,
            summed=dict(+self.summed),
            problem=self.problem,
            ranked=self.ranked,
            seats=self.votes_allowed if self.ranked else None,
            winner=self.winner,
            typed_at={
                marks: where(card) for marks, card in sorted(typed, key=lambda pair: pair[1])
            },
        )

    def _check_choices(self, file: str) -> None:
        # An oval for each rank lists a candidate once in each of them.
        ranks = self.ranks if len(self.ranks) == len(self.choices) else [1] * len(self.choices)
        listed = list(zip((choice.name for choice in self.choices), ranks, strict=True))
        names = {name for name, _ in listed} - {WRITE_IN}
        repeats = (name for (name, _), times in Counter(listed).items() if times > 1)
        if twice := next((name for name in repeats if name != WRITE_IN), ""):
            self.spoil(f'{file}: {self.name} has two choices called "{twice}". {_AGAIN}')
        elif unusable := {"", NEXT, *OUTCOMES}.intersection(names):
            self.spoil(f'{file}: {self.name} has a choice called "{min(unusable)}". {_AGAIN}')
        elif len(names) > limits.CANDIDATES.most:
            self.spoil(f"{file}: {self.name} is past the limit of {limits.CANDIDATES.words}.")

    def _meanings(self, where: Callable[[int], str]) -> list[Marks]:
        meanings: list[Marks] = [(ABSENT,)]
        refusals = []
        for says, (_, card) in self.said.items():
            try:
                meanings.append(self.meaning(self, says))
            except AuditError as error:
                refusals.append((card, error.cause, str(error.cure) or _AGAIN))
        if refusals:
            card, cause, cure = min(refusals)
            self.spoil(f"{where(card)}, {self.name}: {cause} {cure}")
            return [(ABSENT,)]
        return meanings


def ranked_marks(marked: Iterable[tuple[int, str]]) -> Marks:
    """Return a ranked card's marks as they are, given each one's rank and name."""
    ranks: list[list[str]] = []
    for rank, name in marked:
        if not 1 <= rank <= limits.CANDIDATES.most:
            raise AuditError(f'"{name}" has the rank {rank}, which no ballot has.')
        ranks += ([] for _ in range(rank - len(ranks)))
        if name == WRITE_IN or name not in ranks[rank - 1]:
            ranks[rank - 1].append(name)
    return marks_from(ranks) or (BLANK,)


def choice_name(name: str) -> str:
    """Return a choice's name, or WRITE_IN for any vendor's spelling of the write-in line."""
    return WRITE_IN if _WRITE_IN_LINE.fullmatch(name) else name


def _repeated(names: Sequence[str]) -> str:
    return next((n for n, times in Counter(names).items() if times > 1 and n != WRITE_IN), "")

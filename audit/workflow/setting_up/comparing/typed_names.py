"""The candidates in a plain CSV's cells, when no list of them is at hand."""

import re

from audit.advice import Field
from audit.contests.marks import Marks
from audit.contests.words import outcome_called
from audit.errors import AuditError
from audit.names import fold, quoted

_OTHER_JOINERS = re.compile("[,;=/|]")


class TypedNames:
    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}  # The first one stands.
        self._alone: set[str] = set()  # Those that some cell has by themselves.

    @property
    def names(self) -> list[str]:
        return list(self._spellings.values())

    def marks(self, cell: str) -> Marks:
        words = [" ".join(word.split()) for word in cell.split("+")]
        marks = [outcome_called(w) or self._spellings.setdefault(fold(w), w) for w in words]
        if len(marks) == 1:
            self._alone.update(marks)
        return tuple(sorted(marks))

    def doubt(self, contest: str, *, one_vote: bool) -> AuditError | None:
        """Refuse what may be one name cut in two, or two names run together."""
        if one_vote and (halves := [name for name in self.names if name not in self._alone]):
            return AuditError(
                f"{contest}: the records have {quoted(halves[:3])} only beside a +, which joins "
                "two marks. It may be part of a name.",
                "Give the candidates too, with ",
                Field.RESULTS,
                ".",
            )
        if joined := self._run_together():
            return AuditError(
                f'{contest}: "{joined}" may be one candidate, or several.',
                "In the records, put > between ranks and + between marks. If it is one name, give "
                "the candidates too, with ",
                Field.RESULTS,
                ".",
            )
        return None

    def _run_together(self) -> str | None:
        """Find a name that holds another, or that is another's parts in a new order."""
        seen = set()
        for name in self.names:
            parts = frozenset(fold(part.strip()) for part in _OTHER_JOINERS.split(name))
            if len(parts) > 1 and (parts in seen or not parts.isdisjoint(self._spellings)):
                return name
            seen.add(parts)
        return None

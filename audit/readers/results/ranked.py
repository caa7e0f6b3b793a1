"""Signs of a ranked count, whose totals must never be audited as most votes."""

import re

from audit.advice import Field, Part
from audit.errors import AuditError
from audit.readers.tables.columns import words

_SAYS_RANKED = re.compile(
    r"\b(ranked (choice|vot\w+)|rcv|irv|stv|instant runoff|single transferable"
    r"|(first|1st) pref\w*|distribution of pref\w*|candidate preferred)\b"
)


def says_ranked(title: str) -> bool:
    return bool(_SAYS_RANKED.search(words(title)))


class NotMostVotes(AuditError):
    """The totals do not name the winner. They will do only beside the rankings."""

    def at(self, place: str) -> AuditError:
        return NotMostVotes(super().at(place).cause, *self.cure.parts)


def ranked_count(sign: str, *way_out: Part) -> NotMostVotes:
    return NotMostVotes(
        f"{sign} shows a ranked count, where the most votes in one round need not win.",
        "Give the ranking on every ballot with ",
        Field.RECORDS,
        ", and the place's rules with ",
        Field.RANKED,
        ".",
        *way_out,
    )

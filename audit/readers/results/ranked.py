"""Signs of a ranked count, whose totals must never be audited as most votes."""

import re

from audit.advice import Part
from audit.errors import AuditError
from audit.readers.tables.columns import words

_SAYS_RANKED = re.compile(
    r"\b(ranked (choice|vot\w+)|rcv|irv|stv|instant runoff|single transferable"
    r"|(first|1st) pref\w*|distribution of pref\w*|candidate preferred)\b"
)


def says_ranked(title: str) -> bool:
    return bool(_SAYS_RANKED.search(words(title)))


def ranked_count(sign: str, *way_out: Part) -> AuditError:
    return AuditError(
        f"{sign} shows a ranked count, where the most votes in one round need not win.",
        "An audit of it needs the ranking on every ballot, and ranked ballots cannot be audited "
        "yet. Count that contest by hand.",
        *way_out,
    )

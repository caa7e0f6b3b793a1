"""The words that show a ranked count, and the refusal to audit its totals as most votes."""

import re

from audit.advice import Advice, Field
from audit.errors import AuditError
from audit.readers.tables import Table
from audit.readers.tables.columns import words

ANY_RANKING = "ranking in the results"  # To pass over the words, in every contest.
_FIRST_PREFERENCES = r"(first|1st) (pref\w*|choices?)"
_SAYS_RANKED = re.compile(
    r"\b(ranked (choice|vot\w+)|rcv|irv|stv|instant runoff|single transferable"
    rf"|{_FIRST_PREFERENCES}|distribution of pref\w*|(candidate|party) preferred"
    r"|(second|2nd|third|3rd) choices?|rank (up to|in order)|order of preference|preferential"
    r"|house (tcp|tpp|dop))\b"
)


def says_ranked(title: str) -> str:
    """Return the words of a title that speak of a ranked count, if any do."""
    match = _SAYS_RANKED.search(words(title))
    return match[0] if match else ""


def says_first_preferences(title: str) -> bool:
    return bool(re.search(_FIRST_PREFERENCES, words(title)))


def titles_of(table: Table) -> list[str]:
    return [*table.text_outside, table.source_name]


class NotMostVotes(AuditError):
    """The totals do not name the winner. They will do only beside the rankings."""

    def at(self, place: str) -> AuditError:
        return NotMostVotes(super().at(place).cause, *self.cure.parts)


def ranked_count(sign: str, *ways_out: Advice) -> NotMostVotes:
    cause = f"{sign} shows a ranked count, where the most votes in one round need not win."
    return needs_rankings(cause, *ways_out)


def ranked_title(sign: str, label: str, *ways_out: Advice) -> NotMostVotes:
    return ranked_count(f'"{sign}", in a name or a title,', *ways_out, if_not_ranked(label))


def if_not_ranked(label: str) -> Advice:
    return Advice(" If it is not ranked, give ", Field.TREAT(f"{label}=ignore"), ".")


def needs_rankings(cause: str, *ways_out: Advice) -> NotMostVotes:
    return NotMostVotes(
        cause,
        "Give the ranking on every ballot with ",
        Field.RECORDS,
        ", and the place's rules with ",
        Field.RANKED,
        ".",
        *ways_out,
    )


def ranked_file(sign: str, file: str) -> AuditError:
    """Refuse a file of a ranked count from which not even the first preferences can be read."""
    return ranked_count(sign, Advice(" Leave this file out: the rankings give the result.")).at(
        file
    )

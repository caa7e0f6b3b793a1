"""Telling a candidate from the other things that results list, as rows or as columns."""

import re
from enum import Enum
from functools import lru_cache

from audit.readers.tables.columns import words


class Kind(Enum):
    """What a number counts. The values are how messages speak of them."""

    CANDIDATE = "votes"
    LUMP = "other candidates' votes"
    WRITE_INS = "write-ins"
    WRITE_IN_DETAIL = "write-in votes"
    VALID = "valid votes"
    TOTAL = "total votes"  # May or may not take in the ballots that count for nobody.
    CAST = "votes cast"  # Ballots if it passes the valid votes; else as TOTAL.
    BALLOTS = "ballots cast"
    VERIFIED = "verified ballots"
    TURNOUT = "turnout"
    REJECTED = "rejected ballots"
    REJECTED_DETAIL = "ballots rejected for one reason"
    OVER = "overvotes"
    UNDER = "undervotes"
    BLANK = "blank ballots"
    MAJORITY = "majority"
    SEATS = "seats"
    VOTES_ALLOWED = "votes allowed"
    UNUSED = "unused"


CHOICES = frozenset({Kind.CANDIDATE, Kind.LUMP})

# Only a label made wholly of such words is a figure, so that Mark Blank stays a candidate.
_COMMON = (
    "a all an and answers are as at available ballot be being both box by candidate candidates "
    "contest could count counted de der entitled favor favour for grand identified in is more no "
    "num number of on one or overall paper per person race reported stimmen sub than the to "
    "uncertainty vote voter votos voix suffrages want ward was were which wholly writing "
    "official marked ballots papers cards voters votes cast total totals"
)
_KEYWORDS = {
    Kind.UNUSED: "pct|perc|percent|percentage|share|swing|electorate|electors|registered|quota"
    "|registration|eligible|expected|issued|tendered|unused|in part|precincts|reporting|postal"
    "|mail|absentee|early (votes|voting|ballots)|provisional|election day|in person|inscrits"
    "|polling stations?|wahlberechtigte|cast blank|abstentions?|abstain(ed)?",
    Kind.REJECTED_DETAIL: "official mark|voting for|writing or mark|unmarked",
    Kind.REJECTED: "rejected|invalid|spoilt|spoiled|void|informal|nuls|nulos|ungultige?",
    Kind.OVER: "over ?votes?|over ?voted",
    Kind.UNDER: "under ?votes?|under ?voted",
    Kind.BLANK: "blanks?|blancs|en blanco",
    Kind.VALID: "valid|formal|gultige?|exprimes|validos",
    Kind.VOTES_ALLOWED: "vote for|allowed|max(imum)? votes",
    Kind.SEATS: "seats|vacancies|winners|be elected|sitze|sieges",
    Kind.MAJORITY: "majority",
    Kind.VERIFIED: "verified",
    Kind.BALLOTS: "ballots|papers|cards|voters|times cast|votants|wahler|stimmzettel",
    Kind.TURNOUT: "turn ?out",
    Kind.CAST: "votes cast",
    Kind.TOTAL: "(sub)?totals?|sum|summe|gesamt|insgesamt|totaal|all votes",
}
_FIGURE_WORD = re.compile(rf"\b({'|'.join([*_KEYWORDS.values(), *_COMMON.split()])}|\d+)\b")
_KEYWORD = {kind: re.compile(rf"\b({pattern})\b") for kind, pattern in _KEYWORDS.items()}
_JOINED = (
    "ballots?|papers|cards|votes|voters|cast|total|valid|invalid|rejected|verified|expected"
    "|registered|blank|number|num|of"
)
_RUN_TOGETHER = re.compile(rf"(?:{_JOINED}){{2,5}}")
_WHOLE_LABELS = {
    Kind.UNUSED: r"of which .*|margin( of victory)?",
    Kind.WRITE_INS: r"(total |all )?write ?ins?( votes)?( totals?)?",
    Kind.REJECTED_DETAIL: r"(rejected|invalid) write ?ins?( votes)?",
    Kind.WRITE_IN_DETAIL: r"write ?ins? .+|(un\w+|other|misc\w*|scatter\w+) write ?ins?"
    r"|not assigned|scatter(ed|ing)",
    Kind.LUMP: r"(all |total )?(others?|oth|(other|minor|remaining) (candidates?|parties|votes))"
    r"|sonstige|autres|otros",
}
_TOTAL_PLACE = re.compile(
    r"(?:(.*) )?(?:sub)?totals?(?: (?:votes|for|of|all)\b.*)?|(?:state|county|city) ?wide|overall"
    r"|all(?: (?:precinct|ward|area|district|countie|constituencie|state|vote)s)?"
    r"|sum|summe|gesamt|insgesamt|totaal"
)


@lru_cache(maxsize=65_536)
def kind_of(label: str) -> Kind:
    plain = words(label)
    for kind, pattern in _WHOLE_LABELS.items():
        if re.fullmatch(pattern, plain):
            return kind
    if _RUN_TOGETHER.fullmatch(plain):  # As in VALIDVOTES.
        plain = " ".join(re.findall(_JOINED, plain))
    if _FIGURE_WORD.sub("", plain).strip():
        return Kind.CANDIDATE
    return next((kind for kind, key in _KEYWORD.items() if key.search(plain)), Kind.CANDIDATE)


@lru_cache(maxsize=65_536)
def totalled(place: str) -> str | None:
    """For a place such as "Adams total", what it totals ("" for everything); otherwise None."""
    match = _TOTAL_PLACE.fullmatch(words(place))
    return (match[1] or "") if match else None


def is_answer(label: str) -> bool:
    """Whether this is an answer to a question, and not a person or a party."""
    answers = "yes|no|for|against|remain|leave|approved?|reject(ed)?|ja|nein|oui|non|si"
    return bool(re.fullmatch(rf"({answers})( ({answers}))?", words(label)))


def says_elected(cell: str) -> bool | None:
    """Read a mark of who won, or return None if it is not such a mark."""
    plain = words(cell)
    if cell in ("*", "✓", "✔") or re.fullmatch(
        "y|yes|true|1|x|e|(re )?elected.*|won|winner", plain
    ):
        return True
    if re.fullmatch("|n|no|false|0|not elected|unelected|lost|loser|defeated", plain):
        return False
    return None

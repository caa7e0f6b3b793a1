"""The words that results use for things that are not candidates, as rows or as columns."""

import re
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache

from audit.readers.tables.columns import words


class Kind(Enum):
    """What a number counts. The values are how messages speak of them."""

    CANDIDATE = "votes"
    LUMP = "other candidates' votes"
    WRITE_INS = "write-ins"
    WRITE_IN_DETAIL = "some of the write-ins"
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
    RANKED = "a step of a ranked count"
    ELECTORATE = "people who could vote"
    MODE = "votes cast in one way, such as by post"
    UNUSED = "something that the audit does not need"

    # Enum's own hash is written in Python, and every line of a file is looked up by its kind.
    __hash__ = object.__hash__


CHOICES = frozenset({Kind.CANDIDATE, Kind.LUMP})
WRITTEN_IN = frozenset({Kind.WRITE_INS, Kind.WRITE_IN_DETAIL})
VOTES = CHOICES | WRITTEN_IN
TOTALS = (Kind.VALID, Kind.TOTAL, Kind.CAST)  # The surest first.
NOT_NEEDED = frozenset({Kind.RANKED, Kind.ELECTORATE, Kind.MODE, Kind.UNUSED})

# What an official may say that a label counts. The first kind stands for the others.
TREATMENTS: Mapping[str, tuple[Kind, ...]] = {
    "candidate": (Kind.CANDIDATE,),
    "others": (Kind.LUMP,),
    "write-ins": (Kind.WRITE_INS, Kind.WRITE_IN_DETAIL),
    "blank": (Kind.BLANK, Kind.UNDER),
    "rejected": (Kind.REJECTED, Kind.REJECTED_DETAIL, Kind.OVER),
    "total": (Kind.TOTAL, Kind.VALID, Kind.CAST),
    "ballots": (Kind.BALLOTS, Kind.VERIFIED, Kind.TURNOUT),
    "ignore": (Kind.UNUSED,),
}

# Labels that are known whole. The first that fits gives the kind.
WHOLE_LABELS = {
    Kind.UNUSED: r"of which .*|margin( of victory)?|no candidates?( s)? filed"
    r"|(did ?n[o ]?t|not) vot(e|ed|ing)|non ?vot(ers?|ing)|no shows?|stayed (at )?home|threshold"
    r"|(votes )?(required|needed)( to (pass|win))?",
    Kind.WRITE_INS: r"(total |all )?write ?ins?( votes)?( totals?)?|personal choice",
    Kind.REJECTED_DETAIL: r"(rejected|invalid) write ?ins?( votes)?",
    Kind.WRITE_IN_DETAIL: r"write ?ins? .+|(un\w+|other|misc\w*|scatter\w+) write ?ins?"
    r"|not assigned|scatter(ed|ing)",
    Kind.LUMP: r"(all |total )?(others?|oth|(other|minor|remaining) (candidates?|parties|votes))"
    r"|sonstige|autres|otros",
    Kind.BLANK: r"no votes?|no mark",
    Kind.RANKED: r"(total )?(exhausted|inactive|continuing|non ?transferable)"
    r"( ballots?| votes| papers)?( total| by \w+)?",
}
# Any other label is a figure only if it has a keyword, and every other word is a filler.
# So Mark Blank stays a candidate. The first keyword that is found gives the kind.
KEYWORDS = {
    Kind.UNUSED: "pct|perc|percent|percentage|share|swing|quota|tendered|unused|in part|precincts"
    "|reporting|polling stations?|cast blank|abstentions?|abstain(ed)?",
    Kind.MODE: "postal|mail|absent(ee)?|early (votes|voting|ballots)|provisional|election day"
    "|in person|ordinary votes|pre poll|evm",
    Kind.ELECTORATE: "electorate|electors|registered|registration|eligible|expected|issued"
    "|inscrits|wahlberechtigte",
    Kind.REJECTED_DETAIL: "official mark|voting for|writing or mark|unmarked|multiple votes?"
    "|rejected (no )?mark|identifiable|uncertain",
    Kind.REJECTED: "rejected|invalid|spoilt|spoiled|void|informal|nuls|nulos|ungultige?",
    Kind.OVER: "over ?votes?|over ?voted",
    Kind.UNDER: "under ?votes?|under ?voted",
    Kind.BLANK: "blanks?|blancs|en blanco",
    Kind.VALID: "valid|formal|gultige?|exprimes|validos",
    Kind.VOTES_ALLOWED: "vote for|allowed|max(imum)? votes",
    Kind.SEATS: "seats|vacancies|winners|be elected|magnitude|sitze|sieges",
    Kind.MAJORITY: "majority",
    Kind.VERIFIED: "verified|verification",
    Kind.BALLOTS: "ballots|papers|cards|voters|times cast|votants|wahler|stimmzettel",
    Kind.TURNOUT: "turn ?out",
    Kind.CAST: "votes (cast|polled)",
    Kind.TOTAL: "(sub)?totals?|sum|summe|gesamt|insgesamt|totaal|all votes",
}
FILLERS = (
    "a all an and answers are as at available ballot be being both box by candidate candidates "
    "contest could count counted de der entitled favor favour for grand identified in is more no "
    "num number of on one or overall paper per person race reported stimmen sub than the to "
    "uncertainty vote voter votos voix suffrages want ward was were which wholly writing "
    "official marked ballots papers cards voters votes cast total totals"
)
_KNOWN_WORD = re.compile(rf"\b({'|'.join([*KEYWORDS.values(), *FILLERS.split()])}|\d+)\b")
_KEYWORD = {kind: re.compile(rf"\b({pattern})\b") for kind, pattern in KEYWORDS.items()}
_WHOLE_LABEL = {kind: re.compile(pattern) for kind, pattern in WHOLE_LABELS.items()}
_JOINED = (
    "ballots?|papers|cards|votes|voters|cast|total|valid|invalid|rejected|verified|expected"
    "|registered|blank|number|num|of"
)
_RUN_TOGETHER = re.compile(rf"(?:{_JOINED}){{2,5}}")
_TERM = re.compile(
    r".+ (ballots?|papers?|cards|votes?|voters|cast|total)\b.*"
    r"|(ballots?|papers|cards|votes|voters|total|number) .+"
    r"|electorate|electors|turn ?out|(under|over)votes?|blanks|spoilt|spoiled|invalid|totals?|seats"
)
_TOTAL_PLACE = re.compile(
    r"(?:(.*) )?(?:sub)?totals?(?: (?:votes|for|of|all)\b.*)?|(?:state|county|city) ?wide|overall"
    r"|all(?: (?:precinct|ward|area|district|countie|constituencie|state|vote)s)?"
    r"|sum|summe|gesamt|insgesamt|totaal"
)
_ANSWER = "yes|no|for|against|remain|leave|approved?|reject(ed)?|ja|nein|oui|non|si"


def _spaced(label: str) -> str:
    plain = words(label)
    if _RUN_TOGETHER.fullmatch(plain):  # As in VALIDVOTES.
        return " ".join(re.findall(_JOINED, plain))
    return plain


@lru_cache(maxsize=65_536)
def kind_of(label: str) -> Kind:
    """Return what a label most likely counts. Whether that is safe to assume is checked later."""
    plain = _spaced(label)
    for kind, pattern in _WHOLE_LABEL.items():
        if pattern.fullmatch(plain):
            return kind
    if _KNOWN_WORD.sub("", plain).strip():
        return Kind.CANDIDATE
    return next((kind for kind, key in _KEYWORD.items() if key.search(plain)), Kind.CANDIDATE)


def kind_as_told(label: str, treatment: str) -> Kind:
    kinds = TREATMENTS[treatment]
    return kind_of(label) if kind_of(label) in kinds else kinds[0]


def treatment_of(kind: Kind) -> str:
    return next((word for word, kinds in TREATMENTS.items() if kind in kinds), "ignore")


@lru_cache(maxsize=4096)
def is_term(label: str) -> bool:
    """Whether a label is a term of the count, such as "Rejected ballots", and unlike any name.

    "Rejected", "Blank" and "No vote" are not: each may be printed on a ballot.
    """
    plain = _spaced(label.partition("/")[0])  # Canada writes "Electors/Électeurs".
    return bool(_TERM.fullmatch(plain)) and plain not in ("no vote", "no votes")


@lru_cache(maxsize=65_536)
def totalled(place: str) -> str | None:
    """For a place such as "Adams total", what it totals ("" for everything); otherwise None."""
    match = _TOTAL_PLACE.fullmatch(words(place))
    return (match[1] or "") if match else None


@lru_cache(maxsize=65_536)
def is_answer(label: str) -> bool:
    """Whether this is an answer to a question, and not a person or a party."""
    return bool(re.fullmatch(rf"({_ANSWER})( ({_ANSWER}|votes?))?", words(label)))


def is_none_of_them(label: str) -> bool:
    return bool(re.fullmatch(r"nota|none of (the above|these candidates)", words(label)))


@lru_cache(maxsize=4096)
def yes_or_no(cell: str) -> bool | None:
    """Read a mark such as that of who won, or return None if it is not such a mark."""
    plain = words(cell)
    if cell in ("*", "✓", "✔"):
        return True
    if re.fullmatch("y|yes|true|1|x|e|(re )?elected.*|won|winner", plain):
        return True
    if re.fullmatch("|n|no|false|0|not elected|unelected|lost|loser|defeated", plain):
        return False
    return None

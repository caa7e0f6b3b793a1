"""Candidates' names, and the other ways in which people type them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import dropwhile, zip_longest
from typing import NamedTuple

from audit.contests.contest import Candidate
from audit.names import fold
from audit.readers.results.labels import is_answer, is_none_of_them
from audit.readers.tables.columns import words

_PARTIES = (
    ("Labour", "Lab", "Labour and Co-operative", "Labour Co-op", "Scottish Labour", "Welsh Labour"),
    ("Conservative", "Con", "Conservatives", "Local Conservatives", "Conservative and Unionist"),
    ("Liberal Democrat", "LD", "Lib Dem", "Liberal Democrats"),
    ("Reform UK", "RUK", "Reform"),
    ("Green", "Grn", "Greens"),
    ("Scottish National", "SNP"),
    ("Plaid Cymru", "PC"),
    ("Democratic Unionist", "DUP"),
    ("Sinn Féin", "SF"),
    ("Social Democratic and Labour", "SDLP"),
    ("Ulster Unionist", "UUP"),
    ("Alliance", "APNI"),
    ("UK Independence", "UKIP"),
    ("Independent", "Ind"),
    ("Democratic", "Dem", "Democrat"),
    ("Republican", "Rep", "GOP"),
    ("Libertarian",),
)
_SPELLINGS = {words(name): party[:2] for party in _PARTIES for name in party}
_KNOWN_AS = re.compile(r"\((?:commonly |also )?known as ([^()]*)\)?", re.I)
_NO_PARTY = re.compile(
    r"|i|ind|indep\w*( .*)?|non ?partisan|non?|np|npa|npp|nil|none( .*)?|no (party|desc|affil).*"
    r"|una|(un|non ?)affiliated|others?|oth|w|wi|wri|write ?in|na|n a"
)
_SHORTEST_MISSPELT = 4  # Letters. Shorter words are often labels, such as II and III.
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "party"})


class Person(NamedTuple):
    """A choice on the ballot, as one row or column names it."""

    name: str
    party: str = ""
    aliases: tuple[str, ...] = ()


NOBODY = Person("")


@lru_cache(maxsize=65_536)
def person(
    whole: str, first: str = "", surname: str = "", known: str = "", parties: tuple[str, ...] = ()
) -> Person:
    """Put a name together from whichever columns the file has."""
    whole, first, surname = (_tidy(text) for text in (whole, first, surname))
    name = whole or first
    if surname and not (whole and fold(surname) in fold(whole) and " " in whole):
        name = f"{name} {surname}" if whole != surname else f"{first} {surname}"
    known_as = _KNOWN_AS.search(whole or first)
    if known_as:
        name = name.replace(known_as[0], "")
    name = " ".join(name.split())
    spelt = set(filter(None, map(_tidy, parties)))
    parties = tuple(sorted(spelt, key=lambda party: (-len(party), party)))  # The full name first.
    aliases = [
        *([surname] if surname else _short_names(name)),
        known,
        known_as[1].strip() if known_as else "",
        *(spelling for party in (*parties, name) for spelling in (party, *_party_names(party))),
    ]
    if surname and name.startswith(f"{surname} "):  # "Ash Jo" is also "Jo Ash".
        aliases.append(f"{name.removeprefix(surname).strip()} {surname}")
    party = parties[0] if parties else ""
    return Person(name or party, party, tuple(filter(None, aliases)))


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """Return a key that also ignores stops and unseen characters, which vary between precincts."""
    return "".join(c for c in fold(name) if c.isprintable() and c not in ".,")


def is_misspelling(name: str, other: str) -> bool:
    """Whether two names are near enough to be one. Ward 1 and Ward 2 are not."""
    same_numbers = re.findall(r"\d+", name) == re.findall(r"\d+", other)
    return same_numbers and SequenceMatcher(None, fold(name)[:99], fold(other)[:99]).ratio() > 0.75


@lru_cache(maxsize=65_536)
def is_one_slip(name: str, other: str) -> bool:
    """Whether two names differ only in punctuation or by one slip. Seat A and Seat B do not."""
    ones, others = words(name).split(), words(other).split()
    if ones == others:
        return fold(name) != fold(other)
    differing = [(one, two) for one, two in zip_longest(ones, others, fillvalue="") if one != two]
    if len(differing) != 1:
        return False
    one, two = differing[0]
    if not (one + two).isalpha() or min(len(one), len(two)) < _SHORTEST_MISSPELT:
        return False
    while one and two and one[0] == two[0]:
        one, two = one[1:], two[1:]
    while one and two and one[-1] == two[-1]:
        one, two = one[:-1], two[:-1]
    is_swap = len(one) == 2 and one == two[::-1]
    return is_swap or max(len(one), len(two)) == 1


def party_spellings(candidate: Candidate) -> tuple[str, ...]:
    """Return the ways to write a candidate's party, or their name if that stands for a party."""
    if not candidate.party:
        return candidate.name, *_party_names(candidate.name)
    # Among a person's aliases, those of the party follow those of the name.
    of_the_party = dropwhile(lambda alias: fold(alias) != fold(candidate.party), candidate.aliases)
    return candidate.party, *of_the_party, *_party_names(candidate.party)


def is_party(name: str) -> bool:
    return bool(_party_names(name))


@lru_cache(maxsize=4096)
def party_key(party: str) -> str:
    """Return a key that a party's spellings share, or "" for a label such as Independent."""
    if _NO_PARTY.fullmatch(words(party)):
        return ""
    return fold(next(iter(_party_names(party)), party))


def as_candidates(votes: Mapping[Person, int]) -> list[Candidate]:
    """Give each a name of their own: namesakes are told apart by party."""
    uses = Counter(fold(who.name) for who in votes)
    candidates = []
    for who, count in votes.items():
        shared = uses[fold(who.name)] > 1 and who.party
        name = f"{who.name} ({who.party})" if shared else who.name
        aliases = {fold(alias): alias for alias in (who.name, *who.aliases)}
        others = (alias for key, alias in aliases.items() if key != fold(name))
        candidates.append(
            Candidate(name=name, reported=count, party=who.party, aliases=tuple(others))
        )
    return candidates


def _tidy(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())  # Fixed-width exports pad with NULs.


@lru_cache(maxsize=65_536)
def _party_names(party: str) -> tuple[str, ...]:
    return _SPELLINGS.get(re.sub(r"^the | party( candidate)?$", "", words(party)), ())


def _short_names(name: str) -> Iterator[str]:
    """Yield what is likely to be the surname, or each half of "Yes/For"."""
    if is_answer(name):
        yield from map(str.strip, name.split("/"))
        return
    if is_none_of_them(name):
        yield "NOTA"
        return
    if bracketed := re.fullmatch(r"([^()]+) \(([^()]+)\)", name):
        name = bracketed[1]
        yield from (name, bracketed[2], *_party_names(bracketed[2]))
    if is_party(name):
        return
    lead = name.split("/")[0].strip()  # A ticket goes by the name at its head.
    yield lead
    parts = [part for part in lead.split(",")[0].split() if words(part) not in _SUFFIXES]
    if parts:
        yield parts[-1]
        if parts[0].isupper() and len(parts[0]) > 2 and not lead.isupper():  # "ASH Jo".
            yield " ".join(filter(str.isupper, parts))
        yield " ".join(parts)

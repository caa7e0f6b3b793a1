"""What a contest's title says of its seats, and of the share that it needs."""

import re
from fractions import Fraction

from audit.contests.claims import HALF

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(\d{{1,3}}|{'|'.join(_NUMBERS)})\b"
_AT_MOST = r"(?:any |up to |not? more than )?"
# A number after a word may be that word's own, as in "Ward 2 seats".
_PHRASE_START = r"(?:[(\[,;:–—]|\s-)\s*"
_SEATS = r"(?:seats?|vacanc(?:y|ies)|positions?|openings?|(?:\w+ )?to be (?:elected|filled|chosen))"
_FLAGS = re.IGNORECASE | re.ASCII

_VOTE_FOR = re.compile(rf"\b(?:vote for|elect) {_AT_MOST}{_NUMBER}", _FLAGS)
_CHOOSE = re.compile(
    rf"{_PHRASE_START}(?:choose|select|pick|vote) {_AT_MOST}{_NUMBER}\s*(?:$|[)\],;])", _FLAGS
)
_SO_MANY_SEATS = re.compile(rf"{_PHRASE_START}{_NUMBER} (?:open )?{_SEATS}\b", _FLAGS)
_SEVERAL = re.compile(
    r"\b(?:seats|vacancies|positions|openings|to be (?:elected|filled|chosen)|multi.?member)\b"
    rf"|\b(?:choose|select|pick|top) {_AT_MOST}{_NUMBER}"
    rf"|\b{_NUMBER}[ -](?:seat\b(?! \w)|members\b|councill?ors\b|winners\b)|\([2-9]\)$",
    _FLAGS,
)
_TO_ELECT = re.compile(
    r"to be (?:elected|filled)|(?:seats|vacancies)\W+\d|\d\W+(?:seats|vacancies)", _FLAGS
)

_SHARE_WORDS = {
    "two.?thirds?|⅔": Fraction(2, 3),
    "three.?fifths?|⅗": Fraction(3, 5),
    "three.?(?:quarters?|fourths?)|¾": Fraction(3, 4),
    "four.?fifths?": Fraction(4, 5),
    "four.?sevenths?": Fraction(4, 7),
    r"66.2/3|66\.6+7?": Fraction(2, 3),
}
_FRACTION = re.compile(r"(?<![\d/.])(\d)/([1-9])(?![\d/])|(?<![\d.])(0\.\d{1,4})\b(?! ?%)")
_PERCENTAGE = re.compile(r"(?<![\d.])(\d\d(?:\.\d{1,4})?) ?(?:%|per ?cent\b)", _FLAGS)
# A tax rate, or how far the count has come.
_OTHER_SHARE = re.compile(
    r"turnout:? ?[\d.]+ ?%|[\d./]+ ?%?[ -](?:cent|mill|(?:of )?precincts|report|counted|turnout)",
    _FLAGS,
)
_SUPERMAJORITY = re.compile(r"\b(?:super.?|qualified )majority", _FLAGS)
_NEEDING = re.compile(r"requir|need|approval|threshold|majority|to pass", _FLAGS)


def _number_in(pattern: re.Pattern[str], title: str) -> int | None:
    match = pattern.search(title)
    if not match:
        return None
    number = match[1].lower()
    return _NUMBERS.index(number) + 1 if number in _NUMBERS else int(number) or None


def vote_for(title: str) -> int | None:
    """Return the votes that one ballot may carry, as in "Vote for 2" or "(Choose two)"."""
    return _number_in(_VOTE_FOR, title) or _number_in(_CHOOSE, title)


def seats_in(title: str) -> int | None:
    return _number_in(_SO_MANY_SEATS, title)


def speaks_of_several(title: str) -> bool:
    return bool(_SEVERAL.search(title))


def speaks_of_seats(note: str) -> bool:
    """A title over the table, or a line of a form, may give the number to be elected."""
    return bool(vote_for(note) or seats_in(note) or _TO_ELECT.search(note))


def share_in(text: str) -> Fraction | None:
    """Return a share above half that the text names, as "2/3", "55%" or "two-thirds"."""
    text = _OTHER_SHARE.sub(" ", text)
    shares = [share for words, share in _SHARE_WORDS.items() if re.search(words, text, re.I)]
    shares += [Fraction(match[0]) for match in _FRACTION.finditer(text)]
    shares += [Fraction(match[1]) / 100 for match in _PERCENTAGE.finditer(text)]
    return next((share for share in shares if HALF < share < 1), None)


def speaks_of_share(title: str) -> bool:
    return bool(share_in(title) or _SUPERMAJORITY.search(title))


def speaks_of_share_needed(note: str) -> bool:
    """A note beside the results may name other shares, so it must also speak of needing one."""
    return bool(_NEEDING.search(note)) and speaks_of_share(note)

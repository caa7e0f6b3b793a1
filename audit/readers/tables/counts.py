"""Counts, as people and spreadsheets write them."""

import re
import unicodedata

from audit import limits
from audit.errors import AuditError

_WHOLE = re.compile(
    r"""(\d+ | [1-9]\d{0,2} (?:[ '’]\d{3})+) (?:[.,]00?)?
      | ([1-9]\d{0,2} (?:,\d{3})+) (?:\.00?)?
      | ([1-9]\d? (?:,\d\d)+ ,\d{3}) (?:\.00?)?  # Lakhs and crores.
      | ([1-9]\d{0,2} (?:\.\d{3})+) ,00?
      | ([1-9]\d{0,2} (?:\.\d{3}){2,})""",
    re.VERBOSE,
)
_ONE_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_EXPONENT = re.compile(r"(\d)(?:[.,](\d+))?[eE]\+?(\d\d?)")
_NUMBER = re.compile(r"\d+(?:[\s'’,.]\d{3})*(?:[.,]\d+)?|[\d,]+,\d{3}")
_LONGEST = 40


def parse_count(cell: str, where: str, decimal_comma: bool = False) -> int:
    """Read a whole number: 1200, 1,200, 1 200 or 1200.0, and 1.200 only with `decimal_comma`."""
    if len(cell) < 10 and cell.isascii() and cell.isdigit():  # Nearly every cell, and in range.
        return int(cell)
    # Not NFKC, which would turn a footnote's raised digit into part of the number.
    text = "".join(map(_plain, cell.strip()[:_LONGEST]))
    if not text:
        raise AuditError(f"{where}: the count is missing.", "Write a whole number, or 0 for none.")
    digits = _digits(text, decimal_comma) if len(text) < _LONGEST else ""
    if not digits:
        cause = (
            "could be thousands or a fraction" if _ONE_POINT.fullmatch(text) else "is not a count"
        )
        raise AuditError(
            f'{where}: "{text}" {cause}.', "Write a whole number in plain digits, such as 1250."
        )
    limits.BALLOTS.check(int(digits), where)
    return int(digits)


def is_number(cell: str) -> bool:
    """Whether a cell is a figure and nothing else, so that it may be meant as a count."""
    return _NUMBER.fullmatch(cell) is not None


def _plain(character: str) -> str:
    if character.isspace():
        return " "
    is_wide = unicodedata.east_asian_width(character) == "F"
    return unicodedata.normalize("NFKC", character) if is_wide else character


def _digits(text: str, decimal_comma: bool) -> str:
    if match := _WHOLE.fullmatch(text):
        return re.sub(r"\D", "", next(filter(None, match.groups())))
    if decimal_comma and _ONE_POINT.fullmatch(text):
        return text.replace(".", "")
    if match := _EXPONENT.fullmatch(text):
        digits, length = match[1] + (match[2] or ""), int(match[3]) + 1
        if len(digits) >= length and not digits[length:].strip("0"):  # No digit was rounded away.
            return digits[:length]
    return ""

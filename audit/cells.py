"""Keeping text as text in a spreadsheet."""

import re
from functools import lru_cache

# A spreadsheet runs a cell that starts with one of these. Apostrophes before it are kept apart
# from the one that we add, so that every text comes back as it was.
_RISKY = re.compile(r"'*[=+\-@\t\r]")


@lru_cache(maxsize=4096)  # Most of a long list's cells are the same few names.
def shield(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unshield(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell

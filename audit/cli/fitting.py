"""Fitting sentences and tables to the width of the terminal."""

import os
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

_WIDEST = 100
_GAP = "  "
_NARROWEST_COLUMN = 4
# What people copy or search for stays on one line.
_KEPT_WHOLE = re.compile(
    r"""
      `[^`]*`                                 # A command.
    | --[a-z-]+\ (?=\S*[=\dA-Z])              # An option, with its value.
    | \b[0-9a-f]{4}(?:\ [0-9a-f]{4}){7}\b     # A fingerprint.
    | \brow\ \d                               # A place in a file.
    """,
    re.VERBOSE,
)
_KEPT_SPACE = "\0"  # No printable text holds it.
_LIST_MARK = re.compile(r"(?: +(?:- |\d+\. |\d+  )?)?")


def line_width(*, err: bool = False) -> int:
    """Return the longest line to print. In a pipe, COLUMNS may ask for any length."""
    stream, asked = sys.stderr if err else sys.stdout, os.environ.get("COLUMNS", "")
    columns = int(asked) if asked.isdecimal() else 0
    if not stream.isatty():
        return columns or _WIDEST
    columns = columns or os.get_terminal_size(stream.fileno()).columns or _WIDEST
    return max(min(columns, _WIDEST) - 1, 1)  # Some terminals add a line after a full one.


def fitted(line: str, *, err: bool = False) -> str:
    """Break a line between words. The rest of a list's item lines up under its first word."""
    width = line_width(err=err)
    if len(line) <= width:
        return line
    kept = _KEPT_WHOLE.sub(lambda found: found[0].replace(" ", _KEPT_SPACE), line)
    indent = " " * len(_LIST_MARK.findall(line)[0])
    filled = textwrap.fill(
        kept, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return filled.replace(_KEPT_SPACE, " ")


def _longest_word(cells: Sequence[str]) -> int:
    return max((len(word) for cell in cells for word in cell.split()), default=0)


def _column_widths(cells: Sequence[Sequence[str]]) -> list[int]:
    """Narrow the widest columns until the table fits.

    Headings are broken first, then the cells between their words, and last the words themselves.
    """
    columns = list(zip(*cells, strict=True))
    widths = [max(map(len, column)) for column in columns]
    room = line_width() - len(_GAP) * len(widths)
    if sum(widths) <= room:
        return widths
    whole_words = [_longest_word(column) for column in columns]
    whole_cells = [
        max([word, *map(len, column[1:])])
        for word, column in zip(whole_words, columns, strict=True)
    ]
    for least in (whole_cells, whole_words, [_NARROWEST_COLUMN] * len(widths)):
        while sum(widths) > room:
            can_give = [place for place, width in enumerate(widths) if width > least[place]]
            if not can_give:
                break
            widths[max(can_give, key=widths.__getitem__)] -= 1
    return widths


def _broken(row: Sequence[str], widths: Sequence[int]) -> list[list[str]]:
    return [
        [cell] if len(cell) <= width else textwrap.wrap(cell, width)
        for cell, width in zip(row, widths, strict=True)
    ]


def table_lines(cells: Sequence[Sequence[str]], left: int) -> Iterator[str]:
    """Lay out headings and rows, the first `left` columns flush left and the rest flush right."""
    widths = _column_widths(cells)
    headings, *rows = (_broken(row, widths) for row in cells)
    height = max(map(len, headings))
    resting_on_rows = [[""] * (height - len(each)) + each for each in headings]
    for row in (resting_on_rows, *rows):
        for line in zip_longest(*row, fillvalue=""):
            padded = (
                cell.ljust(widths[place]) if place < left else cell.rjust(widths[place])
                for place, cell in enumerate(line)
            )
            yield (_GAP + _GAP.join(padded)).rstrip()

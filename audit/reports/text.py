"""Users' text on a page: it cannot become markup, hide, or reorder the words around it."""

import re

from markupsafe import Markup, escape

# Control characters, the bidirectional overrides and isolates, and halves of surrogate pairs.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_RIGHT_TO_LEFT = (
    "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_RUN = re.compile(f"{_RIGHT_TO_LEFT}+(?:[ .'\u200c\u200d-]+{_RIGHT_TO_LEFT}+)*")


def _visible(value: str) -> str:
    return _UNSEEN.sub(lambda found: f"[U+{ord(found[0]):04X}]", value)


def text(value: object) -> Markup:
    """Return a sentence that may hold names. It is safe in an attribute and in SVG too.

    Each right-to-left run is isolated, or the count after one name would appear beside another.
    """
    words = str(value)
    if words.isascii() and words.isprintable():
        return escape(words)
    return escape(_RUN.sub("\u2067\\g<0>\u2069", _visible(words)))


def advice(value: object) -> Markup:
    """Return a note worded for the terminal, with each `command` set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(text(value))))


def name(value: str) -> Markup:
    """Return one whole name for the body of a page, in its own direction."""
    if value.isascii():
        return text(value)
    return Markup("<bdi>{}</bdi>").format(_visible(value))

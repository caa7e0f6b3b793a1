"""Matching the names that people type."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from audit.errors import AuditError

_CHOICES_SHOWN = 20


@lru_cache(maxsize=65_536)
def fold(name: str) -> str:
    """Return a key that ignores case, spacing and accents."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("’", "'"))
    return "".join(c for c in letters if not c.isspace() and not unicodedata.combining(c))


def listed(names: Iterable[str], last: str = "and") -> str:
    """Join names as a sentence does: "Ash, Birch and Cedar"."""
    *first, final = list(names) or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def pick(typed: str, aliases: Mapping[str, Sequence[str]], what: str) -> str:
    """Return the one name that `typed` means: a whole name first, else one of its aliases."""
    if typed in aliases:
        return typed
    key = fold(typed)
    found = [name for name in aliases if fold(name) == key] or [
        name for name, others in aliases.items() if key and key in map(fold, others)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise AuditError(f'"{typed}" fits more than one {what}. Choose {quoted(found)}.')
    raise unknown(typed, list(aliases), what)


def unknown(typed: str, names: Sequence[str], what: str) -> AuditError:
    """Return the refusal of a name that fits none, with the choices or the nearest of them."""
    cause = f'"{typed}" is not a known {what}.'
    if len(names) <= _CHOICES_SHOWN:
        return AuditError(cause, f"Choose {quoted(names)}.")
    near = [name for name in names if fold(typed) in fold(name)][:_CHOICES_SHOWN]
    near = near or difflib.get_close_matches(typed, names, n=5, cutoff=0)
    return AuditError(cause, f"Of {len(names):,} choices, the nearest are {quoted(near)}.")


def quoted(names: Iterable[str]) -> str:
    return listed((f'"{name}"' for name in names), "or")

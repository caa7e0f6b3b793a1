"""What many sets' set-ups noted, said once."""

import re
from collections.abc import Iterator, Sequence

from audit.ledger.state import BallotSet

_MANY = 8
_NUMBER = re.compile(r"\d[\d,]*")


def notes_in_short(sets: Sequence[BallotSet]) -> Iterator[str]:
    """Of many notes that differ only in their set and their numbers, yield the first."""
    alike: dict[str, dict[str, None]] = {}
    for each in sets:
        for note in each.set_up.notes:
            shape = _NUMBER.sub("", note.removeprefix(each.name))
            alike.setdefault(shape, {})[note] = None
    for first, *rest in alike.values():
        if len(rest) < _MANY:
            yield from (first, *rest)
        else:
            yield f"{first} The log has {len(rest):,} more notes like this."

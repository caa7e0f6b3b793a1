"""A ballot's marks and a batch's count, as they are typed in a command."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from audit.contests.marks import MISSING
from audit.contests.words import means_anything, outcome_called
from audit.errors import AuditError
from audit.ledger.state import Audit, BallotSet
from audit.readers.amounts import parse_counts, split_pair
from audit.workflow.counts import Given

_OUTPUT = 1  # The descriptor that a shell's > redirects.


def check_not_redirected(audit: Audit) -> None:
    """Given Ash>Birch without quotes, a shell passes on Ash, and sends the output to Birch."""
    ranked = [c for each in audit.sets for c in each.contests.values() if c.rule.ranked]
    if not ranked:
        return
    with suppress(OSError):  # A folder that cannot be listed says nothing either way.
        for path in Path().iterdir():
            first_mark = re.split("[+=]", path.name)[0]
            is_mark = any(means_anything(contest, first_mark) for contest in ranked)
            if is_mark and os.path.samestat(path.stat(), os.fstat(_OUTPUT)):
                raise AuditError(
                    f'The shell took > to mean "write to the file {path}", and cut the ranking.',
                    'Put quotes round it, as in "Ash>Birch". That empty file can be deleted.',
                )


def batch_counts(words: Sequence[str]) -> Given:
    """Read NAME=COUNT pairs. A batch that was not found has no counts."""
    if len(words) == 1 and outcome_called(words[0]) == MISSING:
        return [((MISSING,), 1)]
    return parse_counts(words)


def marks_typed(
    sets: Sequence[BallotSet], words: Sequence[str], contest: str | None
) -> list[tuple[str | None, str]]:
    """Read "Ash", or "Mayor=Ash Levy=Yes", as each contest's name and its marks."""
    if len(words) == 1:
        (word,) = words
        contests = (each for ballot_set in sets for each in ballot_set.contests.values())
        is_name = any(means_anything(each, word) for each in contests)
        if is_name or "=" not in word:
            return [(contest, word)]
    if contest or not words or not all("=" in word for word in words):
        raise AuditError(
            "One ballot has one reading in each contest.",
            "Write it as Ash, Ash+Birch or blank. For several contests, write Mayor=Ash Levy=Yes "
            "and leave out --contest. Put quotes round a name with spaces.",
        )
    return [split_pair(word, "CONTEST=MARKS") for word in words]

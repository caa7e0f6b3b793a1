"""A ballot's marks and a batch's count, as they are typed in a command."""

from collections.abc import Sequence

from audit.contests.marks import MISSING
from audit.contests.words import means_anything, outcome_called
from audit.errors import AuditError
from audit.ledger.state import BallotSet
from audit.readers.amounts import parse_counts, split_pair
from audit.workflow.counts import Given


def batch_counts(words: Sequence[str]) -> Given:
    """Read NAME=COUNT pairs. A batch that was not found has no counts."""
    if len(words) == 1 and outcome_called(words[0]) == MISSING:
        return [((MISSING,), 1)]
    return parse_counts(words)


def marks_typed(
    ballot_set: BallotSet, words: Sequence[str], contest: str | None
) -> list[tuple[str | None, str]]:
    """Read "Ash", or "Mayor=Ash Levy=Yes", as each contest's name and its marks."""
    if len(words) == 1:
        (word,) = words
        is_name = any(means_anything(each, word) for each in ballot_set.contests.values())
        if is_name or "=" not in word:
            return [(contest, word)]
    if contest or not words or not all("=" in word for word in words):
        raise AuditError(
            "One ballot has one reading in each contest.",
            "Write it as Ash, Ash+Birch or blank. For several contests, write Mayor=Ash Levy=Yes "
            "and leave out --contest. Put quotes round a name with spaces.",
        )
    return [split_pair(word, "CONTEST=MARKS") for word in words]

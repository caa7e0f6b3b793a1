"""A candidate who was left out at set-up has no line, and may be put down as invalid."""

from collections import Counter
from collections.abc import Mapping

from audit.contests.contest import WRITE_IN, Contest
from audit.contests.marks import INVALID_WRITE_IN, Marks

_FEW_BALLOTS = 10  # Too few to show a pattern.


def telling_invalid_votes(contest: Contest, counts: Mapping[Marks, int]) -> int:
    """Return the invalid write-ins, if they could change the outcome as votes. Otherwise 0."""
    invalid = sum(count for marks, count in counts.items() if INVALID_WRITE_IN in marks)
    if invalid < _FEW_BALLOTS:
        return 0
    votes = Counter[str]()
    for marks, count in counts.items():
        votes.update(dict.fromkeys(set(marks).intersection(contest.choices), count))
    if invalid >= max(votes.values(), default=0):
        return invalid
    # Fewer may take the last of several seats, or leave the leader short of a majority.
    with_them = votes + Counter({WRITE_IN: invalid})
    for claim in () if contest.rule.ranked else contest.claims:
        if claim.holds(*claim.in_totals(votes)) and not claim.holds(*claim.in_totals(with_them)):
            return invalid
    return 0

"""What a sample shows that its risk cannot: signs that it was not entered or picked rightly."""

from collections import Counter
from math import sqrt

from audit.contests.marks import Marks
from audit.contests.unlisted import telling_invalid_votes
from audit.findings.figures import Figures
from audit.stats.polling.looks import Look, looks_at_each

_FAR = 4.5  # Standard deviations. A fair round goes further about three times in a million.


def invalid_votes_in_sample(figures: Figures) -> int:
    """Return the invalid write-ins read, if they could change the outcome as votes."""
    counts = Counter[Marks]()
    for each in figures.rounds:
        counts.update(each.counts[figures.contest.name])
    return telling_invalid_votes(figures.contest, counts)


def one_sided_rounds(figures: Figures) -> list[int]:
    """Return the rounds of polling that favour a winner far more than the reported totals do."""
    contest = figures.contest
    # With several votes on a ballot, the totals do not say what a sample should hold.
    if figures.ballot_set.compares or contest.votes_allowed > 1:
        return []
    found = set()
    looks = looks_at_each(contest.claims, figures.tallies)
    for claim, own in zip(contest.claims, looks, strict=True):
        for read, look in zip(figures.rounds, own, strict=True):
            if claim.reported and _is_far_ahead(look, *claim.reported):
                found.add(read.number)
    return sorted(found)


def _is_far_ahead(look: Look, won: int, lost: int) -> bool:
    if not (won and lost):
        return False
    share, pair = won / (won + lost), look.w + look.l
    return look.w - share * pair > _FAR * sqrt(pair * share * (1 - share))

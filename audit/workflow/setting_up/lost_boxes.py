"""Votes on paper that the manifest lacks, which no sample could draw.

With no count of the ballots cast, the blanks in some boxes would hide the lack of another.
"""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from math import ceil

import numpy as np

from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.readers.tables.columns import words
from audit.wording.outcomes import margin_of
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.reading import SetAsRead

_NUMBERED = re.compile(r"(?:precinct|pct|box|batch|station)? ?0*(\d+)")


def check_no_box_lost(read: SetAsRead, *, is_polled: bool) -> None:
    """Check the manifest against the results' precincts, and against the count's own files.

    A comparison has placed those files batch by batch already.
    """
    if read.cast is not None or read.manifest is None:
        return
    lead = min(filter(None, map(margin_of, read.targets)), default=None)
    if lead is None:
        return
    count, batches = read.count, _Batches(read.manifest)
    for reported, contest in zip(read.chosen.contests, read.contests, strict=True):
        _check(contest, batches.lacking(contest, reported.precinct_votes), lead)
        if is_polled and count.batch_totals and contest.name in count.totals:
            names = (batch.name for batch in count.batch_totals.batches)
            votes = count.totals[contest.name].votes.sum(axis=1).tolist()
            _check(contest, batches.lacking(contest, zip(names, votes, strict=True)), lead)
        if is_polled and count.records and contest.name in count.records.contests:
            cards = int(np.count_nonzero(count.records.contests[contest.name].codes))
            _check(contest, Counter({"the records": cards - contest.ballots}), lead)


class _Batches:
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest

    @cached_property
    def _held(self) -> Counter[str]:
        held: Counter[str] = Counter()
        for batch in self._manifest:
            held[_key(batch.name)] += batch.ballots
        return held

    def lacking(self, contest: Contest, by_place: Iterable[tuple[str, int]]) -> Counter[str]:
        """Return the ballots that each place's votes need, beyond the batch of its name."""
        needed: Counter[str] = Counter()
        for name, votes in by_place:
            needed[name] += ceil(votes / contest.votes_allowed)
        short = +Counter({name: n - self._held[_key(name)] for name, n in needed.items()})
        # If most do not fit, the batches are something else, which may be numbered alike.
        return short if 2 * len(short) <= len(+needed) else Counter()


def _key(name: str) -> str:
    """Return a key that "Precinct 07", "Box 7" and "7" share."""
    numbered = _NUMBERED.fullmatch(words(name))
    return numbered[1] if numbered else words(name)


def _check(contest: Contest, lacking: Counter[str], lead: Fraction) -> None:
    if lacking.total() >= lead:
        where = some_of([f"{count:,} in {name}" for name, count in lacking.most_common()])
        raise AuditError(
            f"{contest.title} is on ballots that the manifest lacks: at least {where}. That is "
            "enough to change the outcome.",
            "Add the missing batches, or correct their counts. If the manifest does hold every "
            "ballot, give the ballots cast with ",
            Field.BALLOTS,
            ".",
        )

"""A count of every ballot, and what it shows. It decides a contest, whatever a sample said."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from audit.contests.claims import Claim
from audit.contests.contest import WRITE_IN, Contest, Totals


@dataclass(frozen=True, kw_only=True)
class Count:
    votes: Totals
    ballots: int  # Read and decided.
    lost: int = 0  # Entered as not found or undecided.
    blank: int = 0  # Ballots with no valid vote.
    unused: int = 0  # Votes not used on partly marked ballots.
    stated: bool = True  # Whether the number of ballots was given, and not added up from the rest.


def _spare(claim: Claim, totals: Totals) -> Fraction:
    """Return how many more votes the losing side needs to reach the claim's line."""
    w, l = claim.in_totals(totals)
    return w * (1 - claim.share) / claim.share - l


def _needed(claim: Claim, totals: Totals) -> Fraction:
    """Return how many more votes the winning side needs to reach the claim's line."""
    return -_spare(claim, totals) * claim.share / (1 - claim.share)


def as_counted(contest: Contest, totals: Totals) -> Contest:
    """Return the contest as it would stand if these totals had been reported."""
    candidates = tuple(replace(each, reported=totals[each.name]) for each in contest.candidates)
    return replace(contest, candidates=candidates, write_ins=totals.get(WRITE_IN, 0))


def narrowest_lead(contest: Contest, totals: Totals) -> Fraction:
    """Return the fewest further votes that could take a win from those who lead on these totals."""
    return min(abs(_spare(claim, totals)) for claim in as_counted(contest, totals).claims)


@dataclass(frozen=True)
class CountOutcome:
    contest: Contest
    count: Count

    @cached_property
    def votes(self) -> Totals:
        given = {name: self.count.votes.get(name, 0) for name in self.contest.choices}
        totals = self.contest.rule.with_blanks(self.contest, given, self.count.ballots)
        return {name: n for name, n in totals.items() if n or name != WRITE_IN}

    @property
    def not_found(self) -> int:
        """Ballots short of N count as not found, and so against every claim."""
        return max(self.contest.ballots - self.count.ballots, self.count.lost)

    @property
    def surplus(self) -> int:
        return max(self.count.ballots + self.count.lost - self.contest.ballots, 0)

    @property
    def unexplained(self) -> int:
        """Votes that the ballots counted could hold, and that the totals say nothing of."""
        count = self.count
        room = (count.ballots - count.blank) * self.contest.votes_allowed
        return room - count.unused - sum(count.votes.values())

    @cached_property
    def _least_spare(self) -> Fraction:
        return min(_spare(claim, self.votes) for claim in self.contest.claims)

    @property
    def confirmed(self) -> bool:
        # A reported tie names no winner to confirm, whichever way the count goes.
        return self._least_spare > self.not_found and not self.contest.reported_tie

    @property
    def tied(self) -> bool:
        """Whether a claim lands exactly on its line, and none is on the wrong side."""
        return self._least_spare == 0 and not self.not_found

    def _against_a_lump(self, claim: Claim) -> bool:
        return not self.contest.rule.line(self.contest) and claim.loser <= self.contest.lumps

    @cached_property
    def unclear(self) -> bool:
        """Whether a lump, or the write-ins together, may hide a winner."""
        return any(
            self._against_a_lump(claim) and _spare(claim, self.votes) <= 0
            for claim in self.contest.claims
        )

    @cached_property
    def overturned(self) -> bool:
        """Whether the reported outcome is wrong, however the ballots not found were marked."""
        if self.contest.reported_tie and self.result is not None:
            return True
        return any(
            not self._against_a_lump(claim) and _needed(claim, self.votes) > self.not_found
            for claim in self.contest.claims
        )

    @cached_property
    def result(self) -> Contest | None:
        """The contest as counted, if its outcome is sure however the rest were marked."""
        counted = as_counted(self.contest, self.votes)
        sure = all(_spare(claim, self.votes) > self.not_found for claim in counted.claims)
        return counted if sure else None


def added_up(parts: Iterable[tuple[Count, int]]) -> Count:
    """Return the count of several areas, given each one's count and the ballots that it holds."""
    votes: Counter[str] = Counter()
    ballots = lost = blank = unused = 0
    for count, expected in parts:
        votes.update(count.votes)
        ballots, blank, unused = ballots + count.ballots, blank + count.blank, unused + count.unused
        lost += max(
            expected - count.ballots, count.lost
        )  # No other area's surplus makes up for it.
    return Count(votes=dict(votes), ballots=ballots, lost=lost, blank=blank, unused=unused)

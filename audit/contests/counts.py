"""A count of every ballot, and what it shows. It decides a contest, whatever a sample said."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from audit.contests.claims import Claim, Side
from audit.contests.contest import WRITE_IN, Contest, Totals


@dataclass(frozen=True, kw_only=True)
class Count:
    votes: Totals  # In a ranked contest, by ranking: {"Ash>Birch": 120, "Ash": 30}.
    ballots: int  # Read and decided.
    lost: int = 0  # Entered as not found or undecided.
    blank: int = 0  # Ballots with no valid vote.
    unused: int = 0  # Votes not used on partly marked ballots.
    stated: bool = True  # Whether the number of ballots was given, and not added up from the rest.


def _needed(claim: Claim, totals: Totals) -> Fraction:
    """Return how many more votes the winning side needs to reach the claim's line."""
    return -claim.spare(totals) * claim.share / (1 - claim.share)


def narrowest_lead(contest: Contest, totals: Totals) -> Fraction:
    """Return the fewest further votes that could take a win from those who lead on these totals."""
    return contest.rule.narrowest_lead(contest, totals)


@dataclass(frozen=True)
class CountOutcome:
    contest: Contest
    count: Count

    @cached_property
    def _totals(self) -> Totals:
        given = dict.fromkeys(self.contest.choices, 0) | dict(self.count.votes)
        return self.contest.rule.with_blanks(self.contest, given, self.count.ballots)

    @cached_property
    def counted(self) -> Contest:
        """The contest as if the count had been reported, whether or not its outcome is sure."""
        return self.contest.rule.as_counted(self.contest, self._totals)

    @cached_property
    def votes(self) -> Totals:
        """Each choice's votes. In a ranked contest they are first choices."""
        totals = self.counted.reported or {}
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
        return min(claim.spare(self.votes) for claim in self.contest.claims)

    @property
    def _as_reported(self) -> bool:
        return self.contest.rule.same_outcome(self.contest, self.counted)

    @property
    def confirmed(self) -> bool:
        rule = self.contest.rule
        if rule.leaves_a_tie(self.contest):
            return False  # It names no winner to confirm, whichever way the count goes.
        if rule.needs_every_claim:
            return all(rule.is_sure(c, self.votes, self.not_found) for c in self.contest.claims)
        return self.result is not None and self._as_reported

    @property
    def tied(self) -> bool:
        """Whether the count lands exactly on a line that decides it."""
        if self.contest.rule.needs_every_claim:
            return self._least_spare == 0 and not self.not_found and self.result is None
        return self.result is None and not self.unclear and not self.not_found

    def _against_a_lump(self, claim: Claim) -> bool:
        return not self.contest.rule.line(self.contest) and claim.loser <= self.contest.lumps

    @cached_property
    def unclear(self) -> bool:
        """Whether a lump, or the write-ins together, may hide a winner."""
        if self.contest.rule.ranked:
            return self.counted.winners[0] in self.contest.lumps
        judged = self.contest if self.contest.rule.needs_every_claim else self.counted
        return any(
            self._against_a_lump(claim) and claim.spare(self.votes) <= 0 for claim in judged.claims
        )

    @cached_property
    def overturned(self) -> bool:
        """Whether the reported outcome is wrong, however the ballots not found were marked."""
        if self.contest.rule.leaves_a_tie(self.contest) and self.result is not None:
            return True
        if not self.contest.rule.needs_every_claim:
            return self.result is not None and not self._as_reported
        return any(
            not self._against_a_lump(claim) and self._fails(claim) for claim in self.contest.claims
        )

    def _fails(self, claim: Claim) -> bool:
        if self.contest.rule.on_the_line(claim) is Side.LOSER:
            return _needed(claim, self.votes) >= self.not_found
        return _needed(claim, self.votes) > self.not_found

    @cached_property
    def result(self) -> Contest | None:
        """The contest as counted, if its outcome is sure however the rest were marked."""
        sure = self.contest.rule.stands(self.contest, self._totals, self.not_found)
        return self.counted if sure else None


def added_up(parts: Iterable[tuple[Count, int]]) -> Count:
    """Return the count of several areas, given each one's count and the ballots that it holds."""
    votes: Counter[str] = Counter()
    ballots = lost = blank = unused = 0
    for count, expected in parts:
        votes.update(count.votes)
        ballots, blank, unused = ballots + count.ballots, blank + count.blank, unused + count.unused
        # No other area's surplus makes up for what one lacks.
        lost += max(expected - count.ballots, count.lost)
    return Count(votes=dict(votes), ballots=ballots, lost=lost, blank=blank, unused=unused)

"""What every counting rule provides. Each rule has a file of its own beside this one."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import ClassVar

from audit.contests.claims import Claim, Share, Side
from audit.contests.contest import NO_VOTE, WRITE_IN, Contest, Totals, Votes, called, votes_seen
from audit.contests.marks import ABSENT, BLANK, INVALID_WRITE_IN, Marks, is_overvote
from audit.names import listed
from audit.numerals import show_share

_SERIOUS_WRITE_INS = Fraction(1, 10)  # Of the last winner's votes.


class CountingRule(ABC):
    """Turns a ballot's marks into its vote, a count into winners, and a contest into claims."""

    ranked: ClassVar[bool] = False
    # Whether the outcome is wrong if any claim is. If not, other claims might have served.
    needs_every_claim: ClassVar[bool] = True

    def choices(self, contest: Contest) -> tuple[str, ...]:
        """Return all that have a total. Left out, a write-in winner could go unnoticed."""
        return (*contest.names, WRITE_IN)

    def vote_on(self, contest: Contest, marks: Marks) -> Votes:
        """Return the valid votes on a ballot that was found and read."""
        if is_overvote(contest, marks):
            return NO_VOTE
        return frozenset(marks) - {BLANK, ABSENT, INVALID_WRITE_IN}

    def totals_from(self, counts: Mapping[Votes, int]) -> Counter[str]:
        """Return the totals that a count of these ballots gives."""
        return votes_seen(counts)

    def knows(self, contest: Contest, names: Iterable[str]) -> bool:
        """Whether a count of this contest can have a total under each of these."""
        return set(names) <= set(contest.choices)

    def as_counted(self, contest: Contest, totals: Totals) -> Contest:
        """Return the contest as it would stand if these totals had been reported."""
        candidates = tuple(replace(each, reported=totals[each.name]) for each in contest.candidates)
        return replace(contest, candidates=candidates, write_ins=totals.get(WRITE_IN, 0))

    def stands(self, contest: Contest, totals: Totals, unknown: int) -> bool:
        """Whether the outcome on these totals is sure, whatever is on so many more ballots."""
        claims = self.as_counted(contest, totals).claims
        return all(self.is_sure(claim, totals, unknown) for claim in claims)

    def on_the_line(self, claim: Claim) -> Side:
        """Return the side that takes a count exactly on the claim's line. In a tie, neither."""
        return Side.NEITHER

    def is_sure(self, claim: Claim, totals: Totals, unknown: int) -> bool:
        """Whether these totals give the winning side its way, whatever is on so many more."""
        if self.on_the_line(claim) is Side.WINNER:
            return claim.spare(totals) >= unknown
        return claim.spare(totals) > unknown

    def leaves_a_tie(self, contest: Contest) -> bool:
        """Whether the reported result is exactly on a line that this rule does not settle."""
        on_a_line = (claim for claim in contest.claims if not claim.testable)
        return contest.reported_tie and any(
            self.on_the_line(claim) is not Side.WINNER for claim in on_a_line
        )

    def narrowest_lead(self, contest: Contest, totals: Totals) -> Fraction:
        """Return the fewest further votes that could change the outcome on these totals."""
        return min(abs(claim.spare(totals)) for claim in self.as_counted(contest, totals).claims)

    def same_outcome(self, contest: Contest, counted: Contest) -> bool:
        return set(contest.winners) == set(counted.winners)

    def sentence(self, contest: Contest, claim: Claim) -> str:
        """Return one of the contest's claims in plain words."""
        ours, theirs = (listed(map(called, sorted(side))) for side in (claim.winner, claim.loser))
        if line := self.line(contest):
            name, share = line
            side = "more" if name in claim.winner else "less"
            return f"{name} has {side} than {show_share(share)} of the votes."
        if not isinstance(claim, Share):
            return f"{ours} has more votes than {theirs}."
        if claim.over:
            return f"{ours} has more than {show_share(claim.share)} of the valid votes."
        return f"Less than {show_share(1 - claim.share)} of the valid votes are for {theirs}."

    def with_blanks(self, contest: Contest, votes: Totals, ballots: int) -> Totals:
        """Return the totals of a count, given its valid votes and how many ballots it read."""
        return votes

    def uncontested(self, contest: Contest) -> bool:
        """Whether there are no more candidates than seats, and too few write-ins to matter."""
        if len(contest.candidates) > contest.seats:
            return False
        last = min(candidate.reported or 0 for candidate in contest.candidates)
        return not contest.write_ins or contest.write_ins < _SERIOUS_WRITE_INS * last

    def line(self, contest: Contest) -> tuple[str, Fraction] | None:
        """Return the one choice that needs a set share, and that share, if there is such."""
        return None

    @abstractmethod
    def winners(self, contest: Contest, totals: Totals) -> tuple[str, ...]:
        """Return who wins on these totals."""

    @abstractmethod
    def claims(self, contest: Contest) -> list[Claim]:
        """Return claims that all hold only if the reported outcome is right."""

    @abstractmethod
    def lead(self, claim: Claim, w: int, l: int) -> Fraction:
        """Return a claim's lead in votes, as officials quote it."""

    @abstractmethod
    def check(self, contest: Contest) -> None:
        """Refuse a contest that this rule cannot count."""

    @abstractmethod
    def describe(self, contest: Contest) -> str:
        """Return the rule as a sentence."""

    @abstractmethod
    def outcome(self, contest: Contest, totals: Totals | None) -> str:
        """Name the rule and the winners on these totals: "Ash and Birch take the 2 seats"."""

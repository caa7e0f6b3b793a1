"""What every counting rule provides. Each rule has a file of its own beside this one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction

from audit.contests.claims import Claim
from audit.contests.contest import NO_VOTE, WRITE_IN, Contest, Totals, Votes
from audit.contests.marks import ABSENT, BLANK, INVALID_WRITE_IN, Marks, is_overvote

_SERIOUS_WRITE_INS = Fraction(1, 10)  # Of the last winner's votes.


class CountingRule(ABC):
    """Turns a ballot's marks into its vote, a count into winners, and a contest into claims."""

    def choices(self, contest: Contest) -> tuple[str, ...]:
        """Return all that have a total. Left out, a write-in winner could go unnoticed."""
        return (*contest.names, WRITE_IN)

    def arranged(self, marks: Iterable[str]) -> Marks:
        """Return one ballot's marks in the one order in which they are logged."""
        return tuple(sorted(marks))

    def vote_on(self, contest: Contest, marks: Marks) -> Votes:
        """Return the valid votes on a ballot that was found and read."""
        if is_overvote(contest, marks):
            return NO_VOTE
        return frozenset(marks) - {BLANK, ABSENT, INVALID_WRITE_IN}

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

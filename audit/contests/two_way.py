"""One named candidate against every other ballot, blank or not."""

import math
from dataclasses import dataclass
from fractions import Fraction

from audit.advice import Field
from audit.contests.claims import HALF, Claim, pair
from audit.contests.contest import OTHER, Contest, Totals, Votes
from audit.contests.counting_rule import CountingRule
from audit.contests.marks import Marks
from audit.contests.threshold import check_share
from audit.errors import AuditError
from audit.numerals import show_share

FLAT_PRIOR = (1.0, 1.0)


@dataclass(frozen=True)
class TwoWay(CountingRule):
    """Its contest has two candidates: the named one, then OTHER.

    It alone may lack reported totals, and it alone has a prior, which never touches the risk.
    """

    threshold: Fraction | None = None  # Where it is not simply more than half.
    prior: tuple[float, float] = FLAT_PRIOR

    @property
    def share(self) -> Fraction:
        return HALF if self.threshold is None else self.threshold

    def choices(self, contest: Contest) -> tuple[str, ...]:
        return contest.names

    def vote_on(self, contest: Contest, marks: Marks) -> Votes:
        votes = super().vote_on(contest, marks)
        return votes if contest.names[0] in votes else frozenset({OTHER})

    def with_blanks(self, contest: Contest, votes: Totals, ballots: int) -> Totals:
        named = contest.names[0]
        return {named: votes[named], OTHER: ballots - votes[named]}

    def line(self, contest: Contest) -> tuple[str, Fraction]:
        return contest.names[0], self.share

    def winners(self, contest: Contest, totals: Totals) -> tuple[str, ...]:
        short = totals[contest.names[0]] < self.share * sum(totals.values())
        return contest.names[1:] if short else contest.names[:1]

    def claims(self, contest: Contest) -> list[Claim]:
        named, other = contest.names
        return [pair({named}, {other}, contest.reported, self.share)]

    def stands(self, contest: Contest, totals: Totals, unknown: int) -> bool:
        named, ballots = totals[contest.names[0]], sum(totals.values()) + unknown
        return named > self.share * ballots or named + unknown < self.share * ballots

    def lead(self, claim: Claim, w: int, l: int) -> Fraction:
        return Fraction(w - l) if self.threshold is None else w - claim.share * (w + l)

    def check(self, contest: Contest) -> None:
        if not contest.seats == contest.votes_allowed == 1 or contest.names[1:] != (OTHER,):
            raise AuditError("One name alone takes one seat.", "List all the candidates.")
        check_share(contest, self.share)
        if not all(math.isfinite(weight) and weight > 0 for weight in self.prior):
            raise AuditError("Both numbers of a prior must be above 0, such as 1,1.")
        named = contest.candidates[0]
        if named.reported is not None and named.reported <= self.share * contest.ballots:
            raise AuditError(
                f"One name alone claims more than {show_share(self.share)} of all "
                f"{contest.ballots:,} ballots, and {named.name} has {named.reported:,}.",
                "List the other candidates too, with ",
                Field.REPORTED("NAME=VOTES"),
                ".",
            )

    def describe(self, contest: Contest) -> str:
        return (
            f"Two-way: {contest.names[0]} needs more than {show_share(self.share)} of all the "
            "ballots, and every other ballot counts as Other."
        )

    def outcome(self, contest: Contest, totals: Totals | None) -> str:
        named = contest.names[0]
        surplus = 1 if totals is None else totals[named] - self.share * sum(totals.values())
        side = "more than" if surplus > 0 else "less than" if surplus else "exactly"
        return f"{named} has {side} {show_share(self.share)} of all the ballots"


def prior_of(contest: Contest) -> tuple[float, float]:
    return contest.rule.prior if isinstance(contest.rule, TwoWay) else FLAT_PRIOR

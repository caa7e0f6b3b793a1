"""A proposal passes with more than a set share of the valid votes."""

from dataclasses import dataclass
from fractions import Fraction

from audit.contests.claims import Claim, pair
from audit.contests.contest import Contest, Totals
from audit.contests.counting_rule import CountingRule
from audit.errors import AuditError
from audit.numerals import show_share


@dataclass(frozen=True)
class Threshold(CountingRule):
    share: Fraction
    proposal: str

    def surplus(self, totals: Totals) -> Fraction:
        """Return the proposal's votes past the line: above 0 if it passes."""
        return totals[self.proposal] - self.share * sum(totals.values())

    def passed(self, contest: Contest) -> bool:
        return self.proposal in contest.winners

    def uncontested(self, contest: Contest) -> bool:
        return super().uncontested(contest) and (self.passed(contest) or not contest.write_ins)

    def line(self, contest: Contest) -> tuple[str, Fraction]:
        return self.proposal, self.share

    def winners(self, contest: Contest, totals: Totals) -> tuple[str, ...]:
        if self.surplus(totals) > 0:
            return (self.proposal,)
        return tuple(name for name in contest.names if name != self.proposal)

    def claims(self, contest: Contest) -> list[Claim]:
        yes, rest = {self.proposal}, set(contest.choices) - {self.proposal}
        if self.passed(contest):
            return [pair(yes, rest, contest.reported, self.share)]
        return [pair(rest, yes, contest.reported, 1 - self.share)]

    def lead(self, claim: Claim, w: int, l: int) -> Fraction:
        return w - claim.share * (w + l)

    def check(self, contest: Contest) -> None:
        if self.proposal not in contest.names:
            raise AuditError("A threshold needs the one choice that it is for.")
        check_share(contest, self.share)

    def describe(self, contest: Contest) -> str:
        return f"{self.proposal} needs more than {show_share(self.share)} of the valid votes."

    def outcome(self, contest: Contest, totals: Totals | None) -> str:
        surplus, share = self.surplus(totals or {}), show_share(self.share)
        if not surplus:
            return f"{self.proposal} has exactly {share} of the valid votes"
        side = "passes, with more" if surplus > 0 else "fails, with less"
        return f"{self.proposal} {side} than {share} of the valid votes"


def check_share(contest: Contest, share: Fraction) -> None:
    if not (contest.seats == contest.votes_allowed == 1 and 0 < share < 1):
        raise AuditError(
            "A threshold is a share between 0 and 1, such as 2/3, in a contest with one seat and "
            "one vote."
        )

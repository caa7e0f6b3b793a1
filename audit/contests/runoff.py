"""A majority of the valid votes wins. Without one, the top two go on to a runoff."""

from dataclasses import dataclass
from fractions import Fraction

from audit.contests.claims import HALF, Claim, Share, Side, over_share, pair, under_share
from audit.contests.contest import Contest, Totals, called
from audit.contests.counting_rule import CountingRule
from audit.errors import AuditError
from audit.names import listed


@dataclass(frozen=True)
class Runoff(CountingRule):
    def winners(self, contest: Contest, totals: Totals) -> tuple[str, ...]:
        """Return the one with a majority, or else the two who go on."""
        people = (name for name in contest.names if name not in contest.lumps)
        top = tuple(sorted(people, key=lambda name: -totals[name])[:2])
        return top[:1] if top and 2 * totals[top[0]] > sum(totals.values()) else top

    def claims(self, contest: Contest) -> list[Claim]:
        totals, top = contest.reported or {}, contest.winners
        if len(top) == 1:
            return [over_share(top[0], HALF, totals)]
        rest = [name for name in contest.choices if name not in top]
        return [
            *(pair({name}, {other}, totals) for name in top for other in rest),
            *(under_share(name, HALF, totals) for name in top),
        ]

    def on_the_line(self, claim: Claim) -> Side:
        """Exactly half is no majority."""
        if not isinstance(claim, Share):
            return Side.NEITHER
        return Side.LOSER if claim.over else Side.WINNER

    def lead(self, claim: Claim, w: int, l: int) -> Fraction:
        return claim.past_the_line(w, l) if isinstance(claim, Share) else Fraction(w - l)

    def check(self, contest: Contest) -> None:
        if not contest.seats == contest.votes_allowed == 1:
            raise AuditError("A contest with a runoff has one seat, and one vote on a ballot.")
        totals = contest.reported or {}
        last = min((totals[name] for name in contest.winners), default=0)
        majority = 2 * last > sum(totals.values())
        if len(contest.winners) < 2 and not majority and not contest.uncontested:
            raise AuditError(
                "Nobody has a majority, and the results do not name two to go on.",
                "Give the results by candidate.",
            )
        for name in sorted(contest.lumps):
            if totals[name] and totals[name] >= last:
                raise AuditError(
                    f"There are {totals[name]:,} votes for {called(name)}, which is several "
                    "people together, and one of them may be in the top two.",
                    "Give the results by candidate.",
                )

    def describe(self, contest: Contest) -> str:
        return "More than half of the valid votes wins. Otherwise the top two go on to a runoff."

    def outcome(self, contest: Contest, totals: Totals | None) -> str:
        totals = totals or {}
        top = self.winners(contest, totals)
        if len(top) == 1:
            return f"{top[0]} wins{'' if contest.uncontested else ' outright, with a majority'}"
        short = "nobody has a majority"
        if 2 * totals[top[0]] == sum(totals.values()):
            short = f"{top[0]} has exactly half of the valid votes, which is not more than half"
        level = [name for name in contest.names if totals[name] == totals[top[1]]]
        if not set(level) <= set(top):
            return f"{short}, and {listed(level)} tie for a place in the runoff"
        return f"{short}, so {listed(top)} go on to a runoff"

"""Those with the most votes take the seats."""

from dataclasses import dataclass
from fractions import Fraction

from audit.contests.claims import Claim, pair
from audit.contests.contest import WRITE_IN, Contest, Totals
from audit.contests.counting_rule import CountingRule
from audit.errors import AuditError
from audit.names import listed
from audit.numerals import plural


@dataclass(frozen=True)
class MostVotes(CountingRule):
    def winners(self, contest: Contest, totals: Totals) -> tuple[str, ...]:
        people = (name for name in contest.names if name not in contest.lumps)
        return tuple(sorted(people, key=lambda name: -totals[name])[: contest.seats])

    def claims(self, contest: Contest) -> list[Claim]:
        losers = [name for name in contest.choices if name not in contest.winners]
        return [
            pair({winner}, {loser}, contest.reported)
            for winner in contest.winners
            for loser in losers
        ]

    def lead(self, claim: Claim, w: int, l: int) -> Fraction:
        return Fraction(w - l)

    def check(self, contest: Contest) -> None:
        reported = contest.reported or {}
        last = min((reported[name] for name in contest.winners), default=0)
        seats_left = len(contest.winners) < min(contest.seats, len(contest.candidates))
        groups = {c.name: reported[c.name] for c in contest.candidates if c.lump}
        if contest.write_ins:
            groups["Write-ins"] = reported[WRITE_IN]
        for name, total in groups.items():
            if total >= last or seats_left:
                raise AuditError(
                    f'"{name}" puts {total:,} votes for several people together, and the last '
                    "winner does not lead it.",
                    "Give the results by candidate.",
                )

    def describe(self, contest: Contest) -> str:
        return (
            f"Most votes win: {plural(contest.seats, 'seat')}, and "
            f"{plural(contest.votes_allowed, 'vote')} allowed on a ballot."
        )

    def outcome(self, contest: Contest, totals: Totals | None) -> str:
        totals, seats = totals or {}, contest.seats
        winners = self.winners(contest, totals)
        level = [name for name in contest.names if totals[name] == totals[winners[-1]]]
        if not set(level) <= set(winners):
            return f"{listed(level)} tie for the last seat" if seats > 1 else f"{listed(level)} tie"
        if seats == 1:
            return f"{winners[0]} wins{'' if contest.uncontested else ', with the most votes'}"
        taken = f"the {seats}" if len(winners) == seats else f"{len(winners)} of the {seats}"
        return f"{listed(winners)} {'takes' if len(winners) == 1 else 'take'} {taken} seats"

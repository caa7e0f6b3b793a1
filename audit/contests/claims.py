"""A contest as a set of claims, and a sample as looks at each claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from audit.contests.contest import NOT_FOUND, WRITE_IN, Contest, RoundTally, Votes

HALF = Fraction(1, 2)


@dataclass(frozen=True, kw_only=True)
class Claim:
    """The winning side has more than `share` of the ballots that are its own or the other's."""

    winner: frozenset[str]
    loser: frozenset[str]
    share: Fraction = HALF
    reported: tuple[int, int] | None = None  # Votes for the winning side, then the losing side.

    @property
    def against_write_ins(self) -> bool:
        return self.loser == {WRITE_IN}

    @property
    def testable(self) -> bool:
        """False for a reported tie or a share exactly on the line, which no sample can confirm."""
        return self.reported is None or self.holds(*self.reported)

    def holds(self, w: int, l: int) -> bool:
        return w > self.share * (w + l)

    def sides(self, counts: Mapping[Votes, int]) -> tuple[int, int]:
        """Return (w, l): the ballots for each side alone. One not found is the losing side's."""
        w = l = 0
        for votes, count in counts.items():
            for_winner = not votes.isdisjoint(self.winner)
            for_loser = votes == NOT_FOUND or not votes.isdisjoint(self.loser)
            if for_winner and not for_loser:
                w += count
            elif for_loser and not for_winner:
                l += count
        return w, l


@dataclass(frozen=True, kw_only=True)
class Look:
    """What one round brought to a claim. These are the round's own counts, not running totals."""

    w: int
    l: int
    neither: int = 0
    committed: bool = True


def claims_of(contest: Contest) -> list[Claim]:
    """Return the claims that together say that the reported outcome is right."""
    reported = contest.reported

    def claim(winner: set[str], loser: set[str], share: Fraction = HALF) -> Claim:
        votes = None
        if reported is not None:
            votes = sum(reported[name] for name in winner), sum(reported[name] for name in loser)
        return Claim(winner=frozenset(winner), loser=frozenset(loser), share=share, reported=votes)

    if contest.uncontested:
        return []
    choices = contest.names if contest.two_way else (*contest.names, WRITE_IN)
    if contest.threshold is not None and contest.proposal is not None:
        yes, rest = {contest.proposal}, set(choices) - {contest.proposal}
        if contest.passed:
            return [claim(yes, rest, contest.threshold)]
        return [claim(rest, yes, 1 - contest.threshold)]
    losers = [name for name in choices if name not in contest.winners]
    return [claim({winner}, {loser}) for winner in contest.winners for loser in losers]


def looks_at(claim: Claim, rounds: Sequence[RoundTally]) -> list[Look]:
    looks = []
    for tally in rounds:
        w, l = claim.sides(tally.counts)
        looks.append(Look(w=w, l=l, neither=tally.size - w - l, committed=tally.committed))
    return looks

"""The two kinds of claim about rankings (Blom, Stuckey and Teague, 2019), and when they suffice."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from audit.advice import Field
from audit.contests.claims import Claim, Side
from audit.contests.contest import Totals, Votes, called
from audit.contests.rankings import ranking_in
from audit.errors import AuditError
from audit.names import listed

MOST_SETS = 200_000  # That the check may visit. It runs whenever an audit is opened.


def needs_rankings() -> AuditError:
    return AuditError(
        "A ranked contest cannot be compared with pools, whole batches or sorted bundles, since "
        "they do not say how each ballot was ranked.",
        "Give a record of each ballot with ",
        Field.RECORDS,
        ", or audit it by polling.",
    )


@dataclass(frozen=True, kw_only=True)
class RankedClaim(Claim):
    """One candidate, `ahead`, cannot go out while another, `behind`, is in."""

    @cached_property
    def ahead(self) -> str:
        return min(self.winner)

    @cached_property
    def behind(self) -> str:
        return min(self.loser)

    def in_totals(self, totals: Totals) -> tuple[int, int]:
        raise needs_rankings()

    @abstractmethod
    def sentence(self) -> str: ...


@dataclass(frozen=True, kw_only=True)
class NeverOutBefore(RankedClaim):
    """One's first choices outnumber all the ballots that could reach the other first."""

    def _side(self, votes: Votes) -> Side:
        for place, name in enumerate(ranking_in(votes)):
            if name == self.ahead:
                return Side.NEITHER if place else Side.WINNER
            if name == self.behind:
                return Side.LOSER
        return Side.NEITHER

    def sentence(self) -> str:
        ahead, behind = called(self.ahead), called(self.behind)
        return (
            f"{ahead} is never out before {behind}: more ballots put {ahead} first than could "
            f"ever count for {behind} while {ahead} is in."
        )


@dataclass(frozen=True, kw_only=True)
class NotNextOut(RankedClaim):
    """One has more votes than the other, when just these candidates are in."""

    among: frozenset[str]

    def _side(self, votes: Votes) -> Side:
        for name in ranking_in(votes):
            if name == self.ahead:
                return Side.WINNER
            if name in self.among:
                return Side.LOSER if name == self.behind else Side.NEITHER
        return Side.NEITHER

    def sentence(self) -> str:
        return (
            f"When only {listed(map(called, sorted(self.among)))} are left, {called(self.ahead)} "
            f"has more votes than {called(self.behind)}, and so is not the next out."
        )


def suffice(claims: Sequence[RankedClaim], choices: Collection[str], winner: str) -> bool:
    """Whether the claims leave no order of elimination that ends with another winner.

    Work back from each other winner, putting back one candidate at a time. To get back to the
    whole field is to find an order that no claim rules out.
    """
    everyone = frozenset(choices)
    not_next = {(claim.ahead, claim.among) for claim in claims if isinstance(claim, NotNextOut)}
    outlast: dict[str, set[str]] = {name: set() for name in everyone}
    for claim in claims:
        if isinstance(claim, NeverOutBefore):
            outlast[claim.behind].add(claim.ahead)
    # A candidate is in only while all who are never out before them are in too.
    waiting = [frozenset({name}) for name in everyone if name != winner and not outlast[name]]
    seen = set(waiting)
    while waiting:
        standing = waiting.pop()
        if standing == everyone or len(seen) > MOST_SETS:
            return False
        for name in everyone - standing:
            before = standing | {name}
            if outlast[name] <= standing and (name, before) not in not_next and before not in seen:
                seen.add(before)
                waiting.append(before)
    return True

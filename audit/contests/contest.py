"""A contest as reported, and the ballots read from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

OTHER = "Other"  # In a two-way contest: every ballot that is not the named candidate's.
WRITE_IN = "write-in"  # All valid write-ins together.

# The valid votes on one ballot, by name.
Votes = frozenset[str]
NO_VOTE: Votes = frozenset()
NOT_FOUND: Votes = frozenset({"not-found"})  # Undecided ballots too: both count for every loser.


@dataclass(frozen=True, kw_only=True)
class Candidate:
    name: str  # Unique within the contest.
    reported: int | None = None
    party: str = ""
    aliases: tuple[str, ...] = ()  # Other ways to type it: a surname, a party's short name.
    lump: bool = False  # Several people's votes together, such as "All other candidates".


@dataclass(frozen=True, kw_only=True)
class Contest:
    """What is fixed about a contest before the first ballot is chosen.

    A two-way contest has two candidates, the named one and then OTHER, and every ballot that was
    found is a vote for one of them. It alone may lack reported totals, and it alone has a prior.
    """

    name: str
    ballots: int  # N: all the ballots that the sample is drawn from.
    candidates: tuple[Candidate, ...]
    seats: int = 1
    votes_allowed: int = 1
    two_way: bool = False
    threshold: Fraction | None = None  # The share of valid votes that `proposal` must exceed.
    proposal: str | None = None  # Set when, and only when, there is a threshold.
    write_ins: int = 0  # As reported.
    prior: tuple[float, float] = (1.0, 1.0)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(candidate.name for candidate in self.candidates)

    @cached_property
    def reported(self) -> Mapping[str, int] | None:
        """Reported votes by name, with WRITE_IN unless the contest is two-way."""
        votes = {c.name: c.reported for c in self.candidates if c.reported is not None}
        if len(votes) < len(self.candidates):
            return None
        return votes if self.two_way else {**votes, WRITE_IN: self.write_ins}

    @cached_property
    def passed(self) -> bool:
        """Whether the proposal is reported to have more than its threshold."""
        if self.threshold is None or self.proposal is None or self.reported is None:
            return True
        return self.reported[self.proposal] > self.threshold * sum(self.reported.values())

    @cached_property
    def winners(self) -> tuple[str, ...]:
        """The reported winners. Where a proposal failed, all who stood against it."""
        if self.proposal is not None:
            return tuple(name for name in self.names if (name == self.proposal) == self.passed)
        if self.two_way:
            return self.names[:1]
        people = (candidate for candidate in self.candidates if not candidate.lump)
        ranked = sorted(people, key=lambda candidate: -(candidate.reported or 0))
        return tuple(candidate.name for candidate in ranked[: self.seats])

    @property
    def uncontested(self) -> bool:
        return len(self.candidates) <= self.seats


@dataclass(frozen=True)
class RoundTally:
    """One closed round's ballots, counted by the votes on each."""

    counts: Mapping[Votes, int]
    committed: bool

    @property
    def size(self) -> int:
        return sum(self.counts.values())

"""A contest as reported, and the ballots read from it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from audit.names import fold

if TYPE_CHECKING:
    from audit.contests.claims import Claim
    from audit.contests.counting_rule import CountingRule

OTHER = "Other"  # In a two-way contest: every ballot that is not the named candidate's.
WRITE_IN = "write-in"  # All valid write-ins together.
UNNAMED = "Contest"  # What files and scripts call a contest that was given no name.
_LATER_UNNAMED = re.compile(rf"{UNNAMED} \d+")
_RIVALS_IN_A_TITLE = 3

# The valid votes on one ballot, by name.
Votes = frozenset[str]
NO_VOTE: Votes = frozenset()
NOT_FOUND: Votes = frozenset({"not-found"})  # Undecided ballots too: both count for every loser.

Totals = Mapping[str, int]  # Votes by name.


def votes_seen(counts: Mapping[Votes, int]) -> Counter[str]:
    seen: Counter[str] = Counter()
    for votes, count in counts.items():
        if votes != NOT_FOUND:
            seen.update(dict.fromkeys(votes, count))
    return seen


def called(choice: str) -> str:
    """Return a choice as a sentence names it."""
    return "any write-in" if choice == WRITE_IN else choice


@dataclass(frozen=True, kw_only=True)
class Candidate:
    name: str  # Unique within the contest.
    reported: int | None = None
    party: str = ""
    aliases: tuple[str, ...] = ()  # Other ways to type it: a surname, a party's short name.
    lump: bool = False  # Several people's votes together, such as "All other candidates".


@dataclass(frozen=True, kw_only=True)
class Contest:
    """What is fixed about a contest before the first ballot is chosen."""

    name: str
    ballots: int  # N: all the ballots that the sample is drawn from.
    candidates: tuple[Candidate, ...]
    rule: "CountingRule"
    seats: int = 1
    votes_allowed: int = 1
    write_ins: int = 0  # As reported.

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(candidate.name for candidate in self.candidates)

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """All that have a total: the candidates, and under most rules WRITE_IN."""
        return self.rule.choices(self)

    @cached_property
    def lumps(self) -> frozenset[str]:
        """The choices that stand for several people together."""
        return frozenset({WRITE_IN, *(each.name for each in self.candidates if each.lump)})

    @cached_property
    def in_order(self) -> tuple[Candidate, ...]:
        """The candidates in the one order of every sheet, screen and prompt.

        Results files often list the winner first, and that order would tell a board who it was.
        """
        return tuple(
            sorted(self.candidates, key=lambda c: (c.lump or c.name == OTHER, fold(c.name)))
        )

    @cached_property
    def title(self) -> str:
        """What people are shown. A contest that was given no name goes by its candidates."""
        if self.name != UNNAMED and not _LATER_UNNAMED.fullmatch(self.name):
            return self.name
        names = [each.name for each in self.in_order]
        if len(names) > _RIVALS_IN_A_TITLE:
            names = [*names[:2], f"{len(names) - 2} others"]
        rivals = " v ".join(names)
        return rivals if self.name == UNNAMED else f"{self.name} ({rivals})"

    @cached_property
    def reported(self) -> Totals | None:
        """Reported votes for each of the choices. Only a two-way contest may lack them."""
        votes = {c.name: c.reported for c in self.candidates if c.reported is not None}
        if len(votes) < len(self.candidates):
            return None
        return {name: votes.get(name, self.write_ins) for name in self.choices}

    @cached_property
    def winners(self) -> tuple[str, ...]:
        """The reported winners. Where a proposal failed, all who stood against it."""
        return self.names[:1] if self.reported is None else self.rule.winners(self, self.reported)

    @cached_property
    def claims(self) -> tuple["Claim", ...]:
        """The claims that together say that the reported outcome is right."""
        return tuple(self.rule.claims(self))

    @cached_property
    def uncontested(self) -> bool:
        return self.rule.uncontested(self)

    @cached_property
    def reported_tie(self) -> bool:
        """Whether the reported result is exactly on a line, so that no sample can confirm it."""
        return not self.uncontested and not all(claim.testable for claim in self.claims)


@dataclass(frozen=True)
class RoundTally:
    """One closed round's ballots, counted by the votes on each."""

    counts: Mapping[Votes, int]
    committed: bool

    @property
    def size(self) -> int:
        return sum(self.counts.values())

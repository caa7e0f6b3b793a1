"""A sample as looks at each claim: one at the end of each round."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from audit.contests.claims import Claim
from audit.contests.contest import RoundTally
from audit.stats.sides import Kinds

_MANY_CLAIMS = 10


class Look(NamedTuple):
    """What one round brought to a claim. These are the round's own counts, not running totals."""

    w: int
    l: int
    neither: int = 0
    committed: bool = True


class Seen(NamedTuple):
    """Running totals for a claim: its two sides, and all the ballots drawn."""

    w: int = 0
    l: int = 0
    drawn: int = 0

    def plus(self, look: Look) -> "Seen":
        return Seen(self.w + look.w, self.l + look.l, self.drawn + look.w + look.l + look.neither)


def looks_at(claim: Claim, rounds: Sequence[RoundTally]) -> list[Look]:
    """Return a claim's looks, in the order of the rounds."""
    return [_look(tally, *claim.sides(tally.counts)) for tally in rounds]


def _look(tally: RoundTally, w: int, l: int) -> Look:
    return Look(w=w, l=l, neither=tally.size - w - l, committed=tally.committed)


def looks_at_each(claims: Sequence[Claim], rounds: Sequence[RoundTally]) -> Iterator[list[Look]]:
    """Yield `looks_at` for each claim. For many claims, the ballots are added up as a table."""
    if len(claims) < _MANY_CLAIMS:
        for claim in claims:
            yield looks_at(claim, rounds)
        return
    every = dict.fromkeys(votes for tally in rounds for votes in tally.counts)
    kinds, columns = Kinds(every), {votes: column for column, votes in enumerate(every)}
    counts = np.zeros((len(rounds), len(every)), dtype=np.int64)
    for row, tally in zip(counts, rounds, strict=True):
        row[[columns[votes] for votes in tally.counts]] = list(tally.counts.values())
    sizes = [tally.size for tally in rounds]
    for claim in claims:
        ours, theirs = kinds.sides(claim)
        wins, losses = (counts @ ours).tolist(), (counts @ theirs).tolist()
        yield [
            Look(w=w, l=l, neither=size - w - l, committed=tally.committed)
            for w, l, size, tally in zip(wins, losses, sizes, rounds, strict=True)
        ]

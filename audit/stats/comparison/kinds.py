"""What the count reported of one unit in one contest, and what a board read from it.

A unit is what is drawn: a card, or a whole batch.
"""

from dataclasses import dataclass

from audit.contests.contest import Contest, Totals, Votes

FrozenTotals = tuple[tuple[str, int], ...]


def frozen_totals(totals: Totals) -> FrozenTotals:
    """Return totals in the one form in which equal totals compare equal."""
    return tuple(sorted((name, votes) for name, votes in totals.items() if votes))


@dataclass(frozen=True, slots=True)
class Card:
    """A card with a record of its own, or in a bundle sorted by candidate."""

    votes: Votes
    lacks_contest: bool = False
    counted: bool = False  # It is taken for one of an independent count of the contest's cards.


@dataclass(frozen=True, slots=True)
class Pool:
    """One card of a group of which only the totals are known."""

    totals: FrozenTotals
    ballots: int  # In the whole pool.


@dataclass(frozen=True, slots=True)
class WholeBatch:
    """A batch that is counted in full if it is drawn."""

    totals: FrozenTotals
    ballots: int  # By the manifest.


@dataclass(frozen=True, slots=True)
class Unrecorded:
    """A card, or a whole batch, of which the count says nothing. It is reported at the floor."""

    ballots: int = 1
    counted: bool = False  # As for a Card.


@dataclass(frozen=True, slots=True)
class Outside:
    """A unit that has no part in the contest, whatever is on it."""


UnitKind = Card | Pool | WholeBatch | Unrecorded | Outside


@dataclass(frozen=True, slots=True)
class CardRead:
    votes: Votes  # NOT_FOUND for a card that is not found, or undecided.
    lacks_contest: bool = False


@dataclass(frozen=True, slots=True)
class BatchRead:
    """A board's count of a batch. One that is not found has no totals and no ballots."""

    totals: FrozenTotals  # As the counting rule sees them: a two-way contest's blanks are Other's.
    ballots: int  # The board's own count of papers.
    undecided: int = 0  # Among those papers.
    mixed_with: tuple[WholeBatch | Unrecorded, ...] = ()  # Other batches that this count covers.


UnitRead = CardRead | BatchRead


def leftover(contest: Contest, totals: Totals | None, ballots: int) -> Pool | Unrecorded:
    """Return the kind of the ballots that have no record, given the totals left over for them."""
    if totals is None or ballots < 1 or contest.rule.ranked:
        return Unrecorded()
    each_fits = all(0 <= votes <= ballots for votes in totals.values())
    all_fit = sum(totals.values()) <= ballots * contest.votes_allowed
    return Pool(frozen_totals(totals), ballots) if each_fits and all_fit else Unrecorded()

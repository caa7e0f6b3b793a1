"""A board's pile: its part of a round, and how far its members have read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from audit.errors import AuditError
from audit.ledger.pulling import Pull
from audit.ledger.room import BoardDesk, Paper, SignOff
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.workflow.audit_file import View


class BoardInRound(NamedTuple):
    ballot_set: int
    round: int
    board: int


# By how a round is shared out, and then by board. They are kept so that saving a ballot costs the
# same however long the round is.
_PILES: dict[object, dict[int, list[Pull]]] = {}


def _sharing(current: Round) -> object:
    """The seed's hash vouches for all that picks the ballots."""
    return current.seeding.hash if current.seeding else "", current.piles, current.area_boards


def _piles(view: View, ballot_set: BallotSet, current: Round) -> dict[int, list[Pull]]:
    key = ballot_set.number, _sharing(current)
    if key not in _PILES:
        piles: dict[int, list[Pull]] = {}
        for pull in view.pulls(ballot_set, current).values():
            piles.setdefault(pull.board, []).append(pull)
        _PILES[key] = piles
    return _PILES[key]


@dataclass(eq=False)
class Pile:
    """One board's part of a round. Use it while the audit is held."""

    audit: Audit
    ballot_set: BallotSet
    round: Round
    board: int
    pulls: Sequence[Pull]

    @property
    def sharing(self) -> object:
        """It stays the same while the round's ballots stay with the same boards."""
        return _sharing(self.round)

    @property
    def place(self) -> BoardInRound:
        return BoardInRound(self.ballot_set.number, self.round.number, self.board)

    @property
    def where(self) -> dict[str, Any]:
        return {"set": self.ballot_set.number, "round": self.round.number, "board": self.board}

    @property
    def desk(self) -> BoardDesk:
        return self.audit.room.desk(*self.place)

    @property
    def double_entry(self) -> bool:
        return self.audit.room.readers_at(self.desk) > 1

    @property
    def sign_off(self) -> SignOff | None:
        signed = reversed(self.audit.room.sign_offs)
        return next((s for s in signed if (s.set, s.round, s.board) == self.place), None)

    @cached_property
    def contests(self) -> list[str]:
        """The contests that are entered ballot by ballot: all but those that have a tally."""
        return [n for n in self.round.awaited if not self.round.tallied(n, self.board)]

    @property
    def finished(self) -> bool:
        if not self.pulls:  # Perhaps the round was shared out again, among fewer boards.
            return True
        pile = self.round.pile(self.board)
        return all(self.round.entered_by(name, self.board) == pile for name in self.contests)

    def entered(self, draw: int) -> bool:
        """Whether the ballot already counts: signed for, or entered some other way."""
        stored = self.round.ballots.get(draw, ())
        return all(name in stored for name in self.contests)

    def paper(self, draw: int) -> Paper:
        """Return a ballot's readings. A void after sign-off has it read afresh."""
        paper = self.desk.papers.get(draw)
        return Paper() if paper is None or (paper.signed and not self.entered(draw)) else paper

    def awaits(self, draw: int, member: int) -> bool:
        paper = self.paper(draw)
        return not (self.entered(draw) or paper.outcome or member in paper.standing)

    @property
    def unsettled(self) -> int:
        """How many ballots still need a reading."""
        return sum(not (self.entered(p.draw) or self.paper(p.draw).outcome) for p in self.pulls)


def pile_of(view: View, place: BoardInRound) -> Pile:
    ballot_set = view.audit.sets[place.ballot_set - 1]
    current = ballot_set.round_numbered(place.round)
    if current is None:  # A corrected seed of a majority may draw other seats.
        raise AuditError(f"{ballot_set.name} has nothing to read in round {place.round}.")
    pulls = _piles(view, ballot_set, current).get(place.board, [])
    return Pile(view.audit, ballot_set, current, place.board, pulls)

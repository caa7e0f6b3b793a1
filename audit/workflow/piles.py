"""A board's pile: its part of a round, and how far its members have read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from audit.ledger.pulling import Pull
from audit.ledger.room import BoardDesk, Paper, SignOff
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.workflow.audit_file import View


class BoardInRound(NamedTuple):
    ballot_set: int
    round: int
    board: int


class _Piles(NamedTuple):
    by_board: dict[int, list[Pull]]
    places: dict[int, tuple[int, int]]  # By draw: its board, and its place in that pile from 0.


# By the seed's hash, which vouches for all that picks the ballots, and the piles. They are kept
# so that saving a ballot costs the same however long the round is.
_PILES: dict[tuple[str, tuple[int, ...]], _Piles] = {}


def _piles(view: View, ballot_set: BallotSet, current: Round) -> _Piles:
    key = (current.seeding.hash if current.seeding else "", current.piles)
    if key not in _PILES:
        piles = _Piles({}, {})
        for pull in view.pulls(ballot_set, current).values():
            pile = piles.by_board.setdefault(pull.board, [])
            piles.places[pull.draw] = pull.board, len(pile)
            pile.append(pull)
        _PILES[key] = piles
    return _PILES[key]


@dataclass
class Pile:
    """One board's part of a round. Use it while the audit is held."""

    audit: Audit
    ballot_set: BallotSet
    round: Round
    board: int
    pulls: Sequence[Pull]
    _places: Mapping[int, tuple[int, int]]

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

    def index_of(self, draw: int) -> int | None:
        """Return a ballot's place in the pile, from 0, if it is this board's."""
        board, index = self._places.get(draw, (None, None))
        return index if board == self.board else None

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

    def turns(self, members: Sequence[int], start: int = 0) -> Iterator[tuple[Pull, int]]:
        """Yield what these members have yet to read, in pull order from a place in the pile."""
        for index in range(start, len(self.pulls)):
            pull = self.pulls[index]
            yield from ((pull, member) for member in members if self.awaits(pull.draw, member))

    def returned_to(self, members: Sequence[int]) -> list[Pull]:
        draws = (d for d in self.desk.returned if any(self.awaits(d, m) for m in members))
        return [self.pulls[i] for i in sorted(self._places[draw][1] for draw in draws)]

    @property
    def unsettled(self) -> int:
        """How many ballots still need a reading."""
        return sum(not (self.entered(p.draw) or self.paper(p.draw).outcome) for p in self.pulls)


def pile_of(view: View, place: BoardInRound) -> Pile:
    ballot_set = view.audit.sets[place.ballot_set - 1]
    current = ballot_set.rounds[place.round - 1]
    piles = _piles(view, ballot_set, current)
    pulls = piles.by_board.get(place.board, [])
    return Pile(view.audit, ballot_set, current, place.board, pulls, piles.places)

"""A board's one list: its piles in every set that feeds its area, with each ballot once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from audit.contests.marks import Read
from audit.ledger.areas import BOARDS_TO_AN_AREA, Area
from audit.ledger.pulling import Pull, area_order
from audit.ledger.room import Paper, SignOff
from audit.ledger.rounds import Round
from audit.workflow.areas import open_rounds
from audit.workflow.audit_file import View
from audit.workflow.piles import BoardInRound, Pile, pile_of


class ListedBallot(NamedTuple):
    """One ballot, or whole batch, on a board's list."""

    draws: Mapping[int, Pull]  # One for each set that drew it.
    parts: Sequence[tuple[Pile, Pull]]  # Its draws, in the piles that are not finished.

    @property
    def pull(self) -> Pull:
        """How the area's papers show it."""
        return next(iter(self.draws.values()))

    @property
    def papers(self) -> list[Paper]:
        """Its readings, in each set for which it does not count yet."""
        return [pile.paper(pull.draw) for pile, pull in self.parts if not pile.entered(pull.draw)]

    @property
    def entered(self) -> bool:
        return not self.papers

    @property
    def settled(self) -> bool:
        return all(paper.outcome for paper in self.papers)

    @property
    def disputed(self) -> bool:
        return any(paper.disputed for paper in self.papers)

    @property
    def differing(self) -> tuple[str, ...]:
        return tuple(name for paper in self.papers for name in paper.differing)

    @property
    def notes(self) -> str:
        return " ".join(dict.fromkeys(paper.notes for paper in self.papers if paper.notes))

    @property
    def outcome(self) -> dict[str, Read]:
        return {n: read for paper in self.papers for n, read in (paper.outcome or {}).items()}

    def awaits(self, member: int) -> bool:
        return any(pile.awaits(pull.draw, member) for pile, pull in self.parts)


class _Order(NamedTuple):
    ballots: Sequence[Sequence[tuple[int, Pull]]]  # Each one's draws, with their piles' places.
    places: Mapping[int, int]  # By draw: its ballot's place in the list, from 0.


# Kept so that saving a ballot costs the same however long the list is.
_ORDERS: dict[object, _Order] = {}


def _order_of(piles: Sequence[Pile]) -> _Order:
    key = tuple((pile.board, pile.sharing) for pile in piles)
    if key not in _ORDERS:
        drawn = [(place, pull) for place, pile in enumerate(piles) for pull in pile.pulls]
        if len(piles) == 1:
            ballots = [[each] for each in drawn]
        else:
            by_paper: dict[tuple[int, int], list[tuple[int, Pull]]] = {}
            for place, pull in drawn:
                by_paper.setdefault((pull.in_area, pull.position), []).append((place, pull))
            ballots = sorted(by_paper.values(), key=lambda draws: area_order(draws[0][1]))
        places = {pull.draw: i for i, draws in enumerate(ballots) for _, pull in draws}
        _ORDERS[key] = _Order(ballots, places)
    return _ORDERS[key]


@dataclass
class BoardList:
    """All that one board has to read. Use it while the audit is held."""

    board: int
    area: Area | None  # If the board stays in one.
    piles: Sequence[Pile]  # In the order of their sets.

    @cached_property
    def _order(self) -> _Order:
        return _order_of(self.piles)

    @cached_property
    def unfinished(self) -> list[Pile]:
        return [pile for pile in self.piles if not pile.finished]

    @property
    def finished(self) -> bool:
        return not self.unfinished

    def __len__(self) -> int:
        return len(self._order.ballots)

    def __getitem__(self, index: int) -> ListedBallot:
        draws = [(self.piles[place], pull) for place, pull in self._order.ballots[index]]
        parts = [(pile, pull) for pile, pull in draws if pile in self.unfinished]
        return ListedBallot({pull.draw: pull for _, pull in draws}, parts)

    def ballots(self, start: int = 0) -> Iterator[ListedBallot]:
        return (self[index] for index in range(start, len(self)))

    def index_of(self, draw: int) -> int | None:
        """Return a ballot's place in the list, from 0, if it is this board's."""
        return self._order.places.get(draw)

    @property
    def names(self) -> dict[int, str]:
        piles = self.unfinished or self.piles
        return {member: name for pile in piles for member, name in pile.desk.names.items()}

    @property
    def double_entry(self) -> bool:
        return any(pile.double_entry for pile in self.unfinished)

    @property
    def latest(self) -> int:
        """The last reading's number in the log."""
        return max(pile.desk.latest for pile in self.piles)

    @property
    def unsigned(self) -> list[int]:
        return sorted({member for pile in self.unfinished for member in pile.desk.unsigned})

    @property
    def sign_off(self) -> SignOff | None:
        signed = filter(None, (pile.sign_off for pile in self.piles))
        return max(signed, key=lambda each: each.at, default=None)

    @property
    def unsettled(self) -> int:
        """How many ballots still need a reading."""
        return sum(not ballot.settled for ballot in self.ballots())

    def turns(self, members: Sequence[int], start: int = 0) -> Iterator[tuple[Pull, int]]:
        """Yield what these members have yet to read, in pull order from a place in the list."""
        for ballot in self.ballots(start):
            yield from ((ballot.pull, member) for member in members if ballot.awaits(member))

    def returned_to(self, members: Sequence[int]) -> list[Pull]:
        places = {
            self._order.places[draw]
            for pile in self.unfinished
            for draw in pile.desk.returned
            if any(pile.awaits(draw, member) for member in members)
        }
        return [self[index].pull for index in sorted(places)]


def marks_in(current: Round, marks: Mapping[str, Read]) -> dict[str, Read]:
    """Return those of a ballot's readings that one round asks for. A draw counts for no other."""
    return {name: read for name, read in marks.items() if name in current.contests}


def read_together(one: Round, other: Round) -> bool:
    """Whether two sets' rounds were on an area's list at the same time."""
    if one.seeding is None or other.seeding is None:
        return False
    (earlier, _), (_, later) = sorted(
        [(one, one.seeding), (other, other.seeding)], key=lambda pair: pair[1].number
    )
    return one.seed == other.seed or earlier.closed_at is None or later.at <= earlier.closed_at


def list_of(view: View, place: BoardInRound) -> BoardList:
    """Return the list that a slip opens. A round drawn after the slip's own needs new slips."""
    own = pile_of(view, place)
    if not own.round.area_boards:
        return BoardList(place.board, None, [own])
    area = list(view.audit.areas.values())[place.board // BOARDS_TO_AN_AREA - 1]
    piles = (
        pile_of(view, BoardInRound(ballot_set.number, current.number, place.board))
        for ballot_set, current in open_rounds(view.audit, area)
        if current is own.round
        or (ballot_set is not own.ballot_set and read_together(own.round, current))
    )
    return BoardList(place.board, area, [pile for pile in piles if pile.pulls] or [own])

"""An area's part of the open rounds: one list, whatever sets feed it, with each ballot once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from audit.advice import Field
from audit.contests.marks import MISSING, Read
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.areas import BOARDS_TO_AN_AREA, Area
from audit.ledger.chain import Event
from audit.ledger.pulling import NO_BOARD, Pull, area_order, check_same_ballot, fair_piles
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.workflow.audit_file import AuditFile, View, Writer
from audit.workflow.recording import check_found_in_all, log_ballot


class SetDraw(NamedTuple):
    """One set's draw of a ballot."""

    ballot_set: BallotSet
    round: Round
    pull: Pull


class Errand(NamedTuple):
    """One ballot, or whole batch, to fetch and read. Several sets may have drawn it."""

    draws: tuple[SetDraw, ...]

    @property
    def pull(self) -> Pull:
        """How the area's list shows it."""
        return self.draws[0].pull

    @property
    def contests(self) -> list[str]:
        """The contests that it counts for: those of the sets that drew it."""
        return [name for each in self.draws for name in each.round.awaited]

    @property
    def unread(self) -> list[str]:
        return [
            name
            for each in self.draws
            for name in each.round.awaited
            if name not in each.round.ballots.get(each.pull.draw, ())
        ]


def open_rounds(audit: Audit, area: Area) -> list[tuple[BallotSet, Round]]:
    """Return the seeded, open rounds of the sets that the area is in."""
    rounds = ((each, each.open_round) for each in audit.sets_in(area))
    return [(each, current) for each, current in rounds if current and current.seed]


def errands_in(view: View, area: Area, rounds: Iterable[tuple[BallotSet, Round]]) -> list[Errand]:
    """Return the area's ballots in these rounds, in pull order."""
    by_place: dict[object, list[SetDraw]] = {}
    for ballot_set, current in rounds:
        for pull in view.pulls_in(ballot_set, current, area.name):
            by_place.setdefault(pull.in_area, []).append(SetDraw(ballot_set, current, pull))
    errands = (Errand(tuple(draws)) for draws in by_place.values())
    return sorted(errands, key=lambda errand: area_order(errand.pull))


def rounds_in(audit: Audit, area: Area, number: int | None = None) -> list[tuple[BallotSet, Round]]:
    """Return the rounds on an area's list: the open ones, or each set's round of this number."""
    if number is None:
        return open_rounds(audit, area)
    numbered = ((each, read) for each in audit.sets_in(area) for read in each.rounds)
    return [(each, read) for each, read in numbered if read.number == number and read.seed]


def area_list(view: View, area: Area, round_number: int | None = None) -> list[Errand]:
    return errands_in(view, area, rounds_in(view.audit, area, round_number))


def errand_of(view: View, area: Area, draw: int) -> Errand:
    """Return the ballot with this draw number, and its draws in the area's other open rounds."""
    for ballot_set in view.audit.sets_in(area):
        read = ballot_set.round_of(draw)
        pull = view.pulls(ballot_set, read).get(draw) if read else None
        if read and pull and pull.area == area.name:
            twins = (
                SetDraw(other, current, twin)
                for other, current in open_rounds(view.audit, area)
                if other is not ballot_set
                and (twin := view.by_place(other, current).get((area.name, pull.in_area)))
            )
            return Errand((SetDraw(ballot_set, read, pull), *twins))
    raise AuditError(
        f"Draw {draw} is not on a pull list of {area.name}.", "Check that this is the right list."
    )


def marks_for(drawn: SetDraw, marks: Mapping[str, Read]) -> dict[str, Read]:
    """Return those of a ballot's readings that count for one set. A draw counts for no other."""
    if set(marks.values()) == {(MISSING,)}:
        return dict.fromkeys(drawn.round.by_ballot(drawn.pull.board), (MISSING,))
    return {name: read for name, read in marks.items() if name in drawn.round.contests}


def record_errand(
    file: AuditFile,
    area_name: str,
    draw: int,
    marks: Mapping[str, Read],
    *,
    number: int | None = None,
    note: str = "",
    by: str | None = None,
) -> list[Event]:
    """Enter one ballot of an area's list, for every set that drew it."""
    with file.writing(by) as writer:
        errand = errand_of(writer, writer.audit.find_area(area_name), draw)
        if number is not None:
            check_same_ballot({draw: errand.pull}, draw, number)
        check_found_in_all(marks)
        for each in errand.draws:
            own = marks_for(each, marks)
            already_lost = (MISSING,) in own.values() and own == each.round.marks_on(each.pull.draw)
            if own and not (already_lost and errand.unread):
                if each.round.closed:
                    raise AuditError(
                        f"Draw {draw} is in round {each.round.number}, which is closed."
                    )
                log_ballot(writer, each.ballot_set, each.pull.draw, own, note)
        if not writer.logged:
            raise AuditError(
                f"Draw {draw} is read for {listed(errand.contests)}, and no other contest."
            )
        return list(writer.logged)


def _log_piles(
    writer: Writer, ballot_set: BallotSet, current: Round, boards: Mapping[int, int]
) -> None:
    """Log a round's piles, given the board of each draw."""
    piles: dict[int, int] = {}
    for pull in writer.pulls(ballot_set, current).values():
        if pull.board != NO_BOARD:
            board = boards.get(pull.draw, pull.board)
            piles[board] = piles.get(board, 0) + 1
    if (tuple(piles), tuple(piles.values())) != (current.area_boards, current.piles):
        writer.log(
            events.ShareOut(
                set=ballot_set.number,
                round=current.number,
                boards=tuple(piles),
                shares=tuple(piles.values()),
            )
        )


def _begun(audit: Audit, area: Area, ballot_set: BallotSet, current: Round) -> bool:
    return any(
        board in current.touched_boards
        or audit.room.desk(ballot_set.number, current.number, board).papers
        for board in current.area_boards
        if area.has_board(board)
    )


def boards_in(audit: Audit, area: Area) -> int:
    """Return how many boards the area last had."""
    rounds = (read for each in audit.sets_in(area) for read in each.rounds[-2:])
    numbers = (board for read in rounds for board in read.area_boards if area.has_board(board))
    return max((board % BOARDS_TO_AN_AREA for board in numbers), default=1)


def share_by_area(writer: Writer, wanted: Mapping[Area, int], seeded: Sequence[Round] = ()) -> None:
    """Share each area's list among its own boards. A ballot that two sets drew goes to one board.

    Rounds that were just `seeded` are shared out in any case. Work that has begun stays as it is.
    """
    boards: dict[tuple[BallotSet, Round], dict[int, int]] = {}
    for area, count in wanted.items():
        if not 0 < count < BOARDS_TO_AN_AREA:
            raise AuditError(
                f"An area has from 1 to {BOARDS_TO_AN_AREA - 1} boards.",
                "Check ",
                Field.BOARDS,
                ".",
            )
        rounds = [
            pair
            for pair in open_rounds(writer.audit, area)
            if pair[1].area_boards or pair[1] in seeded
        ]
        free = [pair for pair in rounds if not _begun(writer.audit, area, *pair)]
        if not seeded and len(free) < max(len(rounds), 1):
            raise AuditError(
                f"{area.name} has entries, so its ballots stay with the boards that have them."
                if rounds
                else f"{area.name} has no open round whose boards stay in their areas."
            )
        errands = errands_in(writer, area, free)
        pulls = [errand.pull for errand in errands]
        piles = fair_piles(len(pulls), max(min(count, len(pulls)), 1), pulls)
        owners = (area.board(own) for own, pile in enumerate(piles, 1) for _ in range(pile))
        for errand, board in zip(errands, owners, strict=True):
            for ballot_set, current, pull in errand.draws:
                boards.setdefault((ballot_set, current), {})[pull.draw] = board
    for (ballot_set, current), own in boards.items():
        _log_piles(writer, ballot_set, current, own)


def choose_boards(file: AuditFile, area_name: str, count: int, *, by: str | None = None) -> None:
    """Give one area its own number of boards, for the rounds that are open."""
    with file.writing(by) as writer:
        share_by_area(writer, {writer.audit.find_area(area_name): count})

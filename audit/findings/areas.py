"""Where each area has got to, and what its extra ballots showed."""

from collections.abc import Iterator
from dataclasses import dataclass

from audit.contests.marks import Read
from audit.ledger.areas import Area
from audit.ledger.pulling import Pull, Pulls
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet


@dataclass(kw_only=True)
class AreaProgress:
    """A ballot that two sets drew counts once. Where whole batches are drawn, these count them."""

    area: Area
    ballots: int = 0  # That it holds.
    read: int = 0  # In closed rounds.
    to_read: int = 0  # In the open rounds.
    entered: int = 0  # Of those, for every contest.
    counts_awaited: tuple[str, ...] = ()  # Contests whose hand count it has yet to give.

    @property
    def late(self) -> bool:
        return self.entered < self.to_read or bool(self.counts_awaited)


def own_boards(area: Area, ballot_set: BallotSet, read: Round) -> list[int]:
    """Return the area's boards in a round. One that may go to any area belongs to none."""
    if read.area_boards:
        return [board for board in read.area_boards if area.has_board(board)]
    return list(read.boards) if list(ballot_set.areas) == [area.name] else []


def _is_entered(current: Round, pull: Pull) -> bool:
    stored = current.ballots.get(pull.draw, ())
    return all(
        name in stored
        or (
            current.tallied(name, pull.board)
            and current.entered_by(name, pull.board) == current.pile(pull.board)
        )
        for name in current.awaited or current.contests
    )


def area_progress(audit: Audit, pulls: Pulls) -> list[AreaProgress]:
    found = {name: AreaProgress(area=area) for name, area in audit.areas.items()}
    read: set[tuple[str, int]] = set()
    entered: dict[tuple[str, int], bool] = {}
    for ballot_set in audit.sets:
        for name, part in ballot_set.areas.items():
            found[name].ballots = max(found[name].ballots, part.ballots)
        for contest in ballot_set.hand_counts:
            for name in ballot_set.counts_awaited(contest):
                found[name].counts_awaited += (contest,)
        for each in ballot_set.rounds:
            for pull in pulls.get((ballot_set.number, each.number), ()):
                place = pull.area, pull.in_area
                if pull.area and each.closed:
                    # A hand count can close a round before its ballots are read.
                    if each.awaited or _is_entered(each, pull):
                        read.add(place)
                elif pull.area:
                    entered[place] = entered.get(place, True) and _is_entered(each, pull)
    for name, _ in read:
        found[name].read += 1
    for (name, _), done in entered.items():
        found[name].to_read += 1
        found[name].entered += done
    return list(found.values())


def extra_readings(ballot_set: BallotSet) -> Iterator[tuple[Round, int, dict[str, Read]]]:
    """Yield each extra draw of the closed rounds, with what it showed. None bears on a risk."""
    for each in ballot_set.rounds:
        for draw in each.draws[each.size :] if each.closed else ():
            yield each, draw, each.marks_on(draw)

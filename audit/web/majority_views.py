"""What the administrator's page and the observers' both show of a majority."""

from typing import NamedTuple

from audit.findings.majority import MajorityFigures
from audit.ledger import events
from audit.ledger.areas import Area
from audit.ledger.majority import NationalRound
from audit.ledger.state import BallotSet
from audit.reports.seat_chart import seat_chart
from audit.web.differences import PlacedDifference, placed_differences
from audit.web.progress import piles_of, progress_of
from audit.wording import majority as words
from audit.workflow.audit_file import View

# A majority has hundreds of these entries, which would bury its main steps.
OF_EACH_SEAT = (events.SetUp, events.RevealRecords)


class SeatProgress(NamedTuple):
    seat: BallotSet
    size: int
    done: int
    state: str
    is_finished: bool


def area_of(seat: BallotSet) -> Area:
    (part,) = seat.areas.values()
    return part.area


def _progress(view: View, seat: BallotSet, current: NationalRound) -> SeatProgress:
    part = current.parts[seat]
    if part.closed:
        return SeatProgress(seat, part.size, part.size, "Finished", is_finished=True)
    boards = list(map(progress_of, piles_of(view, seat, part, part.boards)))
    states = {each.state for each in boards}
    state = states.pop() if len(states) == 1 else "Reading"
    done = len(part.missing) + sum(each.done for each in boards)
    return SeatProgress(seat, part.size, done, state, is_finished=False)


def seats_drawn(view: View, current: NationalRound | None) -> list[SeatProgress]:
    """Return how far each seat of the round has got, with those that are awaited first."""
    found = [_progress(view, seat, current) for seat in current.parts] if current else []
    return sorted(found, key=lambda each: (each.is_finished, each.seat.name))


def closed_differences(view: View, figures: MajorityFigures) -> list[PlacedDifference]:
    """A seat may have finished its part of a round that is still open. That part is left out."""
    closed = len(figures.parliament.closed_rounds)
    read = (figures.of_seat(each.seat) for each in figures.standings if each.read)
    placed = placed_differences(view, read)
    return [each for each in placed if each.difference.round.number <= closed]


def findings_shown(figures: MajorityFigures) -> dict[str, object]:
    """Return what the templates need for the verdict, the chart and the rounds."""
    return {
        "figures": figures,
        "parliament": figures.parliament,
        "words": words,
        "chart": seat_chart(figures),
        "risks": figures.risks,
    }

"""Drawing a majority's rounds again, from the tickets of every seat that held any."""

from collections.abc import Mapping

from audit.designs.majority import AcrossSeats
from audit.errors import Mismatch
from audit.evidence.recomparing import MOST_TICKETS, check_tickets
from audit.ledger.majority import Parliament
from audit.ledger.state import BallotSet
from audit.stats.comparison.units import Units


def redraw_seats(parliament: Parliament, records: Mapping[BallotSet, Units | None]) -> None:
    """Without every seat's records, only the tickets can be checked, and those only in part."""
    design = AcrossSeats(parliament)
    known = {seat: units for seat, units in records.items() if units is not None}
    for drawn in parliament.rounds:
        most = MOST_TICKETS // len(drawn.lotteries)
        for seat, lottery in drawn.lotteries.items():
            read = design.read_before(seat, drawn.number)
            check_tickets(seat, drawn.number, lottery, read, records[seat], most)
        if drawn.seed is None or len(known) < len(records):
            continue
        logged = [(seat, unit) for seat, _, unit in drawn.in_dice_order()]
        if design.pick(drawn, drawn.seed, known) != logged:
            raise Mismatch(f"The seed of round {drawn.number} picks others than the log lists.")

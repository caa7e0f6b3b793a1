"""A majority: every seat's comparison, joined in one lottery and one risk."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from audit.contests.coalition import claims_needed, shows_a_win
from audit.contests.counts import CountOutcome
from audit.designs.seat import OneSeat
from audit.errors import Mismatch
from audit.ledger.majority import NationalRound, Parliament, contest_in
from audit.ledger.state import BallotSet
from audit.stats.comparison.comparison import Comparison
from audit.stats.majority.risk import Majority, MajorityRound, Seat, SeatDraw

if TYPE_CHECKING:  # They need NumPy, which working out the risk does without.
    from audit.stats.comparison.units import Units
    from audit.stats.majority.planning import MajorityPlanner
    from audit.stats.majority.stock import SeatStock


@dataclass(frozen=True)
class AcrossSeats:
    parliament: Parliament

    @cached_property
    def seats(self) -> dict[BallotSet, OneSeat]:
        return {seat: OneSeat(seat) for seat in self.parliament.seats}

    @cached_property
    def claim_places(self) -> dict[BallotSet, list[int]]:
        partners = self.parliament.partners
        return {seat: claims_needed(contest_in(seat), partners(seat)) for seat in self.seats}

    @cached_property
    def counts(self) -> dict[BallotSet, CountOutcome]:
        """The hand counts whose totals are in."""
        return {
            seat: CountOutcome(contest_in(seat), entry.count)
            for seat in self.seats
            for entry in seat.hand_counts.values()
            if entry
        }

    @cached_property
    def counted_right(self) -> frozenset[BallotSet]:
        partners = self.parliament.partners
        return frozenset(s for s, count in self.counts.items() if shows_a_win(count, partners(s)))

    def comparison(self, seat: BallotSet) -> Comparison:
        return self.seats[seat].comparison(contest_in(seat))

    def _round(
        self, drawn: NationalRound, comparison: Callable[[BallotSet], Comparison]
    ) -> MajorityRound:
        stakes = {
            seat.number - 1: [lottery.bets[0][place].stake for place in self.claim_places[seat]]
            for seat, lottery in drawn.lotteries.items()
        }
        compared = {
            seat: comparison(seat).rounds[seat.rounds.index(part)].draws
            for seat, part in drawn.parts.items()
        }
        draws = []
        for seat, draw, _ in drawn.in_dice_order():
            tickets, kind, read = compared[seat][draw - drawn.parts[seat].first_draw]
            assert read is not None  # A seat's round closes only once all its ballots are read.
            draws.append(SeatDraw(seat.number - 1, tickets, kind, read))
        closed_by = drawn.closed_by
        right = (seat for seat in self.counted_right if _counted_in(seat) < closed_by)
        return MajorityRound(drawn.unread_tickets, stakes, draws, _places(*right))

    @cached_property
    def _claims(self) -> list[Seat]:
        found = []
        for seat, places in self.claim_places.items():
            contest = contest_in(seat)
            leads = self.seats[seat].leads(contest)
            found.append(Seat([contest.claims[i] for i in places], [leads[i] for i in places]))
        return found

    def assess(self, comparison: Callable[[BallotSet], Comparison] | None = None) -> Majority:
        """Return the majority after its closed rounds.

        `comparison` gives other readings for the seats, to show what would have followed.
        """
        parliament, right = self.parliament, self.counted_right
        comparison = comparison or self.comparison
        found = Majority(
            seats=self._claims,
            needed=parliament.set_up.needed - len(parliament.set_up.unopposed),
            limit=parliament.seats[0].rule.limit,
            rounds=[self._round(each, comparison) for each in parliament.closed_rounds],
            right=_places(*right),
            wrong=_places(*self.counts.keys() - right),
            closed=_places(*set(filter(parliament.takes_no_stake, self.seats)) - right),
        )
        try:
            _ = found.by_round
        except ValueError as error:  # A logged lottery that no ballots could have had.
            raise Mismatch(f"The tickets in the log are impossible: {error}.") from error
        return found

    @cached_property
    def majority(self) -> Majority:
        return self.assess()

    # From all the records, which are kept beside the log.

    def read_before(self, seat: BallotSet, number: int) -> list[int]:
        return [unit for each in seat.rounds if each.number < number for unit in each.units]

    def stocks(
        self, before: int, known: Mapping[BallotSet, "Units"] | None = None
    ) -> list["SeatStock"]:
        """Return every seat's ballots, as they stood before the round with this number."""
        from audit.designs.shelved_units import units_of
        from audit.stats.majority.stock import SeatStock

        seats = self.parliament.seats
        every = [known[seat] for seat in seats] if known else units_of(seats)
        return [
            SeatStock(contest_in(seat), units, self.read_before(seat, before), places)
            for (seat, places), units in zip(self.claim_places.items(), every, strict=True)
        ]

    def planner(self) -> "MajorityPlanner":
        """Return the planner of the round that follows the closed ones."""
        from audit.stats.majority.planning import MajorityPlanner

        stocks = self.stocks(len(self.parliament.closed_rounds) + 1)
        error_rate = float(Fraction(self.parliament.seats[0].basis.error_rate))
        return MajorityPlanner(self.majority, stocks, error_rate)

    def pick(
        self, drawn: NationalRound, seed: str, known: Mapping[BallotSet, "Units"] | None = None
    ) -> list[tuple[BallotSet, int]]:
        """Return what a seed would give a round: each ballot's seat, and its number there."""
        from audit.stats.majority.sampler import draw_seats

        lotteries = {seat.number - 1: lottery for seat, lottery in drawn.lotteries.items()}
        picked = draw_seats(seed, self.stocks(drawn.number, known), lotteries, drawn.size)
        return [(self.parliament.seats[place], unit) for place, unit, _ in picked]


def _places(*seats: BallotSet) -> frozenset[int]:
    return frozenset(seat.number - 1 for seat in seats)


def _counted_in(seat: BallotSet) -> int:
    """Return the entry since which a seat's hand count has stood as it is."""
    name = contest_in(seat).name
    entry = seat.hand_counts[name]
    return max(each.number for each in (entry, *seat.recounts.get(name, ())) if each)

"""Every figure about a majority, worked out when first asked for, from closed rounds only."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from audit.designs.majority import AcrossSeats
from audit.findings.figures import Figures
from audit.findings.verdict import Verdict, majority_verdict
from audit.ledger.majority import Parliament, contest_in
from audit.ledger.state import BallotSet
from audit.stats.comparison.comparison import Comparison, Differences
from audit.stats.majority.risk import Majority

if TYPE_CHECKING:
    from audit.stats.majority.planning import MajorityPlanner

# What a hand count has shown of the parties' win there.
Counted = Literal["started", "won", "not-won"]


@dataclass(frozen=True, kw_only=True)
class SeatStanding:
    seat: BallotSet
    winner: str
    margin: Fraction  # In votes, as reported, over the nearest rival from outside the parties.
    read: int
    differences: Differences
    counted: Counted | None
    doubt: str | None  # Why no sample may speak for it.


@dataclass(frozen=True, eq=False)
class MajorityFigures:
    parliament: Parliament

    @cached_property
    def design(self) -> AcrossSeats:
        return AcrossSeats(self.parliament)

    @property
    def assessment(self) -> Majority:
        return self.design.majority

    @cached_property
    def planner(self) -> "MajorityPlanner":
        return self.design.planner()

    @property
    def limit(self) -> float:
        return self.assessment.limit

    @property
    def ballots(self) -> int:
        """All the ballots of the seats that the parties are reported to hold."""
        return sum(seat.ballots for seat in self.parliament.seats)

    @property
    def sampled(self) -> int:
        return sum(each.size for each in self.parliament.closed_rounds)

    @cached_property
    def can_sample(self) -> bool:
        """Whether enough seats are left that a further sample could speak for."""
        found = self.assessment
        hopeful = {
            place
            for place, seat in enumerate(self.parliament.seats)
            if place not in found.closed
            and min(found.remaining_leads[place]) > 0
            and (seat.open_round or seat.ballots_left(contest_in(seat).name))
        }
        return len(hopeful | found.settled) >= found.needed

    @cached_property
    def verdict(self) -> Verdict:
        return majority_verdict(self.assessment, can_sample=self.can_sample)

    @property
    def is_decided(self) -> bool:
        return self.verdict in ("confirmed", "not-confirmed")

    @property
    def can_draw(self) -> bool:
        """Whether another round is wanted, and could help."""
        return self.verdict == "continue" and bool(self.planner.usual_size)

    @property
    def risk(self) -> float:
        return self.assessment.risk

    @property
    def risks(self) -> dict[int, float]:
        """The risk after each closed round, by its number."""
        numbers = (each.number for each in self.parliament.closed_rounds)
        return dict(zip(numbers, self.assessment.by_round, strict=True))

    def of_seat(self, seat: BallotSet) -> Figures:
        return Figures(seat, contest_in(seat), self.design.seats[seat])

    @cached_property
    def _read(self) -> dict[BallotSet, Comparison]:
        """The seats that have had ballots read, each with those of the majority's closed rounds."""
        closed = self.parliament.closed_rounds
        return {
            seat: self.design.seats[seat].compare(
                contest_in(seat),
                [read for read in self.of_seat(seat).sample if read.round.number <= len(closed)],
            )
            for seat in dict.fromkeys(seat for each in closed for seat in each.parts)
        }

    @cached_property
    def standings(self) -> list[SeatStanding]:
        """Every seat, from the safest to the closest."""
        standings = map(self._standing, self.parliament.seats)
        return sorted(standings, key=lambda each: -each.margin)

    def _standing(self, seat: BallotSet) -> SeatStanding:
        contest, read = contest_in(seat), self._read.get(seat)
        claims = (contest.claims[place] for place in self.design.claim_places[seat])
        counted: Counted | None = "started" if seat.hand_counts else None
        if seat in self.design.counts:
            counted = "won" if seat in self.design.counted_right else "not-won"
        return SeatStanding(
            seat=seat,
            winner=contest.winners[0],
            margin=min(contest.rule.lead(each, *each.reported or (0, 0)) for each in claims),
            read=len(read.draws) if read else 0,
            differences=read.differences if read else Differences(0, 0),
            counted=counted,
            doubt=self.parliament.set_up.doubtful.get(seat.name),
        )

    @property
    def differences(self) -> Differences:
        found = [each.differences for each in self._read.values()]
        return Differences(sum(each.over for each in found), sum(each.under for each in found))

    @cached_property
    def to_count(self) -> list[BallotSet]:
        """The seats to count by hand, where a sample cannot get there or would be more work."""
        if self.is_decided or self.parliament.open_round:
            return []
        seats = self.parliament.seats
        advised = [seats[place] for place in self.planner.to_count]
        started = [seat for seat in seats if seat.hand_counts and seat not in self.design.counts]
        if started or advised or self.can_draw:
            return list(dict.fromkeys([*started, *advised]))
        # No round is on offer either. Counting the safest seat that is left always makes headway.
        done = {seats[place] for place in self.assessment.settled | self.assessment.wrong}
        return [each.seat for each in self.standings if each.seat not in done][:1]

    def without_understatements(self) -> Majority:
        """Return the majority as it would be had each ballot that helps it agreed instead."""
        return self.design.assess(lambda seat: self._read[seat].without_understatements())

    def before_corrections(self) -> Majority | None:
        """Return the majority on the readings that each seat first gave, if any have changed."""
        changed = {}
        for seat, read in self._read.items():
            contest = contest_in(seat)
            if revisions := seat.revisions.get(contest.name):
                first = {
                    each.round: each for revision in reversed(revisions) for each in revision.before
                }
                sample = self.of_seat(seat).sample[: len(read.rounds)]
                as_read = [first.get(each.round, each) for each in sample]
                changed[seat] = self.design.seats[seat].compare(contest, as_read)
        return self.design.assess((self._read | changed).__getitem__) if changed else None

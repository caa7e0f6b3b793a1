"""Comparison: each drawn unit is set beside what the count said of it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from typing import TYPE_CHECKING

from audit.advice import Field
from audit.contests.contest import Contest, Totals
from audit.contests.marks import ABSENT, BatchCount, Read, votes_on
from audit.designs.design import Design
from audit.errors import AuditError, Mismatch
from audit.ledger.rounds import Round, RoundRead
from audit.stats.assessment import Assessment
from audit.stats.comparison.comparison import ComparedRound, Comparison, DrawnUnit
from audit.stats.comparison.kinds import (
    BatchRead,
    CardRead,
    UnitKind,
    UnitRead,
    Unrecorded,
    WholeBatch,
    frozen_totals,
)
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.risk import Lead

if TYPE_CHECKING:  # They need NumPy, which entering a ballot or working out a risk does without.
    from audit.designs.lottery_planner import LotteryPlanner
    from audit.stats.comparison.units import Units


@dataclass(frozen=True)
class Comparing(Design):
    _comparisons: dict[str, Comparison] = field(default_factory=dict)
    _last_compared: dict[str, tuple[Sequence[RoundRead], Comparison]] = field(default_factory=dict)
    _lotteries: dict[tuple[frozenset[str], frozenset[str]], Lottery] = field(default_factory=dict)

    @cached_property
    def contests(self) -> list[Contest]:
        return self.ballot_set.compared

    @cached_property
    def places(self) -> dict[str, int]:
        return {contest.name: place for place, contest in enumerate(self.contests)}

    def numbers(self, current: Round) -> Sequence[int]:
        return current.units

    # From the log alone.

    def leads(self, contest: Contest) -> list[Lead]:
        logged = self.ballot_set.basis.contests[self.places[contest.name]].leads
        return [Lead(_exact(each.lead), _exact(each.room)) for each in logged]

    def tickets(self, drawn: Round) -> list[int]:
        """Return the tickets that a closed round's units held, in draw order."""
        if drawn.tickets is None:
            drawn.tickets = self.tickets_of(
                drawn, map(self.ballot_set.records.__getitem__, drawn.units)
            )
        return drawn.tickets

    def tickets_of(self, drawn: Round, records: Iterable[Sequence[UnitKind]]) -> list[int]:
        lottery = _lottery(drawn)
        held = cache(lambda place, kind: lottery.tickets_in(place, self.contests[place], kind))
        return [max(held(place, kind) for place, kind in enumerate(kinds)) for kinds in records]

    def _unit_read(self, contest: Contest, read: Read) -> UnitRead:
        if isinstance(read, BatchCount):
            place, records = self.places[contest.name], self.ballot_set.records
            others = (records[number][place] for number in read.mixed_with)
            return BatchRead(
                frozen_totals(batch_totals(contest, read)),
                read.ballots,
                read.undecided,
                tuple(each for each in others if isinstance(each, WholeBatch | Unrecorded)),
            )
        if self.ballot_set.whole_batches:  # Not found, or its counters could not agree.
            return BatchRead((), 0)
        return CardRead(votes_on(contest, read), lacks_contest=read == (ABSENT,))

    def _compared_round(self, contest: Contest, read: RoundRead) -> ComparedRound:
        drawn, place = read.round.drawn_in, self.places[contest.name]
        unit_read = cache(lambda each: self._unit_read(contest, each))
        draws = [
            DrawnUnit(tickets, self.ballot_set.records[number][place], unit_read(each))
            for number, tickets, each in zip(
                drawn.units, self.tickets(drawn), read.units, strict=True
            )
        ]
        lottery = _lottery(drawn)
        return ComparedRound(lottery.unread_tickets, lottery.stakes(place), draws)

    def compare(self, contest: Contest, sample: Sequence[RoundRead]) -> Comparison:
        """The last is kept, as a verdict, its flags and its plan all ask for the same sample."""
        last = self._last_compared.get(contest.name)
        if last and last[0] is sample:
            return last[1]
        rule = self.ballot_set.rule
        rounds = [self._compared_round(contest, read) for read in sample]
        found = Comparison(contest, rule.method, rule.limit, self.leads(contest), rounds)
        self._last_compared[contest.name] = sample, found
        return found

    def comparison(self, contest: Contest) -> Comparison:
        """Return a contested contest as it stands."""
        if contest.name not in self._comparisons:
            sample = self.ballot_set.sample(contest.name)
            self._comparisons[contest.name] = self.compare(contest, sample)
        return self._comparisons[contest.name]

    def assess(self, contest: Contest, sample: Sequence[RoundRead]) -> Assessment:
        if contest.uncontested:
            return Assessment(risk=0.0, by_round=(), claims=(), confirmed=True)
        found = self.compare(contest, sample)
        try:
            by_round = found.by_round
        except ValueError as error:  # A logged lottery that no units could have had.
            raise Mismatch(
                f"The tickets logged for {contest.name} are impossible: {error}."
            ) from error
        # A whole batch earns no credit, and a counted card may be elsewhere: neither is a count.
        all_read = len(found.draws) == self.ballot_set.units and not self.ballot_set.whole_batches
        counted = self.ballot_set.basis.contests[self.places[contest.name]].cards is not None
        return Assessment(
            risk=found.risk,
            by_round=by_round,
            claims=tuple(zip(contest.claims, found.claim_risks, strict=True)),
            confirmed=found.confirmed,
            withdrawn=not found.confirmed and any(risk <= found.limit for risk in by_round),
            complete=all_read and not counted,
            stuck=found.hopeless,
        )

    # From all the records, which are kept beside the log.

    @property
    def units(self) -> "Units":
        from audit.designs.shelved_units import units_of

        return units_of([self.ballot_set])[0]

    def read_before(self, current: Round | None = None) -> list[int]:
        """Return the units of the rounds before this one, by default the open or the next one."""
        current = current or self.ballot_set.open_round
        rounds = self.ballot_set.drawn_rounds
        earlier = (each for each in rounds if current is None or each.number < current.number)
        return [number for each in earlier for number in each.units]

    def next_lottery(self, asked: Collection[str] = ()) -> Lottery:
        """Return the next round's tickets and stakes, as set by the open targets or those asked."""
        from audit.stats.comparison.choice import choose_lottery

        ballot_set = self.ballot_set
        live = [each for each in self.contests if each.name not in ballot_set.hand_counts]
        open_targets = frozenset(
            each.name
            for each in live
            if each.name in ballot_set.targets
            and not (each.reported_tie or self.comparison(each).confirmed)
        )
        observed = {each.name for each in live if each.name not in ballot_set.targets}
        targets = open_targets or frozenset(asked)
        key = targets, frozenset({*observed, *asked}) - targets
        if key not in self._lotteries:
            self._lotteries[key] = choose_lottery(
                self.units,
                [self.comparison(each) for each in self.contests],
                targets={self.places[name] for name in key[0]},
                observed={self.places[name] for name in key[1]},
                read=self.read_before(),
                error_rate=float(Fraction(ballot_set.basis.error_rate)),
            )
        return self._lotteries[key]

    def pick(self, current: Round, seed: str) -> list[int]:
        from audit.stats.comparison.sampler import draw_units

        read = self.read_before(current)
        drawn = draw_units(seed, self.units, self.contests, _lottery(current), current.size, read)
        return [number for number, _ in drawn]

    def planner(
        self,
        contest: Contest,
        sample: Sequence[RoundRead],
        left: int,
        assume: Mapping[str, Fraction] | None = None,
    ) -> "LotteryPlanner":
        from audit.designs.lottery_planner import LotteryPlanner
        from audit.stats.comparison.stock import ticket_groups

        if assume:
            raise nothing_to_assume()
        place, following = self.places[contest.name], self.ballot_set.drawn_rounds[len(sample) :]
        fixed = following[0] if following and contest.name in following[0].contests else None
        lottery = _lottery(fixed) if fixed else self.next_lottery([contest.name])
        groups = ticket_groups(self.units, self.contests, lottery, place, self.read_before(fixed))
        error_rate = float(Fraction(self.ballot_set.basis.error_rate))
        return LotteryPlanner(
            self.compare(contest, sample), lottery.stakes(place), groups, error_rate
        )


def _exact(text: str) -> int | Fraction:
    """Whole numbers are many times quicker to work with than fractions."""
    number = Fraction(text)
    return number.numerator if number.denominator == 1 else number


def _lottery(drawn: Round) -> Lottery:
    assert drawn.lottery is not None  # The rules give one to every drawn round of a comparison.
    return drawn.lottery


def batch_totals(contest: Contest, count: BatchCount) -> Totals:
    given = dict.fromkeys(contest.choices, 0) | dict(count.votes)
    return contest.rule.with_blanks(contest, given, count.ballots - count.undecided)


def nothing_to_assume() -> AuditError:
    return AuditError("A comparison is planned from its records.", "Leave out ", Field.ASSUME, ".")

"""A parliament as its results report it: who holds each seat, and how many are needed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from audit.advice import Field
from audit.contests.contest import Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.errors import AuditError
from audit.ledger.events import SetUpMajority
from audit.ledger.majority import majority_name
from audit.names import fold, listed
from audit.numerals import plural
from audit.readers.results import ReportedContest
from audit.stats.comparison.risk import WEIGHTED
from audit.workflow.setting_up.kinds import ranking_rules
from audit.workflow.setting_up.parties import Parties, Party
from audit.workflow.setting_up.request import Request
from audit.workflow.setting_up.seat_count import check_not_too_many

NO_PARTY, UNDECIDED = "No party", "Not known"  # Among the holders of the other seats.


@dataclass(frozen=True, kw_only=True)
class Chamber:
    seats: Sequence[ReportedContest]
    total: int  # Seats in the whole parliament, with any that the results leave out.
    parties: Parties
    coalition: Sequence[Party]
    needed: int
    winners: Mapping[str, Candidate]  # By seat, where the totals name one.
    ranked: frozenset[str]  # Seats whose winner only the rankings can name.
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return majority_name((party.name for party in self.coalition), self.needed, self.total)

    def is_ours(self, candidate: Candidate | None) -> bool:
        label = self.parties.label(candidate) if candidate else ""
        return any(label in party.labels for party in self.coalition)

    @property
    def unopposed(self) -> list[str]:
        return [
            seat.name
            for seat in self.seats
            if self.is_ours(self.winners.get(seat.name)) and _is_unopposed(seat)
        ]

    @property
    def to_audit(self) -> list[ReportedContest]:
        """The seats that the parties won at a poll, and the ranked ones that they may have won."""
        unopposed = set(self.unopposed)
        return [
            seat
            for seat in self.seats
            if (self.is_ours(self.winners.get(seat.name)) and seat.name not in unopposed)
            or (seat.name in self.ranked and any(map(self.is_ours, seat.candidates)))
        ]

    def holds(self, contest: Contest) -> bool:
        return not contest.reported_tie and self.is_ours(_winner_of(contest))

    def logged(self, held: Mapping[str, Contest], doubts: Mapping[str, str]) -> SetUpMajority:
        """Return the majority, given the seats that it holds. Both go by the names of the sets."""
        unopposed = self.unopposed
        winners = {name: self.winners[name] for name in unopposed}
        winners |= {contest.name: _winner_of(contest) for contest in held.values()}
        self.check_enough(len(held))
        others = Counter(self._holder(seat) for seat in self.seats if seat.name not in winners)
        others += Counter({UNDECIDED: self.total - len(self.seats)})
        partners = {name: self._partners(contest) for name, contest in held.items()}
        return SetUpMajority(
            parties=tuple(party.name for party in self.coalition),
            labels=dict(Counter(map(self.parties.label, winners.values())).most_common()),
            seats=self.total,
            needed=self.needed,
            others=dict(others.most_common()),
            unopposed=tuple(unopposed),
            partners={name: own for name, own in partners.items() if own},
            doubtful=dict(doubts),
            notes=self.notes,
        )

    def _partners(self, contest: Contest) -> tuple[str, ...]:
        ours = (each.name for each in contest.candidates if self.is_ours(each))
        return tuple(name for name in ours if name not in contest.winners)

    def _holder(self, seat: ReportedContest) -> str:
        if seat.name not in self.winners or seat.refusal:
            return UNDECIDED
        return self.parties.label(self.winners[seat.name]) or NO_PARTY

    def check_enough(self, won_at_a_poll: int) -> None:
        names, unopposed = listed(party.name for party in self.coalition), len(self.unopposed)
        held = won_at_a_poll + unopposed
        if held < self.needed:
            raise AuditError(
                f"By the results, {names} won {held:,} of the {self.total:,} seats, and "
                f"{self.needed:,} are needed. {' '.join(self.notes)}".strip(),
                "For a coalition, give each of its parties with ",
                Field.MAJORITY,
                ". If fewer seats are needed, say how many with ",
                Field.NEEDED,
                ".",
            )
        if unopposed >= self.needed:
            raise AuditError(
                f"By the results, {names} won {plural(unopposed, 'seat')} unopposed. That is "
                "enough without a ballot, so there is nothing to audit.",
                "If the results list only the winners, give ones with every candidate.",
            )
        if won_at_a_poll < 2:
            raise AuditError(
                "This rests on one seat alone.",
                "Audit that seat with ",
                Field.CONTEST,
                ", and leave out ",
                Field.MAJORITY,
                ".",
            )


def _winner_of(contest: Contest) -> Candidate:
    return contest.candidates[contest.names.index(contest.winners[0])]


def _is_unopposed(seat: ReportedContest) -> bool:
    """A seat with a fault in its rows is never taken as reported."""
    contest = Contest(
        name=seat.name,
        ballots=seat.votes_total,
        candidates=seat.candidates,
        rule=MostVotes(),
        write_ins=seat.write_ins,
    )
    return contest.uncontested and not seat.refusal


def _leader(seat: ReportedContest) -> Candidate | None:
    """Return nobody after a tie, or where several people's votes together may hide the winner."""
    most = max((each.reported or 0 for each in seat.candidates), default=0)
    leaders = [each for each in seat.candidates if (each.reported or 0) == most]
    if len(leaders) != 1 or leaders[0].lump or seat.write_ins >= max(most, 1):
        return None
    return leaders[0]


def _in_own_areas(seats: Sequence[ReportedContest]) -> Iterator[ReportedContest]:
    """Each seat keeps its own paper, even where the results name only its state."""
    sharing = Counter(fold(seat.area) for seat in seats)
    for seat in seats:
        own = replace(seat, district="", county_votes=(), seats=1)
        if not seat.area or sharing[fold(seat.area)] > 1:
            own = replace(own, area=seat.name, area_ballots=seat.cast.number if seat.cast else None)
        yield own


def _check_options(request: Request, seats: Sequence[ReportedContest]) -> None:
    choice, paper = request.contests, request.paper
    if not request.files.results:
        raise AuditError("A majority needs every seat's results.", "Give ", Field.RESULTS, ".")
    unfit = {
        Field.OBSERVE: choice.observed,
        Field.THRESHOLD: choice.thresholds,
        Field.RUNOFF: choice.runoffs,
        Field.DIVISORS: choice.divisors,
        Field.IN: request.areas.contests,
        Field.BALLOTS: paper.ballots,
        Field.CARDS_CAST: paper.cards_cast,
        Field.PULL: paper.pull_ballots is False,
        Field.METHOD: request.terms.method not in (None, WEIGHTED),
    }
    for field in (field for field, given in unfit.items() if given):
        raise AuditError(
            "A majority is audited by single ballots, in seats that each have one winner and their "
            "own count of ballots.",
            "Leave out ",
            field,
            ".",
        )
    for seat in seats:
        if max(seat.seats or 1, seat.votes_allowed or 1, len(seat.elected)) > 1:
            raise AuditError(
                f"{seat.name} elects several members, and a majority can be audited only where "
                "every seat has one.",
                "Audit the seats one by one, without ",
                Field.MAJORITY,
                ".",
            )


def _notes(seats: Sequence[ReportedContest], chamber: Chamber) -> Iterator[str]:
    decided, audited = {*chamber.winners, *chamber.ranked}, {each.name for each in chamber.to_audit}
    if left_out := chamber.total - len(seats):
        yield f"No party is given the {plural(left_out, 'seat')} for which there are no results."
    if any(seat.seats is None for seat in seats):
        yield "Nothing gives the members that each seat elects, so one was assumed."
    for seat in seats:
        if seat.name not in decided:
            yield f"{seat.name} has no clear winner in the results, so it counts for no party."
        elif seat.refusal and seat.name not in audited:
            cause = seat.refusal.cause
            yield f"{seat.name} counts for no party, because its results cannot be used. {cause}"


def _parties(seats: Sequence[ReportedContest]) -> Parties:
    everyone = (each for seat in seats for each in seat.candidates)
    return Parties(everyone, filter(None, map(_leader, seats)))


def seats_by_party(seats: Sequence[ReportedContest]) -> dict[str, int]:
    """Return the seats in which each party has the most votes, from the largest party down."""
    return {label: won for label, won in _parties(seats).seats.most_common() if label}


def chamber_of(request: Request, contests: Sequence[ReportedContest]) -> Chamber:
    _check_options(request, contests)
    seats, choice = list(_in_own_areas(contests)), request.contests
    total = choice.total_seats or len(seats)
    check_not_too_many(contests, total)
    ranked = frozenset(seat.name for seat in seats if ranking_rules(seat, choice))
    leaders = {seat.name: leader for seat in seats if (leader := _leader(seat))}
    parties = _parties(seats)
    chamber = Chamber(
        seats=seats,
        total=total,
        parties=parties,
        coalition=parties.meant(choice.majority),
        needed=choice.needed or total // 2 + 1,
        winners={name: each for name, each in leaders.items() if name not in ranked},
        ranked=ranked,
    )
    chamber = replace(chamber, notes=tuple(_notes(contests, chamber)))
    chamber.check_enough(len(chamber.to_audit))
    return chamber

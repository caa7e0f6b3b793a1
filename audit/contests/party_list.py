"""Seats go to parties by highest averages (Stark and Teague, 2014; Blom and others, 2021)."""

import heapq
import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from audit.contests.claims import Claim, Pair, Share, Side, over_share, under_share
from audit.contests.contest import Contest, Totals, called
from audit.contests.counting_rule import CountingRule
from audit.errors import AuditError
from audit.names import fold, listed
from audit.numerals import plural, show_share

_MOST_SEATS = 1_000
_SAINTE_LAGUE = re.compile(r"sainte-?lague(?::([0-9](?:\.[0-9]{1,4})?))?")


@dataclass(frozen=True)
class Divisors:
    method: Literal["dhondt", "sainte-lague"]
    first: Fraction = Fraction(1)

    def of(self, seat: int) -> Fraction:
        """Return what a party's votes are divided by when it bids for this seat, from 1."""
        if seat == 1:
            return self.first
        return Fraction(seat if self.method == "dhondt" else 2 * seat - 1)

    @property
    def name(self) -> str:
        return "D'Hondt" if self.method == "dhondt" else "Sainte-Laguë"


def parse_divisors(typed: str) -> Divisors:
    if fold(typed).replace("'", "") == "dhondt":
        return Divisors("dhondt")
    if found := _SAINTE_LAGUE.fullmatch(fold(typed)):
        return Divisors("sainte-lague", Fraction(found[1] or 1))
    raise AuditError(
        f'"{typed}" is not a way to share out seats.',
        'Choose "dhondt" or "sainte-lague". For a first divisor of 1.4, write "sainte-lague:1.4".',
    )


@dataclass(frozen=True, kw_only=True)
class SeatPair(Pair):
    """A party's last seat has a higher average than a rival's bid for one more."""

    seat: int  # The holder's last.
    rival_seat: int

    @property
    def holder(self) -> str:
        return min(self.winner)

    @property
    def rival(self) -> str:
        return min(self.loser)


@dataclass(frozen=True)
class PartyList(CountingRule):
    """Its contest's candidates are the parties, and a ballot has one vote."""

    divisors: Divisors
    minimum: Fraction | None = None  # The share of the valid votes that a party needs.

    needs_every_claim = False

    def seats(self, contest: Contest, totals: Totals) -> dict[str, int]:
        """Return the seats of each party that has any, the most first."""
        bids = [
            (-totals[name] / self.divisors.of(1), place, name)
            for place, name in enumerate(contest.names)
            if name not in contest.lumps and not self._short(name, totals)
        ]
        heapq.heapify(bids)
        won: Counter[str] = Counter()
        for _ in range(contest.seats if bids else 0):
            _, place, name = bids[0]
            won[name] += 1
            heapq.heapreplace(bids, (-totals[name] / self.divisors.of(won[name] + 1), place, name))
        return dict(won.most_common())

    def _short(self, name: str, totals: Totals) -> bool:
        return self.minimum is not None and totals[name] < self.minimum * sum(totals.values())

    def uncontested(self, contest: Contest) -> bool:
        return len(contest.candidates) == 1 and not contest.write_ins

    def winners(self, contest: Contest, totals: Totals) -> tuple[str, ...]:
        return tuple(self.seats(contest, totals))

    def same_outcome(self, contest: Contest, counted: Contest) -> bool:
        return seats_of(contest) == seats_of(counted)

    def claims(self, contest: Contest) -> list[Claim]:
        totals = contest.reported or {}
        seats = self.seats(contest, totals)
        claims: list[Claim] = []
        if self.minimum is not None:
            claims += [over_share(name, self.minimum, totals) for name in seats]
        for rival in contest.choices:
            ways = [[self._pair(name, rival, seats, totals) for name in seats if name != rival]]
            if self.minimum is not None and self._short(rival, totals):
                # Either would keep it from a seat, so take the one with more votes to spare.
                ways = [*filter(None, ways), [under_share(rival, self.minimum, totals)]]
            claims += max(ways, key=lambda way: min((c.spare(totals) for c in way), default=0))
        return claims

    def _pair(self, holder: str, rival: str, seats: Totals, totals: Totals) -> Claim:
        last, wanted = seats[holder], seats.get(rival, 0) + 1
        ours, theirs = self.divisors.of(last), self.divisors.of(wanted)
        return SeatPair(
            winner=frozenset({holder}),
            loser=frozenset({rival}),
            share=ours / (ours + theirs),
            reported=(totals[holder], totals[rival]),
            seat=last,
            rival_seat=wanted,
        )

    def on_the_line(self, claim: Claim) -> Side:
        """Exactly the minimum is enough."""
        if not isinstance(claim, Share):
            return Side.NEITHER
        return Side.WINNER if claim.over else Side.LOSER

    def lead(self, claim: Claim, w: int, l: int) -> Fraction:
        """For a seat, it is the further votes that would bring the rival level."""
        if isinstance(claim, Share):
            return claim.past_the_line(w, l)
        return w * (1 - claim.share) / claim.share - l

    def check(self, contest: Contest) -> None:
        if contest.votes_allowed > 1 or contest.seats > _MOST_SEATS:
            raise AuditError(
                f"A party list has one vote on a ballot, and at most {_MOST_SEATS:,} seats."
            )
        if not 0 < self.divisors.first < self.divisors.of(2):
            raise AuditError(
                f"The first divisor must be above 0 and below {self.divisors.of(2)}, such as 1.4."
            )
        if self.minimum is not None and not 0 < self.minimum < 1:
            raise AuditError("The minimum is a share between 0 and 1, such as 5%.")
        if not contest.winners:
            raise AuditError("No party can take a seat.", "Check the totals, and any minimum.")
        for claim in contest.claims:
            if claim.loser <= contest.lumps and min(claim.reported or (0,)) and not claim.testable:
                raise AuditError(
                    f"The votes for {called(min(claim.loser))} are for several lists together, "
                    "and are enough for a seat.",
                    "Give the results by party.",
                )

    def describe(self, contest: Contest) -> str:
        divisors = ", ".join(f"{float(self.divisors.of(seat)):g}" for seat in (1, 2, 3))
        rule = (
            f"Party lists share {plural(contest.seats, 'seat')} by the {self.divisors.name} "
            f"method, with divisors {divisors} and so on."
        )
        if self.minimum is None:
            return rule
        return f"{rule} A party needs at least {show_share(self.minimum)} of the valid votes."

    def outcome(self, contest: Contest, totals: Totals | None) -> str:
        seats = self.seats(contest, totals or {})
        taken = listed(f"{name} takes {plural(n, 'seat')}" for name, n in seats.items())
        if self.leaves_a_tie(contest):
            return f"a seat depends on a tie, and one way is that {taken}"
        shares = (c for c in contest.claims if isinstance(c, Share) and not c.testable)
        if at_minimum := [min(claim.winner) for claim in shares]:
            return f"{taken}, with {listed(at_minimum)} at exactly the minimum, which is enough"
        return taken

    def sentence(self, contest: Contest, claim: Claim) -> str:
        if not isinstance(claim, SeatPair):
            return super().sentence(contest, claim)
        return (
            f"{claim.holder} earns its seat number {claim.seat} before {called(claim.rival)} "
            f"would earn seat number {claim.rival_seat}."
        )


def seats_of(contest: Contest) -> dict[str, int] | None:
    """Return the reported seats of each party that has any, if the contest is a party list."""
    if not isinstance(contest.rule, PartyList):
        return None
    return contest.rule.seats(contest, contest.reported or {})


def closest_seat(contest: Contest) -> SeatPair | None:
    """Return the seat that a rival would take with the fewest further votes."""
    pairs = (claim for claim in contest.claims if isinstance(claim, SeatPair))
    return min(pairs, key=lambda claim: claim.spare(contest.reported or {}), default=None)

"""Voters rank the candidates, and the one with the fewest votes goes out until one is left."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise

from audit.contests.claims import Claim
from audit.contests.contest import NOT_FOUND, WRITE_IN, Contest, Totals, Votes, called
from audit.contests.counting_rule import CountingRule
from audit.contests.eliminations import CountRound, Profile, count_rounds, sureness, tally
from audit.contests.marks import NEXT, Marks
from audit.contests.ranked_claims import NotNextOut, RankedClaim, suffice
from audit.contests.rankings import CLEANING, as_votes, ranking_from, ranking_in, ranking_text
from audit.errors import AuditError
from audit.names import quoted


@dataclass(frozen=True)
class Overlap:
    """How the closest claims share their ballots. Plans for polling need it, and no risk does."""

    claims: tuple[int, ...] = ()  # Their places among the contest's claims.
    ballots: tuple[tuple[tuple[int, ...], int], ...] = ()  # By the side taken in each of them.


@dataclass(frozen=True)
class InstantRunoff(CountingRule):
    """Its contest's reported totals are first choices. The totals of a count are by ranking.

    It holds none of the reported rankings, since a rare one can identify its voter.
    """

    cleaning: str  # A key of CLEANING.
    rounds: tuple[CountRound, ...] = ()
    # A contest is hashed for each word that is looked up, and may have hundreds of claims.
    chosen: tuple[RankedClaim, ...] = field(default=(), hash=False)
    overlap: Overlap = field(default=Overlap(), hash=False)

    ranked = True
    needs_every_claim = False

    def vote_on(self, contest: Contest, marks: Marks) -> Votes:
        return as_votes(CLEANING[self.cleaning].clean(marks))

    def totals_from(self, counts: Mapping[Votes, int]) -> Counter[str]:
        totals: Counter[str] = Counter()
        for votes, ballots in counts.items():
            if votes and votes != NOT_FOUND:
                totals[ranking_text(ranking_in(votes))] += ballots
        return totals

    def knows(self, contest: Contest, names: Iterable[str]) -> bool:
        choices = set(contest.choices)
        return all(len(choices.intersection(r)) == len(r) for r in map(ranking_from, names))

    def as_counted(self, contest: Contest, totals: Totals) -> Contest:
        profile = _profile(totals)
        any_write_in = any(WRITE_IN in ranking for ranking in profile)
        rounds = count_rounds(profile, contest.choices if any_write_in else contest.names)
        counted = super().as_counted(contest, tally(profile, contest.choices))
        return replace(counted, rule=InstantRunoff(self.cleaning, rounds))

    def stands(self, contest: Contest, totals: Totals, unknown: int) -> bool:
        (winner,) = self.as_counted(contest, totals).winners
        sure = sureness(_profile(totals), contest.choices, winner)
        return winner not in contest.lumps and sure(unknown)

    def narrowest_lead(self, contest: Contest, totals: Totals) -> Fraction:
        (winner,) = self.as_counted(contest, totals).winners
        sure = sureness(_profile(totals), contest.choices, winner)
        ballots = range(sum(totals.values()))
        return Fraction(bisect_left(ballots, True, key=lambda unknown: not sure(unknown)))

    def winners(self, contest: Contest, totals: Totals) -> tuple[str, ...]:
        name, _ = self.rounds[-1].votes[0]
        return (name,)

    def claims(self, contest: Contest) -> list[Claim]:
        return list(self.chosen)

    def lead(self, claim: Claim, w: int, l: int) -> Fraction:
        return Fraction(w - l)

    def check(self, contest: Contest) -> None:
        check_can_be_ranked(contest, self.cleaning)
        if not self._rounds_fit(contest):
            raise AuditError("The rounds of the count do not follow from one another.")
        if contest.winners[0] in contest.lumps:
            raise AuditError(
                f"By these rankings {called(contest.winners[0])} wins, and that is not one person.",
                "Give the rankings by candidate.",
            )
        if not all(_claim_fits(contest, claim) for claim in self.chosen):
            raise AuditError("A claim is not about this contest's candidates and ballots.")
        if not suffice(self.chosen, contest.choices, contest.winners[0]):
            raise AuditError("The claims do not rule out every other winner.")
        places = self.overlap.claims
        if max(places, default=0) >= len(self.chosen) or any(
            len(sides) != len(places) for sides, _ in self.overlap.ballots
        ):
            raise AuditError("The figures for planning are not those of the claims.")

    def _rounds_fit(self, contest: Contest) -> bool:
        tallies = [dict(each.votes) for each in self.rounds]
        return (
            bool(tallies)
            and {WRITE_IN: 0} | tallies[0] == contest.reported
            and len(tallies[-1]) in (1, 2)
            and all(tallies)
            and all(list(t.values()) == sorted(t.values(), reverse=True) for t in tallies)
            and all(
                dict(later.votes).keys() == dict(earlier.votes).keys() - {earlier.out}
                for earlier, later in pairwise(self.rounds)
            )
        )

    def describe(self, contest: Contest) -> str:
        cleaning = CLEANING[self.cleaning]
        return (
            "Instant runoff: the candidate with the fewest votes goes out, and those ballots pass "
            f"to their next choice, until one is left. Rankings are read as in {cleaning.place}. "
            f"{cleaning.describe()}"
        )

    def outcome(self, contest: Contest, totals: Totals | None) -> str:
        if contest.reported_tie:
            return "the winner of the instant runoff depends on a tie"
        return f"{contest.winners[0]} wins the instant runoff"

    def sentence(self, contest: Contest, claim: Claim) -> str:
        assert isinstance(claim, RankedClaim)
        return claim.sentence()


def check_can_be_ranked(contest: Contest, cleaning: str) -> None:
    if contest.seats > 1:
        raise AuditError(
            f"This ranked contest fills {contest.seats} seats, by the single transferable vote. "
            "Only a ranked contest for one seat can be audited.",
            "Leave it out of the audit, and check it by a full recount.",
        )
    if cleaning not in CLEANING:
        raise AuditError(
            f'"{cleaning}" is not a known set of rules for rankings.', f"Choose {quoted(CLEANING)}."
        )
    if contest.votes_allowed > 1:
        raise AuditError("A ranked ballot is one vote, however many ranks it has.")
    if bad := [name for name in contest.names if NEXT in name]:
        raise AuditError(f'"{bad[0]}" holds "{NEXT}", which parts the ranks.', "Change the name.")


def _claim_fits(contest: Contest, claim: RankedClaim) -> bool:
    choices = frozenset(contest.choices)
    among = claim.among if isinstance(claim, NotNextOut) else choices
    possible = claim.reported is not None and sum(claim.reported) <= contest.ballots
    return (
        possible and claim.ahead != claim.behind and claim.winner | claim.loser <= among <= choices
    )


def _profile(totals: Totals) -> Profile:
    return {ranking_from(text): ballots for text, ballots in totals.items() if ballots}


def rounds_of(contest: Contest) -> tuple[CountRound, ...]:
    """Return the rounds of a ranked contest's count. Any other contest has none."""
    return contest.rule.rounds if isinstance(contest.rule, InstantRunoff) else ()

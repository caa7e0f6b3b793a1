"""How large should the next round be?"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import Literal

from audit.advice import Field
from audit.contests.contest import Contest, RoundTally, Votes
from audit.contests.instant_runoff import InstantRunoff, Overlap
from audit.errors import AuditError
from audit.stats.polling.assessment import assess, unread_ballots
from audit.stats.polling.looks import Seen, looks_at_each
from audit.stats.polling.planning.hurdles import ClaimStanding, closest_by_report
from audit.stats.polling.planning.sizing import SizeSearch
from audit.stats.polling.planning.stopping import Outlook
from audit.stats.polling.risk import polling_test
from audit.stats.population import combined, posterior_weights, unread_population
from audit.stats.probability.urn import REINFORCE, REMOVE
from audit.stats.ranked.overlap import stand_in, unread_sides
from audit.stats.stopping_rule import StoppingRule


class Planner:
    """The chance that a next round confirms a contest, and the size for a wanted chance.

    `left` caps the round, where other contests' rounds have used up ballots. `assume` gives
    candidates a true share: of all ballots in a two-way contest, otherwise of the valid votes.
    `missing` is how many of the unread ballots the manifest lacks: each will count as not found.
    Chances are exact for a two-way contest, within 0.005 otherwise, and the same on every run.
    """

    def __init__(
        self,
        contest: Contest,
        rounds: Sequence[RoundTally],
        rule: StoppingRule,
        *,
        left: int | None = None,
        assume: Mapping[str, Fraction] | None = None,
        missing: int = 0,
    ) -> None:
        self._contest, self._rounds = contest, tuple(rounds)
        self._unread = unread_ballots(contest, rounds)
        self._missing = min(missing, self._unread)
        self.left = self._unread if left is None else max(0, min(left, self._unread))
        self.basis: Literal["reported", "assumed", "posterior"] = (
            "assumed" if assume else "posterior" if contest.reported is None else "reported"
        )
        self._standings = _standings(contest, rounds, rule)
        self._if_right = None
        if isinstance(contest.rule, InstantRunoff):
            self._if_right = self._ranked_outlook(contest.rule.overlap, assume)
        elif self.basis != "posterior":
            ballots = unread_population(contest, rounds, assume, missing=self._missing)
            self._if_right = self._outlook(ballots, REMOVE)
        self._searches: dict[bool, SizeSearch] = {}

    @cached_property
    def _on_evidence(self) -> Outlook:
        return self._outlook(posterior_weights(self._contest, self._rounds), REINFORCE)

    def _outlook(self, weights: Mapping[Votes, float], step: int) -> Outlook:
        return Outlook(self._standings, weights, step, unread=self._unread, missing=self._missing)

    def _ranked_outlook(self, overlap: Overlap, assume: Mapping[str, Fraction] | None) -> Outlook:
        if assume:
            raise AuditError(
                f"{self._contest.name} is ranked, and a share does not say how ballots are ranked.",
                "Plan it without ",
                Field.ASSUME,
                ".",
            )
        unread, missing = self._unread, self._missing
        seen = combined(self._rounds)
        # The ballots take memory by the square of the claims, so leave out those with no say.
        places = closest_by_report(self._standings, unread)
        ballots = unread_sides(
            self._contest.claims,
            overlap,
            seen,
            places=places,
            unread=unread,
            found=unread - missing,
        )
        standings = [self._standings[place]._replace(claim=stand_in(place)) for place in places]
        return Outlook(standings, ballots, REMOVE, unread=unread, missing=missing)

    def chance(self, size: int, *, committed: bool = True) -> float | None:
        """Return the chance if the reported or assumed result is right; None without either."""
        self._check(size)
        return None if self._if_right is None else self._if_right.chance(size, committed)

    def posterior_chance(self, size: int, *, committed: bool = True) -> float:
        """Return the chance if the unread ballots follow the posterior."""
        self._check(size)
        return self._on_evidence.chance(size, committed)

    def basis_chance(self, size: int, *, committed: bool = True) -> float:
        """Return the chance by which rounds are sized: `chance`, or without it the posterior's."""
        self._check(size)
        return (self._if_right or self._on_evidence).chance(size, committed)

    def size_for(self, chance: float, *, committed: bool = True) -> int | None:
        """Return the smallest size with this chance on the basis, or None if none has it.

        The chance is a sawtooth in the size. The size returned does reach it, and is within 2% or
        3 ballots of the smallest that does. A contest with no open claim needs 0.
        """
        if not 0 < chance <= 1:
            raise AuditError(f"A chance is above 0 and at most 1, such as 0.9, not {chance}.")
        if all(standing.settled for standing in self._standings):
            return 0
        return self._search(committed).smallest(chance) if self.left else None

    def best(self, *, committed: bool = True) -> tuple[int, float]:
        """Return the size with the best chance to be had on the basis, and that chance."""
        if all(standing.settled for standing in self._standings):
            return 0, 1.0
        return self._search(committed).best if self.left else (0, 0.0)

    def advice(self, size: int | None) -> Literal["sample", "hand-count"]:
        """Advise a hand count where no size will do, or it takes half of the unread ballots."""
        return "hand-count" if size is None or (size and 2 * size >= self._unread) else "sample"

    def _search(self, committed: bool) -> SizeSearch:
        if committed not in self._searches:
            outlook = self._if_right or self._on_evidence
            self._searches[committed] = SizeSearch(
                lambda size: outlook.chance(size, committed),
                outlook.period,
                rough=outlook.rough_size(),
                most=self.left,
                unread=self._unread,
                exact=outlook.pair_only,
            )
        return self._searches[committed]

    def _check(self, size: int) -> None:
        if not 0 <= size <= self.left:
            raise AuditError(
                f"{self._contest.name}: a round cannot hold {size:,} ballots.",
                f"Choose a size up to the {self.left:,} that are left.",
            )


def _standings(
    contest: Contest, rounds: Sequence[RoundTally], rule: StoppingRule
) -> list[ClaimStanding]:
    risks = assess(contest, rounds, rule).claims
    every_look = looks_at_each([claim for claim, _ in risks], rounds)
    standings = []
    for (claim, risk), looks in zip(risks, every_look, strict=True):
        settled, test = risk <= rule.limit, None
        if claim.testable and not settled:
            test = polling_test(claim, contest.ballots, rule)
            if test.stuck(looks):
                test = None
        standings.append(ClaimStanding(claim, reduce(Seen.plus, looks, Seen()), settled, test))
    return standings

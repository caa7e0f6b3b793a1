"""A contest and its sample, with no file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from audit import limits
from audit.contests.contest import WRITE_IN, Contest, RoundTally
from audit.contests.marks import by_votes
from audit.contests.words import find_candidate, outcome_called
from audit.errors import AuditError
from audit.findings.verdict import Grounds
from audit.ledger.rules.drawing import check_room
from audit.ledger.rules.setting_up import check_contest, no_ballots
from audit.stats.estimates.beliefs import posteriors
from audit.stats.estimates.posterior import Posterior
from audit.stats.polling.assessment import assess, unread_ballots
from audit.stats.polling.planning.planner import Planner
from audit.stats.stopping_rule import StoppingRule
from audit.workflow import contests
from audit.workflow.counts import counts_given, whole_number


@dataclass(frozen=True)
class Sample:
    """A contest and the rounds read so far. Make one with `audit.contest`."""

    contest: Contest
    rule: StoppingRule
    rounds: tuple[RoundTally, ...] = ()
    missing: int = 0  # Unread ballots that the manifest lacks.
    recorded: Grounds | None = None  # From an audit file: its hand count, and the like.

    def with_round(self, counts: Mapping[str, int], *, committed: bool) -> "Sample":
        """Return the sample after one more whole round.

        It is `committed` only if its size was fixed before any of its ballots was chosen.
        """
        tally = RoundTally(
            by_votes(self.contest, counts_given(self.contest, list(counts.items()))), committed
        )
        check_room(tally.size, unread_ballots(self.contest, self.rounds))
        return replace(self, rounds=(*self.rounds, tally))

    @cached_property
    def _grounds(self) -> Grounds:
        assessment = assess(self.contest, self.rounds, self.rule)
        if self.recorded:
            return replace(self.recorded, assessment=assessment)
        return Grounds(contest=self.contest, assessment=assessment)

    @property
    def risk(self) -> float:
        return self._grounds.risk or 0.0

    @property
    def confirmed(self) -> bool:
        return self._grounds.verdict in ("confirmed", "uncontested")

    def posterior(self, candidate: str) -> Posterior:
        """Return the posterior over the candidate's total among all the ballots."""
        every = posteriors(self.contest, self.rounds)
        if WRITE_IN in every and outcome_called(candidate) == WRITE_IN:
            return every[WRITE_IN]
        return every[find_candidate(self.contest, candidate)]

    @cached_property
    def _planner(self) -> Planner:
        return Planner(
            self.contest,
            self.rounds,
            self.rule,
            missing=min(self.missing, unread_ballots(self.contest, self.rounds)),
        )

    def round_size(self, chance: float = 0.9) -> int | None:
        """Return the size of a committed round with this chance of finishing, if any has it."""
        return self._planner.size_for(chance)

    def stopping_chance(self, size: int) -> float | None:
        """Return a committed round's chance of finishing, if the reported result is right."""
        return self._planner.chance(size)

    def posterior_chance(self, size: int) -> float:
        """Return a committed round's chance of finishing, on the evidence so far."""
        return self._planner.posterior_chance(size)


def contest(
    reported: Mapping[str, int] | str,
    ballots: int,
    *,
    seats: int = 1,
    threshold: Fraction | str | None = None,
    risk_limit: float = 0.05,
    method: str = "beta-binomial",
    prior: tuple[float, float] = (1, 1),
) -> Sample:
    """Return a contest with nothing sampled yet.

    `reported` is the votes by name. One name alone makes a two-way contest against "Other".
    """
    winners, totals = (
        ([reported], [])
        if isinstance(reported, str)
        else ([], [f"{name}={n}" for name, n in reported.items()])
    )
    if not (winners or totals):
        raise AuditError("Give the reported votes by name, or the winner's name.")
    typed = contests.typed_contest("Contest", winners, totals)
    ballots = whole_number(ballots, "ballots")
    if not ballots:
        raise no_ballots()
    limits.BALLOTS.check(ballots, typed.name)
    rules = contests.rules_for([typed], [str(seats)], [], [str(threshold)] if threshold else [])
    built = contests.build_contest(typed, ballots, rules, two_way=len(typed.candidates) == 1)
    rule = contests.parse_rule(f"{risk_limit:.12f}", method)
    check_contest(built := contests.with_prior(built, prior), rule)
    return Sample(built, rule)

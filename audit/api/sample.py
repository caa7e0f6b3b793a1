"""A contest and its sample, with no file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from audit import limits
from audit.advice import Field
from audit.api.refusals import in_python, methods_in_python
from audit.contests.contest import WRITE_IN, Contest, RoundTally
from audit.contests.marks import by_votes
from audit.contests.words import find_candidate, outcome_called
from audit.errors import AuditError
from audit.findings.verdict import Grounds
from audit.ledger.rules.drawing import check_room
from audit.ledger.rules.setting_up import check_contest, check_spellings
from audit.stats.estimates.beliefs import posteriors
from audit.stats.estimates.posterior import Posterior
from audit.stats.polling.assessment import assess, unread_ballots
from audit.stats.polling.planning.planner import Planner
from audit.stats.stopping_rule import StoppingRule
from audit.workflow.counts import counts_given, whole_number
from audit.workflow.setting_up import Request, answered
from audit.workflow.setting_up.building import with_prior
from audit.workflow.setting_up.methods import method_of
from audit.workflow.setting_up.reading import read_set
from audit.workflow.tally_checks import check_stands_alone


@methods_in_python
@dataclass(frozen=True)
class Sample:
    """A contest and the rounds read so far. Make one with `audit.contest`."""

    contest: Contest
    rule: StoppingRule
    rounds: tuple[RoundTally, ...] = ()
    missing: int = 0  # Unread ballots that the manifest lacks.
    recorded: Grounds | None = None  # From an audit file: its hand count, and the like.

    def with_round(
        self, counts: Mapping[str, int], *, committed: bool, size: int | None = None
    ) -> "Sample":
        """Return the sample after one more whole round.

        It is `committed` only if its size was fixed before any of its ballots was chosen. Half a
        tally could confirm a wrong result, so give every candidate a count, or else the `size`.
        """
        given = counts_given(self.contest, list(counts.items()))
        if size is None and all(len(marks) == 1 for marks in given):
            check_stands_alone(self.contest, given, "size=N")
        elif size not in (None, given.total()):
            raise AuditError(
                f"The counts add up to {given.total():,} ballots, not {size:,}.", "Check them."
            )
        tally = RoundTally(by_votes(self.contest, given), committed)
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


@in_python
def contest(
    reported: Mapping[str, int] | str,
    ballots: int,
    *,
    seats: int = 1,
    threshold: Fraction | str | None = None,
    risk_limit: float = 0.05,
    method: str = "beta-binomial",
    prior: tuple[float, float] = (1, 1),
    treat: Mapping[str, str] | None = None,
) -> Sample:
    """Return a contest with nothing sampled yet.

    `reported` is the votes by name. One name alone makes a two-way contest against "Other".
    `treat` says what a doubtful label counts, as in {"Blank": "candidate"}.
    """
    if not reported:
        raise AuditError("Give the reported votes by name, or the winner's name.")
    if isinstance(threshold, float):
        raise AuditError(
            "A float cannot hold a share exactly.", 'Give the threshold as text, such as "2/3".'
        )
    if isinstance(reported, str):
        options = [Field.WINNER(reported)]
    else:
        options = [Field.REPORTED(f"{name}={votes}") for name, votes in reported.items()]
    options += [Field.TREAT(f"{label}={meaning}") for label, meaning in (treat or {}).items()]
    options += [Field.THRESHOLD(threshold)] if threshold else []
    request = answered(
        Request(),
        *options,
        Field.BALLOTS(whole_number(ballots, "ballots")),
        Field.SEATS(seats),
        Field.RISK_LIMIT(f"{risk_limit:.12f}"),
        Field.METHOD(method),
    )
    (built,) = read_set(request).contests
    built, rule = with_prior(built, prior), method_of(request).rule
    limits.BALLOTS.check(built.ballots, built.name)
    check_contest(built, rule)
    check_spellings(built)
    return Sample(built, rule)

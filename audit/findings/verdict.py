"""The verdict on a contest. This is the one place where it is decided."""

from dataclasses import dataclass
from typing import Literal

from audit.contests.contest import Contest
from audit.contests.counts import CountOutcome
from audit.stats.assessment import Assessment
from audit.stats.majority.risk import Majority

Verdict = Literal["continue", "confirmed", "hand-count", "not-confirmed", "uncontested"]


@dataclass(frozen=True, kw_only=True)
class Grounds:
    """All that a verdict rests on."""

    contest: Contest
    assessment: Assessment  # Of the closed rounds.
    ballots_left: bool = True  # Whether another round can be drawn.
    unreconciled: bool = False  # Another contest on the same ballots has more that were not found.
    counting_by_hand: bool = False
    hand_count: CountOutcome | None = None

    @property
    def verdict(self) -> Verdict:
        # Once a hand count has started, nothing else matters.
        if self.hand_count:
            return "confirmed" if self.hand_count.confirmed else "not-confirmed"
        if self.counting_by_hand:
            return "hand-count"
        if self.contest.uncontested:
            return "uncontested"
        if self.unreconciled:
            return "continue"
        if self.assessment.confirmed and not self.contest.reported_tie:
            return "confirmed"
        if self.assessment.complete:
            return "not-confirmed"
        return "continue" if self.ballots_left and not self.contest.reported_tie else "hand-count"

    @property
    def risk(self) -> float | None:
        if self.verdict == "uncontested":
            return None
        if self.counting_by_hand or self.unreconciled or self.contest.reported_tie:
            return 0.0 if self.verdict == "confirmed" else 1.0
        return self.assessment.risk


def majority_verdict(found: Majority, *, can_sample: bool) -> Verdict:
    if found.lost:
        return "not-confirmed"
    if found.confirmed:
        return "confirmed"
    return "continue" if can_sample else "hand-count"

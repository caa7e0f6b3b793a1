"""The next round's sizes and their chances of being the last."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from audit.advice import Advice
from audit.contests.contest import Contest
from audit.findings.workload import board_hours

Course = Literal["sample", "hand-count", "done", "unusable"]
CHANCES = (0.5, 0.8, 0.9, 0.95)
USUAL_CHANCE = 0.9
FIRST_SIZE = 200  # Where nothing yet says how large the lead is.


@dataclass(frozen=True, kw_only=True)
class Option:
    """One size that the next round could have."""

    size: int
    wanted: float | None  # The chance that this size was chosen to reach.
    chance: float | None  # If the reported or assumed result is right.
    posterior_chance: float | None  # On the evidence so far.
    uncommitted_chance: float | None = None  # As `chance`, else `posterior_chance`.
    misread_chance: float | None = None  # In a comparison: if some ballots are misread.
    batch_ballots: int | None = None  # Where the size counts batches: the ballots expected in them.

    @property
    def ballots(self) -> int:
        return self.size if self.batch_ballots is None else self.batch_ballots

    @property
    def hours(self) -> float:
        """The work of one board."""
        return board_hours(self.ballots, None if self.batch_ballots is None else self.size)


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    ballots: int | None
    advice: Course
    contest: Contest | None = None
    basis: str = "reported"
    options: tuple[Option, ...] = ()
    notes: tuple[Advice, ...] = ()
    usual_chance: float = USUAL_CHANCE
    advised: Option | None = None  # Where the usual round is not sized for a chance.

    @property
    def title(self) -> str:
        return self.contest.title if self.contest and self.contest.name == self.name else self.name

    @property
    def usual(self) -> Option | None:
        """The option that the advice rests on."""
        if self.advised:
            return self.advised
        usual = [option for option in self.options if option.wanted == self.usual_chance]
        return max(usual or self.options, key=lambda option: option.size, default=None)

    @property
    def workload(self) -> int:
        """The ballots that following the advice would take."""
        if self.advice == "hand-count":
            return self.ballots or 0
        return self.usual.ballots if self.usual else 0


@dataclass(frozen=True, kw_only=True)
class Totals:
    """The work of contests that are each sampled by themselves."""

    sampled: int  # If every contest that can be sampled is.
    board_hours: float
    hand_counts: int  # Contests in which a hand count is advised.
    sampled_elsewhere: int


def totals_of(plans: Sequence[Plan]) -> Totals:
    rounds = [(plan.usual, plan.advice) for plan in plans if plan.usual and plan.advice != "done"]
    return Totals(
        sampled=sum(each.ballots for each, _ in rounds),
        board_hours=sum(each.hours for each, _ in rounds),
        hand_counts=sum(plan.advice == "hand-count" for plan in plans),
        sampled_elsewhere=sum(each.ballots for each, advice in rounds if advice == "sample"),
    )

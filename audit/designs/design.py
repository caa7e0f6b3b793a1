"""What every design provides. It sees a contest only through its claims, so any rule will do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from audit.contests.contest import Contest
from audit.ledger.rounds import Round, RoundRead
from audit.ledger.state import BallotSet

if TYPE_CHECKING:
    from audit.stats.polling.assessment import Assessment
    from audit.stats.polling.planning.planner import Planner


@dataclass(frozen=True)
class Design(ABC):
    ballot_set: BallotSet

    @abstractmethod
    def numbers(self, current: Round) -> Sequence[int]:
        """Return what a seeded round's dice picked, by number down the manifest, in draw order."""

    @abstractmethod
    def assess(self, contest: Contest, sample: Sequence[RoundRead]) -> "Assessment":
        """Return the risk of each of the contest's claims after these closed rounds."""

    @abstractmethod
    def planner(
        self,
        contest: Contest,
        sample: Sequence[RoundRead],
        left: int,
        assume: Mapping[str, Fraction] | None = None,
    ) -> "Planner":
        """Return the planner of the round that follows these."""

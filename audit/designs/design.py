"""What every design provides. It sees a contest only through its claims, so any rule will do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from audit.contests.contest import Contest
from audit.ledger.rounds import Round, RoundRead
from audit.ledger.state import BallotSet
from audit.stats.assessment import Assessment


class RoundPlanner(Protocol):
    """The chance that the next round confirms one contest. It never decides anything."""

    @property
    def left(self) -> int:
        """The most that the round can take."""

    @property
    def basis(self) -> str:
        """What `basis_chance` supposes: "reported", "assumed", "posterior" or "records"."""

    def basis_chance(self, size: int) -> float:
        """Return the chance by which rounds are sized."""

    def size_for(self, chance: float) -> int | None:
        """Return the smallest size with this chance, or None if none has it."""

    def best(self) -> tuple[int, float]:
        """Return the size with the best chance to be had, and that chance."""


@dataclass(frozen=True)
class Design(ABC):
    ballot_set: BallotSet

    @abstractmethod
    def numbers(self, current: Round) -> Sequence[int]:
        """Return what a seeded round's dice picked, by number down the manifest, in draw order."""

    @abstractmethod
    def pick(self, current: Round, seed: str) -> Sequence[int]:
        """Return what a seed would give a round."""

    @abstractmethod
    def assess(self, contest: Contest, sample: Sequence[RoundRead]) -> Assessment:
        """Return the risk of each of the contest's claims after these closed rounds."""

    @abstractmethod
    def planner(
        self,
        contest: Contest,
        sample: Sequence[RoundRead],
        left: int,
        assume: Mapping[str, Fraction] | None = None,
    ) -> RoundPlanner:
        """Return the planner of the round that follows these."""

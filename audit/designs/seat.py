"""One seat of a majority. Its ballots are compared as any others are, but confirm nothing alone."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NoReturn

from audit.advice import Action
from audit.contests.contest import Contest
from audit.designs.comparison import Comparing
from audit.errors import AuditError
from audit.ledger.rounds import RoundRead
from audit.stats.assessment import Assessment


class OneSeat(Comparing):
    def assess(self, contest: Contest, sample: Sequence[RoundRead]) -> Assessment:
        return Assessment(
            risk=1.0,
            by_round=(1.0,) * len(sample),
            claims=tuple((claim, 1.0) for claim in contest.claims),
            confirmed=False,
        )

    def planner(
        self,
        contest: Contest,
        sample: Sequence[RoundRead],
        left: int,
        assume: Mapping[str, Fraction] | None = None,
    ) -> NoReturn:
        raise AuditError(
            f"{contest.name} is one seat of a majority, whose rounds are for all seats together.",
            "See them with ",
            Action.PLAN,
            ".",
        )

"""Ballot polling: every ballot is as likely as any other, and only the totals are known."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING

from audit.contests.contest import Contest
from audit.designs.design import Design
from audit.ledger.rounds import Round, RoundRead
from audit.stats.assessment import Assessment
from audit.stats.sampler import draw_sample

if TYPE_CHECKING:  # They need NumPy, which giving a seed or entering a ballot does without.
    from audit.stats.polling.planning.planner import Planner


class Polling(Design):
    def numbers(self, current: Round) -> Sequence[int]:
        drawn = current.drawn_in
        return self.pick(drawn, drawn.seed) if drawn.seed else ()

    def pick(self, current: Round, seed: str) -> Sequence[int]:
        if seed not in current.picked:
            earlier = (
                each for each in self.ballot_set.drawn_rounds if each.number < current.number
            )
            taken = chain.from_iterable(map(self.numbers, earlier))
            current.picked[seed] = draw_sample(
                seed, self.ballot_set.ballots, current.size, exclude=taken
            )
        return current.picked[seed]

    def assess(self, contest: Contest, sample: Sequence[RoundRead]) -> Assessment:
        from audit.stats.polling.assessment import assess

        return assess(contest, [read.tally for read in sample], self.ballot_set.rule)

    def planner(
        self,
        contest: Contest,
        sample: Sequence[RoundRead],
        left: int,
        assume: Mapping[str, Fraction] | None = None,
    ) -> "Planner":
        from audit.stats.polling.planning.planner import Planner

        ballot_set = self.ballot_set
        met = sum(len(read.round.missing) for read in sample)
        return Planner(
            contest,
            [read.tally for read in sample],
            ballot_set.rule,
            left=left,
            assume=assume,
            missing=ballot_set.ballots - ballot_set.listed_ballots - met,
        )

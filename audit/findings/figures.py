"""Every figure about a contest, worked out when first asked for, from closed rounds only."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from audit.contests.contest import Contest, RoundTally
from audit.contests.marks import MISSING
from audit.ledger.rules.hand_counts import CountOutcome, judge
from audit.ledger.state import Audit, BallotSet, Revision, Round
from audit.stats.estimates.beliefs import Beliefs, beliefs
from audit.stats.polling.assessment import Assessment, assess
from audit.stats.polling.planning.planner import Planner

Verdict = Literal["continue", "confirmed", "hand-count", "not-confirmed", "uncontested"]
NO_BASIS = (
    "With no reported totals and no sample, there is nothing to size a round by. Give a first size "
    "with --size N, such as 200. `audit plan --assume NAME=55%` shows what a supposed share needs."
)


@dataclass(frozen=True, eq=False)
class Figures:
    ballot_set: BallotSet
    contest: Contest

    @property
    def target(self) -> bool:
        return self.contest.name in self.ballot_set.targets

    @cached_property
    def rounds(self) -> list[Round]:
        """The closed rounds that read this contest, in step with `sample`."""
        return self.ballot_set.rounds_read(self.contest.name)

    @cached_property
    def sample(self) -> tuple[RoundTally, ...]:
        return self.ballot_set.sample(self.contest.name)

    @property
    def sampled(self) -> int:
        return sum(read.size for read in self.rounds)

    @cached_property
    def assessment(self) -> Assessment:
        return assess(self.contest, self.sample, self.ballot_set.rule)

    @cached_property
    def beliefs(self) -> Beliefs:
        return beliefs(self.contest, self.sample)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.contest, self.sample, self.ballot_set.rule, left=self.left)

    @property
    def blind(self) -> bool:
        """Whether nothing yet says how large the lead is."""
        return self.contest.reported is None and not self.sampled

    @property
    def left(self) -> int:
        """The most that the next round can take. An open round is that next round."""
        current = self.ballot_set.open_round
        taken = current.size if current and self.contest.name in current.contests else 0
        return self.ballot_set.ballots_left(self.contest.name) + taken

    @property
    def counting_by_hand(self) -> bool:
        return self.contest.name in self.ballot_set.hand_counts

    @cached_property
    def hand_count(self) -> CountOutcome | None:
        count = self.ballot_set.hand_counts.get(self.contest.name)
        return None if count is None else judge(self.contest, count)

    @cached_property
    def reported_tie(self) -> bool:
        return self.contest.reported_tie

    @cached_property
    def unreconciled(self) -> list[Round]:
        """Rounds in which another contest has more ballots not found, as a correction can leave."""
        return [
            read
            for read in self.rounds
            if read.counts[self.contest.name][MISSING,]
            < max(counts[MISSING,] for counts in read.counts.values())
        ]

    @cached_property
    def verdict(self) -> Verdict:
        if self.contest.uncontested:
            return "uncontested"
        if self.hand_count:
            return "confirmed" if self.hand_count.confirmed else "not-confirmed"
        if self.counting_by_hand:
            return "hand-count"
        if self.unreconciled:
            return "continue"
        if self.assessment.complete:
            confirmed = self.assessment.confirmed and not self.reported_tie
            return "confirmed" if confirmed else "not-confirmed"
        if self.reported_tie:
            return "hand-count"
        if self.assessment.confirmed:
            return "confirmed"
        return "continue" if self.left else "hand-count"

    @property
    def risk(self) -> float | None:
        if self.contest.uncontested:
            return None
        if self.counting_by_hand or self.unreconciled or self.reported_tie:
            return 0.0 if self.verdict == "confirmed" else 1.0
        return self.assessment.risk

    @cached_property
    def revisions(self) -> list[tuple[Revision, float]]:
        """Each change to a closed round, with the risk as it stood before."""
        return [
            (revision, assess(self.contest, revision.before, self.ballot_set.rule).risk)
            for revision in self.ballot_set.revisions.get(self.contest.name, [])
        ]


def figures_of(ballot_set: BallotSet) -> list[Figures]:
    """Return the targets' figures, then the observed contests'."""
    every = [Figures(ballot_set, contest) for contest in ballot_set.contests.values()]
    return sorted(every, key=lambda figures: not figures.target)


def all_figures(audit: Audit) -> list[Figures]:
    return [figures for ballot_set in audit.sets for figures in figures_of(ballot_set)]


def select(audit: Audit, names: Sequence[str] = (), set_name: str | None = None) -> list[Figures]:
    """Return the figures of the contests named, else of the set named, else of all."""
    if not names:
        sets = audit.sets if set_name is None else [audit.find_set(set_name)]
        return [figures for each in sets for figures in figures_of(each)]
    homes = {name: audit.find_set(set_name, name) for name in names}
    return [Figures(home, home.find_contest(name)) for name, home in homes.items()]

"""Every figure about a contest, worked out when first asked for, from closed rounds only."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from audit.contests.contest import NOT_FOUND, Contest, RoundTally, votes_seen
from audit.contests.counts import Count, CountOutcome
from audit.contests.marks import MISSING, BatchCount
from audit.designs import design_of
from audit.designs.comparison import Comparing
from audit.designs.design import Design, RoundPlanner
from audit.findings.verdict import Grounds, Verdict
from audit.ledger.entries import Revision
from audit.ledger.rounds import Round, RoundRead
from audit.ledger.state import Audit, BallotSet
from audit.stats.assessment import Assessment
from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.posterior import recorded_posterior
from audit.stats.estimates.beliefs import Beliefs, beliefs
from audit.stats.estimates.posterior import Posterior
from audit.stats.population import combined


@dataclass(frozen=True, eq=False)
class Figures:
    ballot_set: BallotSet
    contest: Contest
    shared_design: Design | None = None  # Contests on the same ballots share their lottery.

    @cached_property
    def design(self) -> Design:
        return self.shared_design or design_of(self.ballot_set)

    @property
    def target(self) -> bool:
        return self.contest.name in self.ballot_set.targets

    @cached_property
    def sample(self) -> tuple[RoundRead, ...]:
        return self.ballot_set.sample(self.contest.name)

    @cached_property
    def rounds(self) -> list[Round]:
        return [read.round for read in self.sample]

    @cached_property
    def tallies(self) -> list[RoundTally]:
        return [read.tally for read in self.sample]

    @property
    def sampled(self) -> int:
        return sum(read.size for read in self.rounds)

    @cached_property
    def assessment(self) -> Assessment:
        return self.design.assess(self.contest, self.sample)

    @cached_property
    def comparison(self) -> Comparison | None:
        """Each drawn unit beside its record, where the design has records."""
        if isinstance(self.design, Comparing) and not self.contest.uncontested:
            return self.design.compare(self.contest, self.sample)
        return None

    @cached_property
    def recorded_posteriors(self) -> dict[str, Posterior]:
        """For each reported winner: how many of the cards recorded for them are really theirs."""
        if self.comparison is None:
            return {}
        own = next(
            each for each in self.ballot_set.basis.contests if each.name == self.contest.name
        )
        found = {
            name: recorded_posterior(self.comparison, name, own.recorded.get(name, 0))
            for name in self.contest.winners
        }
        return {name: each for name, each in found.items() if each is not None}

    @cached_property
    def votes_read(self) -> Counter[str]:
        votes = votes_seen(combined(self.tallies))
        for read in (unit for each in self.sample for unit in each.units):
            if isinstance(read, BatchCount):
                votes.update(dict(read.votes))
        return votes

    @cached_property
    def beliefs(self) -> Beliefs:
        """Polling's posterior. A comparison's sample is not a fair one, so it has none."""
        assert not self.ballot_set.compares
        return beliefs(self.contest, self.tallies)

    @cached_property
    def planner(self) -> RoundPlanner:
        return self.design.planner(self.contest, self.sample, self.left)

    @property
    def blind(self) -> bool:
        """Whether nothing yet says how large the lead is."""
        return self.contest.reported is None and not self.sampled

    @property
    def left(self) -> int:
        """The most that the next round can take. An open round is that next round."""
        current = self.ballot_set.open_round
        ours = current and current.repeats is None and self.contest.name in current.contests
        taken = current.size if current and ours else 0
        return self.ballot_set.ballots_left(self.contest.name) + taken

    @cached_property
    def skipped(self) -> list[Round]:
        """Rounds whose ballots must be read for this contest before it can be sampled further."""
        return self.ballot_set.skipped(self.contest.name)

    @property
    def counting_by_hand(self) -> bool:
        return self.contest.name in self.ballot_set.hand_counts

    @cached_property
    def hand_count(self) -> CountOutcome | None:
        ballot_set, name = self.ballot_set, self.contest.name
        if entry := ballot_set.hand_counts.get(name):
            return CountOutcome(self.contest, entry.count)
        counts = {area: each.count for area, each in ballot_set.area_counts.get(name, {}).items()}
        whole = ballot_set.count_of_all_areas(counts)
        return CountOutcome(self.contest, whole) if whole else None

    @cached_property
    def full_count(self) -> CountOutcome | None:
        """The count of every ballot: by hand, or by rounds that left none unread."""
        if self.counting_by_hand or not self.assessment.complete:
            return self.hand_count
        counts = combined(self.tallies)
        votes, lost = self.contest.rule.totals_from(counts), counts[NOT_FOUND]
        count = Count(votes=votes, ballots=counts.total() - lost, lost=lost)
        return CountOutcome(self.contest, count)

    @property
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
    def grounds(self) -> Grounds:
        return Grounds(
            contest=self.contest,
            assessment=self.assessment,
            ballots_left=bool(self.left or self.skipped or self.ballot_set.open_round),
            unreconciled=bool(self.unreconciled),
            counting_by_hand=self.counting_by_hand,
            hand_count=self.hand_count,
        )

    @property
    def verdict(self) -> Verdict:
        return self.grounds.verdict

    @property
    def risk(self) -> float | None:
        return self.grounds.risk

    @cached_property
    def revisions(self) -> list[tuple[Revision, float]]:
        """Each change to a round that had closed, with the risk as it stood before."""
        risks: dict[int, float] = {}  # Many voids share the sample from before the first of them.
        revisions = self.ballot_set.revisions.get(self.contest.name, [])
        for each in revisions:
            if id(each.before) not in risks:
                risks[id(each.before)] = self.design.assess(self.contest, each.before).risk
        return [(each, risks[id(each.before)]) for each in revisions]


def figures_of(ballot_set: BallotSet) -> list[Figures]:
    """Return the targets' figures, then the observed contests'."""
    design = design_of(ballot_set)
    every = [Figures(ballot_set, contest, design) for contest in ballot_set.contests.values()]
    return sorted(every, key=lambda figures: not figures.target)


def all_figures(audit: Audit) -> list[Figures]:
    return [figures for ballot_set in audit.sets for figures in figures_of(ballot_set)]


def select(
    audit: Audit, names: Sequence[str] = (), set_name: str | None = None, area: str | None = None
) -> list[Figures]:
    """Return the figures of the contests named, else of the set or area named, else of all."""
    if not names:
        sets = audit.sets if area is None else audit.sets_in(audit.find_area(area))
        sets = sets if set_name is None else [audit.find_set(set_name)]
        return [figures for each in sets for figures in figures_of(each)]
    homes = {name: audit.find_set(set_name, name, area) for name in names}
    designs = {home: design_of(home) for home in homes.values()}
    return [Figures(home, home.find_contest(name), designs[home]) for name, home in homes.items()]

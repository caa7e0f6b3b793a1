"""Comparison audits by Arlo's own sizes and risks. Arlo must be on PYTHONPATH.

Its ballots are drawn with replacement, and one that is drawn twice is counted once.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from server.audit_math import macro, sampler, sampler_contest, suite, supersimple

from audit.contests.contest import Contest, Votes
from audit.stats.comparison.kinds import Pool, WholeBatch
from benchmarks.mock_audits import ASH, LIMIT, Effort, Steps, TrueRun
from benchmarks.timing import SEED

PERCENT = round(100 * LIMIT)
_BATCH = 100  # Ballots in each row of the manifest.


class _Audit:
    def __init__(
        self, contest: Contest, runs: Sequence[TrueRun], dice: np.random.Generator
    ) -> None:
        self.runs, self.dice, self.names = runs, dice, contest.names
        totals = {each.name: each.reported for each in contest.candidates}
        rules = {"ballots": contest.ballots, "numWinners": 1, "votesAllowed": 1}
        self.contest = sampler_contest.Contest(contest.name, totals | rules)

    def real_draw(self, size: int) -> object:
        """The mock rounds draw by NumPy, which is quicker."""
        positions = list(range(1, _BATCH + 1))
        manifest = dict.fromkeys(range(self.contest.ballots // _BATCH), positions)
        return sampler.draw_sample(str(SEED), manifest, size)


class _Ballots(_Audit):
    """Every ballot has a record."""

    def __init__(
        self, contest: Contest, runs: Sequence[TrueRun], dice: np.random.Generator
    ) -> None:
        super().__init__(contest, runs, dice)
        self.ends = np.cumsum([length for _, _, length in runs])
        self.marks = [(self._cvr(kind.votes), self._cvr(read.votes)) for kind, read, _ in runs]
        self.records, self.sample, self.drawn = {}, {}, 0

    def _cvr(self, votes: Votes) -> dict[str, dict[str, str]]:
        return {self.contest.name: {name: str(int(name in votes)) for name in self.names}}

    def size(self) -> int:
        found = supersimple.compute_discrepancies(self.contest, self.records, self.sample)
        sizes = Counter(each["counted_as"] for each in found.values())
        so_far = {"sample_size": self.drawn, "1-over": sizes[1], "2-over": sizes[2]}
        return max(supersimple.get_sample_sizes(PERCENT, self.contest, so_far), 1)

    def read(self, size: int) -> None:
        self.drawn += size
        numbers = self.dice.integers(self.ends[-1], size=size)
        for number, run in zip(
            numbers.tolist(), self.ends.searchsorted(numbers, "right"), strict=True
        ):
            self.records[number], paper = self.marks[run]
            self.sample.setdefault(number, {"times_sampled": 0, "cvr": paper})["times_sampled"] += 1

    def confirmed(self) -> bool:
        return supersimple.compute_risk(PERCENT, self.contest, self.records, self.sample)[1]

    def ballots(self) -> int:
        return len(self.sample)


class _Hybrid(_Audit):
    """Pools are polled, and the other ballots compared. All were counted right."""

    def __init__(
        self, contest: Contest, runs: Sequence[TrueRun], dice: np.random.Generator
    ) -> None:
        super().__init__(contest, runs, dice)
        self.unread = self._totals(run for run in runs if isinstance(run[0], Pool))
        self.polled = suite.BallotPollingStratum(self.unread.total(), dict(self.unread), {}, 0)
        recorded = self._totals(run for run in runs if not isinstance(run[0], Pool))
        no_errors = {self.names: {"o1": 0, "o2": 0, "u1": 0, "u2": 0}}
        self.compared = suite.BallotComparisonStratum(recorded.total(), recorded, no_errors, 0)
        self.numbers: set[int] = set()

    def _totals(self, runs: Iterable[TrueRun]) -> Counter[str]:
        winner, loser = self.names
        return Counter({winner if read.votes == ASH else loser: n for _, read, n in runs})

    def size(self) -> int:
        try:
            return sum(suite.get_sample_size(PERCENT, self.contest, self.polled, self.compared))
        except ValueError:  # Its way of asking for a full count.
            return self.contest.ballots

    def read(self, size: int) -> None:
        polled = min(size * self.polled.num_ballots // self.contest.ballots, self.unread.total())
        votes = self.dice.multivariate_hypergeometric(list(self.unread.values()), polled)
        tally = dict(zip(self.unread, votes.tolist(), strict=True))
        self.unread.subtract(tally)
        self.polled.sample[str(len(self.polled.sample))] = tally
        self.polled.sample_size += polled
        self.numbers.update(self.dice.integers(self.compared.num_ballots, size=size - polled))
        self.compared.sample_size += size - polled

    def confirmed(self) -> bool:
        return suite.compute_risk(PERCENT, self.contest, self.polled, self.compared)[1]

    def ballots(self) -> int:
        return len(self.numbers) + self.polled.sample_size


class _Batches(_Audit):
    """Whole batches, all counted right."""

    def __init__(
        self, contest: Contest, runs: Sequence[TrueRun], dice: np.random.Generator
    ) -> None:
        super().__init__(contest, runs, dice)
        self.reported = {
            ("County", str(place)): {contest.name: dict(batch.totals, ballots=batch.ballots)}
            for place, (batch, _, _) in enumerate(runs)
        }
        self.seed, self.tickets = str(dice.integers(10**18)), {}

    def _so_far(self) -> tuple:
        counted = {batch: self.reported[batch] for batch in self.tickets.values()}
        return PERCENT, self.contest, self.reported, counted, self.tickets, []

    def size(self) -> int:
        return macro.get_sample_sizes(*self._so_far())

    def real_draw(self, size: int) -> object:
        earlier = list(self.tickets.values())
        return sampler.draw_ppeb_sample(self.seed, self.contest, size, earlier, self.reported)

    def read(self, size: int) -> None:
        self.tickets.update(self.real_draw(size))

    def confirmed(self) -> bool:
        return macro.compute_risk(*self._so_far())[1]

    def ballots(self) -> int:
        return sum(
            self.reported[each][self.contest.name]["ballots"] for each in set(self.tickets.values())
        )


def _begin(contest: Contest, runs: Sequence[TrueRun], dice: np.random.Generator):
    kinds = {type(kind) for kind, _, _ in runs}
    if WholeBatch in kinds:
        return _Batches(contest, runs, dice)
    return (_Hybrid if Pool in kinds else _Ballots)(contest, runs, dice)


def first_size(contest: Contest, runs: Sequence[TrueRun]) -> int:
    return _begin(contest, runs, np.random.default_rng(SEED)).size()


def effort(
    contest: Contest, runs: Sequence[TrueRun], size: int, dice: np.random.Generator
) -> Effort:
    """Play an audit to its end, from a first round of this size."""
    audit = _begin(contest, runs, dice)
    for rounds in count(1):
        # Officials would count them all sooner than pull half.
        if 2 * size >= contest.ballots - audit.ballots():
            return Effort(contest.ballots, rounds)
        audit.read(size)
        if audit.confirmed():
            return Effort(audit.ballots(), rounds)
        size = audit.size()
    raise AssertionError


def steps(contest: Contest, runs: Sequence[TrueRun], size: int) -> Steps:
    fresh, sampled = (_begin(contest, runs, np.random.default_rng(SEED)) for _ in range(2))
    sampled.read(size)
    return Steps(fresh.size, lambda: fresh.real_draw(size), sampled.confirmed)

"""The first round's work under each design that a count allows."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from audit.advice import Advice, Field, Use
from audit.contests.contest import Contest
from audit.contests.marks import BLANK, votes_on
from audit.designs.lottery_planner import LotteryPlanner
from audit.findings.plans import USUAL_CHANCE
from audit.findings.workload import board_hours
from audit.ledger.event_parts import Source
from audit.numerals import show_hours
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.kinds import Card
from audit.stats.comparison.stock import ticket_groups
from audit.stats.comparison.units import ContestUnits, Units
from audit.stats.polling.planning.planner import Planner
from audit.workflow.setting_up.methods import MethodChosen


class DesignWork(NamedTuple):
    """A first round of the usual size."""

    design: str  # Such as "polling".
    how: Use  # The option that chooses it.
    ballots: int
    batches: int | None = None  # Where whole batches are counted.

    @property
    def hours(self) -> float:
        return board_hours(self.ballots, self.batches)


def can_be_sorted(contest: Contest) -> bool:
    return contest.votes_allowed == 1 and contest.reported is not None and not contest.rule.ranked


def sorted_units(contest: Contest) -> Units:
    """Return the units of a count that sorted every paper as the reported totals say."""
    reported = contest.reported or {}
    piles = {Card(frozenset({name})): votes for name, votes in reported.items()}
    blank = Card(votes_on(contest, (BLANK,)))
    piles[blank] = piles.get(blank, 0) + contest.ballots - sum(reported.values())
    piles = {card: papers for card, papers in piles.items() if papers}
    return Units([ContestUnits(list(piles), np.arange(len(piles)))], np.array([*piles.values()]))


def first_planner(
    units: Units, place: int, contest: Contest, method: MethodChosen
) -> LotteryPlanner:
    """Return the planner of one contest's first round, as if it were the only target."""
    own, rate = Units([units.contests[place]], units.lengths), float(method.error_rate)
    leads = own.leads(0, contest.claims)
    comparison = Comparison(contest, method.as_comparison().name, float(method.limit), leads)
    lottery = choose_lottery(own, [comparison], targets={0}, error_rate=rate)
    groups = ticket_groups(own, [contest], lottery, 0, ())
    return LotteryPlanner(comparison, lottery.stakes(0), groups, rate)


def polling_work(contest: Contest, method: MethodChosen, missing: int = 0) -> DesignWork:
    rule = method.as_polling().rule
    size = Planner(contest, (), rule, missing=missing).size_for(USUAL_CHANCE)
    return DesignWork("polling", Field.METHOD(rule.method), size or contest.ballots)


def comparison_work(
    units: Units, place: int, contest: Contest, method: MethodChosen, source: Source
) -> DesignWork:
    planner = first_planner(units, place, contest, method)
    size = planner.size_for(planner.default_chance) or planner.left
    return work_of(source, method, size, planner.ballots(size))


def work_of(source: Source, method: MethodChosen, size: int, ballots: int) -> DesignWork:
    design, how = {
        "sorted": ("sorted bundles, if the count left them", Use(Field.SORTED)),
        "records": ("comparing with the records", Field.METHOD(method.as_comparison().name)),
        "pools": ("single ballots against their batches' totals", Field.PULL("ballots")),
        "batches": ("counting whole batches", Field.PULL("batches")),
    }[source]
    return DesignWork(design, how, ballots, size if source == "batches" else None)


def main_source(sources: Collection[Source]) -> Source:
    """Return what a design goes by. Pools may stand beside any other."""
    return next((each for each in sources if each != "pools"), "pools")


def sorted_work(contest: Contest, method: MethodChosen) -> DesignWork:
    return comparison_work(sorted_units(contest), 0, contest, method, "sorted")


def in_words(designs: Sequence[DesignWork], *, name_least: bool = True) -> list[Advice]:
    """Return a sentence for each design, the least work first."""
    sentences: list[Advice] = []
    for work in sorted(designs, key=lambda each: each.hours):
        batches = "" if work.batches is None else f" in {work.batches:,} batches"
        least = " That is the least work." if name_least and not sentences else ""
        time = show_hours(work.hours)
        figures = f"about {work.ballots:,} ballots{batches}, which takes one board {time}"
        sentences.append(Advice(f"By {work.design} (", work.how, f"): {figures}.{least}"))
    return sentences

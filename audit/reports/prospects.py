"""The chance of stopping against the size of a round, as a chart and a table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from markupsafe import Markup

from audit.ledger.figures import Figures
from audit.ledger.numbers import plural, show_chance
from audit.ledger.plans import Option, Plan, make_plan, plan_for
from audit.ledger.state import Round
from audit.reports.charts import Curve, chance_chart
from audit.stats.planning import Planner

# Where the curves are worked out, besides the plan's own sizes, as parts of the largest size.
_PARTS = (0.03, 0.08, 0.15, 0.24, 0.42, 0.85, 1)


@dataclass(frozen=True)
class Series:
    label: str
    style: str
    chance: Callable[[int], float | None]


@dataclass(frozen=True, kw_only=True)
class Prospect:
    plan: Plan
    planner: Planner
    round: Round | None = None  # The round whose size is fixed: the open one, or a past one.
    past: bool = False

    @cached_property
    def options(self) -> list[Option]:
        by_size = {option.size: option for option in self.plan.options}
        return [by_size[size] for size in sorted(by_size)]

    @cached_property
    def series(self) -> list[Series]:
        """The chances on show. The first is the one by which rounds are sized."""
        planner = self.planner
        series = [Series("On the evidence so far", "dashed", planner.posterior_chance)]
        if planner.basis == "posterior":
            series = [Series(series[0].label, "solid", series[0].chance)]
        else:
            series.insert(
                0, Series(f"If the {planner.basis} result is right", "solid", planner.chance)
            )
        if any(option.uncommitted_chance is not None for option in self.options):
            loose = partial(series[0].chance, committed=False)  # type: ignore[call-arg]
            series.append(Series(f"{series[0].label}, size not fixed first", "dotted", loose))
        return series

    @property
    def headings(self) -> list[str]:
        return [f"#{each.label}" for each in self.series]

    @cached_property
    def chart(self) -> Markup:
        sizes = [option.size for option in self.options]
        largest = min(self.planner.left, round(1.2 * max(sizes))) if sizes else self.planner.left
        every = sorted({*sizes, *(max(1, round(part * largest)) for part in _PARTS)})
        curves = [
            Curve(each.label, each.style, [(0, 0), *((n, each.chance(n) or 0) for n in every)])
            for each in self.series
        ]
        dots = [point for point in curves[0].points if point[0] in sizes]
        told = "; ".join(f"{size:,} ballots, {show_chance(chance)}" for size, chance in dots)
        return chance_chart(
            curves,
            title="The chance of finishing, by the size of the round",
            description=f"{curves[0].label}: {told or 'no size gives an even chance'}.",
            caption=f"Ballots in {f'round {self.round.number}' if self.round else 'the next round'}",
            dots=dots,
            line=self.round
            and (self.round.size, f"Round {self.round.number}: {self.round.size:,}"),
        )

    @property
    def meaning(self) -> str:
        main, fixed, usual = self.series[0], self.round, self.plan.usual
        if fixed:
            chance = (main if fixed.committed else self.series[-1]).chance(fixed.size) or 0
            return (
                f"{main.label}, round {fixed.number}’s {plural(fixed.size, 'ballot')} "
                f"{'had' if self.past else 'have'} a chance of {show_chance(chance)} of confirming "
                "the outcome. A smaller round is less work, but is more likely to need another."
            )
        if usual is None:
            return "No further round has an even chance of confirming the outcome."
        return (
            f"{main.label}, {usual.size:,} more ballots have a chance of "
            f"{show_chance(main.chance(usual.size) or 0)} of confirming the outcome. A smaller "
            "round is less work, but is more likely to need another."
        )


def prospect_of(figures: Figures) -> Prospect | None:
    """Look ahead to the next round, or else back to the one that ended the sampling."""
    ballot_set, contest = figures.ballot_set, figures.contest
    if figures.verdict == "continue" and not figures.unreconciled:
        current = ballot_set.open_round
        current = current if current and contest.name in current.contests else None
        plan = plan_for(figures, sizes=[current.size] if current else ())
        return Prospect(plan=plan, planner=figures.planner, round=current)
    if not figures.rounds or contest.uncontested or figures.reported_tie:
        return None
    met = [risk <= ballot_set.rule.limit for risk in figures.assessment.by_round]
    index = met.index(True) if any(met) else len(met) - 1
    last = figures.rounds[index]
    left = ballot_set.ballots - last.first_draw + 1 if ballot_set.seeded else None
    planner = Planner(contest, figures.sample[:index], ballot_set.rule, left=left)
    plan = make_plan(contest, planner, sizes=[last.size], with_uncommitted=not ballot_set.seeded)
    return Prospect(plan=plan, planner=planner, round=last, past=True)

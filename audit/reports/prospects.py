"""The chance of stopping against the size of a round, as a chart and a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import cast

from markupsafe import Markup

from audit.advice import Advice, joined
from audit.findings.figures import Figures
from audit.findings.planning import plan_for
from audit.findings.plans import Plan
from audit.ledger.rounds import Round
from audit.numerals import plural, show_chance
from audit.reports.charts import Curve, chance_chart
from audit.stats.polling.planning.planner import Planner

# Where the curves are worked out, besides the plan's own sizes, as parts of the largest size.
_PARTS = (0.03, 0.07, 0.12, 0.18, 0.24, 0.37, 0.44, 0.75, 1)
_FILLERS = (0.03, 0.12, 0.44)


@dataclass(frozen=True)
class Series:
    label: str
    style: str
    chance: Callable[[int], float | None]
    remark: str = ""


@dataclass(frozen=True, kw_only=True)
class Prospect:
    plan: Plan
    planner: Planner
    informed: bool  # By an earlier round.
    unseeded: bool
    notes: Sequence[Advice]
    round: Round | None = None  # The open round, whose size is fixed.

    @cached_property
    def _largest(self) -> int:
        """Where the chart ends: past the plan's sizes, or past the best one if it has none."""
        # The last few points of chance can take ten times the ballots, and would crush the rest.
        far = 3 * self.plan.usual.size if self.plan.usual else 0
        planned = [each.size for each in self.plan.options if each.size <= far or not each.wanted]
        if not any(option.wanted for option in self.plan.options):
            planned.append(self.planner.best()[0] or self.planner.left)
        return min(self.planner.left, round(1.2 * max(planned)))

    @cached_property
    def sizes(self) -> list[int]:
        """The table's rows: the plan's sizes, and others where few chances can be reached."""
        sizes = {option.size for option in self.plan.options}
        if len(sizes) < 4:
            sizes |= {max(1, round(part * self._largest)) for part in _FILLERS}
        return sorted(sizes)

    @cached_property
    def series(self) -> list[Series]:
        """The chances on show. The first is the one by which rounds are sized."""
        planner = self.planner
        evidence = "On the evidence so far" if self.informed else "Before any evidence"
        main = planner.basis_chance
        series = [Series(evidence, "solid", main)]
        if planner.basis != "posterior":
            remark = (
                f"The dashed line does not suppose that the {planner.basis} result is right. It "
                "goes only by the evidence."
            )
            series = [
                Series(f"If the {planner.basis} result is right", "solid", main),
                Series(evidence, "dashed", planner.posterior_chance, remark),
            ]
        if self.unseeded:
            label = f"{series[0].label}, size not fixed first"
            remark = (
                "The dotted line shows the lower chance that you get if you start picking ballots "
                "before the round’s size is fixed."
            )
            series.append(Series(label, "dotted", partial(main, committed=False), remark))
        return series

    @property
    def headings(self) -> list[str]:
        return [f"#{each.label}" for each in self.series]

    @cached_property
    def chart(self) -> Markup:
        sizes, fixed = [size for size in self.sizes if size <= self._largest], self.round
        every = sorted({*sizes, *(max(1, round(part * self._largest)) for part in _PARTS)})
        curves = [
            Curve(each.label, each.style, [(0, 0), *((n, each.chance(n) or 0) for n in every)])
            for each in self.series
        ]
        dots = [point for point in curves[0].points if point[0] in sizes]
        told = "; ".join(f"{size:,} ballots, {show_chance(chance)}" for size, chance in dots)
        return chance_chart(
            curves,
            title="The chance of finishing, by the size of the round",
            description=f"{curves[0].label}: {told}.",
            caption=f"Ballots in round {fixed.number}" if fixed else "Ballots in the next round",
            dots=dots,
            line=(fixed.size, f"Round {fixed.number}: {fixed.size:,}") if fixed else None,
        )

    @property
    def meaning(self) -> Advice:
        remarks = (each.remark for each in self.series[1:])
        return joined([self._headline(), *remarks, *self.notes])

    def _headline(self) -> str:
        main, fixed, usual = self.series[0], self.round, self.plan.usual
        if fixed:
            main = main if fixed.committed else self.series[-1]
            size = fixed.size
        elif usual:
            size = usual.size
        else:
            return "No further round has an even chance of confirming the outcome."
        return (
            f"{main.label}, the chance that a round of {plural(size, 'ballot')} confirms the "
            f"outcome is {show_chance(main.chance(size) or 0)}. Statisticians call this its "
            "stopping probability."
        )


def prospect_of(figures: Figures) -> Prospect | None:
    """Look ahead to the next round, while there is one to come.

    A comparison has none. Its plans need all the records, and a report rests on the log alone.
    """
    ballot_set, contest = figures.ballot_set, figures.contest
    if ballot_set.compares or figures.verdict != "continue":
        return None
    if figures.skipped or figures.unreconciled:
        return None
    current = ballot_set.open_round
    current = current if current and contest.name in current.contests else None
    plan = plan_for(figures, sizes=[current.size] if current else ())
    return Prospect(
        plan=plan,
        planner=cast(Planner, figures.planner),
        informed=bool(figures.rounds),
        unseeded=not ballot_set.seeded,
        notes=plan.notes,
        round=current,
    )

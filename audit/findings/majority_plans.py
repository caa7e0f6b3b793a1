"""The next round of a majority audit: its sizes, and their chances of being the last."""

from collections.abc import Sequence
from dataclasses import replace

from audit.advice import Advice
from audit.findings.majority import MajorityFigures
from audit.findings.plans import CHANCES, Option, Plan
from audit.names import listed
from audit.numerals import plural
from audit.stats.majority.planning import MajorityPlanner


def majority_plan(
    name: str,
    ballots: int,
    planner: MajorityPlanner,
    to_count: Sequence[str],
    chances: Sequence[float] = (),
    sizes: Sequence[int] = (),
) -> Plan:
    """With no chances or sizes, give the usual ones, and the size that a draw would take."""

    def option(size: int, wanted: float | None) -> Option:
        return Option(
            size=size,
            wanted=wanted,
            chance=planner.chance(size),
            posterior_chance=None,
            misread_chance=planner.misread_chance(size),
        )

    notes, options, usual = [], [], None
    is_asked = bool(chances or sizes)
    if to_count:
        notes.append(
            f"Count {plural(len(to_count), 'seat')} by hand: {listed(to_count)}. Then plan again, "
            "because a count changes how many ballots are needed."
        )
    if planner.usual_size and (is_asked or not to_count):
        found = {each: planner.size_for(each) for each in (chances if is_asked else CHANCES)}
        options = [option(size, wanted) for wanted, size in found.items() if size]
        options += [option(min(size, planner.left), None) for size in sizes]
    if planner.usual_size and not (is_asked or to_count):
        usual = option(planner.usual_size, None)
        notes.append(_about(usual, planner))
        options = sorted([*options, usual], key=lambda each: each.size)
    return Plan(
        name=name,
        ballots=ballots,
        advice="hand-count" if to_count else "sample",
        basis="records",
        options=tuple(options),
        notes=tuple(map(Advice, notes)),
        advised=usual,
    )


def _about(usual: Option, planner: MajorityPlanner) -> str:
    size = f"The advised round is {plural(usual.size, 'ballot')}."
    if not planner.has_pools or planner.mean_ballots == usual.size:
        return size
    return (
        f"{size} Expect several more after it, and roughly "
        f"{round(planner.mean_ballots, -2) or planner.mean_ballots:,} ballots in all. Small rounds "
        "take fewer ballots than one large round, because each shows where the next should look."
    )


def next_plan(
    figures: MajorityFigures, chances: Sequence[float] = (), sizes: Sequence[int] = ()
) -> Plan:
    name, ballots = figures.parliament.name, figures.ballots
    if figures.is_decided:
        return Plan(name=name, ballots=ballots, advice="done")
    to_count = [seat.name for seat in figures.to_count]
    plan = majority_plan(name, ballots, figures.planner, to_count, chances, sizes)
    if figures.can_draw:
        return plan
    return replace(plan, options=(), notes=plan.notes[:1], advised=None)

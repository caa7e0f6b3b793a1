"""Working out a contest's plan from its planner."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from audit.advice import Action, Advice, Field
from audit.contests.contest import Contest
from audit.designs.design import RoundPlanner
from audit.designs.lottery_planner import LotteryPlanner
from audit.findings.figures import Figures
from audit.findings.plans import CHANCES, FIRST_SIZE, USUAL_CHANCE, Course, Option, Plan
from audit.findings.workload import hand_count_is_less_work
from audit.numerals import plural, show_chance
from audit.stats.polling.planning.planner import Planner

NO_BASIS = Advice(
    "There is nothing to size a round by yet. Give a first size, such as ",
    Field.SIZE(FIRST_SIZE),
    ". To see what a supposed share needs, give ",
    Field.ASSUME("NAME=55%"),
    " to ",
    Action.PLAN,
    ".",
)


def usual_chance(planner: RoundPlanner) -> float:
    return planner.default_chance if isinstance(planner, LotteryPlanner) else USUAL_CHANCE


def _plan(
    contest: Contest,
    planner: RoundPlanner,
    option: Callable[[int, float | None], Option],
    chances: Sequence[float],
    sizes: Sequence[int],
    *,
    ballots_left: int,
) -> Plan:
    found = {wanted: planner.size_for(wanted) for wanted in chances}
    reached = {wanted: option(size, wanted) for wanted, size in found.items() if size is not None}
    given = [option(size, None) for size in sizes]
    notes = []
    if unreached := found.keys() - reached.keys():
        size, best = planner.best()
        notes.append(
            f"No size brings the chance of finishing to {100 * min(unreached):g}%. "
            f"The best to be had is {show_chance(best)}, with a round of {size:,}."
        )
    # Advise on the usual chance where it was asked for and can be reached, else on the highest.
    advised = None
    if reached:
        advised = reached.get(usual_chance(planner)) or reached[max(reached)]
    elif not chances:
        advised = max(given, key=lambda each: each.size)
    too_large = advised is None or hand_count_is_less_work(advised.ballots, ballots_left)
    if too_large and (reached or given):
        which = f"A round of {plural(advised.ballots, 'ballot')}" if advised else "Such a round"
        notes.append(
            f"{which} would take half of the unread ballots or more, so a full hand count is "
            "less work. You may choose either."
        )
    return Plan(
        name=contest.name,
        contest=contest,
        ballots=contest.ballots,
        advice="hand-count" if too_large else "sample",
        basis=planner.basis,
        options=(*reached.values(), *given),
        notes=tuple(map(Advice, notes)),
        usual_chance=usual_chance(planner),
    )


def make_plan(
    contest: Contest,
    planner: Planner,
    chances: Sequence[float] = CHANCES,
    sizes: Sequence[int] = (),
    *,
    with_posterior: bool = True,
    with_uncommitted: bool = False,
) -> Plan:
    """Return the plan for a round of polling."""

    def option(size: int, wanted: float | None) -> Option:
        loose = planner.basis_chance(size, committed=False) if with_uncommitted else None
        return Option(
            size=size,
            wanted=wanted,
            chance=planner.chance(size),
            posterior_chance=planner.posterior_chance(size) if with_posterior else None,
            uncommitted_chance=loose,
        )

    plan = _plan(contest, planner, option, chances, sizes, ballots_left=planner.left)
    notes = list(plan.notes)
    fixed = next((each.size for each in plan.options if each.wanted == USUAL_CHANCE), 0)
    if with_uncommitted and fixed:
        loose = planner.size_for(USUAL_CHANCE, committed=False)
        if loose and loose > fixed:
            notes.append(
                Advice(
                    f"If the size is not fixed first, a 90% chance takes {loose:,} ballots. "
                    "Fixing it, with ",
                    Action.FIX_SIZE(fixed),
                    f", saves {loose - fixed:,} of them.",
                )
            )
    if contest.votes_allowed > 1:
        notes.append(
            Advice(
                "The totals do not say which votes share a ballot. This plan supposes that few "
                "people voted for both a winner and a loser."
            )
        )
    return replace(plan, notes=tuple(notes))


def comparison_plan(
    contest: Contest,
    planner: LotteryPlanner,
    chances: Sequence[float] = CHANCES,
    sizes: Sequence[int] = (),
    *,
    whole_batches: bool = False,
    with_misread: bool = True,
) -> Plan:
    """Return the plan for a round of comparison. The usual rows end at its own usual chance."""

    def option(size: int, wanted: float | None) -> Option:
        return Option(
            size=size,
            wanted=wanted,
            chance=planner.chance(size),
            posterior_chance=None,
            misread_chance=planner.misread_chance(size) if with_misread else None,
            batch_ballots=planner.ballots(size) if whole_batches else None,
        )

    if tuple(chances) == CHANCES:
        chances = sorted({*CHANCES, planner.default_chance})
    return _plan(contest, planner, option, chances, sizes, ballots_left=planner.ballots_left)


def done_plan(contest: Contest, chances: Sequence[float], sizes: Sequence[int], note: str) -> Plan:
    """Return the plan for a contest that is settled, for which no further ballots will do."""
    rows = [*((0, wanted) for wanted in chances), *((size, None) for size in sizes)]
    chance = None if contest.reported is None else 1.0
    options = (
        Option(size=n, wanted=wanted, chance=chance, posterior_chance=1.0) for n, wanted in rows
    )
    return Plan(
        name=contest.name,
        contest=contest,
        ballots=contest.ballots,
        advice="done",
        options=tuple(options),
        notes=(Advice(note),),
    )


def plan_for(
    figures: Figures,
    chances: Sequence[float] = CHANCES,
    sizes: Sequence[int] = (),
    assume: Mapping[str, Fraction] | None = None,
    *,
    in_full: bool = True,
    always_fixed: bool = False,
) -> Plan:
    """Return the plan for a contest in an audit. One that needs no sample has no options.

    A plan that is not `in_full` leaves out the slow chances: posterior, uncommitted and misread.
    Where a round's size is `always_fixed` first, as at the prompt, none is uncommitted.
    """
    contest = figures.contest
    if figures.verdict != "continue" or figures.unreconciled:
        advice: Course = "hand-count" if figures.verdict == "hand-count" else "done"
        advice = "unusable" if figures.verdict == "continue" else advice
        return Plan(name=contest.name, contest=contest, ballots=contest.ballots, advice=advice)
    if figures.skipped:
        skipped = figures.skipped[0]
        note = Advice(
            f"The next round is the {skipped.size:,} ballots of round {skipped.number}, "
            "which it skipped."
        )
        return Plan(
            name=contest.name,
            contest=contest,
            ballots=contest.ballots,
            advice="sample",
            notes=(note,),
        )
    planner = figures.planner
    if assume:
        planner = figures.design.planner(contest, figures.sample, figures.left, assume)
    if isinstance(planner, LotteryPlanner):
        whole = figures.ballot_set.whole_batches
        return comparison_plan(
            contest, planner, chances, sizes, whole_batches=whole, with_misread=in_full
        )
    assert isinstance(planner, Planner)
    plan = make_plan(
        contest,
        planner,
        chances,
        sizes,
        with_posterior=in_full,
        with_uncommitted=in_full and not (always_fixed or figures.ballot_set.seeded),
    )
    if figures.blind and plan.basis == "posterior" and chances and plan.advice == "hand-count":
        return replace(plan, advice="sample", notes=(*plan.notes[:1], NO_BASIS))
    return plan

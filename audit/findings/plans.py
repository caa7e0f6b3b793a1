"""The next round's sizes and their chances of being the last."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from audit.advice import Action, Advice, Field
from audit.contests.contest import Contest
from audit.findings.figures import Figures
from audit.findings.workload import BALLOTS_PER_BOARD_HOUR, hand_count_is_less_work
from audit.numerals import show_chance
from audit.stats.polling.planning.planner import Planner

Course = Literal["sample", "hand-count", "done", "unusable"]
CHANCES = (0.5, 0.8, 0.9, 0.95)
USUAL_CHANCE = 0.9
NO_BASIS = Advice(
    "There is nothing to size a round by yet. Give a first size, such as ",
    Field.SIZE(200),
    ". To see what a supposed share needs, give ",
    Field.ASSUME("NAME=55%"),
    " to ",
    Action.PLAN,
    ".",
)


@dataclass(frozen=True, kw_only=True)
class Option:
    """One size that the next round could have."""

    size: int
    wanted: float | None  # The chance that this size was chosen to reach.
    chance: float | None  # If the reported or assumed result is right.
    posterior_chance: float | None  # On the evidence so far.
    uncommitted_chance: float | None = None  # As `chance`, else `posterior_chance`.


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    ballots: int | None
    advice: Course
    basis: str = "reported"
    options: tuple[Option, ...] = ()
    notes: tuple[Advice, ...] = ()

    @property
    def usual(self) -> Option | None:
        """The option that the advice rests on."""
        usual = [option for option in self.options if option.wanted == USUAL_CHANCE]
        return max(usual or self.options, key=lambda option: option.size, default=None)

    @property
    def workload(self) -> int:
        """The ballots that following the advice would take."""
        if self.advice == "hand-count":
            return self.ballots or 0
        return self.usual.size if self.usual else 0


def make_plan(
    contest: Contest,
    planner: Planner,
    chances: Sequence[float] = CHANCES,
    sizes: Sequence[int] = (),
    *,
    with_posterior: bool = True,
    with_uncommitted: bool = False,
) -> Plan:
    def option(size: int, wanted: float | None) -> Option:
        loose = planner.basis_chance(size, committed=False) if with_uncommitted else None
        return Option(
            size=size,
            wanted=wanted,
            chance=planner.chance(size),
            posterior_chance=planner.posterior_chance(size) if with_posterior else None,
            uncommitted_chance=loose,
        )

    found = {wanted: planner.size_for(wanted) for wanted in chances}
    options = [option(size, wanted) for wanted, size in found.items() if size is not None]
    options += [option(size, None) for size in sizes]
    notes: list[str | Advice] = []
    if unreached := [wanted for wanted, size in found.items() if size is None]:
        size, best = planner.best()
        notes.append(
            f"No size brings the chance of finishing to {100 * min(unreached):g}%. "
            f"The best to be had is {show_chance(best)}, with {size:,} ballots."
        )
    # Advise on the usual chance where it was asked for and can be reached, else on the highest.
    reached = [wanted for wanted in found if found[wanted] is not None]
    if reached:
        advised = found[USUAL_CHANCE if USUAL_CHANCE in reached else max(reached)]
    else:
        advised = None if chances else max(sizes)
    too_large = advised is None or hand_count_is_less_work(advised, planner.left)
    advice: Course = "hand-count" if too_large else "sample"
    if advice == "hand-count" and options:
        notes.append(
            "Such a round would take half of the unread ballots or more, so a full hand count is "
            "less work. The choice is the official's."
        )
    if with_uncommitted and (fixed := found.get(USUAL_CHANCE)):
        loose = planner.size_for(USUAL_CHANCE, committed=False)
        if loose and loose > fixed:
            notes.append(
                Advice(
                    f"A 90% chance takes {loose:,} ballots if the size is not fixed first. "
                    "Fixing it, with ",
                    Action.FIX_SIZE(fixed),
                    f", saves {loose - fixed:,}.",
                )
            )
    if contest.votes_allowed > 1:
        notes.append(
            "The totals do not say which votes share a ballot. This plan supposes as little "
            "overlap between winners and losers as they allow."
        )
    return Plan(
        name=contest.name,
        ballots=contest.ballots,
        advice=advice,
        basis=planner.basis,
        options=tuple(options),
        notes=tuple(map(Advice, notes)),
    )


def done_plan(contest: Contest, chances: Sequence[float], sizes: Sequence[int], note: str) -> Plan:
    """Return the plan for a contest that is settled, for which no further ballots will do."""
    rows = [*((0, wanted) for wanted in chances), *((size, None) for size in sizes)]
    chance = None if contest.reported is None else 1.0
    options = (
        Option(size=n, wanted=wanted, chance=chance, posterior_chance=1.0) for n, wanted in rows
    )
    return Plan(
        name=contest.name,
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
) -> Plan:
    """Return the plan for a contest in an audit. One that needs no sample has no options."""
    contest = figures.contest
    if figures.verdict != "continue" or figures.unreconciled:
        advice: Course = "hand-count" if figures.verdict == "hand-count" else "done"
        advice = "unusable" if figures.verdict == "continue" else advice
        return Plan(name=contest.name, ballots=contest.ballots, advice=advice)
    if figures.skipped:
        skipped = figures.skipped[0]
        note = Advice(
            f"The next round is the {skipped.size:,} ballots of round {skipped.number}, "
            "which it skipped."
        )
        return Plan(name=contest.name, ballots=contest.ballots, advice="sample", notes=(note,))
    planner = figures.planner
    if assume:
        planner = figures.design.planner(contest, figures.sample, figures.left, assume)
    plan = make_plan(
        contest,
        planner,
        chances,
        sizes,
        with_uncommitted=not figures.ballot_set.seeded,
    )
    if figures.blind and plan.basis == "posterior" and chances and plan.advice == "hand-count":
        return replace(plan, advice="sample", notes=(*plan.notes[:1], NO_BASIS))
    return plan


@dataclass(frozen=True, kw_only=True)
class Totals:
    """The work of contests that are each sampled by themselves."""

    sampled: int  # If every contest that can be sampled is.
    board_hours: float
    hand_counts: int  # Contests in which a hand count is advised.
    sampled_elsewhere: int


def totals_of(plans: Sequence[Plan]) -> Totals:
    sizes = [
        (plan.usual.size, plan.advice) for plan in plans if plan.usual and plan.advice != "done"
    ]
    sampled = sum(size for size, _ in sizes)
    return Totals(
        sampled=sampled,
        board_hours=sampled / BALLOTS_PER_BOARD_HOUR,
        hand_counts=sum(plan.advice == "hand-count" for plan in plans),
        sampled_elsewhere=sum(size for size, advice in sizes if advice == "sample"),
    )

"""The command that plans a round."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from audit.advice import Advice, joined
from audit.cli.common import (
    COUNT,
    FILE,
    contest_option,
    emit_json,
    json_option,
    open_audit,
    progress,
    say,
    say_table,
    set_option,
    work_on,
)
from audit.cli.display import (
    is_better_counted,
    say_count_or_sample,
    say_flags,
    say_next_by_figures,
    say_plan,
)
from audit.cli.majority_draws import say_majority_next
from audit.cli.set_up_options import election_options
from audit.cli.steps import IN_FULL
from audit.cli.unplanned import refuse_if_none_planned, say_unplanned, unplanned
from audit.errors import AuditError
from audit.findings.figures import Figures, select
from audit.findings.plans import CHANCES, USUAL_CHANCE, Plan, totals_of
from audit.numerals import show_chance, show_hours, show_limit
from audit.readers.amounts import parse_chance
from audit.reports.summary import plans_summary
from audit.workflow import planning
from audit.workflow.election_plans import plan_election
from audit.workflow.other_designs import with_other_designs
from audit.workflow.setting_up.keywords import request_from
from audit.workflow.setting_up.methods import method_of

_IN_SHORT = {"sample": "sample", "hand-count": "hand count", "done": "done", "unusable": "unusable"}
_ADVICE = {
    "sample": "",
    "hand-count": "Advice: count it by hand.",
    "done": "It needs no more ballots.",
    "unusable": "It cannot be sampled as it stands.",
}


@click.command()
@click.option(
    "--chance",
    "chances",
    metavar="SHARE",
    multiple=True,
    help="Show the size that has this chance of finishing, such as 90%.",
)
@click.option(
    "--size",
    "sizes",
    type=COUNT,
    multiple=True,
    help="Show the chance of finishing with this many more ballots.",
)
@contest_option("Plan only this contest.", multiple=True)
@click.option(
    "--assume",
    metavar="NAME=SHARE",
    multiple=True,
    help="Plan as if a candidate really has this share, as in Ash=55%.",
)
@click.option("--output", type=FILE, help="Write the plan as CSV, or as a page for .html.")
@election_options
@set_option
@json_option
def plan(
    chances: Sequence[str],
    sizes: Sequence[int],
    contests: Sequence[str],
    assume: Sequence[str],
    output: Path | None,
    results: Sequence[Path],
    set_name: str | None,
    as_json: bool,
    **typed: Any,
) -> None:
    """Show how many ballots the next round needs.

    A larger round is more likely to finish the audit. By default this shows the sizes that have a
    50, 80, 90 and 95% chance of finishing. A long list of contests gets one size each.

    You can also plan before there is an audit, from --results, --records or --batch-totals. Each
    contest is then planned by itself.

    \b
    Example:
      audit plan --chance 90% --size 500
      audit plan --results results.csv --output plan.html
      audit plan --results results.csv --sorted
      audit plan --results results.csv --sorted --majority Lab
    """
    wanted, chosen = [parse_chance(text) for text in chances], list[Figures]()
    from_files = bool(results or typed["records"] or typed["batch_totals"])
    is_for_a_file = as_json or bool(output)
    if from_files:
        request = request_from(results, contest=contests, **typed)
        rule = method_of(request).rule
        with progress("Planning") as advance:
            plans = plan_election(request, wanted, sizes, assume, advance, in_full=is_for_a_file)
    elif any(typed.values()):
        raise AuditError(
            "An audit's ballots and rules cannot be changed. To try others, give --results."
        )
    else:
        audit = open_audit().current()
        audit.check_frozen()
        if audit.parliament:
            rule = audit.sets[0].rule
            plans = [planning.plan_next_majority_round(audit.parliament, wanted, sizes, assume)]
        else:
            chosen = select(audit, contests, set_name)
            work_on(audit, chosen[0].ballot_set)
            rule = chosen[0].ballot_set.rule
            plans = _plans_of(chosen, wanted, sizes, assume, is_for_a_file=is_for_a_file)
    if from_files and not as_json:
        refuse_if_none_planned(plans)
    if output:
        planning.write_plans(plans, rule, output)
    if as_json:
        emit_json(plans_summary(plans))
        return
    if len(plans) <= IN_FULL:
        _say_each(plans, chosen)
    elif not output:
        _say_all(plans, chosen)
    if from_files and not typed["majority"]:
        _say_totals(plans)
    if output:
        say(f"Wrote {output}.")
    if from_files and unplanned(plans):
        say_unplanned(plans)
    elif typed["majority"] or (from_files and not results):
        say("Next: start the audit with `audit init`, and the same options.")
    elif from_files:
        say("Next: start an audit with `audit init --results FILE --contest NAME`.")
    elif audit.parliament:
        say_majority_next(audit)
    elif len(plans) == 1 and is_better_counted(plans[0], chosen[0].ballot_set):
        say_count_or_sample()
    else:
        say_next_by_figures(audit, chosen[0].ballot_set, chosen)


def _plans_of(
    chosen: Sequence[Figures],
    wanted: Sequence[float],
    sizes: Sequence[int],
    assume: Sequence[str],
    *,
    is_for_a_file: bool,
) -> list[Plan]:
    in_full = is_for_a_file or len(chosen) <= IN_FULL
    if not (wanted or sizes):
        compares = any(each.ballot_set.compares for each in chosen)
        wanted = list(CHANCES) if in_full or compares else [USUAL_CHANCE]
    with progress("Planning") as advance:
        plans = planning.plan_audit(chosen, wanted, sizes, assume, advance, in_full=in_full)
    return list(map(with_other_designs, plans, chosen)) if len(chosen) <= IN_FULL else plans


def _say_each(plans: Sequence[Plan], chosen: Sequence[Figures]) -> None:
    for each, figures in zip_longest(plans, chosen):
        say(each.title, bold=True)
        say_plan(each, sampled=bool(figures and figures.sampled))
        if _ADVICE[each.advice]:
            say(_ADVICE[each.advice])
        if figures:
            say_flags(figures)
        say()


def _say_all(plans: Sequence[Plan], chosen: Sequence[Figures]) -> None:
    """Give each contest one row, with a column for each chance of finishing."""
    wanted = sorted({each.wanted for plan in plans for each in plan.options if each.wanted})
    rows = []
    for plan in plans:
        options = [] if plan.advice == "done" else plan.options
        sizes = {each.wanted: f"{each.size:,}" for each in options}
        given = [
            f"{show_chance(each.chance)}" for each in options if each.chance and not each.wanted
        ]
        row = [plan.title, _IN_SHORT[plan.advice], f"{plan.ballots or 0:,}"]
        rows.append([*row, *(sizes.get(chance, "-") for chance in wanted), ", ".join(given)])
    sized = (f"Round for a {show_limit(each)} chance" for each in wanted)
    header = ["Contest", "Advice", "All ballots", *sized]
    if wanted:
        say("A larger round is more likely to finish the audit. These are the sizes needed:")
    last = "Chance with your size" if any(row[-1] for row in rows) else ""
    say_table([*header, last], rows, left=2)
    for plan in plans:
        if plan.advice == "unusable":
            say(Advice(f"{plan.name}: ", joined(plan.notes)))
    for figures in chosen:
        say_flags(figures, named=True)


def _say_totals(plans: Sequence[Plan]) -> None:
    totals = totals_of(plans)
    hours = show_hours(totals.board_hours)
    if totals.sampled:
        say(
            f"In all, there are {totals.sampled:,} ballots to pull. One board would take about "
            f"{hours}."
        )
    if sum(plan.advice == "sample" for plan in plans) > 1:
        say(
            "That adds up the contests, each planned by itself. Contests that are on the same "
            "ballots can share one draw, which takes fewer."
        )
    if totals.hand_counts:
        say(
            f"A hand count is less work in {totals.hand_counts:,} of the {len(plans):,} "
            f"contests. Without those, {totals.sampled_elsewhere:,} ballots are left to pull."
        )

"""Commands that plan and draw rounds."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from audit.advice import joined
from audit.cli.common import (
    COUNT,
    FILE,
    by_option,
    contest_option,
    emit_json,
    json_option,
    open_audit,
    progress,
    say,
    say_table,
    set_option,
    stated,
)
from audit.cli.setting_up import election_options
from audit.errors import AuditError

if TYPE_CHECKING:
    from audit.findings.plans import Plan
    from audit.ledger.state import Audit
    from audit.workflow.drawing import Drawn

_ADVICE = {
    "sample": "",
    "hand-count": "Advice: count it by hand.",
    "done": "It needs no more ballots.",
    "unusable": "It cannot be sampled as it stands.",
}


@click.command()
@click.option("--chance", "chances", metavar="SHARE", multiple=True, help="A chance of finishing.")
@click.option("--size", "sizes", type=COUNT, multiple=True, help="A number of further ballots.")
@contest_option("Plan only this contest.", multiple=True)
@click.option("--assume", metavar="NAME=SHARE", multiple=True, help="Suppose this true share.")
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

    By default it gives sizes for a 50, 80, 90 and 95% chance of finishing. With --results it needs
    no audit file, and plans each contest in the file by itself, by default for 90%.

    \b
    Example:
      audit plan --chance 90% --size 500
      audit plan --results results.csv --output plan.html
    """
    from audit.cli import display
    from audit.findings.figures import select
    from audit.findings.plans import CHANCES, USUAL_CHANCE
    from audit.readers.amounts import parse_chance
    from audit.readers.sources import load_sources
    from audit.reports.summary import plans_summary
    from audit.workflow import planning
    from audit.workflow.contests import parse_rule
    from audit.workflow.election_plans import plan_election
    from audit.workflow.setting_up import Request

    wanted = [parse_chance(text) for text in chances]
    if results:
        request = Request(results=load_sources(results), contests=contests, **typed)
        rule = parse_rule(request.risk_limit, request.method)
        usual = CHANCES if len(contests) == 1 else [USUAL_CHANCE]
        with progress("Planning") as advance:
            wanted = wanted if wanted or sizes else list(usual)
            plans = plan_election(request, wanted, sizes, assume, advance)
    elif any(typed.values()):
        raise AuditError("An audit's ballots and rules are frozen. To try others, give --results.")
    else:
        audit = open_audit().current()
        chosen = select(audit, contests, set_name)
        rule = chosen[0].ballot_set.rule
        with progress("Planning") as advance:
            wanted = wanted if wanted or sizes else list(CHANCES)
            plans = planning.plan_audit(chosen, wanted, sizes, assume, advance)
    if output:
        planning.write_plans(plans, rule, output)
    if as_json:
        emit_json(plans_summary(plans))
        return
    _say_plans(plans, separate=bool(results), listed=not output)
    if output:
        say(f"Wrote {output}.")
    if results:
        say("Next: start an audit with `audit init --results FILE --contest NAME`.")
    else:
        display.say_next(audit, chosen[0].ballot_set, chosen)


def _say_plans(plans: Sequence["Plan"], *, separate: bool, listed: bool) -> None:
    from audit.cli import display
    from audit.findings.plans import totals_of

    if len(plans) <= display.IN_FULL:
        for each in plans:
            say(each.name, bold=True)
            display.say_plan(each)
            if _ADVICE[each.advice]:
                say(_ADVICE[each.advice])
            say()
    elif listed:
        rows = [
            (p.name, p.advice, f"{p.ballots or 0:,}", " / ".join(f"{o.size:,}" for o in p.options))
            for p in plans
        ]
        say_table(("Contest", "Advice", "Ballots", "Round size"), rows, left=2)
        for each in plans:
            if each.advice == "unusable":
                say(f"{each.name}: {joined(each.notes)}")
    if separate:
        totals = totals_of(plans)
        say(
            f"In all, {totals.sampled:,} ballots to pull: about {totals.board_hours:,.0f} "
            "board-hours."
        )
        if totals.hand_counts:
            say(
                f"A hand count is less work in {totals.hand_counts:,} of the {len(plans):,} "
                f"contests. Without those, {totals.sampled_elsewhere:,} ballots are left to pull."
            )


@click.command()
@click.option("--size", type=COUNT, help="Fix the round at this many ballots.")
@click.option("--chance", metavar="SHARE", help="Or size it for this chance.  [default: 90%]")
@click.option("--seed", metavar="DIGITS", help="The dice, rolled after the size was fixed.")
@click.option("--output", type=FILE, help="Write the pull list: CSV, or papers to print for .html.")
@click.option("--boards", type=COUNT, metavar="K", help="Share the ballots among K boards.")
@contest_option("Read this contest too, though it is confirmed.", multiple=True)
@click.option("--round", "round_number", type=COUNT, help="Give an earlier round's list again.")
@click.option("--cancel", is_flag=True, help="Withdraw a round that has no seed and no entries.")
@click.option("--none-pulled", is_flag=True, help="With --cancel: state that no ballot was chosen.")
@set_option
@by_option
@json_option
def draw(chance: str | None, cancel: bool, none_pulled: bool, as_json: bool, **given: Any) -> None:
    """Fix a round's size; then, with its seed, pick its ballots.

    \b
    Example:
      audit draw --chance 90%
      audit draw --seed 64496045949432238293 --boards 2 --output pull.csv
    """
    from audit.cli import display
    from audit.readers.amounts import parse_chance
    from audit.reports.draws import draw_summary
    from audit.workflow import drawing

    file = open_audit()
    if not cancel:
        drawn = drawing.draw(file, chance=None if chance is None else parse_chance(chance), **given)
        if as_json:
            emit_json(
                draw_summary(file.current(), drawn.ballot_set, drawn.round, drawn.pulls)
                | {"advice": str(drawn.advice or "")}
            )
        else:
            _say_drawn(file.current(), drawn, given["output"])
            _say_after_draw(file.current(), drawn, given["output"])
        return
    set_name, by = given.pop("set_name"), given.pop("by")
    if chance or any(given.values()):
        raise AuditError("--cancel goes alone. Cancel first, then draw again.")
    ballot_set = file.current().find_set(set_name)
    if ballot_set.open_round and not ballot_set.seeded and not ballot_set.open_round.touched:
        none_pulled = stated(none_pulled, "Do you state that no ballot was chosen for this round?")
    gone = drawing.cancel_round(file, none_pulled=none_pulled, set_name=set_name, by=by)
    if as_json:
        emit_json(draw_summary(file.current(), ballot_set, gone, []) | {"cancelled": True})
        return
    say(f"Round {gone.number} is cancelled, and the log says so.")
    display.say_fingerprint(file.current())
    display.say_next(file.current(), ballot_set)


def _say_drawn(audit: "Audit", drawn: "Drawn", output: Path | None) -> None:
    from audit.cli import display
    from audit.ledger.pulling import place_of
    from audit.names import listed
    from audit.numerals import plural

    current, names = drawn.round, drawn.round.contests
    reads = listed(names) if len(names) <= display.IN_FULL else plural(len(names), "contest")
    say(
        f"Round {current.number} is fixed at {plural(current.size, 'ballot')}, for {reads}.",
        bold=True,
    )
    if drawn.advice:
        say(str(drawn.advice))
    if current.seed:
        say(f"Seed: {current.seed}")
    if current.piles:
        say(f"Shares: {', '.join(f'board {b} has {current.pile(b):,}' for b in current.boards)}.")
    if current.missing:
        say(f"Not in the manifest, so already counted as not found: {len(current.missing):,}.")
    if output:
        say(f"Wrote the pull list to {output}.")
    elif drawn.pulls:
        rows = [(place_of(p), str(p.draw), str(p.board or "-")) for p in drawn.pulls]
        say_table(("Ballot", "Draw", "Board"), rows)
    display.say_fingerprint(audit)


def _say_after_draw(audit: "Audit", drawn: "Drawn", output: Path | None) -> None:
    from audit.cli import display
    from audit.workflow.next_steps import step_in_round
    from audit.workflow.outputs import is_page

    if step := step_in_round(drawn.ballot_set):
        sheet = str(output) if output and not is_page(output) else "pull.csv"
        display.say_step(audit, drawn.ballot_set, step, sheet)
    else:
        display.say_next(audit, drawn.ballot_set)

"""Drawing in every set at once, and giving one area its list."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from audit.advice import Advice
from audit.cli.common import emit_json, say, say_columns, work_on
from audit.cli.next_step import say_next
from audit.cli.pulls import not_in_manifest, say_extras, say_pulls, say_shares, sheet_named
from audit.cli.shell import command, leave_set, work_in_area
from audit.cli.steps import say_fingerprint
from audit.ledger.state import Audit
from audit.numerals import plural, show_chance
from audit.wording.outcomes import units_of
from audit.workflow.all_sets import draw_all
from audit.workflow.area_lists import hand_to_area
from audit.workflow.audit_file import AuditFile
from audit.workflow.drawing import Drawn
from audit.workflow.next_steps import goes_by_area


def say_rounds(audit: Audit, rounds: Sequence[Drawn]) -> None:
    say(f"A round is fixed in {plural(len(rounds), 'set')} of ballots.", bold=True)
    columns = {
        "Set": [each.ballot_set.title for each in rounds],
        "Round": [str(each.round.number) for each in rounds],
        "Size": [units_of(each.ballot_set, each.round.size) for each in rounds],
    }
    chances = [each.round.chance for each in rounds]
    if any(chances):
        shown = ["-" if chance is None else show_chance(chance) for chance in chances]
        columns["Chance of finishing"] = shown
    columns["Dice"] = ["rolled" if each.round.seed else "not yet rolled" for each in rounds]
    say_columns(columns)
    for each in rounds:
        work_on(audit, each.ballot_set)
        if each.advice:
            say(Advice(f"{each.ballot_set.title}: ", each.advice))
        if lost := len(each.round.missing):
            say(f"{each.ballot_set.title}: {not_in_manifest(lost)}")
    leave_set()
    for seed in dict.fromkeys(each.round.seed for each in rounds if each.round.seed):
        say(f"Seed: {seed}")
    if extras := sum(len(each.round.extras) for each in rounds):
        say_extras(extras)


def draw_in_every_set(
    file: AuditFile, by: str | None, as_json: bool, output: Path | None, **given: Any
) -> None:
    rounds = draw_all(file, output=output, by=by, **given)
    audit = file.current()
    if as_json:
        from audit.reports.draws import rounds_summary  # It needs NumPy, and a seed does not.

        emit_json(rounds_summary(audit, ((each.ballot_set, each.pulls) for each in rounds)))
        return
    say_rounds(audit, rounds)
    waiting = [each for each in rounds if each.round.seed is None]
    if output:
        say(f"Wrote every area's pull list to {output}.")
    if any(each.pulls for each in rounds):
        one = "--area" if audit.areas else "--set"
        alone = command(f"draw {one} NAME --output FILE", any_set=True)
        say(f"For one list by itself, run {alone}.")
    say_fingerprint(audit)
    if waiting and not goes_by_area(audit):
        dice = command("draw --all --seed DIGITS")
        say(f"Next: announce the sizes and the fingerprint, roll the dice, and run {dice}.")
    else:
        say_next(audit, (waiting or rounds)[0].ballot_set, sheet_named(output))


def show_area(
    file: AuditFile, by: str | None, as_json: bool, area: str, output: Path | None, **given: Any
) -> None:
    errands = hand_to_area(file, area, output=output, by=by, **given)
    audit = file.current()
    found = audit.find_area(area)
    work_in_area(found.name)
    if as_json:
        from audit.reports.draws import list_summary  # It needs NumPy, and a list does not.

        emit_json(list_summary(audit, found.name, ((e.pull, e.contests) for e in errands)))
        return
    if not errands:
        say(f"The dice gave {found.name} nothing to pull.", bold=True)
        say(f"Next: see how the other areas stand, with {command('status')}.")
        return
    ballot_set = errands[0].draws[0].ballot_set
    say(f"{found.name} has {units_of(ballot_set, len(errands))} to pull.", bold=True)
    say_shares(Counter(each.pull.board for each in errands))
    if output:
        say(f"Wrote the pull list to {output}.")
    else:
        say_pulls(ballot_set, [each.pull for each in errands])
    say_fingerprint(audit)
    say_next(audit, ballot_set, sheet_named(output))

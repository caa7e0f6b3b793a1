"""The command for a full hand count."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from audit.cli.areas import leave_area_if_done
from audit.cli.common import (
    COUNT,
    FILE,
    area_option,
    by_option,
    contest_option,
    find_area,
    find_set,
    json_option,
    open_audit,
    set_option,
)
from audit.cli.entered import say_entered
from audit.cli.readings import check_not_redirected
from audit.errors import AuditError
from audit.readers.amounts import parse_counts
from audit.workflow import hand_counts
from audit.workflow.count_sheets import totals_in
from audit.workflow.counts import Given


@click.command("hand-count")
@click.argument("totals", nargs=-1, metavar="[NAME=VOTES]...")
@click.option(
    "--file", "sheet", type=FILE, help="The totals, in two columns: Ranking (or Choice), Ballots."
)
@click.option("--ballots", type=COUNT, help="The ballots counted.  [default: the totals' sum]")
@contest_option("Which contest is counted.")
@area_option
@set_option
@by_option
@json_option
def hand_count(
    totals: Sequence[str],
    sheet: Path | None,
    contest: str | None,
    area: str | None,
    set_name: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Start a full hand count of a contest, or enter its totals.

    Once it has started, no sample can confirm the contest. Give the number of ballots with no valid
    vote as blank=N. If a voter had several votes, give the number that were not used as unused=N.
    If you count fewer ballots than the audit has, the rest count as not found.

    Each area may give its own totals. The count is their sum, once every area's are in.

    A ranked contest needs the number of ballots with each ranking. Put quotes round a ranking, or
    list them in a file.

    \b
    Example:
      audit hand-count
      audit hand-count Ash=5012 Birch=4950 blank=38 --ballots 10000
      audit hand-count --area North Ash=512 Birch=480 blank=8 --ballots 1000
      audit hand-count "Ash>Birch=120" "Birch>Ash=95" Ash=30 blank=2 --ballots 247
      audit hand-count --file rankings.csv --ballots 10000
    """
    file = open_audit()
    check_not_redirected(file.current())
    if sheet and totals:
        raise AuditError("The totals are typed, or they are in a file.", "Give them one way.")
    area = find_area(file, area)
    ballot_set = find_set(file, set_name, contest, area)
    counts: Given = parse_counts(totals)
    if sheet:
        counts = totals_in(sheet, ballot_set.find_contest(contest))
    event = hand_counts.hand_count(
        file, counts, contest=contest, set_name=ballot_set.name, area=area, **given
    )
    leave_area_if_done(file)
    audit = file.current()
    say_entered(audit, [audit.find_set(ballot_set.name)], event.number, as_json=as_json)

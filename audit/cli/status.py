"""The command that shows where the audit stands."""

from collections.abc import Sequence

import click

from audit.cli.areas import leave_area_if_done, say_areas, say_uploads
from audit.cli.common import (
    area_option,
    contest_option,
    emit_json,
    find_area,
    json_option,
    open_audit,
    set_option,
)
from audit.cli.display import say_contests, say_status
from audit.cli.majority import say_majority_status
from audit.findings.figures import select
from audit.names import fold
from audit.reports.summary import areas_summary, status_summary
from audit.workflow.progress import progress_of


@click.command()
@contest_option("Show only this contest.", multiple=True)
@area_option
@set_option
@json_option
def status(contests: Sequence[str], area: str | None, set_name: str | None, as_json: bool) -> None:
    """Show the verdict and the risk. A round counts only once all its ballots are entered.

    The risk is the figure to quote. The lower it is, the stronger the evidence for the reported
    result. The estimate for analysts, further down, decides nothing.

    Where there are areas, it opens with a table of the contests and a table of the areas.

    \b
    Example:
      audit status
      audit status --area North
    """
    file = open_audit()
    audit, area = file.current(), find_area(file, area)
    if audit.parliament:  # The majority is always shown, so only a seat narrows the view.
        contests = [each for each in contests if fold(each) != fold(audit.parliament.name)]
    figures = select(audit, contests, set_name, area)
    if audit.parliament and not as_json:
        is_narrowed = contests or set_name or area
        say_majority_status(audit, [each.ballot_set for each in figures] if is_narrowed else ())
        return
    areas = progress_of(file, area, set_name)
    if contests:
        theirs = {name for each in figures for name in each.ballot_set.areas}
        areas = [each for each in areas if each.area.name in theirs]
    if as_json:
        emit_json(status_summary(audit, figures) | areas_summary(audit, areas))
    elif not audit.sets:
        say_uploads(audit)
    else:
        if len(audit.sets) > 1 or len(audit.areas) > 1:
            say_contests(figures)
            if areas:
                say_areas(areas)
        leave_area_if_done(file)
        say_status(audit, figures)

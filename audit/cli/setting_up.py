"""Commands that start an audit."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from audit.cli.common import (
    ANY_PATH,
    audit_path,
    by_option,
    emit_json,
    json_option,
    open_audit,
    progress,
    say,
    set_option,
    stacked,
)

if TYPE_CHECKING:
    from audit.ledger.state import Audit
    from audit.workflow.setting_up import Draft


def _many(*names: str, **settings: Any) -> Any:
    return click.option(*names, multiple=True, **settings)


# `plan --results` takes these too.
election_options = stacked(
    _many("--results", type=ANY_PATH, metavar="FILE", help="Reported results: CSV, Excel or ODS."),
    click.option("--ballots", metavar="N", help="The number of ballots cast."),
    _many("--seats", metavar="[CONTEST=]K", help="Seats to fill, where the results do not say."),
    _many("--votes-allowed", metavar="[CONTEST=]K", help="Votes on a ballot, if not the seats."),
    _many(
        "--threshold",
        "thresholds",
        metavar="[CONTEST=]SHARE",
        help='The share to pass: 2/3, or "2/3 for NAME".',
    ),
    _many("--column", "columns", metavar="ROLE=HEADER", help="Say what a file's column means."),
    click.option("--risk-limit", metavar="SHARE", help="At most 25%.  [default: 5%]"),
    click.option(
        "--method",
        type=click.Choice(["beta-binomial", "providence", "bravo"], case_sensitive=False),
        help="How the risk is worked out.  [default: beta-binomial]",
    ),
)
_set_up_options = stacked(
    _many(
        "--winner", "winners", metavar="NAME", help="Alone: this name has over half the ballots."
    ),
    _many("--reported", metavar="NAME=VOTES", help="A reported total. Repeat for each candidate."),
    _many("--manifest", "manifests", type=ANY_PATH, help="A manifest, or a folder or zip of them."),
    _many("--contest", "contests", metavar="NAME", help="A target contest.  [default: all]"),
    _many(
        "--observe", "observed", metavar="NAME", help="A contest that is read, but sets no size."
    ),
    election_options,
    click.option("--prior", metavar="A,B", help="A beta prior. It never changes the risk."),
    click.option("--forecast", metavar="MEAN,SD", help="A forecast share, to use as the prior."),
    _many("--poll", "polls", metavar="Y/N", help="A poll that updates the forecast."),
    click.option("--name", metavar="TEXT", help="A name for the report."),
    set_option,
    by_option,
    json_option,
)


def read_draft(
    audit: "Audit | None", results: Sequence[Path], manifests: Sequence[Path], **typed: Any
) -> "Draft":
    from audit.readers.sources import load_sources
    from audit.workflow.setting_up import Request, prepare

    request = Request(results=load_sources(results), manifests=load_sources(manifests), **typed)
    with progress("Reading manifests") as advance:
        return prepare(request, audit, advance)


def _say_understood(audit: "Audit", as_json: bool) -> None:
    from audit.cli import steps
    from audit.cli.understood import say_set_up

    if as_json:
        from audit.reports.summary import status_summary

        emit_json(status_summary(audit))
        return
    say_set_up(audit.sets[-1])
    say(f"Saved in {audit_path()}. Check the above: from here on it is frozen.")
    steps.say_fingerprint(audit)
    steps.say_next(audit, audit.sets[-1])


@click.command()
@_set_up_options
def init(by: str | None, as_json: bool, **given: Any) -> None:
    """Set up an audit: the reported result, and the ballots.

    \b
    Example:
      audit init --results results.csv --contest Aldershot --manifest bundles.csv
      audit init --reported Yes=362 --reported No=193 --ballots 1178 --risk-limit 9%
      audit init --winner Labour --ballots 50000
    """
    from audit.workflow.setting_up import check_new, start_audit

    check_new(audit_path())
    file = start_audit(audit_path(), read_draft(None, **given), by)
    _say_understood(file.current(), as_json)


@click.command()
@_set_up_options
def add(by: str | None, as_json: bool, **given: Any) -> None:
    """Add another set of ballots, with its own rounds and seeds.

    The risk limit and method are the audit's, unless you give others.

    \b
    Example:
      audit add --results results.csv --contest Banbury --manifest banbury.csv
    """
    from audit.workflow.setting_up import add_ballots

    file = open_audit()
    add_ballots(file, read_draft(file.current(), **given), by)
    _say_understood(file.current(), as_json)

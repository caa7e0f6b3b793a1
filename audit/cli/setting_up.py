"""Commands that start an audit."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from audit.advice import Field, Use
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
    from audit.workflow.setting_up import Draft, Request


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
        metavar="[CONTEST=]SHARE",
        help='The share to pass: 2/3, or "2/3 for NAME".',
    ),
    _many("--column", metavar="ROLE=HEADER", help="Say what a file's column means."),
    _many("--treat", metavar="LABEL=MEANING", help="Say what a label counts: Blank=candidate."),
    click.option("--primary", metavar="yes|no", help="Whether each party has its own contest."),
    click.option("--risk-limit", metavar="SHARE", help="At most 25%.  [default: 5%]"),
    click.option(
        "--method",
        type=click.Choice(["beta-binomial", "providence", "bravo"], case_sensitive=False),
        help="How the risk is worked out.  [default: beta-binomial]",
    ),
)
_set_up_options = stacked(
    _many("--winner", metavar="NAME", help="Alone: this name has over half the ballots."),
    _many("--reported", metavar="NAME=VOTES", help="A reported total. Repeat for each candidate."),
    _many("--manifest", type=ANY_PATH, help="A manifest, or a folder or zip of them."),
    _many("--contest", metavar="NAME", help="A target contest.  [default: all]"),
    _many("--observe", metavar="NAME", help="A contest that is read, but sets no size."),
    election_options,
    click.option("--cards-cast", metavar="N", help="The cards cast, where a ballot has several."),
    click.option("--cards-per-ballot", metavar="K", help="Or the cards in every ballot."),
    click.option(
        "--wider-manifest", is_flag=True, help="The manifest also has ballots without the contest."
    ),
    click.option("--prior", metavar="A,B", help="A beta prior. It never changes the risk."),
    click.option("--forecast", metavar="MEAN,SD", help="A forecast share, to use as the prior."),
    _many("--poll", metavar="Y/N", help="A poll that updates the forecast."),
    click.option("--name", metavar="TEXT", help="A name for the report."),
    set_option,
    by_option,
    json_option,
)


def request_from(
    results: Sequence[Path] = (),
    manifest: Sequence[Path] = (),
    name: str | None = None,
    set_name: str | None = None,
    **options: str | bool | Sequence[str] | None,
) -> "Request":
    """Return the request that a command's options make. Each is named as its field is."""
    from audit.readers.sources import load_sources
    from audit.workflow.setting_up import InputFiles, Request, answered
    from audit.workflow.setting_up.request import Titles

    uses = []
    for option, given in options.items():
        field = Field(option.replace("_", "-"))
        if isinstance(given, bool):
            uses += [Use(field)] if given else []
        elif given:
            uses += map(field, [given] if isinstance(given, str) else given)
    files = InputFiles(results=load_sources(results), manifests=load_sources(manifest))
    titles = Titles(audit=(name or "").strip(), ballot_set=(set_name or "").strip())
    return answered(Request(files=files, titles=titles), *uses)


def read_draft(audit: "Audit | None", **given: Any) -> "Draft":
    from audit.workflow.setting_up import prepare

    request = request_from(**given)
    with progress("Reading the files") as advance:
        return prepare(request, audit, advance)


def _say_understood(audit: "Audit", as_json: bool) -> None:
    from audit.cli import steps
    from audit.cli.understood import say_set_up

    if as_json:
        from audit.reports.summary import status_summary

        emit_json(status_summary(audit) | {"notes": audit.sets[-1].set_up.notes})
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

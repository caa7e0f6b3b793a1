"""Commands that start an audit."""

from typing import Any

import click

from audit.cli.common import audit_path, emit_json, open_audit, progress, say
from audit.cli.next_step import say_next
from audit.cli.open_set_up import say_what_is_awaited
from audit.cli.set_up_options import set_up_options
from audit.cli.steps import say_fingerprint
from audit.cli.understood import draft_summary, say_draft
from audit.ledger.state import Audit
from audit.numerals import plural
from audit.reports.summary import status_summary
from audit.wording import meanings
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up import (
    Draft,
    Request,
    add_ballots,
    check_new,
    prepare,
    start_audit,
    uploads,
)
from audit.workflow.setting_up.keywords import request_from


def _read_draft(audit: Audit | None, request: Request) -> Draft:
    with progress("Reading the files") as reading, progress("Searching for claims") as searching:
        return prepare(request, audit, reading, searching)


def say_saved(audit: Audit, draft: Draft, as_json: bool) -> None:
    if as_json:
        emit_json(status_summary(audit) | draft_summary(draft))
        return
    say_draft(draft)
    say(
        f"Saved in {audit_path()}. Check the above, because it cannot be changed. If any of it is "
        "wrong, set up a new audit file."
    )
    say()
    say_fingerprint(audit)
    say(meanings.FINGERPRINT)
    say()
    say("Ballots are read in rounds, until the evidence is strong enough.")
    say_next(audit, audit.sets[-1])


def _say_open(file: AuditFile, as_json: bool) -> None:
    audit = file.current()
    if as_json:
        emit_json(status_summary(audit) | {"late": list(audit.areas)})
        return
    say(f"Saved in {audit_path()}, and open for the files of {plural(len(audit.areas), 'area')}.")
    say_what_is_awaited(file)


@click.command()
@set_up_options
def init(by: str | None, as_json: bool, **given: Any) -> None:
    """Set up an audit: the reported result, and the ballots.

    Give the result with --results, or type it with --reported. Give the ballots with --manifest,
    or just their number with --ballots. Most audits need no other option.

    By default the audit polls: it reads a random sample, to see who leads in it. With --sorted,
    --records or --batch-totals, it compares the paper with the count instead. That often needs
    far fewer ballots.

    \b
    Example:
      audit init --results results.csv --contest Aldershot --manifest bundles.csv
      audit init --reported Yes=362 --reported No=193 --ballots 1178 --risk-limit 9%
      audit init --results results.csv --sorted --bundles 100 --ballots 48723
      audit init --records CVR_Export.zip --manifest manifest.csv --contest Governor
      audit init --results results.csv --areas counties.csv
      audit init --results candidates.csv --results seats.csv --majority Lab
      audit init --winner Labour --ballots 50000
    """
    check_new(audit_path())
    request = request_from(**given)
    if uploads.is_open_request(request):
        _say_open(uploads.leave_open(audit_path(), request, by), as_json)
        return
    draft = _read_draft(None, request)
    file = start_audit(audit_path(), draft, by)
    say_saved(file.current(), draft, as_json)


@click.command()
@set_up_options
def add(by: str | None, as_json: bool, **given: Any) -> None:
    """Add a contest that is on other ballots, such as another ward's.

    Those ballots become a set of their own, with their own rounds and dice. The risk limit and
    method are the audit's, unless you give others.

    \b
    Example:
      audit add --results results.csv --contest Banbury --manifest banbury.csv
    """
    file = open_audit()
    file.current().check_frozen()
    draft = _read_draft(file.current(), request_from(**given))
    add_ballots(file, draft, by)
    say_saved(file.current(), draft, as_json)

"""Commands that publish and keep the record.

Each imports its own part of the workflow, so that none waits for the libraries of another.
"""

from pathlib import Path

import click

from audit.cli.common import (
    ANY_PATH,
    COUNT,
    FILE,
    area_option,
    emit_json,
    json_option,
    open_audit,
    say,
)
from audit.cli.shell import command, quote
from audit.cli.steps import say_fingerprint
from audit.errors import AuditError
from audit.ledger.chain import fingerprint
from audit.wording.history import about_draw, describe_in


@click.command()
@click.option("--output", type=FILE, default="report.html", show_default=True, help="The page.")
@area_option
def report(output: Path, area: str | None) -> None:
    """Write the report, as one self-contained page.

    \b
    Example:
      audit report --output report.html
      audit report --area North --output north.html
    """
    from audit.workflow.publishing import write_report

    write_report(open_audit(), output, area)
    say(f"Wrote {output}.")
    say(f"Next: open it in a browser. For observers' files, run {command('export evidence')}.")


@click.command()
@click.argument("folder", type=ANY_PATH, metavar="DIR")
@click.option("--records", is_flag=True, help="Add the records of the audited contests.")
@click.option(
    "--already-public",
    is_flag=True,
    help="With --records: state that those records are already public.",
)
def export(folder: Path, records: bool, already_public: bool) -> None:
    """Write the evidence: the files with which anyone can check the audit.

    DIR is a folder that is new or empty.

    Cast vote records and batch totals can reveal how someone voted, so they stay out of it. With
    --records, observers can redo the draw too.

    \b
    Example:
      audit export evidence
    """
    from audit.evidence.secrecy import RevealsVotes, has_secret_records
    from audit.workflow import publishing

    if already_public and not records:
        raise AuditError("--already-public is a statement about the records. Give --records too.")
    try:
        audit = publishing.export(
            open_audit(), folder, records=records, already_public=already_public
        )
    except RevealsVotes as error:
        statement = " If these records are already public, state that with --already-public."
        raise AuditError(error.cause, error.cure, statement) from error
    say(f"Wrote {folder}. Observers should open how-to-check.html in that folder.")
    if not records and any(map(has_secret_records, audit.sets)):
        say(
            "The count's records are left out, because they can reveal how someone voted. Without "
            "them, observers cannot redo the draw. To include them, add --records."
        )
    say_fingerprint(audit)
    say(f"Next: check it with `audit verify {quote(folder)}`, then publish it.")


@click.command()
@click.option("--last", type=COUNT, help="Only the last N entries.")
@click.option("--draw", type=COUNT, help="Only the entries for the ballot with this draw number.")
@json_option
def log(last: int | None, draw: int | None, as_json: bool) -> None:
    """List every step that was taken, by its entry number.

    Under each entry is when it was made, who made it, and its fingerprint.

    \b
    Example:
      audit log --last 20
    """
    from audit.reports.summary import event_summary

    audit = open_audit().current()
    events = (about_draw(audit, draw) if draw else audit.events)[-(last or 0) :]
    if as_json:
        emit_json({"entries": list(map(event_summary, events))})
        return
    digits = len(str(len(audit.events))) + 1
    for event in events:
        number = f"{event.number:>{digits}}  "
        say(f"{number}{describe_in(audit, event)}")
        say(f"{' ' * len(number)}{event.at}  {event.by}  [{fingerprint(event.hash)}]")


@click.command()
@click.argument("target", type=FILE, metavar="FILE")
def backup(target: Path) -> None:
    """Write a copy of the audit file. This is safe even while others are entering ballots.

    \b
    Example:
      audit backup after-round-1.db
    """
    from audit.workflow.audit_file import back_up

    audit = back_up(open_audit(), target)
    say(f"Wrote {target}.")
    say_fingerprint(audit)
    say(f"Next: keep it on another disk. To use it, give `--db {quote(target)}`.")

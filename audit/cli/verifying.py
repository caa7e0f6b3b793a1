"""The command that checks an audit from scratch.

Each way of showing the result imports its own libraries, which are slow to load.
"""

from collections.abc import Sequence
from pathlib import Path

import click

from audit.cli.common import ANY_PATH, FILE, audit_path, emit_json, json_option, say
from audit.cli.steps import say_fingerprint
from audit.errors import AuditError
from audit.ledger.chain import fingerprint
from audit.numerals import plural
from audit.wording.flags import flags_of
from audit.wording.history import describe_in
from audit.wording.majority import majority_flags
from audit.wording.withheld import provisional
from audit.workflow import verifying
from audit.workflow.verifying import Verified


@click.command()
@click.argument("folder", type=ANY_PATH, required=False, metavar="[DIR]")
@click.option(
    "--fingerprint",
    "fingerprints",
    metavar="TEXT",
    multiple=True,
    help="A fingerprint that you noted during the audit. It shows that the log was not rewritten.",
)
@click.option("--output", type=FILE, help="Write a report of your own from what was checked.")
@json_option
def verify(
    folder: Path | None, fingerprints: Sequence[str], output: Path | None, as_json: bool
) -> None:
    """Check exported evidence, or the audit file, from scratch.

    DIR is the folder of evidence, or a zip of it. This checks that no entry of the log was
    changed, and reads the input files again. Then it works out every draw, risk and verdict again,
    and the report. If anything differs, it names the first such thing, and exits with 1.

    \b
    Example:
      audit verify evidence --fingerprint "3f9a 10c2 77be 04d1 9a6e 52f0 c3b8 1d47"
    """
    try:
        check = verifying.verify if folder else verifying.verify_file
        verified = check(folder or audit_path(), fingerprints)
    except AuditError as error:
        if as_json:
            emit_json({"verified": False, "problem": str(error)})
        raise AuditError(f"Not verified. {error.cause}", *error.cure.parts) from error
    if output:
        from audit.workflow.publishing import write_report_of

        write_report_of(verified.audit, verified.pulls, output)
    if as_json:
        _emit_verified(verified)
        return
    _say_verified(verified)
    if output:
        say(f"Wrote {output}.")
    elif verified.report == "not-rebuilt":
        say("Next: for a report of your own, add --output mine.html.")


def _verdicts(verified: Verified) -> list[dict[str, object]]:
    from audit.reports.majority_summary import majority_verdict_summary
    from audit.reports.summary import verdict_summary

    published, unsure = dict(verified.changed), provisional(verified.audit)
    if majority := verified.majority:
        flags = [*majority_flags(majority), *unsure]
        more = {"flags": flags, "published_verdict": majority.verdict}
        return [majority_verdict_summary(majority) | more]
    return [
        verdict_summary(each)
        | {"flags": [*flags_of(each), *unsure]}
        | {"published_verdict": published.get(each, each.verdict)}
        for each in verified.figures
    ]


def _emit_verified(verified: Verified) -> None:
    emit_json(
        {
            "verified": True,
            "complete": verified.complete,
            "withheld_entries": len(verified.audit.withheld),
            "entries": len(verified.audit.events),
            "draws": verified.draws,
            "fingerprint": fingerprint(verified.audit.head),
            "noted_entries": [event.number for event in verified.noted],
            "release": verified.release,
            "report": verified.report,
            "inputs_agree": not verified.read_differently,
            "notes": verified.notes,
            "contests": _verdicts(verified),
        }
    )


def _say_verified(verified: Verified) -> None:
    from audit.cli import display, majority

    audit = verified.audit
    entries = plural(len(audit.events), "entry", "entries")
    if audit.withheld:
        shown = len(audit.events) - len(audit.withheld)
        say(f"Verified in part: nothing is wrong with {shown:,} of the log's {entries}.", bold=True)
        say("The others are withheld, so no verdict below is final.", bold=True)
    elif verified.unrecorded:
        say(f"Verified in part: nothing is wrong with the log's {entries}.", bold=True)
        say("The note below says what could not be checked.", bold=True)
    else:
        say(f"Verified: nothing is wrong with the log's {entries}.", bold=True)
    if verified.draws and verified.complete:
        say(f"  - The seeds pick the same {plural(verified.draws, 'draw')} again.")
    say("  - Each verdict below was worked out again from the entries.")
    if any(each.set_up.inputs for each in audit.sets) and not verified.read_differently:
        say("  - The input files were read again, and agree with the log.")
    if verified.report in ("same", "same-but-for-last-digits"):
        say("  - The published report matches one made again from the log.")
    for note in verified.notes:
        say(f"Note: {note}")
    say()
    if verified.majority:
        majority.say_majority(verified.majority)
    else:
        for figures in verified.figures:
            display.say_contest(figures, in_full=False)
    say()
    for event in verified.noted:
        what = describe_in(audit, event)
        say(f"Your fingerprint is that of entry {event.number}, made at {event.at}: {what}.")
    say_fingerprint(audit)
    say("There are two things that this check cannot show by itself.")
    say(f"  - {_risk_of_rewriting(verified)}")
    say("  - The entries could differ from the paper. Only watching the boards rules that out.")


def _risk_of_rewriting(verified: Verified) -> str:
    if not verified.noted:
        return (
            "Someone could have rewritten the whole log. To rule that out, add --fingerprint with "
            "one that you noted during the audit. It vouches for the entries up to that moment."
        )
    last = max(event.number for event in verified.noted)
    return (
        "The log could have been rewritten before you got your fingerprint. If you noted it "
        f"during the audit, it vouches for the log up to entry {last}, and for nothing later."
    )

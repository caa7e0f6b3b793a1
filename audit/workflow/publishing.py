"""The report and the public evidence."""

from pathlib import Path

from audit.evidence.redrawing import redraw
from audit.evidence.writing import evidence_files, input_names
from audit.ledger.state import Audit
from audit.reports.report import render_report
from audit.storage.files import staged_folder
from audit.workflow.audit_file import AuditFile, View
from audit.workflow.outputs import write_output
from audit.workflow.verifying import Verified


def report_of(file: AuditFile) -> str:
    with file.snapshot() as view:
        return render_report(view.audit, view.all_pulls())


def write_report(file: AuditFile, output: Path) -> None:
    write_output(output, report_of(file))


def write_verified_report(verified: Verified, output: Path) -> None:
    """Make the report afresh from what was checked, for one who trusts no published page."""
    write_output(output, render_report(verified.audit, verified.pulls))


def evidence_in(view: View) -> dict[str, bytes]:
    """Return the evidence, by file name."""
    with view.stored() as stored:
        batches = {
            each.number: list(stored.batches(each.number, each.set_up.batches_sha256))
            for each in view.audit.sets
        }
        inputs = {digest: stored.input(digest) for digest in input_names(view.audit).values()}
    return evidence_files(view.audit, redraw(view.audit, batches), batches, inputs)


def evidence_of(file: AuditFile) -> dict[str, bytes]:
    with file.snapshot() as view:
        return evidence_in(view)


def export(file: AuditFile, folder: Path) -> Audit:
    with staged_folder(folder) as draft, file.snapshot() as view:
        files, audit = evidence_in(view), view.audit
        for name, content in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(content)
    return audit

"""The report and the public evidence."""

from pathlib import Path

from audit.errors import AuditError
from audit.evidence.writing import evidence_files
from audit.ledger.state import Audit
from audit.reports.report import render_report
from audit.storage import records
from audit.storage.files import staged
from audit.workflow.audit_file import AuditFile
from audit.workflow.outputs import write_output
from audit.workflow.verifying import Verified, check_stored


def report_of(file: AuditFile) -> str:
    with file.holding():
        with file.reading() as view:
            pulls = view.all_pulls()
        return render_report(view.audit, pulls)


def write_report(file: AuditFile, output: Path) -> None:
    write_output(output, report_of(file))


def write_verified_report(verified: Verified, output: Path) -> None:
    """Make the report afresh from what was checked, for one who trusts no published page."""
    write_output(output, render_report(verified.audit, verified.pulls))


def evidence_of(file: AuditFile) -> dict[str, bytes]:
    """Return the public evidence, by file name."""
    with file.holding():
        with file.reading() as view:
            batches = records.read_batches(view.connection)
            inputs = records.read_inputs(view.connection)
        pulls = check_stored(view.audit, batches, inputs)
        return evidence_files(view.audit, pulls, batches, inputs)


def export(file: AuditFile, folder: Path) -> Audit:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise AuditError(f"{folder} is in use, and is left as it is. Name a new folder.")
    with file.holding() as audit:
        files = evidence_of(file)
    with staged(folder, overwrite=True) as draft:
        draft.mkdir()
        for name, content in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(content)
    return audit

"""The report and the public evidence."""

import io
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from audit.evidence.writing import Create, write_evidence
from audit.findings.figures import all_figures
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit, BallotSet
from audit.reports.report import render_report, report_content
from audit.storage.files import staged_folder
from audit.workflow.audit_file import AuditFile, View
from audit.workflow.outputs import output_file


def report_of(file: AuditFile) -> str:
    with file.snapshot() as view:
        return render_report(view.audit, view.all_pulls())


def write_report_of(audit: Audit, pulls: Pulls, output: Path) -> None:
    with output_file(output) as draft, draft.open("wb") as page:
        page.writelines(report_content(audit, pulls, all_figures(audit)))


def write_report(file: AuditFile, output: Path) -> None:
    with file.snapshot() as view:
        write_report_of(view.audit, view.all_pulls(), output)


def stored_batches(view: View, ballot_set: BallotSet) -> Iterator[Batch]:
    with view.stored() as stored:
        yield from stored.batches(ballot_set.number, ballot_set.set_up.batches_sha256)


def stored_input(view: View, digest: str) -> bytes:
    with view.stored() as stored:
        return stored.input(digest)


def _write(view: View, create: Create) -> None:
    write_evidence(view.audit, partial(stored_batches, view), partial(stored_input, view), create)


def zipped_evidence(view: View) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:

        def create(name: str) -> IO[bytes]:
            member = ZipInfo(name, time.localtime()[:6])
            member.compress_type = ZIP_DEFLATED
            return archive.open(member, "w")

        _write(view, create)
    return packed.getvalue()


def evidence_in(view: View) -> dict[str, bytes]:
    """Return the evidence, by file name."""
    with ZipFile(io.BytesIO(zipped_evidence(view))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def evidence_of(file: AuditFile) -> dict[str, bytes]:
    with file.snapshot() as view:
        return evidence_in(view)


def _create_in(folder: Path, name: str) -> IO[bytes]:
    (folder / name).parent.mkdir(exist_ok=True)
    return (folder / name).open("wb")


def export(file: AuditFile, folder: Path) -> Audit:
    with staged_folder(folder) as draft, file.snapshot() as view:
        _write(view, partial(_create_in, draft))
        return view.audit

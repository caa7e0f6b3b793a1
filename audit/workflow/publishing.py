"""The report and the public evidence."""

import io
import time
from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from audit.designs.shelved_units import units_of
from audit.evidence.secrecy import check_publishable, has_secret_records
from audit.evidence.writing import Holdings, write_evidence
from audit.findings.figures import all_figures
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit, BallotSet
from audit.reports.area_report import render_area_report
from audit.reports.paperwork import render_second_readings
from audit.reports.report import render_report, report_content
from audit.storage.files import staged_folder
from audit.workflow.audit_file import AuditFile, View
from audit.workflow.outputs import output_file


def report_of(file: AuditFile, area: str | None = None) -> str:
    with file.snapshot() as view:
        if area is None:
            return render_report(view.audit, view.all_pulls())
        return render_area_report(view.audit, view.audit.find_area(area), view.all_pulls())


def write_report_of(audit: Audit, pulls: Pulls, output: Path) -> None:
    with output_file(output) as draft, draft.open("wb") as page:
        page.writelines(report_content(audit, pulls, all_figures(audit)))


def write_report(file: AuditFile, output: Path, area: str | None = None) -> None:
    if area is not None:
        with output_file(output) as draft:
            draft.write_bytes(report_of(file, area).encode())
        return
    with file.snapshot() as view:
        write_report_of(view.audit, view.all_pulls(), output)


def stored_batches(view: View, ballot_set: BallotSet) -> Generator[Batch, None, None]:
    with view.stored() as stored:
        yield from stored.batches(ballot_set.number, ballot_set.set_up.batches_sha256)


def stored_input(view: View, digest: str) -> bytes:
    with view.stored() as stored:
        return stored.input(digest)


def stored_blob(view: View, digest: str) -> bytes:
    with view.stored() as stored:
        return stored.blob(digest)


def _holdings(view: View, *, records: bool, already_public: bool) -> Holdings:
    """Return what goes into the evidence. Records that could reveal a vote stay out of it."""
    compared = (each for each in view.audit.sets if each.compares)
    sets = [each for each in compared if records or not has_secret_records(each)]
    published = dict(zip(sets, units_of(sets), strict=True))
    for ballot_set in sets:
        if has_secret_records(ballot_set) and not already_public:
            with closing(stored_batches(view, ballot_set)) as batches:
                check_publishable(ballot_set, published[ballot_set], batches)
    return Holdings(
        batches_of=partial(stored_batches, view),
        input_with=partial(stored_input, view),
        blob_with=partial(stored_blob, view),
        records_of=published.get,
    )


def zipped_evidence(view: View, *, records: bool = False, already_public: bool = False) -> bytes:
    held = _holdings(view, records=records, already_public=already_public)
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:

        def create(name: str) -> IO[bytes]:
            member = ZipInfo(name, time.localtime()[:6])
            member.compress_type = ZIP_DEFLATED
            return archive.open(member, "w")

        write_evidence(view.audit, held, create)
    return packed.getvalue()


def _create_in(folder: Path, name: str) -> IO[bytes]:
    (folder / name).parent.mkdir(exist_ok=True)
    return (folder / name).open("wb")


def export(
    file: AuditFile, folder: Path, *, records: bool = False, already_public: bool = False
) -> Audit:
    """Write the evidence. With `records`, those go in too, unless they could reveal a vote.

    `already_public` is the official's statement that anyone can get those records as it is.
    """
    with staged_folder(folder) as draft, file.snapshot() as view:
        held = _holdings(view, records=records, already_public=already_public)
        write_evidence(view.audit, held, partial(_create_in, draft))
        return view.audit


def write_second_reading_sheets(file: AuditFile, set_name: str, output: Path) -> None:
    with file.snapshot() as view, output_file(output) as draft:
        ballot_set = view.audit.find_set(set_name)
        draft.write_bytes(render_second_readings(view.audit, ballot_set, view.all_pulls()).encode())

"""A small audit's evidence, written and checked without a folder."""

import io
from collections.abc import Mapping, Sequence
from functools import partial
from zipfile import ZipFile

from audit.evidence.exported import Exported
from audit.workflow.audit_file import AuditFile
from audit.workflow.publishing import zipped_evidence
from audit.workflow.verifying import Verified, verify_evidence


def evidence_of(file: AuditFile) -> dict[str, bytes]:
    """Return a small audit's evidence, by file name."""
    with file.snapshot() as view, ZipFile(io.BytesIO(zipped_evidence(view))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def verify_files(files: Mapping[str, bytes], fingerprints: Sequence[str] = ()) -> Verified:
    openers = {name: partial(io.BytesIO, content) for name, content in files.items()}
    return verify_evidence(Exported(openers), fingerprints)

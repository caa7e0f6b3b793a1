"""The files that an area gives. Records may be larger than memory, so they are taken in parts."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

from audit import limits
from audit.advice import Field
from audit.errors import AuditError
from audit.ledger.event_parts import LoggedInput
from audit.readers.sources import files_at, unreadable
from audit.storage.transaction import BLOB_PART_BYTES
from audit.workflow.setting_up.logged_parts import logged_input
from audit.workflow.setting_up.request import InputFiles


class GivenFile(NamedTuple):
    logged: LoggedInput
    content: bytes | Path

    def parts(self) -> Iterator[bytes]:
        """A file is read more than once, and must be the same each time."""
        found, content = sha256(), self.content
        with (
            _reading(),
            content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as opened,
        ):
            while part := opened.read(BLOB_PART_BYTES):
                found.update(part)
                yield part
        if found.hexdigest() != self.logged.sha256:
            raise AuditError(
                f"{self.logged.name} changed while it was being read.",
                "Wait until it has been copied or saved in full, and give it again.",
            )


def given_files(files: InputFiles) -> list[GivenFile]:
    held = {Field.MANIFEST: files.manifests, Field.BATCH_TOTALS: files.batch_totals}
    given = [
        GivenFile(logged_input(role, source), source.content)
        for role, sources in held.items()
        for source in sources
    ]
    with _reading():
        return [*given, *_records(files.records)]


def _records(paths: Sequence[Path]) -> Iterator[GivenFile]:
    found = [file for path in paths for file in files_at(path, paths)]
    limits.RECORD_BYTES.check(sum(path.stat().st_size for _, path in found), "The records")
    if len(dict(found)) < len(found):
        raise AuditError("Two files of records have one name.", "Give each file once.")
    for name, path in found:
        with path.open("rb") as opened:
            digest = file_digest(opened, "sha256").hexdigest()
        logged = LoggedInput(role=Field.RECORDS.value, name=name, sha256=digest)
        yield GivenFile(logged, path)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unreadable(error.filename, error) from error

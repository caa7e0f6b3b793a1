"""Files from a form, kept in a private folder until they are saved or given up."""

import re
import secrets
import shutil
import weakref
from collections.abc import Collection, Iterable
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from flask import request
from werkzeug.datastructures import FileStorage

from audit import limits
from audit.advice import Field
from audit.errors import AuditError
from audit.readers.sources import Source, unpack
from audit.workflow.setting_up import InputFiles

_LONGEST_NAME = 60  # Letters of up to four bytes, where a file system allows 255.


class HeldFile(NamedTuple):
    key: str  # For a form to name it by.
    kind: Field
    name: str
    path: Path
    size: int


class HeldFiles:
    def __init__(self) -> None:
        self._folder = Path(mkdtemp(prefix="audit-upload-"))
        # It also goes when nothing refers to these files, and when the server stops.
        self._delete = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._files: dict[str, HeldFile] = {}

    def of(self, *kinds: Field) -> list[HeldFile]:
        # A browser sends files in no set order, and the order numbers the ballots.
        held = (each for each in self._files.values() if each.kind in kinds)
        return sorted(held, key=lambda each: each.name)

    def take(self, kind: Field, sent: Iterable[FileStorage]) -> list[str]:
        """Keep these files. Return the names of those that replaced one of the same name."""
        earlier, replaced = self.of(kind), []
        for file in sent:
            if file.filename:
                self._keep(kind, file.filename, file)
                for old in earlier:
                    if old.name == file.filename:
                        self.remove(old.key)
                        replaced.append(old.name)
        return replaced

    def _keep(self, kind: Field, name: str, file: FileStorage) -> None:
        key = secrets.token_hex(8)
        # Records are known by the name of their file, so it keeps all that is safe of it.
        safe = re.sub(r"[^\w .()-]", "_", name[-_LONGEST_NAME:]).strip(". ") or "file"
        path = self._folder / key / safe
        try:
            path.parent.mkdir(mode=0o700, parents=True)
            file.save(path)
        except OSError as error:
            path.unlink(missing_ok=True)
            raise AuditError(
                f"{name} could not be kept: {error.strerror}.",
                "Make room in the server's temporary folder, and choose the file again.",
            ) from error
        self._files[key] = HeldFile(key, kind, name, path, path.stat().st_size)

    def remove(self, key: str) -> None:
        if held := self._files.pop(key, None):
            held.path.unlink(missing_ok=True)

    def sources(self, kind: Field) -> list[Source]:
        held = self.of(kind)
        limits.INPUT_BYTES.check(sum(each.size for each in held), "The files")
        return unpack(Source(each.name, each.path.read_bytes()) for each in held)

    def inputs(self, kinds: Collection[Field]) -> InputFiles:
        """Return the files of these kinds. Records stay on disk, to be streamed."""
        if not all(each.path.exists() for each in self.of(*kinds)):
            raise AuditError(
                "The server's temporary folder was emptied.", "Choose the files again."
            )
        held_whole = (Field.RESULTS, Field.MANIFEST, Field.BATCH_TOTALS)
        read = {kind: self.sources(kind) for kind in held_whole if kind in kinds}
        return InputFiles(
            results=read.get(Field.RESULTS, ()),
            manifests=read.get(Field.MANIFEST, ()),
            batch_totals=read.get(Field.BATCH_TOTALS, ()),
            records=[each.path for each in self.of(Field.RECORDS) if Field.RECORDS in kinds],
        )

    def discard(self) -> None:
        self._files.clear()
        self._delete()


def sent_pull_list() -> Source:
    sent = request.files.get("sheet")
    if sent is None or not sent.filename:
        raise AuditError("Choose the filled-in pull list.")
    return Source(sent.filename, sent.read())

"""Record files as streams, with folders and zips opened out. None is held in memory."""

import hashlib
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from audit import limits
from audit.errors import AuditError
from audit.readers import archives
from audit.readers.records.result import RecordFile
from audit.readers.sources import ZIPS_DEEP, files_at, files_in_zip, unreadable

Progress = Callable[[int, int], None]  # Bytes done, and bytes in all.

_PIECE = 2**16
_PASSWORD = 0x1  # Among a zip member's flags.
_INNER_ZIP_GROWTH = 100  # An inner zip is copied to disk. An honest one hardly shrinks in another.


@dataclass(frozen=True, slots=True)
class InputFile:
    name: str  # Relative, with forward slashes, and through any zips.
    size: int
    origin: str  # The name of the file on disk that is or holds this one.
    opener: Callable[[], IO[bytes]]
    advance: Callable[[int], None]  # Tells the progress of so many more bytes.

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def base_name(self) -> str:
        return self.name.rpartition("/")[2]

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        with _readable(self.name), self.opener() as stream:
            yield stream

    def start(self, size: int) -> bytes:
        with self.opened() as stream:
            return stream.read(size)

    def pieces(self, *, counted: bool = True) -> Iterator[bytes]:
        with self.opened() as stream:
            while piece := stream.read(_PIECE):
                yield piece
                if counted:
                    self.advance(len(piece))


class Inputs(ExitStack):
    """All the files that some paths hold. Zips stay open until the `with` block ends."""

    def __init__(self, progress: Progress | None = None) -> None:
        super().__init__()
        self.files: list[InputFile] = []
        self._on_disk: list[InputFile] = []
        self._stamps: dict[Path, tuple[int, int]] = {}
        self._progress = progress
        self._done = self._unpacked = self._packed = 0

    def add(self, paths: Sequence[Path]) -> None:
        for given in paths:
            with _readable(str(given)):
                for name, path in files_at(given, paths):
                    self._add_path(name, path)

    def fingerprints(self) -> tuple[RecordFile, ...]:
        found = []
        for file in self._on_disk:
            digest = hashlib.sha256()
            for piece in file.pieces():
                digest.update(piece)
            found.append(RecordFile(file.name, digest.hexdigest(), file.size))
        return tuple(found)

    def finish(self) -> None:
        """Check that what was read is what was fingerprinted."""
        for path, stamp in self._stamps.items():
            with _readable(path.name):
                if _stamp(path) != stamp:
                    raise AuditError(
                        f"{path.name} changed while it was being read.",
                        "Wait until it is completely saved or copied, and give it again.",
                    )
        self._advance(self._packed + self._unpacked)

    def _add_path(self, name: str, path: Path) -> None:
        if path in self._stamps:
            raise AuditError(f"{name} is given twice, so it would count twice.", "Give it once.")
        if path.exists() and not path.is_file():
            raise AuditError(f"{name} is not a file on disk.", "Save the records to a file.")
        self._stamps[path] = size, _ = _stamp(path)
        file = InputFile(name, size, name, partial(_open, path), self._advance)
        self._on_disk.append(file)
        self._packed += size
        limits.RECORD_BYTES.check(self._packed, name)
        if archives.is_zip(file.start(4)):
            self._add_zip(file, self.enter_context(_open(path)), depth=1)
        else:
            self._keep(file)

    def _add_zip(self, file: InputFile, stream: IO[bytes], depth: int) -> None:
        with _readable(file.name):
            archive = self.enter_context(zipfile.ZipFile(stream))
        if archives.is_document(archive):
            self._keep(file)
            return
        for path, member in _members(file.name, archive):
            name = f"{file.name}/{path}"
            opener = partial(archive.open, member)
            inner = InputFile(name, member.file_size, file.origin, opener, self._advance)
            if not path.lower().endswith(".zip"):
                self._keep(inner)
            elif depth == ZIPS_DEEP or inner.size > _INNER_ZIP_GROWTH * member.compress_size:
                raise AuditError(f"{name} is packed inside other zips.", "Unzip it first.")
            else:
                self._add_zip(inner, self._copied(inner), depth + 1)

    def _copied(self, file: InputFile) -> IO[bytes]:
        """Copy a zip out of its zip, where every step backwards would unpack it afresh."""
        self._count(file)
        copy = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 - closed with the stack.
        with file.opened() as stream:
            shutil.copyfileobj(stream, copy)
        return copy

    def _keep(self, file: InputFile) -> None:
        self._count(file)
        self.files.append(file)

    def _count(self, file: InputFile) -> None:
        self._unpacked += file.size
        limits.RECORD_BYTES.check(self._unpacked, file.name)

    def _advance(self, size: int) -> None:
        # Each file is gone through twice: once for its fingerprint, and once for its records.
        total = self._packed + self._unpacked
        self._done = min(self._done + size, total)
        if self._progress:
            self._progress(self._done, total)


def _members(name: str, archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    members = files_in_zip(name, archive)
    for _, member in members:
        # Only these can be unpacked a piece at a time.
        is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not is_usual or member.flag_bits & _PASSWORD:
            raise AuditError(
                f"{name} has a password, or is packed in an unusual way.",
                "Unzip it, and give the folder.",
            )
    return members


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise AuditError(f"{name} is damaged or cut off.", "Copy or zip it again.") from error
    except UnicodeError as error:
        raise AuditError(f"{name} is cut off or is not text.", "Export it again.") from error
    except OSError as error:
        raise unreadable(name, error) from error


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns

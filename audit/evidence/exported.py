"""Evidence as an observer has it, in a folder or a zip. Nothing in it is trusted."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from hashlib import file_digest
from io import BufferedIOBase, BufferedReader
from pathlib import Path, PurePosixPath
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from audit import limits
from audit.errors import AuditError, Mismatch
from audit.readers.archives import is_zip

LOG, SUMMARY, BATCHES, CHECKSUMS = "log.jsonl", "summary.json", "batches.csv", "checksums.txt"
REPORT, GUIDE = "report.html", "how-to-check.html"

_LITTER = re.compile(r"\.[^.].*|Thumbs\.db|desktop\.ini")  # What file managers and Git leave.
_NAME_THE_EXPORT = "Name the folder or the zip of the exported evidence."
_ZIP_AGAIN = "Get it again, or unzip it and name the folder."
_ENCRYPTED = 0x1  # Among a zip member's flags.


@dataclass(frozen=True)
class Exported:
    """The files by their relative names. Each is opened when needed, and read as a stream."""

    files: Mapping[str, Callable[[], IO[bytes]]]

    @contextmanager
    def opened(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self.files:
            raise Mismatch(f"{name} is missing from the evidence.")
        try:
            with self.files[name]() as file:
                yield file
        except OSError as error:
            raise AuditError(f"{name} cannot be read: {error.strerror or error}.") from error
        except (BadZipFile, zlib.error, EOFError) as error:
            raise AuditError(f"{name} cannot be unpacked from its zip.", _ZIP_AGAIN) from error

    def lines(self, name: str) -> Iterator[bytes]:
        with self.opened(name) as file:
            while line := file.readline(limits.INPUT_BYTES.most):
                yield line

    def whole(self, name: str) -> bytes:
        with self.opened(name) as file:
            content = file.read(limits.INPUT_BYTES.most + 1)
        limits.INPUT_BYTES.check(len(content), name)
        return content

    def sha256(self, name: str) -> str:
        with self.opened(name) as file:
            return file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()


def _bytes_of(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_litter(name: str) -> bool:
    return any(_LITTER.fullmatch(part) for part in name.split("/"))


def is_evidence(path: Path) -> bool:
    """Whether this is anything but a file that could be an audit file."""
    if not path.is_file():
        return True
    with Exported({str(path): partial(_bytes_of, path)}).opened(str(path)) as file:
        return is_zip(file.read(4))


def _in_folder(folder: Path) -> Exported:
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return Exported(
        {
            name: partial(_bytes_of, path)
            for name, path in paths.items()
            if path.is_file() and not _is_litter(name)
        }
    )


def _in_zip(archive: ZipFile, path: Path) -> Exported:
    def unpacked(member: ZipInfo) -> IO[bytes]:
        if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise AuditError(f"{path} has a password, or is packed in an unusual way.", _ZIP_AGAIN)
        return BufferedReader(cast(BufferedIOBase, archive.open(member)))

    # Some Windows tools write the names with backslashes.
    members = [(m.filename.replace("\\", "/").removeprefix("./"), m) for m in archive.infolist()]
    members = [(name, m) for name, m in members if not (name.endswith("/") or _is_litter(name))]
    for name, times in Counter(name.casefold() for name, _ in members).items():
        if times > 1:  # Programs differ in which of them they would show.
            raise Mismatch(f"{path} holds {times} files called {name}.")
    # A zip of the folder itself has that folder's name in front of every file.
    logs = (name for name, _ in members if PurePosixPath(name).name == LOG)
    folder = min(logs, key=len, default=LOG).removesuffix(LOG)
    if outside := [name for name, _ in members if not name.startswith(folder)]:
        raise Mismatch(f"{outside[0]} is no part of the evidence.", "Take it out of the zip.")
    return Exported({name.removeprefix(folder): partial(unpacked, m) for name, m in members})


def _with_log(exported: Exported, path: Path) -> Exported:
    if LOG not in exported.files:
        raise Mismatch(f"{path} has no {LOG}.", _NAME_THE_EXPORT)
    return exported


@contextmanager
def open_evidence(path: Path) -> Iterator[Exported]:
    if path.is_dir():
        yield _with_log(_in_folder(path), path)
        return
    if not path.is_file():
        raise AuditError(f"{path} is not a folder or a zip.", _NAME_THE_EXPORT)
    try:
        archive = ZipFile(path)
    except (BadZipFile, OSError, NotImplementedError, UnicodeError) as error:
        raise AuditError(f"{path} cannot be unpacked.", _ZIP_AGAIN) from error
    with archive:
        yield _with_log(_in_zip(archive, path), path)

"""Zip files, whether of manifests or holding the parts of one workbook."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from audit.errors import AuditError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_document(archive: zipfile.ZipFile) -> bool:
    """Whether this is one office document, such as a workbook, and not a bundle of files."""
    return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


@contextmanager
def opened(name: str, content: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except _DAMAGE as error:
        raise AuditError(
            f"{name} cannot be unpacked: it is damaged, has a password or is packed in an "
            "unusual way.",
            "Save or zip it again, or give the files themselves.",
        ) from error


def read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Unpack no more than the size that the zip declares, which has been held to the limit."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("zipfile cannot bound the output of other methods")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)

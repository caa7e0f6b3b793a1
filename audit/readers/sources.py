"""Input files as named bytes, with folders and zips opened out."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo

from audit import limits
from audit.errors import AuditError
from audit.readers import archives

# What file managers, spreadsheets and checksum tools leave beside the real files.
_LITTER = re.compile(r"[.].*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini|.*\.(md5|sha\d+(sum)?)", re.I)
ZIPS_DEEP = 3


@dataclass(frozen=True)
class Source:
    """One input file. Its name is published, so it never tells where the file was kept."""

    name: str  # Relative, with forward slashes.
    content: bytes


def load_sources(paths: Sequence[Path]) -> list[Source]:
    """Read files in the order given, and the files of a folder or zip by sorted path."""
    try:
        files = [file for path in paths for file in files_at(path, paths)]
        size = 0
        for name, path in files:
            size += path.stat().st_size
            limits.INPUT_BYTES.check(size, name)
        return unpack([Source(name, _read(name, path)) for name, path in files])
    except OSError as error:
        raise unreadable(error.filename, error, " If it is open in Excel, close it.") from error


def unreadable(name: str, error: OSError, more: str = "") -> AuditError:
    return AuditError(
        f"{name} cannot be read: {error.strerror}.",
        f"Check the name, and that you may open the file.{more}",
    )


def unpack(sources: Iterable[Source]) -> list[Source]:
    """Replace each zip by its files, and give every file a safe name of its own."""
    unpacker = _Unpacker()
    for source in sources:
        unpacker.add(_relative(source.name), source.content, depth=0)
    return unpacker.sources


class _Unpacker:
    def __init__(self) -> None:
        self.sources: list[Source] = []
        self._size = 0
        self._names: set[str] = set()
        self._name_by_content: dict[bytes, str] = {}

    def add(self, name: str, content: bytes, depth: int) -> None:
        if not archives.is_zip(content):
            self._count(len(content), name)
            self._keep(name, content)
            return
        with archives.opened(name, content) as archive:
            unpacked = archives.unpacked_size(archive)
            limits.INPUT_BYTES.check(self._size + unpacked, name)
            if archives.is_document(archive):
                self._count(unpacked, name)
                self._keep(name, content)
                return
            if depth == ZIPS_DEEP:
                raise AuditError(f"{name} lies inside too many zips.", "Unzip it first.")
            for path, member in files_in_zip(name, archive):
                self.add(f"{name}/{path}", archives.read(archive, member), depth + 1)

    def _count(self, size: int, name: str) -> None:
        self._size += size
        limits.INPUT_BYTES.check(self._size, name)

    def _keep(self, name: str, content: bytes) -> None:
        if content and content in self._name_by_content:
            raise AuditError(
                f"{name} is the same file as {self._name_by_content[content]}, "
                "so it would count twice.",
                "Give it once.",
            )
        path, copy = PurePosixPath(name), 1
        while name.casefold() in self._names:
            copy += 1
            name = str(path.with_stem(f"{path.stem} ({copy})"))
        self._names.add(name.casefold())
        self._name_by_content[content] = name
        self.sources.append(Source(name, content))


def files_in_zip(name: str, archive: ZipFile) -> list[tuple[str, ZipInfo]]:
    """Return a zip's files, each with a safe path, in the order of those paths."""
    members = [(_relative(each.filename), each) for each in archive.infolist() if not each.is_dir()]
    members = [(path, member) for path, member in members if not _is_litter(path)]
    if not members:
        raise AuditError(f"{name} holds no files.", "Check that it is the right zip.")
    return sorted(members, key=lambda pair: pair[0])


def files_at(path: Path, given: Sequence[Path]) -> list[tuple[str, Path]]:
    """Return a file, or a folder's files, named apart from those at the other paths given."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps the name that was typed.
    shares_name = any(other != path and other.name == path.name for other in given)
    name = f"{whole.parent.name}/{whole.name}" if shares_name else whole.name
    if not path.is_dir():
        return [(name, path)]
    files = sorted((f"{name}/{file.relative_to(path).as_posix()}", file) for file in _walk(path))
    if not files:
        raise AuditError(f"{path} holds no files.", "Check that it is the right folder.")
    return files


def _walk(folder: Path) -> Iterator[Path]:
    # Unlike rglob, this follows links and does not pass over a folder that it may not open.
    for path in folder.iterdir():
        if not _is_litter(path.name):
            yield from _walk(path) if path.is_dir() else [path]


def _read(name: str, path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(limits.INPUT_BYTES.most + 1)  # A pipe has no size to check first.
    limits.INPUT_BYTES.check(len(content), name)
    return content


def _is_litter(name: str) -> bool:
    return any(_LITTER.fullmatch(part) for part in name.split("/"))


def _relative(name: str) -> str:
    parts = re.split(r"[/\\]", re.sub(r"^[A-Za-z]:(?=[/\\])", "", name))
    kept = "/".join(part for part in parts if part.strip(". "))
    return "".join(c if c.isprintable() else "_" for c in kept) or "file"

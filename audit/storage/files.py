"""Writing files and folders so that they appear whole or not at all.

Each is drafted in a hidden scratch folder on the same disk, and then moved into place. Its writer
holds a lock there, so the next writer can tell what a killed one left behind, and clear it.
"""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from audit.errors import AuditError

if sys.platform == "darwin":
    import fcntl

_SCRATCH = ".audit-*.part"
_LOCK, _DRAFTS = "lock", "drafts"
_SECONDS_TO_LOCK = 60  # Ample time to take the lock, after making a scratch folder.


@contextmanager
def staged(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a name to write a file under, then move that file to `path`."""
    home = path.absolute().parent
    with _explained(path):
        if not overwrite:
            _check_free(path)
        with _draft_in(home) as draft:
            yield draft
            _flush_all(draft)
            if overwrite:
                draft.replace(path)
            else:
                _claim(draft, path)
        _flush(home)


@contextmanager
def staged_folder(folder: Path) -> Iterator[Path]:
    """Yield a folder to fill, then move what it holds to `folder`, which is new or empty."""
    with _explained(folder):
        _check_unused(folder)
        # An existing folder is filled, not replaced: it may be a drive, or the working folder.
        existing = folder.is_dir()
        home = folder if existing else folder.absolute().parent
        with _draft_in(home) as draft:
            draft.mkdir()
            yield draft
            _flush_all(draft)
            _check_unused(folder)
            if existing:
                _move_contents(draft, folder)
            else:
                draft.rename(folder)
        _flush(home)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = (
            "Check that its folder exists, can be written to and has free space, or choose "
            "another place."
        )
        if isinstance(error, PermissionError) and os.path.lexists(path):
            cure = f"If it is open in Excel or another program, close it and try again. {cure}"
        cause = f"{path} could not be written: {error.strerror or error}."
        raise AuditError(cause, cure) from error


@contextmanager
def _draft_in(home: Path) -> Iterator[Path]:
    _clear_abandoned(home)
    scratch = home / _SCRATCH.replace("*", secrets.token_hex(6))
    scratch.mkdir()
    try:
        with FileLock(scratch / _LOCK):
            (scratch / _DRAFTS).mkdir()
            yield scratch / _DRAFTS / "draft"
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _clear_abandoned(home: Path) -> None:
    for scratch in home.glob(_SCRATCH):
        with suppress(OSError):  # Its writer is alive and holds the lock, or it is not ours.
            age = time.time() - scratch.stat().st_mtime
            if (scratch / _DRAFTS).exists() or age > _SECONDS_TO_LOCK:
                lock = FileLock(scratch / _LOCK)
                lock.acquire(blocking=False)
                lock.release()  # Windows cannot remove a file that is open.
                shutil.rmtree(scratch)


def _check_free(path: Path) -> None:
    # SQLite would play a leftover journal back into the new file.
    for taken in (path, path.parent / f"{path.name}-journal"):
        if os.path.lexists(taken):
            raise AuditError(
                f"{taken} already exists, and is left as it is.", "Choose another name."
            )


def _check_unused(folder: Path) -> None:
    if not os.path.lexists(folder):
        return
    if not folder.is_dir() or any(not each.match(_SCRATCH) for each in folder.iterdir()):
        raise AuditError(
            f"{folder} is in use, and is left as it is.", "Name a new folder, or an empty one."
        )


def _claim(draft: Path, path: Path) -> None:
    """Take a name that nobody has, even against another process that wants it too."""
    try:
        path.hardlink_to(draft)
    except OSError:  # The name is taken, or this is a USB stick that has no hard links.
        path.touch(exist_ok=False)
        draft.replace(path)


def _move_contents(draft: Path, folder: Path) -> None:
    moved = []
    try:
        for each in sorted(draft.iterdir()):
            moved.append(each.rename(folder / each.name))
    except BaseException:
        for each in moved:
            each.rename(draft / each.name)
        raise


def _flush_all(draft: Path) -> None:
    for each in (*draft.rglob("*"), draft):
        _flush(each)


def _flush(path: Path) -> None:
    if path.is_dir() and sys.platform == "win32":  # Windows cannot open a folder.
        return
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(handle)
        if sys.platform == "darwin":  # There fsync stops at the drive's own cache.
            with suppress(OSError):  # A network drive may not take this.
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
    finally:
        os.close(handle)

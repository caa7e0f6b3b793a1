"""Writing files and folders so that they appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from audit.errors import AuditError


@contextmanager
def staged(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a name beside `path` to write a file or folder under, then move it into place."""
    draft = path.absolute().parent / f".audit-{secrets.token_hex(6)}.part"
    try:
        if not overwrite:
            _check_free(path)
        yield draft
        for each in (*draft.rglob("*"), draft):
            _flush(each)
        if overwrite or draft.is_dir():
            draft.replace(path)  # A folder replaces only an empty one.
        else:
            _claim(draft, path)
        _flush(draft.parent)
    except OSError as error:
        raise AuditError(
            f"{path} could not be written: {error.strerror or error}. Check that its folder "
            "exists, can be written to and has free space, or choose another place."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()


def _check_free(path: Path) -> None:
    # SQLite would play a leftover journal back into the new file.
    for taken in (path, path.with_name(path.name + "-journal")):
        if os.path.lexists(taken):
            raise AuditError(f"{taken} already exists, and is left as it is. Choose another name.")


def _claim(draft: Path, path: Path) -> None:
    """Take a name that nobody has, even against another process that wants it too."""
    try:
        path.hardlink_to(draft)
    except OSError:  # The name is taken, or this is a USB stick that has no hard links.
        path.touch(exist_ok=False)
        draft.replace(path)


def _flush(path: Path) -> None:
    if path.is_dir() and os.name == "nt":
        return
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)

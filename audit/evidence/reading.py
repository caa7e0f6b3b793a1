"""Reading a folder of exported evidence, which may have been tampered with."""

import csv
import io
from functools import cache
from pathlib import Path

from audit.cells import unshield
from audit.errors import AuditError, Mismatch
from audit.ledger.manifest import Batch

_LITTER = ("Thumbs.db", "desktop.ini")  # What file managers leave in a folder.


def read_folder(folder: Path) -> dict[str, bytes]:
    """Return the files in the folder and its sub-folders, by relative name."""
    if not folder.is_dir():
        raise AuditError(f"{folder} is not a folder. Name the one that `audit export` wrote.")
    if not (folder / "log.jsonl").is_file():
        raise Mismatch(f"{folder} has no log.jsonl. Name the folder that `audit export` wrote.")
    try:
        return {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in folder.rglob("*")
            if path.is_file() and not path.name.startswith(".") and path.name not in _LITTER
        }
    except OSError as error:
        raise AuditError(f"{error.filename} cannot be read: {error.strerror}.") from error


def read_batches(content: bytes) -> dict[int, list[Batch]]:
    by_set: dict[int, list[Batch]] = {}
    plain = cache(unshield)
    try:
        _, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
        for number, *labels, ballots in rows:
            batch = Batch._make((*map(plain, labels), int(ballots)))
            by_set.setdefault(int(number), []).append(batch)
    except (ValueError, TypeError, csv.Error) as error:
        raise Mismatch("batches.csv is not a table of batches.") from error
    return by_set

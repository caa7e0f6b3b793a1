"""Writing an --output file without ever destroying someone's work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from audit import limits
from audit.contests.marks import MISSING
from audit.errors import AuditError
from audit.readers.pull_list import read_pull_list
from audit.readers.sources import Source
from audit.reports.sheets import PLAN_HEADER
from audit.storage.files import staged


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def _replaceable(path: Path) -> bool:
    """Only what can be made again may go: a page, a plan, or a pull list with nothing entered."""
    if not path.is_file() or path.stat().st_size > limits.INPUT_BYTES.most:
        return False
    content = path.read_bytes()
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not content or start.startswith((b"<!doctype html", ",".join(PLAN_HEADER).lower().encode())):
        return True
    try:
        rows = read_pull_list(Source(path.name, content)).rows
    except AuditError:
        return False
    return all(
        not cell or (cell == MISSING and not row.board) for row in rows for cell in row.cells
    ) and any(row.position and row.board for row in rows)


@contextmanager
def output_file(path: Path) -> Iterator[Path]:
    """Yield a draft to write. It takes the place of `path` once the block has succeeded."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".pdf", ".docx", ".zip"):
        raise AuditError(f"{path}: --output writes a page (.html) or a table (.csv). Rename it.")
    with staged(path, overwrite=True) as draft:
        if all((path.parent / name).exists() for name in ("log.jsonl", "checksums.txt")):
            raise AuditError(
                f"{path} is among exported evidence, which is left as it is. Choose another folder."
            )
        if path.name.endswith("-journal") or (path.exists() and not _replaceable(path)):
            raise AuditError(
                f"{path} is left as it is: it may be a pull list with marks in it, an audit file "
                "or an input. Choose another name for --output."
            )
        yield draft


def write_output(path: Path, content: str | bytes) -> None:
    with output_file(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)

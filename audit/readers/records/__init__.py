"""Cast vote records: what a scanner read on each card."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from audit import limits
from audit.errors import AuditError
from audit.names import fold
from audit.readers.records.export import Export, Keep
from audit.readers.records.files import Inputs, Progress
from audit.readers.records.formats import VendorReader, find_readers
from audit.readers.records.joining import joined
from audit.readers.records.result import RecordFile, Records

__all__ = ["Records", "list_contests", "read_records"]


def read_records(
    paths: Sequence[Path], *, keep: Keep | None = None, progress: Progress | None = None
) -> Records:
    """Read files, folders and zips of records, in any of the formats.

    `keep` is given each contest's name in its export. It returns the name to hold the contest
    under, or None to skip it. `progress` is given the bytes done and the bytes in all.
    """
    with Inputs(progress) as inputs:
        inputs.add(paths)
        readers = find_readers(inputs.files)
        files = inputs.fingerprints()
        _refuse_copies(files, readers)
        exports, cards = [], 0
        for reader in readers:
            export = Export(reader.name, keep or str)
            reader.read(export)
            cards += export.cards
            limits.CARDS.check(cards, reader.name)
            exports.append(export.finish(reader.format_name))
        inputs.finish()
    records = joined(exports)
    contests = {name: contest.guarded() for name, contest in records.contests.items()}
    return replace(records, contests=contests, files=files)


def list_contests(paths: Sequence[Path]) -> list[str]:
    """Return the names of the contests, from the headings alone where a format has them."""
    names: dict[str, str] = {}
    with Inputs() as inputs:
        inputs.add(paths)
        for reader in find_readers(inputs.files):
            for draft in Export(reader.name, str).choose(reader.contests()):
                names.setdefault(fold(draft.name), draft.name)
    return list(names.values())


def _refuse_copies(files: Sequence[RecordFile], readers: Sequence[VendorReader]) -> None:
    # Counties' side files may well be the same as each other's.
    with_cards = {file.origin for reader in readers for file in reader.files}
    first: dict[str, RecordFile] = {}
    for file in files:
        if file.name in with_cards and first.setdefault(file.sha256, file) is not file:
            raise AuditError(
                f"{file.name} is the same file as {first[file.sha256].name}, "
                "so it would count twice.",
                "Give it once.",
            )

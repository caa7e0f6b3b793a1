"""An open set-up's request, put together again from its log and the files kept beside it."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from audit.advice import Field, Use
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.areas import Preparation
from audit.ledger.state import Audit
from audit.readers.results import ReportedContest
from audit.readers.sources import Source
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up.choosing import read_results
from audit.workflow.setting_up.options import answered
from audit.workflow.setting_up.request import InputFiles, Request, Titles

Fetch = Callable[[str], Iterator[bytes]]  # A kept file in parts, by its SHA-256.


def still_open(audit: Audit) -> Preparation:
    if audit.preparation is None or audit.sets:
        raise AuditError(
            "This audit's set-up is frozen, so no file or name can change.",
            "To let the areas give their own files, start a new audit with ",
            Field.AREAS,
            ".",
        )
    return audit.preparation


def as_it_stands(file: AuditFile) -> tuple[Preparation, str]:
    """Return a copy that other threads' uploads leave alone, and the hash of the last entry."""
    with file.reading() as view:
        own = still_open(view.audit)
        return replace(own, uploads=dict(own.uploads), matches=dict(own.matches)), view.audit.head


def fetch_from(file: AuditFile) -> Fetch:
    def fetch(digest: str) -> Iterator[bytes]:
        with file.store.reading() as stored:
            yield from stored.blob_parts(digest)

    return fetch


def logged_uses(uses: Iterable[Use]) -> tuple[tuple[str, str], ...]:
    return tuple((use.what.value, use.value) for use in uses)


def given_as(field: Field, options: Iterable[tuple[str, str]]) -> list[str]:
    return [value for option, value in options if option == field.value]


def opening_request(preparation: Preparation, fetch: Fetch) -> Request:
    """Return what the state gave, and the names that it has matched since."""
    opening = preparation.opening
    results = [Source(each.name, b"".join(fetch(each.sha256))) for each in opening.inputs]
    request = Request(files=InputFiles(results=results), titles=Titles(audit=opening.audit))
    matches = (Field.MATCH(f"{theirs}={ours}") for theirs, ours in preparation.matches.items())
    return answered(request, *(Field(option)(value) for option, value in opening.options), *matches)


def stated_contests(request: Request) -> tuple[ReportedContest, ...]:
    """Return the contests of the state's results. There are none if the areas' files give them."""
    choice = request.contests
    if not (request.files.results or choice.totals or choice.winners):
        return ()
    return read_results(request).contests


def folder_of(area: str) -> str:
    """Return a name that is safe on any file system, and is still known as the area's."""
    return " ".join(re.sub(r"[^\w-]", " ", area.replace("#", " number ")).split()) or "area"


@contextmanager
def with_uploads(
    request: Request, uploads: Sequence[events.Upload], fetch: Fetch
) -> Iterator[Request]:
    """Yield the request with these areas' files, each area's in a folder that is named for it."""

    def named(role: Field) -> Mapping[str, str]:
        return {
            f"{folder_of(upload.area)}/{each.name}": each.sha256
            for upload in uploads
            for each in upload.inputs
            if each.role == role.value
        }

    def sources(role: Field) -> list[Source]:
        return [Source(name, b"".join(fetch(digest))) for name, digest in named(role).items()]

    columns = dict.fromkeys(
        text for each in uploads for text in given_as(Field.COLUMN, each.options)
    )
    with tempfile.TemporaryDirectory() as private:
        files = replace(
            request.files,
            manifests=sources(Field.MANIFEST),
            batch_totals=sources(Field.BATCH_TOTALS),
            records=_written(Path(private), named(Field.RECORDS), fetch),
        )
        yield answered(replace(request, files=files), *map(Field.COLUMN, columns))


def _written(private: Path, records: Mapping[str, str], fetch: Fetch) -> list[Path]:
    """Records are read from disk. Write them out, and return the areas' folders."""
    for name, digest in records.items():
        path = private / name
        if not path.resolve().is_relative_to(private.resolve()):
            raise AuditError(f'"{name}" cannot be the name of a file.', "Give it a plain name.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as written:
                written.writelines(fetch(digest))
        except OSError as error:
            raise AuditError(
                f"{name} could not be put in the temporary folder: {error.strerror}.",
                "Make room on that disk, or give the file a shorter name.",
            ) from error
    return [private / folder for folder in dict.fromkeys(n.partition("/")[0] for n in records)]

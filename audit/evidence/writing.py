"""Writing the public evidence in today's format, one piece of one file at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from hashlib import sha256
from typing import IO, NamedTuple

from audit.evidence import format_3
from audit.evidence.encoding import checksums_content, csv_content, csv_draft, json_content
from audit.evidence.exported import BATCHES, CHECKSUMS, GUIDE, LOG, REPORT, SUMMARY
from audit.evidence.format_2_comparisons import record_names, record_rows
from audit.evidence.mixed_batches import noting_mixed
from audit.evidence.redrawing import BatchesOf, RecordsOf, copied_to, redraw
from audit.findings.figures import all_figures
from audit.ledger.chain import lines_of
from audit.ledger.manifest import Batch
from audit.ledger.state import Audit
from audit.reports.observers import render_guide
from audit.reports.report import report_content
from audit.version import VERSION

Create = Callable[[str], AbstractContextManager[IO[bytes]]]  # Opens a new file, by relative name.


class Holdings(NamedTuple):
    """What an audit keeps beside its log."""

    batches_of: BatchesOf
    input_with: Callable[[str], bytes]  # By SHA-256.
    blob_with: Callable[[str], bytes]
    records_of: RecordsOf  # Those that are to be published.


def _files(audit: Audit, held: Holdings) -> Iterator[tuple[str, Iterable[bytes]]]:
    mixed: dict[tuple[int, int], Batch] = {}
    batches_of = noting_mixed(mixed, held.batches_of)
    with csv_draft() as batches:
        pulls = redraw(audit, copied_to(batches, format_3, batches_of), held.records_of)
        yield BATCHES, batches.content()
    for name, digest in format_3.input_names(audit).items():
        yield name, [held.input_with(digest)]
    for ballot_set in (each for each in audit.sets if each.compares):
        if units := held.records_of(ballot_set):
            kinds_name, table_name = record_names(ballot_set)
            yield kinds_name, [held.blob_with(ballot_set.basis.units_sha256)]
            yield table_name, csv_content(record_rows(ballot_set, units))
    yield LOG, (line + b"\n" for line in lines_of(audit.events))
    for name, rows in format_3.tables(audit, pulls, mixed).items():
        yield name, csv_content(rows)
    figures = all_figures(audit)
    yield SUMMARY, [json_content(format_3.summary(audit, figures, VERSION))]
    yield REPORT, report_content(audit, pulls, figures)
    yield GUIDE, [render_guide(audit).encode()]


def write_evidence(audit: Audit, held: Holdings, create: Create) -> None:
    audit.check_frozen()
    digests = {}
    for name, content in _files(audit, held):
        digest = sha256()
        with create(name) as file:
            for part in content:
                digest.update(part)
                file.write(part)
        digests[name] = digest.hexdigest()
    with create(CHECKSUMS) as file:
        file.write(checksums_content(digests))

"""Writing the public evidence in today's format, one piece of one file at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from hashlib import sha256
from typing import IO

from audit.evidence import format_2
from audit.evidence.encoding import checksums_content, csv_content, csv_draft, json_content
from audit.evidence.exported import BATCHES, CHECKSUMS, GUIDE, LOG, REPORT, SUMMARY
from audit.evidence.redrawing import BatchesOf, copied_to, redraw
from audit.findings.figures import all_figures
from audit.ledger.chain import lines_of
from audit.ledger.state import Audit
from audit.reports.observers import render_guide
from audit.reports.report import report_content
from audit.version import VERSION

Create = Callable[[str], AbstractContextManager[IO[bytes]]]  # Opens a new file, by relative name.


def _files(
    audit: Audit, batches_of: BatchesOf, input_with: Callable[[str], bytes]
) -> Iterator[tuple[str, Iterable[bytes]]]:
    with csv_draft() as batches:
        pulls = redraw(audit, copied_to(batches, format_2, batches_of))
        yield BATCHES, batches.content()
    for name, digest in format_2.input_names(audit).items():
        yield name, [input_with(digest)]
    yield LOG, (line + b"\n" for line in lines_of(audit.events))
    for name, rows in format_2.tables(audit, pulls).items():
        yield name, csv_content(rows)
    figures = all_figures(audit)
    yield SUMMARY, [json_content(format_2.summary(audit, figures, VERSION))]
    yield REPORT, report_content(audit, pulls, figures)
    yield GUIDE, [render_guide(audit).encode()]


def write_evidence(
    audit: Audit, batches_of: BatchesOf, input_with: Callable[[str], bytes], create: Create
) -> None:
    """Write every file. `input_with` gives the input file that has a SHA-256."""
    digests = {}
    for name, content in _files(audit, batches_of, input_with):
        digest = sha256()
        with create(name) as file:
            for part in content:
                digest.update(part)
                file.write(part)
        digests[name] = digest.hexdigest()
    with create(CHECKSUMS) as file:
        file.write(checksums_content(digests))

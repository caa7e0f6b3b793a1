"""The releases that have written evidence, and what each one's format must provide."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from audit.evidence import format_1, format_2, format_3
from audit.evidence.encoding import Cells
from audit.evidence.format_1 import Summary1
from audit.evidence.format_2 import Summary2
from audit.evidence.mixed_batches import Mixed
from audit.findings.figures import Figures
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit

Summary = Summary1 | Summary2


class Files(Protocol):
    """A format's module."""

    @property
    def BATCH_HEADER(self) -> Cells: ...

    def input_names(self, audit: Audit) -> dict[str, str]: ...

    def batch_row(self, number: int, b: Batch) -> Cells: ...

    def batch_in(self, row: Sequence[str]) -> Batch: ...

    def tables(self, audit: Audit, pulls: Pulls, mixed: Mixed, /) -> dict[str, Iterator[Cells]]: ...

    def summary(self, audit: Audit, figures: Sequence[Figures], version: str) -> Summary: ...


class Format(NamedTuple):
    number: int
    files: Files
    summary: type[Summary]


# Oldest first. A report is rebuilt only by the release that wrote it, so any change to what a
# report shows needs a new release here.
RELEASES: Mapping[str, Format] = {
    "0.1.0": Format(1, format_1, Summary1),
    "0.2.0": Format(2, format_2, Summary2),
    "0.3.0": Format(3, format_3, Summary2),
}

"""Checking exported evidence from its own files alone, by the rules of the release that wrote it.

Only what is read from the files can be a mismatch. A fault in this program is left to surface as
one, and is never blamed on the evidence.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal, TypeVar

import msgspec

from audit.errors import AuditError, Mismatch
from audit.evidence import format_1
from audit.evidence.comparing import check_line_ends, check_rows, check_values, stated_checksums
from audit.evidence.encoding import (
    checksums_content,
    csv_content,
    csv_draft,
    csv_rows,
    json_content,
)
from audit.evidence.exported import BATCHES, CHECKSUMS, GUIDE, LOG, REPORT, SUMMARY, Exported
from audit.evidence.format_2_comparisons import record_names
from audit.evidence.formats import RELEASES, Files, Summary
from audit.evidence.mixed_batches import Mixed, noting_mixed
from audit.evidence.published_records import published_records
from audit.evidence.rebuilt_report import check_report
from audit.evidence.redrawing import RecordsOf, copied_to, redraw
from audit.findings.figures import Figures, all_figures
from audit.ledger.chain import from_lines
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pulls
from audit.ledger.replay import replay
from audit.ledger.rules.withholding import check_withheld
from audit.ledger.state import Audit, BallotSet
from audit.reports.observers import render_guide
from audit.reports.report import report_content
from audit.version import VERSION

T = TypeVar("T")
ReportState = Literal["same", "same-but-for-last-digits", "not-rebuilt"]


class _Heading(msgspec.Struct):
    """What the summary of every format holds."""

    format: int
    version: str


@dataclass(frozen=True, kw_only=True)
class Checked:
    audit: Audit
    figures: list[Figures]  # By today's rules.
    pulls: Pulls
    stated: Summary
    report: ReportState
    inputs: dict[str, str]  # The name of the file that has each SHA-256.
    unrecorded: list[BallotSet]  # Comparisons whose records are not in the evidence.


def _decoded(content: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Mismatch(f"{SUMMARY} is malformed: {error}.") from error


def _stated_summary(exported: Exported) -> Summary:
    content = exported.whole(SUMMARY)
    heading = _decoded(content, _Heading)
    if heading.version not in RELEASES:
        raise AuditError(
            f'This evidence says that release "{heading.version}" wrote it, in format '
            f"{heading.format}. Release {VERSION} knows of no such release.",
            "Upgrade to check it.",
        )
    written = RELEASES[heading.version]
    if heading.format != written.number:
        raise Mismatch(f"{SUMMARY}: release {heading.version} wrote no format {heading.format}.")
    stated: Summary = _decoded(content, written.summary)
    # Only one way of writing it will do, or two programs could read it differently.
    check_rows(exported, SUMMARY, [json_content(stated)])
    return stated


def _log_lines(exported: Exported) -> Iterator[bytes]:
    for line in exported.lines(LOG):
        if not line.endswith(b"\n"):
            raise Mismatch(f"{LOG} is cut off.")
        yield line[:-1]


def _replayed(exported: Exported) -> Audit:
    audit = Audit()
    replay(audit, from_lines(_log_lines(exported)))
    if not audit.sets:
        raise Mismatch(f"{LOG} is cut off before its set-up.")
    check_withheld(audit)
    return audit


def _check_release(audit: Audit, stated: Summary) -> None:
    """An earlier release's evidence is checked less, so the log must bear that claim out."""
    known = list(RELEASES)[: list(RELEASES).index(stated.version) + 1]
    for set_up in (each.set_up for each in audit.sets):
        if set_up.version not in known or RELEASES[set_up.version].number != set_up.format:
            raise Mismatch(
                f"{SUMMARY} says that release {stated.version} wrote this evidence, but "
                f'{set_up.name} was set up by release "{set_up.version}", in format '
                f"{set_up.format}."
            )
    if audit.parliament and audit.format < 3:
        raise Mismatch(f"The log audits a majority, for which format {audit.format} had no room.")
    for event in audit.events if stated.format == 1 else ():
        if not format_1.has_room_for(event.data):
            raise Mismatch(f"{SUMMARY} gives an earlier format than entry {event.number} has.")


def _batches(rows: Iterator[list[str]], files: Files) -> Iterator[Batch]:
    for number, row in enumerate(rows, 2):
        try:
            batch = files.batch_in(row)
        except ValueError as error:  # Too few cells, too many, or no count in the last.
            raise Mismatch(f"{BATCHES}, row {number}: it is not a batch.") from error
        yield batch


def _redrawn(
    exported: Exported, audit: Audit, files: Files, records_of: RecordsOf
) -> tuple[Pulls, Mixed]:
    mixed: dict[tuple[int, int], Batch] = {}
    with csv_draft() as table:
        with exported.opened(BATCHES) as file:
            batches = _batches(csv_rows(BATCHES, file), files)
            copied = copied_to(table, files, lambda each: islice(batches, each.batches))
            pulls = redraw(audit, noting_mixed(mixed, copied), records_of)
        check_rows(exported, BATCHES, table.content())
    return pulls, mixed


def _check_summary(stated: Summary, right: Summary) -> None:
    found, should = msgspec.to_builtins(stated), msgspec.to_builtins(right)
    if stated.version != VERSION:  # Another release may put the same flag in other words.
        for contest in (*found["contests"], *should["contests"]):
            contest.pop("flags", None)
    check_values(SUMMARY, found, should)


def _check_pages(
    exported: Exported, audit: Audit, pulls: Pulls, figures: list[Figures], stated: Summary
) -> ReportState:
    if stated.version == VERSION:
        check_rows(exported, GUIDE, [render_guide(audit).encode()])
        same = check_report(exported, partial(report_content, audit, pulls, figures))
        return "same" if same else "same-but-for-last-digits"
    if isinstance(stated, format_1.Summary1):
        report = exported.whole(REPORT).decode(errors="replace")
        if not format_1.shows_its_verdicts(report, stated, figures):
            raise Mismatch(f"{REPORT} does not give the log's verdicts and fingerprint.")
    return "not-rebuilt"


def _check_checksums(exported: Exported, names: set[str]) -> None:
    if strays := exported.files.keys() - names - {CHECKSUMS}:
        raise Mismatch(f"{min(strays)} is no part of the evidence.", "Move it out of the folder.")
    digests, stated = {name: exported.sha256(name) for name in names}, stated_checksums(exported)
    for name in sorted(names):
        if stated.get(name) != digests[name]:
            raise Mismatch(f"{name} does not match its line in {CHECKSUMS}.")
    check_rows(exported, CHECKSUMS, [checksums_content(digests)])


def _check(exported: Exported) -> Checked:
    stated = _stated_summary(exported)
    files = RELEASES[stated.version].files
    audit = _replayed(exported)
    _check_release(audit, stated)
    inputs = files.input_names(audit)
    for name, digest in inputs.items():
        if exported.sha256(name) != digest:
            raise Mismatch(f"{name} is not the file that was frozen at set-up.")
    records = {each: published_records(exported, each) for each in audit.sets if each.compares}
    pulls, mixed = _redrawn(exported, audit, files, records.get)
    tables = files.tables(audit, pulls, mixed)
    for name, rows in tables.items():
        check_rows(exported, name, csv_content(rows))
    figures = all_figures(audit)
    _check_summary(stated, files.summary(audit, figures, stated.version))
    published = [name for each in records if records[each] for name in record_names(each)]
    _check_checksums(exported, {LOG, SUMMARY, BATCHES, REPORT, GUIDE, *inputs, *tables, *published})
    report = _check_pages(exported, audit, pulls, figures, stated)
    return Checked(
        audit=audit,
        figures=figures,
        pulls=pulls,
        stated=stated,
        report=report,
        inputs={digest: name for name, digest in inputs.items()},
        unrecorded=[each for each, units in records.items() if units is None],
    )


def check_evidence(exported: Exported) -> Checked:
    try:
        return _check(exported)
    except Mismatch:
        check_line_ends(exported)
        raise

"""Checking an audit from its record alone, and naming the first thing that differs."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path

from audit.errors import AuditError, Mismatch
from audit.evidence import reading as reader
from audit.evidence import writing as evidence
from audit.evidence.redrawing import redraw
from audit.findings.figures import Figures, all_figures
from audit.ledger.chain import Event, fingerprint, from_lines, parse_fingerprint
from audit.ledger.events import FORMAT
from audit.ledger.pulling import Pulls
from audit.ledger.replay import replay
from audit.ledger.state import Audit
from audit.reports.text import text
from audit.wording.verdicts import verdict_of


@dataclass(frozen=True)
class Verified:
    audit: Audit
    figures: list[Figures]
    pulls: Pulls
    noted: list[Event]  # The entries whose fingerprints the observer gave.

    @property
    def draws(self) -> int:
        return sum(r.size for each in self.audit.sets for r in each.rounds if r.seed)


def _find_noted(audit: Audit, fingerprints: Sequence[str]) -> list[Event]:
    noted = []
    for digits in fingerprints:
        event = next((event for event in audit.events if event.hash.startswith(digits)), None)
        if event is None:
            raise Mismatch(
                f"No entry has the fingerprint {fingerprint(digits)}. If you noted it correctly, "
                "the log was rewritten since, or this copy ends before that step."
            )
        noted.append(event)
    return noted


def verify_file(path: Path, fingerprints: Sequence[str] = ()) -> Verified:
    from audit.workflow.audit_file import AuditFile  # Checking a folder does without SQLAlchemy.

    noted = [parse_fingerprint(typed) for typed in fingerprints]
    with AuditFile(path).reading() as view, view.stored() as stored:
        stored.check_soundness()
        batches = {
            each.number: list(stored.batches(each.number, each.set_up.batches_sha256))
            for each in view.audit.sets
        }
        if stored.sets_with_batches() != list(batches):
            raise Mismatch("There are batches for a set of ballots that the log does not have.")
        if set(stored.inputs()) != set(evidence.input_names(view.audit).values()):
            raise Mismatch("The input files kept in the audit are not those frozen at set-up.")
        for digest in stored.inputs():
            stored.input(digest)
    pulls = redraw(view.audit, batches)
    return Verified(view.audit, all_figures(view.audit), pulls, _find_noted(view.audit, noted))


def _check_rows(name: str, found: bytes, right: bytes) -> None:
    if found != right:
        pairs = zip_longest(found.splitlines(True), right.splitlines(True), fillvalue=b"")
        row, (has, should) = next(
            (i, pair) for i, pair in enumerate(pairs, 1) if pair[0] != pair[1]
        )
        has_text, should_text = (
            line[:200].decode(errors="replace").strip() for line in (has, should)
        )
        raise Mismatch(f'{name}, row {row}: it has "{has_text}", and should have "{should_text}".')


def _check_values(place: str, found: object, right: object) -> None:
    if isinstance(right, dict) and isinstance(found, dict) and list(found) == list(right):
        for key in right:
            _check_values(f"{place}, {key}", found[key], right[key])
    elif isinstance(right, list) and isinstance(found, list) and len(found) == len(right):
        for i, pair in enumerate(zip(found, right, strict=True), 1):
            _check_values(f"{place} {i}", *pair)
    elif (
        isinstance(right, float)
        and type(found) is float
        and math.isclose(found, right, rel_tol=1e-6)
    ):
        return  # Another computer's last digits may differ.
    elif json.dumps(found) != json.dumps(right):
        raise Mismatch(f"{place}: it has {str(found)[:200]}, and should have {str(right)[:200]}.")


def _check_checksums(files: Mapping[str, bytes]) -> None:
    others = {name: content for name, content in files.items() if name != evidence.CHECKSUMS}
    right, found = evidence.checksums(others), files[evidence.CHECKSUMS]
    for line in right.splitlines():
        if line not in found:
            raise Mismatch(f"{line[66:].decode()} does not match its line in checksums.txt.")
    _check_rows(evidence.CHECKSUMS, found, right)


def _check_files(files: Mapping[str, bytes]) -> tuple[Audit, list[Figures], Pulls]:
    def content(name: str) -> bytes:
        if name not in files:
            raise Mismatch(f"{name} is missing from the evidence.")
        return files[name]

    stated = json.loads(content(evidence.SUMMARY))
    if stated["format"] > FORMAT:
        raise AuditError(
            f"This evidence says it has format {stated['format']}. Upgrade to check it."
        )
    audit = Audit()
    *lines, end = content(evidence.LOG).split(b"\n")
    replay(audit, from_lines(lines))
    if end or not lines:
        raise Mismatch(f"{evidence.LOG} is cut off.")
    if stated["format"] < audit.format:
        raise Mismatch(f"{evidence.SUMMARY} gives an earlier format than the log has.")
    inputs = evidence.input_names(audit)
    for name, digest in inputs.items():
        if sha256(content(name)).hexdigest() != digest:
            raise Mismatch(f"{name} is not the file that was frozen at set-up.")
    batches = reader.read_batches(content(evidence.BATCHES))
    pulls = redraw(audit, batches)
    tables = evidence.tables(audit, pulls, batches)
    for name, right in tables.items():
        _check_rows(name, content(name), right)
    figures = all_figures(audit)
    rebuilt = evidence.summary(audit, figures, stated["format"]) | {"version": stated["version"]}
    _check_values(evidence.SUMMARY, stated, json.loads(json.dumps(rebuilt)))

    _check_rows(evidence.SUMMARY, files[evidence.SUMMARY], evidence.as_json(stated))

    report = content(evidence.REPORT).decode()
    # Another release may word the same verdict differently.
    ours = stated["format"] == FORMAT
    sentences = [verdict_of(each) for each in figures] if ours else []
    for words in (fingerprint(audit.head), *sentences):
        if text(words) not in report:
            raise Mismatch(f'{evidence.REPORT} does not say "{words}".')
    pages = (evidence.REPORT, evidence.GUIDE, evidence.LOG, evidence.SUMMARY, evidence.CHECKSUMS)
    if strays := files.keys() - {*filter(content, pages), *inputs, *tables}:
        raise Mismatch(f"{min(strays)} is no part of the evidence. Move it out of the folder.")
    _check_checksums(files)
    return audit, figures, pulls


def verify_files(files: Mapping[str, bytes], fingerprints: Sequence[str] = ()) -> Verified:
    noted = [parse_fingerprint(typed) for typed in fingerprints]
    try:
        audit, figures, pulls = _check_files(files)
    except (LookupError, TypeError, ValueError) as error:
        raise Mismatch(
            f"{evidence.SUMMARY}, {evidence.REPORT} or the log's set-up is not well formed."
        ) from error
    return Verified(audit, figures, pulls, _find_noted(audit, noted))


def verify_folder(folder: Path, fingerprints: Sequence[str] = ()) -> Verified:
    return verify_files(reader.read_folder(folder), fingerprints)


def verify(path: Path, fingerprints: Sequence[str] = ()) -> Verified:
    return (verify_file if path.is_file() else verify_folder)(path, fingerprints)

"""Checking an audit from its record alone, and naming the first thing that differs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from audit.designs.comparison import Comparing
from audit.errors import AuditError, Mismatch
from audit.evidence import format_2
from audit.evidence.checking import Checked, ReportState, check_evidence
from audit.evidence.exported import Exported, is_evidence, open_evidence
from audit.evidence.redrawing import redraw
from audit.findings.figures import Figures, all_figures
from audit.findings.majority import MajorityFigures
from audit.findings.verdict import Verdict
from audit.ledger.chain import Event, fingerprint, parse_fingerprint
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit, BallotSet
from audit.storage.locations import Location
from audit.wording.verdicts import LABELS
from audit.wording.withheld import withheld_note
from audit.workflow.input_checks import check_inputs
from audit.workflow.units import imprinted_ids


class ChangedVerdict(NamedTuple):
    figures: Figures  # By today's rules.
    published: Verdict


@dataclass(frozen=True, kw_only=True)
class Verified:
    audit: Audit
    figures: list[Figures]
    pulls: Pulls
    noted: list[Event]  # The entries whose fingerprints the observer gave.
    read_differently: list[str]  # How an earlier release read the inputs otherwise.
    # The rest is for exported evidence alone.
    release: str | None = None  # That wrote it.
    report: ReportState | None = None
    changed: Sequence[ChangedVerdict] = ()
    unrecorded: Sequence[BallotSet] = ()  # Comparisons whose records are not in it.

    @cached_property
    def majority(self) -> MajorityFigures | None:
        return MajorityFigures(self.audit.parliament) if self.audit.parliament else None

    @property
    def complete(self) -> bool:
        return not (self.unrecorded or self.audit.withheld)

    @property
    def draws(self) -> int:
        return sum(r.size for each in self.audit.sets for r in each.drawn_rounds if r.seed)

    @property
    def _not_redrawn(self) -> list[str]:
        names = [each.title for each in self.unrecorded]
        return [f"the {self.audit.parliament.name}"] if names and self.audit.parliament else names

    @property
    def notes(self) -> list[str]:
        """What could not be checked, and what differs without being a fault of the evidence."""
        notes = [withheld_note(self.audit)] if self.audit.withheld else []
        notes += [
            f"The draw of {name} could not be redone, because its records are not in the "
            "evidence: they can reveal how someone voted. The risk was worked out again from what "
            "the log says about those records. Whether the log is right about them was not checked."
            for name in self._not_redrawn
        ]
        notes += self.read_differently
        if self.report == "not-rebuilt":
            notes.append(
                f"Release {self.release} wrote this evidence, and only that release can make its "
                "report again. So the published report is not vouched for. That does not mean "
                "that it was changed."
            )
        if self.report == "same-but-for-last-digits":
            notes.append(
                "Some estimates in the published report differ a little from this computer's, as "
                "simulated figures can. No verdict or risk rests on them."
            )
        for figures, published in self.changed:
            notes.append(
                f"For {figures.contest.title}, release {self.release} published the verdict "
                f'"{LABELS[published]}", which follows its rules. By today\'s rules the verdict is '
                f'"{LABELS[figures.verdict]}".'
            )
        return notes


def _find_noted(audit: Audit, fingerprints: Sequence[str]) -> list[Event]:
    noted = []
    for digits in fingerprints:
        event = next((event for event in audit.events if event.hash.startswith(digits)), None)
        if event is None:
            raise Mismatch(
                f"No entry has the fingerprint {fingerprint(digits)}. If you noted it correctly, "
                "the log was rewritten since, or this copy ends before that step."
            )
        if event.number in audit.withheld:
            raise AuditError(
                f"The fingerprint {fingerprint(digits)} is given for entry {event.number}, which "
                "is withheld, so this copy cannot bear it out.",
                "Check it against the final evidence.",
            )
        noted.append(event)
    return noted


def _check_imprinted(audit: Audit, blob_with: Callable[[str], bytes]) -> None:
    for ballot_set in (each for each in audit.sets if each.compares):
        for each in ballot_set.drawn_rounds:
            if each.imprinted != imprinted_ids(ballot_set, blob_with, (*each.units, *each.extras)):
                raise Mismatch(f"Round {each.number} lists other imprinted ids than the records.")


def verify_file(path: Location, fingerprints: Sequence[str] = ()) -> Verified:
    # Checking exported evidence does without SQLAlchemy.
    from audit.workflow.audit_file import AuditFile
    from audit.workflow.publishing import stored_batches, stored_blob, stored_input

    noted = [parse_fingerprint(typed) for typed in fingerprints]
    with AuditFile(path).reading() as view:
        audit = view.audit
        audit.check_frozen()
        with view.stored() as stored:
            stored.check_soundness()
            if stored.sets_with_batches() != [each.number for each in audit.sets]:
                raise Mismatch("The file's batches are not for the sets of ballots in its log.")
            inputs = set(stored.inputs())
        if inputs != set(format_2.input_names(audit).values()):
            raise Mismatch("The input files kept in the audit are not those frozen at set-up.")
        for digest in inputs:
            stored_input(view, digest)
        pulls = redraw(audit, partial(stored_batches, view), lambda each: Comparing(each).units)
        _check_imprinted(audit, partial(stored_blob, view))
        return Verified(
            audit=audit,
            noted=_find_noted(audit, noted),
            pulls=pulls,
            read_differently=check_inputs(audit, partial(stored_input, view)),
            figures=all_figures(audit),
        )


def _changed(checked: Checked) -> list[ChangedVerdict]:
    if checked.audit.parliament:  # Its verdict has had only one rule.
        return []
    published = [each.verdict for each in checked.stated.contests]
    pairs = zip(checked.figures, published, strict=True)
    return [ChangedVerdict(now, then) for now, then in pairs if now.verdict != then]


def verify_evidence(exported: Exported, fingerprints: Sequence[str] = ()) -> Verified:
    noted = [parse_fingerprint(typed) for typed in fingerprints]
    checked = check_evidence(exported)
    audit = checked.audit
    return Verified(
        audit=audit,
        figures=checked.figures,
        pulls=checked.pulls,
        noted=_find_noted(audit, noted),
        read_differently=check_inputs(audit, lambda digest: exported.whole(checked.inputs[digest])),
        release=checked.stated.version,
        report=checked.report,
        changed=_changed(checked),
        unrecorded=checked.unrecorded,
    )


def verify_folder(folder: Path, fingerprints: Sequence[str] = ()) -> Verified:
    """Check evidence in a folder, or in a zip of one."""
    with open_evidence(folder) as exported:
        return verify_evidence(exported, fingerprints)


def verify(path: Location, fingerprints: Sequence[str] = ()) -> Verified:
    if isinstance(path, Path) and is_evidence(path):
        return verify_folder(path, fingerprints)
    return verify_file(path, fingerprints)

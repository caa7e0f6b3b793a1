"""The areas at the terminal: how far each has got, and who is late."""

from collections.abc import Sequence

from audit.cli.common import say, say_table
from audit.cli.shell import area_in_hand, command, work_in_area
from audit.cli.steps import say_fingerprint
from audit.findings.areas import AreaProgress
from audit.ledger.state import Audit
from audit.names import listed
from audit.numerals import plural
from audit.workflow.audit_file import AuditFile
from audit.workflow.progress import progress_of


def _state_of(progress: AreaProgress) -> str:
    if progress.counts_awaited:
        return f"Owes its hand count of {listed(progress.counts_awaited)}"
    if not progress.to_read:
        return "Nothing to read"
    if not progress.entered:
        return "Not started"
    return "Under way" if progress.late else "Done"


def say_areas(areas: Sequence[AreaProgress]) -> None:
    rows = [
        (
            each.area.name,
            _state_of(each),
            f"{each.ballots:,}",
            f"{each.read:,}",
            f"{each.entered:,} of {each.to_read:,}" if each.to_read else "-",
        )
        for each in areas
    ]
    header = ("Area", "Progress", "Ballots", "Read in finished rounds", "Entered in this round")
    say_table(header, rows, left=2)
    if late := [each.area.name for each in areas if each.late]:
        say(f"Waiting for {plural(len(late), 'area')}: {', '.join(late)}.")
    say()


def leave_area_if_done(file: AuditFile) -> list[str]:
    """An area with nothing to enter has no next step of its own. Return a line that says so."""
    area = area_in_hand()
    if area is None or any(each.late for each in progress_of(file, area)):
        return []
    work_in_area(None)
    return [f"{area} has nothing left to enter."]


def say_uploads(audit: Audit) -> None:
    """Show a set-up that is still open for the areas' files."""
    assert audit.preparation is not None
    uploads, late = audit.preparation.uploads, audit.preparation.late
    say(f"{audit.name}: the set-up is open for the areas' files.", bold=True)
    rows = []
    for name in audit.preparation.opening.areas:
        given = "-", "-"
        if name in uploads:
            event, upload = uploads[name]
            given = listed(dict.fromkeys(each.role for each in upload.inputs)), event.at
        rows.append((name, *given))
    say_table(("Area", "Has given", "Last upload"), rows, left=3)
    if late:
        say(f"Waiting for a manifest from {plural(len(late), 'area')}: {', '.join(late)}.")
    say_fingerprint(audit)
    if late:
        say(f"Next: take each area's files, with {command('upload --area NAME --manifest FILE')}.")
    else:
        say(f"Next: end the set-up, with {command('freeze')}.")

"""Where the areas have got to."""

from audit.findings.areas import AreaProgress, area_progress
from audit.workflow.audit_file import AuditFile


def progress_of(
    file: AuditFile, area: str | None = None, set_name: str | None = None
) -> list[AreaProgress]:
    """Return the progress of one area, of one set's areas, or of them all."""
    with file.reading() as view:
        audit = view.audit
        names = set(audit.find_set(set_name).areas if set_name else audit.areas)
        if area:
            names = {audit.find_area(area).name}
        pulls = {
            (each.number, read.number): list(view.pulls(each, read).values())
            for each in audit.sets
            if not names.isdisjoint(each.areas)
            for read in each.rounds
        }
        return [each for each in area_progress(audit, pulls) if each.area.name in names]

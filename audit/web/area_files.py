"""An area's own files: uploading them, and seeing them reconciled, until the freeze."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from audit.advice import Field
from audit.errors import AuditError
from audit.ledger.areas import Area
from audit.ledger.state import Audit
from audit.web.pages import BOTH, go_to, official, own_area, page, posted, refusing, typed_lines
from audit.web.site import site
from audit.web.uploads import HeldFiles
from audit.workflow.setting_up import uploads
from audit.workflow.setting_up.uploads import AreaCheck

_KINDS = (Field.MANIFEST, Field.RECORDS, Field.BATCH_TOTALS)

pages = Blueprint("area_files", __name__, url_prefix="/areas/<int:area>")


def _checked_from(audit: Audit, area: Area) -> object:
    """Return all that a check of the area's files depends on, or None if it has none."""
    if audit.preparation is None or area.name not in audit.preparation.uploads:
        return None
    _, upload = audit.preparation.uploads[area.name]
    return upload, dict(audit.preparation.matches)


def _check_of(area: Area) -> AreaCheck | None:
    """Records are slow to read, so a check is kept while it holds."""
    with site().file.reading() as view:
        basis = _checked_from(view.audit, area)
    if basis is None:
        return None
    kept = site().area_checks.get(area.name)
    if kept is None or kept[0] != basis:
        kept = site().area_checks[area.name] = basis, uploads.area_check(site().file, area.name)
    return kept[1]


def _take_files(area: Area) -> None:
    held = HeldFiles()
    try:
        for kind in _KINDS:
            held.take(kind, request.files.getlist(kind.value))
        if not held.of(*_KINDS):
            raise AuditError("No file was chosen.", "Choose at least one.")
        said = [*typed_lines("column"), *request.form.getlist("answer")]
        columns = map(Field.COLUMN, said)
        uploads.upload(site().file, area.name, held.inputs(_KINDS), *columns, by=official())
    finally:
        held.discard()


@pages.route("/files", methods=BOTH)
def files(area: int) -> ResponseReturnValue:
    with site().file.reading() as view:
        own = own_area(view.audit)
    if posted():
        with refusing():
            _take_files(own)
            return go_to("area_files.files", area=area, uploaded="")
    with site().file.reading() as view:
        if view.audit.sets:
            return go_to("areas.home", area=area)
    check = None
    with refusing():
        check = _check_of(own)
    with site().snapshot_in_turn() as view:
        return page("area_files.html", audit=view.audit, area=own, check=check)

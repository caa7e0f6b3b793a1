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
from audit.workflow.setting_up.area_checks import AreaCheck

_KINDS = (Field.MANIFEST, Field.RECORDS, Field.BATCH_TOTALS)

pages = Blueprint("area_files", __name__, url_prefix="/areas/<int:area>")


def _matches(audit: Audit) -> dict[str, str]:
    return dict(audit.preparation.matches) if audit.preparation else {}


def _check_of(area: Area) -> AreaCheck | None:
    """Records are slow to read, so a check is kept while its files and the matched names stand."""
    with site().file.reading() as view:
        preparation, matches = view.audit.preparation, _matches(view.audit)
        if preparation is None or area.name not in preparation.uploads:
            return None
        _, upload = preparation.uploads[area.name]
    matched_then, check = site().area_checks.get(area.name, (None, None))
    if check is None or (matched_then, tuple(check.files)) != (matches, upload.inputs):
        check = uploads.area_check(site().file, area.name)
        site().area_checks[area.name] = matches, check
    return check


def _take_files(area: Area) -> None:
    held = HeldFiles()
    try:
        for kind in _KINDS:
            held.take(kind, request.files.getlist(kind.value))
        if not held.of(*_KINDS):
            raise AuditError("No file was chosen.", "Choose at least one.")
        said = [*typed_lines("column"), *request.form.getlist("answer")]
        columns = map(Field.COLUMN, said)
        with site().file.reading() as view:
            matches = _matches(view.audit)
        check = uploads.upload(site().file, area.name, held.inputs(_KINDS), *columns, by=official())
        site().area_checks[area.name] = matches, check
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

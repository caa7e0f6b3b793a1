"""An area's own files: uploading them, and seeing them reconciled, until the freeze."""

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from audit.advice import Field
from audit.errors import AuditError
from audit.ledger.areas import Area
from audit.ledger.state import Audit
from audit.readers.tables.columns import parse_columns
from audit.web.area_uploads import AreaUpload
from audit.web.pages import BOTH, go_to, official, own_area, page, posted, refusing, typed_lines
from audit.web.preparation import without_counts
from audit.web.previews import previews
from audit.web.site import site
from audit.web.uploads import HeldFiles
from audit.workflow.setting_up import uploads
from audit.workflow.setting_up.area_checks import AreaCheck
from audit.workflow.setting_up.request import OnProgress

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


def _start_upload(area: Area) -> AreaUpload:
    running, by, held = site(), official(), HeldFiles()
    if (earlier := running.area_uploads.get(area.name)) and earlier.is_reading:
        raise AuditError(
            "These files were not kept, because your earlier ones are still being read.",
            "Wait until they are, and then choose these again.",
        )
    for kind in _KINDS:
        held.take(kind, request.files.getlist(kind.value))
    if not held.of(*_KINDS):
        raise AuditError("No file was chosen.", "Choose at least one.")
    said = [*typed_lines("column"), *request.form.getlist("answer")]
    if held.of(Field.MANIFEST):  # The preview is of the last manifest.
        said += filter(None, request.form.getlist("mapped"))
    with running.file.reading() as view:
        matches = _matches(view.audit)

    def work(progress: OnProgress) -> None:
        try:
            given = held.inputs(_KINDS)
            if given.manifests:
                running.area_previews[area.name] = previews(given, parse_columns(said), None)
            check = uploads.upload(
                running.file, area.name, given, *map(Field.COLUMN, said), by=by, progress=progress
            )
            running.area_checks[area.name] = matches, check
        finally:
            held.discard()

    running.area_uploads[area.name] = upload = AreaUpload(work, request.form)
    return upload


def _take_files(area: Area) -> ResponseReturnValue:
    upload = _start_upload(area)
    upload.wait()
    if upload.is_reading:
        return go_to("area_files.files", area=area.number)
    site().area_uploads.pop(area.name, None)  # This reply says how it ended.
    if upload.refusal:
        raise upload.refusal
    return go_to("area_files.files", area=area.number, uploaded="")


@pages.route("/files", methods=BOTH)
def files(area: int) -> ResponseReturnValue:
    with site().file.reading() as view:
        own = own_area(view.audit)
    if posted():
        with refusing():
            return _take_files(own)
    slow = site().area_uploads.get(own.name)
    if slow and slow.is_reading:
        return page("area_upload.html", area=own, progress=slow.progress)
    with site().file.reading() as view:
        if view.audit.sets:
            return go_to("areas.home", area=area)
    sent: MultiDict[str, str] = request.form
    uploaded = "uploaded" in request.args
    if slow and not posted():
        sent, uploaded, g.refusal = slow.form, not slow.refusal, slow.refusal
    refused, check = bool(g.refusal), None
    with refusing():
        check = _check_of(own)
    with site().snapshot_in_turn() as view:
        return page(
            "area_files.html",
            audit=view.audit,
            area=own,
            check=check,
            sent=sent,
            previews=site().area_previews.get(own.name, ()),
            uploaded=uploaded,
            refused=refused,
            count_awaited=own.name in without_counts(view.audit),
        )

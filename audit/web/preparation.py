"""A set-up that is open for the areas' files: who is late, matching contests, and the freeze."""

from collections.abc import Sequence

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from audit.advice import Field, Use
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.state import Audit
from audit.names import listed
from audit.web.pages import (
    BOTH,
    go_to,
    official,
    page,
    posted,
    refusing,
    typed,
    typed_lines,
    unless_since,
)
from audit.web.site import site
from audit.wording import outcomes
from audit.workflow import sign_ins
from audit.workflow.setting_up import freezing
from audit.workflow.setting_up.freezing import Frozen
from audit.workflow.setting_up.options import FLAGS, SLOTS

_FIELDS = {field.value: field for field in SLOTS}

pages = Blueprint("preparation", __name__, url_prefix="/preparation")


def _is_frozen() -> bool:
    with site().file.reading() as view:
        return bool(view.audit.sets)


def without_counts(audit: Audit) -> list[str]:
    """Return the areas that gave only a manifest, once any other has given what its count left."""
    uploads = audit.preparation.uploads if audit.preparation else {}
    bare = [
        name
        for name, (_, upload) in uploads.items()
        if all(each.role == Field.MANIFEST.value for each in upload.inputs)
    ]
    return bare if len(bare) < len(uploads) else []


def _at_fault(audit: Audit) -> list[str]:
    """Return the areas whose files this server has found a fault in. The freeze reads them all."""
    uploads = audit.preparation.uploads if audit.preparation else {}
    return [
        name
        for name, (_, check) in site().area_checks.copy().items()
        if check.faults and name in uploads and check.files == uploads[name][1].inputs
    ]


@pages.route("", methods=BOTH)
def areas() -> ResponseReturnValue:
    file = site().file
    theirs, ours = request.form.get("theirs", ""), request.form.get("ours")

    def same_name(_: Audit, event: Event) -> bool:
        return isinstance(event.data, events.MatchContest) and event.data.name == theirs

    if posted():
        with refusing(), unless_since(same_name):
            freezing.match(file, theirs, ours, by=official())
            return go_to("preparation.areas")
    if _is_frozen():
        return go_to("overview.audit")
    unmatched, invitations = freezing.names_to_match(file), sign_ins.invitations(file)
    with file.snapshot() as view:
        return page(
            "preparation.html",
            audit=view.audit,
            unmatched=unmatched,
            without_counts=without_counts(view.audit),
            at_fault=_at_fault(view.audit),
            invitations=invitations,
        )


def _said() -> list[Use]:
    """Return the official's answers. Each page carries the earlier ones, as FIELD=VALUE."""
    if "afresh" in request.form:
        return []
    said = []
    for each in request.form.getlist("said"):
        name, _, value = each.partition("=")
        said.append(Use(_FIELDS.get(name) or abort(400), value))
    for name, field in _FIELDS.items():
        if field not in FLAGS:
            said += map(field, typed_lines(name))
        elif typed(name):
            said.append(Use(field))
    return said


def _preview(said: Sequence[Use]) -> Frozen:
    """Reading every area's files is slow, so the freeze saves the preview that was shown."""
    with site().file.reading() as view:
        basis = view.audit.head, tuple(said)
    kept = site().preview
    if kept is None or kept[0] != basis:
        kept = site().preview = basis, freezing.preview(site().file, *said)
    return kept[1]


def _check_no_upload() -> None:
    if reading := [
        area for area, upload in site().area_uploads.copy().items() if upload.is_reading
    ]:
        raise AuditError(
            f"New files from {listed(reading)} are still being read.", "Wait, and check again."
        )


def _changes_the_files(_: Audit, event: Event) -> bool:
    return isinstance(event.data, events.Upload | events.MatchContest | events.SetUp)


@pages.route("/freeze", methods=BOTH)
def freeze() -> ResponseReturnValue:
    if _is_frozen():
        return go_to("overview.audit")
    said, frozen = _said(), None
    with site().file.snapshot() as view:  # Taken first, so that a later upload stops the freeze.
        with refusing():
            _check_no_upload()
            frozen = _preview(said)
            if "freeze" in request.form:
                with unless_since(_changes_the_files) as audit:
                    freezing.freeze(site().file, frozen, by=official())
                    site().preview = None
                    return go_to("overview.audit", saved=len(audit.events))
        return page(
            "freeze.html",
            audit=view.audit,
            frozen=frozen,
            said=said,
            fields={name: field in FLAGS for name, field in _FIELDS.items()},
            outcomes=outcomes,
        )

"""Setting up an audit from Python."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from audit.api.files import OpenAudit
from audit.api.refusals import in_python
from audit.api.rounds import Place
from audit.errors import AuditError
from audit.names import unknown
from audit.workflow.locations import location_of
from audit.workflow.setting_up import check_new, prepare, start_audit
from audit.workflow.setting_up.keywords import request_from
from audit.workflow.setting_up.options import FLAGS, SLOTS

_FILES = ("results", "manifest", "records", "batch_totals")
_TITLES = ("name", "set_name")
_FIELDS = {field.value.replace("-", "_"): field for field in SLOTS}
_PAIRS = ("prior", "forecast")  # Two numbers that make one value.


def _listed(given: object) -> list[Any]:
    if isinstance(given, Mapping):
        return [f"{name}={value}" for name, value in given.items()]
    if isinstance(given, str | PathLike) or not isinstance(given, Iterable):
        return [given]
    return list(given)


def _as_option(keyword: str, given: object) -> Any:
    """Return a keyword's value as the option of that name would hold it."""
    if keyword in _FILES:
        return [Path(each) for each in _listed(given)]
    if keyword in _TITLES:
        return str(given)
    if keyword not in _FIELDS:
        raise unknown(keyword, [*_FILES, *_TITLES, *_FIELDS], "option")
    if _FIELDS[keyword] in FLAGS:
        if not isinstance(given, bool):
            raise AuditError(f"{keyword} takes no value.", "Give True or False.")
        return given
    if isinstance(given, bool):
        return "yes" if given else "no"
    texts = [str(each) for each in _listed(given)]
    if keyword in _PAIRS:
        return ",".join(texts)
    if len(texts) > 1 and not SLOTS[_FIELDS[keyword]].repeats:
        raise AuditError(f"{keyword} takes one value, and has {len(texts)}.")
    return texts


@in_python
def create_audit(path: Place = "audit.db", *, by: str | None = None, **options: Any) -> OpenAudit:
    """Set up a new audit, and open it. The options are those of `audit init`, with _ for -."""
    given = {key: _as_option(key, value) for key, value in options.items() if value is not None}
    check_new(location := location_of(path))
    start_audit(location, prepare(request_from(**given)), by)
    return OpenAudit(path, by)
